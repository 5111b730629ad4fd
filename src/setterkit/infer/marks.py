"""The comments by which a draft owns up to what it does not know. They hold until someone deletes them."""

from __future__ import annotations

import re
from dataclasses import dataclass

GUESS = "  # guess"
UNREAD = "# unread"

# A line up to its comment. A quote opens a string only where a YAML value can start.
_CODE = re.compile(r"""(?:(?<![^\s\[{,])(?:"(?:\\.|[^"\\])*"|'[^']*')|[^#]|(?<=\S)#)*""")


@dataclass(frozen=True)
class MarkedLine:
    line: int
    text: str


def guesses_in(description: str) -> list[MarkedLine]:
    """The lines in force whose comment starts with `guess`."""
    found = []
    for number, line in enumerate(description.split("\n"), 1):
        code = _CODE.match(line)
        if code and code[0].strip() and re.match(r"#\s*guess\b", line[code.end() :]):
            found.append(MarkedLine(number, code[0].strip().removeprefix("- ")))
    return found


def unread_in(description: str) -> list[MarkedLine]:
    """The statement's sentences that no rule stands for."""
    lines = enumerate(description.split("\n"), 1)
    return [
        MarkedLine(at, found[1])
        for at, line in lines
        if (found := re.search(rf"{UNREAD}, .*?: (.*\S)", line))
    ]
