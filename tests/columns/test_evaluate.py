"""Random expressions have the same value on columns as row by row, and lie within their intervals."""

import random
from fractions import Fraction

import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.convert import table_of
from setterkit.columns.evaluate import evaluate, holds
from setterkit.loader.problem import parse_spec
from setterkit.model.expr import fields_in
from setterkit.model.intervals import interval
from setterkit.model.scalar import compile_expr
from setterkit.model.values import flatten

DESCRIPTION = """
input:
  - k
  - repeat: 3
    lines: [n s, "a[i=1..n]", "b[n]", {repeat: n, line: x w}]
values: {k: -3..3, n: 0..3, s w: {chars: ab, length: 1..3},
  a: -2^63..2^63, b: 0..4, x: {range: -9..9, decimals: 2}}
require: ["%s"]
"""
ATOMS = [
    "k",
    "n",
    "a",
    "b",
    "x",
    "i",
    "2",
    "0.5",
    "2^62",
    "len(s)",
    "count(w, 'a')",
    "a[b]",
    "b[i-1]",
    "x[1]",
]
FORMS = [
    *(f"(@ {sign} @)" for sign in ("+", "-", "*", "//", "%", "<", "==", ">=")),
    *(f"{name}(@)" for name in ("sum", "min", "max", "first", "last", "abs", "count_distinct", "-", "len")),
    *(
        "min(@, @)",
        "gcd(@, @)",
        "(@)^2",
        "2^b",
        "(@ / 3)",
        "sum(concat(@, @))",
        "count(@ > 0)",
        "(first(w) < s)",
    ),
    *("(@ > 0 or @ < 1)", "(@ > 0 and not @ < 1)", "increasing(@)", "distinct(@, @)", "permutation(@)"),
    *("(s[b] == 'a')", "prime(b)", "distinct(w)", "nondecreasing(concat(@, @))", "total_length(w)"),
    *("(w < s)", "(w == s)", "(w >= 'ab')", "increasing(w)", "count_distinct(w)"),
]


def expression(rng, depth):
    if not depth or rng.random() < 0.2:
        return rng.choice(ATOMS)
    first, *rest = rng.choice(FORMS).split("@")
    return first + "".join(expression(rng, depth - 1) + text for text in rest)


def values(rng):
    sizes = [rng.randint(0, 3) for _ in range(3)]
    big = rng.choice([[-1, 0, 1, 2, 3], [2**62, -(2**62), 2**63 - 1, -(2**63), 3], [2**63, 1]])
    words = ["a", "b", "ab", "bba"]
    picks = {"a": big, "b": range(5), "x": ["-8.25", "0.00", "1.00", "2.50"], "w": words}
    columns = {name: [rng.choices(options, k=n) for n in sizes] for name, options in picks.items()}
    return {"k": rng.randint(-3, 3), "s": rng.choices(words, k=3), **columns}


def compare(rng):
    """Returns whether the expression was a legal one."""
    text = f"{expression(rng, 3)} <= {expression(rng, 1)}"
    try:
        fmt = parse_spec((DESCRIPTION % text).encode()).input
    except SpecError:
        return False
    for condition in fmt.conditions:
        for drawn in (values(rng) for _ in range(3)):
            frame, table = flatten(fmt, drawn), table_of(fmt, drawn)
            for expr in (condition.test, *getattr(condition.test, "args", ())):
                plain = compile_expr(fmt, expr)
                expected = [plain(frame) for _ in frame.visit(fmt.path(condition.scope), fields_in(expr))]
                vector = evaluate(table, expr, condition.scope)
                found = [Fraction(value, vector.denominator) for value in vector.values.tolist()]
                missing = [False] * len(found) if vector.missing is None else vector.missing
                assert [None if gone else v for v, gone in zip(found, missing, strict=True)] == expected, (
                    text,
                    drawn,
                )
                assert holds(table, expr, condition.scope).tolist() == [
                    v is None or bool(v) for v in expected
                ]
                low, high = interval(fmt, expr)
                known = [v for v in expected if v is not None]
                assert all((low is None or low <= v) and (high is None or v <= high) for v in known), (
                    text,
                    drawn,
                )
    return True


@pytest.mark.parametrize("seed", range(3))
def test_columns_agree_with_rows(seed):
    rng = random.Random(seed)
    assert sum(compare(rng) for _ in range(80)) > 20
