"""An executor for work that is Python's own, which threads would only take turns at.

A worker is a fresh interpreter that reads pickled calls. Unlike `multiprocessing` it neither forks a process
that has threads nor imports the caller's script. It ends when its input does, even in the middle of a call.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

from setterkit.base.errors import JuryError
from setterkit.base.interrupt import interruptible
from setterkit.execute.executor import Executor, LocalExecutor, apply

T = TypeVar("T")
R = TypeVar("R")

_START = "import sys; sys.path[:] = sys.argv[1:]; from setterkit.execute.workers import serve; serve()"


@contextmanager
def in_processes(executor: Executor) -> Iterator[Executor]:
    """As many jobs, each with an interpreter of its own. Calls must pickle, as for a cluster."""
    if not isinstance(executor, LocalExecutor):
        yield executor
        return
    workers = _Workers(executor.jobs)
    try:
        yield workers
    finally:
        for worker in workers.started:
            _hang_up(worker)
        for worker in workers.started:
            with worker:
                pass


class _Workers(LocalExecutor):
    """This process is one of them. The others start when they are first needed."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self.started: list[subprocess.Popen[bytes]] = []
        self._idle: list[subprocess.Popen[bytes]] = []
        self._here = threading.Lock()

    def map(self, function: Callable[[T], R], items: Iterable[T], batch: int = 1) -> Iterator[R]:
        return super().map(partial(self._call, function), items, batch)

    def _call(self, function: Callable[[T], R], item: T) -> R:
        if self._here.acquire(blocking=False):
            try:
                return function(item)
            finally:
                self._here.release()
        try:
            worker = self._idle.pop()
        except IndexError:
            command, pipe = [sys.executable, "-c", _START, *sys.path], subprocess.PIPE
            self.started.append(
                worker := subprocess.Popen(command, -1, None, pipe, pipe, start_new_session=True)
            )
        assert worker.stdin and worker.stdout
        try:
            with interruptible(partial(_hang_up, worker)):
                pickle.dump((function, [item]), worker.stdin)
                worker.stdin.flush()
                results, error = pickle.load(worker.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            hint = "it may have run out of memory; --jobs 1 needs no worker"
            raise JuryError("a worker process ended before its task did", hint=hint) from None
        self._idle.append(worker)
        if error:
            raise error
        return cast("R", results[0])


def _hang_up(worker: subprocess.Popen[bytes]) -> None:
    assert worker.stdin
    with suppress(OSError):
        worker.stdin.close()


def serve() -> None:
    replies = os.dup(1)
    os.dup2(2, 1)  # what a problem's own code prints is no reply

    def answer(function: Callable[[Any], Any], items: list[Any]) -> None:
        try:
            reply = pickle.dumps(apply(function, items))
        except BaseException as error:
            reply = pickle.dumps(([], RuntimeError(repr(error))))
        with suppress(OSError), open(replies, "wb", closefd=False) as stream:
            stream.write(reply)

    with suppress(EOFError, pickle.UnpicklingError, KeyboardInterrupt):
        while True:
            threading.Thread(target=answer, args=pickle.load(sys.stdin.buffer), daemon=True).start()
