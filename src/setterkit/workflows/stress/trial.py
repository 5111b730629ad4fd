"""One solution on one input, beside the reference: what `stress` and `shrink` both repeat."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from setterkit.base.errors import JuryError, UsageError
from setterkit.base.visible import visible
from setterkit.execute.records import Program
from setterkit.execute.run import require_built
from setterkit.jury.jury import Jury
from setterkit.jury.records import TestResult
from setterkit.jury.reference import answer
from setterkit.jury.trial import judge_test
from setterkit.model.format import Limits
from setterkit.store.solutions import Solution

_CAUSE = re.compile(r"\b\w+(?:Error|Exception)\b")


@dataclass(frozen=True)
class StressTrial:
    input: bytes
    answer: bytes
    result: TestResult

    @property
    def failed(self) -> bool:
        return self.result.verdict != "AC"


@dataclass(frozen=True)
class Bench:
    jury: Jury
    program: Program
    limits: Limits

    def with_seconds(self, seconds: float) -> Bench:
        return replace(self, limits=replace(self.limits, seconds=seconds))


def open_bench(jury: Jury, solution: Solution) -> Bench:
    """Builds everything first, so that compiling takes none of the search's time."""
    jury.checker.prepare()
    require_built(jury.reference.program)
    try:
        require_built(solution.program)
    except JuryError as error:
        if not error.message.startswith("does not compile"):
            raise
        raise UsageError(error.message, error.path, hint=error.hint) from None
    return Bench(jury, solution.program, jury.spec.limits)


def try_input(bench: Bench, data: bytes, *, quick: bool = True) -> StressTrial:
    """`JuryError` if the reference or the checker fails on this valid input."""
    name = f"the input '{visible(data, 200)}'"
    expected = answer(bench.jury, data, name)
    result = judge_test(bench.jury, bench.program, data, expected, quick=quick, limits=bench.limits)
    fault = None if result.verdict == "AC" else bench.jury.checker.answer_fault(data, expected)
    if fault is not None:
        raise JuryError(f"on {name}, {fault.message}", bench.jury.reference.name).on(data)
    if result.verdict == "FAIL":
        raise JuryError(f"on {name}: {result.message}").on(data)
    return StressTrial(data, expected, result)


def kind_of(result: TestResult) -> tuple[str, ...]:
    """What shrinking keeps: the verdict, and of a crash the signal or exit code and the exception's class."""
    if result.verdict != "RE":
        return (result.verdict,)
    ending, _, said = result.message.partition(": ")
    return ("RE", ending, *_CAUSE.findall(said)[:1])


def fails_alike(bench: Bench, data: bytes, kind: tuple[str, ...]) -> StressTrial | None:
    if kind[0] in ("WA", "PE") or bench.jury.interactor is not None:
        trial = try_input(bench, data)
        return trial if kind_of(trial.result) == kind else None
    # A crash or a broken limit shows without an answer, so the reference runs only where it has shown.
    result = judge_test(bench.jury, bench.program, data, b"", quick=True, limits=bench.limits)
    if kind_of(result) != kind:
        return None
    name = f"the input '{visible(data, 200)}'"
    return StressTrial(data, answer(bench.jury, data, name), result)
