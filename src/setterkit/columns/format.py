"""Columns become bytes, a column at a time. `values.format_frame` is the plain twin."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from setterkit.columns.convert import list_of
from setterkit.columns.vector import magnitude
from setterkit.model.format import ROOT, Array, Choice, Line, Node, Repeat, Until
from setterkit.model.scalar import digits_of
from setterkit.model.table import FEW, Column, Decimals, Indices, Strings, Table, offsets_of

_BLOCK = 1 << 15  # rows at a time, so that the work stays in the processor's cache
_SPACE, _NEWLINE = ord(" "), ord("\n")

Bytes = NDArray[np.uint8]


class _Piece(NamedTuple):
    """Some text for each row of a scope, end to end. Without `sizes`, all of it is one row's."""

    data: Bytes
    sizes: Indices | None


def format_table(table: Table) -> bytes:
    for field in table.format.fields:
        if field.is_token and not field.rule.usual:
            texts = Strings.of(list(map(field.rule.write, list_of(table.columns[field.id]))))
            table = replace(table, columns={**table.columns, field.id: texts})
    text = io.BytesIO()  # it hands over its bytes without a copy
    for node in table.format.body:
        if not _write_flat(text, table, node):
            text.writelines(piece.data.data for piece in _body(table, (node,), ROOT, apart=False))
    return text.getvalue()


def _write_flat(text: io.BytesIO, table: Table, node: Node) -> bool:
    """Writes a lone array, or a repeat of one line, if it is all numbers. Its text is then held only once."""
    parts: Sequence[Any] = ()
    if isinstance(node, Line) and len(node.parts) == 1 and isinstance(node.parts[0], Array):
        parts = node.parts[0].fields
    elif isinstance(node, Repeat) and not isinstance(node.count, Until) and len(node.body) == 1:
        parts = getattr(node.body[0], "parts", ())
    columns = [table.columns[part] for part in parts if isinstance(part, int)]
    if not columns or len(columns) < len(parts) or not _are_many_numbers(columns):
        return False
    text.writelines(_number_blocks(columns, _SPACE if isinstance(node, Line) else _NEWLINE))
    text.seek(-1, io.SEEK_CUR)
    text.write(b"\n")
    return True


def _body(table: Table, nodes: Sequence[Node], scope: int, apart: bool) -> list[_Piece]:
    """The pieces that make up each row.

    Sizes cost a pass, so they are found only where rows must be kept `apart`.
    """
    rows = table.rows(scope)
    apart = apart or (rows != 1 and (len(nodes) > 1 or not isinstance(nodes[0], Line)))
    pieces = []
    for node in nodes:
        if isinstance(node, Line):
            pieces.append(_line(table, node, rows, apart))
            continue
        for block in node.entries if isinstance(node, Choice) else (node,):
            inner = _body(table, block.body, block.scope, apart)
            pieces.append(
                _regrouped(_woven(inner, table.rows(block.scope)), table.counts[block.scope], apart)
            )
        if not isinstance(node, Choice) and isinstance(node.count, Until) and node.count.sentinel:
            closing = np.frombuffer(f"{node.count.sentinel}\n".encode(), dtype=np.uint8)
            pieces.append(_Piece(np.tile(closing, rows), np.full(rows, len(closing))))
    return pieces


def _line(table: Table, line: Line, rows: int, apart: bool) -> _Piece:
    if all(isinstance(part, int) for part in line.parts):
        return (
            _tokens([table.columns[part] for part in line.parts if isinstance(part, int)], _NEWLINE, apart)
            if line.parts
            else _blank(np.ones(rows, np.int64), _NEWLINE)
        )
    apart = apart or rows != 1
    pieces = []
    for are_fields, run in groupby(line.parts, lambda part: isinstance(part, int)):
        parts = list(run)
        if are_fields:
            pieces.append(
                _tokens([table.columns[part] for part in parts if isinstance(part, int)], _SPACE, apart)
            )
        for part in (part for part in parts if isinstance(part, Array)):
            elements = _tokens([table.columns[field] for field in part.fields], _SPACE, apart)
            pieces.append(_regrouped(elements, table.counts[part.scope], apart))
    data, sizes = _woven(pieces, rows)
    sizes = np.array([len(data)]) if sizes is None else sizes
    if not sizes.all():
        data, _ = _woven([_Piece(data, sizes), _blank((sizes == 0).astype(np.int64), _SPACE)], rows)
        sizes = np.maximum(sizes, 1)
    data[np.cumsum(sizes) - 1] = _NEWLINE
    return _Piece(data, sizes)


def _blank(sizes: Indices, byte: int) -> _Piece:
    return _Piece(np.full(int(sizes.sum()), byte, dtype=np.uint8), sizes)


def _regrouped(piece: _Piece, counts: Indices, apart: bool) -> _Piece:
    """From a scope's rows to its parent's."""
    if not apart or piece.sizes is None:
        return _Piece(piece.data, np.array([len(piece.data)]) if apart else None)
    return _Piece(piece.data, np.diff(offsets_of(piece.sizes)[offsets_of(counts)]))


def _woven(pieces: Sequence[_Piece], rows: int) -> _Piece:
    """Each row's part of the first piece, then its part of the second, and so on."""
    if len(pieces) == 1:
        return pieces[0]
    if rows == 1:
        data = np.concatenate([piece.data for piece in pieces])
        return _Piece(data, np.array([len(data)]))
    sizes = np.stack([piece.sizes for piece in pieces if piece.sizes is not None], axis=1)
    source = np.repeat(
        np.tile(np.arange(len(pieces), dtype=np.min_scalar_type(len(pieces))), rows), sizes.ravel()
    )
    data = np.empty(len(source), dtype=np.uint8)
    for number, piece in enumerate(pieces):
        data[source == number] = piece.data
    return _Piece(data, sizes.sum(axis=1))


def _tokens(columns: Sequence[Column], end: int, apart: bool) -> _Piece:
    """Each row's values, with a space after each but the last, and `end` after that."""
    rows = len(columns[0])
    if _are_many_numbers(columns):
        return _numbers(columns, end, apart)
    if rows >= FEW and len(columns) > 1:
        ends = [*[_SPACE] * (len(columns) - 1), end]
        return _woven(
            [_tokens([column], byte, True) for column, byte in zip(columns, ends, strict=True)], rows
        )
    if isinstance(only := columns[0], Strings) and len(columns) == 1 and only.codes.itemsize == 1:
        return _Piece(np.insert(only.codes, only.offsets[1:], end), only.lengths + 1)
    lines = [
        (" ".join(map(_text, row)) + chr(end)).encode("utf-8", "surrogatepass")
        for row in zip(*map(list_of, columns), strict=True)
    ]
    return _Piece(
        np.frombuffer(bytearray().join(lines), dtype=np.uint8),
        np.array([len(line) for line in lines], dtype=np.int64),
    )


def _text(value: Any) -> str:
    return value if isinstance(value, str) else digits_of(value) if isinstance(value, int) else f"{value:f}"


def _are_many_numbers(columns: Sequence[Column]) -> bool:
    numbers = [column.scaled if isinstance(column, Decimals) else column for column in columns]
    small = all(not isinstance(column, Decimals) or column.scale <= 18 for column in columns)
    fit = small and all(not isinstance(n, Strings) and n.dtype != object for n in numbers)
    return fit and len(columns[0]) >= FEW


def _numbers(columns: Sequence[Column], end: int, apart: bool) -> _Piece:
    text = bytearray()
    for block in _number_blocks(columns, end):
        text += block
    data = np.frombuffer(text, dtype=np.uint8)
    if not apart:
        return _Piece(data, None)
    return _Piece(data, np.diff(np.flatnonzero(data <= _SPACE)[len(columns) - 1 :: len(columns)], prepend=-1))


def _number_blocks(columns: Sequence[Any], end: int) -> Iterator[bytearray]:
    """Lays each row out in cells of four bytes, padded with NULs, and then deletes the NULs."""
    for start in range(0, len(columns[0]), _BLOCK):
        rows, cells = slice(start, start + _BLOCK), []
        for number, column in enumerate(columns, 1):
            after = end if number == len(columns) else _SPACE
            if isinstance(column, Decimals):
                cells += _decimal_cells(column.scaled[rows], column.places[rows], column.scale, after)
            else:
                signs = _sign_cells(column[rows])
                sizes = np.abs(column[rows]).astype(np.uint64) if signs else column[rows]
                cells += signs + _integer_cells(sizes, after)
        laid = bytearray(4 * len(cells) * len(cells[0]))
        np.stack(cells, axis=1, out=np.frombuffer(laid, dtype=np.uint32).reshape(-1, len(cells)))
        yield laid.translate(None, b"\0")


@cache
def _digit_table(width: int, after: int) -> NDArray[np.uint32]:
    """Each group of `width` digits as a cell: first with its leading zeros, then without. Three
    digits leave room for `after`.
    """
    values = np.arange(10**width)[:, None] // 10 ** np.arange(width - 1, -1, -1)
    cells = np.full((2, 10**width, 4), after, dtype=np.uint8)
    cells[:, :, :width] = values % 10 + ord("0")
    leading = values == 0
    leading[:, -1] &= width == 4
    cells[1, :, :width][leading] = 0
    return cells.view(np.uint32).ravel()


def _sign_cells(values: NDArray[Any]) -> list[NDArray[np.uint32]]:
    return [(values < 0) * np.uint32(ord("-"))] if values.min() < 0 else []


def _integer_cells(rest: NDArray[Any], after: int) -> list[NDArray[np.uint32]]:
    cells: list[NDArray[np.uint32]] = []
    largest = magnitude(rest)
    while True:
        width = 4 if cells else 3
        if largest < 1 << 32:
            rest = rest.astype(np.uint32, copy=False)
        if largest < 10**width:
            cells.append(_digit_table(width, after)[10**width :].take(rest.astype(np.intp)))
            break
        higher = rest // 10**width
        group = rest - higher * 10**width
        group += (higher == 0) * group.dtype.type(10**width)
        cells.append(_digit_table(width, after).take(group.astype(np.intp)))
        rest, largest = higher, largest // 10**width
    return cells[::-1]


def _decimal_cells(scaled: NDArray[Any], places: Indices, scale: int, after: int) -> list[NDArray[np.uint32]]:
    whole, fraction = np.divmod(np.abs(scaled).astype(np.uint64), np.uint64(10**scale))
    cells = _sign_cells(scaled) + _integer_cells(whole, 0)
    cells.append((places > 0) * np.uint32(ord(".")))
    keep = np.tril(np.full((5, 4), 255, dtype=np.uint8), -1).view(np.uint32).ravel()  # the first 0 to 4 bytes
    for done in range(0, scale, 4):
        left = scale - done - 4
        group = fraction // 10**left % 10**4 if left >= 0 else fraction % 10 ** (4 + left) * 10**-left
        cells.append(_digit_table(4, 0).take(group.astype(np.intp)) & keep[np.clip(places - done, 0, 4)])
    return [*cells, np.full(len(scaled), after, dtype=np.uint32)]
