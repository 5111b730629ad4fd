"""Strings as the rows of a matrix, filled up with zeros, which no value holds."""

from __future__ import annotations

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.model.table import Indices, Strings

_WIDEST = 256  # bytes
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@cache
def _masks(width: int) -> NDArray[np.uint64]:
    """Row k keeps the first k bytes."""
    return np.tril(np.full((width + 1, width), 255, dtype=np.uint8), -1).view(np.uint64)


def padded(strings: Strings) -> NDArray[Any] | None:
    """A row is a whole number of 64-bit words. None if a few long strings would make the matrix large."""
    size, lengths = strings.codes.itemsize, strings.lengths
    width = (int(lengths.max(initial=1)) * size + 7) // 8 * 8
    if width > _WIDEST or width * len(strings) > 8 * strings.codes.nbytes + 32 * len(strings):
        return None
    data = strings.codes.tobytes() + bytes(width)
    every = np.ndarray((len(strings.codes) + 1,), f"V{width}", data, 0, (size,))
    words = every[strings.offsets[:-1]].view(np.uint64).reshape(-1, width // 8)
    words &= _masks(width).take(lengths * size, axis=0)
    return words.view(strings.codes.dtype)


def comparable(*columns: Strings) -> list[NDArray[Any]] | None:
    """As NumPy's own strings, which it compares in the same order as Python."""
    rows = [matrix for column in columns if (matrix := padded(column)) is not None]
    if len(rows) < len(columns):
        return None
    if all(matrix.itemsize == 1 for matrix in rows):
        return [matrix.view(f"S{matrix.shape[1]}").ravel() for matrix in rows]
    return [matrix.astype(np.uint32).view(f"U{matrix.shape[1]}").ravel() for matrix in rows]


def fingerprints(strings: Strings) -> Indices | None:
    """Numbers that are equal just where the strings are; None if they are too uneven to pad."""
    if (matrix := padded(strings)) is None:
        return None
    words = matrix.view(np.uint64)
    keys = words[:, 0].copy()
    for column in words.T[1:]:
        keys *= _MIXER
        keys ^= keys >> np.uint64(29)
        keys += column
    # The rows ride in the low bits, since sorting numbers is several times as quick as `argsort`.
    low = np.uint64((1 << len(keys).bit_length()) - 1)
    ordered = np.sort(keys * _MIXER & ~low | np.arange(len(keys), dtype=np.uint64))
    heads = np.flatnonzero(np.append(True, ordered[1:] ^ ordered[:-1] > low)[: len(keys)])
    if len(heads) == len(keys):
        return heads
    rows = (ordered & low).view(np.int64)
    first = np.empty_like(rows)
    first[rows] = np.repeat(rows.take(heads), np.diff(heads, append=len(rows)))
    seen: dict[bytes, int] = {}
    for row in np.unique(np.flatnonzero(words != words.take(first, axis=0)) // words.shape[1]).tolist():
        first[row] = seen.setdefault(words[row].tobytes(), row)  # it only shares its key with the first
    return first
