"""Strings and long integers: which characters are simple, and how to mend a string after an edit."""

from __future__ import annotations

from functools import lru_cache, partial

import numpy as np

from setterkit.base.automaton import Automaton, walker
from setterkit.model.format import Format
from setterkit.model.table import Indices, Strings, Table
from setterkit.shrink.columns import strings_of, with_column


def text_fields(fmt: Format) -> list[int]:
    """Strings and long integers, but not words."""
    return [f.id for f in fmt.fields if not f.rule.numeric and not f.rule.words]


def word_lists(fmt: Format) -> dict[int, tuple[str, ...]]:
    """The fields that have a choice of words. A word is simpler than those after it."""
    return {f.id: f.rule.words for f in fmt.fields if f.rule.words}


def _plainness(char: str) -> int:
    tests = (char == ".", char.islower(), char.isdigit(), char.isupper(), char != " ", True)
    return tests.index(True)


def alphabet(fmt: Format, field: int) -> str:
    """The field's characters, the simplest first."""
    return _by_plainness(fmt.fields[field].rule.chars)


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
    if rule.numeral:
        signed = (column.codes[starts] == ord("-")) & (ends - starts > 1)
        first = starts + signed
        bad = first[(column.codes[first] == ord("0")) & (ends - starts > 1)]
        return with_char_ranks(table, field, bad, 1) if len(bad) else table
    if rule.automaton is not None:
        texts, chars = column.tolist(), alphabet(table.format, field)
        mended = [_matching(rule.automaton, chars, text) for text in texts]
        if mended != texts:
            return with_column(table, field, Strings.of(mended))
    if rule.trimmed and len(rule.chars) > 1:
        edges = np.concatenate([starts, ends - 1])
        if len(bad := edges[column.codes[edges] == ord(" ")]):
            return with_char_ranks(table, field, bad, 0)
    return table


def _matching(machine: Automaton, chars: str, text: str) -> str:
    """A match of about the same length, rather shorter."""
    if machine.mismatch(text) is None:
        return text
    size, reach = len(text), len(machine.moves) + 1
    lengths = (*range(size, max(size - reach, -1), -1), *range(size, size + reach))
    return walker(machine, chars, size + reach).nearest(text, lengths, partial(min, key=chars.index))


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
