"""A stream of bytes cut into tokens or lines, in batches and in bounded memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from setterkit.check.places import decoded
from setterkit.check.rules import Rules
from setterkit.check.source import SPACE_CHAR, TOKEN, TOKEN_CHAR, Text

LONG = 1 << 20  # above any block's size, so only a piece that spans blocks can be longer

Batch = TypeVar("Batch", bytes, list[Any])


class _Unfinished:
    """The piece that a block ends in. Past `LONG` bytes, its hash stands for it."""

    def __init__(self) -> None:
        self.size = 0
        self.parts: list[bytes] = []

    def add(self, part: bytes) -> None:
        self.size += len(part)
        self.parts.append(part)
        if self.size > LONG:
            if self.size - len(part) <= LONG:
                from hashlib import sha256

                self.digest = sha256()
            self.digest.update(b"".join(self.parts))
            self.parts.clear()

    def finish(self) -> list[bytes]:
        if self.size <= LONG:
            return [b"".join(self.parts)] if self.size else []
        return [b"\n" + self.digest.hexdigest().encode()]  # no real piece holds a line feed


def pieces(blocks: Iterable[bytes], lines: bool = False) -> Iterator[list[bytes]]:
    """The tokens, or the lines that are not empty. No batch is empty."""
    last = _Unfinished()
    for block in blocks:
        parts = block.split(b"\n") if lines else _split(block)
        last.add(parts[0])
        if len(parts) > 1:
            if batch := [*last.finish(), *filter(None, parts[1:-1])]:
                yield batch
            last = _Unfinished()
            last.add(parts[-1])
    if batch := last.finish():
        yield batch


def _split(block: bytes) -> list[bytes]:
    """As `split`, with an empty part at each end that is whitespace."""
    return [b""] * block[:1].isspace() + block.split() + [b""] * (block[-1:].isspace() or not block)


def in_step(first: Iterator[Batch], second: Iterator[Batch]) -> Iterator[tuple[int, Batch, Batch]]:
    """Batches of equal length, with their first number. A side that ends early gives an empty one."""
    number = 0
    one: Any = ()
    other: Any = ()
    while True:
        one, other = one or next(first, one), other or next(second, other)
        count = min(len(one), len(other))
        if not count:
            if one or other:
                yield number, one, other
            return
        yield number, one[:count], other[:count]
        number, one, other = number + count, one[count:], other[count:]


def token_start(text: Text, number: int, start: int = 0) -> int:
    """Where the token with this number starts, counted from 0 at `start`; the end if there is none."""
    at, inside = max(start, text.start), False
    for block in text.blocks(at):
        number += inside and not block[:1].isspace()  # the rest of a token that was counted
        count = len(block.split())
        if number < count:
            return at + next(islice(TOKEN.finditer(block), number, None)).start()
        number, at, inside = number - count, at + len(block), not block[-1:].isspace()
    return text.end


def gap_before(text: Text, at: int) -> int:
    """Where the whitespace starts that holds this place, or else comes before its token."""
    return text.after_last(TOKEN_CHAR, text.after_last(SPACE_CHAR, at))


class _SmallLetters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = chr(code)
        size = len(char.encode("utf-8", "surrogateescape"))
        choices = char.upper().lower(), char.lower(), char
        same = (c for c in choices if len(c) == 1 and len(c.encode("utf-8", "surrogateescape")) == size)
        self[code] = small = next(same)
        return small


def folded(block: bytes) -> bytes:
    """In small letters, in any alphabet. Each character keeps its length, so that places hold."""
    if block.isascii():
        return block.lower()
    return decoded(block).translate(_SmallLetters()).encode("utf-8", "surrogateescape")


def blocks_of(text: Text, start: int, rules: Rules) -> Iterator[bytes]:
    if rules.ignore_case:
        return map(folded, text.blocks(start))
    return text.blocks(start)
