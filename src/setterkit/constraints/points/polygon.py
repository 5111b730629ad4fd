"""`points: polygon`: the corners of a simple polygon, in order. A corner may be straight.

Any distinct points that are not all in line have such an order, so most shapes are a cloud and a way to go
through it. The others are the outline of a maze.
"""

# ruff: noqa: B905 (Python 3.9 has no `strict`)
from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import isqrt
from typing import TYPE_CHECKING, Any

from setterkit.constraints.points.convex import Convex
from setterkit.constraints.points.crossing import first_crossing
from setterkit.constraints.points.plane import (
    Box,
    Figure,
    Point,
    angles,
    extent,
    on_ellipse,
    on_lattice,
    repeated,
    scattered,
    side_of,
    sides,
    too_few,
    twice_area,
)
from setterkit.model.constraint import Breach
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.model.table import Indices

_WEIGHTS = {"star": 2, "zigzag": 2, "round": 2, "thin": 2, "boxy": 1, "convex": 1, "dented": 2, "maze": 7}


@dataclass(frozen=True)
class Polygon(Figure):
    name = noun = "polygon"
    adjective = "the corners of a simple polygon, in order"

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if count < 3:
            return too_few(count)
        points, firsts = on_lattice(items), dict[Point, int]()
        for at, point in enumerate(points):
            if firsts.setdefault(point, at) != at:
                return repeated(items, firsts[point], at)
        steps = sides(points)
        for at, (x, y) in enumerate(steps):
            a, b = steps[at - 1]
            if a * y == b * x and a * x + b * y < 0:
                return Breach(at, f"the boundary turns back on itself at {shown(items[at])}")
        if not (found := first_crossing(points)):
            return None
        one, other = (f"from {shown(items[at])} to {shown(items[(at + 1) % count])}" for at in found)
        return Breach(found[1], f"the side {other} meets the side {one}, which starts on", found[0])

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.constraints.points.boxes import simple_polygons

        return simple_polygons(columns, counts)

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        from setterkit.constraints.distinct.rule import Distinct

        apart = Aggregate.of(Distinct(), test.within, test.parts)
        return [*Convex().consequences(test, scope), (scope, apart)]

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterator[Expr]:
        return (op(">=", size, 2) for size in sizes)

    def figure(self, rng: Source, n: int, w: int, h: int, names: set[str]) -> list[Point]:
        if rng.chance(0.2) and 4 * n < (x := rng.spread(1, w)) * (y := rng.spread(1, h)):
            w, h = x, y
        name, points = rng.weighted(_WEIGHTS), list[Point]()
        if name == "maze":
            name, points = _outline(rng, n, w, h)
        elif name in ("convex", "dented"):
            points = Convex().figure(rng, n, w, h, set())
            points = _dented(rng, points) if name == "dented" and len(points) > 3 else points
        if not points:
            name = name if name in _CLOUDS else rng.choice(list(_CLOUDS))
            cloud = _apart(_CLOUDS[name](rng, n, w, h), (0, 0, w, h))
            points = (_zigzag if name in ("zigzag", "thin") else _star)(cloud) if cloud else []
            if name == "zigzag" and w == h and rng.chance(0.5):
                points = [(y, x) for x, y in points]
        names.add(name)
        return points

    def nearest_figure(self, points: list[Point], box: Box) -> list[Point]:
        cloud = _apart(points, box)
        if not cloud or (cloud != points and not self.fault(cloud, len(cloud))):
            return cloud
        ordered = (_star, _zigzag)[sum(map(sum, cloud)) % 2](cloud)
        return ordered if twice_area(ordered) * twice_area(points) >= 0 else ordered[::-1]


def _apart(points: list[Point], box: Box) -> list[Point]:
    """Equal points move on to the next free ones. If all are then in line, the last goes to a corner."""
    left, bottom, right, top = box
    height, n = top - bottom + 1, len(points)
    if (spare := (right - left + 1) * height - n) < 0:
        return []
    cells, lead, found = [(x - left) * height + y - bottom for x, y in points], 0, points[:]
    for rank, at in enumerate(sorted(range(n), key=cells.__getitem__)):
        lead = min(max(lead, cells[at] - rank), spare)
        found[at] = left + (lead + rank) // height, bottom + (lead + rank) % height
    if not any(side_of(found[0], found[1], point) for point in found):
        corners = ((x, y) for x in (left, right) for y in (bottom, top))
        found[-1] = next(corner for corner in corners if side_of(found[0], found[1], corner))
    return found


def _star(points: list[Point]) -> list[Point]:
    """By the angle round a place that is inside them and is no lattice point."""
    a, b = min(points), max(points)
    c, d = (pick(points, key=lambda point: side_of(a, b, point)) for pick in (min, max))
    unit = 4 * max(extent(points))
    x, y = (unit * (a[k] + b[k] + c[k] + d[k]) + b[k] - a[k] for k in (0, 1))
    rays = [(4 * unit * p - x, 4 * unit * q - y) for p, q in points]
    return [point for *_, point in sorted(zip(angles(rays), (abs(p) + abs(q) for p, q in rays), points))]


def _zigzag(points: list[Point]) -> list[Point]:
    """From left to right through those on one side of the diagonal, and back through the others."""
    a, *middle, b = sorted(points)
    leans = [side_of(a, b, point) for point in middle]
    way = 1 if max(leans) > 0 else -1
    there, back = (
        [p for p, lean in zip(middle, leans) if (lean * way > 0) == side] for side in (False, True)
    )
    return [a, *there, b, *back[::-1]]


def _dented(rng: Source, corners: list[Point]) -> list[Point]:
    """One corner of a convex polygon goes to the middle of its neighbours, rounded: flat, or nearly."""
    at = rng.integer(2, len(corners) - 1)
    (a, b), (c, d) = corners[at - 2], corners[at]
    corners[at - 1] = (a + c) // 2, (b + d) // 2
    return [] if Polygon().fault(corners, len(corners)) else corners


def _band(rng: Source, n: int, w: int, h: int) -> list[Point]:
    thick = min(h, rng.choice((1, 3, 100)) + 2 * n // w)
    return [(x, x * (h - thick) // w + y) for x, y in scattered(rng, n, w, thick)]


def _border(rng: Source, n: int, w: int, h: int) -> list[Point]:
    return [((x, 0), (w, y), (x, h), (0, y))[at % 4] for at, (x, y) in enumerate(scattered(rng, n, w, h))]


_CLOUDS = {"star": scattered, "zigzag": scattered, "round": on_ellipse, "thin": _band, "boxy": _border}


def _outline(rng: Source, n: int, w: int, h: int) -> tuple[str, list[Point]]:
    """Round a maze, by four corners for each room. They may shake by a quarter of the way between them."""
    from setterkit.columns.mazes import HABITS, dug

    rooms, habit = -(-n // 4), rng.choice(list(HABITS))
    across = min(max(isqrt(rooms), -(-rooms // ((h + 1) // 2))), (w + 1) // 2)
    down, row = -(-rooms // across), 2 * across
    if n < 9 or 2 * down > h + 1:
        return "", []
    cells = dug(rng, down, across, habit, rooms)

    def onward(at: int, _: int) -> int:
        """Clockwise round a room's four cells, but through each of its doors."""
        y, x = divmod(at, row)
        door, through, along = ((-row, -row, 1), (0, 1, row), (-row - 1, -1, -row), (-1, row, -1))[
            y % 2 * 2 + x % 2
        ]
        return at + (through if cells[at + door] else along)

    places = list(accumulate(range(4 * rooms - 1), onward, initial=0))
    # Only a room's first corner is ever cut off, so no two cuts meet.
    cut = rng.sample([at for at in places if at % 2 == 0 == at // row % 2], 4 * rooms - n)
    dx, dy = (w + 1) // row, (h + 1) // (2 * down)
    shake = scattered(rng, 4 * rooms, *((dx // 4, dy // 4) if rng.chance(0.7) else (0, 0)))
    points = [(at % row * dx + x, at // row * dy + y) for at, (x, y) in zip(places, shake) if at not in cut]
    return habit, points
