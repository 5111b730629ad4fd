"""A file as a stream of UTF-8 blocks with LF line ends, and the faults in how it was saved."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Union

from setterkit.base.characters import foreign_format
from setterkit.base.errors import UsageError
from setterkit.base.text import wide_mark

BLOCK = 1 << 19

Source = Union[bytes, Path]  # noqa: UP007


@dataclass
class Finding:
    """A fault, before its line is known. Offsets count bytes of the clean stream."""

    code: str
    offset: int
    message: str
    name: str | None = None
    fix: str | None = None
    other: int | None = None  # a second place, whose line ends the message
    count: int = 1


def size_of(source: Source) -> int:
    """In bytes; 0 for what is not a plain file."""
    if isinstance(source, bytes):
        return len(source)
    return os.path.getsize(source) if os.path.isfile(source) else 0


def raw_blocks(source: Source) -> Iterator[bytes]:
    if isinstance(source, bytes):
        yield from (source[start : start + BLOCK] for start in range(0, len(source), BLOCK))
        return
    try:
        with open(source, "rb") as file:
            yield from iter(lambda: file.read(BLOCK), b"")
    except OSError as error:
        cause = (
            "this is a folder; a file is needed here"
            if os.path.isdir(source)
            else f"cannot be read: {error.strerror}"
        )
        raise UsageError(cause, str(source)) from None


class CleanStream:
    """Iterating notes in `findings` each thing that had to be changed. It ends where the file is no text."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.findings: dict[str, Finding] = {}
        self.offset = 0

    @property
    def unreadable(self) -> bool:
        return any(found.fix is None for found in self.findings.values())

    def note(self, code: str, at: int, message: str, fix: str | None, count: int = 1) -> None:
        found = self.findings.setdefault(code, Finding(code, self.offset + at, message, None, fix, count=0))
        found.count += count

    def __iter__(self) -> Iterator[bytes]:
        held = b""  # CRs whose LF may start the next block
        for block in self._utf8():
            block, held = held + block, b""
            if b"\r" in block:
                end = max(len(block.rstrip(b"\r")), len(block) - 2)
                block, held = self._with_lf(block[:end]), block[end:]
            yield block
            self.offset += len(block)
        if held:
            yield self._with_lf(held)

    def _with_lf(self, block: bytes) -> bytes:
        if count := block.count(b"\r\n"):
            message = "the line ends with CRLF, as on Windows; expected LF"
            at = len(block[: block.index(b"\r\n")].removesuffix(b"\r"))
            self.note("crlf", at, message, "replace CRLF with LF", count)
            block = block.replace(b"\r\n", b"\n")
            # A program that writes CRLF in Windows' text mode gives CR CR LF: one line end, not two.
            block = block.replace(b"\r\n", b"\n")
        if count := block.count(b"\r"):
            message = "found a lone CR (carriage return); a line ends with LF"
            self.note("lone-cr", block.index(b"\r"), message, "replace CR with LF", count)
        return block.replace(b"\r", b"\n")

    def _utf8(self) -> Iterator[bytes]:
        blocks = raw_blocks(self.source)
        head = next(blocks, b"")
        if kind := foreign_format(head[:8192]):
            self.note("not-text", 0, f"this is {kind}, not plain text", None)
            return
        if wide := wide_mark(head):
            message = (
                f'the file starts with a {wide} byte-order mark (Notepad\'s "Unicode", or '
                f"PowerShell's '>'); expected UTF-8; --fix --encoding {wide.lower()} converts it"
            )
            self.note("utf-16", 0, message, None)
            return
        if head.startswith(codecs.BOM_UTF8):
            head = head.removeprefix(codecs.BOM_UTF8)
            self.note("bom", 0, "the file starts with a UTF-8 byte-order mark (BOM)", "remove the BOM")
        decoder = codecs.getincrementaldecoder("utf-8")()
        for block in chain([head] if head else [], blocks, [b""]):
            try:
                whole = block.isascii() and not decoder.getstate()[0]
                yield block if whole else decoder.decode(block, final=not block).encode()
            except UnicodeDecodeError as error:
                yield error.object[: error.start]
                message = (
                    f"the byte 0x{error.object[error.start]:02X} is not UTF-8; "
                    "--fix --encoding E converts a file that was saved in the encoding E"
                )
                self.note("code-page", 0, message, None)
                return
