"""Whole columns of tokens against the parts of a rule that are not bounds. `tokens` is the plain twin."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.spec.model import DecimalRule, DigitsRule, IntRule, Rule, TextRule
from setterkit.text.evaluate import equals_word
from setterkit.text.scan import Scan, Tokens
from setterkit.text.table import Column, Strings
from setterkit.validate.tokens import INTEGER, mismatch


def parse_column(scan: Scan, rule: Rule, tokens: Tokens) -> Column | None:
    """Only the syntax is checked."""
    if isinstance(rule, IntRule):
        return scan.integers(tokens)
    if isinstance(rule, DecimalRule):
        return scan.decimals(tokens, rule.max_places)
    strings = scan.strings(tokens)
    if isinstance(rule, DigitsRule) and strings and not all(map(INTEGER.fullmatch, strings.tolist())):
        return None
    return strings


def all_fit(rule: Rule, column: Any) -> bool:
    if not len(column):
        return True
    if isinstance(rule, IntRule):
        return not rule.choices or set(np.unique(column).tolist()) <= set(rule.choices)
    if isinstance(rule, DecimalRule):
        return bool(rule.min_places <= column.places.min() and column.places.max() <= rule.max_places)
    if isinstance(rule, DigitsRule):
        return rule.signed or not (column.codes == ord("-")).any()
    return _strings_fit(rule, column)


def _strings_fit(rule: TextRule, strings: Strings) -> bool:
    if strings.codes.itemsize == 1:
        if strings.codes.tobytes().translate(None, rule.chars.encode("ascii", "ignore")):
            return False
    elif not set(map(chr, np.unique(strings.codes).tolist())) <= set(rule.chars):
        return False
    if rule.words and len(rule.words) <= 8:
        if not np.logical_or.reduce([equals_word(strings, word) for word in rule.words]).all():
            return False
    elif rule.words and not set(strings.tolist()) <= set(rule.words):
        return False
    return not rule.automaton or all(mismatch(rule.automaton, text) is None for text in set(strings.tolist()))
