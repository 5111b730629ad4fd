"""Ending the programs that a group of threads waits for, on Ctrl-C or when the results are not wanted."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from setterkit.base.errors import JuryError

_local = threading.local()


class InterruptGroup:
    def __init__(self) -> None:
        self.interrupted = False
        self.stops: list[Callable[[], None]] = []

    def join(self) -> None:
        """Puts the calling thread into the group."""
        _local.group = self

    def interrupt(self) -> None:
        self.interrupted = True
        for stop in list(self.stops):
            stop()


@contextmanager
def interruptible(stop: Callable[[], None]) -> Iterator[None]:
    group: InterruptGroup = getattr(_local, "group", None) or InterruptGroup()
    group.stops.append(stop)
    try:
        if not group.interrupted:
            yield
    finally:
        group.stops.remove(stop)
    if group.interrupted:
        raise JuryError("interrupted")
