"""The first token in which two texts differ.

Each text becomes a stream with one space after every token, and the streams are compared as
bytes, so a token of any length costs no memory.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

from setterkit.base.characters import describe_char, plain_form
from setterkit.check.pieces import blocks_of
from setterkit.check.places import char_start, decoded, fault, quoted, token_around
from setterkit.check.records import CheckResult
from setterkit.check.source import LINE_FEED, SPACE_CHAR, TOKEN_CHAR, Text, common_prefix

Squeeze = Callable[[bytes, bool], bytes]

_TOKEN = re.compile(rb"\S+")


@dataclass(frozen=True)
class Difference:
    """Two places that should hold the same. A text's end stands for a token that it lacks."""

    output: int
    answer: int
    code: str = "wrong-token"
    detail: str = ""
    allow: tuple[str, ...] = ()


def squeeze(block: bytes, inside: bool) -> bytes:
    """One space for each run of whitespace after a token. `inside`: the block follows a token's byte."""
    body = b" ".join(block.split())
    return b" " * (inside and block[:1].isspace()) + body + b" " * (body != b"" and block[-1:].isspace())


class _Stream:
    def __init__(self, text: Text, start: int, ignore_case: bool, squeeze: Squeeze) -> None:
        self.text, self.squeeze = text, squeeze
        self.blocks = blocks_of(text, start, ignore_case)
        self.at, self.block = start, b""  # the block that `data` came from
        self.data, self.used = b"", 0
        self.inside = False

    def left(self) -> int:
        """How many bytes of `data` wait; 0 only at the end."""
        while self.used == len(self.data):
            self.inside = bool(self.block) and not self.block[-1:].isspace()
            self.at += len(self.block)
            self.block = next(self.blocks, b"")
            self.data, self.used = (
                self.squeeze(self.block, self.inside) if self.block else b" " * self.inside,
                0,
            )
            if not self.block:
                break
        return len(self.data) - self.used

    def place(self, ahead: int) -> int:
        """The place in the text of a byte that waits."""
        if not self.block:
            return self.text.end
        before = self.data[: self.used + ahead]
        if self.data.startswith(b" "):
            if not before:
                return self.at
            before = before[1:]
        token = next(islice(_TOKEN.finditer(self.block), before.count(b" "), None))
        return self.at + token.start() + len(before.rpartition(b" ")[2])


def first_difference(
    output: Text, answer: Text, skip: int, ignore_case: bool, squeeze: Squeeze = squeeze
) -> Difference | None:
    """The first `skip` bytes of both are the same, and do not end inside a token."""
    found, wanted = (_Stream(text, text.start + skip, ignore_case, squeeze) for text in (output, answer))
    while count := min(found.left(), wanted.left()):
        one, other = (side.data[side.used : side.used + count] for side in (found, wanted))
        if one != other:
            same = common_prefix(one, other)
            return Difference(found.place(same), wanted.place(same))
        found.used += count
        wanted.used += count
    return Difference(found.place(0), wanted.place(0)) if found.left() or wanted.left() else None


def explain(difference: Difference, output: Text, answer: Text) -> CheckResult:
    at, wanted = char_start(output, difference.output), char_start(answer, difference.answer)
    code, expected = difference.code, quoted(answer, wanted)
    if at == output.end and not token_around(answer, wanted)[0]:
        code, empty = "too-short", output.find(TOKEN_CHAR, 0) == output.end
        message = f"expected {expected}, but the output {'is empty' if empty else 'ends'}"
        at = _missing_place(output, answer, wanted)
    elif wanted == answer.end and not token_around(output, at)[0]:
        code, message = "too-long", f"expected the end of the output, found {quoted(output, at)}"
    elif (line_end := _short_line(output, at, answer, wanted)) is not None:
        code, message, at = "short-line", f"expected {expected}, but the line ends", line_end
    else:
        message = f"expected {expected}, found {quoted(output, at)}"
        message += difference.detail or _odd_char(output, at, answer, wanted)
    return fault("WA", code, message, (output, at), (answer, wanted), difference.allow)


def _missing_place(output: Text, answer: Text, wanted: int) -> int:
    """Where the missing token should stand: as many lines after the last one as in the answer."""
    at = output.after_last(TOKEN_CHAR, output.end)
    for _ in range(
        answer.read(max(answer.after_last(TOKEN_CHAR, wanted), wanted - 256), wanted).count(b"\n")
    ):
        at = min(output.find(LINE_FEED, at) + 1, output.end)
    return at


def _short_line(output: Text, at: int, answer: Text, wanted: int) -> int | None:
    """The end of the output's previous line, if it stops early and the next goes on as the answer's next."""
    at, wanted = output.after_last(SPACE_CHAR, at), answer.after_last(SPACE_CHAR, wanted)
    previous = output.after_last(TOKEN_CHAR, at)
    if previous == output.start or output.find(LINE_FEED, previous) >= at:
        return None
    if answer.find(LINE_FEED, answer.after_last(TOKEN_CHAR, wanted)) < wanted:
        return None
    next_line = answer.find(TOKEN_CHAR, answer.find(LINE_FEED, wanted))
    return previous if token_around(output, at)[1] == token_around(answer, next_line)[1] else None


def _odd_char(output: Text, at: int, answer: Text, wanted: int) -> str:
    """A letter's twin is named only if it is the expected one: 'Введіть' is a prompt, not a mistyped 'B'."""
    char, expected = (decoded(token_around(*side)[1])[:1] for side in ((output, at), (answer, wanted)))
    if char.isascii() or (char.isalpha() and plain_form(char) not in (None, expected)):
        return ""
    return ", which is not UTF-8" if "\udc80" <= char <= "\udcff" else f", with {describe_char(char)}"
