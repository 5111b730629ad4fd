"""What a probe tells of a program and its runs, in any language.

A *step* is the unit of work: in Python a round of a loop or a call, in C and C++ a hundred basic blocks.
Either takes about a third of a microsecond under the probe, and a third of that in a real run.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# How the two values at a site stood; a site's mask has a bit for each way seen in a run.
RELATIONS = (
    "far below",
    "one below",
    "equal",
    "one above",
    "far above",
    "equal and large",
    "large and almost equal",
    "negative",
    "less than its divisor",
)
STEPS_A_SECOND = 15_000_000  # a program that takes more for each second of its limit is taken to pass it
ITSELF = -1  # the program, in place of a variant's number

Near = tuple[Any, Any, Any]  # the difference, and the two values


class ProbeFailed(Exception):
    """Says why the program cannot be run this way."""


class Result(NamedTuple):
    output: bytes | None  # None: it failed, or ran out of steps
    steps: int


class Count(NamedTuple):
    """Also of a run that failed or ran out of steps, as far as it came."""

    output: bytes | None
    steps: int
    edges: Mapping[int, int]  # how often each was taken; their numbers mean something within one probe only


class Trace(NamedTuple):
    output: bytes | None
    steps: int
    hits: Sequence[int] = ()  # for each block
    masks: Sequence[int] = ()  # for each site: bits of `RELATIONS`
    near: dict[int, Near] = {}  # noqa: RUF012


@dataclass(frozen=True)
class Mutant:
    line: int
    before: str  # the whole line, without its indent
    after: str
    kind: str

    def apply(self, source: str) -> str:
        lines = source.split("\n")
        lines[self.line - 1] = lines[self.line - 1].replace(self.before, self.after, 1)
        return "\n".join(lines)


class Placing(NamedTuple):
    block: int  # which a run must reach to meet a mutant's change
    lines: int = 0  # that are compiled again for it


@dataclass(frozen=True)
class Layout:
    """A *block* is a way through a branch or a loop, and a *site* a place where two values meet."""

    block_lines: Sequence[int] = ()
    site_lines: Sequence[int] = ()
    mutants: Mapping[Mutant, Placing] = field(default_factory=dict)  # in order of line
