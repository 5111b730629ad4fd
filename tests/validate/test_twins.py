"""The NumPy path says what the plain reader says, on good and on damaged input."""

import random
import re
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from formats import DESCRIPTIONS, attempt, attempts, damaged, spec_of
from random_formats import random_spec
from setterkit.base import text_stream as source
from setterkit.columns import connectivity
from setterkit.columns.convert import table_of, values_of
from setterkit.columns.format import format_table
from setterkit.loader.problem import parse_spec
from setterkit.model.values import format_values
from setterkit.validate import pace
from setterkit.validate.api import read_output, read_table, read_values, repair, validate
from setterkit.validate.fast import batch
from setterkit.validate.fast import rules as fast_rules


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


@pytest.mark.parametrize("seed", range(8))
def test_same_verdict_and_faults_in_random_formats(seed, monkeypatch):
    monkeypatch.setattr(fast_rules, "_FEW", 1)
    monkeypatch.setattr(pace, "FEW", 1)
    monkeypatch.setattr(pace, "_WORTH_NUMPY", 1 << 60)
    monkeypatch.setattr(pace, "sys", SimpleNamespace(modules={}))  # so that the shortcuts are taken
    rng, verdicts = random.Random(seed), set()
    for number in range(6):
        spec = random_spec(f"{seed} {number}")
        for window in (1 << 18, 1 << 18, 100, 9, 1):
            monkeypatch.setattr(batch, "WINDOW", window)
            data = attempt(spec.input, rng)
            lines = data.split(b"\n")
            lines[rng.randrange(len(lines))] = rng.choice([b"", b" ", b"0", b"0  0", b"END", *lines[:3]])
            verdicts |= {both(spec, data).ok, both(spec, b"\n".join(lines)).ok}
    assert verdicts == {True, False}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_parse_and_format_are_inverses(name, monkeypatch):
    monkeypatch.setattr("setterkit.columns.format.FEW", 1)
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


@pytest.mark.parametrize(
    ("description", "good", "bad"),
    [
        ("[n m, {repeat: n, lines: [{repeat: m, line: x}]}, y]", "2 0|5", "2 0|5|6|7"),
        ("[n, {repeat: n, one_of: {1: x, 2: 'm y[len(x) + m]'}}]", "2|1 5|2 1 7", "2|1 5|2 1 7 7"),
        (
            "['x[2]', {repeat: 2, line: n m y, state: {c: len(x)}, then: c *= 2, require: n == c}]",
            "1 1|2 0 0|4 0 0",
            "1 1|2 0 0|3 0 0",
        ),
        (
            "[{repeat: 3, line: x m},"
            " {repeat: 1, line: n y, state: {c: sum(x)}, then: c *= 2, require: n == c}]",
            "1 0|2 0|3 0|6 0",
            "1 0|2 0|3 0|5 0",
        ),
        ("[{until: 0, repeat: 1..9, lines: [n, 'x[n]', m y]}]", "1|0|1 1|1|0|2 2|0", "1|0|1 1|0|0|2 2|0"),
    ],
)
def test_odd_formats(description, good, bad, monkeypatch):
    monkeypatch.setattr(batch, "WINDOW", 1)
    spec = parse_spec(f"input: {description}\nvalues: {{n m x y: 0..9}}".encode())
    assert [both(spec, f"{text}|".replace("|", "\n").encode()).ok for text in (good, bad)] == [True, False]


def test_line_ends_after_the_last_fault_are_reported_whatever_the_look_ahead(monkeypatch):
    monkeypatch.setattr(source, "BLOCK", 5)
    faults = both(spec_of("ragged"), b"4\nc -20\n2 2 3 3\r 20\n1 2 1 10\n").problems
    assert [fault.code for fault in faults] == ["not-a-number", "lone-cr"]


@pytest.mark.parametrize("back", [None, (300, 1), (200, 150), (7, 7)])
def test_a_dag_that_is_one_long_path(back):
    spec = parse_spec(b"input: [m, {repeat: m, line: u v, graph: dag}]\nvalues: {m u v: 1..400}")
    names = random.Random(1).sample(range(1, 401), 301)
    edges = [(at, at + 1) for at in range(1, 300)] + [back or (1, 300)]
    data = ("300\n" + "".join(f"{names[u]} {names[v]}\n" for u, v in edges)).encode()
    assert validate(spec, data, fast=True) == validate(spec, data, fast=False)
    assert validate(spec, data, fast=True).ok == (back is None)


@pytest.mark.parametrize("at", [0, 499, 500, 501, 1200, 1999, 2001, None])
def test_a_long_string_leaves_its_pattern_where_it_first_must(at):
    spec = parse_spec(b"input: [s]\nvalues: {s: {pattern: '(ab)*c*[]^-]d', length: 1..1e4}}")
    text = "ab" * 400 + "c" * 1200 + "^d"
    text = text if at is None else text[:at] + "d]"[text[at] == "d"] + text[at + 1 :]
    faults = [(fault.code, fault.column) for fault in both(spec, f"{text}\n".encode()).problems]
    assert faults == ([] if at is None else [("pattern", at + 1)])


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
def test_graphs(words, monkeypatch):
    monkeypatch.setattr(connectivity, "_BLOCK", 4)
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


@pytest.mark.parametrize("window", [1 << 18, 23])
@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("line: 'b[n]'", lambda n: "1 " * (n - 1) + f"{n}\n"),
        ("line: b w", lambda n: f"{n} {'x' * n}\n"),
        ("lines: [{repeat: n, line: b}]", lambda n: f"{n}\n" * n),
        ("lines: [b, {until: 0, line: c}]", lambda n: f"{n}\n" + "1\n" * (n - 1) + "0\n"),
    ],
)
def test_an_output_that_takes_values_from_each_case(output, answer, window, monkeypatch):
    monkeypatch.setattr(batch, "WINDOW", window)
    rules = {"b": "1..n", "c": "1..n", "w": "{chars: x, length: len(s)}"}
    used = ", ".join(f"{name}: {rule}" for name, rule in rules.items() if re.search(rf"\b{name}\b", output))
    spec = parse_spec(
        f"input: [t, {{repeat: t, line: n s}}]\noutput: [{{repeat: t, {output}}}]\n"
        f"values: {{t n: 1..99, s: {{chars: a, length: n}}, {used}}}".encode()
    )
    rng = random.Random(output)
    sizes = [rng.randint(1, 5) for _ in range(30)]
    given = ("30\n" + "".join(f"{n} {'a' * n}\n" for n in sizes)).encode()
    for wrong in (None, 0, 17, 29):
        text = "".join(answer(n + (at == wrong)) for at, n in enumerate(sizes)).encode()
        plain, fast = (read_output(spec, given, text, fast) for fast in (False, True))
        assert (plain.faults, plain.values) == (fast.faults, fast.values)
        assert plain.integer_tokens == fast.integer_tokens
        assert bool(plain.faults) == (wrong is not None)
