"""The passes that simplify numbers: towards zero, and to fewer decimal places."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np

from setterkit.columns.groups import Mask, compact
from setterkit.model.expr import Ref
from setterkit.model.intervals import interval
from setterkit.model.structure import Structure
from setterkit.model.table import Decimals, Ints, Table, ints
from setterkit.shrink.numbers import allowed, number_fields, numbers_of, simplest, unit_of, with_numbers
from setterkit.shrink.passes.items import Pass
from setterkit.shrink.state import Effort, Search, Subsets, lower, sweep

Cells = list[tuple[int, Ints]]  # fields, each with some of its rows

_FEW = 48  # more values than this are only lowered in bulk: each one can take thirty runs
_PAIRED = 6


def lowering_passes(structure: Structure, effort: Effort) -> Iterator[Pass]:
    fmt = structure.format
    counted = {axis.size for axis in structure.axes if axis.members}
    fields = [field for field in number_fields(fmt) if field not in counted]
    kin: dict[object, list[int]] = {}
    for field in fields:
        if fmt.fields[field].rule.fractional:
            kin[field] = [field]
            yield partial(_round_decimals, field=field)
        else:
            kin.setdefault(interval(fmt, Ref(field)), []).append(field)
        yield partial(sweep, subsets_of=partial(_simplest_subsets, field))
    integers = [field for field in fields if field not in kin]
    families = [*kin.values(), *([integers] if integers and integers not in kin.values() else [])]
    for family in families:
        yield partial(_rank, fields=family)
    if effort is not Effort.ROUGH:
        for family in families:
            yield partial(_lower_all, fields=family)
        yield partial(_lower_equal, fields=integers)
        for field in fields:
            yield partial(_lower_each, field=field)
    if effort is Effort.THOROUGH:
        yield partial(_lower_pairs, fields=integers)


def _simplest_subsets(field: int, table: Table) -> Subsets:
    values, goals = numbers_of(table, field), simplest(table, field)
    rows = np.flatnonzero(values != goals)

    def edit(chosen: Mask) -> Table:
        changed = np.zeros(len(values), dtype=bool)
        changed[rows[chosen]] = True
        return with_numbers(table, field, np.where(changed, goals, values))

    return Subsets(len(rows), edit)


def _goal(table: Table, field: int) -> int:
    """The value nearest zero that the field may have in some input."""
    low, high = interval(table.format, Ref(field))
    unit = unit_of(table, field)
    return math.ceil(low * unit) if low and low > 0 else math.floor(high * unit) if high and high < 0 else 0


def _step(table: Table, field: int, rows: Ints | slice = slice(None)) -> int:
    """The least change of these values that keeps them allowed, and a decimal as short as it is."""
    column = table.columns[field]
    if isinstance(column, Decimals):
        return int(10 ** (column.scale - int(column.places[rows].max(initial=0))))
    return allowed(table, field).stride


def _rank(search: Search, fields: list[int]) -> None:
    """The smallest values that keep their signs and their order."""
    table = search.table
    columns = [numbers_of(table, field) for field in fields]
    known, ranks = np.unique(np.concatenate(columns), return_inverse=True)
    step = max(unit_of(table, fields[0]), min(_step(table, field) for field in fields))
    goal = min((_goal(table, field) for field in fields), key=abs)
    goal = -(-goal // step) * step
    places = np.arange(len(known)) - np.searchsorted(known, goal)
    places += (places >= 0) & (goal == 0 and 0 not in known)
    values = compact(places.astype(object) * step + goal)[ranks]
    for field, part in zip(fields, np.split(values, np.cumsum([len(c) for c in columns])), strict=False):
        table = with_numbers(table, field, part)
    search.attempt(table)


def _round_decimals(search: Search, field: int) -> None:
    """All the values to fewer places, and then each of a few."""
    rows = len(search.table.columns[field])
    alone = range(rows) if 1 < rows <= _FEW and search.effort is not Effort.ROUGH else ()
    for chosen in (slice(None), *(slice(row, row + 1) for row in alone)):
        table = search.table
        column, rule = table.columns[field], table.format.fields[field].rule
        assert isinstance(column, Decimals)
        mask = np.zeros(len(column), dtype=bool)
        mask[chosen] = True
        values = numbers_of(table, field) if column.scale < 18 else column.scaled.astype(object)
        for places in range(rule.min_places, int(column.places[chosen].max(initial=0))):
            step = 10 ** (column.scale - places)
            rounded = (np.sign(values) * ((abs(values) + up) // step * step) for up in (0, step - 1))
            if any(
                search.take(with_numbers(table, field, np.where(mask, new, values), mask)) for new in rounded
            ):
                break


def _unsettled(table: Table, fields: list[int]) -> Cells:
    """The values that are not yet as simple as they can be."""
    cells = [(field, np.flatnonzero(numbers_of(table, field) != _goal(table, field))) for field in fields]
    return [(field, rows) for field, rows in cells if len(rows)]


def _edited(table: Table, cells: Cells, parts: list[Ints]) -> Table:
    for (field, rows), part in zip(cells, parts, strict=True):
        values = numbers_of(table, field)
        values = values.astype(np.promote_types(values.dtype, part.dtype))
        values[rows] = part
        table = with_numbers(table, field, values)
    return table


def _lower_together(search: Search, cells: Cells, *, quick: bool = False) -> None:
    """Moves the values towards their goals, all by the same amount, which keeps their differences."""
    table = search.table
    olds = [numbers_of(table, field)[rows] for field, rows in cells]
    negative = not quick and any((old < 0).any() for old in olds)
    if negative and search.take(_edited(table, cells, [-old for old in olds])):
        return
    gaps = [compact(old.astype(object) - _goal(table, f)) for old, (f, _) in zip(olds, cells, strict=True)]
    step = max(_step(table, field, rows) for field, rows in cells)
    distance = min(int(abs(gap).min()) for gap in gaps) // step

    def edit(left: int) -> Table:
        move = ints([(distance - left) * step])
        return _edited(table, cells, [old - np.sign(gap) * move for old, gap in zip(olds, gaps, strict=True)])

    guesses: tuple[int, ...] = (0, distance - 1) if quick else (0, 1, 2, distance // 2, distance - 1)
    steps = search.steps
    lower(search, distance, edit, guesses)
    if search.effort is Effort.THOROUGH and not quick and search.steps == steps:
        # For failures that depend on a remainder or on digits, where bisecting finds nothing.
        top = 10 ** int(math.log10(distance or 1))
        others = [distance % top, distance // 10, distance - 2]
        if sum(len(rows) for _, rows in _unsettled(table, number_fields(table.format))) <= _PAIRED:
            others = [*range(3, 10), *others, distance - top, distance - 10]
        any(search.take(edit(left)) for left in others if 0 <= left < distance)


def _lower_all(search: Search, fields: list[int]) -> None:
    if sum(len(rows) for _, rows in _unsettled(search.table, fields)) < 2:
        return
    _lower_together(search, _unsettled(search.table, fields), quick=True)
    for divisor in (0, 1 << 16, 10, 2):
        while cells := _unsettled(table := search.table, fields):
            olds = [numbers_of(table, field)[rows] for field, rows in cells]
            by = divisor or math.gcd(*np.concatenate(olds)[:_FEW].tolist())
            if by < 2 or not search.take(
                _edited(table, cells, [np.sign(o) * (abs(o) // ints([by])) for o in olds])
            ):
                break


def _lower_equal(search: Search, fields: list[int]) -> None:
    """Equal values move as one, since the failure may need them equal."""
    columns = [numbers_of(search.table, field)[rows] for field, rows in _unsettled(search.table, fields)]
    if not columns:
        return
    values, counts = np.unique(np.concatenate(columns), return_counts=True)
    if len(values) > _FEW:
        return
    for value in sorted(values[counts > 1].tolist(), key=abs):
        table = search.table
        cells = [(f, rows[numbers_of(table, f)[rows] == value]) for f, rows in _unsettled(table, fields)]
        if cells := [(field, rows) for field, rows in cells if len(rows)]:
            _lower_together(search, cells)


def _lower_each(search: Search, field: int) -> None:
    for _, rows in _unsettled(search.table, [field]):
        if len(rows) > _FEW:
            search.sampled = True
            return
        for row in rows[np.argsort(abs(numbers_of(search.table, field)[rows]), kind="stable")]:
            if row < len(search.table.columns[field]):
                _lower_together(search, [(field, np.array([row]))])


def _lower_pairs(search: Search, fields: list[int]) -> None:
    cells = [
        (field, rows[at : at + 1])
        for field, rows in _unsettled(search.table, fields)
        for at in range(len(rows[: _PAIRED + 1]))
    ]
    steps = search.steps
    for pair in combinations(cells, 2) if len(cells) <= _PAIRED else ():
        if search.steps == steps:
            _lower_together(search, list(pair), quick=True)
