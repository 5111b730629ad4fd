"""A copy of a text without the flaws of form that are allowed, for a checker that reads it itself."""

from __future__ import annotations

import re
from collections.abc import Container
from typing import IO

from setterkit.check.source import LINE_FEED, TOKEN_CHAR, Text

# What of the answer's form a checker is spared. Its spaces and blank lines may be its content.
ANSWER_FORM = frozenset({"crlf", "lone-cr", "missing-final-newline"})


def write_tidy(text: Text, mend: Container[str], file: IO[bytes]) -> None:
    end = text.end
    if "trailing-blank-lines" in mend:
        end = min(end, text.find(LINE_FEED, text.after_last(TOKEN_CHAR, end)) + 1)
    content = 0  # in the copy: where the spaces start that it ends with
    for block in text.blocks(0, end):
        if "crlf" in mend:
            block = (
                re.sub(rb"\r\r?\n|\r", b"\n", block) if "lone-cr" in mend else block.replace(b"\r\n", b"\n")
            )
        if "trailing-spaces" in mend:
            *lines, rest = block.split(b"\n")
            if lines and lines[0].lstrip(b" \t") in (b"", b"\r"):
                file.seek(content)
            block = b"\n".join([*map(_stripped, lines), rest])
            if kept := len(block.rstrip(b" \t")):
                content = file.tell() + kept
        file.write(block)
    if "trailing-spaces" in mend:
        file.seek(content)
    if "missing-final-newline" in mend and file.tell():
        file.seek(-1, 1)
        if file.read(1) != b"\n":
            file.write(b"\n")
    file.truncate()
    file.flush()
    file.seek(0)


def _stripped(line: bytes) -> bytes:
    return line[:-1].rstrip(b" \t") + b"\r" if line.endswith(b"\r") else line.rstrip(b" \t")
