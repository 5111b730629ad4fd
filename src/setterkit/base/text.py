"""Bytes as text. No encoding is guessed: a file is UTF-8, unless the user says what else it is."""

from __future__ import annotations

import codecs
import re

from setterkit.base.errors import TkError, UsageError


def read_text(data: bytes, shown: str, error: type[TkError] = UsageError, encoding: str = "") -> str:
    """With LF line ends and no byte-order mark."""
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        hint = "name the encoding that it was saved in" if encoding else "save it as UTF-8"
        message = f"this is not {encoding or 'UTF-8'} text: found the byte 0x{data[fault.start]:02X}"
        raise error(message, shown, line, hint) from None
    return re.sub(r"\r\r?\n|\r", "\n", text.removeprefix("\ufeff"))


def is_utf8(data: bytes) -> bool:
    """A NUL is no text: it is how UTF-16 without a mark spells half of each Latin letter."""
    return b"\0" not in data and (data.isascii() or data.decode(errors="ignore").encode() == data)


def wide_mark(head: bytes) -> str | None:
    """'UTF-16' or 'UTF-32', if the file starts with that byte-order mark."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "UTF-32"
    return "UTF-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else None


def check_encoding(name: str | None, of_names: bool = False) -> None:
    """Archives part and end their names with ASCII, so no wide encoding can be theirs."""
    hint = "give one of Python's names, such as cp1251, cp866 or gbk"
    try:
        if "/".encode(name or "utf-8") != b"/" and of_names:
            raise UsageError(f"no archive has its names in {name!r}", hint=hint)
    except (LookupError, ValueError):
        raise UsageError(f"no encoding is named {name!r}", hint=hint) from None
