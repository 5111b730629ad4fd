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
from typing import IO

Source = bytes | Path

BLOCK = 1 << 17  # small enough that a block and its temporaries stay in the processor's cache
SPACE = b" \t\n\r\v\f"  # what `bytes.split` and a pattern's \s take for whitespace
SPACE_CHAR = re.compile(rb"\s")
TOKEN_CHAR = re.compile(rb"\S")
LINE_FEED = re.compile(rb"\n")

_UNFINISHED = re.compile(rb"[\x80-\xbf]{0,3}")
_WIDE = (
    ("utf-32", re.compile(rb"\xff\xfe\0\0|\0\0\xfe\xff")),
    ("utf-16", re.compile(rb"\xff\xfe|\xfe\xff")),
    ("utf-16-le", re.compile(rb"(?:[^\0]\0){2,}\Z")),
    ("utf-16-be", re.compile(rb"(?:\0[^\0]){2,}\Z")),
)


@dataclass(frozen=True)
class Text:
    """The bytes `start..end` of a file. `marks` maps what was taken off or decoded to its name."""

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
    """As UTF-8, without a byte-order mark or the end-of-file mark of DOS."""
    text = open_raw(source, stack)
    head = text.read(0, 16)
    if head.startswith(codecs.BOM_UTF8):
        text = replace(text, start=3, marks={"bom": "UTF-8"})
    elif b"\0" in head or head[:1] >= b"\xfe":
        for encoding, pattern in _WIDE:
            if pattern.match(head):
                text = recode(text, encoding, stack)
                break
    if text.read(text.end - 1, text.end) == b"\x1a":
        text = replace(text, end=text.end - 1, marks={**text.marks, "ctrl-z": "Ctrl-Z"})
    return text


def recode(text: Text, encoding: str, stack: ExitStack) -> Text:
    decode = codecs.getincrementaldecoder(encoding)("backslashreplace").decode

    def blocks() -> Iterator[bytes]:
        for block in text.blocks():
            yield decode(block).encode()
        yield decode(b"", True).encode()

    return replace(spool(blocks(), stack), marks={**text.marks, "encoding": encoding.upper()})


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
