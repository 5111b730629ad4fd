"""The checker and the interactor that the DMOJ judge loads into its own process."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

from setterkit.check.records import CheckResult
from setterkit.exchange.runtime.kit import Kit
from setterkit.exchange.runtime.verdict import check, interact, whole_or_nothing


def _reply(result: CheckResult, points: float, partial_scores: bool) -> Any:
    """DMOJ's scores are absolute.

    Our message may quote the answer, and DMOJ shows feedback to contestants.
    """
    if result.verdict == "FAIL":
        raise import_module("dmoj.error").InternalError(result.message)
    score = (result if partial_scores else whole_or_nothing(result)).score
    feedback = "Presentation Error, check your whitespace" if result.verdict == "PE" else None
    return import_module("dmoj.result").CheckerResult(bool(score), float(score * points), feedback)


def checker(kit: Kit, partial_scores: bool) -> Callable[..., Any]:
    def run(
        process_output: bytes, judge_output: bytes, judge_input: bytes, point_value: float, **_: Any
    ) -> Any:
        result = check(kit, bytes(judge_input), bytes(process_output), bytes(judge_output))
        return _reply(result, point_value, partial_scores)

    return run


def grader(kit: Kit, partial_scores: bool) -> type:
    def talk(self: Any, case: Any, interactor: Any) -> Any:
        process = interactor.process
        result = interact(kit, case.input_data(), case.output_data(), process.stdout, process.stdin)
        return _reply(result, case.points, partial_scores)

    return type("Grader", (import_module("dmoj.graders.interactive").InteractiveGrader,), {"interact": talk})
