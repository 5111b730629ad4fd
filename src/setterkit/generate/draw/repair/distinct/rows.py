"""Meets `distinct(x, y)` together with other rules on each row, where moving rows apart breaks those rules.

Good rows stay, and each bad one is drawn again as a whole tuple. Where few tuples are free, it takes one of
those, so a grid can be filled but for its forbidden cells.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from setterkit.columns.groups import Groups, Mask, clip, column, compact, where
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.work import Work
from setterkit.model.table import Indices, Ints

_CROWDED = 8  # a group with at most this many tuples for each row lists the free ones
_ROUNDS = 100
_PATIENCE = 12  # rounds that mend no row, after which the rest is taken to be hopeless


def redraw_rows(work: Work, shape: Shape, bad_rows: Callable[[bool], Mask]) -> None:
    """Leaves fewer bad rows, and most often none. `bad_rows` is told whether repeats count."""
    fields = sorted(shape.parts[0], key=work.blueprint.solver.time_of)
    groups = work.groups(work.format.fields[fields[0]].scope, shape.within)
    box = _box_of(work, fields, groups)
    usable = _usable(work, fields, groups, box, bad_rows) if box else None
    fewest, idle = groups.size + 1, 0
    for _ in range(_ROUNDS):
        bad = bad_rows(True)
        fewest, idle = (int(bad.sum()), 0) if bad.sum() < fewest else (fewest, idle + 1)
        if not fewest or idle > _PATIENCE:
            return
        aims = _free(work, fields, groups, box, usable, bad) if box and usable is not None else None
        _redraw(work, fields, bad, aims)


@dataclass(frozen=True)
class _Box:
    """The tuples between each column's bounds, numbered group after group. Only crowded groups have any."""

    lows: list[Ints]
    sizes: list[Ints]
    cells: Groups

    def cells_of(self, owner: Indices, columns: list[Ints]) -> Indices:
        keys = np.zeros(len(owner), dtype=np.int64)
        for values, low, size in zip(columns, self.lows, self.sizes, strict=True):
            keys = keys * size[owner] + np.clip(values - low[owner], 0, size[owner] - 1)
        return np.asarray(self.cells.offsets[owner] + keys, dtype=np.int64)

    def tuples_of(self, cells: Indices) -> list[Ints]:
        owner, keys, found = self.cells.owner[cells], self.cells.position[cells], list[Ints]()
        for low, size in zip(self.lows[::-1], self.sizes[::-1], strict=True):
            keys, found = keys // size[owner], [keys % size[owner] + low[owner], *found]
        return found


def _box_of(work: Work, fields: list[int], groups: Groups) -> _Box | None:
    lows, sizes = [], []
    for space in (work.spaces[own] for own in fields):
        low, high = (column(space.values(end), groups.size) for end in (space.low, space.high))
        if object in (low.dtype, high.dtype):
            return None
        lows.append(column(groups.least(low), groups.number))
        sizes.append(column(groups.most(high), groups.number) - lows[-1] + 1)
    room = np.prod(sizes, axis=0, dtype=float)
    cells = Groups(np.where(room <= _CROWDED * groups.counts, room, 0).astype(np.int64))
    return _Box(lows, sizes, cells) if cells.size else None


def _redraw(work: Work, fields: list[int], chosen: Mask, aims: tuple[Indices, list[Ints]] | None) -> None:
    """Gives the chosen rows new values within their bounds: nearest to their aims, if they have any."""
    for at, own in enumerate(fields):
        old = work.integers(own)
        work.spaces[own] = space = space_of(work, own, work.blueprint.demands[own])
        numbers = work.rng.integers(space.low, space.high, len(old))
        if aims is not None:
            aimed, listed = old.copy(), np.zeros(len(old), dtype=bool)
            aimed[aims[0]], listed[aims[0]] = aims[1][at], True
            numbers = column(
                where(listed, clip(space.numbers(aimed), space.low, space.high), numbers), len(old)
            )
        work.put(own, compact(where(chosen, space.values(numbers), old)))
        work.derive(work.blueprint.shown[own])


def _usable(
    work: Work, fields: list[int], groups: Groups, box: _Box, bad_rows: Callable[[bool], Mask]
) -> Mask:
    """Which tuples of the box meet the rules on a row. The group's own rows try them out, in turns."""
    old, failed = [work.integers(own) for own in fields], dict(work.failed)
    usable = np.zeros(box.cells.size, dtype=bool)
    for turn in range(_CROWDED):
        keys = turn * groups.length + groups.position
        trying = keys < box.cells.counts[groups.owner]
        if len(rows := np.flatnonzero(trying)):
            cells = box.cells.offsets[groups.owner[rows]] + keys[rows]
            wanted = box.tuples_of(cells)
            _redraw(work, fields, trying, (rows, wanted))
            kept = (work.integers(own)[rows] == values for own, values in zip(fields, wanted, strict=True))
            usable[cells] = np.logical_and.reduce([~bad_rows(False)[rows], *kept])
    for own, values in zip(fields, old, strict=True):
        work.put(own, values)
        work.derive(work.blueprint.shown[own])
    work.failed = failed
    return usable


def _free(
    work: Work, fields: list[int], groups: Groups, box: _Box, usable: Mask, bad: Mask
) -> tuple[Indices, list[Ints]] | None:
    """Bad rows of crowded groups, and for each a different usable tuple that no good row holds."""
    held, free = np.flatnonzero((box.cells.counts[groups.owner] > 0) & ~bad), usable.copy()
    free[box.cells_of(groups.owner[held], [work.integers(own)[held] for own in fields])] = False
    spare = Groups(np.bincount(box.cells.owner[free], minlength=groups.number))
    places = groups.before(bad.astype(np.int64))
    if not len(rows := np.flatnonzero(bad & (places < spare.counts[groups.owner]))):
        return None
    cells = np.flatnonzero(free)[spare.shuffle(work.rng)]
    return rows, box.tuples_of(cells[spare.offsets[groups.owner[rows]] + places[rows]])
