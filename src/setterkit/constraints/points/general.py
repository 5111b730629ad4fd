"""`points: general`: distinct points, no three on a line.

The test is quadratic: seen from each point, the earlier ones lie in different directions. A large set is
nearly always made on a convex curve or on a parabola modulo a prime, and those two are proved at once.
"""

# ruff: noqa: B905 (Python 3.9 has no `strict`)
from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count as upward
from itertools import product
from math import gcd
from typing import TYPE_CHECKING, Any

from setterkit.constraints.points.convex import Convex
from setterkit.constraints.points.plane import (
    Box,
    Figure,
    Point,
    extent,
    hull,
    on_lattice,
    repeated,
    scattered,
)
from setterkit.model.constraint import Breach
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.scalar import is_prime
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.model.table import Indices

_MANY = 300  # points, from which a proof is sought before all pairs are tried
_MOST_MENDED = 3000
_NARROW = 32  # up to this side, a search finds more points than the curves have
_PRIMES = 1 << 61  # the curves use none above this


@dataclass(frozen=True)
class General(Figure):
    name = "general"
    noun = "points"
    adjective = "distinct, with no three on a line"
    slowness = 50  # at about 1,000 points

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        points = on_lattice(items)
        if len(points) > _MANY and _proved(points):
            return None
        bits = _bits(extent(points))
        for at, point in enumerate(points):
            if rows := _in_line(point, points[:at], bits):
                if len(rows) == 1:
                    return repeated(items, rows[0], at)
                a, b, c = (shown(items[row]) for row in (*rows, at))
                return Breach(at, f"{c} is on one line with {a} and {b}, which stands on", rows[1])
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        import numpy as np

        found = _clashes(columns, counts)
        return None if found is None else ~np.isin(np.arange(len(counts)), list(found))

    def telling_rows(self, columns: Sequence[Vector]) -> Iterable[int]:
        from setterkit.model.table import ints

        found = _clashes(columns, ints([rows := len(columns[0].values)]))
        return range(rows) if found is None else found.get(0, ())

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        from setterkit.constraints.distinct.rule import Distinct

        return [(scope, Aggregate.of(Distinct(), test.within, test.parts))]

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterator[Expr]:
        yield op("<=", rows, op("*", op("min", *sizes), 2))  # two to a column; only this may refuse limits
        (fewest, most), box = span(rows), [span(size) for size in sizes]
        if any(len(set(size)) > 1 for size in box):
            yield op("<=", rows, op("max", op("min", *sizes), int(fewest or 0), 2))
        elif box[0][0] and box[1][0] and (most is None or 2 * most > min(box)[0] > 1):
            w, h = (int(size) - 1 for size, _ in box)
            found = len(_packed(w, h)) if min(w, h) < _NARROW else 3 * _prime_to((min(w, h) + 1) // 2) - 3
            yield op("<=", rows, max(found, int(fewest or 0)))

    def figure(self, rng: Source, n: int, w: int, h: int, names: set[str]) -> list[Point]:
        side, name = min(w, h), rng.weighted({"random": 4, "tight": 2, "lattice": 2, "thin": 2, "convex": 2})
        points = Convex().figure(rng, n, w, h, set()) if name == "convex" else []
        if name == "random" and n <= _MANY:
            points = self.nearest_figure(scattered(rng, n, w, h), (0, 0, w, h))
        if not points and (p := _prime_to(side + 1)) >= n:
            name = "random" if name == "convex" else name
            points = _parabola(rng, n, p if name == "random" else next(filter(is_prime, upward(n))))
            x, y = extent(points)
            if name == "thin":  # along the diagonal, so that every three are nearly in line
                points = [(a * k, a * k + b) for k in [max(min(w, h - y) // x, 1)] for a, b in points]
            elif name != "tight":
                points = [(a * (w // x), b * (h // y)) for a, b in points]
        if not points or any(size > most for size, most in zip(extent(points), (w, h))):
            name = "packed"
            points = (
                _packed(w, h) if side < _NARROW else _hyperbola(rng, _prime_to(min((side + 1) // 2, 2 * n)))
            )
        names.add(name)
        return rng.shuffled(points)[:n]

    def nearest_figure(self, points: list[Point], box: Box) -> list[Point]:
        """A point that is in line with two earlier ones moves, ever further."""
        left, bottom, right, top = box
        kept, bits = list[Point](), _bits((right - left, top - bottom))
        for x, y in points[:_MOST_MENDED]:
            near = (
                (x + k**3 * 7 % (2 * k + 1) - k + k % 3 * k * k, y + (-1) ** k * (k**3 // 5))
                for k in range(80)
            )
            inside = ((_folded(a, left, right), _folded(b, bottom, top)) for a, b in near)
            if (free := next((point for point in inside if not _in_line(point, kept, bits)), None)) is None:
                return []
            kept.append(free)
        return kept


def _folded(value: int, low: int, high: int) -> int:
    return high - abs((value - low) % (2 * (high - low)) - (high - low))


def _bits(sizes: Iterable[int]) -> int:
    """After the point, to keep apart any two slopes in such a box."""
    return 2 * max(sizes, default=0).bit_length() + 1


def _in_line(point: Point, others: list[Point], bits: int) -> tuple[int, ...]:
    """The first of the others that is this point; else the first two that are in line with it."""
    x, y = point
    slopes = [((b - y) << bits) // (a - x) if a != x else None for a, b in others]
    different = set(slopes)
    if None in different and point in others:
        return (others.index(point),)
    firsts: dict[int | None, int] = {}
    pairs = ((firsts.setdefault(slope, at), at) for at, slope in enumerate(slopes))
    return () if len(different) == len(slopes) else next(pair for pair in pairs if pair[0] != pair[1])


def _proved(points: list[Point]) -> bool:
    return (
        _on_parabola(points) or _on_parabola([(y, x) for x, y in points]) or len(hull(points)) == len(points)
    )


def _on_parabola(points: list[Point]) -> bool:
    """Whether, modulo some prime, the xs differ and y is of degree 2 in x. No line meets that thrice."""
    xs, ys = ([value - axis[0] for value in axis] for axis in zip(*points))
    xs, ys = ([value // unit for value in axis] for axis in (xs, ys) for unit in [gcd(*axis) or 1])
    (x1, x2), (y1, y2) = xs[1:3], ys[1:3]
    a, b, d = x1 * y2 - x2 * y1, x2 * x2 * y1 - x1 * x1 * y2, x1 * x2 * (x2 - x1)  # through the first three
    p = gcd(*((a * x + b) * x - d * y for x, y in zip(xs, ys)))
    for small in range(2, _MANY):
        while p and p % small == 0:
            p //= small
    return p < _PRIMES and is_prime(p) and a % p != 0 and len({x % p for x in xs}) == len(xs)


def _clashes(columns: Sequence[Vector], counts: Indices) -> dict[int, tuple[int, ...]] | None:
    """The first rows at fault in each group that has any. Equal slopes are equal as floats too, so only those
    that floats cannot tell apart are looked at exactly. None if the coordinates are too large for that.
    """
    import numpy as np

    from setterkit.columns.vector import compact, magnitude
    from setterkit.model.table import offsets_of

    if (size := max(magnitude(column.values) for column in columns)) >= 1 << 52:
        return None
    (x, y), firsts, left = (compact(column.values) for column in columns), offsets_of(counts), counts.copy()

    def points(group: int, count: int) -> list[Point]:
        return list(zip(*(own[firsts[group] :][:count].tolist() for own in (x, y))))

    for group in np.flatnonzero(counts > _MANY).tolist():
        left[group] *= not _proved(points(group, counts[group]))
    found, groups, fx, fy = {}, np.arange(len(counts)), x.astype(float), y.astype(float)
    for at in range(1, left.max(initial=0)):
        if not len(groups := groups[left[groups] > at]):
            break
        starts = firsts[groups, None]
        rows = starts + np.arange(at) if len(groups) > 1 else np.s_[None, starts[0, 0] : starts[0, 0] + at]
        with np.errstate(all="ignore"):
            slopes = (fy[rows] - fy[starts + at]) / (fx[rows] - fx[starts + at])
        slopes[slopes == -np.inf] = np.inf
        slopes.sort()
        for group in groups[(slopes[:, 1:] == slopes[:, :-1]).any(axis=1) | np.isnan(slopes[:, -1])].tolist():
            *earlier, point = points(group, at + 1)
            if others := _in_line(point, earlier, _bits([2 * size])):
                found[group], left[group] = (*others, at), 0
    return found


def _prime_to(most: int) -> int:
    return next(filter(is_prime, range(min(most, _PRIMES), 1, -1)))


def _parabola(rng: Source, n: int, p: int) -> list[Point]:
    a, b, c = (rng.integer(1, p - 1) for _ in range(3))
    return [(x, ((a * x + b) * x + c) % p) for x in rng.sample(range(p), n)]


def _hyperbola(rng: Source, p: int) -> list[Point]:
    """3(p-1) points in a square of side 2p: xy = k modulo p, less the middle (Hall and others)."""
    k, half = rng.integer(1, p - 1), p // 2
    points = ((x, k * pow(x, -1, p) % p + up) for x in range(-half, p + half + 1) if x % p for up in (0, p))
    return [(x, y) for x, y in points if not (0 < x < p and half < y <= p + half)]


@lru_cache(maxsize=256)
def _packed(w: int, h: int) -> list[Point]:
    """The most that some greedy passes find in a narrow box. Each new point rules out its lines."""
    from setterkit.columns.chance import Source

    side, rng, best = min(w, h) + 1, Source(0, "packed"), list[Point]()
    w, h = min(w, 8 * side), min(h, 8 * side)
    cells = list(product(range(w + 1), range(h + 1)))
    for _ in range(6000 // side**2):
        kept, barred = list[Point](), set[Point]()
        for x, y in (cell for cell in rng.shuffled(cells) if cell not in barred):
            for a, b in kept:
                dx, dy = (step // gcd(a - x, b - y) for step in (a - x, b - y))
                steps = min(size // abs(step) for size, step in ((w, dx), (h, dy)) if step)
                barred.update((x + k * dx, y + k * dy) for k in range(-steps, steps + 1))
            kept.append((x, y))
        if len(best := max(best, kept, key=len)) == 2 * side:
            break
    return best
