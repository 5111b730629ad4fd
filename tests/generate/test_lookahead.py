"""Solving the rules is held to its plain twin: every input of the bare format, sifted by the validator."""

from functools import cache

import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import SCALES, draw
from setterkit.generate.exhaust import Enumeration
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import is_valid

# Each format, with what has one value in it, and its columns.
FORMATS = [
    ("input: [a b c]\nvalues: {a: -2..2, b: 0..3, c: a..3}", "a b c", ""),
    ("input: [n k, 'a[i=1..n]']\nvalues: {n: 0..3, k: -1..1, a: 0..2}", "n k a i a[1] a[n] a[i-1]", "a"),
    (
        "input: [n, {repeat: i=1..n, line: x y}]\nvalues: {n: 1..2, x: -1..1, y: x..2}",
        "n x y i y[i-1]",
        "x y",
    ),
    ("input: [n, 'a[n]', 'b[n]', k]\nvalues: {n: 1..2, a: 1..2, b: 1..3, k: 1..3}", "n a b k", "a b"),
    ("input: [t, {repeat: t, lines: [n, 'a[n]']}]\nvalues: {t: 1..2, n: 0..2, a: 1..2}", "t n a", "n a"),
    (
        "input: [n, {repeat: n, one_of: {1: x, 2: y}}]\nvalues: {n: 1..3, x: 0..1, y: 1..n}",
        "n x count(kind==1)",
        "x y",
    ),
    (
        "input: [n, {repeat: n, line: S}]\nvalues: {n: 1..2, S: {chars: ab, length: 1..2}}",
        "n len(S) count(S,'a') count_distinct(S)",
        "len(S)",
    ),
    (
        "input: [n, {repeat: n, state: {s: 0}, line: x, then: s += x}]\nvalues: {n: 1..3, x: -1..2}",
        "n x s",
        "x",
    ),
    ("input: [x y]\nvalues: {x: {range: -1..0.5, decimals: 1}, y: -2..2}", "x y", ""),
]
OF_COLUMNS = (
    "sum({})",
    "min({})",
    "max({})",
    "first({})",
    "last({})",
    "len({})",
    "count_distinct({})",
    "count({} > 0)",
    "sum({0}*{0})",
)
SHAPES = (
    "distinct({})",
    "increasing({})",
    "nonincreasing({})",
    "permutation({})",
    "distinct(concat({}, {}))",
    "distinct({}, {})",
)
FORMS = (
    "{}",
    "{}",
    "{}",
    "{} + {}",
    "{} - {}",
    "{} * {}",
    "2 * {}",
    "{} % 2",
    "{} // 2",
    "{} / 2",
    "abs({} - {})",
    "min({}, {})",
    "max({}, {})",
    "{}^2",
)


def condition(rng, singles, columns):
    def value():
        if columns and rng.chance(0.4):
            return rng.choice(OF_COLUMNS).format(rng.choice(columns))
        return rng.choice(singles) if rng.chance(0.75) else rng.integer(0, 4)

    def comparison():
        left, right = (
            rng.choice(FORMS).format(value(), value()),
            value() if rng.chance(0.5) else rng.integer(0, 4),
        )
        return f"{left} {rng.choice(('<', '<=', '==', '!=', '>', '>='))} {right}"

    if columns and rng.chance(0.2):
        return rng.choice(SHAPES).format(*rng.shuffled(columns * 2 if len(columns) < 2 else columns))
    if not columns and rng.chance(0.3):
        return f"distinct({', '.join(singles)})"
    return f"{comparison()} or {comparison()}" if rng.chance(0.15) else comparison()


def described(seed):
    """A bare format, the same with random conditions, and their text."""
    rng = Source(seed)
    bare, singles, columns = FORMATS[seed % len(FORMATS)]
    while True:
        rules = [condition(rng, singles.split(), columns.split()) for _ in range(rng.integer(1, 3))]
        try:
            return bare, parse_spec(f"{bare}\nrequire: {rules!r}".encode()).input, rules
        except SpecError:
            continue


@cache
def every_input(bare):
    return list(Enumeration(blueprint_of(parse_spec(bare.encode()).input), 10**5))


@pytest.mark.parametrize("seed", [*range(36), 46, 59, 85, 145, 248])
def test_solving_loses_no_input(seed):
    bare, fmt, rules = described(seed)
    valid = {data for data in every_input(bare) if is_valid(fmt, data)}
    try:
        listing = Enumeration(blueprint_of(fmt), 10**5)
    except SpecError:
        assert not valid, rules
        return
    assert valid <= set(listing), rules
    assert listing.complete
    drawn = draw(fmt, seed, SCALES[seed // len(FORMATS) % len(SCALES)]) if valid else None
    assert drawn is None or drawn.data in valid, rules
