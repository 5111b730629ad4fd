"""Meets the words of `points:`, once both coordinates are drawn and meet all their other rules."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from setterkit.constraints.table import turn_of
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.draw.repair.tuples import repair_tuples
from setterkit.generate.draw.work import Work

_FEW = 25


def build_figure(work: Work, shapes: list[Shape], broken: Callable[[], list[Any]]) -> list[Any]:
    """The first word builds a figure in the box. If that breaks a rule, it makes one of the drawn points
    instead, which keeps the rules on single points. Gives the rules that are still broken.
    """
    shapes = sorted(shapes, key=lambda shape: turn_of(shape.rule))
    fields = {own for shape in shapes for part in shape.parts for own in part if own in work.spaces}
    drawn, notes = {own: work.integers(own) for own in fields}, dict(work.notes)
    # A few drawn points are often close together or in line, which is what small tests are for.
    few = max(map(len, drawn.values()), default=0) <= _FEW and work.rng.chance(0.4)
    for stable in (few, not few, False, False):
        work.notes.update(notes)
        for own, values in drawn.items():
            work.put(own, values)
        for at, shape in enumerate(shapes):
            repair_tuples(work, shape, stable or any(other.parts == shape.parts for other in shapes[:at]))
        if not (faults := broken()):
            break
    return faults
