"""Strings and long integers: which characters are simple, and how to mend a string after an edit."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from setterkit.model.format import Automaton, DigitsRule, Format, TextRule
from setterkit.model.table import Indices, Strings, Table
from setterkit.shrink.columns import strings_of, with_column


def text_fields(fmt: Format) -> list[int]:
    """Strings and long integers, but not words."""
    return [
        f.id
        for f in fmt.fields
        if isinstance(f.rule, DigitsRule) or (isinstance(f.rule, TextRule) and f.rule.words is None)
    ]


def word_lists(fmt: Format) -> dict[int, tuple[str, ...]]:
    """The fields that have a choice of words. A word is simpler than those after it."""
    return {f.id: f.rule.words for f in fmt.fields if isinstance(f.rule, TextRule) and f.rule.words}


def _plainness(char: str) -> int:
    tests = (char == ".", char.islower(), char.isdigit(), char.isupper(), char != " ", True)
    return tests.index(True)


def alphabet(fmt: Format, field: int) -> str:
    """The field's characters, the simplest first."""
    rule = fmt.fields[field].rule
    return _by_plainness(rule.chars) if isinstance(rule, TextRule) else "0123456789"


@lru_cache(maxsize=256)
def _by_plainness(chars: str) -> str:
    # A dot is an empty cell among a few characters, but only punctuation among many.
    late = "." if len(chars) > 20 else ""
    return "".join(sorted(chars, key=lambda char: (char == late, _plainness(char))))


def char_ranks(table: Table, field: int) -> Indices:
    """Each character's place in the alphabet; a long integer's sign has -1."""
    codes = [ord(char) for char in alphabet(table.format, field)]
    ranks = np.full(max(127, *codes) + 1, -1, dtype=np.int64)
    ranks[codes] = np.arange(len(codes))
    return np.take(ranks, strings_of(table, field).codes)


def with_char_ranks(table: Table, field: int, places: Indices, ranks: Indices | int) -> Table:
    column, chars = strings_of(table, field), Strings.of([alphabet(table.format, field)]).codes
    codes = column.codes.astype(np.promote_types(column.codes.dtype, chars.dtype))
    codes[places] = chars[ranks]
    if codes.itemsize > 1 and codes.max(initial=0) < 128:
        codes = codes.astype(np.uint8)
    return with_column(table, field, Strings(codes, column.offsets))


def mend_text(table: Table, field: int) -> Table:
    """Mends leading zeros, spaces at the ends and patterns. Gives the same table if all is well."""
    rule, column = table.format.fields[field].rule, strings_of(table, field)
    starts, ends = column.offsets[:-1][column.lengths > 0], column.offsets[1:][column.lengths > 0]
    if isinstance(rule, DigitsRule):
        signed = (column.codes[starts] == ord("-")) & (ends - starts > 1)
        first = starts + signed
        bad = first[(column.codes[first] == ord("0")) & (ends - starts > 1)]
        return with_char_ranks(table, field, bad, 1) if len(bad) else table
    assert isinstance(rule, TextRule)
    if rule.automaton is not None:
        texts, chars = column.tolist(), alphabet(table.format, field)
        walker = _walker(rule.automaton, chars)
        mended = [text if walker.accepts(text) else walker.nearest(text) for text in texts]
        if mended != texts:
            return with_column(table, field, Strings.of(mended))
    if rule.trimmed and len(rule.chars) > 1:
        edges = np.concatenate([starts, ends - 1])
        if len(bad := edges[column.codes[edges] == ord(" ")]):
            return with_char_ranks(table, field, bad, 0)
    return table


class _Walker:
    def __init__(self, automaton: Automaton, chars: str) -> None:
        rank = {char: at for at, char in enumerate(chars)}
        pairs = [
            [(char, to) for group, to in moves for char in group if char in rank] for moves in automaton.moves
        ]
        self.moves = [dict(sorted(moves, key=lambda pair: rank[pair[0]])) for moves in pairs]
        # finishers[k]: the states that can accept in just k more characters. It repeats from `loop` on.
        self.finishers = [automaton.accepting]
        self.seen = {automaton.accepting: 0}
        self.loop: int | None = None

    def accepts(self, text: str) -> bool:
        state, moves = 0, self.moves
        for char in text:
            state = moves[state].get(char, -1)
            if state < 0:
                return False
        return state in self.finishers[0]

    def finishing_in(self, steps: int) -> frozenset[int]:
        while self.loop is None and steps >= len(self.finishers):
            last = self.finishers[-1]
            states = frozenset(s for s, moves in enumerate(self.moves) if not last.isdisjoint(moves.values()))
            self.loop = self.seen.get(states)
            if self.loop is None:
                self.seen[states] = len(self.finishers)
                self.finishers.append(states)
        if self.loop is not None and steps >= len(self.finishers):
            steps = self.loop + (steps - self.loop) % (len(self.finishers) - self.loop)
        return self.finishers[steps]

    def nearest(self, text: str) -> str:
        """A match of about the same length, with the text's characters wherever they can stay."""
        reach = len(self.moves) + 1
        lengths = (*range(len(text), max(len(text) - reach, -1), -1), *range(len(text), len(text) + reach))
        length = next((n for n in lengths if 0 in self.finishing_in(n)), None)
        if length is None:
            return text
        result, state, at = [], 0, 0
        for left in range(length - 1, -1, -1):
            goals, moves = self.finishing_in(left), self.moves[state]
            while len(text) - at > left + 1 and moves.get(text[at]) not in goals:
                at += 1
            char = text[at : at + 1]
            if moves.get(char) not in goals:
                char = next(other for other, to in moves.items() if to in goals)
            result.append(char)
            state, at = moves[char], at + 1
        return "".join(result)


@lru_cache(maxsize=64)
def _walker(automaton: Automaton, chars: str) -> _Walker:
    return _Walker(automaton, chars)


def bracket_pairs(table: Table, field: int) -> tuple[Indices, Indices]:
    """The places of the brackets that match, in the order in which they open. Any of these pairs can go."""
    column = strings_of(table, field)
    opens, closes = np.isin(column.codes, list(b"([{<")), np.isin(column.codes, list(b")]}>"))
    places = np.flatnonzero(opens | closes)
    strings = np.searchsorted(column.offsets, places, side="right")
    depth = np.cumsum(np.where(opens[places], 1, -1)) + closes[places]
    order = np.lexsort((depth, strings))
    places, strings, depth = places[order], strings[order], depth[order]
    paired = opens[places[:-1]] & closes[places[1:]] & (np.diff(depth) == 0) & (np.diff(strings) == 0)
    first, second = places[:-1][paired], places[1:][paired]
    order = np.argsort(first)
    return first[order], second[order]
