"""Runs a Python program of the jury's, and its mutants, thousands of times a second in one child process.

A run ends after a number of steps (see `probe_rewrite`), never of seconds. The clock is only a last
resort against a run that is stuck inside C code; such a run counts as out of steps.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any, NamedTuple

from setterkit.execute.probe.meter import ITSELF, Near
from setterkit.execute.probe.mutants import Mutant
from setterkit.execute.sandbox import Box
from setterkit.execute.tools import environment
from setterkit.model.format import Limits

_START = "import sys; sys.path.append(sys.argv.pop()); from setterkit.execute.probe.child import main; main()"
_PACKAGE = Path(__file__).parents[2]
_COMMAND = [sys.executable, "-P", "-c", _START, str(_PACKAGE.parent)]
_LIMITS = Limits(seconds=86_400, memory_bytes=4 << 30)  # the child watches each run's time itself
_STUCK_SECONDS = 5.0  # of CPU time, beyond what the steps may take
_SLOWEST_STEP_SECONDS = 2e-5
_BUSY_MACHINE = 1 if sys.platform == "win32" else 20  # elsewhere the child watches its own CPU time


class ProbeFailed(Exception):
    """The program cannot be run this way."""


class Result(NamedTuple):
    output: bytes | None  # None: it failed, or ran out of steps
    steps: int


class Trace(NamedTuple):
    output: bytes | None
    steps: int
    hits: Sequence[int] = ()  # for each block
    masks: Sequence[int] = ()  # for each site: bits of `probe_meter.RELATIONS`
    near: dict[int, Near] = {}  # noqa: RUF012


@dataclass(frozen=True)
class Layout:
    block_lines: Sequence[int]
    site_lines: Sequence[int]
    block_of_line: dict[int, int]
    lines_around: dict[int, int]  # how many lines are compiled again for a change of this one


class Child(NamedTuple):
    stdin: IO[bytes]
    stdout: IO[bytes]
    kill: Callable[[], None]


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


@contextmanager
def _confined(box: Box) -> Iterator[Child]:
    from setterkit.execute.launch import start
    from setterkit.execute.records import Command

    command = Command(_COMMAND, _LIMITS, _LIMITS.seconds, replace(box, shown=(*box.shown, str(_PACKAGE))))
    down, up = os.pipe(), os.pipe()
    with open(down[1], "wb") as stdin, open(up[0], "rb") as stdout, ExitStack() as stack:
        with open(down[0], "rb"), open(up[1], "wb"):  # only the child keeps these ends
            supervisor = stack.enter_context(start(command, down[0], up[1], "jury")).supervisor
        supervisor.reusable = False  # so leaving closes it, which ends the child
        yield Child(stdin, stdout, supervisor.hang_up)


class _Replies(pickle.Unpickler):
    """Plain data alone: the program can write to the child's pipe, and a pickle can name any function."""

    def find_class(self, module: str, name: str) -> Any:
        raise pickle.UnpicklingError


class Probe:
    """Use as a context manager, from one thread. With a `box`, the child runs in that sandbox."""

    def __init__(
        self,
        source: str,
        input_file: str | None = None,
        output_file: str | None = None,
        box: Box | None = None,
    ) -> None:
        self._greeting, self._box = (source, input_file, output_file), box
        self._child: Child | None = None
        self._running = ExitStack()
        self._variants: list[Mutant | str] = []
        self._sent = 0  # how many of them the child knows
        self._deadline: float | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self.layout = self._start()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Probe:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        self._stop()

    def trace(self, data: bytes, limit: int) -> Trace:
        self._send("trace", _seconds(limit), data, limit)
        reply = self._receive(_seconds(limit))
        return Trace(*reply) if reply else Trace(None, limit)

    def add(self, variant: Mutant | str) -> int:
        """The number by which to run a mutant, or the source of another program for the same input."""
        self._variants.append(variant)
        return len(self._variants) - 1

    def run(self, data: bytes, limit: int, variants: Sequence[int] = (ITSELF,)) -> list[Result]:
        results: list[Result] = []
        while len(results) < len(variants):
            added = self._variants[self._sent :]
            self._send("run", _seconds(limit), data, limit, list(variants[len(results) :]), added)
            self._sent = len(self._variants)
            while self._child and len(results) < len(variants):
                reply = self._receive(_seconds(limit))
                results.append(Result(*reply) if reply else Result(None, limit))
        return results

    def _start(self) -> Layout:
        try:
            self._child = self._running.enter_context(_confined(self._box) if self._box else _plain())
        except OSError as error:
            raise ProbeFailed(f"Python did not start: {error}") from error
        self._send(*self._greeting)
        if not (reply := self._receive(10 * _STUCK_SECONDS)):
            raise ProbeFailed("it does not compile")
        return Layout(*reply)

    def _stop(self) -> None:
        self._child, self._sent = None, 0
        with suppress(OSError):
            self._running.close()

    def _send(self, *request: object) -> None:
        if self._child is None:
            self._start()
        assert self._child
        with suppress(OSError):  # a dead child shows in the reply
            self._child.stdin.write(pickle.dumps(request))
            self._child.stdin.flush()

    def _receive(self, seconds: float) -> Any:
        assert self._child
        self._deadline = time.monotonic() + seconds * _BUSY_MACHINE
        try:
            return _Replies(self._child.stdout).load()
        except (EOFError, pickle.UnpicklingError, OSError):
            self._stop()
            return None
        finally:
            self._deadline = None

    def _watch(self) -> None:
        while not self._closed.wait(1):
            child, deadline = self._child, self._deadline
            if child and deadline and time.monotonic() > deadline:
                child.kill()


def _seconds(limit: int) -> float:
    return _STUCK_SECONDS + limit * _SLOWEST_STEP_SECONDS
