"""A failing input becomes a small one that is still valid and still fails."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from setterkit.model.format import Format
from setterkit.model.structure import structure_of
from setterkit.shrink.passes.items import dropping_passes
from setterkit.shrink.passes.numbers import lowering_passes
from setterkit.shrink.passes.strings import spelling_passes
from setterkit.shrink.state import Effort, Search, Spent
from setterkit.validate.api import is_valid, read_table

if TYPE_CHECKING:
    from setterkit.validate.guarantees import Hooks

PASSES = (dropping_passes, lowering_passes, spelling_passes)


@dataclass(frozen=True)
class Shrunk:
    data: bytes
    runs: int  # calls of `fails`
    finished: bool  # it did not run out of runs or time
    minimal: bool  # every single step was tried on the result, and none keeps the failure


def shrink(
    fmt: Format,
    data: bytes,
    fails: Callable[[bytes], bool],
    *,
    hooks: Hooks | None = None,
    runs: int | None = None,
    seconds: float | None = None,
) -> Shrunk:
    """`data` is valid and fails. `fails` gets valid inputs, each once; the last to fail is the result."""
    deadline = None if seconds is None else time.monotonic() + seconds
    structure = structure_of(fmt)
    search = Search(
        structure, read_table(fmt, data), data, lambda new: is_valid(fmt, new, hooks), fails, runs, deadline
    )
    try:
        for search.effort in Effort:
            passes = [step for kind in PASSES for step in kind(structure, search.effort)]
            idle = turn = 0
            while idle < len(passes):  # until each has had its turn on the same input
                steps = search.steps
                passes[turn % len(passes)](search)
                idle, turn = idle + 1 if search.steps == steps else 0, turn + 1
                search.sampled &= idle > 0 and search.effort is Effort.THOROUGH
    except Spent:
        return Shrunk(search.data, search.runs, finished=False, minimal=False)
    return Shrunk(search.data, search.runs, finished=True, minimal=not search.sampled)
