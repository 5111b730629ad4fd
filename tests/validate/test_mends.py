"""The one rule of `--fix`: a copy has the lines of its original, each with the same values."""

import random
import re
from decimal import Decimal

import pytest

from setterkit.base import text_stream
from setterkit.loader.problem import parse_spec
from setterkit.validate import api
from setterkit.validate.api import repair, validate

# Loose limits, so that a wrong mend would seldom be caught by a range.
PROBLEMS = {
    "input: [n m, {repeat: n, line: 'a[m]'}]\nvalues: {n m: 1..9, a: -1e9..1e9}": "2 3\n1 200 3\n4 -5 600\n",
    "input: [n, {repeat: n, line: 'k b[k]'}]\nvalues: {n: 1..9, k b: 0..999}": "2\n2 1 2\n2 1 500\n",
    "input: [{until: eof, repeat: 1..99, line: x}]\nvalues: {x: 0..1e9}": "5\n6000\n70\n",
    "input: [{until: eof, repeat: 1..9, line: s x}]\n"
    "values: {s: {chars: c., length: 1..9}, x: {range: -1e4..1e4, decimals: 0..3}}": "c.c 1.5\n.. 0.125\n",
}
NOISE = [
    *(" ", "  ", "\n", "\n\n", "\r\n", "\t", "\xa0", "\u202f", "\u200b", "0", "+", "−", ",", "с", "C", "…"),
    *("x=5\n", "Input:\n", "\xa0000", " 050", "7 "),
]
SPELLINGS = str.maketrans({"\u200b": "", "−": "-", ",": ".", "с": "c", "C": "c", "…": "..."})


def rows(text):
    """What a person reads: a space that may part thousands parts no values."""
    text = re.sub(r"(?<=\d)(?:[\xa0\u202f](?=\d)| (?=0))(\d{3})(?![\d\u200b])", r"_\1", text)
    lines = [line.split() for line in text.translate(SPELLINGS).splitlines()]
    return [[value(token) for token in line] for line in lines if line]


def value(token):
    return Decimal(token) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", token) else token


def spoilt(text, rng):
    for _ in range(rng.randint(1, 3)):
        gaps = [at for at, char in enumerate(text) if char.isspace()]
        at = rng.choice([0, rng.choice(gaps), rng.choice(gaps), rng.randrange(len(text))])
        text = text[:at] + rng.choice(NOISE) + text[at + rng.randint(0, 1) :]
    return text


@pytest.mark.parametrize("block", [1 << 19, 5])
@pytest.mark.parametrize("description", PROBLEMS)
def test_a_copy_has_the_same_values_on_the_same_lines(description, block, monkeypatch):
    monkeypatch.setattr(text_stream, "BLOCK", block)
    spec, rng, mended = parse_spec(description.encode()), random.Random(block), 0
    for _ in range(800):
        text = spoilt(PROBLEMS[description], rng)
        result = repair(spec, text.encode())
        if result.data is not None and not result.validation.ok:
            mended += 1
            assert validate(spec, result.data).ok
            assert rows(result.data.decode()) == rows(text), text
    assert mended > 50


@pytest.mark.parametrize("description", [*PROBLEMS, "input: [s, t]\nvalues: {s t: {text: 1..9}}"])
def test_trimming_at_once_gives_the_same_copy(description, monkeypatch):
    spec, rng = parse_spec(description.encode()), random.Random(2)
    clean = PROBLEMS.get(description, "a b\nc\n")
    files = [spoilt(clean.replace("\n", end), rng).encode() for end in (" \n", "  \r\n") for _ in range(150)]
    one_by_one = [repair(spec, data).data for data in files]
    monkeypatch.setattr(api, "_MANY_SPACES", 0)
    assert [repair(spec, data).data for data in files] == one_by_one
    assert any(one_by_one)


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (0, "2 3\n1 2\n3 4\n5 6\n"),
        (0, "1 3\n1\xa0000 5\n"),
        (0, "1 3\n1\u202f234 5\n"),
        (0, "1 3\n1 000 5\n"),
        (1, "2\n3 1 2\n1 1 5\n"),
        (2, "x=5\n6\n"),
    ],
)
def test_what_has_two_readings_is_left_to_its_author(problem, text):
    assert repair(parse_spec(list(PROBLEMS)[problem].encode()), text.encode()).data is None


@pytest.mark.parametrize("encoding", ["cp1251", "gbk", "utf-16", "utf-16-be", "utf-32"])
def test_only_a_named_encoding_is_converted(encoding):
    spec, text = parse_spec("input: [s]\nvalues: {s: {chars: а-я, length: 1..9}}".encode()), "да \r\n"
    assert repair(spec, text.encode(encoding)).data is None
    assert repair(spec, text.encode(encoding), encoding=encoding).data == "да\n".encode()
    assert repair(spec, text.encode(), encoding=encoding).data == "да\n".encode()


def test_a_file_that_is_not_in_the_named_encoding_has_no_copy():
    result = repair(parse_spec(b"input: [x]\nvalues: {x: 1..9}"), b"1\n\x98\n", encoding="cp1251")
    fault = result.validation.problems[0]
    assert (result.data, fault.line, fault.message) == (
        None,
        2,
        "this is not cp1251 text: found the byte 0x98",
    )
