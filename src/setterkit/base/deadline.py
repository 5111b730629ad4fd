"""A time limit for a function that runs in this process, in any thread.

A watcher raises an exception in that thread, which takes effect between two steps of Python. So it ends any
loop, but not one long call into C, such as a regular expression. PyPy cannot do it, and has no limit.
"""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from setterkit.base.interrupt import interruptible

T = TypeVar("T")

_LOOK = 0.1  # seconds between the watcher's looks
_WAITING = 10  # the clock may run this many times the limit, since threads take turns


class Overdue(BaseException):
    """Not an `Exception`, so that the function's own handlers let it pass."""


def within(seconds: float, function: Callable[[], T]) -> T:
    """Raises `Overdue` after that much CPU time. Also ends the function when its group is interrupted."""
    if sys.implementation.name != "cpython":
        return function()
    thread, clock = threading.get_ident(), _own_clock()
    cpu_end, wall_end = clock() + seconds, time.monotonic() + _WAITING * seconds
    lock, ended, unwanted = threading.Lock(), threading.Event(), threading.Event()
    running, raised = True, False

    def watch() -> None:
        nonlocal raised
        while not ended.wait(_LOOK):
            with lock:
                if not running:
                    return
                if unwanted.is_set() or clock() > cpu_end or time.monotonic() > wall_end:
                    raised = True
                    _raise_in(thread)

    with interruptible(unwanted.set):
        try:
            threading.Thread(target=watch, daemon=True).start()
            result = function()
        finally:
            running = False
            with lock:  # an exception that is on its way arrives here, and not in the caller
                ended.set()
    if raised:  # a bare `except` caught it, so the result means nothing
        raise Overdue
    return result


def _own_clock() -> Callable[[], float]:
    """This thread's CPU time, readable from another; or the wall clock where the system has none."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return time.monotonic
    clock = time.pthread_getcpuclockid(threading.get_ident())
    return lambda: time.clock_gettime(clock)


def _raise_in(thread: int) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Overdue))
