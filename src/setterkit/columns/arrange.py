"""Makes drawn values distinct or sorted, and keeps as much of their pattern as it can.

Each function works on all groups at once, in O(n log n), however tight the limits are. Where the limits
cannot be met it returns something near, and the caller's check finds that.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import (
    Groups,
    at,
    clip,
    column,
    compact,
    larger,
    plus,
    smaller,
    where,
)
from setterkit.model.table import Indices, Ints, ints

# Changes values within the given bounds, where `offset` is still to be added to each.
Adjust = Callable[..., Ints]


def ascending(
    groups: Groups,
    values: Ints,
    low: Bound,
    high: Bound,
    gap: int,
    adjust: Adjust | None = None,
    run: Bound = 1,
) -> Ints:
    """Each group sorted, with neighbours at least `gap` (0 or 1) apart. Equal values are pushed apart.

    With `run`, only every so many neighbours have the gap, so no value occurs more often.
    """
    offset = groups.position // run if gap else 0
    low, high = plus(low, -offset), plus(high, -offset)
    if isinstance(low, np.ndarray):
        low = groups.running_max(low)
    if isinstance(high, np.ndarray):
        high = -groups.running_max(-high[groups.mirror])[groups.mirror]
    values = groups.sorted(values)
    values = clip(groups.running_max(values - offset) if gap else values, low, high)
    if adjust is not None:
        values = groups.sorted(adjust(values, low, larger(low, high), offset))
    return compact(values + offset)


def distinct(
    groups: Groups,
    values: Ints,
    low: Bound,
    high: Bound,
    ties: Indices | None = None,
    adjust: Adjust | None = None,
    run: Bound = 1,
) -> Ints:
    """Different values in the same relative order. Equal ones rise in the order of `ties`, or of their rows.

    Without `adjust`, each value that a group held is still held by one of its rows.
    """
    rows = groups.order(values) if ties is None else ties[groups.order(values[ties])]
    widest = groups.each(groups.least(low)), groups.each(groups.most(high))
    spread = ascending(groups, values[rows], *widest, 1, adjust, run)
    found = np.empty_like(spread)
    found[rows] = spread
    if adjust is None and (np.ndim(low) or np.ndim(high)) and ((found < low) | (found > high)).any():
        return _seated(groups, values, low, high, run)
    return found


def _seated(groups: Groups, values: Ints, low: Bound, high: Bound, run: Bound) -> Ints:
    """Where rows have bounds of their own, as a parent in `1..i-1` has, the narrowest choose first.

    Each takes the nearest value with room below its own, or else above. That never fails on nested ranges.
    """
    order = groups.order(column(plus(high, -low), groups.size))
    rows = [column(own, groups.size)[order].tolist() for own in (groups.owner, values, low, high, run)]
    taken: dict[tuple[int, int], int] = {}
    skips: dict[tuple[int, int, int], int] = {}  # from a full value to a later one to try, in each direction

    def nearest(group: int, value: int, way: int) -> int:
        while (onward := skips.get((group, value, way))) is not None:
            skips[group, value, way] = value = skips.get((group, onward, way), onward)
        return value

    seats = []
    for group, wish, least, most, room in zip(*rows, strict=True):
        if (seat := nearest(group, wish, -1)) < least:
            seat = min(nearest(group, wish, 1), most)
        taken[group, seat] = count = taken.get((group, seat), 0) + 1
        if count == room:
            skips[group, seat, -1], skips[group, seat, 1] = seat - 1, seat + 1
        seats.append(seat)
    return ints(seats)[np.argsort(order)]


def sample(rng: Source, groups: Groups, high: Bound) -> Ints:
    """Different random values of `0..high` for each group, in random order."""
    offset = groups.position
    rising = groups.sorted(rng.integers(0, plus(high, 1 - groups.length), groups.size)) + offset
    return compact(rising[groups.shuffle(rng)])


def with_variety(
    rng: Source, groups: Groups, values: Ints, low: Bound, high: Bound, fewest: Bound, most: Bound
) -> Ints:
    """The values changed until each group has between `fewest` and `most` different ones."""
    fresh = ~groups.repeats(values)
    have = groups.sums(fresh.astype(np.int64))
    want = smaller(larger(smaller(have, most), larger(fewest, 1)), groups.counts).astype(np.int64)
    if (want == have).all():
        return values
    rows = groups.shuffle(rng)
    rows = rows[groups.order(~fresh[rows] * 1)]  # one row of each value first
    leads, kinds = groups.position < groups.each(want), Groups(want)
    pool = distinct(kinds, values[rows[leads]], at(low, rows[leads]), at(high, rows[leads]))
    found = pool[kinds.offsets[groups.owner] + rng.integers(0, larger(groups.each(want) - 1, 0), groups.size)]
    found = where(groups.each(want >= have), values, found)
    found[rows[leads]] = pool
    return compact(found)


def pair_at(index: Indices) -> tuple[Indices, Indices]:
    """The pairs a < b in the order (0, 1), (0, 2), (1, 2), (0, 3)..."""
    b = (1 + np.sqrt(1 + 8.0 * index).astype(np.int64)) // 2
    b -= b * (b - 1) // 2 > index
    return index - b * (b - 1) // 2, b
