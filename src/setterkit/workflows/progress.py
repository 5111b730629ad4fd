"""How a workflow tells its caller how far it has come."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
Progress = Callable[[str, int, int], None]  # stage, done, total


def silent(stage: str, done: int, total: int) -> None:
    pass


def tracked(results: Iterable[T], progress: Progress, stage: str, total: int) -> Iterator[T]:
    for done, result in enumerate(results, 1):
        progress(stage, done, total)
        yield result
