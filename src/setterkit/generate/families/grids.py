"""Families of grids: groups of rows that are the lines of a rectangle, or of a ragged one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import column, where
from setterkit.generate.families.sequences import FAMILIES, Family, Slots, line_of, two_of, uniform

Picture = Callable[[Source, Any, Any, Any, Any], Any]  # line, column, height, width -> which cells are marked


def _ring(line: Any, place: Any, height: Any, width: Any) -> Any:
    return np.minimum(np.minimum(line, height - 1 - line), np.minimum(place, width - 1 - place))


def _spiral(rng: Source, line: Any, place: Any, height: Any, width: Any) -> Any:
    """Rings, each cut open beside its corner and joined to the next but one."""
    ring = _ring(line, place, height, width)
    return (ring % 2 == 1) ^ ((place == ring) & (line == ring + 1))


def _snake(rng: Source, line: Any, place: Any, height: Any, width: Any) -> Any:
    """Walls, around which one corridor leads from the first cell to the last."""
    if rng.chance(0.5):
        line, place, height, width = place, line, width, height
    return (line % 2 == 1) & (line < height - 1) & (place != np.where(line % 4 == 1, width - 1, 0))


def _stripes(rng: Source, line: Any, place: Any, height: Any, width: Any) -> Any:
    return rng.choice((line, place, line + place, line - place)) % rng.choice((2, 2, 3)) == 0


def _block(rng: Source, line: Any, place: Any, height: Any, width: Any) -> Any:
    top, bottom, left, right = (
        edge for _ in range(2) for edge in sorted((rng.integer(0, 63), rng.integer(0, 63)))
    )
    rows = (line >= height * top // 64) & (line <= height * bottom // 64)
    columns = (place >= width * left // 64) & (place <= width * right // 64)
    return rng.choice((rows & columns, rows & columns, rows | columns, rows, columns))


PICTURES: dict[str, Picture] = {
    "striped": _stripes,
    "bordered": lambda rng, *cell: _ring(*cell) == 0,
    "spiral": _spiral,
    "snake": _snake,
    "block": _block,
    "diagonal": lambda rng, line, place, height, width: rng.choice(
        (line == place, line > place, line + place == width - 1)
    ),
    "corners": lambda rng, line, place, height, width: (
        ((line == 0) | (line == height - 1)) & ((place == 0) | (place == width - 1))
    ),
}


def _drawn(picture: Picture) -> Family:
    def mask(s: Slots) -> Any:
        height = 1 if s.grid is None else s.groups.each(column(s.grid.length, s.groups.number))
        return picture(s.rng, line_of(s), s.groups.position, height, s.groups.length)

    return two_of(mask)


def _cell(s: Slots, line: Bound, place: Bound) -> Any:
    """The row at this line of the same grid and this place; or the row itself, where there is none."""
    own = np.arange(s.groups.size)
    if s.grid is None:
        return own
    first, height = (
        s.groups.each(column(values, s.groups.number)) for values in (s.grid.start, s.grid.length)
    )
    group = np.where(line < height, first + line, first)
    return np.where((line < height) & (place < s.groups.counts[group]), s.groups.offsets[group] + place, own)


def _copies(s: Slots) -> Bound:
    """Each line is the start of its grid's first, but for a few cells."""
    values = uniform(s)[_cell(s, s.rng.choice((0, line_of(s) % 2)), s.groups.position)]
    changed = s.up_to(s.groups.length * s.rng.choice((1, 1, 1000))) == 0
    return where(changed, uniform(s), values)


def _symmetric(s: Slots) -> Bound:
    line, place = line_of(s), s.groups.position
    return uniform(s)[_cell(s, np.minimum(line, place), np.maximum(line, place))]


GRIDS: dict[str, Family] = {
    **{name: _drawn(picture) for name, picture in PICTURES.items()},
    "copies": _copies,
    "symmetric": _symmetric,
}
COLUMNS: dict[str, Family] = {**FAMILIES, **GRIDS}
