import random
import re

import pytest

from setterkit.base.errors import SpecError
from setterkit.infer.rules import alphabet_text
from setterkit.loader.alphabet import _characters, _meant, _spelt, alphabet
from setterkit.loader.parse import ExprError
from setterkit.loader.pattern import VISIBLE
from setterkit.loader.problem import parse_spec

SLIPS = {
    "a-z": ["a..z", "a...z", "a…z", "a–z", "a—z", "a~z", "a - z", "a to z", "[a-z]", "[a-z]+", "lowercase"],
    "a-z0-9": ["a..z0..9", "a-z, 0-9", "a-z,0-9", "[a-z][0-9]", "[a-z]|[0-9]", r"a-z\d", "a..z, 0..9"],
    "LR": ["L, R", "L,R", "L R", "L|R", "L/R", "L or R", "{L,R}", "(L|R)", "'L', 'R'", "[LR]", "[L, R]"],
    "0-9": [r"\d", "digits", "0-100", "1-10", "0..9"],
    ".#": ["[.#]", "., #"],
    "+*-": ["+ - *"],
    "*+/-": ["*+-/"],
    "+|-": ["+-|"],
    "A-Za-z": ["A-z"],
    "0-9A-F": ["0-F"],
    "a-z _-": ["a-z -_"],
    "а-я": ["а..я", "\N{LATIN SMALL LETTER A}-я"],
}
HONEST = [
    *("[]", "()[]{}", "[()]", "[{()}]", "[.]", "(?)", "(0-9+*)", "a-z[]", "<>^v", "S.T", "X.O", "..#", ".,!"),
    *(
        "a-z ",
        "a-z, ",
        "a-zA-Z, .",
        "a-z A-Z",
        " -~",
        "!-~",
        "!#-&(-~",
        "!-/:-@",
        "+-",
        "-+*/",
        "+*/-",
        "\\|/",
    ),
    *("./\\", "\\.", "|/\\-", "01", "1-90", "02-9", "a-z-0-9", "a-z–A-Z", "А-яЁё", "hello", "binary", "~.#"),
]


def load(key, text):
    quoted = text.replace("'", "''")
    return parse_spec(f"input: [s]\nvalues:\n  s: {{{key}: '{quoted}', length: 5}}\n".encode())


@pytest.mark.parametrize(
    ("text", "chars"), [("a-c0-1", "abc01"), ("-a", "-a"), ("+-", "+-"), ("aab", "ab"), ("а-в", "абв")]
)
def test_alphabets(text, chars):
    assert alphabet(text) == chars


@pytest.mark.parametrize(("slip", "meant"), [(slip, meant) for meant in SLIPS for slip in SLIPS[meant]])
def test_a_slip_is_refused_with_a_spelling_of_each_meaning(slip, meant):
    with pytest.raises(SpecError) as raised:
        load("chars", slip)
    assert raised.value.line == 3
    offered = re.fullmatch(
        "write '(.*)' if that is meant; or '(.*)' for what it allows now", raised.value.hint
    )
    first, second = (load("chars", text.replace("''", "'")).input.fields[0].rule for text in offered.groups())
    assert (first.chars, set(second.chars)) == (alphabet(meant), set(_characters(slip)))


@pytest.mark.parametrize("text", HONEST)
def test_an_honest_alphabet_is_taken_as_written(text):
    assert alphabet(text) == _characters(text)


@pytest.mark.parametrize("slip", ["[a..z]+", "x[A-z]*", "[^a|b]+", "[L, R]+"])
def test_a_slip_in_a_pattern_is_refused(slip):
    with pytest.raises(SpecError, match="looks like a slip") as raised:
        load("pattern", slip)
    for offered in re.fullmatch("write (.*) if that is meant; or (.*) for .*", raised.value.hint).groups():
        assert load("pattern", offered + "+").input.fields[0].rule.chars


def test_escaped_brackets_hold_no_alphabet():
    assert load("pattern", r"\[a,b\]").input.fields[0].rule.chars == ",[]ab"


def test_every_set_of_characters_has_a_spelling_and_drafts_use_one():
    rng = random.Random(1)
    for _ in range(3000):
        chars = set(rng.sample(rng.choice((" " + VISIBLE, " ,|/;.-[]{}()'az09~")), rng.randint(1, 6)))
        assert set(alphabet(_spelt("".join(chars)))) == chars == set(alphabet(alphabet_text(chars)))


def test_spaces_between_ranges_are_no_slip_in_free_text():
    spec = parse_spec(b"input: [s]\nvalues: {s: {text: 1..9, chars: a-c A-C 0-1}}")
    assert spec.input.fields[0].rule.chars == "abc ABC01"


def test_what_a_message_offers_can_be_read():
    rng = random.Random(2)
    for _ in range(5000):
        text = "".join(rng.choices("az0Z--..,, |/[]+", k=rng.randint(1, 7)))
        try:
            _characters(text)
        except ExprError:
            continue
        assert _characters(_meant(text)), text
