"""Small edits of a table. None changes its argument, and none looks at the problem's rules.

Every change of an input's shape is a `select`: dropping, repeating, reordering and adding rows or characters.
"""

from __future__ import annotations

import numpy as np

from setterkit.columns.groups import Groups, Mask
from setterkit.model.axes import Series
from setterkit.model.table import (
    Column,
    Indices,
    Ints,
    Strings,
    Table,
    offsets_of,
    picked,
    select_rows,
)

_MINUS = ord("-")


def with_column(table: Table, field: int, column: Column) -> Table:
    return Table(table.format, table.counts, {**table.columns, field: column})


def strings_of(table: Table, field: int) -> Strings:
    column = table.columns[field]
    assert isinstance(column, Strings)
    return column


def integers_of(table: Table, field: int) -> Ints:
    column = table.columns[field]
    assert isinstance(column, np.ndarray)
    return column


def ranks_in_groups(values: Ints, owners: Indices) -> Indices:
    """From 0 in each group. Equal values share a rank."""
    codes = np.unique(values, return_inverse=True)[1]
    order, ranks = np.lexsort((codes, owners)), np.empty(len(codes), dtype=np.int64)
    ranks[order] = Groups(np.bincount(owners)).before(np.diff(codes[order], append=0) != 0)
    return ranks


def signs_of(table: Table, field: int) -> Indices:
    """The places of long integers' minus signs, which do not count as their characters."""
    if not table.format.fields[field].rule.signed:
        return np.arange(0)
    column = strings_of(table, field)
    starts = column.offsets[:-1][column.lengths > 0]
    return starts.compress(column.codes[starts] == _MINUS)


def lengths_of(table: Table, series: Series) -> Indices:
    if series.field is None:
        return table.counts[series.scope or 0]
    offsets, signs = strings_of(table, series.field).offsets, signs_of(table, series.field)
    offsets = offsets - np.searchsorted(signs, offsets) if len(signs) else offsets
    return offsets[1:] - offsets[:-1]


def select(table: Table, series: Series, places: Indices, lengths: Indices) -> Table:
    """The series made of these of its rows or characters, so many under each owner. Sizes stay."""
    if series.field is None:
        return select_rows(table, series.scope or 0, places, lengths)
    column, signs = strings_of(table, series.field), signs_of(table, series.field)
    codes, offsets = picked(np.delete(column.codes, signs), places), offsets_of(lengths)
    if len(signs):
        negative = column.lengths - lengths_of(table, series)
        codes, offsets = np.insert(codes, offsets[:-1][negative > 0], _MINUS), offsets + offsets_of(negative)
    return with_column(table, series.field, Strings(codes, offsets))


def keep_places(table: Table, series: Series, keep: Mask) -> Table:
    if keep.all():
        return table
    places = np.flatnonzero(keep)
    return select(
        table, series, places, np.diff(np.searchsorted(places, offsets_of(lengths_of(table, series))))
    )
