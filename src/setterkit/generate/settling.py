"""Moves a column's drawn values, as little as it can, until they meet the demands on the whole column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from setterkit.generate import arrange
from setterkit.generate.demands import Demands, Shape, Total
from setterkit.generate.groups import (
    Groups,
    clip,
    column,
    compact,
    highest,
    larger,
    plus,
    smaller,
    times,
    where,
)
from setterkit.generate.lookahead import pair_gap
from setterkit.generate.source import Bound
from setterkit.generate.space import Space, quotient
from setterkit.generate.work import Work
from setterkit.spec.expr import fields_in
from setterkit.text.table import Indices, Ints

Propose = Callable[[int], Bound]  # other values to try, for each round of trying


def settle(work: Work, field: int, demands: Demands, numbers: Ints, propose: Propose, fill: bool) -> Ints:
    """With `fill`, a sum that has an upper limit is raised to it."""
    space, scope = work.spaces[field], work.format.fields[field].scope
    steady = space.even and not isinstance(space.step, np.ndarray)
    for variety in demands.varieties:
        groups, edge = (
            work.groups(scope, variety.within),
            work.number(variety.edge, variety.within, variety.side > 0),
        )
        edge = where(work.truth(variety.unless, variety.within), groups.counts * (variety.side < 0), edge)
        limits = (edge, groups.counts) if variety.side > 0 else (0, edge)
        numbers = arrange.with_variety(work.rng, groups, numbers, space.low, space.high, *limits)
    linear = [total for total in demands.totals if steady and total.edge is not None]
    adjusts = {
        within: partial(
            _summing, work, work.groups(scope, within), _sum_bounds(work, field, linear, within, fill)
        )
        for within in sorted({total.within for total in linear}, reverse=True)
    }
    shapes = [shape for shape in demands.shapes if shape.parts == ((field,),)]
    for adjust in adjusts.values():
        numbers = adjust(1, numbers, space.low, space.high, 0)
    for total in demands.totals:
        if total not in linear:
            numbers = _by_trial(work, field, total, numbers, propose)
    for within in sorted({shape.within for shape in shapes}):
        names = {shape.name for shape in shapes if shape.within == within}
        numbers = shaped(work, work.groups(scope, within), names, numbers, space, adjusts.get(within))
    for _ in range(0 if shapes else len(demands.excluded)):
        for value, unless in demands.excluded:
            hit = (space.values(numbers) == work.number(value, scope)) & (work.truth(unless, scope) == 0)
            if np.any(hit):
                other = work.rng.integers(space.low, larger(space.high - 1, space.low), len(numbers))
                numbers = where(hit, smaller(other + (other >= numbers), space.high), numbers)
    return numbers


def _sum_bounds(work: Work, field: int, totals: list[Total], within: int, fill: bool) -> tuple[Bound, Bound]:
    """On the sum of the numbers that stand for the values."""
    space, groups = work.spaces[field], work.groups(work.format.fields[field].scope, within)
    low, high, limited = groups.sums(space.low), groups.sums(space.high), False
    for total in totals:
        if total.within == within and total.edge is not None and total.side:
            edge = plus(work.number(total.edge, within, up=total.side > 0), -groups.sums(space.offset))
            edge = quotient(plus(edge, (space.step - 1) * (total.side > 0)), space.step)
            edge = where(work.truth(total.unless, within), low if total.side > 0 else high, edge)
            low, high = (larger(low, edge), high) if total.side > 0 else (low, smaller(high, edge))
            limited |= total.side < 0
    return larger(low, high) if fill and limited else low, larger(low, high)


def _summing(
    work: Work,
    groups: Groups,
    bounds: tuple[Bound, Bound],
    sign: int,
    values: Ints,
    low: Bound,
    high: Bound,
    offset: Bound,
) -> Ints:
    """`sign` is -1 where the values are negated."""
    least, most = (plus(bound * sign, -groups.sums(offset)) for bound in bounds[::sign])
    return arrange.with_sum(work.rng, groups, values, low, high, clip(groups.sums(values), least, most))


def shaped(
    work: Work,
    groups: Groups,
    names: set[str],
    numbers: Ints,
    space: Space,
    adjust: Callable[..., Ints] | None = None,
) -> Ints:
    sign = -1 if names & {"decreasing", "nonincreasing"} else 1
    moved = adjust and partial(adjust, sign)
    if names != {"distinct"}:
        low, high = (space.low, space.high) if sign > 0 else (-space.high, -space.low)
        gap = int(any(not name.startswith("non") for name in names))
        return arrange.ascending(groups, numbers * sign, low, high, gap, moved) * sign
    ties = work.rng.choice((None, groups.mirror)) if work.rng.chance(0.3) else groups.shuffle(work.rng)
    found = arrange.distinct(groups, numbers, space.low, space.high, ties, moved)
    if (stray := (found < space.low) | (found > space.high)).any():
        again = arrange.matched(groups, numbers, space.low, space.high)
        found = where(np.repeat(groups.any(stray), groups.counts), again, found)
    return found


def _by_trial(work: Work, field: int, total: Total, numbers: Ints, propose: Propose) -> Ints:
    """Meets a limit on a sum of products, powers or truths."""
    space, scope = work.spaces[field], work.format.fields[field].scope
    groups, off = work.groups(scope, total.within), work.truth(total.unless, total.within)
    rest = work.number(total.rest, total.within)

    def items(values: Bound) -> Ints:
        work.put(field, space.values(values))
        return column(work.number(total.item, scope), groups.size)

    def lack(own: Ints) -> Ints:
        return column(where(off, 0, -plus(groups.sums(own), rest)), groups.number)

    if total.side:
        goal = space.high if total.side > 0 else space.low
        return arrange.scaled(work.rng, groups, numbers, goal, lambda values: lack(items(values)) <= 0)
    for attempt in range(40):
        now = items(numbers)
        if highest(lacking := lack(now)) <= 0:
            break
        others = column(propose(attempt), groups.size)
        taken = np.zeros(groups.size, dtype=bool)
        taken[arrange.gainful(work.rng, groups, plus(items(others), -now), lacking)] = True
        numbers = where(taken, others, numbers)
    return numbers


def settle_together(work: Work, shape: Shape) -> None:
    """Meets `distinct(x, y)`, or `distinct` or an order of `concat(a, b)`, once all the columns are drawn."""
    fields = [own for part in shape.parts for own in part]
    if len(set(fields)) < len(fields) or any(own not in work.spaces for own in fields):
        return
    numbers = [
        column(work.spaces[own].numbers(work.integers(own)), len(work.integers(own))) for own in fields
    ]
    found = (_joined if len(shape.parts) > 1 else _tuples)(work, shape, fields, numbers)
    for own, values in zip(fields, found, strict=True):
        work.put(own, work.spaces[own].values(values))
    # Moving one column may break a bound of another. Such rows go back, to be drawn again.
    strays: dict[int, Any] = {}
    for own in fields:
        scope = work.format.fields[own].scope
        for limit in work.blueprint.demands[own].limits:
            if fields_in(limit.slack) | fields_in(limit.unless) <= work.table.columns.keys():
                stray = (work.number(limit.slack, scope) < 0) & (work.truth(limit.unless, scope) == 0)
                strays[scope] = strays.get(scope, False) | stray
    for own, old in zip(fields, numbers, strict=True):
        if np.any(stray := strays.get(work.format.fields[own].scope, False)):
            work.put(own, where(stray, work.spaces[own].values(old), work.integers(own)))
    for own in fields:
        work.derive(work.blueprint.shown[own])


def _joined(work: Work, shape: Shape, fields: list[int], numbers: list[Ints]) -> list[Ints]:
    scopes = [work.format.fields[own].scope for own in fields]
    meeting = max(set.intersection(*(set(work.format.path(scope)) for scope in scopes)))
    order: Indices = np.argsort(
        np.concatenate([work.groups(scope, meeting).owner for scope in scopes]), kind="stable"
    )
    groups = Groups(np.sum([work.groups(scope, shape.within).counts for scope in scopes], axis=0))
    spaces = [work.spaces[own] for own in fields]
    low, high = (
        np.concatenate(
            [column(getattr(space, side), len(own)) for space, own in zip(spaces, numbers, strict=True)]
        )[order]
        for side in ("low", "high")
    )
    values = np.concatenate(numbers)[order]
    if len({work.blueprint.ranges[own] for own in fields}) == 1 or meeting in scopes:
        # One column's bounds may lean on another's values, as in l < r; the ties keep that order.
        low, high = groups.each(groups.least(low)), groups.each(groups.most(high))
    if shape.name == "distinct" and meeting in scopes and len(groups.counts) and groups.size:
        found = arrange.distinct(groups, values, low, high)
    else:
        found = shaped(work, groups, {shape.name}, values, Space(low, high))
    back = np.empty_like(found)
    back[order] = found
    return np.split(back, np.cumsum([len(own) for own in numbers])[:-1])


def _tuples(work: Work, shape: Shape, fields: list[int], numbers: list[Ints]) -> list[Ints]:
    """Numbers each tuple within the rectangle or triangle of all tuples, and makes those numbers distinct."""
    groups, spaces = (
        work.groups(work.format.fields[fields[0]].scope, shape.within),
        [work.spaces[own] for own in fields],
    )
    lows, highs = (
        [groups.each(groups.least(s.low)) for s in spaces],
        [groups.each(groups.most(s.high)) for s in spaces],
    )
    ties, back = (
        groups.shuffle(work.rng),
        work.blueprint.solver.time_of(fields[0]) > work.blueprint.solver.time_of(fields[-1]),
    )
    side, gap = pair_gap(work.blueprint.solver, *fields[:: -1 if back else 1]) if len(fields) == 2 else (0, 0)
    if side or (gap and all(np.array_equal(*ends) for ends in (lows, highs))):
        low, high = _shared_range(work, fields[1 if back else 0], groups, side, gap, lows, highs)
        side, size = -side if back else side, plus(plus(high, -low), 1)
        a, b = (plus(own, -low) for own in numbers[:: side or 1])
        if side and highest(size) < 1 << 26:
            from_pairs = arrange.distinct(
                groups, (b - gap) * (b - gap + 1) // 2 + a, 0, (size - gap) * (size - gap + 1) // 2 - 1, ties
            )
            a, b = arrange.pair_at(np.maximum(from_pairs, 0))
            return [plus(own, low) for own in (a, b - 1 + gap)][::side]
        if not side:
            width = larger(size - 1, 1)
            keys = arrange.distinct(
                groups, plus(times(a, width), b - (b > a)), 0, plus(times(size, size - 1), -1), ties
            )
            a, b = quotient(keys, width), plus(keys, -times(quotient(keys, width), width))
            return [plus(a, low), plus(b + (b >= a), low)]
    keys: Bound = 0
    room: Bound = 1
    sizes = [plus(plus(high, -low), 1) for low, high in zip(lows, highs, strict=True)]
    if work.rng.chance(0.7):  # crowd duplicates into a square, not along one line
        numbers = _nudged(work, groups, numbers, spaces)
    for own, low, size in zip(numbers, lows, sizes, strict=True):
        keys, room = plus(times(keys, size), plus(own, -low)), times(room, size)
    keys, found = arrange.distinct(groups, compact(keys), 0, plus(room, -1), ties), []
    for low, size in zip(lows[::-1], sizes[::-1], strict=True):
        rest = quotient(keys, size)
        keys, found = rest, [compact(plus(plus(keys, -times(rest, size)), low)), *found]
    return found


def _shared_range(
    work: Work, first: int, groups: Groups, side: int, gap: int, lows: list[Bound], highs: list[Bound]
) -> tuple[Bound, Bound]:
    """The range that holds both ends of a pair. The later end's bounds lean on the earlier's values."""
    space = work.spaces[first]
    low, high = groups.each(groups.least(space.low)), groups.each(groups.most(space.high))
    return (smaller(*lows) if side < 0 else low), (larger(*highs) if side > 0 else high)


def _nudged(work: Work, groups: Groups, numbers: list[Ints], spaces: list[Space]) -> list[Ints]:
    reach = 1
    while reach ** len(numbers) < groups.counts.max():
        reach *= 2
    mixed = sum(
        compact(own % 1000003).astype(np.int64) * (1000003 * at + 1) for at, own in enumerate(numbers)
    )
    repeated = groups.repeats(np.asarray(mixed))
    steps = (work.rng.integers(-reach, reach, groups.size) * repeated for _ in numbers)
    return [clip(plus(own, step), s.low, s.high) for own, step, s in zip(numbers, steps, spaces, strict=True)]
