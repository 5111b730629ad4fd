"""Meets a rule on ranges, such as `disjoint(x - r, x + r)`, by choosing their places and sizes."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from setterkit.columns.groups import compact, plus, quotient, times
from setterkit.constraints.room import Room
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.draw.work import Work


def repair_ranges(work: Work, shape: Shape) -> None:
    ends, within = shape.ends, shape.within
    assert ends is not None
    scope = work.format.fields[ends.place].scope
    groups, edges = work.groups(scope, within), work.blueprint.solver.rooms.get(shape)
    if edges is None or not groups.size:
        return
    low, high = work.number(edges[0], within, up=True), work.number(edges[1], within)
    pad, place = groups.each(work.number(ends.pad, within)), work.integers(ends.place)
    size = place * 0 if ends.other is None else plus(work.integers(ends.other), -place * ends.relative)
    firsts = plus(place, times(size, ends.left))
    lasts = plus(plus(place, times(size, ends.right)), pad)
    room = Room(work.rng, groups, [groups.each(low)] * 2, [groups.each(high)] * 2)
    firsts, lasts = work.arranged(replace(shape, least=edges[2], most=edges[3]), room, [firsts, lasts])
    size = quotient(plus(plus(lasts, -firsts), -pad), max(ends.right - ends.left, 1))
    place = plus(firsts, times(size, -ends.left))
    direction = next(filter(None, (work.blueprint.demands[own].direction for own in shape.parts[0])), 0)
    rows = groups.order(place * direction) if direction else np.arange(groups.size)
    work.put(ends.place, compact(place)[rows])
    if ends.other is not None:
        work.put(ends.other, compact(plus(size, place * ends.relative))[rows])
    for own in shape.parts[0]:
        work.derive(work.blueprint.shown[own])
