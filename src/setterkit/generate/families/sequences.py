"""Families of columns: each fills groups of rows with integers between bounds.

Arrays, the characters of strings and the kinds of queries all use them. A family may stray outside the
bounds; `fill` clips it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import (
    Groups,
    at,
    clip,
    column,
    compact,
    highest,
    larger,
    lowest,
    plus,
    smaller,
    times,
    where,
)
from setterkit.generate.families.special import related_number, special_number
from setterkit.model.table import Indices, Ints

_FEW_ROWS = 24  # up to here, drawing values one by one is quicker than setting up columns


@dataclass(frozen=True)
class Slots:
    rng: Source
    groups: Groups
    low: Bound
    high: Bound
    grid: Groups | None = None  # the groups are the lines of these grids
    beside: Sequence[Bound] = ()  # earlier values of the input, lined up with these rows

    def part(self, groups: Groups, rows: Indices, grid: Groups | None = None) -> Slots:
        beside = [at(other, rows) for other in self.beside]
        return Slots(self.rng, groups, at(self.low, rows), at(self.high, rows), grid, beside)

    def up_to(self, most: Bound) -> Ints:
        """A uniform value of `0..most` for each row."""
        return self.rng.integers(0, larger(most, 0), self.groups.size)

    def per_group(self, low: Bound, high: Bound) -> Bound:
        """One uniform value for each group, in each of its rows."""
        return self.groups.each(self.rng.integers(low, larger(low, high), self.groups.number))


Family = Callable[[Slots], Bound]

SINGLES = {"uniform": 3, "log": 2, "special": 3.5, "related": 3.5, "low": 0.8, "high": 1.2, "ends": 1.2}


def single(rng: Source, low: int, high: int, family: str | None, others: Sequence[int]) -> int:
    """One value on its own. A family that needs a column to show in gives way to a random one."""
    if family not in SINGLES:
        family = rng.weighted(SINGLES)
    if family in ("low", "high"):
        return low if family == "low" else high
    if family == "related" and (value := related_number(rng, low, high, others)) is not None:
        return value
    if family == "ends":
        return min(max(rng.choice((low, high)) + rng.choice((-2, -1, -1, 0, 1, 1, 2)), low), high)
    if family == "log":
        centre = min(max(0, low), high)
        return rng.spread(centre, high) if centre == low or rng.chance(0.5) else -rng.spread(-centre, -low)
    return (
        special_number(rng, low, high) if family == "special" and high - low > 3 else rng.integer(low, high)
    )


def uniform(s: Slots) -> Ints:
    return s.rng.integers(s.low, s.high, s.groups.size)


def _log(s: Slots) -> Bound:
    centre = clip(0, s.low, s.high)
    up, down = (s.rng.spreads(plus(a, -b), s.groups.size) for a, b in ((s.high, centre), (centre, s.low)))
    return plus(
        centre, where((s.rng.chances(0.5, s.groups.size) & (down > 0)) | (s.high == centre), -down, up)
    )


def _special(s: Slots) -> Bound:
    low, high = lowest(s.low), highest(s.high)
    count = min(s.groups.size, s.rng.choice((3, 12, 60)) if s.groups.size < 200 else 200)
    pool = compact(np.array([special_number(s.rng, low, high) for _ in range(count)], dtype=object))
    return pool[s.up_to(count - 1)]


def _ends(s: Slots) -> Bound:
    inward = s.up_to(s.rng.choice((0, 0, 1, 2)))
    return where(s.rng.chances(0.5, s.groups.size), plus(s.low, inward), plus(s.high, -inward))


def _related(s: Slots) -> Bound:
    """Equal or next to earlier values, in the same row or anywhere."""
    if not s.beside:
        return _few(s)
    a, b = s.beside[-1] if s.rng.chance(0.5) else s.rng.choice(s.beside), s.rng.choice(s.beside)
    forms: list[Callable[[], Bound]] = [lambda: a] * 5
    forms += [lambda: plus(a, b), lambda: abs(plus(a, -b)), lambda: a // 2, lambda: times(a, s.up_to(3) + 1)]
    forms.append(lambda: plus(plus(s.low, s.high), -a))
    values = column(s.rng.choice(forms)(), s.groups.size)
    if s.rng.chance(0.25):
        values = values[s.groups.shuffle(s.rng) if s.rng.chance(0.7) else s.groups.mirror]
    values = plus(values, (s.up_to(2) - 1) * s.rng.chances(s.rng.choice((0, 0.15, 1)), s.groups.size))
    stray = (values < s.low) | (values > s.high) | s.rng.chances(s.rng.choice((0, 0.1, 0.4)), s.groups.size)
    return where(stray, uniform(s), values)


def _mixed(s: Slots) -> Bound:
    """Each row by a family of its own."""
    size = s.groups.size
    if size <= _FEW_ROWS:
        lows, highs, *beside = (column(bound, size).tolist() for bound in (s.low, s.high, *s.beside))
        values: list[int] = []
        for row in range(size):
            values.append(
                single(s.rng, lows[row], highs[row], None, [*values[-2:], *(other[row] for other in beside)])
            )
        return compact(np.array(values, dtype=object))
    found, kinds = uniform(s), s.up_to(7)
    for kind, family in enumerate((_log, _special, _special, _ends, _related, _related)):
        found = where(kinds == kind, family(s), found)
    return found


def _pick(s: Slots) -> Bound:
    """One notable value for each group, in each of its rows."""
    low, high = s.groups.most(s.low), s.groups.least(s.high)
    ones = Slots(s.rng, Groups.one(s.groups.number), smaller(low, high), larger(low, high))
    return s.groups.each(column(clip(_mixed(ones), ones.low, ones.high), s.groups.number))


def _other(s: Slots, value: Bound) -> Bound:
    """A pick for each group that is not `value`, if there is room."""
    other = _pick(s) if s.rng.chance(0.7) else where(s.rng.chance(0.5), s.low, s.high)
    return where(other == value, where(value < s.high, plus(value, 1), plus(value, -1)), other)


def two_of(mask: Callable[[Slots], Any]) -> Family:
    """A family of two values, where the mask says which rows hold the second."""

    def family(s: Slots) -> Bound:
        whole = s if s.grid is None else replace(s, groups=Groups(s.grid.sums(s.groups.counts)), grid=None)
        first = _pick(whole)
        return where(np.broadcast_to(mask(s), s.groups.size), _other(whole, first), first)

    return family


def _copied(source: Callable[[Slots], Bound], base: Family = uniform) -> Family:
    """A family in which each row has the value of the row at the position `source` of its group."""
    return lambda s: column(base(s), s.groups.size)[s.groups.start + source(s)]


def _few(s: Slots) -> Bound:
    return _copied(lambda s: s.up_to(smaller(s.per_group(1, 3), s.groups.length - 1)))(s)


def _runs(s: Slots) -> Bound:
    starts = s.up_to(s.groups.each(s.rng.spreads(s.groups.counts // 2, s.groups.number) + 1)) == 0
    rows = np.maximum.accumulate(np.where(starts | (s.groups.position == 0), np.arange(s.groups.size), 0))
    return uniform(s)[rows]


def _period(s: Slots) -> Bound:
    return s.groups.position % s.groups.each(s.rng.spreads(s.groups.counts // 2, s.groups.number) + 2)


def _palindrome(s: Slots) -> Bound:
    return smaller(s.groups.position, s.groups.length - 1 - s.groups.position)


def _sorted(s: Slots) -> Bound:
    return s.groups.sorted(uniform(s))


def _backwards(family: Family) -> Family:
    return lambda s: column(family(s), s.groups.size)[s.groups.mirror]


def _flawed(family: Family) -> Family:
    """The family, with one value changed or two swapped in each group."""

    def flawed(s: Slots) -> Bound:
        values, filled = column(family(s), s.groups.size), s.groups.counts > 0
        starts, last = s.groups.offsets[:-1][filled], s.groups.counts[filled] - 1
        a, b = (starts + s.rng.integers(0, last, len(last)) for _ in range(2))
        if s.rng.chance(0.5):
            return where(np.isin(np.arange(s.groups.size), a), _other(s, values), values)
        b = np.minimum(a + 1, starts + last) if s.rng.chance(0.5) else b
        values[a], values[b] = values[b], values[a]
        return values

    return flawed


def _steps(s: Slots) -> Bound:
    """An arithmetic progression, most often of consecutive values."""
    last = larger(s.groups.length - 1, 1)
    step = 1 if s.rng.chance(0.7) else larger(compact(plus(s.high, -s.low)) // last // s.rng.spread(1, 8), 1)
    first = clip(_pick(s), s.low, larger(plus(s.high, -times(last, step)), s.low))
    span = column(plus(plus(s.high, -first), 1), s.groups.size)
    return plus(first, np.remainder(times(s.groups.position, step), larger(span, 1)))


def _walk(s: Slots) -> Bound:
    return plus(_pick(s), s.groups.before(s.up_to(2) - s.rng.choice((1, 1, 0))))


def _geometric(s: Slots) -> Bound:
    bits = max(highest(abs(s.high)).bit_length(), 1)
    powers = compact(np.array([1 << k for k in range(min(bits, 256))], dtype=object))
    return plus(powers[s.groups.position % len(powers)], s.rng.choice((0, 0, -1)))


def _distinct(s: Slots) -> Bound:
    return arrange.distinct(s.groups, uniform(s), s.low, s.high, s.groups.shuffle(s.rng))


def _mountain(s: Slots) -> Bound:
    place, last = s.groups.position, s.groups.length - 1
    rank = np.where(2 * place <= last, 2 * place, 2 * (last - place) + 1)
    return _sorted(s)[s.groups.start + (rank if s.rng.chance(0.5) else last - rank)]


def _zigzag(s: Slots) -> Bound:
    place = s.groups.position
    return _sorted(s)[
        s.groups.start
        + np.where(place % 2 == s.rng.integer(0, 1), place // 2, s.groups.length - 1 - place // 2)
    ]


def _odd_one(where_in: Callable[[Slots], Bound]) -> Family:
    def mask(s: Slots) -> Any:
        whole = s if s.grid is None else replace(s, groups=Groups(s.grid.sums(s.groups.counts)), grid=None)
        return whole.groups.position == where_in(whole)

    return two_of(mask)


def _fibonacci(s: Slots) -> Any:
    shorter, word = np.array([True]), np.array([False])
    while len(word) < s.groups.counts.max():
        shorter, word = word, np.concatenate((word, shorter))
    return word[s.groups.position]


def _brackets(s: Slots) -> Bound:
    """Balanced, with the least value opening and the greatest closing."""
    groups, place = s.groups, s.groups.position
    steps = np.where(2 * place < groups.length, 1, -1)
    if s.rng.chance(0.8):
        steps = steps[groups.shuffle(s.rng)]
        depth = groups.before(steps)
        deepest = groups.each(groups.most(np.where(depth == groups.each(groups.least(depth)), place, 0)))
        steps = steps[groups.start + (place + deepest) % groups.length]
    return where(steps > 0, s.low, s.high)


def line_of(s: Slots) -> Bound:
    """For each row, the number of its line in its grid."""
    return 0 if s.grid is None else s.groups.each(s.grid.position)


def _dense(s: Slots) -> Bound:
    """Random values, with one of them far more common than the rest."""
    common = two_of(lambda s: False)(s)
    return where(s.rng.chances(s.rng.choice((0.02, 0.1, 0.25, 0.4)), s.groups.size), uniform(s), common)


def _amid(base: Family, rare: Family, many: bool) -> Family:
    """The base, but for one row of each group; or for `many`: a few, up to the square root of its length."""

    def family(s: Slots) -> Bound:
        one = s.groups.position == s.per_group(0, s.groups.counts - 1)
        few = s.rng.choice((3, 10, 1 << highest(s.groups.length).bit_length() // 2))
        return where(one | (many and s.up_to(s.groups.length // few) == 0), rare(s), base(s))

    return family


def _tiny(s: Slots) -> Bound:
    return plus(clip(1, s.low, s.high), s.up_to(s.rng.choice((0, 1, 2, 9))))


def _seesaw(s: Slots) -> Bound:
    """Tiny values and large ones, in turns or at random."""
    large = s.groups.position % 2 if s.rng.chance(0.5) else s.up_to(1)
    return where(large > 0, plus(s.high, -s.up_to(plus(s.high, -s.low) // 10)), _tiny(s))


FAMILIES: dict[str, Family] = {
    "uniform": uniform,
    "low": lambda s: s.low,
    "high": lambda s: s.high,
    "log": _log,
    "special": _special,
    "ends": _ends,
    "related": _related,
    "mixed": _mixed,
    "equal": two_of(lambda s: False),
    "few": _few,
    "distinct": _distinct,
    "sorted": _sorted,
    "reversed": _backwards(_sorted),
    "nearly-sorted": _flawed(_sorted),
    "nearly-reversed": _flawed(_backwards(_sorted)),
    "consecutive": _steps,
    "countdown": _backwards(_steps),
    "walk": _walk,
    "powers": _geometric,
    "mountain": _mountain,
    "zigzag": _zigzag,
    "alternating": two_of(lambda s: (s.groups.position + line_of(s)) % 2 == 1),
    "odd-one": _odd_one(lambda s: s.per_group(0, s.groups.counts - 1)),
    "odd-first": _odd_one(lambda s: 0),
    "odd-last": _odd_one(lambda s: s.groups.length - 1),
    "halves": two_of(lambda s: s.groups.position >= s.per_group(1, s.groups.counts - 1)),
    "skewed": _dense,
    "spikes": _amid(_tiny, lambda s: s.high if s.rng.chance(0.5) else uniform(s), many=True),
    "dips": _amid(lambda s: s.high, _tiny, many=True),
    "one-large": _amid(_tiny, lambda s: s.high, many=False),
    "seesaw": _seesaw,
    "runs": _runs,
    "periodic": _copied(_period),
    "nearly-periodic": _flawed(_copied(_period)),
    "palindrome": _copied(_palindrome),
    "nearly-palindrome": _flawed(_copied(_palindrome)),
    "fibonacci": two_of(_fibonacci),
    "thue-morse": two_of(lambda s: np.bitwise_count(s.groups.position) % 2 == 1),
    "brackets": _brackets,
    "nearly-brackets": _flawed(_brackets),
}


def windowed(
    rng: Source, low: Bound, high: Bound, window: str, width: int, others: Sequence[Bound] = ()
) -> tuple[Bound, Bound]:
    """A part of the range, about `width` wide: at the `bottom` or `top`, around `zero` or around some
    `spot`.
    """
    if window == "whole":
        return low, high
    centre: Bound = {"bottom": low, "top": high, "zero": 0}.get(window)
    if centre is None:
        known = [other for other in others if isinstance(other, int)]
        centre = single(rng, lowest(low), highest(high), rng.choice(("special", "related", "uniform")), known)
    centre = clip(centre, low, high)
    return larger(low, plus(centre, -width)), smaller(high, plus(centre, width))


def fill(s: Slots, family: str, table: Mapping[str, Family] = FAMILIES) -> Ints:
    """The family's values, all within the bounds."""
    if not s.groups.size:
        return np.zeros(0, dtype=np.int64)
    if family == "uniform":
        return uniform(s)
    return compact(column(clip(table[family](s), s.low, s.high), s.groups.size))


def in_parts(s: Slots, draw: Callable[[Slots], Ints], most: int = 16) -> Ints:
    """Deals the grids, or else the groups, into heaps, and draws each heap on its own."""
    units = s.groups if s.grid is None or s.grid.number == 1 else s.grid
    heaps, found = (
        s.rng.integers(0, min(units.number, most) - 1, units.number),
        np.zeros(s.groups.size, dtype=np.int64),
    )
    for heap in range(most):
        chosen, grid = heaps == heap, None
        if units is s.grid:
            grid, chosen = Groups(units.counts[chosen]), np.repeat(chosen, units.counts)
        groups, rows = s.groups.part(chosen)
        if groups.size:
            values = draw(s.part(groups, rows, grid))
            found = found.astype(object) if values.dtype == object else found
            found[rows] = values
    return found
