"""The random source. NumPy promises a stable stream only for PCG64's raw bits, so all mapping is done here.

Nothing in `generate/` uses a logarithm or a power of a float, whose last bit differs between machines.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from setterkit.model.table import FEW, Indices, Ints

VERSION = 2  # goes up whenever the same files and seed give other bytes
ROOMY = 1 << 61  # below this, sums and differences of two values still fit in 64 bits
BLOCK = 1 << 15  # rows whose work stays in the processor's cache

T = TypeVar("T")
Bound = Any  # an integer, or one for each value


def magnitude(*bounds: Bound) -> int:
    """The greatest absolute value among integers and columns."""
    most = 0
    for bound in bounds:
        if not isinstance(bound, np.ndarray):
            most = max(most, abs(int(bound)))
        elif bound.size < FEW:
            most = int(max((most, *map(abs, bound.ravel().tolist()))))
        else:
            most = max(most, int(bound.max()), -int(bound.min()))
    return most


class Source:
    """A stream of random values that depends only on the seed and the names."""

    def __init__(self, seed: int | str, *names: int | str) -> None:
        self._path = tuple(str(part) for part in (seed, *names))
        digest = hashlib.sha256(ascii(self._path).encode()).digest()
        self._bits = np.random.PCG64(int.from_bytes(digest[:16], "little"))
        self._words: list[int] = []

    def child(self, *names: int | str) -> Source:
        """Another stream, which does not depend on what has been drawn from this one."""
        return Source(*self._path, *names)

    def twin(self, name: int | str) -> Source:
        """Another stream with the same children."""
        other = self.child("twin", name)
        other._path = self._path
        return other

    def _word(self) -> int:
        if not self._words:
            self._words = self.words(32).tolist()
        return self._words.pop()

    def words(self, count: int) -> NDArray[np.uint64]:
        """Raw 64-bit words."""
        return self._bits.random_raw(count)

    def integer(self, low: int, high: int) -> int:
        """Uniform in `low..high`, both included, of any size."""
        low, span = int(low), int(high) - int(low) + 1
        if span < 1:
            raise ValueError(f"the range {low}..{high} is empty")
        value = self._word()
        for _ in range((span.bit_length() + 31) // 64):  # 32 spare bits make the bias negligible
            value = value << 64 | self._word()
        return low + value % span

    def fraction(self) -> float:
        """Uniform in [0, 1)."""
        return (self._word() >> 11) / (1 << 53)

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def spread(self, low: int, high: int) -> int:
        """In `low..high`, with each order of magnitude above `low` about as likely as any other."""
        top = (high - low) >> self.integer(0, (high - low).bit_length())
        return low + self.integer((top + 1) // 2, top)

    def choice(self, items: Sequence[T]) -> T:
        if not len(items):
            raise ValueError("there is nothing to choose from")
        return items[self._word() % len(items)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        """A key, as often as its weight says."""
        total = 0.0
        for weight in weights.values():  # `sum` rounds floats differently from Python 3.12 on
            total += weight
        point = self.fraction() * total
        for item, weight in weights.items():
            point -= weight
            if point < 0:
                return item
        return max(weights, key=weights.__getitem__)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        listed = list(items)
        return [listed[at] for at in self.permutation(len(listed)).tolist()]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Items at `count` different places, in random order. Costs O(count), so a huge range will do."""
        if not 0 <= count <= len(items):
            raise ValueError(f"cannot take {count} of {len(items)} items")
        moved: dict[int, int] = {}
        taken = []
        for first in range(count):
            at = self.integer(first, len(items) - 1)
            taken.append(items[moved.get(at, at)])
            moved[at] = moved.get(first, first)
        return taken

    def permutation(self, count: int) -> Indices:
        """Of `0..count-1`."""
        # With its index in the low bits each key is different, so any sorting algorithm gives the same order.
        low = np.uint64((1 << count.bit_length()) - 1)
        keys = self.words(count)
        keys &= ~low
        keys |= np.arange(count, dtype=np.min_scalar_type(count))
        keys.sort()
        keys &= low
        return keys.view(np.int64)

    def integers(self, low: Bound, high: Bound, count: int) -> Ints:
        """`count` uniform values. Each bound is one integer, or an array with one for each value."""
        if magnitude(low, high) >= 2 * ROOMY:
            lows, highs = (np.broadcast_to(np.asarray(b, dtype=object), count).tolist() for b in (low, high))
            return np.array([self.integer(a, b) for a, b in zip(lows, highs, strict=True)], dtype=object)
        low = np.asarray(low, dtype=np.int64)
        span = np.asarray(np.asarray(high, dtype=np.int64) - (low - 1))
        if span.size and span.min() < 1:
            raise ValueError("a range is empty")
        words, span = self.words(count), span.view(np.uint64)
        if span.size and span.max() > 1 << 40:  # the last, partial stretch of words would favour low values
            again = np.flatnonzero(words // span * span > ~span)
            while again.size:
                part = span[again] if span.ndim else span
                words[again] = self.words(len(again))
                again = again[words[again] // part * part > ~part]
        for rows in (slice(at, at + BLOCK) for at in range(0, count, BLOCK)):
            part = span[rows] if span.size > 1 else span
            words[rows] -= words[rows] // part * part  # NumPy divides much faster than it takes a remainder
        values = words.view(np.int64)
        values += low
        return values

    def spreads(self, most: Bound, count: int) -> Ints:
        """`count` values in `0..most`, as `spread` draws them."""
        size = magnitude(most)
        shifts = self.integers(0, size.bit_length(), count)
        tops = np.asarray(most, dtype=object if size >= ROOMY else np.int64) >> shifts
        return self.integers((tops + 1) // 2, tops, count)

    def chances(self, probability: float, count: int) -> NDArray[np.bool_]:
        words = self.words(count)
        words >>= np.uint64(11)
        return words < np.uint64(probability * (1 << 53))
