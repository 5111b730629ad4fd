"""What generating returns."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    """A valid input, and why it is in the set."""

    data: bytes
    family: str
    why: str
    subtasks: tuple[str, ...] = ()
    keep: bool = False  # a search may not replace it
    worth: float = 0  # a search replaces the lowest first


@dataclass(frozen=True)
class Origin:
    """A rule as the description states it."""

    text: str
    line: int | None


class Starved(Exception):
    """One attempt at an input did not meet a rule."""

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self.origin = origin
