"""Meets `distinct(x, y)`, and `distinct` or an order of `concat(a, b)`, once all their columns are drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import (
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
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.analyse.lookahead import pair_gap
from setterkit.generate.draw.repair.column import shaped
from setterkit.generate.draw.space import Space, quotient
from setterkit.generate.draw.work import Work
from setterkit.model.expr import fields_in
from setterkit.model.table import Ints


def _numbering(space: Space) -> tuple[Any, ...]:
    return id(space.listed), space.holes, repr(space.step), repr(space.offset)


def settle_together(work: Work, shape: Shape) -> None:
    fields = [own for part in shape.parts for own in part]
    if len(set(fields)) < len(fields) or any(own not in work.lowered.kinds for own in fields):
        return
    parts = [part for part in shape.parts if len(work.table.columns.get(part[0], ()))]
    if not parts or any(own not in work.spaces for part in parts for own in part):
        return
    scopes = [work.format.fields[part[0]].scope for part in parts]
    meeting = max(set.intersection(*(set(work.format.path(scope)) for scope in scopes)))
    order = np.argsort(np.concatenate([work.groups(scope, meeting).owner for scope in scopes]), kind="stable")
    groups = Groups(np.sum([work.groups(scope, shape.within).counts for scope in scopes], axis=0))
    old, spaces = {own: work.integers(own) for part in parts for own in part}, dict(work.spaces)
    places = list(zip(*parts, strict=True))
    for place in (place for place in places if len({_numbering(spaces[own]) for own in place}) > 1):
        spaces.update(
            {
                own: Space(spaces[own].values(spaces[own].low), spaces[own].values(spaces[own].high))
                for own in place
            }
        )

    def joined(place: tuple[int, ...], pick: Any) -> Ints:
        return np.concatenate([column(pick(own), len(old[own])) for own in place])[order]

    numbers = [joined(place, lambda own: spaces[own].numbers(old[own])) for place in places]
    bounds = [
        Space(joined(p, lambda own: spaces[own].low), joined(p, lambda own: spaces[own].high)) for p in places
    ]
    # One column's bounds may lean on another's values, as in l < r, so each is taken at its widest.
    widest = [Space(groups.each(groups.least(b.low)), groups.each(groups.most(b.high))) for b in bounds]
    if len(places) > 1:
        found = _tuples(work, parts[0], groups, numbers, widest)
        for own, values in zip(
            parts[0], found[:], strict=True
        ):  # whole tuples move, to keep one column's order
            for name in (
                s.name for s in work.blueprint.demands[own].shapes if s.name != "distinct" and len(parts) == 1
            ):
                rows = groups.order(values if name in ("increasing", "nondecreasing") else -values)
                found = [each[rows] for each in found]
                break
    elif shape.name == "distinct" and meeting in scopes:
        found = [arrange.distinct(groups, numbers[0], widest[0].low, widest[0].high)]  # its ties keep l <= r
    else:
        alike = len({work.blueprint.ranges[own] for own in old}) == 1 or meeting in scopes
        found = [shaped(work, groups, {shape.name}, numbers[0], (widest if alike else bounds)[0])]
    for place, values in zip(places, found, strict=True):
        back = np.empty_like(values)
        back[order] = values
        for own, piece in zip(
            place, np.split(back, np.cumsum([len(old[own]) for own in place])[:-1]), strict=True
        ):
            work.put(own, spaces[own].values(piece))
    _take_back(work, old)


def _take_back(work: Work, old: dict[int, Ints]) -> None:
    """Moving one column may break a bound of another. Such rows go back, to be drawn again."""
    strays: dict[int, Any] = {}
    for own in old:
        scope = work.format.fields[own].scope
        for limit in work.blueprint.demands[own].limits:
            if fields_in(limit.slack) | fields_in(limit.unless) <= work.table.columns.keys():
                stray = (work.number(limit.slack, scope) < 0) & (work.truth(limit.unless, scope) == 0)
                strays[scope] = strays.get(scope, False) | stray
    for own, values in old.items():
        if np.any(stray := strays.get(work.format.fields[own].scope, False)):
            work.put(own, where(stray, values, work.integers(own)))
        work.derive(work.blueprint.shown[own])


def _tuples(
    work: Work, fields: tuple[int, ...], groups: Groups, numbers: list[Ints], spaces: list[Space]
) -> list[Ints]:
    """Numbers each tuple within the rectangle or triangle of all tuples, and makes those numbers distinct."""
    solver = work.blueprint.solver
    if len(fields) == 2 and solver.time_of(fields[0]) > solver.time_of(fields[1]):
        return _tuples(work, fields[::-1], groups, numbers[::-1], spaces[::-1])[::-1]
    side, gap = pair_gap(solver, *fields) if len(fields) == 2 else (0, 0)
    first, last = spaces[0], spaces[-1]
    if side:
        whole = (
            replace(first, high=larger(first.high, last.high))
            if side > 0
            else replace(first, low=smaller(first.low, last.low))
        )
        if highest(plus(whole.high, -whole.low)) < 1 << 26:
            return _triangle(work.rng, groups, numbers[::side], whole, gap)[::side]
    elif gap and np.array_equal(first.low, last.low) and np.array_equal(first.high, last.high):
        a, b = numbers
        a, b = _rectangle(
            work.rng, groups, [a, b - (b > a)], [first, replace(last, high=larger(last.high - 1, last.low))]
        )
        return [a, b + (b >= a)]
    return _rectangle(work.rng, groups, numbers, spaces)


def _triangle(rng: Source, groups: Groups, numbers: list[Ints], space: Space, gap: int) -> list[Ints]:
    """Pairs with `a + gap <= b`."""
    a, b = (compact(plus(own, -space.low)) for own in numbers)
    side = compact(plus(space.high, -space.low)) + 1 - gap
    keys = arrange.distinct(
        groups, (b - gap) * (b - gap + 1) // 2 + a, 0, side * (side + 1) // 2 - 1, groups.shuffle(rng)
    )
    a, b = arrange.pair_at(np.maximum(keys, 0))
    return [plus(own, space.low) for own in (a, b - 1 + gap)]


def _rectangle(rng: Source, groups: Groups, numbers: list[Ints], spaces: list[Space]) -> list[Ints]:
    sizes = [plus(plus(space.high, -space.low), 1) for space in spaces]

    def keys_of(tuples: list[Ints]) -> tuple[Ints, Bound]:
        keys: Bound = 0
        room: Bound = 1
        for own, space, size in zip(tuples, spaces, sizes, strict=True):
            keys, room = plus(times(keys, size), plus(own, -space.low)), times(room, size)
        return compact(keys), room

    keys, room = keys_of(numbers)
    if not (repeated := groups.repeats(keys)).any():
        return numbers
    if rng.chance(0.7):  # crowd the repeats into a square, not along one line
        reach = 1
        while reach ** len(numbers) < groups.counts.max():
            reach *= 2
        steps = (rng.integers(-reach, reach, groups.size) * repeated for _ in numbers)
        keys, _ = keys_of(
            [
                clip(plus(own, step), s.low, s.high)
                for own, step, s in zip(numbers, steps, spaces, strict=True)
            ]
        )
    keys = arrange.distinct(groups, keys, 0, plus(room, -1), groups.shuffle(rng))
    found: list[Ints] = []
    for space, size in zip(spaces[::-1], sizes[::-1], strict=True):
        rest = quotient(keys, size)
        keys, found = rest, [compact(plus(plus(keys, -times(rest, size)), space.low)), *found]
    return found
