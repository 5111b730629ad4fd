"""A rule that says nothing of any input is refused, with a way to write what was meant."""

import pytest

from setterkit.base.errors import SpecError
from setterkit.loader.problem import parse_spec

PROBLEM = """
input:
  - n k s t
  - a[i=1..n]
  - z[j=0..n-1]
  - {repeat: n, line: c}
  - {until: 0, repeat: 1..5, line: u}
  - {repeat: n, one_of: {push: x, pop: ""}}
values: {n: 1..9, k: 1..n, s: {chars: 0-9, length: 1..9}, t: {chars: ab, length: n},
  c: {chars: c., length: 1}, a z u x: 1..9}
"""


def load(rule):
    return parse_spec(f'{PROBLEM}require: ["{rule}"]'.encode())


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        *((f"s[{at}] != '0'", "the first is s[1]") for at in ("0", "-1", "10", "len(s) + 1", "1 - k")),
        ("t[n + 1] == 'a'", "the last is last(t)"),
        *((f"a[{at}] > 1", "a[1] to a[n]") for at in ("0", "-1", "n + 1", "10", "n + k", "len(a) + 1")),
        *((f"a[{at}] > a[i]", "a[1] to a[n]") for at in ("i + n", "i - n", "2 * n + 1", "k - n")),
        ("z[n] > 1", "z[0] to z[n-1]"),
        ("u[6] > 1", "u[1] to u[5]"),
        ("n == 1 or sum(a + a[0]) < 9", "always outside 'a'"),
        ("count(c, c) <= 3", "count(c, 'c'); for the number of values, write len(c)"),
        ("a[i] <= a[i]", "with itself"),
        ("count(a == a) > 1", "with itself"),
        ("count(c, 'x') <= 3", "never holds 'x'"),
        ("t != 'abc'", "never holds 'c'"),
        ("s[1] != '00'", "one character is never '00'"),
        ("count(kind, 'psuh') <= 3", "did you mean 'push'"),
        ("1 < 2", "always true"),
    ],
)
def test_refused(rule, said):
    with pytest.raises(SpecError) as caught:
        load(rule)
    assert said in f"{caught.value} {caught.value.hint}"
    assert caught.value.line == 11


@pytest.mark.parametrize(
    "rule",
    [
        *(f"a[{at}] > 1" for at in ("1", "n", "9", "k", "k + 1", "2 * n - 1", "n - k", "i - 1", "i + 8")),
        *("z[0] > 1", "u[5] > 1", "s[9] != '0'", "s[len(s)] != '0'", "t[n] == 'a'"),
        *("count(c, 'c') <= 3", "count(kind, 'pop') <= 3", "count(a, a[1]) == 1", "t != 'ab'"),
    ],
)
def test_a_rule_that_can_apply_is_taken(rule):
    assert load(rule).input.conditions


def test_a_subtask_may_leave_a_rule_nothing_to_do():
    narrow = 'subtasks: {one: {values: {n: 1, t: {chars: a}}}}\nrequire: ["a[2] > 1", "t[1] != \'b\'"]'
    assert parse_spec(f"{PROBLEM}{narrow}".encode()).subtasks


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("a z u x: 1..9", "a z u: 1..9, x: '1..a[0]'", "always outside"),
        ("{repeat: n, line: c}", "{repeat: 'a[n + 1]', line: c}", "always outside"),
        ("line: c}", "line: c, require: distinct(c)}", "around the repeat"),
        ("values:", "subtasks: {one: {require: 'a[0] == 1'}}\nvalues:", "always outside"),
    ],
)
def test_refused_wherever_it_stands(old, new, said):
    with pytest.raises(SpecError) as caught:
        parse_spec(PROBLEM.replace(old, new).encode())
    assert said in f"{caught.value} {caught.value.hint}"
