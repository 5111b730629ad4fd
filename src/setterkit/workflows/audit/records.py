"""What an audit returns."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from setterkit.coverage.reach import Coverage
from setterkit.coverage.survey import Survey
from setterkit.jury.records import Judgement, SolutionResult
from setterkit.store.tests import StoredTest
from setterkit.workflows.audit.answers import Answers, Constant
from setterkit.workflows.audit.probes import SpoiltAnswer

if TYPE_CHECKING:
    from setterkit.workflows.search.mutants import MutantResult


@dataclass(frozen=True)
class AuditFinding:
    """One that is not `weak` is a note. Names in the two texts are as users wrote them."""

    code: str  # stable; docs/audit.md lists them
    weak: bool
    message: str
    advice: str = ""


@dataclass(frozen=True)
class AuditedTest:
    stored: StoredTest
    survey: Survey


@dataclass(frozen=True)
class Mutants:
    source: str  # the reference, as messages name it
    results: tuple[MutantResult, ...]
    skipped: str | None = None  # why there are none

    @property
    def killed(self) -> list[MutantResult]:
        return [result for result in self.results if result.killed_by is not None]

    @property
    def exposed(self) -> list[MutantResult]:
        """They pass every test, and a search found an input that tells them from the reference."""
        return [result for result in self.results if result.killed_by is None and result.witness is not None]

    @property
    def alike(self) -> list[MutantResult]:
        return [result for result in self.results if result.killed_by is None and result.witness is None]


@dataclass(frozen=True)
class Audit:
    problem: str
    path: Path  # of the tests
    where: str  # that path, as messages give it
    tests: tuple[AuditedTest, ...]
    coverage: tuple[Coverage, ...]  # the problem's, then each subtask's
    duplicates: tuple[tuple[str, ...], ...]
    answers: Answers | None
    judgement: Judgement | None  # None where the problem has no solution, or no test can be judged
    mutants: Mutants
    probes: tuple[SpoiltAnswer, ...]
    constants: tuple[Constant, ...] = ()
    kept: tuple[Path, ...] = ()
    findings: tuple[AuditFinding, ...] = ()

    @property
    def ok(self) -> bool:
        return not any(finding.weak for finding in self.findings)

    @property
    def right(self) -> list[SolutionResult]:
        results = self.judgement.solutions if self.judgement else ()
        return [result for result in results if result.solution.role != "wrong"]

    @property
    def wrong(self) -> list[SolutionResult]:
        results = self.judgement.solutions if self.judgement else ()
        return [result for result in results if result.solution.role == "wrong"]

    def rejecting(self, result: SolutionResult) -> list[str]:
        """The tests that reject it. One whose answer the reference disputes would reject anything."""
        disputed = {
            test.name
            for right in self.right
            for test in right.tests
            if right.solution.role == "reference" and test.verdict in ("WA", "PE")
        }
        return [
            test.name
            for test in result.tests
            if test.verdict not in ("AC", "FAIL") and test.name not in disputed
        ]
