"""What judging returns."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from setterkit.check.records import CheckResult, plain_number
from setterkit.execute.records import Data
from setterkit.jury.scoring import Score
from setterkit.model.format import Limits
from setterkit.model.roster import Listed
from setterkit.store.solutions import Solution

UNJUDGED = "UNJUDGED"  # this machine lacks the tools of the program's language


@dataclass(frozen=True)
class JudgeTest:
    """A valid test, with its answer and the subtasks whose rules it meets."""

    name: str
    input: Data
    answer: Data
    subtasks: tuple[str, ...] = ()
    sample: bool = False
    listed: Listed | None = None


@dataclass(frozen=True)
class TestResult:
    __test__ = False  # for pytest, which would take it for a group of tests

    name: str
    verdict: str  # AC WA PE TLE MLE OLE RE CE, UNJUDGED, or FAIL if the checker or the interactor is at fault
    score: Fraction = Fraction(0)  # 0..1
    seconds: float = 0.0
    memory_bytes: int = 0
    message: str = ""  # one line, safe to print; empty for AC
    output: bytes = b""  # the start of it, unless AC
    stderr: bytes = b""  # the end of it, unless AC; for CE, the compiler's words
    check: CheckResult | None = None  # with the place and the two lines, unless AC
    points: Fraction | None = None  # the checker's own number
    parts: tuple[tuple[str, str, Fraction], ...] = ()  # subtask, verdict and score, where they differ by it

    def verdict_in(self, subtask: str) -> str:
        return next((verdict for name, verdict, _ in self.parts if name == subtask), self.verdict)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "verdict": self.verdict,
            "score": plain_number(self.score),
            "points": None if self.points is None else plain_number(self.points),
            "seconds": round(self.seconds, 3),
            "memory_mib": round(self.memory_bytes / 2**20, 1),
            "message": self.message,
        }


@dataclass(frozen=True)
class SolutionResult:
    solution: Solution
    verdict: str  # that of `failure`, or AC
    score: Score
    tests: tuple[TestResult, ...]  # those that were run, in order
    skipped: tuple[str, ...]  # those that could no longer change the score
    failure: TestResult | None  # the first that is not AC; but a FAIL or the CE before any other
    time_limit: float  # for its language
    surprise: str | None = None  # how one of the problem's own solutions belies its folder or its `expect:`

    @property
    def judged(self) -> bool:
        """If not, it has no score: a 0 would be a mark."""
        return self.verdict != UNJUDGED

    def verdict_in(self, subtask: str) -> str | None:
        """That of its first failure there, or AC. None if no test of the subtask was run."""
        names = {name for block in self.score.blocks if block.name == subtask for name in block.tests}
        verdicts = [test.verdict_in(subtask) for test in self.tests if test.name in names]
        return next((verdict for verdict in verdicts if verdict != "AC"), "AC" if verdicts else None)

    @property
    def passed(self) -> int:
        """Of the tests that were run."""
        return sum(test.verdict == "AC" for test in self.tests)

    @property
    def cut_short(self) -> bool:
        """It might have passed more."""
        return bool(self.tests and self.skipped)

    @property
    def slowest(self) -> TestResult | None:
        return max(self.tests, key=lambda test: test.seconds, default=None)

    def as_json(self) -> dict[str, Any]:
        solution, failure, score = self.solution, self.failure, self.score.as_json()
        for block in score["subtasks"]:
            block["verdict"] = self.verdict_in(block["name"])
        if not self.judged:
            score |= {"score": None, "subtasks": [{**block, "score": None} for block in score["subtasks"]]}
        return {
            "path": solution.name,
            "language": solution.program.language.name,
            "role": solution.role,
            "sandboxed": solution.program.sandboxed,
            "verdict": self.verdict,
            **score,
            "passed": self.passed if self.judged else None,
            "failed_test": (failure.name or None) if failure else None,
            "message": failure.message if failure else "",
            "compiler_output": failure.stderr.decode(errors="replace")
            if failure and self.verdict == "CE"
            else None,
            "seconds": round(self.slowest.seconds, 3) if self.slowest else 0,
            "time_limit": self.time_limit,
            "expected": None if solution.expected is None else str(solution.expected),
            "surprise": self.surprise,
            "tests": [test.as_json() for test in self.tests],
            "skipped": list(self.skipped),
        }


@dataclass(frozen=True)
class Judgement:
    problem: str
    limits: Limits
    tests: tuple[JudgeTest, ...]
    solutions: tuple[SolutionResult, ...]
    notes: tuple[str, ...] = ()

    @property
    def fault(self) -> str | None:
        """Why some solution has no true verdict, through no fault of its own."""
        if any(result.verdict == "FAIL" for result in self.solutions):
            return "the checker or the interactor failed, so the scores marked FAIL mean nothing"
        if count := sum(not result.judged for result in self.solutions):
            return f"{count} of {len(self.solutions)} could not be judged, for lack of a language's tools"
        return None

    def as_json(self) -> dict[str, Any]:
        return {
            "problem": self.problem,
            "limits": {"seconds": self.limits.seconds, "memory_mib": self.limits.memory_bytes / 2**20},
            "solutions": [result.as_json() for result in self.solutions],
            "notes": list(self.notes),
        }


def points_text(value: Fraction) -> str:
    """Rounded down, so that a score short of full never shows as full."""
    return f"{math.floor(value * 10_000) / 10_000:.4f}".rstrip("0").rstrip(".")


def jury_limits(limits: Limits) -> Limits:
    """Wide enough for a slow reference to give its answers; `tk run` holds it to the problem's own."""
    return Limits(
        max(10.0, 5 * limits.seconds),
        max(2 << 30, 2 * limits.memory_bytes),
        max(1 << 30, limits.output_bytes),
        max(256, limits.processes),
    )
