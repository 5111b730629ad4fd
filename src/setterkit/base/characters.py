"""What an odd character or an odd file is, in words."""

from __future__ import annotations

import unicodedata

# What a Cyrillic or Greek keyboard gives for a Latin letter of the same look.
_LOOKALIKES = dict(
    zip(  # noqa: B905
        "аеорсухіјѕһԁԛԝАВЕКМНОРСТУХІЈЅҮҺοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ×∗·",
        "aeopcyxijshdqwABEKMHOPCTYXIJSYhoABEZHIKMNOPTYXx*.",
    )
)
MINUSES = "−–—‐‑‒﹣－"
ZERO_WIDTH = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u00ad"
ODD_SPACES = (
    "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
)
_NAMES = {
    "\t": "a tab",
    " ": "a space",
    "\r": "a carriage return (CR)",
    "\n": "a line break",
    "\0": "a NUL byte",
    "\x1a": "Ctrl-Z (U+001A)",
    "\ufeff": "a byte-order mark (U+FEFF)",
}

_SIGNATURES = (
    (b"Rar!\x1a\x07", "a RAR archive"),
    (b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"),
    (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a Word or Excel document (.doc, .xls)"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "a rich text (RTF) document"),
    (b"\x1f\x8b\x08", "a gzip archive"),
    (b"\xfd7zXZ\x00", "an xz archive"),
    (b"\x89PNG\r\n", "a PNG picture"),
    (b"\xff\xd8\xff", "a JPEG picture"),
    (b"\x7fELF", "a compiled program"),
    (b"MZ\x90\x00", "a Windows program"),
    (b"version https://git-lfs", "a Git LFS pointer"),
)
_IN_ZIP = (
    (b"word/", "a Word document"),
    (b"xl/", "an Excel workbook"),
    (b"opendocument", "an OpenDocument file"),
    (b"[Content_Types].xml", "a Word document or another Office file"),
)


def foreign_format(head: bytes) -> str | None:
    """What a file is, if its first few kilobytes show that it is not plain text."""
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return next((kind for mark, kind in _IN_ZIP if mark in head), "a ZIP archive")
    return next((kind for mark, kind in _SIGNATURES if head.startswith(mark)), None)


def plain_form(char: str) -> str | None:
    """The ASCII text that this character is a typographic or foreign form of."""
    if char in MINUSES:
        return "-"
    if char in ZERO_WIDTH:
        return ""
    if char in ODD_SPACES or char == "\t":
        return " "
    if char in "‘’“”":
        return "'" if char in "‘’" else '"'
    if char == "…" or "\uff01" <= char <= "\uff5e":
        return unicodedata.normalize("NFKC", char)
    return _LOOKALIKES.get(char)


def describe_char(char: str) -> str:
    code = ord(char)
    if char in _NAMES:
        return _NAMES[char]
    if 0xDC80 <= code <= 0xDCFF:
        return f"the byte 0x{code - 0xDC00:02X}, which is not UTF-8"
    if char.isascii():
        return f"'{char}'" if char.isprintable() else f"the control character U+{code:04X}"
    name, plain = unicodedata.name(char, "character"), plain_form(char)
    if not char.isprintable():
        return f"{'an' if name[0] in 'AEIOU' else 'a'} {name.lower()} (U+{code:04X})"
    script = name.split()[0]
    kind = (
        script.title()
        if script in ("CYRILLIC", "GREEK")
        else "the ellipsis"
        if char == "…"
        else f"the {name.lower()}"
    )
    looks = f", which looks like {'Latin ' * plain.isalpha()}'{plain}'" if plain else ""
    return f"{kind} '{char}' (U+{code:04X}){looks}"
