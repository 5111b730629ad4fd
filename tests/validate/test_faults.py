"""Each cause is named at its place, and mended only where there is one reading."""

import re
from pathlib import Path

import pytest

from setterkit.loader.problem import parse_spec
from setterkit.validate.api import read_output, repair, validate

GRID = "input: [h w, {repeat: h, line: row}]\nvalues: {h w: 1..9, row: {chars: c., length: w}}"
ARRAY = "input: [n, 'a[n]']\nvalues: {n: 0..99, a: -9..9}"
REAL = "input: [x]\nvalues: {x: {range: -1e4..1e4, decimals: 0..3}}"
WORD = "input: [w]\nvalues: {w: {one_of: [Yes, No]}}"
G, A = b"1 3\nc..\n", b"2\n4 -6\n"


def one(rule):
    return f"input: [x]\nvalues: {{x: {rule}}}"


def edges(words, more=""):
    return f"input: [n m, {{repeat: m, line: u v, graph: {words}{more}}}]\nvalues: {{n m: 0..9, u v: 1..n}}"


STACK = """input: [q, {repeat: q, state: {size: 0},
  one_of: {+: {then: size += 1}, -: {when: size > 0, then: size -= 1}}}]
values: {q: 1..9}"""
UNTIL = "input: [{until: 0 0, repeat: 1..2, line: a b}]\nvalues: {a b: 0..9}"

CASES = [
    (GRID, b"\xef\xbb\xbf" + G, "bom", 1, 1, G),
    (GRID, G.decode().encode("utf-16"), "utf-16", 1, 1, None),
    (GRID, G.decode().encode("utf-32"), "utf-16", 1, 1, None),
    (GRID, "1 3\nс..\n".encode("cp1251"), "code-page", 2, 1, None),
    (GRID, "1 3\n.с.\n".encode("cp866"), "code-page", 2, 2, None),
    (GRID, G + b"\xd1", "code-page", 3, 1, None),
    (GRID, b"1 3\r\r\nc..\r\r\n", "crlf", 1, 4, G),
    (ARRAY, "2\n1\xa0234\n".encode(), "odd-space", 2, 2, None),
    (GRID, b"Rar!\x1a\x07\x00", "not-text", 1, 1, None),
    (GRID, b"PK\x03\x04....word/document.xml", "not-text", 1, 1, None),
    (GRID, b"1 3\r\nc..\r\n", "crlf", 1, 4, G),
    (GRID, b"1 3\rc..\r", "lone-cr", 1, 4, G),
    (GRID, b"1 3\nc..", "no-final-newline", 2, 4, G),
    (GRID, b"1 3\n\nc..\n", "blank-line", 2, 1, G),
    (GRID, G + b"\n", "blank-line", 3, 1, G),
    (GRID, b" " + G, "leading-space", 1, 1, G),
    (GRID, b"1 3\nc.. \n", "trailing-space", 2, 4, G),
    (ARRAY, b"2\n4  -6\n", "double-space", 2, 3, A),
    (ARRAY, b"2\n4" + b" " * 9000 + b"-6\n", "double-space", 2, 3, A),
    (ARRAY, b"2\n4\t-6\n", "tab", 2, 2, A),
    (ARRAY, "2\n4\xa0-6\n".encode(), "odd-space", 2, 2, A),
    (GRID, "1 3\nc\u200b..\n".encode(), "zero-width", 2, 2, G),
    (GRID, b"1 3 c..\n", "extra-value", 1, 5, None),
    (ARRAY, b"0\n", "no-final-newline", 2, 1, b"0\n\n"),
    (ARRAY, b"2\n4\n-6\n", "missing-value", 2, 2, None),
    (GRID, "Приклад 1\n\n".encode() + G, "not-a-number", 1, 1, None),
    (GRID, "1 4\n..сс\n".encode(), "look-alike", 2, 3, b"1 4\n..cc\n"),
    (GRID, "1 4\nc…\n".encode(), "typographic", 2, 2, b"1 4\nc...\n"),
    (ARRAY, "2\n4 −6\n".encode(), "typographic", 2, 3, A),
    (GRID, b"1 3\nC..\n", "letter-case", 2, 1, G),
    (WORD, b"YES\n", "letter-case", 1, 1, b"Yes\n"),
    (one("{chars: a-z, length: 5}"), b"Hello\n", "letter-case", 1, 1, None),
    (REAL, b"1,5\n", "decimal-comma", 1, 2, b"1.5\n"),
    (REAL, b"1,500\n", "decimal-comma", 1, 2, None),
    (ARRAY, b"2\n04 -6\n", "leading-zero", 2, 1, A),
    (ARRAY, b"2\n+4 -6\n", "number-form", 2, 1, A),
    (ARRAY, b"1\n-0\n", "number-form", 2, 1, b"1\n0\n"),
    (REAL, b".5\n", "number-form", 1, 1, b"0.5\n"),
    (ARRAY, b"1\n1_0\n", "not-a-number", 2, 1, None),
    (ARRAY, "1\n٣\n".encode(), "not-a-number", 2, 1, None),
    (REAL, b"1e3\n", "not-a-number", 1, 1, None),
    (REAL, b"nan\n", "not-a-number", 1, 1, None),
    (GRID, b"1 3\nc\x1b.\n", "bad-character", 2, 2, None),
    (WORD, b"Maybe\n", "not-listed", 1, 1, None),
    (one("{one_of: [1, 5]}"), b"3\n", "not-listed", 1, 1, None),
    (one("{pattern: 'a+b', length: 1..9}"), b"aba\n", "pattern", 1, 3, None),
    (ARRAY, b"2\n4 10\n", "range", 2, 3, None),
    (ARRAY, b"1\n" + b"9" * 50_000 + b"\n", "range", 2, 1, None),
    (REAL, b"10000.001\n", "range", 1, 1, None),
    (one("{digits: 1..3}"), b"-5\n", "range", 1, 1, None),
    (one("{range: 0..9, multiple_of: 3}"), b"4\n", "multiple", 1, 1, None),
    (one("{range: 0..9, not: 4}"), b"4\n", "excluded", 1, 1, None),
    (REAL, b"0.1234\n", "decimals", 1, 1, None),
    (GRID, b"1 3\nc.\n", "length", 2, 1, None),
    (ARRAY, b"2\n4\n", "missing-value", 2, 2, None),
    (ARRAY, b"2\n4 5 6\n", "extra-value", 2, 5, None),
    (ARRAY, b"2\n1 000\n5\n", "leading-zero", 2, 3, None),
    (GRID, b"2 3\nc..\n", "missing-line", 3, 1, None),
    (GRID, b"", "missing-line", 1, 1, None),
    (UNTIL, b"0 1\n", "missing-line", 2, 1, None),
    (UNTIL, b"0 1\n0 0\x1f\n", "not-listed", 2, 3, None),
    (UNTIL, b"0 1\n0\x1f0\n", "not-listed", 2, 1, None),
    (one("1..9"), b"3\n8\n", "extra-data", 2, 1, None),
    (GRID, G + b"\x1a", "extra-data", 3, 1, G),
    (UNTIL, b"0 1\n1 0\n1 1\n0 0\n", "rounds", 4, 1, None),
    (one("1..9"), b"1" * (5 << 20), "too-long", 1, 1, None),
    ("input: [n, 'a[n]', 'b[max(a)]']\nvalues: {n a b: 0..9}", b"0\n\n\n", "no-count", 3, 1, None),
    ("input: [n, 'a[n]', x]\nvalues: {n a: 0..9, x: 0..max(a)}", b"0\n\n1\n", "no-bound", 3, 1, None),
    (ARRAY + "\nrequire: n // a < 3", b"2\n4 0\n", "division-by-zero", 2, 3, None),
    (ARRAY + "\nrequire: distinct(a)", b"3\n4 5 4\n", "require", 2, 5, None),
    (ARRAY + "\nrequire: increasing(a)", b"3\n4 4 5\n", "require", 2, 3, None),
    (ARRAY + "\nrequire: max(a) < n", b"3\n1 7 2\n", "require", 2, 3, None),
    (
        "input: [{repeat: 3, line: x y, points: convex}]\nvalues: {x y: 0..9}",
        b"0 0\n1 1\n2 2\n",
        "points",
        1,
        1,
        None,
    ),
    (STACK, b"3\n+\n-\n-\n", "when", 4, 1, None),
    (edges("simple", ", nodes: 2..n"), b"2 1\n1 2\n", "graph-node", 2, 1, None),
    (edges("simple"), b"2 2\n1 2\n2 2\n", "graph-loop", 3, 1, None),
    (edges("simple"), b"2 2\n1 2\n2 1\n", "graph-repeat", 3, 1, None),
    (edges("tree"), b"4 3\n1 2\n2 3\n3 1\n", "graph-cycle", 4, 1, None),
    (edges("dag"), b"2 2\n1 2\n2 1\n", "graph-cycle", 3, 1, None),
    (edges("connected"), b"3 1\n1 2\n", "graph-disconnected", 2, 1, None),
    (edges("tournament"), b"3 1\n1 2\n", "graph-missing", 2, 1, None),
    (edges("bipartite"), b"3 3\n1 2\n2 3\n3 1\n", "graph-odd-cycle", 2, 1, None),
]


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    ("description", "data", "code", "line", "column", "clean"), CASES, ids=[c[2] for c in CASES]
)
def test_fault(description, data, code, line, column, clean, fast):
    spec = parse_spec(description.encode())
    result = validate(spec, data, fast=fast)
    first = result.problems[0]
    assert (result.ok, first.code, first.line, first.column) == (False, code, line, column)
    assert (first.message + first.excerpt).isprintable()
    assert repair(spec, data).data == clean


def test_the_manual_lists_the_codes():
    page = (Path(__file__).parents[2] / "docs/faults.md").read_text(encoding="utf-8")
    listed = {
        code for cell in re.findall(r"^\| (`.*?) \|", page, re.M) for code in re.findall("`(.*?)`", cell)
    }
    assert listed == {case[2] for case in CASES} | {"swapped", "check"}


def test_independent_faults_come_together_and_their_echoes_do_not():
    spec = parse_spec(GRID.encode())
    found = validate(spec, "4 2\r\nсc\r\ncx \r\nc\r\n..\r\n".encode()).problems
    assert [(f.code, f.line) for f in found] == [
        ("crlf", 1),
        ("look-alike", 2),
        ("bad-character", 3),
        ("trailing-space", 3),
        ("length", 4),
    ]
    assert [f.code for f in validate(spec, b"2 10\nc\nc\n").problems] == ["range"]


def test_many_faults_are_counted_and_then_given_up():
    spec = parse_spec(b"input: [n, {repeat: n, line: x}]\nvalues: {n: 1..1e5, x: 1}")
    some = validate(spec, b"100\n" + b"2\n" * 100)
    assert (len(some.problems), sum(f.count for f in some.problems), some.truncated) == (5, 100, False)
    assert validate(spec, b"9000\n" + b"2\n" * 9000).truncated
    assert repair(spec, b"9000\n" + b"1 \n" * 9000).data == b"9000\n" + b"1\n" * 9000


@pytest.mark.parametrize(
    ("condition", "good", "bad"),
    [
        ("sum(n) <= 3", "2 1 2|1 3", "2 1 2|2 3 4"),
        ("distinct(a)", "2 1 2|1 3", "2 1 2|1 1"),
        ("sum(a) <= n + 1", "2 1 2|1 2", "2 1 2|1 3"),
        ("max(sum(a)) == 3", "2 1 2|1 3", "2 2 2|1 3"),
        ("a != n", "2 1 3|1 2", "2 1 3|1 1"),
        ("a[i] > a[i-1]", "2 1 3|1 2", "2 3 3|1 4"),
        ("count(a, 1) == 2", "2 1 3|1 1", "2 1 3|1 2"),
        ("first(a) < last(a)", "2 1 9|1 2", "2 2 9|1 2"),
        ("permutation(a)", "2 3 1|1 2", "2 1 2|1 4"),
        ("prime(a) and gcd(a, 6) == 1", "1 5|1 7", "1 5|1 3"),
        ("1 < count_distinct(a) < 3", "2 1 2|1 2", "2 1 2|1 3"),
    ],
)
def test_what_conditions_mean(condition, good, bad):
    text = f"input: [{{repeat: 2, line: 'n a[i=1..n]'}}]\nvalues: {{n a: 1..9}}\nrequire: '{condition}'"
    for fast in (False, True):
        verdicts = [
            validate(parse_spec(text.encode()), f"{d}\n".replace("|", "\n").encode(), fast=fast).ok
            for d in (good, bad)
        ]
        assert verdicts == [True, False]


def test_subtasks_and_inclusion():
    subtasks = (
        "\nsubtasks: {one: {values: {n: 1}}, plus: {values: "
        "{a: 1..}}, zero: {require: sum(a) == 0, includes: one}}"
    )
    spec = parse_spec((ARRAY + subtasks).encode())
    found = [
        validate(spec, data).subtasks for data in (b"1\n5\n", b"2\n-1 1\n", b"3\n1 2 -1\n", b"3\n1 2 3\n")
    ]
    assert found == [("one", "plus", "zero"), ("zero",), (), ("plus",)]


def test_an_output_follows_the_input_case_by_case():
    spec = parse_spec(b"""
input: [t, {repeat: t, lines: [n, {repeat: n, one_of: {ask: "", skip: ""}}]}]
output: [{repeat: t, lines: ["p[n]", {repeat: "count(kind, 'ask')", line: x}]}]
values: {t n: 1..5, p: 1..n, x: {range: .., decimals: 0..9}}
""")
    data = b"2\n2\nask\nskip\n1\nskip\n"
    reading = read_output(spec, data, b"2 1\n0.5\n1\n")
    assert (reading.faults, reading.values.p, set(reading.integer_tokens)) == ((), [[2, 1], [1]], {0, 1, 3})
    assert [(f.code, f.line) for f in read_output(spec, data, b"2 1\n0.5\n2\n").faults] == [("range", 3)]
