"""Runs a program of the jury's, and its mutants, thousands of times a second through one child process.

A run ends after a number of steps, never of seconds. The clock is only a last resort against a run that is
stuck where no step is counted; such a run counts as out of steps.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import IO, NamedTuple, Self, TypeVar

from setterkit.execute.launch import supervise
from setterkit.execute.probe.records import ITSELF, Count, Layout, Mutant, ProbeFailed, Result, Trace
from setterkit.execute.records import Command
from setterkit.execute.sandbox import Box
from setterkit.model.format import Limits

_LIMITS = Limits(seconds=86_400, memory_bytes=4 << 30, output_bytes=256 << 20)  # the child times each run
_STUCK_SECONDS = 5.0  # of CPU time, beyond what the steps may take
_SLOWEST_STEP_SECONDS = 2e-5
_BUSY_MACHINE = 1 if sys.platform == "win32" else 20  # elsewhere the child watches its own CPU time

_Reply = TypeVar("_Reply")


class Child(NamedTuple):
    stdin: IO[bytes]
    stdout: IO[bytes]
    kill: Callable[[], None]


@contextmanager
def supervised(argv: list[str], box: Box | None) -> Iterator[Child]:
    down, up = os.pipe(), os.pipe()
    with open(down[1], "wb") as stdin, open(up[0], "rb") as stdout, ExitStack() as stack:
        with open(down[0], "rb"), open(up[1], "wb"):  # only the child keeps these ends
            started = supervise(Command(argv, _LIMITS, _LIMITS.seconds, box), down[0], up[1], "jury")
            supervisor = stack.enter_context(started).supervisor
        supervisor.reusable = False  # so leaving closes it, which ends the child
        yield Child(stdin, stdout, supervisor.hang_up)


def seconds_for(limit: int) -> float:
    return _STUCK_SECONDS + limit * _SLOWEST_STEP_SECONDS


class Probe(ABC):
    """Use as a context manager, from one thread. A child that dies is started again for the next run."""

    layout: Layout
    run_work: int  # what a run costs before its first step, in microseconds on an ordinary machine

    def __init__(self) -> None:
        self._child: Child | None = None
        self._running = ExitStack()
        self._deadline: float | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    @abstractmethod
    def count(self, data: bytes, limit: int) -> Count:
        """For an input of any size."""

    @abstractmethod
    def trace(self, data: bytes, limit: int) -> Trace:
        """Several times slower than a plain run."""

    @abstractmethod
    def add(self, variant: Mutant) -> int:
        """The number by which to run one of the layout's mutants."""

    @abstractmethod
    def run(self, data: bytes, limit: int, variants: Sequence[int] = (ITSELF,)) -> list[Result]: ...

    @abstractmethod
    def _spawn(self) -> AbstractContextManager[Child]: ...

    @abstractmethod
    def _greet(self) -> None:
        """Raises `ProbeFailed` unless the new child is ready."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        self._stop()

    def _start(self) -> None:
        try:
            self._child = self._running.enter_context(self._spawn())
        except OSError as error:
            raise ProbeFailed(f"it did not start: {error}") from error
        self._greet()

    def _stop(self) -> None:
        self._child = None
        with suppress(OSError):
            self._running.close()

    def _send(self, request: bytes) -> None:
        if self._child is None:
            self._start()
        assert self._child
        with suppress(OSError):  # a dead child shows in the reply
            self._child.stdin.write(request)
            self._child.stdin.flush()

    def _receive(self, seconds: float, read: Callable[[IO[bytes]], _Reply]) -> _Reply | None:
        """`read` raises EOFError on a reply that is cut off or makes no sense."""
        assert self._child
        self._deadline = time.monotonic() + seconds * _BUSY_MACHINE
        try:
            return read(self._child.stdout)
        except (EOFError, OSError):
            self._stop()
            return None
        finally:
            self._deadline = None

    def _watch(self) -> None:
        while not self._closed.wait(1):
            child, deadline = self._child, self._deadline
            if child and deadline and time.monotonic() > deadline:
                child.kill()
