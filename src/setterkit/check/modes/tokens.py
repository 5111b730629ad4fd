"""The first token in which two texts differ.

Each text becomes a stream with one space after every token, and the streams are compared as
bytes, so a token of any length costs no memory.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from setterkit.check.compare import Task, compare_texts, same_start
from setterkit.check.pieces import blocks_of
from setterkit.check.places import char_start, fault, quoted, token_around
from setterkit.check.records import CheckResult, OutputFlaw
from setterkit.check.rules import Rules
from setterkit.check.source import TOKEN, TOKEN_CHAR, Text, common_prefix

Squeeze = Callable[[bytes, bool], bytes]

FAST_TOKENS = 1 << 22  # bytes below which the plain way is done before NumPy has loaded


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
    def __init__(self, text: Text, start: int, rules: Rules, squeeze: Squeeze) -> None:
        self.text, self.squeeze = text, squeeze
        self.blocks = blocks_of(text, start, rules)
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
        token = next(islice(TOKEN.finditer(self.block), before.count(b" "), None))
        return self.at + token.start() + len(before.rpartition(b" ")[2])


def compare_tokens(task: Task) -> CheckResult:
    return compare_texts(task, wrong_token)


def wrong_token(task: Task, output: Text, answer: Text) -> CheckResult | None:
    if (skip := same_start(output, answer)) is None:
        return None
    squeezer: Squeeze = squeeze
    if task.fast and answer.end - skip > FAST_TOKENS:
        from setterkit.check.modes.fast import tokens as fast_tokens

        squeezer = partial(fast_tokens.squeeze, plain=squeeze)
    found, wanted = (_Stream(text, text.start + skip, task.rules, squeezer) for text in (output, answer))
    same = 0
    while count := min(found.left(), wanted.left()):
        one, other = (side.data[side.used : side.used + count] for side in (found, wanted))
        if one != other:
            same = common_prefix(one, other)
            break
        found.used += count
        wanted.used += count
    if found.left() or wanted.left():
        return explain(Difference(found.place(same), wanted.place(same)), output, answer)
    return None


def explain(difference: Difference, output: Text, answer: Text) -> CheckResult:
    at, wanted = char_start(output, difference.output), char_start(answer, difference.answer)
    code, expected = difference.code, quoted(answer, wanted)
    if at == output.end and not token_around(answer, wanted)[0]:
        code, empty = "too-short", output.find(TOKEN_CHAR, 0) == output.end
        message = f"expected {expected}, but the output {'is empty' if empty else 'ends'}"
    elif wanted == answer.end and not token_around(output, at)[0]:
        code, message = "too-long", f"expected the end of the output, found {quoted(output, at)}"
    else:
        message = f"expected {expected}, found {quoted(output, at)}{difference.detail}"
    result = fault("WA", code, message, (output, at), (answer, wanted), difference.allow)
    return replace(result, flaws=(OutputFlaw(code, at, wanted),))
