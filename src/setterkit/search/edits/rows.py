"""Edits of an input's shape: its sizes, the order of its rows, and parts copied from elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Container
from itertools import chain, pairwise
from typing import Any

import numpy as np

from setterkit.model.axes import Axis, Series
from setterkit.model.table import BLANK, Table, ints, offsets_of
from setterkit.search.sketch import Sketch, values_in
from setterkit.shrink.columns import lengths_of, select
from setterkit.shrink.cut import Way, cut, extents_of
from setterkit.shrink.graphs import forest_of

Change = Callable[[list[int]], list[int]]


def rearranged(s: Sketch, items: list[Any], sortable: bool = True) -> list[Any]:
    first, end = s.span(len(items))
    part, at, to = items[first:end], s.place(end - first), s.place(end - first)
    how = s.rng.integer(0 if sortable else 2, 9)
    if how < 2:
        part.sort(reverse=bool(how))
    elif how == 2:
        part.reverse()
    elif how == 3:
        part = s.rng.shuffled(part)
    elif how == 4:
        part = part[at:] + part[:at]
    elif how == 5:
        part[at], part[to] = part[to], part[at]
    elif how == 6:
        part.insert(to, part.pop(at))
    elif how == 7:
        part[at] = part[to]
    elif how == 8:  # a period
        part = (part[: at + 1] * len(part))[: len(part)]
    else:  # a palindrome
        part = [part[min(k, len(part) - 1 - k)] for k in range(len(part))]
    return items[:first] + part + items[end:]


def reorder_column(s: Sketch) -> None:
    field, rows = s.column(s.knobs.numbers + s.knobs.strings)
    s.put(field, rows, rearranged(s, s.values(field, rows)))


def _splice(s: Sketch, series: Series, owners: Container[int], change: Change) -> list[int]:
    """Changes the series under these owners, as lists of places. Gives the places of all of it."""
    ends = pairwise(offsets_of(lengths_of(s.table, series)).tolist())
    lists = [(change if at in owners else list)(list(range(*both))) for at, both in enumerate(ends)]
    s.table = select(s.table, series, ints(places := [*chain(*lists)]), ints([*map(len, lists)]))
    return places


def _change_list(s: Sketch, change: Change) -> None:
    series = s.pick(s.knobs.lists)
    places = _splice(s, series, [s.pick(range(s.table.rows(series.owner)))], change)
    if BLANK in places:
        try:
            s.repair(s.table, {series.scope or 0: ints([places.index(BLANK)])})
        finally:  # no blank row may stay
            s.table = s.repaired


def reorder_rows(s: Sketch) -> None:
    _change_list(s, lambda rows: rearranged(s, rows, sortable=False))


def redraw_row(s: Sketch) -> None:
    _change_list(s, lambda rows: [*rows[: (at := s.place(len(rows)))], BLANK, *rows[at + 1 :]])


def resize_list(s: Sketch) -> None:
    """Moves rows in or out of a list directly: for one that has no count, or a constant one."""

    def change(rows: list[int]) -> list[int]:
        at = s.place(len(rows))
        return [*rows[:at], *s.rng.choice(([], [rows[at]] * 2, [rows[at], BLANK])), *rows[at + 1 :]]

    _change_list(s, change)


def copy_column(s: Sketch) -> None:
    fields = s.pick([fields for fields in (s.knobs.numbers, s.knobs.strings) if fields])
    (field, rows), values = s.column(fields), s.values(*s.column(fields))
    s.put(field, rows, rearranged(s, values) if s.rng.chance(0.7) else values)


def borrow(s: Sketch) -> None:
    """Takes one field's values from another input."""
    field = s.pick(s.knobs.numbers + s.knobs.strings)
    s.put(field, s.rows(field), values_in(s.other, field))


def dropped(s: Sketch, axis: Axis, items: slice, way: Way) -> Table:
    keep = np.ones(int(extents_of(s.table, axis).sum()), dtype=bool)
    keep[items] = False
    forest = forest_of(s.table, axis.graphs[0], axis.owner, len(keep)) if axis.graphs and len(keep) else None
    return cut(s.knobs.structure, s.table, axis, keep, way, forest) if len(keep) else s.table


def resize(s: Sketch) -> None:
    """Drops or repeats a stretch of an axis's items, or adds new ones; what points at them follows."""
    s.repair(s.table)
    axis = s.pick(s.knobs.axes)
    size, owner, count = s.cell([axis.size or 0])
    first = s.place(max(1, count))
    length = 1 if s.rng.chance(0.6) else s.rng.integer(1, max(1, count - first))
    if s.rng.chance(0.55):
        s.pick(range(count < s.repairer.room))  # nodes that nothing lists may be vastly many
        first += sum(s.values(size)[:owner])
        way = Way(s.rng.choice(("near", "near", "link")))
        s.table = dropped(s, axis, slice(first, first + length), way)
        return
    if s.rng.chance(0.5):

        def under(scope: int) -> list[int]:
            return list(np.flatnonzero(s.table.owners(scope, axis.owner) == owner).tolist())

        for member in axis.members:
            _splice(
                s, member.series, under(member.series.owner), lambda at: at[: first + length] + at[first:]
            )
        for field, base in axis.pointers if s.rng.chance(0.7) else ():
            rows = under(s.knobs.fields[field].scope)
            s.put(field, rows, [v + length * (v - base >= first + length) for v in s.values(field, rows)])
    s.put(size, [owner], [count + length])


def set_size(s: Sketch) -> None:
    size, row, count = s.cell(s.knobs.sizes)
    low, high = s.bounds(size, row)
    wanted = (low, low + 1, high, 2 * count, s.some_number(), s.rng.choice(s.vocabulary.numbers or (3,)))
    s.put(size, [row], [s.pick([count for count in wanted if count < 300])])
