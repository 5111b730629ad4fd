"""Small edits of a table. None changes its argument, and none looks at the problem's rules."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.model.axes import Series
from setterkit.model.table import Column, Indices, Ints, Strings, Table, offsets_of, spans, take

Mask = NDArray[np.bool_]


def copy_of(table: Table) -> Table:
    return replace(table, counts=dict(table.counts), columns=dict(table.columns))


def with_column(table: Table, field: int, column: Column) -> Table:
    return replace(table, columns={**table.columns, field: column})


def strings_of(table: Table, field: int) -> Strings:
    column = table.columns[field]
    assert isinstance(column, Strings)
    return column


def integers_of(table: Table, field: int) -> Ints:
    column = table.columns[field]
    assert isinstance(column, np.ndarray)
    return column


def roomy(values: Ints, factor: int = 8) -> Ints:
    """The values in a type that holds `factor` times the largest of them."""
    if len(values) and max(int(values.max()), -int(values.min())) * factor >= 1 << 63:
        return values.astype(object)
    return values.astype(np.int64, copy=False)


def owners_of(counts: Indices) -> Indices:
    return np.repeat(np.arange(len(counts)), counts)


def places_of(counts: Indices) -> Indices:
    return spans(np.zeros(len(counts), dtype=np.int64), counts)


def group_sums(values: NDArray[Any], counts: Indices) -> Indices:
    return np.diff(offsets_of(values)[offsets_of(counts)])


def sums_before(values: NDArray[Any], counts: Indices) -> Ints:
    """For each value, the sum of the earlier ones in its group."""
    running = np.concatenate([np.zeros(1, dtype=np.int64), np.cumsum(values)])
    before: Ints = running[:-1] - np.repeat(running[offsets_of(counts)[:-1]], counts)
    return before


def ranks_in_groups(values: Ints, owners: Indices, *, dense: bool) -> Indices:
    """From 0 in each group. Equal values share a rank if `dense`, and else keep their order."""
    if not len(values):
        return np.zeros(0, dtype=np.int64)
    codes = np.unique(values, return_inverse=True)[1]
    order = np.lexsort((codes, owners))
    steps = np.diff(codes[order], append=0) != 0 if dense else np.ones(len(order), dtype=bool)
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = sums_before(steps, np.bincount(owners))
    return ranks


def lengths_of(table: Table, series: Series) -> Indices:
    if series.field is None:
        return table.counts[series.scope or 0]
    column = strings_of(table, series.field)
    signs = _signs(table, series.field)
    return column.lengths if signs is None else column.lengths - group_sums(signs, column.lengths)


def _signs(table: Table, field: int) -> Mask | None:
    """Where a long integer's minus signs are: they do not count as its characters."""
    return strings_of(table, field).codes == ord("-") if table.format.fields[field].rule.signed else None


def keep_places(table: Table, series: Series, keep: Mask) -> Table:
    """The table with only these rows or characters of the series. Sizes are not recomputed."""
    if keep.all():
        return table
    if series.field is None:
        table = copy_of(table)
        scope = series.scope or 0
        table.counts[scope] = group_sums(keep, table.counts[scope])
        _keep_contents(table, scope, keep)
        return table
    column = strings_of(table, series.field)
    if (signs := _signs(table, series.field)) is not None:
        signs[~signs] = keep
        keep = signs
    return with_column(
        table, series.field, Strings(column.codes[keep], offsets_of(keep.astype(np.int64))[column.offsets])
    )


def _keep_contents(table: Table, scope: int, keep: Mask) -> None:
    rows = np.flatnonzero(keep)
    for field in table.format.fields:
        if field.scope == scope and field.id in table.columns:
            table.columns[field.id] = take(table.columns[field.id], rows)
    for inner in table.format.scopes:
        if inner.parent == scope:
            counts = table.counts[inner.id]
            table.counts[inner.id] = counts[keep]
            _keep_contents(table, inner.id, np.repeat(keep, counts))
