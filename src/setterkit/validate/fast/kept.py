"""The columns that some rule needs after they are read, gathered from windows and from the plain reader."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np

from setterkit.columns.convert import column_of
from setterkit.columns.vector import magnitude
from setterkit.model.table import Column, Indices, Table, ints, join, offsets_of
from setterkit.validate.plain.reader import PlainReader
from setterkit.validate.plain.whole import graph_field

_SMALL, _ROOMY = 1 << 14, 1 << 20  # rows


class _Pile:
    """A column that grows. Numbers go into one large array, for which NumPy asks for huge pages: faulting in
    a small piece for each window would cost as much as reading it.
    """

    def __init__(self) -> None:
        self.pieces: list[Column] = []
        self.numbers: Any = None
        self.size = 0

    def add(self, piece: Column) -> None:
        if not isinstance(piece, np.ndarray):
            self.pieces.append(piece)
            return
        old, end = piece[:0] if self.numbers is None else self.numbers, self.size + len(piece)
        kind = np.result_type(old, piece)
        if self.numbers is None or end > len(old) or kind != old.dtype:
            room = _ROOMY if _SMALL < end <= _ROOMY and not kind.hasobject else end + end // 2
            self.numbers = np.empty(room, dtype=kind)
            self.numbers[: self.size] = old[: self.size]
        self.numbers[self.size : end], self.size = piece, end

    def whole(self) -> Any:
        if self.numbers is not None:
            return self.numbers[: self.size]
        self.pieces = [join(self.pieces)]
        return self.pieces[0]

    def clear(self) -> None:
        self.pieces, self.size = [], 0


class Kept:
    def __init__(self, reader: PlainReader) -> None:
        self.reader = reader
        # No arithmetic is done on these, so they may take half the room.
        self.narrow = reader.plan.edge_ends - reader.held
        self.pointed_at = set(map(graph_field, reader.format.graphs))
        self.values: dict[int, _Pile] = defaultdict(_Pile)
        self.places: dict[int, _Pile] = defaultdict(_Pile)
        self.offsets: dict[int, _Pile] = defaultdict(_Pile)

    def add(self, field: int, values: Column, places: Indices) -> None:
        self._catch_up(field)
        self._add(field, values, places)

    def add_sizes(self, scope: int, counts: Indices) -> None:
        self._offsets(scope).add(offsets_of(counts)[1:] + self.reader.totals[scope])

    def _add(self, field: int, values: Column, places: Indices) -> None:
        if field in self.narrow and isinstance(values, np.ndarray) and magnitude(values) < 1 << 31:
            values = values.astype(np.int32)
        self.values[field].add(values)
        if field not in self.narrow or field in self.pointed_at:
            self.places[field].add(places if len(places) and places[-1] >> 32 else places.astype(np.uint32))

    def _catch_up(self, field: int) -> None:
        """Takes over what the plain reader has read since the last window."""
        values, places = self.reader.frame.columns[field], self.reader.places[field]
        if values or not (self.values[field].pieces or self.values[field].size):
            self._add(field, column_of(self.reader.format.fields[field].rule, values), ints(places))
            values.clear()
            places.clear()

    def _offsets(self, scope: int) -> _Pile:
        if offsets := self.reader.frame.offsets[scope]:
            self.offsets[scope].add(ints(offsets))
            offsets.clear()
        return self.offsets[scope]

    def table(self, scopes: Collection[int]) -> tuple[Table, dict[int, Indices]]:
        """What is kept of these scopes, and each value's offset in the file."""
        reader, table, places = self.reader, Table(self.reader.format), {}
        for scope in reader.sized.intersection(scopes):
            table.counts[scope] = np.diff(self._offsets(scope).whole())
        for field in table.format.fields:
            if field.scope in scopes and reader.kept[field.id] and field.is_token:
                self._catch_up(field.id)
                table.columns[field.id] = self.values[field.id].whole()
                if field.id in self.places:
                    places[field.id] = self.places[field.id].whole()
        return table, places

    def forget(self, scopes: Collection[int]) -> None:
        """Drops the rows that `table` gave for these scopes."""
        for field, pile in (*self.values.items(), *self.places.items()):
            if self.reader.format.fields[field].scope in scopes:
                pile.clear()
        for scope in self.reader.sized.intersection(scopes):
            last = self.offsets[scope].whole()[-1:].copy()
            self.offsets[scope].clear()
            self.offsets[scope].add(last)
