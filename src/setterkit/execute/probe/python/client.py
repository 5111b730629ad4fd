"""Our side of `child`: pickled requests go down its pipe, and plain data comes back."""

from __future__ import annotations

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any

from setterkit.execute.probe.client import Child, Probe, seconds_for, supervised
from setterkit.execute.probe.python.mutants import mutants_of
from setterkit.execute.probe.python.world import Grader
from setterkit.execute.probe.records import ITSELF, Count, Layout, Mutant, Placing, ProbeFailed, Result, Trace
from setterkit.execute.records import Program
from setterkit.execute.sandbox import Box
from setterkit.execute.tools import environment

_START = (
    "import sys; sys.path.append(sys.argv.pop())\n"
    "from setterkit.execute.probe.python.child import main; main()"
)
_PACKAGE = Path(__file__).parents[3]
_COMMAND = [sys.executable, "-P", "-c", _START, str(_PACKAGE.parent)]
_COMPILE_SECONDS = 50


@contextmanager
def _plain() -> Iterator[Child]:
    with (
        tempfile.TemporaryDirectory(prefix="tk-probe-", ignore_cleanup_errors=True) as folder,
        subprocess.Popen(
            _COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=folder, env=environment()
        ) as process,
    ):
        assert process.stdin and process.stdout
        try:
            yield Child(process.stdin, process.stdout, process.kill)
        finally:
            process.kill()


class _Replies(pickle.Unpickler):
    """Plain data alone: the program can write to the child's pipe, and a pickle can name any function."""

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError


def _reply(stream: IO[bytes]) -> Any:
    try:
        return _Replies(stream).load()
    except pickle.UnpicklingError:
        raise EOFError from None


def grader_of(program: Program) -> Grader | None:
    if not program.grader:
        return None
    started = (word.removeprefix("{folder}/") for word in program.language.run)
    own = program.files[0][0]
    main = next((name for name in started if name in program.grader), own)
    return Grader(main, own, {name: source for name, source in program.files if name in program.grader})


class PythonProbe(Probe):
    """With a `box`, the child runs in that sandbox."""

    run_work = 70

    def __init__(
        self,
        source: str,
        input_file: str | None = None,
        output_file: str | None = None,
        box: Box | None = None,
        grader: Grader | None = None,
    ) -> None:
        self._greeting, self._box = (source, input_file, output_file, grader), box
        self._variants: list[Mutant | str] = []
        self._sent = 0  # how many of them the child knows
        super().__init__()

    @cached_property
    def layout(self) -> Layout:  # type: ignore[override]
        block_lines, site_lines, block_of_line, lines_around = self._facts
        mutants = {
            mutant: Placing(block_of_line.get(mutant.line, 0), lines_around[mutant.line])
            for mutant in mutants_of(self._greeting[0])
        }
        return Layout(block_lines, site_lines, mutants)

    def count(self, data: bytes, limit: int) -> Count:
        reply = self._ask("count", data, limit)
        return Count(*reply) if reply else Count(None, limit, {})

    def trace(self, data: bytes, limit: int) -> Trace:
        reply = self._ask("trace", data, limit)
        return Trace(*reply) if reply else Trace(None, limit)

    def add(self, variant: Mutant | str) -> int:
        """Also takes the source of another program for the same input."""
        self._variants.append(variant)
        return len(self._variants) - 1

    def run(self, data: bytes, limit: int, variants: Sequence[int] = (ITSELF,)) -> list[Result]:
        results: list[Result] = []
        while len(results) < len(variants):
            added = self._variants[self._sent if self._child else 0 :]
            self._send(
                pickle.dumps(("run", seconds_for(limit), data, limit, variants[len(results) :], added))
            )
            self._sent = len(self._variants)
            while self._child and len(results) < len(variants):
                reply = self._receive(seconds_for(limit), _reply)
                results.append(Result(*reply) if reply else Result(None, limit))
        return results

    def _ask(self, action: str, data: bytes, limit: int) -> Any:
        self._send(pickle.dumps((action, seconds_for(limit), data, limit)))
        return self._receive(seconds_for(limit), _reply)

    def _spawn(self) -> AbstractContextManager[Child]:
        box = self._box
        return supervised(_COMMAND, replace(box, shown=(*box.shown, str(_PACKAGE)))) if box else _plain()

    def _greet(self) -> None:
        self._sent = 0
        self._send(pickle.dumps(self._greeting))
        if not (facts := self._receive(_COMPILE_SECONDS, _reply)):
            raise ProbeFailed("it does not compile")
        self._facts = facts
