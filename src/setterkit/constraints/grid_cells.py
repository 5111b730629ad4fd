"""The cells of many grids as one graph: to check the rules of `mazes`, and to meet them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, reduce
from typing import Any

import numpy as np

from setterkit.columns.connectivity import Parts
from setterkit.columns.groups import Groups, Mask
from setterkit.columns.mazes import HABITS, dug
from setterkit.columns.reach import Arcs
from setterkit.columns.vector import Vector
from setterkit.constraints.room import Room
from setterkit.model.table import Indices, Ints, Strings

_BLOCK = 1 << 17
_BAND = 1 << 20
_SKETCHES = {**dict.fromkeys(HABITS, 1), "winding": 3, "spiral": 2, "braided": 2, "cave": 3, "open": 1, "": 3}


class Cells:
    """`lines` has the cells of each row, `grids` those of each grid. Rows may differ in length."""

    def __init__(self, heights: Indices, widths: Indices) -> None:
        self.rows, self.lines = Groups(heights), Groups(widths)
        self.grids = Groups(self.rows.sums(widths))
        self.size = self.lines.size

    @cached_property
    def _down(self) -> tuple[Any, Any]:
        """The cells that have one below, and those below them. Of a single rectangle, as slices."""
        widths, rows = self.lines.counts, self.rows
        if rows.number == 1 and self.size and (widths == widths[0]).all():
            return np.s_[: self.size - widths[0]], np.s_[widths[0] :]
        shared = np.minimum(widths, np.roll(widths, -1)) * (rows.position < rows.length - 1)
        upper = np.repeat(self.lines.offsets[:-1] - np.cumsum(shared) + shared, shared) + np.arange(
            shared.sum()
        )
        return upper, upper + np.repeat(widths, shared)

    def _firsts(self, floor: Mask) -> Mask:
        """The floor cells with none to their left."""
        first, starts = floor.copy(), self.lines.offsets[:-1][self.lines.counts > 0]
        np.greater(floor[1:], floor[:-1], out=first[1:])
        first[starts] = floor[starts]
        return first

    def regions(self, floor: Mask) -> tuple[Parts, Any]:
        """The regions, of the runs of floor in the rows; and each cell's run, or the last before it.

        Runs count from 1. Fresh memory is the main cost, so the doors are found a block at a time.
        """
        first = self._firsts(floor)
        runs = first.astype(np.int32)
        np.cumsum(runs, out=runs, dtype=np.int32)
        sides = [(floor[side], first[side], runs[side]) for side in self._down]
        ends, count = np.empty((2, 2 * int(runs[-1:].sum())), dtype=np.int32), 0
        for at in range(0, len(sides[0][0]), _BLOCK):
            (a, b, upper), (c, d, lower) = ([own[at : at + _BLOCK] for own in side] for side in sides)
            doors = np.flatnonzero(a & c & (b | d))
            ends[0, count : (end := count + len(doors))] = upper.take(doors)
            ends[1, count:end], count = lower.take(doors), end
        return Parts(int(runs[-1:].sum()) + 1, *ends[:, :count]), runs

    def arcs(self, floor: Mask) -> Arcs:
        upper, lower = (np.arange(self.size)[side] for side in self._down)
        right, doors = np.flatnonzero(floor > self._firsts(floor)), floor[upper] & floor[lower]
        ends = np.concatenate((right - 1, upper[doors])), np.concatenate((right, lower[doors]))
        return Arcs.both_ways(self.size, *ends)

    def last_of(self, cells: Indices) -> Indices:
        """For each grid, the last of these cells that lies in it; -1 if none does."""
        places = np.full(self.grids.number, -1)
        np.maximum.at(places, self.grids.owner[cells], np.arange(len(cells)))
        return np.append(cells, -1).take(places)

    def in_largest(self, floor: Mask) -> Mask:
        """The cells of each grid's largest region."""
        parts, runs = self.regions(floor)
        own = np.where(floor, parts.of(runs), -1)
        cells = np.flatnonzero(floor)
        by_size = cells[np.argsort(np.bincount(own[cells])[own[cells]], kind="stable")]
        found: Mask = floor & (own == self.grids.each(np.append(own, -1)[self.last_of(by_size)]))
        return found


def _among(codes: Ints, wanted: Sequence[int]) -> Mask:
    if len(wanted) > 8:
        return np.isin(codes, wanted)
    found = np.zeros(len(codes), dtype=bool)
    for code in wanted:
        found |= codes == code
    return found


def _masks(codes: Ints, given: Sequence[Vector]) -> list[Mask]:
    return [_among(codes, list(map(ord, "".join(own.values.tolist()[:1])))) for own in given]


def _read(column: Vector, counts: Indices, given: Sequence[Vector]) -> tuple[Cells, list[Mask]]:
    texts = column.values if isinstance(column.values, Strings) else Strings.of(column.values.tolist())
    return Cells(counts, texts.lengths), _masks(texts.codes, given)


def _in_strips(floor: Mask) -> tuple[Parts, Any]:
    """As `Cells.regions`, of a rectangle and with half the work: a region of two rows is a run of columns."""
    width = floor.shape[1]
    upper, lower = floor[::2], floor[1::2]
    first = upper | lower
    first[:, 1:] ^= upper[:, 1:] & upper[:, :-1] | lower[:, 1:] & lower[:, :-1]
    runs = first.astype(np.int32).ravel()
    np.cumsum(runs, out=runs, dtype=np.int32)
    open_ = lower[:-1] & upper[1:]
    open_[:, 1:] &= ~open_[:, :-1]  # a wide door is one door
    doors = np.flatnonzero(open_)
    return Parts(int(runs[-1]) + 1, runs.take(doors), runs[width:].take(doors)), runs


def _in_bands(texts: Strings, given: Sequence[Vector]) -> tuple[int, list[Any]]:
    """Of one large rectangle: the number of regions, and those that hold a cell of each set but the last.

    Bands of rows are small enough to need no fresh memory. Each shares its last row with the next.
    """
    width = int(texts.offsets[1])
    step = (_BAND // width | 1) * width
    count, seams, marked, above = 0, [], [], np.arange(0)
    for top in range(0, len(texts.codes), step):
        masks = _masks(texts.codes[top : top + step + width], given)
        floor = reduce(np.logical_or, masks).reshape(-1, width)
        parts, runs = _in_strips(np.vstack((floor, floor[-1])) if len(floor) % 2 else floor)
        cells = (np.divmod(np.flatnonzero(own), width) for own in masks[:-1])
        chosen = (
            runs[:width][floor[0]],
            runs[-width:][floor[-1]],
            *(runs[y // 2 * width + x] for y, x in cells),
        )
        first, last, *found = (parts.of(own) + (count - 1) for own in chosen)  # run 0 is a part of its own
        seams.append((above, first[: len(above)]))
        marked.append(found)
        count, above = count + parts.count - 1, last
    whole = Parts(count, *map(np.concatenate, zip(*seams)))  # noqa: B905
    return whole.count, [whole.of(np.concatenate(own)) for own in zip(*marked)]  # noqa: B905


def _is_large(texts: Any, counts: Indices) -> bool:
    large = len(counts) == 1 and isinstance(texts, Strings) and len(texts.codes) > _BAND
    return large and not np.ptp(texts.lengths)


def one_region(column: Vector, counts: Indices, given: Sequence[Vector]) -> Mask:
    if _is_large(column.values, counts):
        return np.array([_in_bands(column.values, given)[0] < 2])
    cells, (floor,) = _read(column, counts, given)
    parts, runs = cells.regions(floor)
    if parts.count < 3 or len(counts) == 1:  # run 0 is a part of its own
        return np.full(len(counts), parts.count < 3)
    regions = parts.of(np.arange(1, runs[-1] + 1))
    grids = Groups(np.diff(np.append(0, runs)[cells.grids.offsets]))
    found: Mask = grids.least(regions) == grids.most(regions)
    return found


def has_passage(column: Vector, counts: Indices, given: Sequence[Vector]) -> Mask:
    if _is_large(column.values, counts):
        return np.array([np.isin(*_in_bands(column.values, given)[1]).any()])
    cells, (start, goal, floor) = _read(column, counts, given)
    return _passable(cells, start, goal, floor)


def _passable(cells: Cells, start: Mask, goal: Mask, floor: Mask) -> Mask:
    parts, runs = cells.regions(start | goal | floor)
    starts, goals = np.flatnonzero(start), np.flatnonzero(goal)
    reached = goals[np.isin(parts.of(runs[goals]), parts.of(runs[starts]))]
    return np.diff(np.searchsorted(reached, cells.grids.offsets)) > 0


def _places(room: Room, chars: str) -> list[int]:
    return [at for at, char in enumerate(room.chars) if char in chars]


def _opened(room: Room) -> tuple[Cells, Mask]:
    assert room.strings is not None
    cells = Cells(room.groups.counts, room.strings.counts)
    return cells, np.zeros(cells.size, dtype=bool) if room.locked is None else room.locked


def sketch(room: Room, codes: Ints, given: Sequence[str]) -> Ints:
    """Floor and walls only. Where the rows' first cells are pinned as walls, it keeps off the border."""
    rng, (cells, locked) = room.rng, _opened(room)
    floors = _places(room, given[-1])
    walls = [at for at, char in enumerate(room.chars) if char not in "".join(given)]
    if room.stable or room.again or not (name := rng.weighted(_SKETCHES)) or not floors or not walls:
        return codes
    room.shapes.add(name)
    fenced = cells.grids.sums(locked & _among(codes, walls)) >= room.groups.counts
    widths, drawn = cells.rows.most(cells.lines.counts), np.ones(cells.size, dtype=bool)
    line, place = cells.lines.each(cells.rows.position), cells.lines.position
    margin = (fenced | rng.chance(0.1)) * (np.minimum(room.groups.counts, widths) > 2)
    line, place = line - cells.grids.each(margin), place - cells.grids.each(margin)
    heights, widths = room.groups.counts - 2 * margin, widths - 2 * margin
    inside = (
        (line >= 0) & (place >= 0) & (line < cells.grids.each(heights)) & (place < cells.grids.each(widths))
    )
    if name == "cave":
        drawn = rng.chances(rng.choice((0.6, 0.62, 0.7, 0.9)), cells.size)
    elif (
        name != "open" and (heights * widths).sum() <= 4 * cells.size
    ):  # very ragged rows would cost too much
        habit, rooms = name if name in HABITS else "winding", ((heights + 1) // 2, (widths + 1) // 2)
        mazes = (
            dug(rng, h, w, habit) for h, w in zip(*(own.tolist() for own in rooms), strict=True) if h * w
        )
        sizes = 4 * rooms[0] * rooms[1]
        at = cells.grids.each(np.cumsum(sizes) - sizes) + line * cells.grids.each(2 * rooms[1]) + place
        drawn = np.frombuffer(b"".join(mazes), dtype=bool)[at * inside]
        drawn = drawn | rng.chances(0.03 * (name == "braided"), cells.size)

    def some_of(places: list[int], usual: str) -> Any:
        plain = [at for at in places if room.chars[at] in usual] or [rng.choice(places)]
        return np.take(places, rng.integers(0, len(places) - 1, cells.size)) if mixed else plain[0]

    mixed = rng.chance(0.15)
    return np.where(locked, codes, np.where(drawn & inside, some_of(floors, ".0"), some_of(walls, "#*1")))


def _swap(codes: Ints, one: Indices, other: Indices) -> None:
    codes[one], codes[other] = codes[other], codes[one]


def _tunnel(cells: Cells, codes: Ints, region: Mask, locked: Mask, pinned: Mask, floor: list[int]) -> None:
    """Digs from each pinned cell outside its grid's region straight towards it, as far as is needed."""
    lines, targets = cells.lines, cells.last_of(np.flatnonzero(region))
    for cell in np.flatnonzero(pinned & ~region).tolist() if floor else ():
        target = targets[cells.grids.owner[cell]]
        while target >= 0 and not region[cell]:
            region[cell], line = True, lines.owner[cell]
            codes[cell] = codes[cell] if locked[cell] or codes[cell] in floor else floor[0]
            down, right = (
                np.sign(lines.owner[target] - line),
                np.sign(lines.position[target] - lines.position[cell]),
            )
            steps = [cell + right] if right and lines.owner[min(cell + right, cells.size - 1)] == line else []
            if down and lines.position[cell] < lines.counts[line + down]:
                steps.append(lines.offsets[line + down] + lines.position[cell])
            cell = min(steps, key=lambda at: (not region[at], locked[at] and not pinned[at]), default=cell)


def in_one_region(room: Room, codes: Ints, chars: str) -> Ints:
    """The floor outside each grid's largest region changes places with the walls nearest to it."""
    (cells, locked), places, codes = _opened(room), _places(room, chars), codes.copy()
    region = cells.in_largest(floor := _among(codes, places))
    if (floor & locked & ~region).any():
        _tunnel(cells, codes, region, locked, floor & locked, places)
        region = cells.in_largest(floor := _among(codes, places))
    if (floor == region).all():
        return codes
    grids, stray = cells.grids, floor & ~region & ~locked
    walls = [at for at in range(len(room.chars)) if at not in places]
    order = cells.arcs(~locked | floor).visit(np.flatnonzero(region))
    order = order[~region[order] & ~locked[order]]
    order = order[np.argsort(grids.owner[order], kind="stable")]
    found = Groups(np.bincount(grids.owner[order], minlength=grids.number))
    wanted = np.zeros(cells.size, dtype=bool)
    wanted[order[found.position < found.each(grids.sums(stray))]] = True
    come, go = np.flatnonzero(wanted & ~floor), np.flatnonzero(stray & ~wanted)
    if len(come) == len(go):
        _swap(codes, come, go)
    elif walls:
        codes[stray] = walls[0]
    return codes


def with_passage(room: Room, codes: Ints, start: str, goal: str, floor: str) -> Ints:
    """A start and a goal move to the two ends of each grid's largest region; a pinned one is dug out."""
    (cells, locked), codes = _opened(room), codes.copy()
    sets, grids = [_places(room, chars) for chars in (start, goal, floor)], cells.grids
    masks, passable = [_among(codes, places) for places in sets], [at for places in sets for at in places]
    chosen = ~_passable(cells, *masks) | (not room.stable and room.rng.chance(0.75))
    ends = np.array(
        [cells.last_of(np.append(np.flatnonzero(own), np.flatnonzero(own & locked))) for own in masks[:2]]
    )
    if not (chosen := chosen & (ends.min(axis=0) >= 0)).any():
        return codes

    def move(end: int, places: Indices, moving: Mask) -> None:
        own, other, moving = ends[end], ends[1 - end], moving & (places >= 0) & ~locked[ends[end]]
        other[:] = np.where(moving & (other == places), own, other)
        _swap(codes, own[moving], places[moving])
        own[moving] = places[moving]

    region, held = cells.in_largest(_among(codes, passable)), np.zeros(cells.size, dtype=bool)
    held[ends[:, chosen]] = True
    _tunnel(cells, codes, region, locked | held, locked & held, sets[2])
    lonely = chosen & (grids.sums(region) < 2) & (grids.counts > 1) & ~grids.any(locked)
    for end in (0, 1):  # no two open cells are side by side, so these two will be
        move(end, grids.offsets[:-1] + end, lonely)
    arcs = cells.arcs(open_now := _among(codes, passable))
    seeds = np.where(locked[ends[1]], ends[1], cells.last_of(np.flatnonzero(cells.in_largest(open_now))))
    for end, sources in enumerate((seeds, ends[0])):
        order = arcs.visit(sources[chosen])
        order = order[~locked[order]]
        move(end, cells.last_of(order[order != ends[0][grids.owner[order]]] if end else order), chosen)
    return codes


def walled_off(room: Room, codes: Ints, start: str, goal: str, floor: str) -> Ints:
    """Walls in the cells that a search from the starts meets first: few, some, or all short of a goal.

    Other walls become floor in their stead, so that the counts stay.
    """
    (cells, locked), codes, rng = _opened(room), codes.copy(), room.rng
    starts, goals, _ = masks = [_among(codes, _places(room, chars)) for chars in (start, goal, floor)]
    walls = [at for at, char in enumerate(room.chars) if char not in start + goal + floor]
    grids, passable = cells.grids, reduce(np.logical_or, masks)
    if not walls or not (chosen := _passable(cells, *masks)).any():
        return codes
    sides = cells.arcs(np.ones(cells.size, dtype=bool))

    def beside(some: Mask) -> Mask:
        return np.bincount(sides.heads[np.repeat(some, sides.degrees)], minlength=cells.size) > 0

    inside = starts & grids.each(chosen)
    order = cells.arcs(passable & ~goals & ~beside(goals)).visit(np.flatnonzero(inside))
    order = order[np.argsort(grids.owner[order], kind="stable")]
    found = Groups(np.bincount(grids.owner[order], minlength=grids.number))
    inside[order[8 * found.position < found.length * rng.choice((0, 8, rng.integer(1, 7)))]] = True
    built = beside(inside) & passable & ~inside & ~locked
    spare = np.flatnonzero(~(passable | locked | beside(inside)))
    found = Groups(np.bincount(grids.owner[spare], minlength=grids.number))
    spare = spare[found.shuffle(rng)][found.position < found.each(grids.sums(built))]
    codes[built], codes[spare] = codes[spare[0]] if len(spare) else walls[0], _places(room, floor)[0]
    return codes
