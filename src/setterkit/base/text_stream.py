"""A file as a stream of UTF-8 blocks with LF line ends, whatever it was saved as."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Union

from setterkit.base.characters import describe_char, foreign_format, plain_form
from setterkit.base.errors import UsageError

BLOCK = 1 << 19

Source = Union[bytes, Path]  # noqa: UP007

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CODE_PAGES = {
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "cp866": "DOS 866",
    "koi8-u": "KOI8-U",
    "kz1048": "KZ-1048",
}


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


def _raw_blocks(source: Source) -> Iterator[bytes]:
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
    """Iterating notes in `findings` each thing that had to be changed.

    `alphabet` helps to tell code pages apart.
    """

    def __init__(self, source: Source, alphabet: frozenset[str]) -> None:
        self.source = source
        self.alphabet = alphabet
        self.findings: dict[str, Finding] = {}
        self.offset = 0

    def note(self, code: str, at: int, message: str, fix: str | None, count: int = 1) -> None:
        found = self.findings.setdefault(code, Finding(code, self.offset + at, message, None, fix, count=0))
        found.count += count

    def __iter__(self) -> Iterator[bytes]:
        held = b""  # a CR whose LF may start the next block
        for block in self._decoded():
            block, held = held + block, b""
            if b"\r" in block:
                block, held = (block[:-1], b"\r") if block.endswith(b"\r") else (block, b"")
                block = self._with_lf(block)
            yield block
            self.offset += len(block)
        if held:
            yield self._with_lf(held)

    def _with_lf(self, block: bytes) -> bytes:
        if count := block.count(b"\r\n"):
            message = "the line ends with CRLF, as on Windows; expected LF"
            self.note("crlf", block.index(b"\r\n"), message, "replace CRLF with LF", count)
            block = block.replace(b"\r\n", b"\n")
        if count := block.count(b"\r"):
            message = "found a lone CR (carriage return); a line ends with LF"
            self.note("lone-cr", block.index(b"\r"), message, "replace CR with LF", count)
        return block.replace(b"\r", b"\n")

    def _decoded(self) -> Iterator[bytes]:
        blocks = _raw_blocks(self.source)
        head = next(blocks, b"")
        if kind := foreign_format(head[:8192]):
            self.note("not-text", 0, f"this is {kind}, not plain text", None)
            return
        mark, encoding = next(((mark, name) for mark, name in _MARKS if head.startswith(mark)), (b"", ""))
        if not encoding and b"\0" in head[:2] and len(head) > 1:
            low, high = head[0:512:2].count(0), head[1:512:2].count(0)
            if max(low, high) > 0.8 * len(head[1:512:2]) and not min(low, high):
                encoding = "utf-16-le" if high else "utf-16-be"
        if encoding:
            message = (
                f'the file is {encoding[:6].upper()} (Notepad\'s "Unicode", '
                "or PowerShell's '>'); expected UTF-8"
            )
            self.note("utf-16", 0, message, "save it as UTF-8")
        elif head.startswith(codecs.BOM_UTF8):
            mark = codecs.BOM_UTF8
            self.note("bom", 0, "the file starts with a UTF-8 byte-order mark (BOM)", "remove the BOM")
        decoder = codecs.getincrementaldecoder(encoding or "utf-8")("replace" if encoding else "strict")
        for block in chain(filter(None, chain([head[len(mark) :]], blocks)), [b""]):
            pending = decoder.getstate()[0]
            if not encoding and not pending and block.isascii():
                yield block
                continue
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                encoding = self._code_page(pending + block, error.start)
                decoder = codecs.getincrementaldecoder(encoding)("replace")
                text = decoder.decode(pending + block)
            yield text.encode()

    def _code_page(self, block: bytes, at: int) -> str:
        """The code page in which the odd bytes are all characters that could be meant here."""
        odd = bytes(sorted(byte for byte in set(block) if byte > 127))
        readings = {}
        for page in _CODE_PAGES:
            meant = [c if c in self.alphabet else plain_form(c) or "?" for c in odd.decode(page, "replace")]
            if all(self.alphabet.issuperset(text) and text != "?" for text in meant):
                readings[page] = tuple(meant)
        page = next(iter(readings), "cp1251")
        shown = block[at : at + 1].decode(page, "replace")
        message = f"the byte 0x{block[at]:02X} is not UTF-8: the file seems to be in a legacy code page"
        message += f" (in {_CODE_PAGES[page]} it is {describe_char(shown).partition(', which')[0]})"
        fix = f"convert it from {_CODE_PAGES[page]}" if len(set(readings.values())) <= 1 else None
        self.note("code-page", len(block[:at].replace(b"\r\n", b"\n")), message, fix)
        return page
