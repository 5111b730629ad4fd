"""Meets a rule on several columns, such as `distinct(x, y)` or one on `concat(a, b)`, once all are drawn."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns.groups import (
    Groups,
    column,
    where,
)
from setterkit.constraints.room import Room
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.analyse.lookahead.bounds import pair_gap
from setterkit.generate.draw.space import Space
from setterkit.generate.draw.work import Work
from setterkit.model.expr import fields_in
from setterkit.model.table import Ints


def _numbering(space: Space) -> tuple[Any, ...]:
    return id(space.listed), space.holes, repr(space.step), repr(space.offset)


def repair_tuples(work: Work, shape: Shape, stable: bool = False) -> None:
    fields = [own for part in shape.parts for own in part]
    if len(set(fields)) < len(fields) or any(own not in work.restated.kinds for own in fields):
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
    for place in places:
        uneven = not shape.rule.ordinal and not all(spaces[own].even for own in place)
        for own in place if uneven or len({_numbering(spaces[own]) for own in place}) > 1 else ():
            spaces[own] = Space(spaces[own].values(spaces[own].low), spaces[own].values(spaces[own].high))

    def joined(place: tuple[int, ...], pick: Any) -> Ints:
        return np.concatenate([column(pick(own), len(old[own])) for own in place])[order]

    numbers = [joined(place, lambda own: spaces[own].numbers(old[own])) for place in places]
    bounds = [
        Space(joined(p, lambda own: spaces[own].low), joined(p, lambda own: spaces[own].high)) for p in places
    ]
    # One column's bounds may lean on another's values, as in l < r, so each is taken at its widest.
    widest = [Space(groups.each(groups.least(b.low)), groups.each(groups.most(b.high))) for b in bounds]
    alike = len(places) > 1 or meeting in scopes or len({work.blueprint.ranges[own] for own in old}) == 1
    lows, highs = zip(*((each.low, each.high) for each in (widest if alike else bounds)), strict=True)
    # Equal values of one row stay in their order, which keeps l <= r.
    stable = stable or (len(places) == 1 and meeting in scopes)
    room = Room(work.rng, groups, [*lows], [*highs], shape.rule.apart, stable=stable)
    if len(places) == 2:
        first, second = sorted(parts[0], key=work.blueprint.solver.time_of)
        side, gap = pair_gap(work.blueprint.solver, first, second)
        room = replace(room, backwards=first != parts[0][0], side=side, gap=gap)
    found = work.arranged(shape, room, numbers)
    for own, values in zip(parts[0], found[:], strict=True) if len(places) > 1 and len(parts) == 1 else ():
        if direction := work.blueprint.demands[own].direction:  # whole tuples move, to keep a column's order
            rows = groups.order(values * direction)
            found = [each[rows] for each in found]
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
