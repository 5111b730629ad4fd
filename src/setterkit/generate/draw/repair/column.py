"""Moves a column's drawn values, as little as it can, until they meet the demands on the whole column."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import Bound
from setterkit.columns.groups import (
    Groups,
    at,
    column,
    larger,
    plus,
    quotient,
    smaller,
    where,
)
from setterkit.constraints.room import Room
from setterkit.constraints.sum_limit import SumLimit, by_trial, scaled
from setterkit.generate.analyse.demands import Demands, Shape, Total
from setterkit.generate.draw.repair.bits import flipped
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op
from setterkit.model.table import Ints

_TURNS = 12
Propose = Callable[[int], Bound]  # other values to try, for each round of trying


def repair_column(
    work: Work, field: int, demands: Demands, numbers: Ints, propose: Propose, fill: bool
) -> Ints:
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
    shapes = [
        shape for shape in demands.shapes if shape.parts == ((field,),) and not (shape.ends or shape.down)
    ]
    distance = reduce(partial(op, "+"), demands.bits.values()) if demands.bits else None
    if distance:
        numbers = flipped(work, field, distance, numbers)
    for adjust in adjusts.values():
        numbers = adjust(numbers, space.low, space.high, 0)
    for total in demands.totals:
        if total not in linear:
            numbers = _by_trial(work, field, total, numbers, propose)
    numbers = _shaped(work, field, shapes, adjusts, numbers)
    for _ in range(_TURNS if distance and shapes else 0):  # each undoes a little of the other's work
        assert distance
        if ((others := flipped(work, field, distance, numbers)) == numbers).all():
            break
        numbers = _shaped(work, field, shapes, adjusts, others)
    for shape in (
        shape for shape in demands.shapes if shape.down
    ):  # sorting the columns keeps sorted rows so
        numbers = _down_columns(work, field, shape, numbers)
    for _ in range(0 if shapes else min(len(demands.excluded), 3)):
        for value, unless in demands.excluded:
            hit = (space.values(numbers) == work.number(value, scope)) & (work.truth(unless, scope) == 0)
            if np.any(hit):
                other = work.rng.integers(space.low, larger(space.high - 1, space.low), len(numbers))
                numbers = where(hit, smaller(other + (other >= numbers), space.high), numbers)
    return numbers


def _shaped(
    work: Work, field: int, shapes: list[Shape], adjusts: dict[int, Callable[..., Ints]], numbers: Ints
) -> Ints:
    space, scope = work.spaces[field], work.format.fields[field].scope
    for within in sorted({shape.within for shape in shapes}):
        # An order meets `distinct` on the way, and only moves what the other rules have chosen.
        own = [shape for shape in shapes if shape.within == within]
        last = [shape for shape in own if shape.rule.direction or shape.rule.only_apart]
        apart = any(shape.rule.apart for shape in own)
        room = Room(
            work.rng, work.groups(scope, within), [space.low], [space.high], apart, adjusts.get(within)
        )
        lead = sorted(last, key=lambda shape: shape.rule.direction or 2)[:1]
        for shape in (*(shape for shape in own if shape not in last), *lead):
            (numbers,) = work.arranged(shape, room, [numbers])
    return numbers


def _down_columns(work: Work, field: int, shape: Shape, numbers: Ints) -> Ints:
    space, scope = work.spaces[field], work.format.fields[field].scope
    cells, places = work.groups(scope, shape.within), work.siblings(scope).position
    rows = cells.order(places)
    columns = Groups(np.diff(np.flatnonzero(~cells.repeats(places)[rows]), append=cells.size))
    room = Room(work.rng, columns, [at(space.low, rows)], [at(space.high, rows)], shape.rule.apart)
    return work.arranged(shape, room, [numbers[rows]])[0][np.argsort(rows)]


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
    rounding = residue and (
        larger(work.number(residue[0], within), 1),
        work.number(residue[1], within),
        groups.sums(work.spaces[field].low) if fill else least,
    )
    return SumLimit(work.rng, groups, least, most, rounding).adjusted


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
        return scaled(work.rng, groups, numbers, goal, lambda values: lack(items(values)) <= 0)
    return by_trial(work.rng, groups, numbers, propose, items, lack)
