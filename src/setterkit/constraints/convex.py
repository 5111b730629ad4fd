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

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints

Point = tuple[int, int]  # or a vector
_QUADRANTS = ((1, 1), (-1, -1), (-1, 1), (1, -1))
_FRINGE = 8  # vectors on either side of the last that fits, among which the best choice is searched for
_STEPS = 30_000  # of that search
_POOL = 200  # polygons of one size and box; further cases take one of these, and place it anew


@dataclass(frozen=True)
class Convex(ColumnRule):
    name = "convex"
    noun = "polygon"
    adjective = "the corners of a strictly convex polygon, in order"
    width = 2
    of_points = apart = True
    ordinal = False

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if count < 3:
            return Breach(
                count - 1 if count else None, f"a polygon has at least 3 points, and this has {count}"
            )
        edges = _edges(items)
        turns = [_cross(edges[at - 1], edges[at]) for at in range(count)]
        way = sum(map(_cross, items, edges)) or max(turns)  # twice the signed area
        if (0, 0) in edges:
            first, again = sorted((at := edges.index((0, 0)), (at + 1) % count))
            return Breach(again, f"{shown(items[again])} is repeated; it first stands on", first)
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
        from setterkit.columns.groups import Groups
        from setterkit.columns.vector import magnitude, wide_enough

        groups, (x, y) = Groups(counts), (column.values for column in columns)
        after = groups.start + groups.position + 1
        after[groups.offsets[1:][counts > 0] - 1] -= counts[counts > 0]
        largest = 4 * (magnitude(x) + 1) * (magnitude(y) + 1)
        dx, dy = (own[after] - own for own in (wide_enough(x, largest), wide_enough(y, largest)))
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

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import column
        from setterkit.model.table import ints

        groups, rng = room.groups, room.rng
        points = list(zip(*(own.tolist() for own in columns)))
        ends = (*map(groups.least, room.lows), *map(groups.most, room.highs))
        boxes = zip(*(column(end, groups.number).tolist() for end in ends))
        pools: dict[tuple[int, int, int], list[list[Point]]] = {}
        for first, n, (left, bottom, right, top) in zip(
            groups.offsets.tolist(), groups.counts.tolist(), boxes
        ):
            old, w, h = points[first : first + n], right - left, top - bottom
            if (
                n < 3
                or min(w, h) < 1
                or ((room.stable or (n < 5 and rng.chance(0.3))) and not self.fault(old, n))
            ):
                continue
            if room.stable:
                new, (x, y) = _nearest(old, w, h), map(min, *old)
            else:
                if len(pool := pools.setdefault((n, w, h), [])) < _POOL:
                    pool.append(_drawn(rng, n, w, h, room.shapes))
                new = _turned(rng, pool[-1] if len(pool) < _POOL else rng.choice(pool))
                x, y = (rng.choice((a, b, rng.integer(a, b))) for a, b in ((left, right), (bottom, top)))
            if len(new) == n:
                (x0, y0), (x1, y1) = map(min, *new), map(max, *new)
                x, y = min(x - x0, right - x1), min(y - y0, top - y1)
                points[first : first + n] = [(a + x, b + y) for a, b in new]
        return [ints([point[axis] for point in points]) for axis in (0, 1)]


def _cross(a: Point, b: Point) -> int:
    return a[0] * b[1] - a[1] * b[0]


def _edges(points: Sequence[Point]) -> list[Point]:
    return [(b[0] - a[0], b[1] - a[1]) for a, b in zip(points, (*points[1:], *points[:1]))]


def _polygon(vectors: Sequence[Point]) -> list[Point]:
    """Anticlockwise. Vectors of one direction make one edge."""
    dx, dy = (sum(vector[axis] for vector in vectors) for axis in (0, 1))
    vectors = [vector for vector in (*vectors, (-dx, 0), (0, -dy)) if vector != (0, 0)]
    bits = 2 * max((abs(x) + abs(y) for x, y in vectors), default=0).bit_length() + 1
    edges: dict[int, Point] = {}
    for x, y in vectors:
        lean = (y << bits) // (abs(x) + abs(y))  # rises with the angle on the right, and keeps any two apart
        angle = lean if (x, y) > (0, 0) else (3 << bits) - lean
        a, b = edges.get(angle, (0, 0))
        edges[angle] = a + x, b + y
    return list(accumulate(map(edges.__getitem__, sorted(edges)), lambda p, e: (p[0] + e[0], p[1] + e[1])))


def _extent(points: Sequence[Point]) -> list[int]:
    return [max(axis) - min(axis) for axis in zip(*points)]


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
    vectors = [(a * s, b * t) for _, (a, b) in taken[:sure] for s, t in _QUADRANTS]
    x, y = w - 1 - sum(abs(a) for a, _ in vectors) // 2, h - 1 - sum(abs(b) for _, b in vectors) // 2
    fringe = [(cost, (a * s, b * t)) for cost, (a, b) in taken[sure:] for s, t in _QUADRANTS]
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
    """On an ellipse, by its rational points: the last bit of a sine differs between machines."""
    points, unit, phase = [], 64 * n, rng.integer(0, 255)
    for step in range(phase, 4 * unit, 256):
        quarter, t = divmod(step, unit)
        a, b, c = unit * unit - t * t, 2 * t * unit, unit * unit + t * t
        x, y = ((a, b), (-b, a), (-a, -b), (b, -a))[quarter]
        points.append(((w * (x + c) + c) // (2 * c), (h * (y + c) + c) // (2 * c)))
    return _polygon(_edges(points))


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
    return _polygon(_edges([(x, h * x * x // (w * w)) for x in xs]))


def _tight(rng: Source | None, n: int, w: int, h: int) -> list[Point]:
    return _polygon(_shortest(w, h, n)[0])


def _boxy(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """The box itself, with its corners rounded off."""
    x, y = _extent(small := _tight(rng, n, min(w, h), min(w, h)))
    return _polygon([*_edges(small), (w - x, 0), (x - w, 0), (0, h - y), (0, y - h)])


def _thin(rng: Source, n: int, w: int, h: int) -> list[Point]:
    """Sheared along the diagonal, with the same small area: corners so flat that floats see no turn."""
    x, y = _extent(small := _tight(rng, n, min(w, h), min(w, h)))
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
            if len(points) >= n and (size := _extent(points))[0] <= w and size[1] <= h:
                names.add(name)
                return [points[at] for at in sorted(rng.permutation(len(points))[:n].tolist())]
    return []


def _turned(rng: Source, points: list[Point]) -> list[Point]:
    """Mirrored, either way round, from any corner."""
    (s, t), start = rng.choice(_QUADRANTS), rng.integer(0, len(points))
    return [(a * s, b * t) for a, b in points[start:] + points[:start]][:: rng.choice((1, -1))]


def _nearest(points: list[Point], w: int, h: int) -> list[Point]:
    """The hull of edited points, with long edges bent outward for the corners that it lacks."""
    n, hull = len(points), list[Point]()
    for side in (sorted(set(points)), sorted(set(points), reverse=True)):
        chain: list[Point] = []
        for point in side:
            while len(chain) > 1 and _cross(*_edges([*chain[-2:], point])[:2]) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    for _ in range(n.bit_length() + 2):
        if len(hull) < n:
            edges = sorted(_edges(hull), key=lambda edge: -abs(edge[0] * edge[1]))
            bent = [((x // 2, y // 3), (x - x // 2, y - y // 3)) for x, y in edges[: n - len(hull)]]
            hull = _polygon([*(half for halves in bent for half in halves), *edges[len(bent) :]])
    if len(hull) < n:
        return _tight(None, n, w, h)[:n]
    start = hull.index(points[0]) if points[0] in hull else 0
    hull = hull[start:] + hull[:start]
    return hull if sum(map(_cross, points, _edges(points))) >= 0 else hull[:1] + hull[:0:-1]
