"""Edits of an input's shape: its sizes, the order of its rows, and parts copied from elsewhere."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from setterkit.search.draft import Draft
from setterkit.search.rows import Anatomy, Row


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
    rows, field = d.column(d.anatomy.numbers + d.anatomy.strings)
    for row, value in zip(rows, rearranged(d, [row.values[field] for row in rows]), strict=True):
        row.values[field] = value


def _some_list(d: Draft) -> list[Row]:
    scope = d.pick(d.anatomy.lists)
    parent = d.pick(d.anatomy.rows(d.root, d.anatomy.format.scopes[scope].parent))
    return parent.below.get(scope, [])


def reorder_rows(d: Draft) -> None:
    rows = _some_list(d)
    rows[:] = [row.copy() for row in rearranged(d, rows, sortable=False)]


def redraw_row(d: Draft) -> None:
    """The mender fills the empty row, and chooses its kind."""
    rows = _some_list(d)
    rows[d.place(len(rows))] = Row()


def copy_column(d: Draft) -> None:
    fields = d.pick([fields for fields in (d.anatomy.numbers, d.anatomy.strings) if fields])
    (rows, field), (models, model) = d.column(fields), d.column(fields)
    values = [row.values[model] for row in models]
    for row, value in zip(rows, rearranged(d, values) if d.rng.chance(0.7) else values, strict=False):
        row.values[field] = value


def borrow(d: Draft) -> None:
    """Takes one field's values from another input."""
    field = d.pick(d.anatomy.numbers + d.anatomy.strings)
    for row, model in zip(d.anatomy.holders(d.root, field), d.anatomy.holders(d.other, field), strict=False):
        row.values[field] = model.values[field]


def splice(anatomy: Anatomy, row: Row, size: int, change: Callable[[list[Any]], list[Any]], by: int) -> None:
    """Changes alike every list and string whose length follows from `size`."""
    top = anatomy.scope_of(size)
    row.values[size] += by
    for scope in anatomy.counted.get(size, ()):
        for parent in anatomy.rows(row, anatomy.format.scopes[scope].parent, top):
            parent.below[scope] = [inner.copy() for inner in change(parent.below.get(scope, []))]
    for field in anatomy.measured.get(size, ()):
        for inner in anatomy.rows(row, anatomy.scope_of(field), top):
            inner.values[field] = "".join(change(list(inner.values.get(field, ""))))


def resize(d: Draft) -> None:
    """Drops or repeats a stretch of what one size counts, and renumbers the values that point past it."""
    row, size = d.cell(d.anatomy.sizes)
    count = row.values[size]
    first = d.place(max(1, count))
    length = 1 if d.rng.chance(0.6) else d.rng.integer(1, max(1, count - first))
    end = first + length
    if d.rng.chance(0.55):
        splice(d.anatomy, row, size, lambda items: items[:first] + items[end:], -length)
        length = -length
    elif d.rng.chance(0.5):
        splice(d.anatomy, row, size, lambda items: items[:end] + items[first:], length)
    else:
        row.values[size] += length
        return
    for field in d.anatomy.indexes[size] if d.rng.chance(0.7) else ():
        for inner in d.anatomy.rows(row, d.anatomy.scope_of(field), d.anatomy.scope_of(size)):
            if field not in d.anatomy.sizes and inner.values.get(field, 0) > end:
                inner.values[field] += length


def set_size(d: Draft) -> None:
    row, size = d.cell(d.anatomy.sizes)
    low, high = row.bounds.get(size, (0, 0))
    wanted = (
        low,
        low + 1,
        high,
        2 * row.values[size],
        d.some_number(),
        d.rng.choice(d.vocabulary.numbers or (3,)),
    )
    row.values[size] = d.pick([count for count in wanted if count < 300])


def resize_list(d: Draft) -> None:
    """Moves rows in or out of a list directly: for one that has no count, or a constant one."""
    rows = _some_list(d)
    at = d.place(len(rows))
    rows[at : at + 1] = d.rng.choice(([], [rows[at], rows[at].copy()], [rows[at], Row()]))
