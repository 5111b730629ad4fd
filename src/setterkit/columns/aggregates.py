"""Aggregates over consecutive groups of a column. `counts` gives each group's size."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from setterkit.columns.padded import fingerprints
from setterkit.columns.vector import INT64_MAX, compact, magnitude, times
from setterkit.model.table import Indices, Ints, Strings, offsets_of


def sums(values: Ints, counts: Indices) -> Ints:
    """Exact, whatever the size of the totals."""
    if values.dtype == bool and 0 < len(counts) <= 1 + len(values) // 500:  # widening them would cost more
        return np.array([np.count_nonzero(values[a:b]) for a, b in pairwise(offsets_of(counts).tolist())])
    values = times(values, 1)
    if values.dtype != object and magnitude(values) * len(values) > INT64_MAX:
        high, low = sums(values >> 32, counts), sums(values & 0xFFFFFFFF, counts)
        return compact(high.astype(object) * (1 << 32) + low.astype(object))
    return compact(_reduce(np.add, values, counts))


def _reduce(function: np.ufunc, values: Ints, counts: Indices) -> Ints:
    """0 for an empty group."""
    result = np.zeros(len(counts), dtype=values.dtype)
    filled = counts > 0
    if len(values):
        result[filled] = function.reduceat(values, offsets_of(counts)[:-1][filled])
    return result


def extremes(name: str, values: Ints, counts: Indices) -> Ints:
    return _reduce(np.minimum if name == "min" else np.maximum, times(values, 1), counts)


def ranks(values: Any) -> tuple[Indices, int]:
    """Numbers from 0 that are equal just where the values are, and a bound on them."""
    if isinstance(values, Strings) and (numbers := fingerprints(values)) is not None:
        return numbers, len(numbers) + 1
    if not isinstance(values, Strings) and values.dtype != object and len(values):
        low, high = int(values.min()), int(values.max())
        if high - low < 1 << 62:
            return values.astype(np.int64, copy=False) - low, high - low + 1
        unique, inverse = np.unique(values, return_inverse=True)
        return inverse, len(unique)
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values.tolist()], dtype=np.int64), len(
        seen
    ) + 1


def row_keys(columns: Sequence[Any], counts: Indices) -> Indices:
    """One number for each row, equal just where the group and all the columns are; groups keep
    their order.
    """
    keys, size = (None, 1) if len(counts) == 1 else (np.repeat(np.arange(len(counts)), counts), len(counts))
    for column in columns:
        more, more_size = ranks(column)
        if keys is not None and size * more_size > INT64_MAX:
            keys, more = (np.unique(side, return_inverse=True)[1] for side in (keys, more))
            size = more_size = len(more) + 1
        keys, size = more if keys is None else keys * more_size + more, size * more_size
    assert keys is not None
    return keys


def distinct_counts(columns: Sequence[Any], counts: Indices) -> Ints:
    keys = np.sort(row_keys(columns, counts))
    fresh = np.ones(len(keys), dtype=bool)
    fresh[1:] = keys[1:] != keys[:-1]
    return sums(fresh, counts)


def first_repeat(keys: Indices) -> tuple[int, int] | None:
    """The first row whose key an earlier row has, and that earlier row."""
    ordered = np.sort(keys)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(twice):
        return None
    rows = np.flatnonzero(np.isin(keys, twice))
    rows = rows[np.argsort(keys[rows], kind="stable")]
    again = np.flatnonzero(keys[rows[1:]] == keys[rows[:-1]])
    at = again[np.argmin(rows[again + 1])]
    return int(rows[at + 1]), int(rows[at])
