"""An interactor's verdict: from `def interact(values, solution)`, or from how its program ends."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

from setterkit.check.modes.custom import called_with
from setterkit.check.modes.program import Ended, read_ending
from setterkit.check.reader import Reader
from setterkit.check.records import FIRST, CheckResult, Turn, asking_for
from setterkit.check.rules import CheckingProgram


class Contestant(Reader):
    """Reads what the solution prints, as a checker reads an output, and sends it lines."""

    def __init__(self, source: IO[bytes], sink: IO[bytes], turn: Turn = FIRST) -> None:
        super().__init__(source, turn=turn)
        self._sink = sink

    def send(self, *values: object) -> None:
        """One line, with a space between the values. It is flushed."""
        with suppress(BrokenPipeError):  # it has ended, which the next read tells
            self._sink.write(" ".join(map(str, values)).encode() + b"\n")
            self._sink.flush()

    def hang_up(self) -> None:
        """The solution sees the end of its input."""
        with suppress(BrokenPipeError):
            self._sink.close()

    def _finish(self) -> None:
        self.hang_up()
        self.end()


def play(
    function: Callable[..., object],
    path: Path,
    called: CheckingProgram,
    values: object,
    answer: bytes,
    solution: Contestant,
) -> CheckResult:
    """One dialogue. A solution that earns a score must have printed nothing after it."""
    arguments = (values, solution, Reader(answer, "answer"))[: len(inspect.signature(function).parameters)]
    return _reworded(called_with(function, path, called, arguments, solution._finish))


def program_verdict(called: CheckingProgram, done: Ended, turn: Turn, passes: int) -> CheckResult:
    """As on Polygon, a testlib interactor runs every pass, each on the file that the last one wrote."""
    result = read_ending(called, done, turn)
    if called.protocol == "testlib" and result.ok and turn.number < passes:
        return asking_for(turn.then(done.files.get("output", b""), {}))
    if result.verdict == "PE" and "end of file" in result.message:  # testlib's word for a solution that left
        result = replace(result, verdict="WA", code="too-short")
    return _reworded(result)


def _reworded(result: CheckResult) -> CheckResult:
    return replace(result, message=result.message.replace("the checker", "the interactor", 1))
