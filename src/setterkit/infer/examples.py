"""An example input, as lines of tokens. Faults of layout are set aside here; the validator names them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_WORD = re.compile(r"[^0 \n][^ \n]*|0[^ \n]+")


@dataclass(frozen=True)
class Example:
    """`read` is called each time the text is needed, so that a large set is never in memory at once."""

    shown: str
    size: int
    read: Callable[[], str]


class ExampleText:
    """An example's lines, single-spaced, and one empty line past the end: an empty array may stand there."""

    def __init__(self, example: Example) -> None:
        self.shown = example.shown
        self.lines = [" ".join(line.split()) for line in example.read().split("\n")]
        self.lines += [""] * bool(self.lines[-1])
        self.pinned: list[int] = []  # lines that refuted a structure, which every later sample must include
        self.end = len(self.lines)  # after the last line that is not blank
        while self.end and not self.lines[self.end - 1]:
            self.end -= 1

    @cached_property
    def run_end(self) -> list[int]:
        """For each line, where the lines of its look (numbers and words in the same places) end."""
        looks = _WORD.sub("a", NUMBER.sub("0", "\n".join(self.lines))).split("\n")
        ends = [len(self.lines)] * len(self.lines)
        for index in range(len(ends) - 2, -1, -1):
            ends[index] = ends[index + 1] if looks[index] == looks[index + 1] else index + 1
        return ends


def as_count(token: str) -> int | None:
    """The token as a number of things, if it can be one."""
    plain = token.isascii() and token.isdigit() and len(token) < 9 and (token[0] != "0" or token == "0")
    return int(token) if plain else None
