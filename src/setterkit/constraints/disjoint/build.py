"""Ranges are laid out from left to right: first their lengths are made to fit, then the gaps between them."""

from __future__ import annotations

import numpy as np

from setterkit.columns.groups import clip, column, compact, larger, plus, quotient, smaller, times, where
from setterkit.constraints.room import Room
from setterkit.constraints.sum_limit import from_the_first, with_sum
from setterkit.model.table import Ints

_SHAPES = ("scattered", "scattered", "touching", "touching", "tiling", "equal", "shortest", "one long")


def laid_apart(room: Room, firsts: Ints, lasts: Ints) -> list[Ints]:
    """The ranges keep their order along the line."""
    rng, groups = room.rng, room.groups
    ties = np.arange(groups.size) if room.stable or rng.chance(0.2) else groups.shuffle(rng)
    rows = ties[groups.order(firsts[ties])]
    low, high = groups.least(room.lows[0]), groups.most(room.highs[1])
    least = larger(0 if room.least is None else room.least, 0)
    spare = larger(plus(plus(plus(high, -low), 1), -times(groups.counts, plus(least, 1))), 0)
    widest = groups.each(spare if room.most is None else clip(plus(room.most, -least), 0, spare))
    starts, least = firsts[rows], groups.each(least)
    extra = column(clip(plus(plus(lasts[rows], -starts), -least), 0, widest), groups.size)
    shape = "" if room.stable else rng.choice(_SHAPES)
    if room.stable:  # each range ends before the next one
        gap = plus(plus(np.roll(starts, -1), -starts), plus(-least, -1))
        extra = where(groups.position < groups.length - 1, clip(gap, 0, extra), extra)
    elif shape == "equal":
        extra = column(smaller(groups.each(quotient(spare, larger(groups.counts, 1))), widest), groups.size)
    elif shape == "one long":
        extra = from_the_first(groups, column(widest, groups.size), spare)[groups.shuffle(rng)]
    elif shape == "shortest":
        extra = extra * 0
    total = smaller(groups.sums(widest if shape == "tiling" else extra), spare)
    if shape == "scattered":
        total = smaller(total, quotient(spare, rng.choice((2, 2, 10, 1000))))
    extra = with_sum(rng, groups, compact(extra), 0, widest, total)
    lengths = plus(extra, plus(least, 1))
    before, free = groups.before(lengths), larger(plus(spare, -groups.sums(extra)), 0)
    if room.stable:
        gaps = clip(groups.running_max(plus(plus(starts, -before), -groups.each(low))), 0, groups.each(free))
    elif shape in ("touching", "tiling"):
        gaps = groups.each(column(rng.choice((0, free, rng.integers(0, free, groups.number))), groups.number))
    else:
        gaps = groups.sorted(rng.integers(0, groups.each(free), groups.size))
    room.shapes.add(shape)
    starts, back = plus(plus(before, gaps), groups.each(low)), np.empty_like(rows)
    back[rows] = np.arange(groups.size)
    return [compact(own)[back] for own in (starts, plus(starts, plus(lengths, -1)))]
