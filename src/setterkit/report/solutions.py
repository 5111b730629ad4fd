"""Judged solutions, as the rows of the grid and of the table of times."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from setterkit.jury.records import Judgement, SolutionResult, TestResult
from setterkit.report.scales import ticks

TIME_TRACK = 1.25  # of the limit, so that a run past it is seen to be
MOST_EXPLAINED = 20_000  # cells; in a larger grid only the failures carry their figures


@dataclass(frozen=True)
class Cell:
    test: int  # its card
    verdict: str  # or "skipped"
    title: str


@dataclass(frozen=True)
class SolutionRow:
    result: SolutionResult
    name: str
    tone: str
    cells: tuple[Cell, ...]
    rejecting: Sequence[str]
    times: str  # an SVG path
    memory_bytes: int

    @property
    def single(self) -> str | None:
        """The test that a wrong solution's rejection rests on, if it ran on all and only one rejects it."""
        complete = self.result.solution.role == "wrong" and not self.result.skipped
        return self.rejecting[0] if complete and len(self.rejecting) == 1 else None


def rows_of(
    judgement: Judgement, cards: Mapping[str, int], rejecting: Mapping[str, Sequence[str]] | None = None
) -> list[SolutionRow]:
    """`rejecting` has the tests that count against each wrong solution; by default all that it fails."""
    brief = len(judgement.solutions) * len(judgement.tests) > MOST_EXPLAINED
    rows = []
    for result in judgement.solutions:
        solution, ran = result.solution, {test.name: test for test in result.tests}
        failed = [test.name for test in result.tests if test.verdict != "AC"]
        as_meant = result.verdict == "AC" if solution.role == "submission" else not result.surprise
        rows.append(
            SolutionRow(
                result,
                solution.name.removeprefix(f"reference/{judgement.problem}/"),
                "good" if as_meant and result.judged and result.verdict != "FAIL" else "bad",
                tuple(
                    _cell(cards[test.name], test.name, ran.get(test.name), brief) for test in judgement.tests
                ),
                (rejecting or {}).get(solution.name, failed),
                ticks(_share(test, result.time_limit) for test in result.tests),
                max((test.memory_bytes for test in result.tests), default=0),
            )
        )
    return rows


def _share(test: TestResult, limit: float) -> float:
    """A sleeper is stopped by the clock with hardly any CPU time, and still belongs past the limit."""
    return max(test.seconds / limit, 1.02 if test.verdict == "TLE" else 0) / TIME_TRACK


def _cell(card: int, name: str, test: TestResult | None, brief: bool) -> Cell:
    if test is None:
        return Cell(card, "skipped", "" if brief else f"{name}: not run")
    title = f"{name}: {test.verdict}, {test.seconds:.2f} s" + (
        f"\n{test.message[:160]}" if test.message else ""
    )
    return Cell(card, test.verdict, "" if brief and test.verdict == "AC" else title)
