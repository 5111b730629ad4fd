"""A few of an aggregate's items that can stand for all: those that decide its value, or explain a fault."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from setterkit.columns.vector import Vector
from setterkit.model.expr import Aggregate
from setterkit.model.scalar import aggregate_of
from setterkit.model.table import Strings, ints


def telling_rows(aggregate: Aggregate, columns: list[Vector]) -> list[int]:
    """Of one group's items: the first, the last, the least or greatest, and the first that break the rule."""
    name, values = aggregate.name, columns[0].values
    if not (size := len(values)):
        return []
    rows = {0, size - 1}
    if name in ("min", "max"):
        rows.add(int(values.argmin() if name == "min" else values.argmax()))
    elif aggregate.rule:
        rows.update(aggregate.rule.telling_rows(columns))
    return sorted(rows)


class Running:
    """An aggregate over the stretches so far, in constant memory. `items` are values with their offsets."""

    def __init__(self, aggregate: Aggregate) -> None:
        self.aggregate, self.name = aggregate, aggregate.name
        self.total: int | Fraction = 0  # of `sum` and `len`
        self.items: list[tuple[Any, int]] = []

    def add(self, items: list[tuple[Any, int]]) -> None:
        """Takes the telling items of the next stretch."""
        items = self.items + items
        values = [value for value, _ in items]
        rows = {0, len(items) - 1}
        if self.name in ("min", "max") and items:
            rows.add(values.index(aggregate_of(self.aggregate, values)))
        elif (rule := self.aggregate.rule) and (found := rule.fault(values, len(values))) and found.at:
            rows.update((found.at - 1, found.at))
        self.items = [item for row, item in enumerate(items) if row in rows]

    def vector(self, is_text: bool) -> Vector:
        value: Any = (
            self.total
            if self.name in ("sum", "len")
            else aggregate_of(self.aggregate, [v for v, _ in self.items])
        )
        if value is None:
            return Vector(np.array([""], dtype=object) if is_text else ints([0]), 1, np.ones(1, dtype=bool))
        return Vector(Strings.of([value])) if is_text else Vector(ints([value.numerator]), value.denominator)
