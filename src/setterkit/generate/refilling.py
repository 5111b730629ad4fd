"""Meets `distinct(x, y)` together with other rules on each row, where moving rows apart breaks those rules.

Good rows stay, and each bad one is drawn again as a whole tuple. Where few tuples are free, it takes one of
those, so a grid can be filled but for its forbidden cells.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from setterkit.generate.demands import Shape
from setterkit.generate.groups import Groups, Mask, clip, column, compact, where
from setterkit.generate.space import space_of
from setterkit.generate.work import Work
from setterkit.text.table import Indices, Ints

_CROWDED = 8  # a group with at most this many tuples for each row lists the free ones
_ROUNDS = 100
_PATIENCE = 12  # rounds that mend no row, after which the rest is taken to be hopeless


def refill(work: Work, shape: Shape, bad_rows: Callable[[], Mask]) -> None:
    """Leaves fewer bad rows, and most often none."""
    fields = sorted(shape.parts[0], key=work.blueprint.solver.time_of)
    groups = work.groups(work.format.fields[fields[0]].scope, shape.within)
    box = [_extent(work, own, groups) for own in fields]
    fewest, idle = groups.size + 1, 0
    for _ in range(_ROUNDS):
        bad = bad_rows()
        fewest, idle = (int(bad.sum()), 0) if bad.sum() < fewest else (fewest, idle + 1)
        if not fewest or idle > _PATIENCE:
            return
        old = [work.integers(own) for own in fields]
        rows, free = _free_tuples(work, groups, box, old, bad)
        for own, values, wanted in zip(fields, old, free, strict=True):
            work.spaces[own] = space = space_of(work, own, work.blueprint.demands[own])
            numbers = work.rng.integers(space.low, space.high, groups.size)
            if len(rows):
                aimed, listed = values.copy(), np.zeros(groups.size, dtype=bool)
                aimed[rows], listed[rows] = wanted, True
                numbers = where(listed, clip(space.numbers(aimed), space.low, space.high), numbers)
            work.put(own, compact(where(bad, space.values(numbers), values)))
            work.derive(work.blueprint.shown[own])


def _extent(work: Work, field: int, groups: Groups) -> tuple[Ints, Ints]:
    """The least and the greatest value that any row of each group may have."""
    space = work.spaces[field]
    low, high = (column(space.values(end), groups.size) for end in (space.low, space.high))
    return column(groups.least(low), groups.number), column(groups.most(high), groups.number)


def _free_tuples(
    work: Work, groups: Groups, box: list[tuple[Ints, Ints]], columns: list[Ints], bad: Mask
) -> tuple[Indices, list[Ints]]:
    """Bad rows of crowded groups, and for each a different tuple that no good row holds."""
    if any(each.dtype == object for each in (*columns, *(end for ends in box for end in ends))):
        return np.arange(0), [values[:0] for values in columns]
    sizes = [high - low + 1 for low, high in box]
    room = np.prod(sizes, axis=0, dtype=float)
    crowded = (room <= _CROWDED * groups.counts) & groups.any(bad)
    cells = Groups(np.where(crowded, room, 0).astype(np.int64))
    held = np.flatnonzero(crowded[groups.owner] & ~bad)
    owner, keys = groups.owner[held], np.zeros(len(held), dtype=np.int64)
    for values, (low, _), size in zip(columns, box, sizes, strict=True):
        keys = keys * size[owner] + np.clip(values[held] - low[owner], 0, size[owner] - 1)
    is_free = np.ones(cells.size, dtype=bool)
    is_free[cells.offsets[owner] + keys] = False
    spare = Groups(np.bincount(cells.owner[is_free], minlength=groups.number))
    places = groups.before(bad.astype(np.int64))
    rows = np.flatnonzero(bad & (places < spare.counts[groups.owner]))
    if not len(rows):
        return rows, [values[:0] for values in columns]
    owner = groups.owner[rows]
    keys = cells.position[is_free][spare.shuffle(work.rng)][spare.offsets[owner] + places[rows]]
    found: list[Ints] = []
    for (low, _), size in zip(box[::-1], sizes[::-1], strict=True):
        keys, found = keys // size[owner], [keys % size[owner] + low[owner], *found]
    return rows, found
