"""`x in a` and `max_letter(s)`: against their definitions, and in every engine."""

import random
import subprocess
import sys

import pytest

from setterkit.base.errors import SpecError
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values, validate

LISTS = "input: [n m, 'a[n]', {repeat: m, line: x y}]\nvalues: {n m: 0..500, a x y: %s}\nrequire: "
NUMBERS, NAMES = LISTS % "-1e30..1e30", LISTS % "{chars: a-zя, length: 1..20}"
LETTERS = "input: [k, s]\nvalues: {k: 0..27, s: {chars: яa-z, length: 0..500}}\nrequire: "


@pytest.mark.parametrize(
    ("text", "data", "place", "said"),
    [
        (NUMBERS + "y in a", "2 2\n5 7\n1 7\n1 6\n", (4, 3), "'y in a' does not hold: y is 6"),
        (NAMES + "x not in a", "1 1\nя\nя b\n", (3, 1), "x is 'я'"),
        (NAMES + "x in y", "0 2\n\nb c\nd b\n", (4, 1), "x is 'd'"),
        (LETTERS + "max_letter(s) <= k", "2\nяbяa\n", (2, 2), "'b' is letter 3 of the alphabet"),
    ],
)
def test_a_fault_and_its_place(text, data, place, said):
    for fast in (False, True):
        (fault,) = validate(parse_spec(text.encode()), data.encode(), fast=fast).problems
        assert ((fault.line, fault.column), fault.message[-len(said) :]) == (place, said)


@pytest.mark.parametrize(
    ("rule", "pool"),
    [("-1e30..1e30", ["-1", "0", str(10**30)]), ("{chars: a-cя, length: 1..999}", ["a", "aя", "b" * 300])],
)
def test_each_case_has_its_own_list(rule, pool):
    spec = parse_spec(
        "input: [t, {repeat: t, lines: [n m, 'a[n]', {repeat: m, one_of: {has: x, lacks: y}}]}]\n"
        f"values: {{t n m: 0..9, a x y: {rule}}}\nrequire: [x in a, y not in a]".encode()
    )
    rng, seen = random.Random(1), set()
    for _ in range(100):
        lines, ok = [str(cases := rng.randint(0, 3))], True
        for _ in range(cases):
            a, asked = (rng.choices(pool, k=rng.randint(0, 2)) for _ in "ax")
            said = [(x in a) == (rng.random() < 0.8) for x in asked]
            ok &= said == [x in a for x in asked]
            lines += [f"{len(a)} {len(asked)}", " ".join(a)]
            lines += [f"{'has' if has else 'lacks'} {x}" for has, x in zip(said, asked, strict=True)]
        data = "".join(line + "\n" for line in lines).encode()
        plain, fast = (validate(spec, data, fast=fast) for fast in (False, True))
        assert (plain.ok, plain.problems) == (ok, fast.problems), data
        seen.add(ok)
    assert seen == {False, True}


@pytest.mark.parametrize("chars", ["abc", "cяa"])
def test_the_alphabet_counts_as_it_is_written(chars):
    spec = parse_spec(
        f"input: [n, {{repeat: n, lines: [k, s]}}]\nrequire: max_letter(s) == k\n"
        f"values: {{n: 1..2, k: 0..3, s: {{chars: {chars}, length: 0..3}}}}".encode()
    )
    rng = random.Random(1)
    for _ in range(100):
        rows = [
            (rng.randint(0, 3), rng.choices(chars, k=rng.randint(0, 2))) for _ in range(rng.randint(1, 2))
        ]
        data = (f"{len(rows)}\n" + "".join(f"{k}\n{''.join(s)}\n" for k, s in rows)).encode()
        ok = all(k == max((chars.index(char) + 1 for char in s), default=0) for k, s in rows)
        assert [validate(spec, data, fast=fast).ok for fast in (False, True)] == [ok, ok], data


def _full(text):
    fmt = parse_spec(text.encode()).input
    return [read_values(fmt, draw(fmt, seed, "full").data) for seed in range(4)]


@pytest.mark.parametrize("text", [NUMBERS, NAMES])
def test_members_are_built_beside_other_rules(text):
    found = _full(text + "[distinct(a), x in a, y in a, x < y, 'distinct(x, y)']")
    assert min(min(v.n, v.m) for v in found) > 490
    found = _full(text + "x in a or y in a")
    assert {v.m for v in found} == {500} and {x in v.a for v in found for x in v.x} == {False, True}
    entries = (
        "{add: {line: x, when: x not in bag, then: bag += x}, cut: {line: y, when: y in bag, then: bag -= y}}"
    )
    found = _full(text.replace("line: x y", f"state: {{bag: set}}, one_of: {entries}") + "[x in a, y in a]")
    assert max(v.m for v in found) == 500


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (NUMBERS + "x in n", "'n' is one value here"),
        (NUMBERS + "x in a + 1", "name of a set or of a column"),
        (NAMES + "n in a", "both be integers, or both strings"),
        (LISTS % "{range: 0..1, decimals: 1}" + "x in a", "both be integers"),
        (NUMBERS.replace("line: x y", "one_of: {p: x, q: {line: y, when: y in x}}") + "n > 0", "use a set"),
        (NUMBERS + "max_letter(a) < 2", "needs a string"),
        (NUMBERS + "[distinct(x), x in a, m > n]", "no room"),
        (NAMES + "[distinct(x), x in a, m > n]", "no room"),
        (LETTERS + "max_letter(s) > 27", "no room"),
    ],
)
def test_a_slip_is_refused(text, said):
    with pytest.raises(SpecError, match=said):
        draw(parse_spec(text.encode()).input, 1)


@pytest.mark.parametrize("text", [NUMBERS, NAMES])
def test_shrinking_keeps_the_rule(text):
    fmt = parse_spec((text + "[x in a, y in a, x != y]").encode()).input
    found = shrink(fmt, draw(fmt, 1, "small", "uniform").data, lambda data: data.count(b"\n") > 2)
    assert found.data.startswith(b"2 1\n")


def test_show_audit_and_export(tk, write, tmp_path):
    write("validators/all.yaml", NAMES.replace("500", "9") + "[x in a, max_letter(y) <= n]")
    write("reference/all/solution.py", "print(len(set(open(0, 'rb').read().split())))\n")
    assert "x in a" in tk("show", "all").out
    assert tk("gen", "all", "--count", 8, "--jobs", 1, "--effort", 0).code == 0
    assert '"findings"' in tk("audit", "all", "--json", "--effort", 0).out
    assert tk("export", "all", "--format", "kattis-2025", "--out", "package").code == 0
    (script,) = (tmp_path / "package").rglob("input_validators/**/*.py")
    for last, code in (("bo ab", 42), ("b ab", 43), ("bo ac", 43)):
        data = f"2 1\nal bo\n{last}\n".encode()
        assert (
            subprocess.run([sys.executable, "-I", "-S", script], input=data, check=False).returncode == code
        )


@pytest.mark.parametrize("rule", ["'joshua' in a", "count(a, 'joshua') == 1"])
def test_a_named_word_is_among_the_strings(rule):
    assert {v.n for v in _full(NAMES + f'[distinct(a), x in a, "{rule}"]')} == {500}


@pytest.mark.parametrize("rule", ["== '.'", "!= '#'"])
def test_different_free_cells_fill_their_grid(rule):
    found = _full(f"""input: [h w q, {{repeat: h, line: row}}, {{repeat: q, line: y x}}]
values: {{h w: 1..9, q: 0..999, row: {{chars: ".#", length: w}}, y: 1..h, x: 1..w}}
require: ["row[y][x] {rule}", "distinct(y, x)", "count(row, '#') >= 2"]""")
    assert {v.q for v in found} == {79}


def test_any_great_bound_is_a_bound():
    spec = parse_spec(b"input: [h]\nvalues: {h: 1..10^1000}")
    assert [validate(spec, b"%d\n" % h).ok for h in (10**1000, 10**1000 + 1)] == [True, False]


@pytest.mark.parametrize(
    "rule", ["at > 2 or s[1] == 'a'", "count(s, 'a') <= at", "count_distinct(s) <= at", "max_letter(s) <= at"]
)
def test_a_string_may_feed_the_counter_that_limits_it(rule):
    spec = parse_spec(
        f"""input: [n, {{repeat: n, line: s, state: {{at: 1}}, then: "at += count(s, 'b')",
  require: "{rule}"}}]
values: {{n: 2..3, s: {{chars: ab, length: 2}}}}""".encode()
    )
    assert validate(spec, draw(spec.input, 1, "full").data).ok


@pytest.mark.parametrize("rule", ["1..1e9", "{chars: a-z, length: 1..9}"])
def test_members_of_a_column_that_is_read_later(rule):
    text = f"input: [m, 'x[m]', n, 'a[n]']\nvalues: {{n m: 1..500, x a: {rule}}}\nrequire: "
    assert {(v.n, v.m) for v in _full(text + "[x in a, distinct(x), distinct(a)]")} == {(500, 500)}
