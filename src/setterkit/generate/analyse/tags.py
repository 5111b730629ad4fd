"""Strings that go into a set are drawn as numbers, their *tags*: places in a sorted pool of strings."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.groups import Groups
from setterkit.generate.draw.patterns import fitted_lengths, matching
from setterkit.model.expr import Const
from setterkit.model.kind import Kind
from setterkit.model.table import Strings

_LONGEST = 40  # unless the rule asks for more
_CHARACTERS = 1 << 22  # in a pool


@lru_cache(maxsize=8)
def pool_of(rule: Kind, wanted: int) -> Strings | None:
    """About so many different strings of the rule. Half use only two characters, and so are much alike."""
    if not rule.textual or not isinstance(rule.low, Const) or not isinstance(rule.high, Const):
        return None
    low, high = int(rule.low.value), min(int(rule.high.value), max(int(rule.low.value), _LONGEST))
    rng, chars = Source("pool"), rule.chars if rule.automaton else rule.chars.replace(" ", "")
    lengths = rng.integers(low, high, min(4 * wanted + 999, 2 * _CHARACTERS // (low + high + 1) + 1))
    if rule.automaton:
        lengths, unfit = fitted_lengths(rule.automaton, chars, lengths, low, high)
        lengths = lengths[~unfit]
    groups = Groups(lengths)
    last = np.where(rng.chances(0.5, groups.number), min(len(chars), 2), len(chars)) - 1
    codes = rng.integers(0, groups.each(last), groups.size)
    codes = matching(rng, rule.automaton, chars, codes, lengths) if rule.automaton else codes
    return Strings.of(sorted(set(Strings(Strings.of([chars]).codes[codes], groups.offsets).tolist())))
