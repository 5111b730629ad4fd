"""`general`, `polygon`, `ccw` and `cw` against brute force, and as they are built."""

import random
from itertools import combinations

import pytest

import constraint_kit
from constraint_kit import both, drawn, text
from setterkit.base.errors import SpecError
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import draw
from setterkit.shrink.reduce import shrink


def spec_of(words, n="0..1e5", x="-1e9..1e9", **more):
    return constraint_kit.spec_of(
        f"n, {{repeat: n, line: x y, points: {words}}}", f"n: {n}, x y: {x}", **more
    )


def side(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(points):
    return sum(side((0, 0), points[at - 1], point) for at, point in enumerate(points))


def is_polygon(points):
    """No corner lies on a side but its own two, and no two sides cross."""
    sides = [(points[at - 1], point) for at, point in enumerate(points)]
    return (
        len(set(points)) == len(points) > 2
        and not any(side(a, b, c) == 0 and min(a, b) < c < max(a, b) for a, b in sides for c in points)
        and not any(
            side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
            for (a, b), (c, d) in combinations(sides, 2)
        )
    )


BRUTE = {
    "general": lambda points: (
        len(set(points)) == len(points) and all(side(*t) for t in combinations(points, 3))
    ),
    "polygon": is_polygon,
    "ccw": lambda points: area(points) > 0,
    "cw": lambda points: area(points) < 0,
}


@pytest.mark.parametrize("unit", [1, 2**28, 10**20])
@pytest.mark.parametrize("word", BRUTE)
def test_both_paths_agree_with_brute_force(word, unit):
    spec, rng, good = spec_of(word, x="0..1e30", cases=999), random.Random(1), []
    for _ in range(60):
        top = rng.choice((2, 3, 6))
        points = [(rng.randint(0, top) * unit, rng.randint(0, top) * unit) for _ in range(rng.randint(0, 7))]
        case = text([len(points)], *points)
        assert both(spec, b"1\n" + case).ok == BRUTE[word](points), points
        good += [case] * BRUTE[word](points)
    assert 5 < len(good) < 55
    assert both(spec, text([len(good)]) + b"".join(good)).ok


def test_one_corner_moved_in_a_larger_polygon():
    spec, rng, verdicts = spec_of("polygon", "3..30", "0..11"), random.Random(2), []
    for values, _ in drawn(spec, 40):
        for _ in range(3):
            points, at = list(zip(values.x, values.y, strict=True)), rng.randrange(30)
            points[at] = tuple(min(max(value + rng.randint(-2, 2), 0), 11) for value in points[at])
            verdicts.append(is_polygon(points))
            assert both(spec, text([30], *points)).ok == verdicts[-1], points
    assert 20 < sum(verdicts) < 100


@pytest.mark.parametrize(
    ("word", "points", "line", "why"),
    [
        ("general", [(0, 0), (5, 1), (1, 1), (3, 3)], 5, "(3, 3) is on one line with (0, 0) and (1, 1)"),
        ("general", [(0, 0), (5, 1), (0, 0)], 4, "(0, 0) is repeated; it first stands on line 2"),
        (
            "polygon",
            [(0, 0), (2, 2), (2, 0), (0, 2)],
            4,
            "(2, 0) to (0, 2) meets the side from (0, 0) to (2, 2)",
        ),
        ("polygon", [(0, 0), (4, 0), (2, 0), (0, 2)], 3, "turns back on itself at (4, 0)"),
        ("polygon ccw", [(0, 0), (0, 2), (2, 0)], 2, "go round clockwise"),
        ("cw", [(0, 0), (1, 1), (2, 2)], 2, "area is 0"),
    ],
)
def test_a_fault_has_its_place(word, points, line, why):
    (fault,) = both(spec_of(word), text([len(points)], *points)).problems
    assert (fault.code, fault.line) == ("points", line)
    assert why in fault.message


def test_slopes_that_floats_cannot_tell_apart():
    k = 10**9
    assert both(spec_of("general"), text([3], (k, k - 1), (k - 1, k - 2), (-k, -k))).ok


@pytest.mark.parametrize(
    "curve", [lambda x: x * x, lambda x: x * x % 1009, lambda x: x * x % 1007, lambda x: 3 * x % 1009]
)
def test_a_large_set_on_a_curve(curve):
    """1007 is no prime, and a line is no parabola."""
    points = [(x, curve(x)) for x in range(400)]
    assert both(spec_of("general"), text([400], *points)).ok == (curve(399) in (399**2, 399**2 % 1009))
    assert not both(spec_of("general"), text([401], *points, (800, curve(2) * 400))).ok


@pytest.mark.parametrize(
    ("words", "x", "require", "most"),
    [
        ("polygon cw", "0..5", [], 36),
        ("polygon ccw", "{range: 0..9, decimals: 2}", [], 40),
        ("polygon", "-99..99", ["x*x + y*y <= 9801", "distinct(x)"], 40),
        ("general", "0..3", [], 8),
        ("general", "0..33", [], 40),
        ("general", "0..1e6", ["x + y <= 1e6"], 40),
        ("general polygon ccw", "0..999", [], 40),
        ("convex cw general", "0..999", [], 40),
    ],
)
def test_it_is_built_with_other_rules(words, x, require, most):
    for values, _ in drawn(spec_of(words, "3..40", x, require=require)):
        points = list(zip(values.x, values.y, strict=True))
        assert len(points) >= most - bool(require)
        assert all(BRUTE.get(word, is_polygon)(points) for word in words.split())


@pytest.mark.parametrize(
    ("words", "shapes"),
    [
        ("polygon ccw", "round thin dented spiral winding star zigzag"),
        ("general", "random tight thin lattice convex"),
    ],
)
def test_many_cases_vary(words, shapes):
    ((values, why),) = drawn(spec_of(words, "20", cases=100), 1)
    assert all(shape in why for shape in shapes.split())
    for xs, ys in zip(values.x, values.y, strict=True):
        assert all(BRUTE[word](list(zip(xs, ys, strict=True))) for word in words.split())


@pytest.mark.parametrize("words", ["general", "polygon cw"])
def test_full_size(words):
    assert [values.n for values, _ in drawn(spec_of(words, "3..1e4"), 1)] == [10_000]


def test_a_subtask_may_add_a_word():
    spec = spec_of(
        "polygon ccw", "3..50", cases=30, more="subtasks: {hull: {require: 'convex(x, y)'}, all: {}}"
    )
    found = draw(spec.subtasks[0].input, 1, "full")
    assert (found.starved, found.copied, both(spec, found.data).subtasks) == (None, None, ("hull", "all"))


@pytest.mark.parametrize(
    ("word", "n", "x"),
    [("general", "203..999", "0..100"), ("polygon", "101", "1..10"), ("ccw", "1..2", "0..9")],
)
def test_limits_that_no_input_meets(word, n, x):
    with pytest.raises(SpecError, match=f"no room for 'points: {word}'"):
        draw(spec_of(word, n, x).input, 1)


def test_limits_that_only_a_better_builder_meets_are_not_called_impossible():
    assert draw(spec_of("general", "3..99", "0..9").input, 1, "full").data.startswith(b"18\n")
    blueprint_of(spec_of("general", "20", "0..9").input)  # such a set exists


def test_coordinates_on_lines_of_their_own():
    spec = constraint_kit.spec_of("n, 'x[n]', 'y[n]'", "n: 3..60, x y: 0..99", ["polygon(x, y)"])
    assert all(v.n == 60 and is_polygon(list(zip(v.x, v.y, strict=True))) for v, _ in drawn(spec))


def test_both_ways_round_is_refused():
    with pytest.raises(SpecError, match="both ways"):
        spec_of("polygon cw ccw")


@pytest.mark.parametrize("words", ["general", "polygon cw"])
def test_it_shrinks(words):
    fmt = spec_of(words, "3..200").input
    shrunk = shrink(fmt, draw(fmt, 1, "full").data, lambda data: int(data.split()[0]) >= 5).data.split()
    assert shrunk[0] == b"5"
    assert max(abs(int(value)) for value in shrunk[1:]) <= 3
