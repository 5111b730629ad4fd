"""`points: convex` against brute force, and through every engine."""

import itertools
import math
import random
import subprocess
import sys

import numpy as np
import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.columns.groups import Groups
from setterkit.constraints.points.convex import Convex
from setterkit.constraints.room import Room
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.model.table import ints
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values, validate

ONE = "input: [n, {repeat: n, line: x y, points: convex}]\nvalues: {n: %s, x: %s, y: %s}\n"
CASES = """input: [t, {repeat: t, lines: [n, {repeat: n, line: x y, points: convex}]}]
values: {t: 1..300, n: 0..50, x y: -1000..1000}
require: sum(n) <= 2000
"""
STAR = [(0, 3), (2, -3), (-3, 1), (3, 1), (-2, -3)]


def spec_of(n="0..1e5", x="-1e9..1e9", y=None):
    return parse_spec((ONE % (n, x, y or x)).encode())


def text(points):
    return f"{len(points)}\n{''.join(f'{x} {y}' + chr(10) for x, y in points)}".encode()


def points_in(fmt, data):
    values = read_values(fmt, data)
    return list(zip(values.x, values.y, strict=True))


def is_convex(points):
    """Every other point lies strictly on one and the same side of each edge."""
    sides = {
        np.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]))
        for at in range(len(points))
        for a, b, *rest in [points[at:] + points[:at] + points[:1] * (len(points) < 2)]
        for c in rest
    }
    return sides in ({1}, {-1})


def both(spec, data):
    plain = validate(spec, data, fast=False)
    assert plain == validate(spec, data, fast=True)
    return plain


@pytest.mark.parametrize("unit", [1, 2**29, 10**20])
def test_both_paths_agree_with_brute_force(unit):
    spec, rng, verdicts = spec_of(x="-1e30..1e30"), random.Random(1), []
    corners = [(0, -3), (2, -2), (3, 0), (2, 2), (0, 3), (-2, 2), (-3, 0), (-2, -2)]
    for _ in range(250):
        points = [corners[at] for at in sorted(rng.sample(range(8), rng.randint(0, 7)))]
        points = rng.choice([points, points[::-1], points[::2] + points[1::2], points * 2])
        if points and rng.random() < 0.4:
            points[rng.randrange(len(points))] = rng.randint(-3, 3), rng.randint(-3, 3)
        verdicts.append(is_convex(points))
        assert both(spec, text([(x * unit, y * unit) for x, y in points])).ok == verdicts[-1], points
    assert 30 < sum(verdicts) < 220


@pytest.mark.parametrize(
    ("points", "line", "why"),
    [
        ([], 1, "at least 3 points, and this has 0"),
        ([(0, 0), (1, 1)], 3, "at least 3 points, and this has 2"),
        ([(0, 0), (1, 0), (2, 0), (1, 5)], 3, "(1, 0) is in line with its two neighbours"),
        ([(1, 1), (0, 4), (0, 0), (4, 0)], 2, "turns the other way at (1, 1)"),
        ([(0, 0), (4, 0), (0, 4), (0, 0)], 5, "(0, 0) is repeated; it first stands on line 2"),
        (STAR, 5, "winds round 2 times"),
    ],
)
def test_a_fault_has_its_place(points, line, why):
    (fault,) = both(spec_of(), text(points)).problems
    assert (fault.code, fault.line) == ("points", line)
    assert why in fault.message


def test_a_turn_too_small_for_floats_counts():
    k = 10**9
    assert both(spec_of(), text([(-k, -k), (k, k - 1), (k - 1, k - 2)])).ok
    assert not both(spec_of(), text([(-k, -k), (k, k), (k - 1, k - 1)])).ok


def test_many_cases():
    spec, good = parse_spec(CASES.encode()), text([(0, 0), (1, 0), (0, 1)])
    assert [fault.line for fault in both(spec, b"3\n" + good + text(STAR) + good).problems] == [10]
    values = read_values(spec.input, draw(spec.input, 1, "full").data)
    assert sum(values.n) == 2000
    assert all(is_convex(list(zip(x, y, strict=True))) for x, y in zip(values.x, values.y, strict=True))


def test_a_subtask_may_ask_for_it():
    plain = (ONE % ("1..200", "-1e4..1e4", "-1e4..1e4")).replace(", points: convex", "")
    spec = parse_spec(f"{plain}subtasks: {{hull: {{require: 'convex(x, y)'}}, all: {{}}}}".encode())
    assert both(spec, text(STAR)).subtasks == ("all",)
    data = draw(spec.subtasks[0].input, 1, "full").data
    assert data.startswith(b"200\n")
    assert both(spec, data).subtasks == ("hull", "all")


@pytest.mark.parametrize(
    "rule", ["{range: -9..9, decimals: 2}", "{range: 0..3000, multiple_of: 7}", "{range: -500..500, not: 0}"]
)
def test_other_coordinates(rule):
    fmt = spec_of("3..40", rule).input
    points = points_in(fmt, draw(fmt, 1, "full").data)
    assert len(points) == 40
    assert is_convex(points)


def test_a_box_that_the_input_gives():
    fmt = parse_spec(
        (ONE % ("3..1e5", "0..w", "0..w")).replace("[n,", "[n w,").replace("{n:", "{w: 1..100, n:").encode()
    ).input
    assert draw(fmt, 1, "full", "high").data.startswith(b"76 100\n")
    assert all(draw(fmt, seed, "small") for seed in range(5))


def test_full_size():
    fmt = spec_of().input
    assert draw(fmt, 1, "full").data.startswith(b"100000\n")


def test_shapes_vary():
    fmt = spec_of("3..100").input
    drawn = [draw(fmt, seed, "full") for seed in range(40)]
    assert all(each.data.startswith(b"100\n") for each in drawn)
    for shape in ("round", "random", "arched", "tight", "boxy", "thin"):
        assert any(f"{shape} polygon" in each.why for each in drawn), shape


def test_the_most_that_a_small_box_allows():
    """A knapsack over all directions, with what is left to go right, left, up and down."""
    most = np.full((16,) * 4, 4)
    for a, b, across, along in itertools.product(range(1, 16), range(1, 16), (0, 1), (2, 3)):
        if math.gcd(a, b) == 1:
            view = np.moveaxis(most, (across, along), (0, 1))
            view[a:, b:] = np.maximum(view[a:, b:], view[:-a, :-b] + 1)
    for w, h in itertools.product((1, 2, 3, 5, 8, 14, 16), repeat=2):
        fmt = spec_of("3..1e5", f"0..{w}", f"-{h}..0").input
        points = points_in(fmt, draw(fmt, 1, "full").data)
        assert len(points) == most[w - 1, w - 1, h - 1, h - 1]
        assert is_convex(points)


@pytest.mark.parametrize(
    ("n", "x"), [("77..99", "0..100"), ("1e5", "-1e6..1e6"), ("1..2", "0..9"), ("3", "5")]
)
def test_limits_that_no_input_meets(n, x):
    with pytest.raises(SpecError, match="no room for 'points: convex'"):
        draw(spec_of(n, x).input, 1)


def test_an_edit_is_repaired():
    rng = random.Random(1)
    for _ in range(200):
        columns = [ints(rng.choices(range(rng.choice((1, 30))), k=9)) for _ in "xy"]
        room = Room(Source(0), Groups.one(9), [0, 0], [29, 29], stable=True)
        x, y = (own.tolist() for own in Convex().arranged(room, columns))
        assert is_convex(list(zip(x, y, strict=True)))
        assert 0 <= min(x + y) <= max(x + y) <= 29


def test_it_shrinks():
    fmt = spec_of("3..2000").input
    shrunk = shrink(fmt, draw(fmt, 1, "full").data, lambda data: int(data.split()[0]) >= 5)
    points = points_in(fmt, shrunk.data)
    assert len(points) == 5
    assert max(abs(value) for point in points for value in point) <= 3


def test_show_search_and_export(tk, write, tmp_path):
    write("validators/hull.yaml", ONE % ("3..30", "-99..99", "-99..99"))
    program = "n = int(input())\nxs = [int(input().split()[0]) for _ in range(n)]\n"
    write(
        "reference/hull/solution.py", program + "print(1 if sum(xs) == 77 else 2 if xs[0] == xs[2] else 0)\n"
    )
    assert "the points x y are the corners of a strictly convex polygon, in order" in tk("show", "hull").out
    assert tk("gen", "hull", "--count", 12, "--jobs", 1).code == 0
    answers = {path.read_text() for path in (tmp_path / "testsets/hull").glob("*.out")}
    assert answers == {"0\n", "1\n", "2\n"}  # only the search finds a sum of 77
    assert tk("export", "hull", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    assert not any(
        word in script.read_text() for word in ("import numpy", "Valtr", "Permutation", "Bipartite")
    )
    for points, code in ((STAR[::2], 42), (STAR, 43)):
        assert (
            subprocess.run([sys.executable, "-I", "-S", script], input=text(points), check=False).returncode
            == code
        )
