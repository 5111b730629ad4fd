import itertools
import re

import pytest

from setterkit.loader.pattern import VISIBLE, automaton, match_lengths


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
    assert [text for text in texts if machine.mismatch(text) is None] == matching
    shortest, longest = match_lengths(machine)
    assert (shortest, longest or 5) == (len(matching[0]), len(matching[-1]))
