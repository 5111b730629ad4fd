"""What generating returns."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from setterkit.base.spool import Held, held


@dataclass(frozen=True)
class Case:
    """A valid input, and why it is in the set."""

    text: Held
    family: str
    why: str
    subtasks: tuple[str, ...] = ()
    keep: bool = False  # a search may not replace it
    worth: float = 0  # a search replaces the lowest first
    plain: bool = False  # though it is to be kept, a bred recipe may replace it

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", held(self.text))

    @property
    def data(self) -> bytes:
        return bytes(self.text)


@dataclass(frozen=True)
class Origin:
    """A rule as the description states it."""

    text: str
    line: int | None


class Starved(Exception):
    """An attempt at an input did not meet a rule. Finding which rule can be put off until it is asked for."""

    def __init__(self, origin: Origin | Callable[[], Origin]) -> None:
        super().__init__()
        self._origin = origin

    @property
    def origin(self) -> Origin:
        if not isinstance(self._origin, Origin):
            self._origin = self._origin()
        return self._origin
