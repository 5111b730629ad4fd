"""Other ways to read two texts whose tokens differ: another encoding, or spaces that only look plain."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack

from setterkit.check.records import CheckResult
from setterkit.check.source import Text, recode, rewrite

CODE_PAGES = ("cp1251", "kz1048", "cp866", "koi8-u", "cp1252")

_WIDE_SPACE = re.compile(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe2\x81\x9f|\xe3\x80\x80")
_NO_WIDTH = re.compile(rb"\xe2\x80[\x8b\x8e\x8f]|\xe2\x81\xa0|\xef\xbb\xbf")
# The same two as an excerpt shows them, and a byte that is not UTF-8.
_SHOWN_SPACE = re.compile(r"\\u(?:00a0|200[0-9abef]|202f|205f|2060|3000|feff)")
# The Ukrainian 'Ні' in a code page happens to be UTF-8, for an archaic Greek letter.
_SHOWN_BYTE = re.compile(r"\\x[89a-f]|[\u0372\u0373]")
_SHOWN_LETTER = re.compile(r"[^\0-\x7f·⏎…]")


def _plain_spaces(block: bytes) -> bytes:
    return _NO_WIDTH.sub(b"", _WIDE_SPACE.sub(b" ", block))


def rereadings(
    result: CheckResult, output: Text, answer: Text, stack: ExitStack
) -> Iterator[tuple[Text, Text]]:
    """Pairs of output and answer. Only what the two lines at the difference suggest is tried."""
    found, expected = (side.text if side else "" for side in (result.found, result.expected))

    def readings(text: Text, line: str, other_line: str) -> Iterator[Text]:
        if odd := _SHOWN_SPACE.search(line):
            name = f"a no-break, wide or invisible space (U+{odd[0][2:].upper()})"
            yield rewrite(text, _plain_spaces, "odd-space", name, stack)
        if _SHOWN_BYTE.search(line) and _SHOWN_LETTER.search(other_line) and "encoding" not in text.marks:
            yield from (recode(text, page, stack) for page in CODE_PAGES)

    for reread in readings(answer, expected, found):
        yield output, reread
    for reread in readings(output, found, expected):
        yield reread, answer
