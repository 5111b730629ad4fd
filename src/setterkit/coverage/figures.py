"""The edge families of polygons and of mazes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from setterkit.columns.evaluate import items_of
from setterkit.coverage.text_shapes import MOST_GROUPS, grids_in, some_groups
from setterkit.model.expr import Aggregate, Const, conjuncts, fields_in
from setterkit.model.structure import structure_of
from setterkit.model.table import Table, offsets_of


def figure_shapes(table: Table) -> Iterator[tuple[str, str]]:
    """Each with its subject, for the rules that hold of the whole input."""
    fmt = table.format
    for test in (test for condition in fmt.conditions for test in conjuncts(condition.test)):
        if not isinstance(test, Aggregate) or not test.rule:
            continue
        fields = sorted({own for part in test.parts for arg in part.args for own in fields_in(arg)})
        subject = " ".join(fmt.fields[own].label for own in fields)
        if test.name in ("polygon", "convex"):
            items = items_of(table, test)
            ends = offsets_of(items.counts)
            for k in some_groups(items.counts, MOST_GROUPS):
                x, y = (own.values[ends[k] : ends[k + 1]].astype(object) for own in items.columns)
                yield from ((subject, shape) for shape in _polygon(x, y))
        elif test.rule.noun == "grid" and fields[0] in structure_of(fmt).grids:
            floor = [ord(char) for own in test.given if isinstance(own, Const) for char in str(own.value)]
            for grid in grids_in(table, fmt.fields[fields[0]]):
                yield from ((subject, shape) for shape in _maze(np.isin(grid, floor)))


def _polygon(x: Any, y: Any) -> Iterator[str]:
    if len(x) < 5:
        return
    dx, dy = np.roll(x, -1) - x, np.roll(y, -1) - y
    twice, turns = (x * dy - y * dx).sum(), dx * np.roll(dy, -1) - dy * np.roll(dx, -1)
    tests = {
        "clockwise": twice < 0,
        "anticlockwise": twice > 0,
        "convex": (turns * twice >= 0).all(),
        "many inward corners": (turns * twice < 0).mean() > 0.25,
        "a straight corner": (turns == 0).any(),
        "a side along an axis": (dx * dy == 0).any(),
        "thin": 50 * abs(twice) < max(np.ptp(x), np.ptp(y)) ** 2,
    }
    yield from (shape for shape, met in tests.items() if met)


def _maze(floor: Any) -> Iterator[str]:
    """By how many ways lead out of a floor cell."""
    wide = np.pad(floor, 1).view(np.int8)
    ways = (wide[:-2, 1:-1] + wide[2:, 1:-1] + wide[1:-1, :-2] + wide[1:-1, 2:])[floor]
    if len(ways) >= 20 and min(floor.shape) >= 3:
        tests = {"long corridors": (2, 0.75), "many dead ends": (1, 0.08), "open ground": (4, 0.3)}
        yield from (shape for shape, (count, share) in tests.items() if (ways == count).mean() >= share)
