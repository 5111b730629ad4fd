"""A column cut into consecutive groups, such as the arrays of many cases, and work on all groups at once."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.columns.chance import ROOMY, Bound, Source, magnitude
from setterkit.model.table import Indices, Ints, offsets_of

Mask = NDArray[np.bool_]


def held(values: Bound, size: int) -> Ints:
    """The values in a type that has room for numbers of this size."""
    if isinstance(values, np.generic):  # inside an object array it would stay 64 bits wide, and overflow
        values = values.item()
    return np.asarray(values, dtype=object if size >= ROOMY else np.int64)


def compact(values: Bound) -> Ints:
    return held(values, magnitude(values))


def at(bound: Bound, rows: Any) -> Bound:
    return bound[rows] if isinstance(bound, np.ndarray) and bound.ndim else bound


def column(bound: Bound, size: int) -> Ints:
    """A bound as a fresh array."""
    return np.full(size, bound, dtype=compact(bound).dtype)


def _pair(a: Bound, b: Bound) -> tuple[Ints, Ints]:
    size = magnitude(a, b)
    return held(a, size), held(b, size)


def larger(a: Bound, b: Bound) -> Bound:
    return max(a, b) if isinstance(a, int) and isinstance(b, int) else np.maximum(*_pair(a, b))


def smaller(a: Bound, b: Bound) -> Bound:
    return min(a, b) if isinstance(a, int) and isinstance(b, int) else np.minimum(*_pair(a, b))


def clip(values: Bound, low: Bound, high: Bound) -> Bound:
    return larger(smaller(values, high), low)


def plus(a: Bound, b: Bound) -> Bound:
    return a + b if isinstance(a, int) and isinstance(b, int) else np.add(*_pair(a, b))


def times(a: Bound, b: Bound) -> Bound:
    if isinstance(a, int) and isinstance(b, int):
        return a * b
    size = max(magnitude(a), 1) * max(magnitude(b), 1)
    return held(a, size) * held(b, size)


def quotient(a: Bound, b: Bound) -> Bound:
    if isinstance(a, int) and isinstance(b, int):
        return a // b
    size = magnitude(a, b)
    return compact(held(a, size) // held(b, size))


def where(mask: Any, a: Bound, b: Bound) -> Bound:
    return np.where(mask, *_pair(a, b)) if isinstance(mask, np.ndarray) else a if mask else b


def lowest(bound: Bound) -> int:
    return int(bound.min()) if isinstance(bound, np.ndarray) else int(bound)


def highest(bound: Bound) -> int:
    return int(bound.max()) if isinstance(bound, np.ndarray) else int(bound)


class Groups:
    """Group g holds the rows `offsets[g]..offsets[g + 1] - 1`. A group may be empty."""

    def __init__(self, counts: Indices) -> None:
        self.counts = counts
        self.number = len(counts)
        self.offsets = offsets_of(counts)
        self.size = int(self.offsets[-1])

    @staticmethod
    def one(size: int) -> Groups:
        return Groups(np.array([size], dtype=np.int64))

    @cached_property
    def owner(self) -> Indices:
        return np.repeat(np.arange(self.number), self.counts)

    @cached_property
    def start(self) -> Bound:
        """For each row, the first row of its group."""
        return self.each(self.offsets[:-1])

    @cached_property
    def position(self) -> Indices:
        position = np.arange(self.size)
        if self.number > 1:
            position -= self.start
        return position

    @cached_property
    def length(self) -> Bound:
        return self.each(self.counts)

    def each(self, values: Bound) -> Bound:
        """A value for each group, as a bound for each row."""
        if not isinstance(values, np.ndarray):
            return values
        return values.tolist()[0] if self.number == 1 else np.repeat(values, self.counts)

    def _reduce(self, operation: np.ufunc, values: Ints) -> Ints:
        found = np.zeros(self.number, dtype=values.dtype)
        filled = np.flatnonzero(self.counts)
        found[filled] = operation.reduceat(values, self.offsets[filled])
        return found

    def least(self, values: Bound) -> Bound:
        return self._reduce(np.minimum, values) if isinstance(values, np.ndarray) else values

    def most(self, values: Bound) -> Bound:
        return self._reduce(np.maximum, values) if isinstance(values, np.ndarray) else values

    def any(self, mask: Mask) -> Mask:
        return self._reduce(np.logical_or, mask)

    def sums(self, values: Bound) -> Ints:
        if not isinstance(values, np.ndarray):
            return compact(times(self.counts, values))
        return self._reduce(np.add, held(values, magnitude(values) * self.size))

    def before(self, values: Ints) -> Ints:
        """For each row, the sum of the earlier values of its group."""
        values = held(values, magnitude(values) * self.size)
        running: Ints = np.cumsum(values) - values
        return running - running[self.start] if self.number > 1 else running

    def running_max(self, values: Ints) -> Ints:
        if self.number == 1:
            return np.maximum.accumulate(values)
        values, step = values.copy(), 1
        while (rows := np.flatnonzero(self.position >= step)).size:
            values[rows] = np.maximum(values[rows], values[rows - step])
            step *= 2
        return values

    @cached_property
    def mirror(self) -> Indices:
        """The rows, with each group backwards."""
        rows: Indices = self.start + self.length - 1 - self.position
        return rows

    def order(self, values: Ints) -> Indices:
        """The rows with each group sorted by value. Equal values keep their order."""
        if not self.size:
            return np.arange(0)
        low = lowest(values)
        span, bits = highest(values) - low + 1, int(self.counts.max()).bit_length()
        if values.dtype != object and span * self.number << bits < 1 << 63:
            keys = values - low if self.number == 1 else values - low + self.owner * span
            rows: Indices = (np.sort(keys << bits | self.position) & (1 << bits) - 1) + self.start
            return rows
        rows = np.argsort(values, kind="stable")
        return rows if self.number == 1 else rows[np.argsort(self.owner[rows], kind="stable")]

    def sorted(self, values: Ints) -> Ints:
        return np.sort(values) if self.number == 1 else values[self.order(values)]

    def shuffle(self, rng: Source) -> Indices:
        """The rows, with each group in random order."""
        if self.number == 1:
            return rng.permutation(self.size)
        return self.order((rng.words(self.size) >> np.uint64(40)).view(np.int64))

    def repeats(self, values: Ints) -> Mask:
        """Whether an earlier row of the group has the same value."""
        rows = self.order(values)
        ordered, found = values[rows], np.zeros(self.size, dtype=bool)
        found[rows[1:]] = (ordered[1:] == ordered[:-1]) & (self.position[1:] > 0)
        return found

    def part(self, chosen: Mask) -> tuple[Groups, Indices]:
        """Some of the groups, and their rows."""
        return Groups(self.counts[chosen]), np.flatnonzero(np.repeat(chosen, self.counts))
