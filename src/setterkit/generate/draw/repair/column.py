"""Moves a column's drawn values, as little as it can, until they meet the demands on the whole column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import Bound
from setterkit.columns.groups import (
    Groups,
    clip,
    column,
    highest,
    larger,
    plus,
    smaller,
    times,
    where,
)
from setterkit.generate.analyse.demands import Demands, Total
from setterkit.generate.draw.space import Space, quotient
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Expr
from setterkit.model.table import Ints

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
    residues = demands.residues if steady and space.step == 1 else {}
    adjusts = {
        within: _summing(work, field, linear, residues.get(within), within, fill)
        for within in sorted({*(total.within for total in linear), *residues}, reverse=True)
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
    for _ in range(0 if shapes else min(len(demands.excluded), 3)):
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
    work: Work, field: int, totals: list[Total], residue: tuple[Expr, Expr] | None, within: int, fill: bool
) -> Callable[..., Ints]:
    groups = work.groups(work.format.fields[field].scope, within)
    least, most = _sum_bounds(work, field, totals, within, fill)

    def adjust(sign: int, values: Ints, low: Bound, high: Bound, offset: Bound) -> Ints:
        """`sign` is -1 where the values are negated."""
        added = groups.sums(offset)
        total = clip(plus(groups.sums(values), added) * sign, least, most)
        if residue is not None:
            step, over = (
                larger(work.number(residue[0], within), 1),
                plus(total, -work.number(residue[1], within)),
            )
            total = plus(plus(total, -over), times(quotient(over, step), step))
            total = where(
                total < (groups.sums(work.spaces[field].low) if fill else least), plus(total, step), total
            )
        return arrange.with_sum(work.rng, groups, values, low, high, plus(total * sign, -added))

    return adjust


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
