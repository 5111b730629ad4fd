"""An interactor in Python, `def interact(values, solution)`, and the process that runs it for one test."""

from __future__ import annotations

import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import IO

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible
from setterkit.check.modes.custom import result_of
from setterkit.check.reader import Reader, Rejected
from setterkit.check.records import CheckResult, checker_failed
from setterkit.store.files import read_bytes
from setterkit.store.modules import describe, line_in, load_module

_DEFINES = rb"(?m)^(?:\xef\xbb\xbf)?(?:\s*def +interact\b|interact *[:=]|from .*\binteract\b)"


class Contestant(Reader):
    """Reads what the solution prints, as a checker reads an output, and sends it lines."""

    def __init__(self, source: IO[bytes], sink: IO[bytes]) -> None:
        super().__init__(source)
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


def load_function(path: Path, shown: str) -> Callable[..., object]:
    # A script for another judge must not be run here: it would read our arguments and standard input.
    function: object = re.search(_DEFINES, read_bytes(path)) and getattr(
        load_module(path, shown), "interact", None
    )
    if not callable(function) or len(inspect.signature(function).parameters) not in (2, 3):
        hint = "if it is a script, give its 'protocol:' (testlib or kattis) beside 'interactor:'"
        line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
        raise SpecError("an interactor needs 'def interact(values, solution)'", shown, line, hint)
    return function


def play(
    path: Path,
    shown: str,
    values: object,
    answer: bytes,
    full_score: Fraction | None,
    source: IO[bytes],
    sink: IO[bytes],
) -> CheckResult:
    """One dialogue. A solution that earns a score must have printed nothing after it."""
    solution = Contestant(source, sink)
    try:
        function = load_function(path, shown)
        arguments = values, solution, Reader(answer, "answer")
        result = result_of(function(*arguments[: len(inspect.signature(function).parameters)]), full_score)
        if result.score:
            solution.hang_up()
            solution.end()
    except Rejected as rejection:
        return rejection.result
    except (Exception, SystemExit) as error:
        return checker_failed(
            f"{visible(shown)}:{line_in(error, path) or 1}: {visible(describe(error), 300)}"
        )
    return result


def main() -> None:
    path, shown, values, full_score = pickle.loads(Path("task").read_bytes())
    with open(os.dup(1), "wb") as sink:
        os.dup2(2, 1)  # a stray print must not reach the solution
        result = play(path, shown, values, Path("answer").read_bytes(), full_score, sys.stdin.buffer, sink)
        Path("result").write_bytes(pickle.dumps(result))
