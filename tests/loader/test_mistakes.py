"""A mistake in a description gets its line, its cause and a mend; no description crashes the loader."""

import json
import random

import pytest
import yaml
from jsonschema import Draft202012Validator

from formats import DESCRIPTIONS
from setterkit.base.errors import SpecError
from setterkit.loader.parse import constant
from setterkit.loader.problem import parse_spec
from setterkit.loader.yamlfile import schema_path

ONE = "input: [x]\nvalues:\n  x: "
ARRAY = "input:\n  - n\n  - a[n]\nvalues:\n  n: 1..9\n  a: 1..9\n"
ROWS = "input:\n  - n\n  - repeat: n\n    line: u v\n%s\nvalues: {n: 1..9, u v: 1..n}\n"
BOMB = "a: &a [x, x]\n" + "".join(
    f"{b}: &{b} [*{a}, *{a}]\n" for a, b in zip("abcdefg", "bcdefgh", strict=True)
)

MISTAKES = [
    ("", 1, "needs 'input'"),
    ("inptu: [x]", 1, "did you mean 'input'"),
    ("input: x", 1, "must be a list"),
    (ONE + "1..Nn", 3, "unknown name 'Nn'"),
    (ARRAY.replace("a: 1..9", "a: 1..N"), 6, "did you mean 'n'"),
    (ARRAY.replace("n: 1..9", "n: 1..max(a)"), 5, "used before it is read"),
    (ARRAY + "  b: 1..2", 7, "no line reads it"),
    (ARRAY.replace("  a: 1..9\n", ""), 3, "'a' has no rule"),
    (ARRAY + "  n m: 1..2", 7, "two rules"),
    (ARRAY + "  n: 1..2", 7, "given twice; first on line 5"),
    (ONE + "5..1", 3, "empty range"),
    (ARRAY + "require: a[1][2] == 3", 7, "takes an index"),
    (ONE + "1-100", 3, "write 1..100"),
    (ONE + "0 - 2*10^5", 3, "write 0..2*10^5"),
    (ARRAY.replace("a: 1..9", "a: 1-n"), 6, "write 1..n"),
    (ONE + "{chars: ab, length: 1-50}", 3, "write 1..50"),
    (ONE + "0.0..1.0", 3, "decimals: 0..6"),
    (ONE + "1..99.5", 3, "has a decimal bound"),
    (ONE + "1 <= x <= 10**5", 3, "a comparison, not a range"),
    (ARRAY + "subtasks: {s: {values: {n: <= 5}}}", 7, "..100"),
    (ONE + "[1, 100]", 3, "one_of: [1, 100]"),
    (ARRAY.replace("a[n]", "a_1 a_2 ... a_n"), 3, "`a[n]`"),
    (ONE + "{range: 1..4, multiple_of: 5}", 3, "empty range"),
    (ONE + "{range: 1..2, not: [1, 2]}", 3, "empty range"),
    (ONE + "{range: 0.11..0.19, decimals: 1}", 3, "empty range"),
    (ARRAY.replace("a: 1..9", "a: 10..n"), 6, "empty range"),
    (ONE + "1..", 3, "both of its bounds"),
    (ONE + "{chars: ab}", 3, "greatest length"),
    (ONE + "{chars: z-a, length: 1}", 3, "backwards"),
    (ONE + "{range: 1..2, chars: a}", 3, "takes no 'range'"),
    (ONE + "{rnage: 1..2}", 3, "did you mean 'range'"),
    (ARRAY + "subtasks:\n  s:\n    values:\n      n: ..10", 10, "wider"),
    (ONE + "{chars: ab, length: 1}\nsubtasks: {s: {values: {x: {chars: c}}}}", 4, "wider"),
    (ARRAY + "subtasks: {s: {values: {m: 1}}}", 7, "not a value of the input"),
    (ARRAY + "subtasks: {s: {includes: t}}", 7, "not an earlier subtask"),
    (ARRAY + "require:\n  - n > 0\n  - summ(a) < 3", 9, "did you mean 'sum'"),
    (ARRAY + "require: sum(a)", 7, "not a condition"),
    (ARRAY + "require: sum(n) < 3", 7, "needs a column"),
    (ARRAY + "require: n = 3", 7, "write =="),
    (ARRAY + "require: a[i] < 3", 7, "a[i=1..N]"),
    (ARRAY + "require: 2n < 3", 7, "2*n"),
    (ARRAY + "require: 9 / n < 3", 7, "only by a constant"),
    (ARRAY + "require: __import__('os') == 1", 7, "unknown function"),
    (ARRAY + "require: [distinct(a, a)]", 7, "comma"),
    (ARRAY + "check: n > 0", 7, "NAME.py:function"),
    (ARRAY + "limits: {time: fast}", 7, "2s or 500ms"),
    (ARRAY + "limits: {memory: 256}", 7, "256MiB"),
    (ROWS % "    graph: three", 5, "did you mean 'tree'"),
    (ROWS % "    require: distinct(u, v)", 5, "only one round"),
    (ROWS % "    then: size += 1", 5, "not a counter"),
    (
        "input:\n  - repeat: 2\n    state: {all: 0}\n    lines: [{repeat: 2, line: x, state: {c: 0}}]\n"
        "    then: all += max(c)\nvalues: {x: 1}",
        5,
        "counter of a repeat inside",
    ),
    (ROWS % "  - u", 5, "read twice"),
    (ROWS % "  - a[n][n]", 5, "a grid is a `repeat`"),
    ("input:\n  - {until: eof, repeat: 1..2, line: x}\n  - y\nvalues: {x y: 1}", 2, "must come last"),
    ("input:\n  - {until: 0, line: x}\nvalues: {x: 1}", 2, "limit on the rounds"),
    ("input: [s t]\nvalues: {s t: {text: 1..9}}", 2, "must end its line"),
    # YAML's traps
    (ONE + "010..20", 3, "leading zero"),
    (ONE + "1:30", 3, "found ':'"),
    (ONE + "\n    chars: #.\n    length: 1", 4, "'#' starts a comment"),
    (ONE + "{chars: #., length: 1}", 3, "'#' starts a comment"),
    (ONE + "{chars: *., length: 1}", 3, "quotes"),
    (ONE + "\n    chars: !?\n    length: 1", 4, "quotes"),
    (ONE + "{range: 1..min(5, 10)}", 3, "comma"),
    (ONE + "{chars: “ab”, length: 1}", 3, "typographic quote"),
    (ONE + "−5..5", 3, "write -"),
    ("input: [n, a[n]]", 1, "quotes"),
    ("input:\n\t- x", 2, "not tabs"),
    ("input: [x]\n---\ninput: [y]", 2, "second document"),
    ("```yaml\ninput: [x]\n```", 1, "Markdown"),
    (BOMB, 1, "aliases"),
    # limits
    ("#" * 200_000, 1, "the limit is"),
    ("input: " + "[" * 5000, 1, "nested"),
    (ONE + "1..9^9^9", 3, "too large"),
    (ONE + "1..1e999999", 3, "too large"),
    (ARRAY.replace("n: 1..9", "n: 1..1e9") + "require: 2^n > 0", 7, "too large"),
    (ONE + "(" * 50 + "1" + ")" * 50, 3, "nest"),
    (ONE + "{pattern: '[ab]*a[ab]{30}', length: 40}", 3, "too costly"),
    (ONE + "{pattern: '((a{99}){99}){99}b'}", 3, "too costly"),
    (ONE + r"{pattern: '(a)\1'}", 3, "back-references"),
    (ONE + "{pattern: '(a'}", 3, "not a regular expression"),
]


@pytest.mark.parametrize(("text", "line", "words"), MISTAKES, ids=[case[2] for case in MISTAKES])
def test_mistake(text, line, words):
    with pytest.raises(SpecError) as caught:
        parse_spec(text.encode(), "p", "validators/p.yaml")
    assert str(caught.value).startswith(f"validators/p.yaml:{line}: ")
    assert words in str(caught.value)


def test_scalars_stay_what_they_look_like():
    spec = parse_spec(
        b"input: [a b c]\nvalues: {a: {chars: 01, length: 1}, b: {one_of: [yes, no]}, c: {one_of: [1:30]}}"
    )
    a, b, c = (field.rule for field in spec.input.fields)
    assert (a.chars, b.words, c.words) == ("01", ("yes", "no"), ("1:30",))


def test_a_no_break_space_is_a_space():
    text = "input:\n  - n m\nvalues:\n  n m: 1..9\nrequire: 'n < m'\n"
    assert parse_spec(text.replace(" ", "\xa0").encode()) == parse_spec(text.encode())


def test_a_description_saved_on_windows():
    for encoding in "utf-8-sig", "utf-16":
        assert parse_spec(ARRAY.replace("\n", "\r\n").encode(encoding)) == parse_spec(ARRAY.encode())
    with pytest.raises(SpecError, match=r"not UTF-8 text.*\n.*save it as UTF-8"):
        parse_spec(f"{ARRAY}# сума".encode("cp1251"))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1e18-1", 10**18 - 1),
        ("2*10^5", 200_000),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("7//2*2", 6),
        ("10^-2*100", 1),
        ("1-2-3", -4),
    ],
)
def test_constants_are_exact(text, value):
    assert constant(text) == value


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_an_editor_accepts_descriptions_as_ordinary_yaml_reads_them(name):
    schema = json.loads(schema_path("problem").read_text())
    Draft202012Validator.check_schema(schema)
    assert Draft202012Validator(schema).is_valid(json.loads(json.dumps(yaml.safe_load(DESCRIPTIONS[name]))))


PIECES = [
    *"[]{}(),:-#'\"\n ^*/%.|=ix0",
    "..",
    "sum(",
    "len(",
    "n",
    "1e9",
    "line: ",
    "require: ",
    "graph: tree",
    "\0",
    "é",
]


def mutated(rng):
    text = rng.choice(list(DESCRIPTIONS.values()))
    for _ in range(rng.randint(1, 2)):
        at, other = rng.randrange(len(text)), rng.randrange(len(text))
        piece = rng.choice([rng.choice(PIECES), text[other : other + rng.randint(1, 12)], ""])
        text = text[:at] + piece + text[at + rng.choice([0, 1, 1, 3]) :]
    return text.encode()


def test_damaged_descriptions_load_or_are_refused():
    rng, outcomes = random.Random(0), set()
    for _ in range(250):
        try:
            outcomes.add(bool(parse_spec(mutated(rng))))
        except SpecError as error:
            assert error.line
            outcomes.add(False)
    assert outcomes == {True, False}
