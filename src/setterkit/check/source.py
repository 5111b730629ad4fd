"""An output or an answer as bytes that can be read anywhere, a block at a time."""

from __future__ import annotations

import codecs
import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Union

from setterkit.base.text import wide_mark
from setterkit.check.records import CheckResult

Source = Union[bytes, Path]  # noqa: UP007

BLOCK = 1 << 17  # small enough that a block and its temporaries stay in the processor's cache
SPACE = b" \t\n\r\v\f"  # what `bytes.split` and a pattern's \s take for whitespace
BREAK_CHAR = re.compile(rb"[\r\n]")
SPACE_CHAR = re.compile(rb"\s")
TOKEN_CHAR = re.compile(rb"\S")
TOKEN = re.compile(rb"\S+")
LINE_FEED = re.compile(rb"\n")
CONVERT = "'tk validate --fix --encoding {}' converts it to UTF-8"

_UNFINISHED = re.compile(rb"[\x80-\xbf]{0,3}")


@dataclass(frozen=True)
class Text:
    """The bytes `start..end` of a file. `marks` maps what was taken off to its name."""

    file: IO[bytes]
    start: int
    end: int
    marks: dict[str, str]

    def read(self, start: int, end: int) -> bytes:
        start = max(start, self.start)
        self.file.seek(start)
        return self.file.read(max(0, min(end, self.end) - start))

    def part(self, start: int, end: int) -> Text:
        return Text(self.file, start, end, self.marks)

    def blocks(self, start: int = 0, end: int | None = None) -> Iterator[bytes]:
        """No block ends inside a UTF-8 character or a line end."""
        at, end = max(start, self.start), self.end if end is None else end
        while block := self.read(at, min(at + BLOCK, end)):
            at += len(block)
            if at < end and (block[-1] >= 0x80 or block[-1] == 13):
                rest = _rest(block[-1], self.read(at, min(at + 3, end)))
                block += rest
                at += len(rest)
            yield block

    def find(self, char: re.Pattern[bytes], start: int) -> int:
        """The place of the first such byte from `start` on, or the end."""
        at, size = max(start, self.start), 256
        while block := self.read(at, at + size):
            if found := char.search(block):
                return at + found.start()
            at, size = at + len(block), BLOCK
        return self.end

    def after_last(self, char: re.Pattern[bytes], end: int) -> int:
        """The place after the last such byte before `end`, or the start."""
        size = 256
        while block := self.read(end - size, end):
            if found := char.search(block[::-1]):
                return end - found.start()
            end, size = end - len(block), BLOCK
        return self.start


def _rest(last: int, following: bytes) -> bytes:
    if last == 13:
        return next((end for end in (b"\n", b"\r\n") if following.startswith(end)), b"")
    found = _UNFINISHED.match(following)
    return found[0] if found else b""


def open_raw(source: Source, stack: ExitStack) -> Text:
    """The bytes as they are. A pipe is copied first."""
    file: IO[bytes] = io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb")  # noqa: SIM115
    stack.enter_context(file)
    if not file.seekable():
        return spool(iter(lambda: file.read(BLOCK), b""), stack)
    return Text(file, 0, file.seek(0, os.SEEK_END), {})


def open_text(source: Source, stack: ExitStack) -> Text:
    """Without UTF-8's byte-order mark or the end-of-file mark of DOS."""
    text = open_raw(source, stack)
    if text.read(0, 3) == codecs.BOM_UTF8:
        text = replace(text, start=3, marks={"bom": "UTF-8"})
    if text.read(text.end - 1, text.end) == b"\x1a":
        text = replace(text, end=text.end - 1, marks={**text.marks, "ctrl-z": "Ctrl-Z"})
    return text


def wide_fault(output: Text, answer: Text) -> CheckResult | None:
    """The verdict where either is UTF-16 or UTF-32, which is named and never decoded."""
    if wide := wide_mark(answer.read(0, 4)):
        message = f"the answer starts with a {wide} byte-order mark; {CONVERT.format(wide.lower())}"
        return CheckResult("FAIL", message, 1, 1, code="invalid-answer", file="answer")
    if wide := wide_mark(output.read(0, 4)):
        message = f"the output starts with a {wide} byte-order mark; no option allows that: save it as UTF-8"
        return CheckResult("PE", message, 1, 1, code="encoding")
    return None


def rewrite(text: Text, change: Callable[[bytes], bytes], mark: str, name: str, stack: ExitStack) -> Text:
    return replace(spool(map(change, text.blocks()), stack), marks={**text.marks, mark: name})


def spool(blocks: Iterable[bytes], stack: ExitStack) -> Text:
    """In memory while it is small, then in a temporary file."""
    from tempfile import SpooledTemporaryFile

    file = stack.enter_context(SpooledTemporaryFile(1 << 22))  # noqa: SIM115
    for block in blocks:
        file.write(block)
    return Text(file, 0, file.tell(), {})


def common_prefix(first: bytes, second: bytes) -> int:
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if first[low:middle] == second[low:middle] else (low, middle - 1)
    return low


def same_length(first: Text, second: Text) -> int:
    """How many bytes are the same from the start."""
    done = 0
    while True:
        one, other = (text.read(text.start + done, text.start + done + BLOCK) for text in (first, second))
        if one != other or not one:
            return done + common_prefix(one, other)
        done += len(one)
