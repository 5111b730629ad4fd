"""Exact geometry of lattice points, and how any figure gets into its box."""

# ruff: noqa: B905 (Python 3.9 has no `strict`)
from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import lcm
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints

Point = tuple[int, int]  # or a vector
Box = tuple[int, int, int, int]  # left, bottom, right, top
QUADRANTS = ((1, 1), (-1, -1), (-1, 1), (1, -1))
_POOL = 200  # figures of one size and box; further cases take one of these, and place it anew


class Figure(ColumnRule):
    """A word of `points:`. Several on the same points are met in the table's order: the first builds the
    figure, and the others mend it.
    """

    width = 2
    of_points = apart = True
    ordinal = False

    def figure(self, rng: Source, n: int, w: int, h: int, names: set[str]) -> list[Point]:
        """Some shape of `n` points that spans at most `w` by `h`; fewer, if it finds none. Adds its name."""
        raise NotImplementedError

    def nearest_figure(self, points: list[Point], box: Box) -> list[Point]:
        """In the box, and with as much of these points as will do; fewer, if it finds none."""
        raise NotImplementedError

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import column
        from setterkit.model.table import ints

        groups, rng = room.groups, room.rng
        points = list(zip(*(own.tolist() for own in columns)))
        ends = (*map(groups.least, room.lows), *map(groups.most, room.highs))
        boxes = zip(*(column(end, groups.number).tolist() for end in ends))
        pools: dict[tuple[int, int, int], list[list[Point]]] = {}
        for first, n, box in zip(groups.offsets.tolist(), groups.counts.tolist(), boxes):
            left, bottom, right, top = box
            old, w, h = points[first : first + n], right - left, top - bottom
            if (
                n < 3
                or min(w, h) < 1
                or ((room.stable or (n < 5 and rng.chance(0.3))) and not self.fault(old, n))
            ):
                continue
            if room.stable:
                new = self.nearest_figure(old, box)
            else:
                if len(pool := pools.setdefault((n, w, h), [])) < _POOL:
                    pool.append(self.figure(rng, n, w, h, room.shapes))
                new = _turned(rng, pool[-1] if len(pool) < _POOL else rng.choice(pool))
                x, y = (rng.choice((a, b, rng.integer(a, b))) for a, b in ((left, right), (bottom, top)))
                new = moved_to(new, x, y, box)
            if len(new) == n:
                points[first : first + n] = new
        return [ints([point[axis] for point in points]) for axis in (0, 1)]


def moved_to(points: list[Point], x: int, y: int, box: Box) -> list[Point]:
    """With its least coordinates at `x` and `y`, or as near as the box allows."""
    if len(points) < 2:
        return []
    (x0, y0), (x1, y1) = map(min, *points), map(max, *points)
    x, y = min(x - x0, box[2] - x1), min(y - y0, box[3] - y1)
    return [(a + x, b + y) for a, b in points]


def _turned(rng: Source, points: list[Point]) -> list[Point]:
    """Mirrored, either way round, from any point."""
    (s, t), start = rng.choice(QUADRANTS), rng.integer(0, len(points))
    return [(a * s, b * t) for a, b in points[start:] + points[:start]][:: rng.choice((1, -1))]


def cross(a: Point, b: Point) -> int:
    return a[0] * b[1] - a[1] * b[0]


def side_of(a: Point, b: Point, c: Point) -> int:
    """Positive if c lies to the left of the way from a to b."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def sides(points: Sequence[Point]) -> list[Point]:
    return [(b[0] - a[0], b[1] - a[1]) for a, b in zip(points, (*points[1:], *points[:1]))]


def twice_area(points: Sequence[Point]) -> int:
    """Positive if they go round anticlockwise."""
    return sum(map(cross, points, (*points[1:], *points[:1])))


def extent(points: Sequence[Point]) -> list[int]:
    return [max(axis) - min(axis) for axis in zip(*points)]


def angles(vectors: Sequence[Point]) -> list[int]:
    """Numbers that rise with the angle, from just after straight down, and keep any two apart."""
    bits = 2 * max((abs(x) + abs(y) for x, y in vectors), default=0).bit_length() + 1
    leans = ((y << bits) // (abs(x) + abs(y)) for x, y in vectors)
    return [lean if vector > (0, 0) else (3 << bits) - lean for vector, lean in zip(vectors, leans)]


def hull(points: Iterable[Point]) -> list[Point]:
    """Its strict corners, anticlockwise."""
    ordered, corners = sorted(set(points)), list[Point]()
    for half in (ordered, ordered[::-1]):
        chain: list[Point] = []
        for point in half:
            while len(chain) > 1 and side_of(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    return corners


def on_ellipse(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """By its rational points: the last bit of a sine differs between machines."""
    points, unit, phase = [], 64 * n, rng.integer(0, 255)
    for step in range(phase, 4 * unit, 256):
        quarter, t = divmod(step, unit)
        a, b, c = unit * unit - t * t, 2 * t * unit, unit * unit + t * t
        x, y = ((a, b), (-b, a), (-a, -b), (b, -a))[quarter]
        points.append(((w * (x + c) + c) // (2 * c), (h * (y + c) + c) // (2 * c)))
    return points


def scattered(rng: Source, n: int, w: int, h: int) -> list[Point]:
    return list(zip(rng.integers(0, w, n).tolist(), rng.integers(0, h, n).tolist()))


def on_lattice(items: Sequence[Any]) -> list[Point]:
    """Decimals, scaled up to integers."""
    unit = lcm(*{value.denominator for item in items for value in item})
    return [(int(x * unit), int(y * unit)) for x, y in items]


def repeated(items: Sequence[Any], first: int, again: int) -> Breach:
    return Breach(again, f"{shown(items[again])} is repeated; it first stands on", first)


def too_few(count: int) -> Breach:
    return Breach(count - 1 if count else None, f"a polygon has at least 3 points, and this has {count}")


def side_columns(columns: Sequence[Vector], counts: Indices) -> tuple[Any, ...]:
    """x, y, each row's next round its polygon, and the step to it; wide enough for a cross product."""
    from setterkit.columns.groups import Groups
    from setterkit.columns.vector import magnitude, wide_enough

    groups = Groups(counts)
    after = groups.start + groups.position + 1
    after[groups.offsets[1:][counts > 0] - 1] -= counts[counts > 0]
    largest = 8 * (magnitude(columns[0].values) + 1) * (magnitude(columns[1].values) + 1)
    x, y = (wide_enough(column.values, largest) for column in columns)
    return x, y, after, x[after] - x, y[after] - y
