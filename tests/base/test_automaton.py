import itertools
import re

import numpy as np
import pytest

from setterkit.base.automaton import match_counts, walker
from setterkit.loader.pattern import VISIBLE, automaton

PATTERNS = ["(ab|c)*", "a(bb)*c?", "[ab]{2,3}c", "(abc)+|b", "c*a[ab]*"]


def strings(chars, length):
    return ["".join(text) for text in itertools.product(chars, repeat=length)]


@pytest.mark.parametrize("chars", ["abc", "ab"])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_walker_agrees_with_trying_every_string(pattern, chars):
    machine = automaton(pattern, VISIBLE)
    walk = walker(machine, chars, 6)
    for length in range(7):
        matches = [text for text in strings(chars, length) if re.fullmatch(pattern, text)]
        assert [walk.following(text) for text in matches] == matches[1:] + matches[:1]
        assert chars != "abc" or match_counts(machine, length)[-1] == len(matches)
        for text in strings("abc", 3) + matches:
            found = walk.nearest(text, [length], max)
            assert found == text if text in matches or not matches else found in matches


def test_long_lengths_fold_onto_the_short_ones():
    walk = walker(automaton("aa(bbb)*", VISIBLE), "ab", 10**9)
    lengths = np.array([0, 1, 2, 3, 5, 10**9, 10**9 + 1])
    assert [0 in walk.endings[at] for at in walk.folded(lengths)] == [n % 3 == 2 for n in lengths]


@pytest.mark.parametrize("at", [0, 499, 500, 501, 1999])
def test_a_long_string_leaves_its_pattern_at_the_right_place(at):
    machine = automaton("[ab]+c", VISIBLE)
    assert machine.mismatch("a" * at + "x" + "b" * 900) == at
    assert machine.mismatch("a" * at + "b") == at + 1
    assert machine.mismatch("a" * at + "bc") is None
