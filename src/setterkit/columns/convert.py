"""Between NumPy columns and Python values."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from setterkit.model.format import Format
from setterkit.model.kind import Kind
from setterkit.model.scalar import Frame, digits_of
from setterkit.model.table import Column, Decimals, Strings, Table, ints, offsets_of
from setterkit.model.values import Values, flatten, nest


def column_of(rule: Kind, values: list[Any]) -> Column:
    if rule.whole:
        return ints(values)
    if not rule.fractional:
        return Strings.of(values)
    places = [-value.as_tuple().exponent for value in values]
    scale = max([rule.max_places, *places])
    scaled = [int(Fraction(value) * 10**scale) for value in values]
    return Decimals(ints(scaled), np.array(places, dtype=np.int64), scale)


def list_of(column: Column) -> list[Any]:
    if not isinstance(column, Decimals):
        return list(column.tolist())
    pairs = zip(column.scaled.tolist(), column.places.tolist(), strict=True)
    return [
        Decimal(f"{digits_of(value // 10 ** (column.scale - places))}e-{places}") for value, places in pairs
    ]


class _Lists(list[Any]):
    """A table's columns, each made a list when it is first asked for."""

    def __init__(self, table: Table) -> None:
        super().__init__([] for _ in table.format.fields)
        self.pending = dict(table.columns)

    def __getitem__(self, field: Any) -> Any:
        if field in self.pending:
            self[field] = list_of(self.pending[field])
        return super().__getitem__(field)

    def __setitem__(self, field: Any, values: Any) -> None:
        super().__setitem__(field, values)
        self.pending.pop(field, None)


def frame_on_demand(table: Table) -> Frame:
    """As `frame_of`, for a reader that takes columns by number and may need only a few."""
    frame = frame_of(Table(table.format, table.counts))
    frame.columns = _Lists(table)
    return frame


def frame_of(table: Table) -> Frame:
    frame = Frame(table.format)
    for scope, counts in table.counts.items():
        frame.offsets[scope] = offsets_of(counts).tolist()
    for field, column in table.columns.items():
        frame.columns[field] = list_of(column)
    return frame


def table_from(frame: Frame) -> Table:
    """The values of the file; counters are left to `fill_counters`."""
    fmt = frame.format
    counts: dict[int, Any] = {
        scope.id: np.diff(np.array(frame.offsets[scope.id], dtype=np.int64)) for scope in fmt.scopes[1:]
    }
    return Table(
        fmt, counts, {f.id: column_of(f.rule, frame.columns[f.id]) for f in fmt.fields if f.is_token}
    )


def table_of(fmt: Format, values: Mapping[str, Any]) -> Table:
    return table_from(flatten(fmt, values))


def values_of(table: Table) -> Values:
    return nest(frame_of(table))
