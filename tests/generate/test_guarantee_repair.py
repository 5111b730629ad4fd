"""While it repairs an input, the generator shows a guarantee only inputs that meet the other rules."""

from itertools import accumulate, pairwise

import pytest

from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import read_values

POINTS = "input: [n, {repeat: n, line: x y}]\nvalues: {n: 3..50, x y: 0..20}\ncheck: m.py:even\nrequire: "
RULES = {
    "distinct(x, y)": lambda v: len(set(zip(v.x, v.y, strict=True))) == v.n,
    "nondecreasing(y)": lambda v: v.y == sorted(v.y),
    "sum(y) == 2 * n": lambda v: sum(v.y) == 2 * v.n,
    "count_distinct(x + y) <= 3": lambda v: len(set(map(int.__add__, v.x, v.y))) <= 3,
}


@pytest.mark.parametrize("rule", RULES)
def test_a_guarantee_sees_only_valid_input(rule):
    fmt, seen = parse_spec(f"{POINTS}{rule}".encode()).input, []

    def even(values):
        seen.append(RULES[rule](values))
        for at, x in enumerate(values.x):
            if x % 2:
                values.reject("odd", "x", at)

    drawn = [draw(fmt, seed, "small", hooks=lambda _: even) for seed in range(8)]
    assert any(drawn)
    assert len(seen) > 8
    assert all(seen)


def _apart(pairs):
    return all(a[1] < b[0] for a, b in pairwise(sorted(pairs)))


def _never_overdrawn(v):
    return min(accumulate(v.a)) >= 0 < len(set(v.a)) - 1


def _ring(v):
    edges = v.row[0], v.row[-1], *(row[0] + row[-1] for row in v.row)
    return set("".join(edges)) == {"#"} and "." in "".join(v.row)


RANGES = "values: {t: 1..9, n: 1..3000, l: 1..1e9, r: l..1e9}\ninput: "


@pytest.mark.parametrize(
    ("text", "guarantee", "size"),
    [
        (
            RANGES.replace("t: 1..9, ", "") + "[n, {repeat: n, line: l r}]",
            lambda v: _apart(zip(v.l, v.r, strict=True)),
            lambda v: v.n,
        ),
        (
            RANGES + "[t, {repeat: t, lines: [n, {repeat: n, line: l r}]}]\nrequire: sum(n) <= 3000",
            lambda v: all(_apart(zip(*case, strict=True)) for case in zip(v.l, v.r, strict=True)),
            lambda v: sum(v.n),
        ),
        ("input: [n, 'a[n]']\nvalues: {n: 1..3000, a: -1e9..1e9}", _never_overdrawn, lambda v: v.n),
        (
            "input: [n, {repeat: n, line: row}]\nvalues: {n: 3..3000, row: {chars: '#.', length: 3}}",
            _ring,
            lambda v: v.n,
        ),
    ],
    ids=["ranges", "cases", "balance", "walls"],
)
def test_an_input_is_grown_to_full_size(text, guarantee, size):
    fmt = parse_spec(f"{text}\ncheck: m.py:f".encode()).input
    found = [read_values(fmt, draw(fmt, seed, "full", hooks=lambda _: guarantee).data) for seed in range(3)]
    assert all(map(guarantee, found))
    assert min(map(size, found)) > 2990
