"""`all`, `any`, `count` and `sum` with `for`: against their definitions, and in every engine."""

import random
import subprocess
import sys
from itertools import combinations
from math import gcd

import pytest

from constraint_kit import both, drawn, spec_of, text
from setterkit.base.errors import SpecError
from setterkit.columns import sweep
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink

COPRIME = "all(gcd(a[i], a[j]) == 1 for i=1..n, j=i+1..n)"
APART = "all((x[i]-x[j])^2 + (y[i]-y[j])^2 > (r[i]+r[j])^2 for i=1..n, j=1..i-1)"
INSIDE = "any((p-x[i])^2 + (q-y[i])^2 < r[i]^2 for i=1..n)"
KINGS = "not any(abs(x[i]-x[j]) < 2 and abs(y[i]-y[j]) < 2 for i=1..n, j=1..i-1)"
CIRCLES = "n m, {repeat: n, line: x y r}, {repeat: m, line: p q}"
ISLANDS = "n m: 0..300, x y p q: -1e6..1e6, r: 2..1e6"


def _array(rule, values="1..1e6", most=300, **more):
    return spec_of(
        "n, 'a[n]'", f"n: 0..{most}, a: {values}", [rule] if isinstance(rule, str) else rule, **more
    )


@pytest.mark.parametrize(
    ("spec", "data", "place", "said"),
    [
        (_array(COPRIME), "4\n5 6 7 9\n", (2, 7), "i is 2, j is 4, a[2] is 6, a[4] is 9; see also line 2"),
        (
            spec_of(CIRCLES, ISLANDS, [APART]),
            "3 0\n0 0 2\n9 9 2\n4 0 2\n",
            (4, 1),
            "r[1] is 2; see also line 2",
        ),
        (spec_of(CIRCLES, ISLANDS, [INSIDE]), "1 2\n0 0 5\n3 3\n3 4\n", (4, 1), "hold: p is 3, q is 4"),
        (
            spec_of(CIRCLES, ISLANDS, ["m > 1 or all(p != x[i] for i=1..n)"]),
            "2 1\n0 0 5\n3 0 5\n3 3\n",
            (4, 1),
            "i is 2, m is 1, p is 3, x[2] is 3; see also line 3",
        ),
        (
            _array("all(a[i] % (a[j] - 1) < 9 for i=1..n, j=1..n)"),
            "2\n5 1\n",
            (2, 3),
            "divides by zero: i is 1, j is 2",
        ),
        (
            spec_of(
                "n, {repeat: n, line: 'd[n]'}", "n d: 1..9", ["all(d[i][j] >= d[j][j] for i=1..n, j=1..n)"]
            ),
            "2\n1 2\n1 3\n",
            (3, 3),
            "d[1][2] is 2, d[2][2] is 3; see also line 2",
        ),
    ],
)
def test_a_fault_has_both_places(spec, data, place, said):
    (fault,) = both(spec, data.encode()).problems
    assert (fault.line, fault.column) == place and said in fault.message


RULES = {
    COPRIME: lambda a, s: all(gcd(x, y) == 1 for x, y in combinations(a, 2)),
    "any(a[i] == a[j+1] + 1 for i=1..n, j=0..n)": lambda a, s: any(x + 1 in a for x in a),
    "all(a[i] != a[i+2] for i=1..n)": lambda a, s: all(x != y for x, y in zip(a, a[2:], strict=False)),
    "all(any(a[j] > a[i] for j=i..i+2) for i=1..n-2)": lambda a, s: all(
        max(a[i : i + 3]) > a[i] for i in range(len(a) - 2)
    ),
    "count(a[i] > a[j] for i=1..n, j=i..n) % 2 == 0": lambda a, s: (
        sum(x > y for x, y in combinations(a, 2)) % 2 == 0
    ),
    "sum(a[i] * 2^i for i=1..n) % 3 == 0": lambda a, s: sum(x * 2 << i for i, x in enumerate(a)) % 3 == 0,
    "any(a == a[j]^2 or prime(a[j] % 10) for j=1..n)": lambda a, s: all(
        any(x == y * y or y in (2, 3) for y in a) for x in a
    ),
    "all(s[i] != s[j] or a[i] != a[j] for i in 1..n for j in 1..i-1)": lambda a, s: (
        len(set(zip(a, s, strict=True))) == len(a)
    ),
    "all(s[i][k] == 'я' for i=1..n, k=2..len(s[i]))": lambda a, s: all("a" not in word[1:] for word in s),
}


@pytest.mark.parametrize("rule", RULES)
def test_the_twins_meet_the_definition(rule, monkeypatch):
    spec = spec_of("n, 'a[n]', 's[n]'", "n: 0..9, a: 1..1e30, s: {chars: aя, length: 1..3}", [rule], cases=3)
    rng, seen = random.Random(1), set()
    monkeypatch.setattr(sweep, "_FEWEST", 2)
    for _ in range(30):
        monkeypatch.setattr(sweep, "_TILE", rng.choice((1, 5, 999)))
        sizes = rng.choices(range(6), k=rng.randint(1, 3))
        cases = [(rng.choices((1, 2, 3, 4, 10**30), k=n), rng.choices(("a", "aя", "яa"), k=n)) for n in sizes]
        data = text([len(cases)], *(row for a, s in cases for row in ([len(a)], a, s)))
        seen.add(ok := all(RULES[rule](*case) for case in cases))
        assert both(spec, data).ok == ok, data
    assert seen == {False, True}


@pytest.mark.parametrize(
    "spec",
    [
        _array(COPRIME, "2..1e18"),
        _array([COPRIME, "increasing(a)"], "2..4000"),
        _array("all(abs(a[i] - a[j]) >= 0.5 for i=1..n, j=1..i-1)", "{range: 0..150, decimals: 2}"),
        spec_of(CIRCLES, ISLANDS, [APART, INSIDE, "distinct(p, q)"]),
        spec_of(
            "n, 'a[n]', 'b[n]'",
            "n: 1..300, a b: 1..1e6",
            ["max(b) < min(a)", "any(a < b[j] + 1e5 for j=1..n)"],
        ),
        spec_of("n, {repeat: n, line: x y}", "n: 1..300, x y: 1..36", [KINGS]),
        spec_of(
            "n, 'a[n]', 'b[n]'",
            "n: 1..300, a b: 1..1e9",
            ["all(any(a[i] == b[j] + 1 for j=1..n) for i=1..n)"],
        ),
    ],
)
def test_it_is_built_at_full_size(spec):
    assert min(values.n for values, _ in drawn(spec, 2)) > 290


def test_it_is_built_in_each_case():
    spec = spec_of(CIRCLES, "n m: 20..30, x y p q: -1e6..1e6, r: 2..1e6", [APART, INSIDE], cases=20)
    assert {values.t for values, _ in drawn(spec, 2)} == {20}


def test_rows_that_lean_on_earlier_ones_are_built():
    rule = "a == 1 or count(a[k] == a - 1 for k=1..i-1) % 2 == 1"
    assert {values.n for values, _ in drawn(spec_of("n, 'a[i=1..n]'", "n: 1..100, a: 1..9", [rule]), 2)} == {
        100
    }


def test_the_first_size_is_full_where_a_later_one_cannot_be():
    spec = spec_of(
        "n k, 'a[k]', 'b[k]'", "n: 1..9, k a b: 1..n", ["increasing(a)", "increasing(b)", "count(a != b) > 0"]
    )
    assert {values.n for values, _ in drawn(spec, 4)} == {9}


def test_some_rows_barely_fit():
    found = drawn(_array("all(abs(a[i] - a[j]) >= 1234 for i=1..n, j=1..i-1)", "1..1e9", 5), 12)
    assert 1234 in {abs(x - y) for values, _ in found for x, y in combinations(values.a, 2)}


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("all(a > 0)", "first two need it"),
        ("max(a[i] for i=1..n) > 1", "goes with all"),
        ("all(a[i] > 1 for i)", "needs an index and its range"),
        ("all(a[i] for i=1..n)", "takes a condition"),
        ("all(a[i] > 1 for i=1..n, j=1..n)", "nothing uses the index 'j'"),
        ("all(a[i] > 1 for i=1..n, i=1..n)", "runs twice"),
        ("all(a[n] > 1 for n=1..3)", "name of another value"),
        ("all(a[i] > 1 for i=n..n-1)", "always empty"),
        ("all(a[i] > 1 for i=n+1..n+5)", "always outside"),
        ("all(a[i] + 1 in a for i=1..n)", "`for` of its own"),
        ("all(count(a, i) < 3 for i=1..n)", "`for` of its own"),
        ("all(a[i] != j for i=1..n, j=1..1e7)", "the limit is 1e9"),
        ("n > 1 and all(a[i] + a[j] > 2e6 for i=1..n, j=1..i-1)", "no room"),
        (["n > 0", "any(a > a[j] + 1e6 for j=1..n)"], "no room"),
    ],
)
def test_a_slip_is_refused(rule, said):
    with pytest.raises(SpecError, match=said):
        draw(_array(rule).input, 1)


def test_a_value_out_of_range_starts_no_long_loop():
    spec = spec_of(
        "'a[1]', k", "a: 1..9, k: 1..max(a)", ["all(k != i + 1e19 for i=1..k*a[1])", "all(i > 0 for i=1..k)"]
    )
    assert [fault.code for fault in both(spec, b"5\n1000000000000000\n").problems] == ["range"]


def test_shrinking_keeps_the_rules():
    fmt = spec_of(CIRCLES, ISLANDS.replace("0..300", "3..9"), [APART, INSIDE]).input
    found = shrink(fmt, draw(fmt, 1, "full", "uniform").data, lambda data: True)
    assert found.data.startswith(b"3 3\n")


def test_a_subtask_show_audit_and_export(tk, write, tmp_path):
    write(
        "validators/all.yaml",
        "input: [n, 'a[n]']\nvalues: {n: 1..1e6, a: 1..99}\n"
        "require: ['all(a[i] < a[j] + 90 for i=1..n, j=1..1)', n < 10]\n"
        f"subtasks: {{coprime: {{points: 1, values: {{n: ..9}}, require: '{COPRIME}'}}, all: {{points: 1}}}}",
    )
    write("reference/all/solution.py", "print(len(set(open(0, 'rb').read().split())))\n")
    assert COPRIME in tk("show", "all").out
    assert tk("gen", "all", "--count", 8, "--jobs", 1, "--effort", 0).code == 0
    assert '"findings"' in tk("audit", "all", "--json", "--effort", 0).out
    assert tk("export", "all", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    for data, code in ((b"2\n1 90\n", 42), (b"2\n1 91\n", 43)):
        assert (
            subprocess.run([sys.executable, "-I", "-S", script], input=data, check=False).returncode == code
        )


@pytest.mark.parametrize(
    ("count", "rows"), [("n*(n-1)/2", 6), ("(n^3-n)/6 - 1", 9), ("n/2", 0), ("n*(n-1)/4", 0)]
)
def test_a_count_may_divide_where_that_is_always_exact(count, rows):
    described = f"input: [n, {{repeat: {count}, line: x}}]\nvalues: {{n: 2..9, x: 1}}".encode()
    if rows:
        assert both(parse_spec(described), b"4\n" + b"1\n" * rows).ok
    else:
        with pytest.raises(SpecError, match="must be an integer"):
            parse_spec(described)
