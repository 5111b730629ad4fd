"""Moves equal values apart. A tuple is numbered among all that there could be, and is then one value."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import Bound
from setterkit.columns.groups import (
    at,
    clip,
    column,
    compact,
    highest,
    larger,
    plus,
    quotient,
    smaller,
    times,
    where,
)
from setterkit.constraints.room import Room
from setterkit.model.table import Ints


def distinct_values(room: Room, values: Ints) -> Ints:
    rng, groups, low, high = room.rng, room.groups, room.lows[0], room.highs[0]
    if room.stable:
        return arrange.distinct(groups, values, low, high)
    ties = rng.choice((None, groups.mirror)) if rng.chance(0.3) else groups.shuffle(rng)
    found = arrange.distinct(groups, values, low, high, ties, room.adjust)
    if (stray := (found < low) | (found > high)).any():
        # Again, but handed out in the order of the rows' own bounds.
        rows = groups.order(column(plus(low, high), groups.size))
        spread = arrange.ascending(groups, values, at(low, rows), at(high, rows), 1)
        again = np.empty_like(spread)
        again[rows] = spread
        found = where(np.repeat(groups.any(stray), groups.counts), again, found)
    return found


def distinct_tuples(room: Room, columns: list[Ints]) -> list[Ints]:
    if room.stable:  # no one way is the nearest, so the caller drops rows or draws them again
        return columns
    if room.backwards:
        room = replace(room, lows=room.lows[::-1], highs=room.highs[::-1], backwards=False)
        return distinct_tuples(room, columns[::-1])[::-1]
    lows, highs = room.lows, room.highs
    if room.side:
        low, high = (lows[0], larger(*highs)) if room.side > 0 else (smaller(*lows), highs[0])
        if highest(plus(high, -low)) < 1 << 26:
            return _triangle(room, columns[:: room.side], low, high)[:: room.side]
    elif room.gap and np.array_equal(*lows) and np.array_equal(*highs):
        a, b = columns
        a, b = _rectangle(replace(room, highs=[highs[0], larger(highs[1] - 1, lows[1])]), [a, b - (b > a)])
        return [a, b + (b >= a)]
    return _rectangle(room, columns)


def _triangle(room: Room, columns: list[Ints], low: Bound, high: Bound) -> list[Ints]:
    """Pairs with `a + gap <= b`."""
    groups, gap = room.groups, room.gap
    a, b = (compact(plus(own, -low)) for own in columns)
    side = compact(plus(high, -low)) + 1 - gap
    keys = (b - gap) * (b - gap + 1) // 2 + a
    keys = arrange.distinct(groups, keys, 0, side * (side + 1) // 2 - 1, groups.shuffle(room.rng))
    a, b = arrange.pair_at(np.maximum(keys, 0))
    return [plus(own, low) for own in (a, b - 1 + gap)]


def _rectangle(room: Room, columns: list[Ints]) -> list[Ints]:
    rng, groups = room.rng, room.groups
    sizes = [plus(plus(high, -low), 1) for low, high in zip(room.lows, room.highs, strict=True)]

    def keys_of(tuples: list[Ints]) -> tuple[Ints, Bound]:
        keys: Bound = 0
        cells: Bound = 1
        for own, low, size in zip(tuples, room.lows, sizes, strict=True):
            keys, cells = plus(times(keys, size), plus(own, -low)), times(cells, size)
        return compact(keys), cells

    keys, cells = keys_of(columns)
    if not (repeated := groups.repeats(keys)).any():
        return columns
    if rng.chance(0.7):  # crowd the repeats into a square, not along one line
        reach = 1
        while reach ** len(columns) < groups.counts.max():
            reach *= 2
        moved = (plus(own, rng.integers(-reach, reach, groups.size) * repeated) for own in columns)
        keys, _ = keys_of(list(map(clip, moved, room.lows, room.highs)))
    keys = arrange.distinct(groups, keys, 0, plus(cells, -1), groups.shuffle(rng))
    found: list[Ints] = []
    for low, size in zip(room.lows[::-1], sizes[::-1], strict=True):
        rest = quotient(keys, size)
        keys, found = rest, [compact(plus(plus(keys, -times(rest, size)), low)), *found]
    return found
