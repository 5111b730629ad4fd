"""A limit on a sum, such as `sum(n) <= 2e5` or `sum(a * b) >= k`: how values are moved until they meet it.

It has no name, and so no entry in the table. It is written as a comparison, and is checked, explained and
exported as one; the generator's analysis and the repair of an edit find it there.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import (
    Groups,
    Mask,
    clip,
    column,
    compact,
    highest,
    larger,
    lowest,
    plus,
    quotient,
    times,
    where,
)
from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class SumLimit:
    """Each group's sum lies in `least..most`."""

    rng: Source
    groups: Groups
    least: Bound
    most: Bound
    residue: tuple[Bound, Bound, Bound] | None = None  # its modulus, its remainder, and a floor to round at

    def adjusted(self, values: Ints, low: Bound, high: Bound, offset: Bound, sign: int = 1) -> Ints:
        """An `Adjust`, so that an order can be met together with it. `sign` is -1 for negated values."""
        added = self.groups.sums(offset)
        total = clip(plus(self.groups.sums(values), added) * sign, self.least, self.most)
        if self.residue is not None:
            step, remainder, floor = self.residue
            total = plus(remainder, times(quotient(plus(total, -remainder), step), step))
            total = where(total < floor, plus(total, step), total)
        return with_sum(self.rng, self.groups, values, low, high, plus(total * sign, -added))


def from_the_first(groups: Groups, spare: Ints, wanted: Bound) -> Ints:
    """How far each value moves for its group's sum to move by `wanted`, if as few move as can."""
    return compact(clip(plus(groups.each(wanted), -groups.before(spare)), 0, spare))


def lowered(rng: Source, groups: Groups, values: Ints, low: Bound, excess: Ints) -> Ints:
    """Takes exactly `excess` off each group's sum, from each value in proportion to its height above
    `low`.
    """
    height = plus(values, -low)
    total = groups.sums(height)
    kept = clip(plus(total, -excess), 0, total)
    # Rounding the running sums, not the values, keeps the total exact; the shift moves the rounding about.
    whole = larger(total, 1)
    shift, before = groups.each(rng.integers(0, whole - 1, groups.number)), groups.before(height)
    kept, whole = groups.each(kept), groups.each(whole)
    ends = [compact(plus(times(edge, kept), shift)) for edge in (before, plus(before, height))]
    if highest(whole) >= 1 << 61:
        ends = [end.astype(object) for end in ends]
    return compact(plus(compact(ends[1] // whole - ends[0] // whole), low))


def with_sum(rng: Source, groups: Groups, values: Ints, low: Bound, high: Bound, total: Bound) -> Ints:
    """The values moved until each group's sum is `total`."""
    excess = plus(groups.sums(values), -total)
    if highest(excess) > 0:
        values = lowered(rng, groups, values, low, excess)
    if lowest(excess) < 0:
        values = -lowered(rng, groups, -values, -high, -excess)
    return values


def scaled(rng: Source, groups: Groups, values: Ints, goal: Bound, enough: Callable[[Ints], Mask]) -> Ints:
    """Each group's values moved towards `goal`, about as little as makes `enough` true of the group."""
    steps = 1 << 24
    distance, shift = plus(values, -goal), rng.integers(0, steps - 1, groups.size)

    def moved(share: Indices) -> Ints:
        return compact(plus(plus(times(distance, groups.each(share)), shift) // steps, goal))

    good, bad = np.where(enough(values), steps, 0), np.full(groups.number, steps)
    while (bad - good > 1).any():
        middle = (good + bad) // 2
        works = enough(moved(middle))
        good, bad = np.where(works, middle, good), np.where(works, bad, middle)
    return moved(good)


def gainful(rng: Source, groups: Groups, gains: Ints, lack: Ints) -> Indices:
    """Random rows with a gain, just enough of them to make up each group's `lack`."""
    rows = np.flatnonzero((gains > 0) & (groups.each(lack) > 0))
    owner = groups.owner[rows]
    among = Groups(np.bincount(owner, minlength=groups.number))
    rows = rows[among.shuffle(rng)] if len(rows) else rows
    return rows[among.before(gains[rows]) < lack[owner]] if len(rows) else rows


def by_trial(
    rng: Source,
    groups: Groups,
    values: Ints,
    propose: Callable[[int], Bound],
    items: Callable[[Ints], Ints],
    lack: Callable[[Ints], Ints],
) -> Ints:
    """For a sum that follows its values neither up nor down: takes those proposed values that help.

    `items` gives what each row adds, and `lack` what each group then lacks.
    """
    for attempt in range(40):
        now = items(values)
        if highest(lacking := lack(now)) <= 0:
            break
        others = column(propose(attempt), groups.size)
        taken = np.zeros(groups.size, dtype=bool)
        taken[gainful(rng, groups, plus(items(others), -now), lacking)] = True
        values = where(taken, others, values)
    return values
