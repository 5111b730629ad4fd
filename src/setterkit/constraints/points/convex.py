"""`points: convex`: the corners of a strictly convex polygon, in order, either way round.

Such a polygon is its edges sorted by angle. So any vectors of different directions make one, once edges
along the axes close them, and any three or more of its corners make another. Building it is choosing vectors.
"""

# ruff: noqa: B905 (Python 3.9 has no `strict`)
from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import heappop, heappush
from itertools import accumulate
from math import isqrt
from typing import TYPE_CHECKING, Any

from setterkit.constraints.points.plane import (
    QUADRANTS,
    Box,
    Figure,
    Point,
    angles,
    cross,
    extent,
    hull,
    moved_to,
    on_ellipse,
    repeated,
    side_columns,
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

_FRINGE = 8  # vectors on either side of the last that fits, among which the best choice is searched for
_STEPS = 30_000  # of that search


@dataclass(frozen=True)
class Convex(Figure):
    name = "convex"
    noun = "polygon"
    adjective = "the corners of a strictly convex polygon, in order"

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if count < 3:
            return too_few(count)
        edges = sides(items)
        turns = [cross(edges[at - 1], edges[at]) for at in range(count)]
        way = twice_area(items) or max(turns)
        if (0, 0) in edges:
            return repeated(items, *sorted((at := edges.index((0, 0)), (at + 1) % count)))
        for at, turn in enumerate(turns):
            if turn * way <= 0:
                why = (
                    "the boundary turns the other way at {}"
                    if turn
                    else "{} is in line with its two neighbours"
                )
                return Breach(at, why.format(shown(items[at])))
        # A star turns one way throughout too, but it turns back to the left more than once.
        laps = [at for at in range(count) if edges[at] < (0, 0) < edges[at - 1]]
        if len(laps) > 1:
            return Breach(laps[1], f"the boundary winds round {len(laps)} times, so it crosses itself")
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.columns.aggregates import sums

        _, _, after, dx, dy = side_columns(columns, counts)
        left, right, onward = dx * dy[after], dy * dx[after], (dx > 0) | ((dx == 0) & (dy > 0))
        one_way = (sums(left > right, counts) == counts) | (sums(left < right, counts) == counts)
        return one_way & (sums(onward & ~onward[after], counts) == 1)

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        return [(scope, op(">=", Aggregate("len", test.within, test.parts), 3))]

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterator[Expr]:
        width, height = (op("-", size, 1) for size in sizes)
        yield op("and", op(">=", width, 1), op(">=", height, 1))
        yield op("<=", rows, op("*", op("min", *sizes), 2))
        if any(len(set(span(size))) > 1 for size in sizes):
            # For a box that the input gives: n corners enclose an area above n^3 / 8 pi^2 (Rabinowitz).
            yield op("<=", op("^", rows, 3), op("*", op("*", width, height), 79))
        (fewest, most), box = span(rows), [span(side)[1] for side in (width, height)]
        if None not in (most, *box) and min(box) > 0 and (most > min(box) or most**3 > 8 * box[0] * box[1]):
            vectors, bound = _shortest(int(box[0]), int(box[1]), int(most))
            # Only the proven bound may call the limits impossible.
            yield op("<=", rows, len(vectors) if (fewest or 0) <= len(vectors) else bound)

    def figure(self, rng: Source, n: int, w: int, h: int, names: set[str]) -> list[Point]:
        return _drawn(rng, n, w, h, names)

    def nearest_figure(self, points: list[Point], box: Box) -> list[Point]:
        x, y = map(min, *points)
        return moved_to(_nearest(points, box[2] - box[0], box[3] - box[1]), x, y, box)


def _polygon(vectors: Sequence[Point]) -> list[Point]:
    """Anticlockwise. Vectors of one direction make one edge."""
    dx, dy = (sum(vector[axis] for vector in vectors) for axis in (0, 1))
    vectors = [vector for vector in (*vectors, (-dx, 0), (0, -dy)) if vector != (0, 0)]
    edges: dict[int, Point] = {}
    for (x, y), angle in zip(vectors, angles(vectors)):
        a, b = edges.get(angle, (0, 0))
        edges[angle] = a + x, b + y
    return list(accumulate(map(edges.__getitem__, sorted(edges)), lambda p, e: (p[0] + e[0], p[1] + e[1])))


def _by_cost(p: int, q: int) -> Iterator[tuple[int, Point]]:
    """The vectors (a, b) of coprime positive integers, by rising `a*p + b*q`, from the Stern-Brocot tree."""
    heap = [(p + q, 0, (1, 0), (0, 1))]
    while True:
        cost, _, low, high = heappop(heap)
        vector = low[0] + high[0], low[1] + high[1]
        yield cost, vector
        for u, v in ((low, vector), (vector, high)):
            x, y = (u[0] + v[0]) * p, (u[1] + v[1]) * q
            heappush(
                heap, (x + y, abs(x - y), u, v)
            )  # ties go outward from the middle, so use both sides alike


@lru_cache(maxsize=32)
def _shortest(w: int, h: int, wanted: int) -> tuple[list[Point], int]:
    """The edges of a small polygon of at least `wanted` corners in a box, or of as many as it finds; and a
    bound on the corners of any.

    The unit vectors are always worth taking. Each other vector may go into all four quadrants, and the
    cheapest go first, at the prices of width and height that use both up together.
    """
    best: tuple[Any, ...] = (-1,)
    p, q, low, high, bound = h << 32, w << 32, 1, (w * h) << 64, 2 * min(w, h) + 2
    for _ in range(24):
        order, taken, x, y = _by_cost(p, q), list[tuple[int, Point]](), w - 1, h - 1
        for cost, (a, b) in order:
            taken.append((cost, (a, b)))
            x, y = x - 2 * a, y - 2 * b
            if min(x, y) < 0 or 4 * len(taken) >= wanted:
                break
        if min(x, y) < 0:  # at any prices, the whole budget buys no more than this
            bound = min(bound, 4 * len(taken) + 4 + 2 * (x * p + y * q) // cost)
        if len(taken) > best[0]:
            best = len(taken), taken + [next(order) for _ in range(_FRINGE)], p, q
        if 4 * best[0] >= min(wanted, bound - _FRINGE):
            break
        low, high = (p, high) if x < 0 else (low, p)
        p = isqrt(low * high)
    count, taken, p, q = best
    sure = count - 1 if 4 * count >= wanted else max(count - _FRINGE, 0)
    vectors = [(a * s, b * t) for _, (a, b) in taken[:sure] for s, t in QUADRANTS]
    x, y = w - 1 - sum(abs(a) for a, _ in vectors) // 2, h - 1 - sum(abs(b) for _, b in vectors) // 2
    fringe = [(cost, (a * s, b * t)) for cost, (a, b) in taken[sure:] for s, t in QUADRANTS]
    more = _most_that_fit(fringe, wanted - len(vectors) - 4, (x, x, y, y), 2 * (x * p + y * q))
    return [(1, 0), (0, 1), (-1, 0), (0, -1), *vectors, *more], bound


def _most_that_fit(
    fringe: list[tuple[int, Point]], wanted: int, room: tuple[int, ...], budget: int
) -> list[Point]:
    """Branch and bound. `room` is what is left to go right, left, up and down; `budget` is its price."""
    sums, tried = [0, *accumulate(cost for cost, _ in fringe)], set[object]()

    def fit(first: int, count: int, room: tuple[int, ...], budget: int) -> list[Point] | None:
        if not count:
            return []
        for at in range(first, len(fringe) - count + 1):
            if sums[at + count] - sums[at] > budget or (at, count, room) in tried or len(tried) > _STEPS:
                break
            tried.add((at, count, room))
            cost, (a, b) = fringe[at]
            left = room[0] - max(a, 0), room[1] + min(a, 0), room[2] - max(b, 0), room[3] + min(b, 0)
            if min(left) >= 0 and (rest := fit(at + 1, count - 1, left, budget - cost)) is not None:
                return [(a, b), *rest]
        return None

    best: list[Point] = []
    while len(best) < wanted and (found := fit(0, len(best) + 1, room, budget)) is not None:
        best = found
        tried.clear()
    return best


def _round(rng: Source, n: int, w: int, h: int) -> list[Point]:
    return _polygon(sides(on_ellipse(rng, n, w, h)))


def _random(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """Valtr's: random steps to the right and back, paired at random with steps up and back."""
    steps = []
    for side in (w, h):
        stops, back = rng.integers(0, side, n).tolist(), rng.integer(n // 3, n - n // 3)
        chain = sorted(stops[:back]) + sorted(stops[back:], reverse=True)
        steps.append([chain[at] - chain[at - 1] for at in range(n)])
    return _polygon(list(zip(steps[0], rng.shuffled(steps[1]))))


def _arc(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """A parabola, and one long edge."""
    xs = (0, *sorted(rng.integers(0, w, n - 2).tolist()), w)
    return _polygon(sides([(x, h * x * x // (w * w)) for x in xs]))


def _tight(rng: Source | None, n: int, w: int, h: int) -> list[Point]:
    return _polygon(_shortest(w, h, n)[0])


def _boxy(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """The box itself, with its corners rounded off."""
    x, y = extent(small := _tight(rng, n, min(w, h), min(w, h)))
    return _polygon([*sides(small), (w - x, 0), (x - w, 0), (0, h - y), (0, y - h)])


def _thin(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """Sheared along the diagonal, with the same small area: corners so flat that floats see no turn."""
    x, y = extent(small := _tight(rng, n, min(w, h), min(w, h)))
    k = max((min(w, h) - y) // x, 1)
    return [(k * a + b, (k - 1) * a + b) for a, b in small]


_SHAPES = {"round": _round, "random": _random, "arched": _arc, "tight": _tight, "boxy": _boxy, "thin": _thin}
_WEIGHTS = {"round": 3, "random": 4, "arched": 2, "tight": 1, "boxy": 1, "thin": 2}


def _drawn(rng: Source, n: int, w: int, h: int, names: set[str]) -> list[Point]:
    """Some shape with `n` corners that fits the box; with fewer, if none does."""
    x, y = (rng.spread(1, side) if rng.chance(0.25) else side for side in (w, h))
    first, second = rng.weighted(_WEIGHTS), rng.weighted(_WEIGHTS)
    tries = (
        (first, n + n // 16, x, y),
        (first, 2 * n, w, h),
        (second, n + n // 2, w, h),
        ("tight", n, w, h),
    )
    for name, count, a, b in tries:
        if name == "tight" or count**3 <= 64 * a * b:
            points = _SHAPES[name](rng, count, a, b)
            if len(points) >= n and (size := extent(points))[0] <= w and size[1] <= h:
                names.add(name)
                return [points[at] for at in sorted(rng.permutation(len(points))[:n].tolist())]
    return []


def _nearest(points: list[Point], w: int, h: int) -> list[Point]:
    """The hull of edited points, with long edges bent outward for the corners that it lacks."""
    n, corners = len(points), hull(points)
    for _ in range(n.bit_length() + 2):
        if len(corners) < n:
            edges = sorted(sides(corners), key=lambda edge: -abs(edge[0] * edge[1]))
            bent = [((x // 2, y // 3), (x - x // 2, y - y // 3)) for x, y in edges[: n - len(corners)]]
            corners = _polygon([*(half for halves in bent for half in halves), *edges[len(bent) :]])
    if len(corners) < n:
        return _tight(None, n, w, h)[:n]
    start = corners.index(points[0]) if points[0] in corners else 0
    corners = corners[start:] + corners[:start]
    return corners if twice_area(points) >= 0 else corners[:1] + corners[:0:-1]
