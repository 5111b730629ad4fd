"""While it repairs an input, the generator shows a guarantee only inputs that meet the other rules."""

import pytest

from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec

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
