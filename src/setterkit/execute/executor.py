"""Where work is done: on this machine's cores, unless a cluster stands behind the same interface."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import islice
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Executor(Protocol):
    @property
    def jobs(self) -> int:
        """How many tasks run at once."""

    def map(self, function: Callable[[T], R], items: Iterable[T], batch: int = 1) -> Iterator[R]:
        """Results in order. An exception comes out at its item, and leaving early cancels the rest.

        For a cluster, the function, the items and the results must pickle, and a task writes no file for
        its caller. `batch` is the least number of items worth handing over at once.
        """


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def apply(function: Callable[[T], R], batch: list[T]) -> tuple[list[R], Exception | None]:
    """The results up to the first exception, and that exception."""
    results: list[R] = []
    try:
        results.extend(map(function, batch))
    except Exception as error:
        return results, error
    return results, None


class LocalExecutor:
    """Threads, since the work is in other processes or in NumPy. Keeps 16 batches ahead for each."""

    def __init__(self, jobs: int | None = None) -> None:
        self.jobs = jobs or cores()

    def map(self, function: Callable[[T], R], items: Iterable[T], batch: int = 1) -> Iterator[R]:
        if self.jobs == 1 or (isinstance(items, Sized) and len(items) <= 1):
            yield from map(function, items)
            return
        from concurrent.futures import ThreadPoolExecutor

        from setterkit.base.interrupt import InterruptGroup

        group = InterruptGroup()
        threads = ThreadPoolExecutor(self.jobs, initializer=group.join)
        try:
            submitted = (threads.submit(apply, function, part) for part in batches(items, batch))
            waiting = deque(islice(submitted, 16 * self.jobs))
            while waiting:
                results, error = waiting.popleft().result()
                yield from results
                if error:
                    raise error
                waiting.extend(islice(submitted, 1))
        finally:
            group.interrupt()
            threads.shutdown(cancel_futures=True)
