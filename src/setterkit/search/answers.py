"""Sorts the reference's answers into kinds, so that a rare kind can be noticed and sought."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from setterkit.search.traits import magnitude, relation

_NUMBER = re.compile(rb"-?(?:0|[1-9]\d{0,59})(?:\.\d*)?(?:e[-+]?\d+)?")
_MOST_TOKENS = 60
_FEW = 6  # different answers that make each one a kind
_MOST_KINDS = 14


def number_in(token: bytes) -> int | None:
    """A number, rounded away from zero."""
    if not _NUMBER.fullmatch(token):
        return None
    whole, _, rest = token.partition(b"e")[0].partition(b".")
    return int(whole) + (0 if not rest.strip(b"0") else -1 if whole.startswith(b"-") else 1)


def numbers_in(output: bytes) -> list[int]:
    tokens = dict.fromkeys(output.split(None, 10 * _MOST_TOKENS)[: 10 * _MOST_TOKENS])
    return [number for token in tokens if (number := number_in(token)) is not None]


class AnswerKinds:
    def __init__(self, first_outputs: Sequence[bytes], words: Sequence[str]) -> None:
        """The first outputs tell a fixed set of replies, each a kind, from values that are worked out."""
        seen = Counter(
            token for output in first_outputs for token in dict.fromkeys(output.split()[:_MOST_TOKENS])
        )
        numeric = sum(number_in(token) is not None for token in seen)
        self._few_numbers, self._few_words = numeric <= _FEW, len(seen) - numeric <= _FEW
        self._first = set(seen)
        signed = any((number_in(token) or 0) < -1 for token in seen)
        self._special = () if signed else (b"0", b"-1")  # among other negative numbers they mean nothing more
        self._kinds: dict[bytes, str] = {}
        common = [token for token, count in seen.items() if 5 * count > len(first_outputs)]
        self._known = {*(part.encode() for word in words if len(word) > 1 for part in word.split()), *common}
        self._named = 0

    def _kind(self, token: bytes) -> str:
        if (kind := self._kinds.get(token)) is None:
            number = number_in(token)
            if number is None:
                few = self._few_words or token in self._known
            else:  # numbers are also few where nearly every answer is a word
                few = self._few_numbers and (abs(number) < 100 or token in self._first)
            if token in self._special or (few and self._named < _MOST_KINDS and len(token) < 20):
                kind = token.decode("ascii", "replace")
                self._named += 1
            else:
                kind = (
                    "text" if number is None else "negative" if number < 0 else "positive" if number else "0"
                )
            self._kinds[token] = kind
        return kind

    def kind(self, output: bytes) -> str:
        tokens = output.split(None, _MOST_TOKENS)[:_MOST_TOKENS]
        kinds = list(dict.fromkeys(map(self._kind, tokens)))
        if len(kinds) <= 1:
            return kinds[0] if kinds else "empty"
        leading = number_in(tokens[0]) is None and kinds[0] != "text" and len(kinds) > 2
        return f"{kinds[0]} and more" if leading else "mixed"

    def details(self, output: bytes, singles: list[tuple[str, int]]) -> Iterator[str]:
        tokens = output.split()
        if not tokens:
            return
        if len(tokens) > 1:
            yield f"the answer starts with {self._kind(tokens[0])}"
            yield f"the answer ends with {self._kind(tokens[-1])}"
            yield f"the answer's length is {magnitude(len(tokens))}"
        for token in dict.fromkeys(tokens[:_MOST_TOKENS]):
            if (number := number_in(token)) is None:
                kind = self._kind(token)
                yield f"the answer has {kind}" + (
                    f" of length {min(len(token), 4)}" if kind == "text" else ""
                )
                continue
            yield f"the answer has {number if -2 < number < 4 else 'a number ' + magnitude(number)}"
            if len(tokens) <= 2:
                yield f"the answer has {len(token.partition(b'.')[0])} digits"
                if b"." in token:
                    yield f"the answer is {'fractional' if token.partition(b'.')[2].strip(b'0') else 'whole'}"
                for name, value in singles:
                    yield f"the answer is {relation(number, value)} {name}"
