"""The NumPy path says what the plain reader says, on good and on damaged input."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats import DESCRIPTIONS, attempts, damaged, spec_of
from setterkit.spec.load import parse_spec
from setterkit.text import source
from setterkit.text.convert import table_of, values_of
from setterkit.text.format import format_table
from setterkit.text.values import format_values
from setterkit.validate import batch
from setterkit.validate.api import read_table, read_values, repair, validate


def both(spec, data):
    plain, fast = validate(spec, data, fast=False), validate(spec, data, fast=True)
    if any(fault.code.startswith("graph") for fault in plain.problems):
        # Of several faulty graphs in a file, each path may name another.
        assert not fast.ok, data
    else:
        assert plain == fast == validate(spec, data), data
    return plain


@pytest.mark.parametrize("name", DESCRIPTIONS)
@pytest.mark.parametrize(("window", "block"), [(1 << 18, 1 << 19), (37, 5)])
def test_same_verdict_and_faults(name, window, block, monkeypatch):
    monkeypatch.setattr(batch, "WINDOW", window)
    monkeypatch.setattr(source, "BLOCK", block)
    rng, verdicts = random.Random(window), set()
    for data in attempts(name, 60, window):
        verdicts.add(both(spec_of(name), data).ok)
        verdicts.add(both(spec_of(name), damaged(data, rng)).ok)
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_parse_and_format_are_inverses(name, monkeypatch):
    monkeypatch.setattr("setterkit.text.format._FEW", 1)
    spec = spec_of(name)
    valid = [data for data in attempts(name, 60) if validate(spec, data).ok]
    assert valid
    for data in valid:
        values, table = read_values(spec.input, data), read_table(spec.input, data)
        assert format_values(spec.input, values) == data
        assert format_table(table) == data
        assert values_of(table_of(spec.input, values)) == values


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_repair_is_valid_and_a_valid_file_is_left_alone(name):
    spec, rng = spec_of(name), random.Random(1)
    for data in attempts(name, 40):
        for candidate in (data, damaged(data, rng)):
            result = repair(spec, candidate)
            assert result.validation.ok == (result.data == candidate)
            assert result.data is None or validate(spec, result.data).ok


WIDE = parse_spec(b"input: [n, 'a[n]']\nvalues: {n: 1..99, a: -1e19..2^64}")
NEAR = st.sampled_from([0, *(10**k for k in (1, 2, 7, 8, 15, 16, 17, 18, 19)), 2**63, 2**64])
NUMBER = st.builds(
    lambda near, step, sign: sign * (near + step), NEAR, st.integers(-2, 2), st.sampled_from([1, -1])
)


@settings(max_examples=150)
@given(st.lists(NUMBER, min_size=1, max_size=60))
def test_numbers_at_the_edges_of_words_and_of_64_bits(numbers):
    data = f"{len(numbers)}\n{' '.join(map(str, numbers))}\n".encode()
    fits = all(-(10**19) <= number <= 2**64 for number in numbers)
    assert both(WIDE, data).ok == fits
    assert format_table(table_of(WIDE.input, {"a": numbers})) == data
    assert not fits or read_table(WIDE.input, data).columns[1].tolist() == numbers


@pytest.mark.parametrize(
    "words", ["tree", "forest", "simple", "connected", "simple directed", "dag", "bipartite"]
)
def test_graphs(words):
    spec = parse_spec(
        (
            f"input: [n m, {{repeat: m, line: u v, graph: {words}}}]\nvalues: "
            f"{{n: 1..40, m: 0..50, u v: 1..n}}"
        ).encode()
    )
    rng, verdicts = random.Random(words), set()
    for _ in range(120):
        n = rng.choice([1, 2, 3, 5, 9, 30])
        edges = [
            (rng.randint(1, v - 1), v)[:: rng.choice([1, 1, 1, -1])]
            for v in range(2, n + 1)
            if rng.random() < 0.95
        ]
        edges += [(rng.randint(1, n), rng.randint(1, n)) for _ in range(rng.choice([0, 0, 1, 3]))]
        rng.shuffle(edges)
        data = "".join(f"{a} {b}\n" for a, b in [(n, len(edges)), *edges]).encode()
        result = validate(spec, data, fast=False)
        assert result == validate(spec, data, fast=True), data
        verdicts.add(result.ok)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "size", [*range(4094, 4098), *range(65535, 65538), (1 << 18) - 1, 1 << 19, (1 << 19) + 1]
)
def test_a_line_may_end_anywhere_in_a_buffer(size):
    spec = parse_spec(b"input: [s, t]\nvalues: {s t: {chars: q, length: 1..1e6}}")
    assert both(spec, b"q" * (size - 1) + b"\nq\n").ok
    assert [fault.code for fault in both(spec, b"q" * (size - 1) + b"\r\nq\n").problems] == ["crlf"]


@pytest.mark.parametrize("low", [0, -(2**31) - 2, 2**32 - 2, 2**62, 2**70])
@pytest.mark.parametrize("span", [4, 2**33])
def test_graphs_whose_nodes_pass_32_and_64_bits(low, span):
    rule = f"{{m: 0..9, u v: {low}..{low + span}}}"
    spec = parse_spec(f"input: [m, {{repeat: m, line: u v, graph: forest}}]\nvalues: {rule}".encode())
    for last, ok in ((3, True), (0, False)):
        edges = [(0, 1), (1, span), (span, last)]
        data = "3\n" + "".join(f"{low + u} {low + v}\n" for u, v in edges)
        assert validate(spec, data.encode(), fast=True) == validate(spec, data.encode(), fast=False)
        assert validate(spec, data.encode(), fast=True).ok == ok
