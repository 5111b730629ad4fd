"""What checking returns."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

Verdict = Literal["AC", "WA", "PE", "FAIL"]
Role = Literal["input", "output", "answer", "checker"]


@dataclass(frozen=True)
class Excerpt:
    """A line, or the part of it around a place, with whitespace made visible. Safe to print."""

    text: str
    caret: int  # where in the text the place is, from 0
    line: int = 0


class OutputFlaw(NamedTuple):
    code: str
    output: int  # its place in each file, in bytes
    answer: int


@dataclass(frozen=True)
class Turn:
    """What a checker or an interactor is told beside the test's files."""

    subtask: str | None = None  # the one that it scores, with `per_subtask`; '' for a test that is in none
    number: int = 1  # of the pass
    input: bytes | None = None  # what the last pass made for this one
    notes: tuple[tuple[str, bytes], ...] = ()  # the files that it kept from the last pass, by name

    def then(self, input: bytes, notes: Mapping[str, bytes]) -> Turn:
        return Turn(self.subtask, self.number + 1, input, tuple(notes.items()))


FIRST = Turn()


@dataclass(frozen=True)
class CheckResult:
    """A partial score is `WA` with a score above 0. The place is in the file that `file` names."""

    verdict: Verdict
    message: str = ""  # one line, safe to print
    line: int | None = None
    column: int | None = None  # in characters, from 1
    score: Fraction = Fraction(0)  # 0..1
    code: str = ""  # stable; docs/checkers.md lists them
    expected: Excerpt | None = None
    found: Excerpt | None = None
    allow: tuple[str, ...] = ()  # the options that together would accept the output
    file: Role = "output"
    points: Fraction | None = None  # a checker program's own number, before scaling
    flaws: tuple[OutputFlaw, ...] = field(
        default=(), compare=False, repr=False
    )  # from which `words` says more
    parts: tuple[tuple[str, str, Fraction], ...] = ()  # subtask, verdict and score, with `per_subtask`
    next_turn: Turn | None = None  # it accepts this pass, and asks for another

    @property
    def ok(self) -> bool:
        return self.verdict == "AC"

    @property
    def passes(self) -> bool:
        """It is accepted, or earns a part of the score."""
        return self.ok or self.score > 0

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "verdict": self.verdict,
            "line": self.line,
            "column": self.column,
            "message": self.message,
            "code": self.code,
            "score": plain_number(self.score),
            "points": None if self.points is None else plain_number(self.points),
            "file": self.file,
            "expected": self.expected and self.expected.text,
            "found": self.found and self.found.text,
            "allow": list(self.allow),
            "subtask_scores": {name: plain_number(score) for name, _, score in self.parts},
        }


ACCEPTED = CheckResult("AC", "the output is right", score=Fraction(1), code="accepted")


def scored(score: Fraction, message: str = "", points: Fraction | None = None) -> CheckResult:
    """The result that a custom checker's score from 0 to 1 stands for."""
    if score == 1:
        return CheckResult("AC", message or ACCEPTED.message, score=score, code="accepted", points=points)
    code, default = ("partial", "partly right") if score else ("rejected", "the checker rejects the output")
    return CheckResult("WA", message or default, score=score, code=code, points=points)


def within_passes(result: CheckResult, passes: int) -> CheckResult:
    if result.next_turn and result.next_turn.number > passes:
        return checker_failed(f"a pass {result.next_turn.number} is asked for, but 'passes:' is {passes}")
    return result


def asking_for(turn: Turn) -> CheckResult:
    return replace(ACCEPTED, next_turn=turn)


def meant(number: Fraction, error: Fraction) -> Fraction:
    """The simple fraction that a rounded number stands for, so that a third of 33 points is 11."""
    simple = number.limit_denominator(10_000)
    return simple if abs(simple - number) <= error else number


def checker_failed(message: str, points: Fraction | None = None) -> CheckResult:
    return CheckResult("FAIL", message, code="checker-failed", file="checker", points=points)


def plain_number(value: Fraction | float) -> int | float:
    return int(value) if value == int(value) else float(value)
