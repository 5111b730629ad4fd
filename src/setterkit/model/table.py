"""A whole input as NumPy columns: one for each field, in file order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.model.expr import Aggregate
from setterkit.model.format import ROOT, Format

Ints = NDArray[Any]  # int64, or Python integers (dtype object) where one does not fit
Indices = NDArray[np.int64]
BLANK = -1  # in place of a row or a character: a new one, still to be filled
FEW = 48  # values, below which plain Python is quicker than a call of NumPy


def ints(values: Sequence[int]) -> Ints:
    try:
        return np.array(values, dtype=np.int64)
    except OverflowError:
        return np.array(values, dtype=object)


def offsets_of(counts: Indices) -> Indices:
    """Where each group starts, and then where the last one ends."""
    offsets = np.zeros(len(counts) + 1, dtype=np.int64)
    counts.cumsum(out=offsets[1:])
    return offsets


def spans(starts: Indices, counts: Indices) -> Indices:
    """`start, start + 1, ...` for each start and count, joined."""
    offsets = offsets_of(counts)
    return np.repeat(starts - offsets[:-1], counts) + np.arange(offsets[-1])


@dataclass(frozen=True)
class Decimals:
    """Value k is `scaled[k] / 10**scale`, written with `places[k]` digits after the point."""

    scaled: Ints
    places: Indices
    scale: int

    def __len__(self) -> int:
        return len(self.scaled)


@dataclass(frozen=True)
class Strings:
    """String k is `codes[offsets[k]:offsets[k + 1]]`: uint8 if all are ASCII, else uint32 code points."""

    codes: NDArray[Any]
    offsets: Indices

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]

    @staticmethod
    def of(texts: Sequence[str]) -> Strings:
        joined = "".join(texts)
        offsets = offsets_of(np.array([len(text) for text in texts], dtype=np.int64))
        if joined.isascii():
            return Strings(np.frombuffer(joined.encode(), dtype=np.uint8), offsets)
        return Strings(np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), dtype="<u4"), offsets)

    def tolist(self) -> list[str]:
        encoding = "latin-1" if self.codes.itemsize == 1 else "utf-32-le"
        joined = self.codes.tobytes().decode(encoding, "surrogatepass")
        return [joined[start:end] for start, end in pairwise(self.offsets.tolist())]


Column = Ints | Decimals | Strings  # by the sort of its field's kind


def items_in(column: Column) -> int:
    """Its numbers, or the characters of its strings."""
    return len(column.codes if isinstance(column, Strings) else column)


def take(column: Column, rows: Indices) -> Column:
    if isinstance(column, Decimals):
        return Decimals(column.scaled[rows], column.places[rows], column.scale)
    if isinstance(column, Strings):
        lengths = column.lengths[rows]
        return Strings(column.codes[spans(column.offsets[rows], lengths)], offsets_of(lengths))
    return column[rows]


def between(column: Ints | Strings, first: int, end: int) -> Ints | Strings:
    if not isinstance(column, Strings):
        return column[first:end]
    offsets = column.offsets[first : end + 1]
    return Strings(column.codes[offsets[0] : offsets[-1]], offsets - offsets[0])


def join(pieces: Sequence[Any]) -> Column:
    """Columns of one kind, at least one, end to end."""
    pieces = [piece for piece in pieces if len(piece)] or pieces[:1]
    first = pieces[0]
    if len(pieces) == 1:
        return first  # type: ignore[no-any-return]
    if isinstance(first, Decimals):
        scale = max(piece.scale for piece in pieces)
        scaled = [
            piece.scaled
            if piece.scale == scale
            else piece.scaled.astype(object) * 10 ** (scale - piece.scale)
            for piece in pieces
        ]
        return Decimals(np.concatenate(scaled), np.concatenate([piece.places for piece in pieces]), scale)
    if isinstance(first, Strings):
        lengths = np.concatenate([piece.lengths for piece in pieces])
        return Strings(np.concatenate([piece.codes for piece in pieces]), offsets_of(lengths))
    return np.concatenate(pieces)


@dataclass
class Table:
    """May be filled step by step: evaluating an expression needs only the scopes and fields that it uses."""

    format: Format
    counts: dict[int, Indices] = field(default_factory=dict)  # scope -> its rows under each parent row
    columns: dict[int, Column] = field(default_factory=dict)  # field -> its value in each row
    skipped: dict[int, int] = field(default_factory=dict)  # in a slice of a file: a scope's first position
    known: dict[Aggregate, Any] = field(default_factory=dict)  # the value of one whose rows are not here
    answers: dict[Any, Any] | None = None  # to each `x in set`; kept only where no column will change

    def rows(self, scope: int) -> int:
        if scope == ROOT:
            return 1
        counts = self.counts[scope]
        return int(counts[0] if len(counts) == 1 else counts.sum())

    def counts_within(self, scope: int, ancestor: int) -> Indices:
        """How many rows of `scope` lie under each row of `ancestor`."""
        if scope == ancestor:
            return np.ones(self.rows(scope), dtype=np.int64)
        counts = self.counts[scope]
        while (scope := self.format.scopes[scope].parent) != ancestor:
            counts = np.diff(offsets_of(counts)[offsets_of(self.counts[scope])])
        return counts

    def owners(self, scope: int, ancestor: int) -> Indices:
        """For each row of `scope`, the row of `ancestor` that it lies under."""
        counts = self.counts_within(scope, ancestor)
        return np.repeat(np.arange(len(counts)), counts)

    def positions(self, scope: int) -> Indices:
        """Each row's number under its parent row, from 0."""
        counts = self.counts[scope]
        return spans(np.full(len(counts), self.skipped.get(scope, 0), dtype=np.int64), counts)


def select_rows(table: Table, scope: int, rows: Indices, counts: Indices) -> Table:
    """The scope made of these of its rows, so many under each parent. A row takes along what is under it."""
    fmt, blanks = table.format, len(rows) and rows.min() == BLANK
    table = Table(fmt, {**table.counts, scope: counts}, dict(table.columns))
    for number, column in table.columns.items():
        if fmt.fields[number].scope == scope:
            table.columns[number] = (_with_blanks if blanks else take)(column, rows)
    for inner in (inner.id for inner in fmt.scopes if inner.parent == scope):
        counts = picked(table.counts[inner], rows)
        table = select_rows(table, inner, spans(offsets_of(table.counts[inner])[rows], counts), counts)
    return table


def picked(values: Ints, places: Indices) -> Ints:
    """With 0 for each `BLANK`."""
    return np.concatenate([values, np.zeros(1, values.dtype)])[places]


def _with_blanks(column: Column, rows: Indices) -> Column:
    if isinstance(column, Decimals):
        return replace(column, scaled=picked(column.scaled, rows), places=picked(column.places, rows))
    if isinstance(column, Strings):
        return take(
            Strings(column.codes, np.append(column.offsets, column.offsets[-1])), rows % (len(column) + 1)
        )
    return picked(column, rows)
