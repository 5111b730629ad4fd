"""The values that a field may take in each row, numbered so that they have no gaps."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import isqrt

import numpy as np

from setterkit.columns.chance import Bound, magnitude
from setterkit.columns.groups import (
    clip,
    held,
    highest,
    larger,
    plus,
    quotient,
    smaller,
    times,
    where,
)
from setterkit.generate.analyse.algebra import denominator
from setterkit.generate.analyse.demands import Demands, Limit
from setterkit.generate.draw.members import members_of
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Aggregate
from setterkit.model.rewrite import ZERO
from setterkit.model.scalar import is_prime
from setterkit.model.table import Ints, ints

_SIEVED = 1 << 22


@dataclass(frozen=True)
class Space:
    """Number k stands for `offset + listed[k]`, or for `offset + k * step`, moved up past the `holes`."""

    low: Bound
    high: Bound
    step: Bound = 1
    offset: Bound = 0
    listed: Ints | None = None
    holes: tuple[int, ...] = ()

    @property
    def even(self) -> bool:
        return self.listed is None and not self.holes

    def values(self, numbers: Bound) -> Bound:
        if self.listed is not None:
            return plus(
                self.listed[np.asarray(clip(numbers, 0, len(self.listed) - 1), dtype=np.int64)], self.offset
            )
        if isinstance(self.step, np.ndarray) or self.step != 1:
            return plus(times(numbers, self.step), self.offset)
        for hole in self.holes:
            numbers = plus(numbers, (numbers >= hole) * 1)
        return numbers

    def numbers(self, values: Bound, up: bool = False) -> Bound:
        """Of the nearest value at or below each one; or at or above."""
        if self.listed is not None:
            values = plus(values, -self.offset)
            listed = held(self.listed, magnitude(values, self.listed))
            found = np.searchsorted(listed, values, "left" if up else "right") - (not up)
            return found if isinstance(found, np.ndarray) else int(found)
        if isinstance(self.step, np.ndarray) or self.step != 1:
            return quotient(plus(plus(values, -self.offset), (self.step - 1) * up), self.step)
        return (
            plus(values, -sum(((values > hole) if up else (values >= hole)) * 1 for hole in self.holes))
            if self.holes
            else values
        )


@lru_cache(maxsize=16)
def primes_among(low: int, high: int) -> Ints:
    """All of them in a small range; in a large one, those at its start, at its end and at some places
    between.
    """
    end = min(high, _SIEVED if high > 8 * _SIEVED else high)
    sieve = np.ones(max(end, 1) + 1, dtype=bool)
    sieve[:2] = False
    for n in range(2, isqrt(max(end, 1)) + 1):
        if sieve[n]:
            sieve[n * n :: n] = False
    starts = [low, high - 6000, *(low + (high - low) * k // 16 for k in range(1, 16))] if end < high else []
    far = {
        n
        for at, start in enumerate(starts)
        for n in range(start, start + (6001 if at < 2 else 300))
        if n > end and is_prime(n)
    }
    return np.concatenate((np.flatnonzero(sieve), ints(sorted(far))))


def _searched(work: Work, field: int, limit: Limit, low: Bound, high: Bound) -> Bound:
    """The furthest value that meets a limit which is monotone in the field, by bisection."""
    scope = work.format.fields[field].scope

    def meets(values: Bound) -> Bound:
        work.put(field, values)
        return work.number(limit.slack, scope) >= 0

    near, far = (high, low) if limit.side > 0 else (low, high)
    good, bad = where(meets(far), far, plus(near, limit.side)), far
    guess = None if limit.guess is None else work.number(limit.guess, scope, default=near)
    probes = [] if guess is None else [near, plus(guess, -limit.side), guess]
    while highest(abs(plus(bad, -good))) > 1:
        middle = quotient(plus(good, bad), 2)
        if probes:
            middle = clip(probes.pop(), plus(smaller(good, bad), 1), plus(larger(good, bad), -1))
        unsettled = abs(plus(bad, -good)) > 1
        works = meets(clip(middle, low, high))
        good, bad = where(unsettled & works, middle, good), where(unsettled & (works == 0), middle, bad)
    del work.table.columns[field]
    return good


def narrowed(
    work: Work, field: int, limits: Sequence[Limit], low: Bound, high: Bound, strict: bool
) -> tuple[Bound, Bound]:
    """The bounds under these limits. Unless `strict`, a limit is a wish, and never empties a range."""
    scope = work.format.fields[field].scope
    for limit in sorted(limits, key=lambda limit: limit.edge is None):
        old = low if limit.side > 0 else high
        if limit.edge is not None:
            edge = work.number(limit.edge, scope, up=limit.side > 0, default=old)
        else:
            edge = _searched(work, field, limit, low, high)
        edge = where(work.truth(limit.unless, scope), old, edge)
        if strict:
            work.fail(scope, edge > high if limit.side > 0 else edge < low, limit.origin)
        low, high = (clip(edge, low, high), high) if limit.side > 0 else (low, clip(edge, low, high))
    return low, high


def _among(work: Work, field: int, source: Aggregate, space: Space) -> Space:
    """Each case's members are moved past those of the case before, so that one sorted list holds them all."""
    (values, lists), (low, high) = members_of(work, source), work.blueprint.ranges[field]
    inside, width = (values >= low) & (values <= high), high - low + 1
    rows = work.groups(work.format.fields[field].scope, source.within)
    offset = -times(rows.owner, width) if rows.number > 1 else 0
    listed = np.asarray(plus(values, times(lists.owner, width)))[inside]
    return replace(space, listed=listed, offset=offset) if len(listed) else space


def space_of(work: Work, field: int, demands: Demands) -> Space:
    """Rows that have no value fail, and get one to go on with."""
    scope, origin = work.format.fields[field].scope, work.blueprint.origins[field]
    low, high = work.blueprint.ranges[field]
    low, high = narrowed(work, field, demands.limits, low, high, strict=True)
    space, choices = Space(low, high), work.blueprint.rule(field).choices
    if demands.source:
        space = _among(work, field, demands.source, space)
    elif choices and len({b - a for a, b in pairwise(choices)}) == 1:
        space = replace(space, step=choices[1] - choices[0], offset=choices[0] % (choices[1] - choices[0]))
    elif choices:
        space = replace(space, listed=ints(choices))
    elif demands.prime and (highest(high) < _SIEVED or work.rows(scope) > 20 or demands.shapes):
        space = replace(space, listed=primes_among(*work.blueprint.ranges[field]))
        if np.any(space.numbers(low, up=True) > space.numbers(high)):
            space = replace(space, listed=None)
    elif demands.step is not None:
        step = larger(work.number(demands.step, scope), 1)
        offset = work.number(demands.offset, scope)
        space = replace(space, step=step, offset=plus(offset, -times(quotient(offset, step), step)))
    elif demands.shapes or (len(demands.excluded) > 1 and not demands.totals and not demands.residues):
        whole = [value for value, unless in demands.excluded if unless == ZERO and denominator(value) == 1]
        holes = (work.number(value, scope) for value in whole)
        space = replace(space, holes=tuple(sorted({hole for hole in holes if isinstance(hole, int)})))
    low, high = space.numbers(low, up=True), space.numbers(high)
    work.fail(scope, low > high, origin)
    return replace(space, low=low, high=larger(low, high))
