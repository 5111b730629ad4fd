"""Passes over the tokens that surely match, with NumPy. Every doubtful pair goes to the exact judge.

Digits are read eight at a time, as one 64-bit word. A value is then within 1e-15 of its size plus
1e-23, and a pair is sure only if it passes with that error against it.
"""

from __future__ import annotations

from collections.abc import Callable, Container

import numpy as np
from numpy.typing import NDArray

from setterkit.check import source
from setterkit.check.pieces import folded
from setterkit.check.rules import Rules
from setterkit.check.source import Text

_WORDS = 3  # of digits on each side of the point; more before it are doubtful, more after it are dropped
_PAD = 8 * _WORDS
_FIRST = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)  # masks of a word's first bytes
_DIGITS = np.uint64(0x0F0F0F0F0F0F0F0F)
_FIRST_DIGITS, _LAST_DIGITS = _FIRST & _DIGITS, ~_FIRST[::-1] & _DIGITS

Places = NDArray[np.intp]
Mask = NDArray[np.bool_]


class _TokenBlock:
    """The whole tokens among the next bytes of a text."""

    def __init__(self, text: Text, at: int, size: int, ignore_case: bool) -> None:
        raw = text.read(at, at + size)
        self.bytes = b" " * _PAD + (folded(raw) if ignore_case else raw) + b" " * _PAD
        self.data = np.frombuffer(self.bytes, np.uint8)
        self.words: NDArray[np.uint64] = np.ndarray(len(self.bytes) - 7, "<u8", self.bytes, strides=1)
        self.space = (self.data == 32) | (self.data - np.uint8(9) < 5)
        edges = np.flatnonzero(self.space[1:] != self.space[:-1]) + 1
        if at + size < text.end and not raw[-1:].isspace():
            edges = edges[:-2]
        self.starts, self.ends = edges[::2], edges[1::2]

    def keep(self, count: int) -> None:
        self.starts, self.ends = self.starts[:count].copy(), self.ends[:count].copy()

    def numbers(self) -> tuple[NDArray[np.float64], Mask, Mask]:
        """Each token's value, whether it is a plain decimal at all, and whether it has a point."""
        starts, ends, data = self.starts, self.ends, self.data[: self.ends[-1]]
        negative, is_point = data[starts] == 45, data == 46
        first = starts + negative
        plain = np.ones(len(starts), np.bool_)
        odd = ~((data - np.uint8(48) < 10) | is_point | self.space[: len(data)])
        if np.count_nonzero(odd) != np.count_nonzero(negative):
            odd[starts[negative]] = False
            plain[np.searchsorted(ends, np.flatnonzero(odd), "right")] = False
        points = np.flatnonzero(is_point)
        if len(points) != len(starts) or not ((starts <= points) & (points < ends)).all():
            owners, found = np.searchsorted(ends, points, "right"), points
            plain[owners[1:][owners[1:] == owners[:-1]]] = False
            points = ends.copy()
            points[owners] = found
        before, after = points - first, ends - points - 1
        plain &= ((before > 0) | (after > 0)) & (before <= _PAD)
        values = np.zeros(len(starts))
        for word in range(_words_for(after)):
            digits = self.words[np.minimum(points + 1 + 8 * word, ends)] & _masks(_FIRST_DIGITS, after, word)
            values += _value(digits) * 10.0 ** (-8 * word - 8)
        for word in range(_words_for(before)):
            values += (
                _value(self.words[points - 8 * word - 8] & _masks(_LAST_DIGITS, before, word)) * 1e8**word
            )
        return np.copysign(values, 0.5 - negative), plain, points < ends


def _words_for(lengths: Places) -> int:
    return min(_WORDS, (int(lengths.max()) + 7) // 8)


def _masks(table: NDArray[np.uint64], lengths: Places, word: int) -> NDArray[np.uint64]:
    return table.take(lengths - 8 * word, mode="clip")


def _value(digits: NDArray[np.uint64]) -> NDArray[np.float64]:
    """Eight digits, one to a byte and the highest first: pairs, then fours, then all."""
    digits = (digits * np.uint64(10 << 8 | 1) >> np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
    digits = (digits * np.uint64(100 << 16 | 1) >> np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
    return (digits * np.uint64(10000 << 32 | 1) >> np.uint64(32)).view(np.int64).astype(np.float64)


def _within(found: _TokenBlock, wanted: _TokenBlock, rules: Rules, all_tolerant: bool) -> Mask:
    (values, plain, _), (expected, also_plain, pointed) = found.numbers(), wanted.numbers()
    size = np.abs(expected)
    error = np.abs(values - expected) + (np.abs(values) + size) * 2e-15 + 1e-22
    allowed = np.maximum(float(rules.absolute or 0), size * float(rules.relative or 0))
    sure: Mask = (error <= allowed * (1 - 1e-12)) & plain & also_plain
    return sure if all_tolerant else sure & pointed


def _same_text(found: _TokenBlock, wanted: _TokenBlock, which: Places) -> Mask:
    one, other = found.starts[which], wanted.starts[which]
    lengths = found.ends[which] - one
    same: Mask = (lengths == wanted.ends[which] - other) & (lengths <= _PAD)
    for word in range(_words_for(lengths)):
        same &= (found.words[one + 8 * word] ^ wanted.words[other + 8 * word]) & _masks(
            _FIRST, lengths, word
        ) == 0
    return same


def pass_over(
    output: Text,
    answer: Text,
    rules: Rules,
    judge: Callable[[bytes, bytes, int], object],
    integer_tokens: Container[int] | None,
) -> tuple[int, int, int]:
    """Places in both texts, and the number of tokens before them, up to which all is well.

    It stops at a wrong token, at the end of either text, and at a token that is longer than a block.
    """
    at, wanted_at, passed = output.start, answer.start, 0
    while True:
        found = _TokenBlock(output, at, source.BLOCK, rules.ignore_case)
        wanted = _TokenBlock(answer, wanted_at, source.BLOCK, rules.ignore_case)
        count = min(len(found.starts), len(wanted.starts))
        if not count:
            return at, wanted_at, passed
        found.keep(count)
        wanted.keep(count)
        doubtful = np.flatnonzero(~_within(found, wanted, rules, integer_tokens is None))
        if len(doubtful):
            doubtful = doubtful[~_same_text(found, wanted, doubtful)]
        columns = (
            doubtful,
            found.starts[doubtful],
            found.ends[doubtful],
            wanted.starts[doubtful],
            wanted.ends[doubtful],
        )
        for index, start, end, wanted_start, wanted_end in zip(*(c.tolist() for c in columns), strict=True):
            one, other = found.bytes[start:end], wanted.bytes[wanted_start:wanted_end]
            if one != other and judge(one, other, passed + index):
                return at + start - _PAD, wanted_at + wanted_start - _PAD, passed + index
        at += int(found.ends[-1]) - _PAD
        wanted_at += int(wanted.ends[-1]) - _PAD
        passed += count
