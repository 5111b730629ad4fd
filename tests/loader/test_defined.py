"""A division by zero, or a bound with no value, makes an input invalid for every engine."""

import itertools

import pytest

from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_output, read_values, validate

ROWS = "input: [n, {repeat: i=1..n, line: a b}]\nvalues: {n: 1..60, a b: 0..9}\n"
ARRAY = "input: [n k, 'a[n]', x]\nvalues: {n k: 0..9, a: 1..9, x: '%s'}"


def judged(description, text):
    spec, data = parse_spec(description.encode()), f"{text}|".replace("|", "\n").encode()
    plain = validate(spec, data, fast=False)
    assert plain == validate(spec, data, fast=True)
    return plain


@pytest.mark.parametrize(
    ("description", "text", "line", "message"),
    [
        (ROWS + "require: a // b <= 2", "2|1 1|9 0", 3, "b: 'a // b <= 2' divides by zero: b is 0"),
        (ROWS + "require: a // b >= 2", "1|9 0", 2, "divides by zero: b is 0"),
        (ROWS + "require: a % b == 0", "1|0 0", 2, "divides by zero: b is 0"),
        (ROWS + "require: sum(a // b) >= 99", "2|9 0|1 1", 2, "divides by zero: b is 0"),
        (ROWS + "require: n // sum(b) >= 1", "1|9 0", 2, "divides by zero: sum(b) is 0"),
        (ROWS + "require: a[i-1] % b == 0", "2|1 0|1 0", 3, "divides by zero"),
        (ROWS + "require: n == 1 or sum(a // b) < 9", "2|1 0|1 1", 3, "divides by zero"),
        (ARRAY % "1..n // k", "1 0|5|1", 1, "'n//k' divides by zero: k is 0"),
        ("input: [n k, 'a[n // k]']\nvalues: {n k a: 0..9}", "1 0|", 1, "divides by zero"),
        (ROWS.replace("a b}", "a b, state: {c: 0}, then: c += a // b}"), "1|1 0", 2, "divides by zero"),
        (ARRAY % "1..max(a)", "0 0||7", 3, "the bound max(a) of x has no value: len(a) is 0"),
        (ARRAY % "1..a[k]", "1 2|5|7", 1, "the bound a[k] of x has no value"),
        (ARRAY % "1..a[k]", "1 0|5|7", 1, "the bound a[k] of x has no value"),
    ],
)
def test_the_one_fault_says_so(description, text, line, message):
    (fault,) = judged(description, text).problems
    assert fault.code == ("no-bound" if "bound" in message else "division-by-zero")
    assert message in fault.message
    assert fault.line == line


@pytest.mark.parametrize(
    ("description", "text"),
    [
        (ROWS + "require: a[i-1] % b == 0", "2|4 0|1 2"),
        (ROWS + "require: a % b[i-1] == 0", "2|5 2|4 0"),
        (ROWS + "require: n == 1 or sum(a // b) < 9", "1|1 0"),
        ("input: [n, 'a[n]', 'b[i=1..n]']\nvalues: {n a: 1..9, b: '1..a[i-1]'}", "2|3 3|9 3"),
        (ARRAY % "1..a[k]", "2 2|1 5|5"),
    ],
)
def test_still_valid(description, text):
    assert judged(description, text).ok


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("b == 0 or a // b < 3", lambda a, b: b == 0 or a // b < 3),
        ("a // b < 3 or b == 0", lambda a, b: b == 0 or a // b < 3),
        ("a > 2 or a // b < 1", lambda a, b: a > 2 or (b and a // b < 1)),
        ("not (b > 0 and a // b > 1)", lambda a, b: not (b > 0 and a // b > 1)),
        ("not (a > 0 and a // b > 1)", lambda a, b: a == 0 or (b and a // b <= 1)),
        ("a % b == 0 or b % a == 0", lambda a, b: (b and a % b == 0) or (a and b % a == 0)),
        ("b != 0 and a // b < 3", lambda a, b: b and a // b < 3),
    ],
)
def test_a_side_that_decides_spares_the_other(rule, holds):
    for a, b in itertools.product(range(4), repeat=2):
        assert judged(f"{ROWS}require: {rule}", f"1|{a} {b}").ok == bool(holds(a, b)), (a, b)


def test_a_subtask_whose_rule_has_no_value_lacks_the_test():
    subtasks = "subtasks: {ratio: {require: a // b <= 2}, all: {}}"
    assert [judged(ROWS + subtasks, f"1|1 {b}").subtasks for b in (0, 1)] == [("all",), ("ratio", "all")]
    bound = ARRAY % "1..9" + "\nsubtasks: {low: {values: {x: ..max(a)}}}"
    assert [judged(bound, text).subtasks for text in ("0 0||1", "1 0|1|1")] == [(), ("low",)]


@pytest.mark.parametrize("rule", ["a // b <= 2", "sum(a % b) <= 99"])
def test_the_generator_and_the_shrinker_keep_the_divisor_from_zero(rule):
    fmt = parse_spec(f"{ROWS}require: {rule}".encode()).input
    for family in ("low", "uniform"):
        drawn = draw(fmt, 1, "full", family)
        values = read_values(fmt, drawn.data)
        assert values.n == 60
        assert 0 not in values.b
    assert shrink(fmt, drawn.data, lambda data: True).data == b"1\n0 1\n"


def test_the_generator_gives_a_bound_its_value():
    fmt = parse_spec((ARRAY % "1..a[k]").encode()).input
    assert draw(fmt, 1, "least", "low").data == b"1 1\n1\n1\n"


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("y", "rule", "refused"),
    [
        ("0..9", "y == n // k", True),
        ("0..9", "y == sum(a // k)", True),
        ("0..9", "y <= a[n // k + 1]", True),
        ("0..n // k", "y < 5", True),
        ("0..9", "k == 0 or y == n // k", False),
        ("0..9", "k == 0 or y == sum(a // k)", False),
    ],
)
def test_an_output_may_not_divide_by_a_zero_of_the_input(y, rule, refused, fast):
    values = f"values: {{n k a: 0..9, y: '{y}'}}"
    spec = parse_spec(f"input: [n k, 'a[n]']\noutput: [y]\n{values}\nrequire: {rule}".encode())
    assert not read_output(spec, b"1 2\n1\n", b"0\n", fast).faults
    faults = read_output(spec, b"1 0\n1\n", b"0\n", fast).faults
    assert [fault.code for fault in faults] == ["division-by-zero"] * refused
