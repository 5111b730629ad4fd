"""Two texts whose tokens differ may hold spaces that only look plain, or an answer that is not UTF-8."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import ExitStack

from setterkit.check.records import CheckResult
from setterkit.check.source import CONVERT, Text, rewrite

_WIDE_SPACE = re.compile(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe2\x81\x9f|\xe3\x80\x80")
_NO_WIDTH = re.compile(rb"\xe2\x80[\x8b\x8e\x8f]|\xe2\x81\xa0|\xef\xbb\xbf")
# The same two as an excerpt shows them, and a byte that is not UTF-8.
_SHOWN_SPACE = re.compile(r"\\u(?:00a0|200[0-9abef]|202f|205f|2060|3000|feff)")
_SHOWN_BYTE = re.compile(r"\\x[89a-f][0-9a-f]")
_SHOWN_LETTER = re.compile(r"[^\0-\x7f·⏎…]")


def _plain_spaces(block: bytes) -> bytes:
    return _NO_WIDTH.sub(b"", _WIDE_SPACE.sub(b" ", block))


def rereadings(
    result: CheckResult, output: Text, answer: Text, stack: ExitStack
) -> Iterator[tuple[Text, Text]]:
    """Pairs of output and answer. Only what the two lines at the difference suggest is tried."""
    for side, text in (result.expected, answer), (result.found, output):
        if odd := side and _SHOWN_SPACE.search(side.text):
            name = f"a no-break, wide or invisible space (U+{odd[0][2:].upper()})"
            reread = rewrite(text, _plain_spaces, "odd-space", name, stack)
            yield (output, reread) if text is answer else (reread, answer)


def unless_unreadable(wrong: CheckResult) -> CheckResult:
    """Letters in UTF-8 against bytes that are not: the output may be right, and only the jury can say."""
    found, expected = wrong.found, wrong.expected
    byte = expected and _SHOWN_BYTE.search(expected.text)
    if not (byte and expected and found and _SHOWN_LETTER.search(found.text)) or _SHOWN_BYTE.search(
        found.text
    ):
        return wrong
    message = f"the answer has the byte 0x{byte[0][2:].upper()}, which is not UTF-8; {CONVERT.format('E')}"
    return CheckResult(
        "FAIL", message, expected.line, 1, code="invalid-answer", found=expected, file="answer"
    )
