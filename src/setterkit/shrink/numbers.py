"""Integers and decimals as one kind: whole numbers of a smallest unit, and the values that a rule allows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setterkit.columns.evaluate import ceil_of, floor_of
from setterkit.loader.parse import fold
from setterkit.model.expr import Const, Expr
from setterkit.model.format import Format
from setterkit.model.kind import Kind
from setterkit.model.table import Decimals, Ints, Strings, Table, ints
from setterkit.shrink.columns import Mask, roomy, with_column


def number_fields(fmt: Format) -> list[int]:
    return [f.id for f in fmt.fields if f.is_token and f.rule.numeric]


def numbers_of(table: Table, field: int) -> Ints:
    column = table.columns[field]
    assert not isinstance(column, Strings)
    return roomy(column.scaled if isinstance(column, Decimals) else column)


def unit_of(table: Table, field: int) -> int:
    """The number that stands for 1."""
    column = table.columns[field]
    return int(10**column.scale) if isinstance(column, Decimals) else 1


def with_numbers(table: Table, field: int, values: Ints) -> Table:
    """A decimal that changes is written with as few places as it can have."""
    column, rule = table.columns[field], table.format.fields[field].rule
    values = roomy(values, 1)
    if not (isinstance(column, Decimals) and rule.fractional):
        return with_column(table, field, values)
    places = np.where(values == column.scaled, column.places, fewest_places(values, column.scale, rule))
    return with_column(table, field, Decimals(values, places, column.scale))


def fewest_places(scaled: Ints, scale: int, rule: Kind) -> Ints:
    places = np.full(len(scaled), scale, dtype=np.int64)
    scaled = scaled.astype(object) if scale > 18 else scaled
    for zeros in range(1, scale - rule.min_places + 1):
        places[scaled % 10**zeros == 0] = scale - zeros
    return places


@dataclass(frozen=True)
class Allowed:
    """In each row: the multiples of `step` in `low..high`, less `excluded`, and among any `choices`."""

    low: Ints
    high: Ints
    step: Ints
    excluded: tuple[Ints, ...]
    choices: Ints | None

    def holds(self, values: Ints) -> Mask:
        good: Mask = (self.low <= values) & (values <= self.high) & (values % self.step == 0)
        for other in self.excluded:
            good &= values != other
        return good if self.choices is None else good & np.isin(values, self.choices)

    def nearest(self, wanted: Ints) -> Ints:
        """Allowed values near these, rather towards zero; where there is none, any value."""
        values = np.sign(wanted) * (abs(wanted) // self.step * self.step)
        values = np.maximum(np.minimum(values, self.high), self.low)
        if self.choices is not None:
            at = np.searchsorted(self.choices, values, side="right") - 1
        best: Ints = values
        for distance in range(len(self.excluded) + 2):
            for shift in (distance, -distance):
                if (good := self.holds(best)).all():
                    return best
                if self.choices is None:
                    best = np.where(good, best, values + shift * self.step)
                else:
                    best = np.where(good, best, self.choices[np.clip(at + shift, 0, len(self.choices) - 1)])
        return best

    def simplest(self) -> Ints:
        return self.nearest(np.zeros(len(self.low), dtype=np.int64))


def allowed(table: Table, field: int) -> Allowed:
    scope, rule = table.format.fields[field].scope, table.format.fields[field].rule
    unit = unit_of(table, field)

    def scaled(expr: Expr) -> Expr:
        return expr if unit == 1 else fold("*", expr, Const(unit))

    low, high = (
        roomy(ceil_of(table, scaled(rule.low), scope)),
        roomy(floor_of(table, scaled(rule.high), scope)),
    )
    excluded = tuple(floor_of(table, scaled(other), scope) for other in rule.excluded)
    step = np.ones(1, dtype=np.int64)
    if rule.multiple_of is not None:
        step = np.maximum(abs(roomy(floor_of(table, rule.multiple_of, scope))), 1)
        low, high = -(-low // step) * step, high // step * step
    choices = ints(rule.choices) if rule.choices else None
    return Allowed(low, high, step, excluded, choices)
