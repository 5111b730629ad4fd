"""Users' text, made safe to show."""

from __future__ import annotations

_SHORT = {"\t": "\\t", "\r": "\\r", "\n": "\\n"}


def visible(text: str | bytes, limit: int | None = None) -> str:
    """Escapes all that a terminal would obey or hide, and bytes that are not UTF-8.

    Cuts at `limit` characters.
    """
    if isinstance(text, bytes):
        text = text[: None if limit is None else 4 * limit + 4].decode("utf-8", "surrogateescape")
    if limit is not None and len(text) > limit:
        text = text[:limit] + "…"
    return text if text.isprintable() else "".join(map(_escape, text))


def visible_lines(text: str | bytes) -> str:
    """As `visible`, but line breaks stay."""
    if isinstance(text, bytes):
        text = text.decode("utf-8", "surrogateescape")
    return "\n".join(map(visible, text.split("\n")))


def _escape(char: str) -> str:
    if char.isprintable():
        return char
    code = ord(char)
    if 0xDC80 <= code <= 0xDCFF:
        return f"\\x{code - 0xDC00:02x}"
    return _SHORT.get(char) or (f"\\x{code:02x}" if code < 0x80 else f"\\u{code:04x}")
