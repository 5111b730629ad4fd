"""The errors that reach a user: each has a place, a cause and an exit code."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path


class TkError(Exception):
    """Base of every error that `tk` reports instead of a traceback."""

    exit_code = 3

    def __init__(
        self, message: str, path: str | None = None, line: int | None = None, hint: str | None = None
    ) -> None:
        super().__init__(message, path, line, hint)
        self.message = message
        self.path = path
        self.line = line
        self.hint = hint

    def __str__(self) -> str:
        place = "".join(f"{part}:" for part in (self.path, self.line) if part is not None)
        text = f"{place} {self.message}" if place else self.message
        return f"{text}\n    {self.hint}" if self.hint else text


class UsageError(TkError):
    """A wrong call: an unknown problem, a missing file, an option out of range."""

    exit_code = 2


class SpecError(TkError):
    """A mistake in one of a problem's files."""

    exit_code = 2


class JuryError(TkError):
    """A failure of the jury's own programs, or of the machine."""

    exit_code = 3
    input: bytes | None = None  # the valid input that it happened on; `tk` saves it

    def on(self, input: bytes | Path) -> JuryError:
        self.input = input if isinstance(input, bytes) else input.read_bytes()
        return self


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the nearest known word, if one is near."""
    from difflib import get_close_matches

    by_lower = {name.lower(): name for name in sorted(known)}
    near = get_close_matches(word.lower(), by_lower, n=1)
    return f"did you mean '{by_lower[near[0]]}'?" if near else None
