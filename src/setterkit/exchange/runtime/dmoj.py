"""The checker and the interactor that the DMOJ judge loads into its own process."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from setterkit.check.records import CheckResult
from setterkit.exchange.runtime.serve import Check, Talk, whole_or_nothing


def _reply(result: CheckResult, points: float, partial_scores: bool) -> Any:
    """DMOJ's scores are absolute. It shows feedback to contestants, and our message may quote the answer."""
    if result.verdict == "FAIL":
        raise import_module("dmoj.error").InternalError(result.message)
    result = result if partial_scores else whole_or_nothing(result)
    feedback = "Presentation Error, check your whitespace" if result.verdict == "PE" else None
    return import_module("dmoj.result").CheckerResult(result.passes, float(result.score * points), feedback)


def checker(check: Check, partial_scores: bool) -> Callable[..., Any]:
    def run(
        process_output: bytes, judge_output: bytes, judge_input: bytes, point_value: float, **_: Any
    ) -> Any:
        result = check(bytes(judge_input), bytes(process_output), bytes(judge_output))
        return _reply(result, point_value, partial_scores)

    return run


def grader(talk: Talk, partial_scores: bool) -> type:
    def interact(self: Any, case: Any, interactor: Any) -> Any:
        process = interactor.process
        result = talk(case.input_data(), case.output_data(), process.stdout, process.stdin)
        with suppress(BrokenPipeError):
            process.stdin.close()
        while process.stdout.read(1 << 16):  # DMOJ waits for the solution, which a full pipe would hold up
            pass
        return _reply(result, case.points, partial_scores)

    base = import_module("dmoj.graders.interactive").InteractiveGrader
    return type("Grader", (base,), {"interact": interact})
