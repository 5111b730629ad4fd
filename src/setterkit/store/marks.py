"""What a drafted description still guesses, or has not read, in words."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.base.visible import visible
from setterkit.infer.marks import MarkedLine, guesses_in, unread_in
from setterkit.store.files import read_bytes
from setterkit.store.workspace import ProblemFiles

MEND_GUESS = "Put the statement's limit in the place of each, and delete its '# guess'"
MEND_UNREAD = "Write a rule for each, or see that none is needed, and delete its '# unread'"


def guesses_left(problem: ProblemFiles) -> str | None:
    return _left(problem, guesses_in, "still has guesses, so its tests may not be the problem's")


def unread_left(problem: ProblemFiles) -> str | None:
    return _left(problem, unread_in, "has no rule for these words of the statement")


def _left(problem: ProblemFiles, find: Callable[[str], list[MarkedLine]], what: str) -> str | None:
    path = problem.file("validators", ".yaml")
    marks = find(read_bytes(path).decode(errors="replace")) if path else []
    if not (path and marks):
        return None
    lines = "; ".join(f"line {mark.line}, {visible(mark.text.rstrip('.,;'), 90)}" for mark in marks)
    return f"{problem.shown(path)} {what}: {lines}"
