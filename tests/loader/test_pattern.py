import itertools
import re

import pytest

from setterkit.loader.pattern import VISIBLE, alphabet, automaton, match_lengths
from setterkit.validate.plain.tokens import mismatch


@pytest.mark.parametrize(
    "pattern",
    [
        "a|b1",
        "(a*)*b",
        "(ab|a)(1|b1)?",
        r"^\d{2,3}$",
        "[^a]+a",
        "a.?b",
        r"(\w|-){0,2}b",
        "(|a)b{2}",
        r"[\D1]\W*",
    ],
)
def test_the_automaton_matches_what_python_does(pattern):
    machine = automaton(pattern, VISIBLE)
    texts = ["".join(chars) for n in range(6) for chars in itertools.product("ab1-", repeat=n)]
    matching = [text for text in texts if re.fullmatch(pattern, text)]
    assert [text for text in texts if mismatch(machine, text) is None] == matching
    shortest, longest = match_lengths(machine)
    assert (shortest, longest or 5) == (len(matching[0]), len(matching[-1]))


@pytest.mark.parametrize(
    ("text", "chars"), [("a-c0-1", "abc01"), ("-a", "-a"), ("+-", "+-"), ("aab", "ab"), ("а-в", "абв")]
)
def test_alphabets(text, chars):
    assert alphabet(text) == chars
