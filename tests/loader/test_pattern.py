import itertools
import re

import pytest

from setterkit.base.errors import SpecError
from setterkit.generate.draw.attempts import draw
from setterkit.loader.pattern import VISIBLE, automaton, match_lengths
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import is_valid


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


NARROWED = "input: [s]\nvalues: {s: {pattern: 'a[ab]*', length: 1..6}}\nsubtasks: {x: {values: {s: %s}}}"


def test_a_subtasks_pattern_adds_to_the_problems():
    narrowed = parse_spec((NARROWED % "{pattern: '[ab]*b'}").encode()).subtasks[0].input
    assert [text for text in ("ab", "aa", "bb") if is_valid(narrowed, f"{text}\n".encode())] == ["ab"]
    assert all(re.fullmatch(rb"a[ab]*b\n", draw(narrowed, seed).data) for seed in range(20))


@pytest.mark.parametrize(
    ("rule", "message"), [("{pattern: 'b[ab]*'}", "matches nothing"), ("{one_of: [ab, ba]}", "'ba' does not")]
)
def test_a_subtask_cannot_leave_the_problems_pattern(rule, message):
    with pytest.raises(SpecError, match=message):
        parse_spec((NARROWED % rule).encode())
