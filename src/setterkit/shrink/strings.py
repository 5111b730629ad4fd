"""Strings and long integers: which characters are simple, and how to mend a string after an edit."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from setterkit.base.automaton import Automaton, walker
from setterkit.columns.chance import Source
from setterkit.columns.groups import at
from setterkit.model.format import Format
from setterkit.model.table import Indices, Strings, Table
from setterkit.shrink.columns import signs_of, strings_of, with_column
from setterkit.shrink.numbers import bounds_of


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
    """Each character's place in the alphabet; a long integer's sign, or a stranger, has -1."""
    return _ranks_by_code(alphabet(table.format, field)).take(strings_of(table, field).codes, mode="clip")


@lru_cache(maxsize=256)
def _ranks_by_code(chars: str) -> Indices:
    codes = [ord(char) for char in chars]
    ranks = np.full(max(codes, default=0) + 2, -1, dtype=np.int64)
    ranks[codes] = np.arange(len(codes))
    return ranks


def with_char_ranks(table: Table, field: int, places: Indices, ranks: Indices | int) -> Table:
    if not len(places):
        return table
    column, chars = strings_of(table, field), Strings.of([alphabet(table.format, field)]).codes
    codes = column.codes.astype(np.promote_types(column.codes.dtype, chars.dtype))
    codes[places] = chars[ranks]
    if codes.itemsize > 1 and codes.max(initial=0) < 128:
        codes = codes.astype(np.uint8)
    return with_column(table, field, Strings(codes, column.offsets))


def with_texts(table: Table, field: int, texts: list[str]) -> Table:
    return with_column(table, field, Strings.of(texts))


def repair_texts(table: Table, field: int, rng: Source | None) -> Table:
    """Mends all but the length: words, characters, leading zeros, patterns and spaces at the ends.

    Without `rng` the characters are taken to be allowed ones, and the simplest that fits is put in.
    """
    kind, chars = table.format.fields[field].rule, alphabet(table.format, field)
    if kind.words:
        if rng is None or {*kind.words}.issuperset(texts := strings_of(table, field).tolist()):
            return table
        return with_texts(table, field, [t if t in kind.words else rng.choice(kind.words) for t in texts])
    if rng is not None and (strange := char_ranks(table, field) < 0).any():
        strange[signs_of(table, field)] = False
        places = np.flatnonzero(strange)
        table = with_char_ranks(table, field, places, rng.integers(0, len(chars) - 1, len(places)))
    if kind.automaton is not None:
        table = _matching(table, field, kind.automaton, rng.choice if rng else partial(min, key=chars.index))
    if not kind.numeral and not (kind.trimmed and len(chars) > 1):
        return table
    column = strings_of(table, field)
    starts, ends = column.offsets[:-1][column.lengths > 0], column.offsets[1:][column.lengths > 0]
    if kind.numeral:
        first = (starts + (column.codes[starts] == ord("-")))[ends - starts > 1]
        return with_char_ranks(table, field, first[column.codes[first] == ord("0")], 1)
    edges = np.concatenate([starts, ends - 1])
    return with_char_ranks(table, field, edges[column.codes[edges] == ord(" ")], 0)


def _matching(table: Table, field: int, machine: Automaton, pick: Callable[[list[str]], str]) -> Table:
    """Matches of about the same lengths, rather shorter."""
    texts, (low, high), reach = (
        strings_of(table, field).tolist(),
        bounds_of(table, field),
        len(machine.moves) + 1,
    )
    mended = list(texts)
    for row, text in enumerate(texts):
        if machine.mismatch(text) is not None:
            size, fitting = len(text), range(max(at(low, row), 0), at(high, row) + 1)
            lengths = (
                n for n in (*range(size, size - reach, -1), *range(size, size + reach)) if n in fitting
            )
            walk = walker(machine, alphabet(table.format, field), size + reach)
            mended[row] = walk.nearest(text, lengths, pick)
    return table if mended == texts else with_texts(table, field, mended)


def redraw_texts(table: Table, field: int, rows: Indices, rng: Source) -> Table:
    """Another word in each of these rows, or one other character."""
    kind, texts = table.format.fields[field].rule, strings_of(table, field).tolist()
    longest = bounds_of(table, field)[1]
    for row in rows.tolist():
        text, place = texts[row], rng.integer(0, max(0, min(len(texts[row]), at(longest, row) - 1)))
        changed = text[:place] + rng.choice(kind.chars) + text[place + 1 :]
        texts[row] = rng.choice(kind.words) if kind.words else changed
    return repair_texts(with_texts(table, field, texts), field, rng)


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
