"""Edits of an input's shape: its sizes, the order of its rows, and parts copied from elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Container
from itertools import chain, pairwise
from typing import Any

import numpy as np

from setterkit.model.axes import Axis, Series
from setterkit.model.table import Table, ints, offsets_of
from setterkit.search.draft import Draft, values_in
from setterkit.shrink.columns import BLANK, lengths_of, select
from setterkit.shrink.cut import Way, cut, extents_of
from setterkit.shrink.graphs import forest_of

Change = Callable[[list[int]], list[int]]


def rearranged(d: Draft, items: list[Any], sortable: bool = True) -> list[Any]:
    first, end = d.span(len(items))
    part, at, to = items[first:end], d.place(end - first), d.place(end - first)
    how = d.rng.integer(0 if sortable else 2, 9)
    if how < 2:
        part.sort(reverse=bool(how))
    elif how == 2:
        part.reverse()
    elif how == 3:
        part = d.rng.shuffled(part)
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


def reorder_column(d: Draft) -> None:
    field, rows = d.column(d.knobs.numbers + d.knobs.strings)
    d.put(field, rows, rearranged(d, d.values(field, rows)))


def _splice(d: Draft, series: Series, owners: Container[int], change: Change) -> list[int]:
    """Changes the series under these owners, as lists of places. Gives the places of all of it."""
    ends = pairwise(offsets_of(lengths_of(d.table, series)).tolist())
    lists = [(change if at in owners else list)(list(range(*both))) for at, both in enumerate(ends)]
    d.table = select(d.table, series, ints(places := [*chain(*lists)]), ints([*map(len, lists)]))
    return places


def _change_list(d: Draft, change: Change) -> None:
    series = d.pick(d.knobs.lists)
    places = _splice(d, series, [d.pick(range(d.table.rows(series.owner)))], change)
    if BLANK in places:
        try:
            d.repair(d.table, {series.scope or 0: ints([places.index(BLANK)])})
        finally:  # no blank row may stay
            d.table = d.repaired


def reorder_rows(d: Draft) -> None:
    _change_list(d, lambda rows: rearranged(d, rows, sortable=False))


def redraw_row(d: Draft) -> None:
    _change_list(d, lambda rows: [*rows[: (at := d.place(len(rows)))], BLANK, *rows[at + 1 :]])


def resize_list(d: Draft) -> None:
    """Moves rows in or out of a list directly: for one that has no count, or a constant one."""

    def change(rows: list[int]) -> list[int]:
        at = d.place(len(rows))
        return [*rows[:at], *d.rng.choice(([], [rows[at]] * 2, [rows[at], BLANK])), *rows[at + 1 :]]

    _change_list(d, change)


def copy_column(d: Draft) -> None:
    fields = d.pick([fields for fields in (d.knobs.numbers, d.knobs.strings) if fields])
    (field, rows), values = d.column(fields), d.values(*d.column(fields))
    d.put(field, rows, rearranged(d, values) if d.rng.chance(0.7) else values)


def borrow(d: Draft) -> None:
    """Takes one field's values from another input."""
    field = d.pick(d.knobs.numbers + d.knobs.strings)
    d.put(field, d.rows(field), values_in(d.other, field))


def dropped(d: Draft, axis: Axis, items: slice, way: Way) -> Table:
    keep = np.ones(int(extents_of(d.table, axis).sum()), dtype=bool)
    keep[items] = False
    forest = forest_of(d.table, axis.graphs[0], axis.owner, len(keep)) if axis.graphs and len(keep) else None
    return cut(d.knobs.structure, d.table, axis, keep, way, forest) if len(keep) else d.table


def resize(d: Draft) -> None:
    """Drops or repeats a stretch of an axis's items, or adds new ones; what points at them follows."""
    d.repair(d.table)
    axis = d.pick(d.knobs.axes)
    size, owner, count = d.cell([axis.size or 0])
    first = d.place(max(1, count))
    length = 1 if d.rng.chance(0.6) else d.rng.integer(1, max(1, count - first))
    if d.rng.chance(0.55):
        d.pick(range(count < d.repairer.room))  # nodes that nothing lists may be vastly many
        first += sum(d.values(size)[:owner])
        way = Way(d.rng.choice(("near", "near", "link")))
        d.table = dropped(d, axis, slice(first, first + length), way)
        return
    if d.rng.chance(0.5):

        def under(scope: int) -> list[int]:
            return list(np.flatnonzero(d.table.owners(scope, axis.owner) == owner).tolist())

        for member in axis.members:
            _splice(
                d, member.series, under(member.series.owner), lambda at: at[: first + length] + at[first:]
            )
        for field, base in axis.pointers if d.rng.chance(0.7) else ():
            rows = under(d.knobs.fields[field].scope)
            d.put(field, rows, [v + length * (v - base >= first + length) for v in d.values(field, rows)])
    d.put(size, [owner], [count + length])


def set_size(d: Draft) -> None:
    size, row, count = d.cell(d.knobs.sizes)
    low, high = d.bounds(size, row)
    wanted = (low, low + 1, high, 2 * count, d.some_number(), d.rng.choice(d.vocabulary.numbers or (3,)))
    d.put(size, [row], [d.pick([count for count in wanted if count < 300])])
