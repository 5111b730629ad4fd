"""Integers that collide in hash tables whose hash of an integer is the integer.

Where the range is too narrow for all keys to collide, a smaller table is attacked: its keys are few enough
to fit, and the rest of the column looks them up again.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.work import Work
from setterkit.generate.worst.planting import (
    HARM,
    Family,
    Planting,
    free_values,
    in_each_case,
    is_apart,
    largest_case,
    most_rows,
    one_case,
)
from setterkit.model.table import Ints, Table

_WIDEST = (1 << 61) - 2  # from the next number on, CPython's hash wraps round
_FEWEST = 10_000  # values in a column


class Stage(NamedTuple):
    """A table has this size while it holds more keys than `after`, and no more than `until`."""

    size: int
    after: int = 0
    until: int = 1 << 62


def doubling(*sizes: int, load: tuple[int, int] = (1, 1)) -> tuple[Stage, ...]:
    return tuple(Stage(b, a * load[0] // load[1], b * load[0] // load[1]) for a, b in pairwise(sizes))


def key_fields(blueprint: Blueprint, fewest: int = _FEWEST) -> list[int]:
    fields = blueprint.format.fields
    return [own for own in free_values(blueprint) if most_rows(blueprint, fields[own].scope) >= fewest]


def _usable(low: int, high: int) -> tuple[int, int]:
    """Keys of one sign, since a negative one is hashed as its unsigned twin."""
    return (max(low, 0), min(high, _WIDEST)) if high > 0 else (max(low, -_WIDEST), high - 1)


@dataclass(frozen=True)
class Keys(Family):
    stages: tuple[Stage, ...]

    def harm(self, stage: Stage, count: int, span: int, apart: bool) -> int:
        """The steps of the best attack on this stage, with `count` keys from a range of `span`."""
        raise NotImplementedError

    def keys(self, work: Work, stage: Stage, count: int, low: int, high: int, apart: bool) -> Ints:
        raise NotImplementedError

    def felt(self, stage: Stage, keys: Ints, counts: Ints) -> int:
        """About the steps that these different keys cost, each given so often."""
        raise NotImplementedError

    def _best(self, count: int, low: int, high: int, apart: bool) -> tuple[int, Stage]:
        low, high = _usable(low, high)
        return max((self.harm(stage, count, high - low, apart), stage) for stage in self.stages)

    def _fields(self, blueprint: Blueprint) -> list[int]:
        def harm(own: int) -> int:
            count = most_rows(blueprint, blueprint.format.fields[own].scope)
            return self._best(count, *blueprint.ranges[own], is_apart(blueprint, own))[0]

        return [own for own in key_fields(blueprint) if harm(own) >= HARM]

    def column(self, work: Work, field: int, count: int, low: int, high: int) -> Ints:
        harm, stage = self._best(count, low, high, apart := is_apart(work.blueprint, field))
        if harm <= 0:
            return work.rng.integers(low, high, count)
        return self.keys(work, stage, count, *_usable(low, high), apart)

    def planting(self, blueprint: Blueprint) -> Planting | None:
        fields = self._fields(blueprint)
        return Planting(one_case(blueprint), in_each_case(fields, self.column)) if fields else None

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        for field in self._fields(blueprint):
            values = largest_case(blueprint, table, field)
            keys, counts = np.unique(values[abs(values) <= _WIDEST].astype(np.int64), return_counts=True)
            stages = (stage for stage in self.stages if len(keys) > stage.after)
            if any(self.felt(stage, keys, counts) >= HARM // 4 for stage in stages):
                return True
        return False


class Buckets(Keys):
    """A key's place is its remainder by the table's size."""

    @staticmethod
    def _shares(stage: Stage, count: int, span: int) -> tuple[int, int]:
        """How many keys only make the table grow, and how many collide."""
        room = min(stage.until, count)
        colliding = min(span // stage.size + 1, room)
        return min(stage.after, room - colliding), colliding

    def harm(self, stage: Stage, count: int, span: int, apart: bool) -> int:
        filling, colliding = self._shares(stage, count, span)
        again = 0 if apart else count - filling - colliding
        early = stage.after - filling
        return (colliding * (colliding + again) - early * early) // 2 * (count > stage.after < span)

    def keys(self, work: Work, stage: Stage, count: int, low: int, high: int, apart: bool) -> Ints:
        filling, colliding = self._shares(stage, count, high - low)
        spare = max((high - low) // (stage.size * colliding), 1)  # spent on tables of larger powers of two
        keys = low + (stage.size << spare.bit_length() - 1) * work.rng.permutation(colliding)
        rest = count - filling - colliding
        after = work.rng.integers(low, high, rest) if apart else np.resize(keys, rest)
        return np.concatenate((low + 1 + np.arange(filling), keys, after))

    def felt(self, stage: Stage, keys: Ints, counts: Ints) -> int:
        places = np.unique(keys % stage.size, return_inverse=True)[1]
        fullest = places == np.bincount(places).argmax()
        # Keys that are merely many share a small table's places too, but by then it has grown.
        crowded = fullest.sum() > 20 * (1 + len(keys) // stage.size)
        return int(min(fullest.sum(), stage.until) * counts[fullest].sum() // 2 * crowded)


@dataclass(frozen=True)
class Probes(Keys):
    """CPython's tables: other keys take the places that one key tries, and then it is given many times."""

    run: int  # neighbouring places that are tried before each jump

    def _tried(self, key: int, size: int) -> Iterator[int]:
        place, stir = key % size, key
        while True:
            yield from range(place, place + (self.run if place + self.run <= size else 1))
            stir >>= 5
            place = (5 * place + 1 + stir) % size

    @staticmethod
    def _taken(stage: Stage, count: int) -> int:
        return min(max(count // 2, stage.after + 2), stage.until - 2)

    def harm(self, stage: Stage, count: int, span: int, apart: bool) -> int:
        taken = self._taken(stage, count)
        return taken * (count - taken) * (span >= stage.size and not apart)

    def keys(self, work: Work, stage: Stage, count: int, low: int, high: int, apart: bool) -> Ints:
        target, places = low + stage.size, dict[int, None]()
        tried, taken = self._tried(target, stage.size), self._taken(stage, count)
        while len(places) < taken:
            places[next(tried)] = None
        blocking = low + (np.array(list(places)) - low) % stage.size
        return np.concatenate((blocking, np.full(count - taken, target)))

    def felt(self, stage: Stage, keys: Ints, counts: Ints) -> int:
        if len(keys) > stage.until:
            return 0
        target = int(keys[counts.argmax()])
        taken = set((keys[keys != target] % stage.size).tolist())
        tried = islice(self._tried(target, stage.size), len(keys))
        return int(counts.max()) * next(
            (at for at, place in enumerate(tried) if place not in taken), len(keys)
        )


_POWERS = [1 << bits for bits in range(8, 25)]
GCC = Buckets(
    "gcc-buckets",
    "keys that share a bucket of unordered_map in a recent GCC",
    doubling(257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172933, 351061, 712697, 1447153),
)
OLD_GCC = Buckets(
    "old-gcc-buckets",
    "keys that share a bucket of unordered_map in an older GCC",
    doubling(337, 709, 1493, 3209, 6427, 12983, 26267, 53201, 107897, 218971, 444487, 902483),
)
LOW_BITS = Buckets(
    "low-bits",
    "keys with equal low bits, against gp_hash_table and other tables of a power of two",
    doubling(*_POWERS, load=(1, 2)),
)
DICT = Probes("python-dict", "keys that collide in CPython's dict", doubling(*_POWERS, load=(2, 3)), 1)
SET = Probes(
    "python-set",
    "keys that collide in CPython's set",
    doubling(*_POWERS[1:9:2], *_POWERS[9:], load=(3, 5)),
    10,
)
