"""Integers and decimals alike, as whole numbers of a smallest unit; and the values that a kind allows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setterkit.columns.chance import Bound, Source, magnitude
from setterkit.columns.evaluate import bound_of
from setterkit.columns.groups import Mask, at, clip, column, compact, larger
from setterkit.columns.vector import compact as tight
from setterkit.model.expr import Expr
from setterkit.model.format import Format
from setterkit.model.kind import Kind
from setterkit.model.rewrite import op
from setterkit.model.table import FEW, Decimals, Indices, Ints, Strings, Table, ints
from setterkit.shrink.columns import with_column

_SHORT_RANGE = 40  # steps; a value in such a range is drawn again rather than nudged


def number_fields(fmt: Format) -> list[int]:
    return [field.id for field in fmt.fields if field.is_token and field.rule.numeric]


def numbers_of(table: Table, field: int) -> Ints:
    """In a type that has room for sums and differences of two."""
    found = table.columns[field]
    assert not isinstance(found, Strings)
    return compact(found.scaled if isinstance(found, Decimals) else found)


def unit_of(table: Table, field: int) -> int:
    """The number that stands for 1."""
    found = table.columns[field]
    return int(10**found.scale) if isinstance(found, Decimals) else 1


def with_numbers(table: Table, field: int, values: Ints, shortened: Mask | bool = False) -> Table:
    """A decimal that changes, or is to be `shortened`, is written with as few places as it can have."""
    old, values = table.columns[field], tight(values) if values.dtype == object else values
    if not isinstance(old, Decimals):
        return with_column(table, field, values)
    fewest = _fewest_places(values, old.scale, table.format.fields[field].rule)
    places = np.where((values != old.scaled) | shortened, fewest, old.places)
    return with_column(table, field, Decimals(values, places, old.scale))


def _fewest_places(scaled: Ints, scale: int, kind: Kind) -> Ints:
    places = np.full(len(scaled), scale, dtype=np.int64)
    scaled = scaled.astype(object) if scale > 18 else scaled
    for zeros in range(1, scale - kind.min_places + 1):
        places[scaled % 10**zeros == 0] = scale - zeros
    return places


@dataclass
class Allowed:
    """In each row: the multiples of any `step` in `low..high`, less `excluded`, and among any `choices`."""

    low: Bound
    high: Bound
    step: Bound | None
    excluded: list[Bound]
    choices: Ints | None

    @property
    def stride(self) -> int:
        return 1 if self.step is None else magnitude(self.step) or 1

    def holds(self, values: Ints) -> Mask:
        good: Mask = (self.low <= values) & (values <= self.high)
        if self.step is not None:
            good &= values % self.step == 0
        for other in self.excluded:
            good &= values != other
        return good if self.choices is None else good & np.isin(values, self.choices)

    def all_hold(self, values: Ints) -> bool:
        """The search asks this of every column of every input, so a short one with one range is quick."""
        ranged = self.step is None and not self.excluded and self.choices is None
        if ranged and isinstance(self.low, int) and isinstance(self.high, int) and 0 < len(values) < FEW:
            listed: list[int] = values.tolist()
            return self.low <= min(listed) and max(listed) <= self.high
        return bool(self.holds(values).all())

    def nearest(self, wanted: Ints) -> Ints:
        """Allowed values near these, rather towards zero; where there is none, any value."""
        values: Ints = clip(wanted, self.low, self.high)
        if self.step is not None:
            values = np.sign(values) * (abs(values) // self.step * self.step)
        if self.choices is None and not self.excluded:
            return values
        if self.choices is not None:
            below = np.searchsorted(self.choices, values, side="right") - 1
        best = values
        for distance in range(len(self.excluded) + 2):
            for shift in (distance, -distance):
                if (good := self.holds(best)).all():
                    return best
                if self.choices is None:
                    best = np.where(good, best, values + shift * (1 if self.step is None else self.step))
                else:
                    best = np.where(good, best, self.choices.take(below + shift, mode="clip"))
        return best


def bounds_of(table: Table, field: int) -> tuple[Bound, Bound]:
    """Of a number in its units, or of a string's length."""
    own = table.format.fields[field]
    low, high = _in_units(table, field, own.rule.low), _in_units(table, field, own.rule.high)
    return bound_of(table, low, own.scope, up=True), bound_of(table, high, own.scope)


def _in_units(table: Table, field: int, expr: Expr) -> Expr:
    return expr if (unit := unit_of(table, field)) == 1 else op("*", expr, unit)


def allowed(table: Table, field: int) -> Allowed:
    scope, kind = table.format.fields[field].scope, table.format.fields[field].rule
    (low, high), step = bounds_of(table, field), None
    if kind.multiple_of is not None:
        step = compact(larger(abs(bound_of(table, kind.multiple_of, scope)), 1))
        low, high = -(-compact(low) // step) * step, compact(high) // step * step
    excluded = [bound_of(table, _in_units(table, field, other), scope) for other in kind.excluded]
    return Allowed(low, high, step, excluded, ints(kind.choices) if kind.choices else None)


def simplest(table: Table, field: int) -> Ints:
    return allowed(table, field).nearest(column(0, len(table.columns[field])))


def repair_numbers(table: Table, field: int) -> tuple[Table, Mask | None]:
    """Each number moves to the nearest allowed one. Also gives any rows in which none is allowed."""
    rule, values = allowed(table, field), numbers_of(table, field)
    if rule.all_hold(values):
        return table, None
    if rule.all_hold(nearest := rule.nearest(values)):
        return with_numbers(table, field, nearest), None
    good = rule.holds(nearest)
    moved = good & (nearest != values)
    return with_numbers(table, field, np.where(moved, nearest, values)) if moved.any() else table, ~good


def redraw_numbers(table: Table, field: int, rows: Indices, rng: Source, reach: int, anew: bool) -> Table:
    """Other values in these rows, within `reach` steps of the old ones; or `anew`, of the least allowed."""
    rule, values = allowed(table, field), numbers_of(table, field).tolist()
    for row in rows.tolist():
        low, high, most = int(at(rule.low, row)), int(at(rule.high, row)), reach * rule.stride
        if anew or high - low < _SHORT_RANGE * rule.stride:
            high = max(low, min(high, low + most) if anew and reach else high)
            values[row] = (rng.spread if anew and rng.chance(0.5) else rng.integer)(low, high)
        else:
            values[row] += rng.integer(-most, most)
    blank = np.zeros(len(values), dtype=bool)
    blank[rows] = True
    return with_numbers(table, field, rule.nearest(ints(values)), blank)
