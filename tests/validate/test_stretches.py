"""Long blocks are read by windows, and forgotten a stretch at a time where no rule needs a whole column."""

import random
from types import SimpleNamespace

import pytest

from setterkit.loader.problem import parse_spec
from setterkit.validate import pace
from setterkit.validate.api import validate
from setterkit.validate.fast import batch
from setterkit.validate.fast.kept import Kept
from setterkit.validate.plain.reader import PlainReader

ROUNDS = 600


def spec_of(block, rules=""):
    values = "n: 1..999, k: 0..9, x: -2^63..2^63, s: {chars: ab, length: 1..3}"
    return parse_spec(
        f"input: [n, {{repeat: n, lines: [k s, 'x[k]'], {block}}}]\nvalues: {{{values}}}\n{rules}".encode()
    )


def cases(rng, top=2**63):
    rows = [sorted(rng.sample(range(top - 50, top), rng.randint(0, 4))) for _ in range(ROUNDS)]
    return (f"{ROUNDS}\n" + "".join(f"{len(row)} ab\n{' '.join(map(str, row))}\n" for row in rows)).encode()


@pytest.fixture
def most_rows(monkeypatch):
    """The size of each table of kept rows that is made."""
    sizes, table = [0], Kept.table

    def measured(self, scopes):
        found = table(self, scopes)
        sizes.extend(map(len, found[0].columns.values()))
        return found

    monkeypatch.setattr(batch, "WINDOW", 300)
    monkeypatch.setattr(Kept, "table", measured)
    return sizes


@pytest.mark.parametrize(
    ("block", "rules", "ok", "whole"),
    [
        ("require: increasing(x)", "require: sum(k) <= 3000", True, False),
        ("require: sum(x) < 2^64", "", False, False),
        ("", "require: ['sum(x) > 2^70', 'sum(x * x) > 2^130', 'first(s) == last(s)']", True, False),
        ("", "require: ['sum(x) < 2^70', 'max(x) - min(x) < 40', 'len(x) < 9']", False, False),
        ("", "require: ['nondecreasing(s)', 'nondecreasing(x)']", False, False),
        ("state: {c: 0}, then: c += k, require: c < 900", "", False, False),
        ("state: {c: 1}, then: c = (c * 3 + k) % 1009, require: c < 990", "", False, False),
        ("", "require: distinct(x)", False, True),
        ("", "require: k <= max(k)", True, True),
    ],
)
def test_only_a_rule_on_a_whole_column_keeps_it(block, rules, ok, whole, most_rows):
    spec, data = spec_of(block, rules), cases(random.Random(3))
    found = validate(spec, data, fast=True)
    assert found == validate(spec, data, fast=False)
    assert (found.ok, max(most_rows) >= ROUNDS) == (ok, whole)


@pytest.mark.parametrize(
    ("body", "values", "text"),
    [
        ("line: s", "s: {text: 0..9}", "a  b c\n\n"),
        ("line: k s", "k: 1..2, s: {pattern: 'a+ b', length: 1..9}", "1 aa b\n2 a b\n"),
        ("line: s", "s: {digits: 1..30, signed: true}", f"0\n-{10**29}\n"),
        ("lines: [{until: END, repeat: 0..5, line: k}]", "k: 1..2", "1\n2\nEND\nEND\n"),
        ("lines: [k, {repeat: k, lines: [m, {repeat: m, line: x}]}]", "k m x: 0..5", "2\n1\n5\n0\n0\n"),
        ("lines: ['k x[k] m', {repeat: m, line: y}]", "k m x y: 0..5", "2 5 5 1\n4\n0 0\n"),
        ("lines: ['k[2]', 'x[sum(k)]']", "k x: 0..5", "1 2\n5 5 5\n0 0\n\n"),
        ("one_of: {a: k, b: {lines: [m, 'x[m]']}}", "k m x: 0..5", "b 2\n1 1\na 3\n"),
    ],
)
def test_the_plain_reader_is_left_next_to_nothing(body, values, text, monkeypatch):
    spec = parse_spec(f"input: [n, {{repeat: n, {body}}}]\nvalues: {{n: 1..999, {values}}}".encode())
    read, accept = [], PlainReader.accept
    monkeypatch.setattr(PlainReader, "accept", lambda *args: read.append(1) or accept(*args))
    assert validate(spec, f"{ROUNDS}\n{text * (ROUNDS // 2)}".encode(), fast=True).ok
    assert len(read) < 10


@pytest.mark.parametrize(
    ("block", "text", "rounds", "windows"),
    [
        ("repeat: 900, lines: [n, 'x[n]'], require: nondecreasing(x)", f"60\n{'7 ' * 59}7\n", 900, True),
        ("until: eof, repeat: 0..1e5, line: n x", "1 2\n", 30_000, True),
        ("until: eof, repeat: 0..1e5, line: n x", "1 2\n", 1000, False),
    ],
    ids=["medium arrays", "many lines", "few lines"],
)
def test_numpy_is_taken_up_early_or_not_at_all(block, text, rounds, windows, monkeypatch):
    monkeypatch.setattr(pace, "sys", SimpleNamespace(modules={}))
    monkeypatch.setattr(pace, "_work", 0)
    spec = parse_spec(f"input: [{{{block}}}]\nvalues: {{n x: 1..99}}".encode())
    assert validate(spec, (text * rounds).encode()).ok
    assert pace._work < 400 if windows else pace._work == rounds
