"""Functions of columns, strings and matrices, and bits: each against its definition, in every engine."""

import itertools
import random
import subprocess
import sys

import pytest

from setterkit.base.errors import SpecError
from setterkit.constraints.balanced.fast import are_balanced
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.model.table import Strings, ints
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values, validate

ARRAY = "input: [n, 'a[n]']\nvalues: {n: 0..3000, a: -9..1e30}\nrequire: "
TEXT = "input: [s]\nvalues: {s: {chars: '()[]{}я', length: 0..3000}}\nrequire: "
PAIRS = "input: [n, {repeat: n, line: l r}]\nvalues: {n: 0..3000, l r: 0..1e9}\nrequire: "
MATRIX = "input: [n m, {repeat: i=1..n, line: 'd[j=1..m]'}]\nvalues: {n m: 1..50, d: 0..9}\nrequire: "
GRID = "input: [n, {repeat: n, line: s}]\nvalues: {n: 1..50, s: {chars: ab, length: n}}\nrequire: "


@pytest.mark.parametrize(
    ("text", "data", "place", "said"),
    [
        (ARRAY + "max_count(a) <= 2", "5\n7 7 1 7 2\n", (2, 7), "max_count(a) is 3: 7 occurs 3 times"),
        (TEXT + "max_count(s) < 2", "я(я)\n", (1, 3), "'я' occurs 2 times"),
        (TEXT + "balanced(s)", "я([)]\n", (1, 4), "this ')' closes the '[' at place 3"),
        (TEXT + "balanced(s)", "()]\n", (1, 3), "this ']' closes nothing"),
        (TEXT + "balanced(s)", "(){()\n", (1, 3), "this '{' is never closed"),
        (TEXT + "palindrome(s)", "(я[(\n", (1, 3), "found '[' at place 3, but 'я' at place 2"),
        (ARRAY + "palindrome(a)", "3\n10 2 3\n", (2, 6), "found 3 at place 3, but 10 at place 1"),
        (PAIRS + "disjoint(l, r)", "3\n5 9\n20 20\n1 5\n", (4, 1), "1..5 meets 5..9 on line 2"),
        (PAIRS + "disjoint(l, r)", "1\n5 4\n", (2, 1), "5..4 ends before it starts"),
        (PAIRS + "l & r == 0", "2\n1 2\n6 3\n", (3, 3), "l is 6, r is 3"),
        (
            MATRIX + "symmetric(d)",
            "2 2\n1 2\n3 4\n",
            (3, 1),
            "row 2, column 1 has 3, but row 1, column 2 has 2",
        ),
        (MATRIX + "symmetric(d)", "1 2\n1 1\n", (1, 3), "n is 1, m is 2"),
        (GRID + "symmetric(s)", "3\naaa\naab\naaa\n", (4, 2), "but row 2, column 3 has 'b'"),
        (MATRIX + "d[i][j] <= d[i+1][j]", "2 2\n1 5\n3 4\n", (2, 3), "d is 5, d[i+1][j] is 4"),
        (MATRIX + "d[i][j] <= d[i][j+1]", "1 2\n5 1\n", (2, 1), "d is 5, d[i][j+1] is 1"),
    ],
)
def test_a_fault_and_its_place(text, data, place, said):
    for fast in (False, True):
        (fault,) = validate(parse_spec(text.encode()), data.encode(), fast=fast).problems
        assert ((fault.line, fault.column), fault.message[-len(said) :]) == (place, said)


def _erased(text):
    shorter = text.replace("()", "").replace("[]", "").replace("{}", "").replace("я", "")
    return text if shorter == text else _erased(shorter)


def _array(rng):
    a = rng.choices((-9, 0, 10**30)[: rng.randint(2, 3)], k=rng.randint(0, 5))
    return a, f"{len(a)}\n{' '.join(map(str, a))}\n"


def _text(rng):
    s = ""
    for at in map(rng.randrange, range(1, rng.randint(1, 5))):
        s = s[:at] + rng.choice(("()", "()", "[]", "{}", "(]", ")(", "я", "(")) + s[at:]
    return s, s + "\n"


def _pairs(rng):
    rows = [(low, low + rng.randint(-1, 6) // 2) for low in rng.choices(range(1, 12), k=rng.randint(0, 3))]
    return rows, f"{len(rows)}\n" + "".join(f"{a} {b}\n" for a, b in rows)


def _matrix(rng):
    n, m = rng.choice(((1, 1), (2, 2), (3, 3), (3, 3), (1, 4), (3, 2)))
    d = [rng.choices((0, 0, 0, 1), k=m) for _ in range(n)]
    return d, f"{n} {m}\n" + "".join(" ".join(map(str, row)) + "\n" for row in d)


def _apart(rows):
    points = [x for a, b in rows for x in range(a, b + 1)]
    return all(a <= b for a, b in rows) and len(points) == len(set(points))


@pytest.mark.parametrize(
    ("text", "make", "meaning"),
    [
        (ARRAY + "max_count(a) <= 2", _array, lambda a: all(a.count(x) <= 2 for x in a)),
        (ARRAY + "palindrome(a)", _array, lambda a: a == a[::-1]),
        (ARRAY + "a & 5 | 2 xor a >> 1 < 1 << 3", _array, lambda a: all(x & 5 | 2 ^ x >> 1 < 8 for x in a)),
        (TEXT + "balanced(s)", _text, lambda s: not _erased(s)),
        (TEXT + "max_count(s) != 2", _text, lambda s: max(map(s.count, s), default=0) != 2),
        (PAIRS + "disjoint(l, r)", _pairs, _apart),
        (PAIRS + "popcount(l xor r) < 2", _pairs, lambda rows: all((a ^ b).bit_count() < 2 for a, b in rows)),
        (MATRIX + "symmetric(d)", _matrix, lambda d: d == list(map(list, zip(*d, strict=True)))),
        (
            MATRIX + "d[i][j] <= d[i+1][j]",
            _matrix,
            lambda d: all(sorted(c) == [*c] for c in zip(*d, strict=True)),
        ),
    ],
)
def test_each_of_many_cases_is_judged_by_the_definition(text, make, meaning):
    lines, values, rule = (line.partition(": ")[2] for line in text.split("\n"))
    many = f"input: [t, {{repeat: t, lines: {lines}, require: '{rule}'}}]\nvalues: {{t: 1..9, {values[1:]}"
    spec, rng, seen = parse_spec(many.encode()), random.Random(1), set()
    for _ in range(80):
        cases = [make(rng) for _ in range(rng.randint(1, 3))]
        data = (f"{len(cases)}\n" + "".join(written for _, written in cases)).encode()
        plain, fast = (validate(spec, data, fast=fast) for fast in (False, True))
        assert (plain.ok, plain.problems) == (all(meaning(case) for case, _ in cases), fast.problems), data
        seen.add(plain.ok)
    assert seen == {False, True}


def _full(text, count=25):
    fmt = parse_spec(text.encode()).input
    return [read_values(fmt, draw(fmt, seed, "full").data) for seed in range(count)]


def test_brackets_are_long_and_both_deep_and_flat():
    texts = [v.s for v in _full(TEXT.replace("я", "") + "balanced(s)")]
    depths = [max(itertools.accumulate(1 if char in "([{" else -1 for char in s)) for s in texts]
    assert {len(s) for s in texts} == {3000}
    assert {1, 1500} < set(depths) and any(20 < depth < 1000 for depth in depths)


def test_ranges_touch_and_scatter_and_fill_their_room():
    found = [sorted(zip(v.l, v.r, strict=True)) for v in _full(PAIRS + "disjoint(l, r)")]
    gaps = [sum(b[0] - a[1] - 1 for a, b in itertools.pairwise(rows)) for rows in found]
    assert {len(rows) for rows in found} == {3000}
    assert max(gaps) > 10**8
    assert any((gap, rows[0][0], rows[-1][1]) == (0, 0, 10**9) for gap, rows in zip(gaps, found, strict=True))
    tight = _full(PAIRS.replace("0..1e9", "0..100") + "disjoint(l, r - 1)", 1)[0]
    assert sorted(tight.l) == list(range(100))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (ARRAY.replace("0..3000", "201..999").replace("-9..1e30", "1..100"), "max_count(a) <= 2"),
        (TEXT.replace("я", "").replace("0..3000", "7"), "balanced(s)"),
        (TEXT.replace("0..3000", "8..99"), "max_count(s) == 1"),
        (PAIRS.replace("0..3000", "101..999").replace("0..1e9", "1..100"), "disjoint(l, r)"),
        (MATRIX.replace("n m: 1..50", "n: 1..5, m: 6..9"), "symmetric(d)"),
        (PAIRS.replace("0..3000", "1..9"), "popcount(l) == 30"),
    ],
)
def test_impossible_limits_name_the_rule(text, rule):
    with pytest.raises(SpecError) as error:
        draw(parse_spec((text + rule).encode()).input, 1)
    assert f"no room for '{rule}'" in str(error.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ARRAY + "balanced(a)", "needs a string"),
        (GRID + "balanced(s)", "no pair of brackets"),
        (ARRAY + "symmetric(a)", "needs a matrix"),
        (MATRIX.replace("1..m]", "1..i]") + "symmetric(d)", "needs a matrix"),
        (MATRIX + "d[0][1] == 0", "always outside"),
        (ARRAY + "popcount(a) == 1", "never negative"),
        (ARRAY + "a & 0.5 == 0", "needs integers"),
        (ARRAY + "xor(a) == 0", "between two values"),
        (PAIRS + "disjoint(l)", "takes 2 columns"),
    ],
)
def test_a_slip_is_refused(text, said):
    with pytest.raises(SpecError, match=said):
        parse_spec(text.encode())


@pytest.mark.parametrize(
    ("text", "fails", "least"),
    [
        (TEXT + "balanced(s)", lambda data: data.count(b"(") > 1, (b"(())\n", b"()()\n")),
        (
            MATRIX + "symmetric(d)",
            lambda data: b"\n0" in data and b"7" in data[5:],
            (b"2 2\n0 0\n0 7\n", b"2 2\n7 0\n0 0\n", b"2 2\n0 7\n7 0\n"),
        ),
        (PAIRS + "disjoint(l, r)", lambda data: data.count(b"\n") > 2, (b"2\n0 0\n1 1\n", b"2\n1 1\n0 0\n")),
    ],
)
def test_shrinking_keeps_the_rule(text, fails, least):
    fmt = parse_spec(text.encode()).input
    data = next(filter(fails, (draw(fmt, seed, "medium", "uniform").data for seed in range(20))))
    assert shrink(fmt, data, fails).data in least


EVERYTHING = """\
input: [n, {repeat: i=1..n, line: "d[n]"}, {repeat: n, line: l r}, s p]
values: {n: 2..6, d: 0..99, l r: 0..99, s: {chars: "()[]", length: 1..12}, p: {chars: ab, length: 1..9}}
require: [symmetric(d), "d[1][n] & 1 == 0", "disjoint(l, r)", balanced(s), palindrome(p)]
subtasks:
  rare: {points: 1, require: max_count(d) <= 2}
"""


def test_show_audit_and_export(tk, write, tmp_path):
    write("validators/all.yaml", EVERYTHING)
    write("reference/all/solution.py", "print(input())\n")
    assert "disjoint(l, r)" in tk("show", "all").out
    assert tk("gen", "all", "--count", 6, "--jobs", 1, "--effort", 0).code == 0
    assert "max_count" in tk("audit", "all", "--json", "--effort", 0).out
    assert tk("export", "all", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    good = "2\n1 2\n2 3\n1 2\n3 3\n[()] aba\n"
    for old, new in (("", ""), ("2 3", "4 3"), ("2\n2", "1\n1"), ("3 3", "2 3"), ("()]", "(])"), ("ba", "b")):
        done = subprocess.run(
            [sys.executable, "-I", "-S", script], input=good.replace(old, new).encode(), check=False
        )
        assert done.returncode == (43 if old else 42)


@pytest.mark.parametrize("inner", ["()", "(]", ")("])
def test_brackets_across_the_blocks_of_a_long_string(inner):
    spec = parse_spec((TEXT.replace("3000", "1e6") + "balanced(s)").encode())
    for text in ("[{" * 9000 + inner + "}]" * 9000, inner[0] + "[]{()}" * 9000 + inner[1]):
        assert validate(spec, f"{text}\n".encode(), fast=True).ok == (inner == "()")


def test_a_long_string_of_brackets_is_judged_in_stretches(monkeypatch):
    monkeypatch.setattr("setterkit.constraints.balanced.fast._BLOCK", 5)
    monkeypatch.setattr("setterkit.constraints.balanced.fast._STRETCH", 23)
    spec, rng, seen = parse_spec((TEXT + "balanced(s)").encode()), random.Random(1), []
    for _ in range(400):
        s, at = "", 0
        for _ in range(rng.randint(1, 30)):
            at = rng.choice((at + 1, at + 1, rng.randint(0, len(s))))
            s = s[:at] + rng.choice(("()", "[]", "{}", "я")) + s[at:]
        at = rng.randrange(len(s))
        s = (
            s[:at]
            + rng.choice((s[at : at + 2], s[at : at + 2][::-1], rng.choice("()[]{}") * 2))
            + s[at + 2 :]
        )
        codes, counts = Strings.of([s]).codes, ints([len(s)])
        seen.append(validate(spec, f"{s}\n".encode(), fast=False).ok)
        assert are_balanced(codes, counts)[0] == seen[-1] == (not _erased(s)), s
    assert 100 < sum(seen) < 300


@pytest.mark.parametrize(("chars", "longest", "most"), [("a-z", 3, 728), ("ab", 20, 999)])
def test_palindromes_are_as_many_and_as_different_as_can_be(chars, longest, most):
    values = f"values: {{n: 1..999, s: {{chars: {chars}, length: 1..{longest}}}}}\n"
    text = f"input: [n, {{repeat: n, line: s}}]\n{values}require: [palindrome(s), distinct(s)]"
    assert {v.n for v in _full(text, 5)} == {most}


def test_a_value_that_loses_its_bits_takes_the_free_ones():
    fmt = parse_spec(b"input: [u v]\nvalues: {u v: 0..1000}\nrequire: u & v == 0").input
    assert draw(fmt, 1, "full", "high").data == b"1000 23\n"
