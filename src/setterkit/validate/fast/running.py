"""A few of an aggregate's items that can stand for all: those that decide its value, or explain a fault."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np

from setterkit.columns import aggregates
from setterkit.columns.vector import Vector, floor_divided, operate
from setterkit.model.expr import Aggregate
from setterkit.model.scalar import AGGREGATES, ORDERS
from setterkit.model.table import Strings, ints


def telling_rows(aggregate: Aggregate, columns: list[Vector]) -> list[int]:
    """Of one group's items: the first, the last, the least or greatest, and the first that break the rule."""
    name, values = aggregate.name, columns[0].values
    if not (size := len(values)):
        return []
    rows, counts = {0, size - 1}, np.array([size])
    if name in ("min", "max"):
        rows.add(int(values.argmin() if name == "min" else values.argmax()))
    elif name in ORDERS and (at := int(aggregates.out_of_order(name, values, counts).argmax())):
        rows.update((at - 1, at))
    elif name in ("distinct", "permutation"):
        rows.update(aggregates.first_repeat(aggregates.row_keys([c.values for c in columns], counts)) or ())
    if name == "permutation":
        whole = floor_divided(values, columns[0].denominator)
        exact = operate("==", Vector(whole), columns[0]).values
        rows.add(int((exact & (whole >= aggregate.base) & (whole < aggregate.base + size)).argmin()))
    return sorted(rows)


class Running:
    """An aggregate over the stretches so far, in constant memory. `items` are values with their offsets."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.total: int | Fraction = 0  # of `sum` and `len`
        self.items: list[tuple[Any, int]] = []

    def add(self, items: list[tuple[Any, int]]) -> None:
        """Takes the telling items of the next stretch."""
        items = self.items + items
        values = [value for value, _ in items]
        rows = {0, len(items) - 1}
        if self.name in ("min", "max") and items:
            rows.add(values.index(AGGREGATES[self.name](values)))
        elif self.name in ORDERS and not AGGREGATES[self.name](values):
            at = list(map(ORDERS[self.name], values, values[1:])).index(False)
            rows.update((at, at + 1))
        self.items = [item for row, item in enumerate(items) if row in rows]

    def vector(self, is_text: bool) -> Vector:
        value: Any = (
            self.total if self.name in ("sum", "len") else AGGREGATES[self.name]([v for v, _ in self.items])
        )
        if value is None:
            return Vector(np.array([""], dtype=object) if is_text else ints([0]), 1, np.ones(1, dtype=bool))
        return Vector(Strings.of([value])) if is_text else Vector(ints([value.numerator]), value.denominator)
