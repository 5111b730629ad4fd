"""A byte's place as a person counts it, and the line around it with whitespace made visible."""

from __future__ import annotations

from setterkit.base.visible import visible
from setterkit.check.records import CheckResult, Excerpt, Verdict
from setterkit.check.source import LINE_FEED, SPACE_CHAR, Text

_BEFORE, _AFTER = 30, 40  # characters of a line that are shown around a place


def decoded(data: bytes) -> str:
    """A byte that is not UTF-8 is one character."""
    return data.decode("utf-8", "surrogateescape")


def char_start(text: Text, at: int) -> int:
    """The first byte of the character that holds this byte."""
    for back in range(1, min(3, at - text.start) + 1):
        char = decoded(text.read(at - back, at + 4))[0]
        if len(char.encode("utf-8", "surrogateescape")) > back:
            return at - back
    return at


def place(text: Text, at: int) -> tuple[int, int]:
    """Line and column, from 1. Reads everything before the place."""
    line_start = text.after_last(LINE_FEED, at)
    line = 1 + sum(block.count(b"\n") for block in text.blocks(0, line_start))
    return line, 1 + sum(len(decoded(block)) for block in text.blocks(line_start, at))


def shown(text: str) -> str:
    return "⏎".join(visible(part).replace(" ", "·") for part in text.split("\n"))


def excerpt(text: Text, at: int, line: int = 0) -> Excerpt:
    before = decoded(text.read(at - 4 * _BEFORE - 8, at).rpartition(b"\n")[2])
    after = decoded(b"".join(text.read(at, at + 4 * _AFTER + 8).partition(b"\n")[:2]))
    left = shown(before if len(before) <= _BEFORE else "…" + before[-_BEFORE:])
    if len(after) > _AFTER:
        return Excerpt(left + shown(after[:_AFTER]) + "…", len(left), line)
    return Excerpt(left + shown(after) + ("" if after.endswith("\n") else "<end of file>"), len(left), line)


def token_around(text: Text, at: int, reach: int = 200) -> tuple[bytes, bytes]:
    """The token's bytes before and from this place, at most `reach` of each."""
    before, after = text.read(at - reach, at), text.read(at, at + reach)
    return SPACE_CHAR.split(before)[-1], SPACE_CHAR.split(after, maxsplit=1)[0]


def quoted(text: Text, at: int) -> str:
    """The token that holds this place, cut to the part around it."""
    before, after = map(decoded, token_around(text, at))
    return "'" + visible(before if len(before) <= 20 else "…" + before[-20:]) + visible(after, 24) + "'"


def fault(
    verdict: Verdict,
    code: str,
    message: str,
    output: tuple[Text, int],
    answer: tuple[Text, int] | None = None,
    allow: tuple[str, ...] = (),
) -> CheckResult:
    line, column = place(*output)
    expected = excerpt(*answer) if answer else None
    found = excerpt(*output, line)
    return CheckResult(verdict, message, line, column, code=code, expected=expected, found=found, allow=allow)
