"""Whole columns against the terms of a rule that are not expressions. A `Kind` is the plain twin."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np

from setterkit.base.automaton import Automaton
from setterkit.columns.convert import column_of, list_of
from setterkit.columns.evaluate import equals_word
from setterkit.columns.padded import padded
from setterkit.columns.scan import Scan, Tokens
from setterkit.model.kind import Kind
from setterkit.model.table import Column, Indices, Strings

_ASCII = 128
_FEW = 30  # strings that are sooner matched one by one


def parse_column(scan: Scan, rule: Kind, tokens: Tokens) -> Column | None:
    """Of numbers and long integers that are written as usual. Only the syntax is checked."""
    if rule.whole:
        return scan.integers(tokens)
    if rule.fractional:
        return scan.decimals(tokens, rule.max_places)
    starts, ends = scan.starts[tokens], scan.ends[tokens]
    signs = scan.bytes.take(starts) == ord("-")
    lead, strings = scan.bytes.take(starts + signs), scan.strings(starts, ends)
    others = np.count_nonzero(strings.codes - strings.codes.dtype.type(ord("0")) > 9)
    odd_start = (lead <= ord(" ")) | ((lead == ord("0")) & (ends - starts > 1))
    return None if others != np.count_nonzero(signs) or odd_start.any() else strings


def read_each(rule: Kind, tokens: Strings) -> Column | None:
    """Of a kind with a notation of its own."""
    values = list(map(rule.read, tokens.tolist()))
    return None if None in values else column_of(rule, values)


def all_fit(rule: Kind, column: Any) -> bool:
    if not len(column):
        return True
    if not rule.usual:
        return all(map(rule.admits, list_of(column)))
    if rule.fractional:
        return bool(rule.min_places <= column.places.min() and column.places.max() <= rule.max_places)
    if rule.numeral:
        return rule.signed or not (column.codes == ord("-")).any()
    if rule.textual:
        return _strings_fit(rule, column)
    return not rule.choices or set(np.unique(column).tolist()) <= set(rule.choices)


def _strings_fit(rule: Kind, strings: Strings) -> bool:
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
    if rule.trimmed and len(strings.codes):
        filled = np.flatnonzero(strings.lengths)
        ends = np.concatenate((strings.offsets.take(filled), strings.offsets.take(filled + 1) - 1))
        if (strings.codes.take(ends) == ord(" ")).any():
            return False
    return not rule.automaton or _all_match(rule.automaton, strings)


def _all_match(machine: Automaton, strings: Strings) -> bool:
    """Moves all the strings on by one character at a time."""
    matrix = padded(strings) if strings.codes.itemsize == 1 and len(strings) >= _FEW else None
    if matrix is None:
        return all(machine.mismatch(text) is None for text in set(strings.tolist()))
    moves, rows = _moves(machine), np.zeros(len(strings), dtype=np.int64)
    for codes in matrix.T[: strings.lengths.max()]:
        rows += codes
        rows = moves.take(rows)
    return bool(np.isin(rows // _ASCII, list(machine.accepting)).all())


@lru_cache(maxsize=16)
def _moves(machine: Automaton) -> Indices:
    """A row for each state, and a last one for no match. An entry is where the next state's row starts."""
    states = len(machine.moves)
    table = np.full((states + 1, _ASCII), states)
    table[:, 0] = np.arange(states + 1)  # the padding after a string
    for state, moves in enumerate(machine.moves):
        for chars, target in moves:
            table[state, list(chars.encode("ascii", "ignore"))] = target
    table *= _ASCII
    return table.ravel()
