"""How a problem's outputs are compared: `checkers/NAME.yaml`, frozen."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

ALLOW = ("crlf", "bom", "trailing-spaces", "missing-final-newline", "trailing-blank-lines", "scientific")


@dataclass(frozen=True)
class CheckingProgram:
    """A checker or an interactor. With the protocol `python` it is a function in `file`."""

    file: str  # from checkers/
    protocol: str
    args: tuple[str, ...] = ()
    full_score: Fraction | None = None  # what its partial scores are out of
    verbatim: bool = False  # it sees the files' very bytes, and its exit code 42 accepts with any points
    fifo_io: bool = False  # a manager of CMS, whose solutions take their two pipes as arguments


@dataclass(frozen=True)
class Rules:
    mode: str = "exact"
    ignore_case: bool = False
    allow: frozenset[str] = frozenset()
    absolute: Fraction | None = None  # a number passes within either tolerance
    relative: Fraction | None = None
    unit: str = "lines"  # what `unordered` lets change places: lines or tokens
    program: CheckingProgram | None = None
    interactor: CheckingProgram | None = None
    args: tuple[str, ...] = ()  # the flags of the mode `kattis`
    passes: int = 1  # how often a solution may run on one test
    per_subtask: bool = False  # a test is judged once for each of its subtasks

    @property
    def checks_output(self) -> bool:
        """A testlib interactor may leave the verdict to a checker, which reads the file that it wrote."""
        return self.interactor is None or (self.interactor.protocol == "testlib" and self.mode != "exact")

    @property
    def verbatim(self) -> bool:
        """Whether a checker's points are a test's own, and not a share of `full_score`."""
        return any(
            one and one.verbatim and one.protocol == "kattis" for one in (self.program, self.interactor)
        )

    def with_args(self, args: tuple[str, ...]) -> Rules:
        """For a test that gives whatever judges it arguments of its own."""
        program, interactor = (one and replace(one, args=args) for one in (self.program, self.interactor))
        return replace(self, program=program, interactor=interactor, args=() if program else args)
