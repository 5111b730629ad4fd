"""The supervisor's loop: take a request, start the program, watch it, end what is left of it, report."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import os
import select
import sys
import time

from . import scratch, warm, wire
from .family import ProcessFamily
from .spawn import spawn
from .watch import BUSY_MACHINE, SECONDS_PAST, first_passed, keep_ends

if sys.platform == "linux":
    from . import confine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .wire import Message


def serve(channel_fd: int, folder: str, sandboxed: bool, user: int | None) -> Callable[[], None]:
    """Returns only in a forked child that is to run a Python program, and gives that program."""
    channel = _socket.socket(fileno=os.dup(channel_fd))  # to a low number, which programs do not inherit
    os.close(channel_fd)
    _signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # process 1 gets no signal that it has no handler for
    _signal.signal(_signal.SIGCHLD, _signal.SIG_DFL)
    if sys.platform == "linux":
        if sandboxed:
            confine.confine(user)
            if not os.access(os.__file__, os.R_OK):  # or each import would be the program's crash
                sys.exit(f"programs run as another user, who may not read {os.__file__}")
        else:
            confine.adopt_orphans()
    try:
        wire.send(channel, {})
        while True:
            request, fds = wire.receive(channel)
            if not request:  # a call to stop a program that had ended already
                continue
            os.chdir(folder)
            scratch.unpack(fds[2], request["files"])
            errors, errors_end = os.pipe()
            program = warm.prepare(request) if request["warm"] else None
            pid, group = spawn(request, (fds[0], fds[1], errors_end), sandboxed, program is not None)
            if program and not pid:
                channel.detach()
                return program
            os.close(errors_end)
            reply = _watch(channel, request, ProcessFamily(pid, group), fds, errors)
            reply["files"] = scratch.pack(fds[2], request["keep"], request["output"])
            for fd in (*fds, errors):
                os.close(fd)
            reply["spent"] = not _cleared(folder)
            wire.send(channel, reply)
    except (EOFError, ConnectionError):
        if not sandboxed and _cleared(folder):
            os.rmdir(folder)
        os._exit(0)


def _cleared(folder: str) -> bool:
    try:
        scratch.empty(folder)
        return os.access(folder, os.R_OK | os.W_OK | os.X_OK)
    except (OSError, RecursionError):
        return False


def _watch(
    channel: _socket.socket, request: Message, family: ProcessFamily, fds: list[int], errors: int
) -> Message:
    start = time.monotonic()
    next_look = start + request["look_every"]
    ended = _ending(family.pid)
    watched = [channel.fileno(), errors, *ended]
    stderr = bytearray()
    stopped = ""
    if request["talks"] == "jury":  # it may close its end to tell the solution that the input is over
        null = os.open(os.devnull, os.O_RDWR)
        os.dup2(null, fds[1])
        os.close(null)
    try:
        while not stopped and family.reap() and family.exit_code is None:
            pause = max(0.0, next_look - time.monotonic()) if ended else 0.001
            ready = select.select(watched, [], [], pause)[0]
            if errors in ready and not _drain(errors, stderr):
                watched.remove(errors)
            if channel.fileno() in ready:
                wire.receive(channel)
                stopped = "asked"
            elif (now := time.monotonic()) >= next_look:
                family.look()
                stopped = _excess(request, family, now - start, os.fstat(fds[1]).st_size)
                next_look = time.monotonic() + request["look_every"]
        wall = time.monotonic() - start
        # Our copies of its pipes are still open, so the other side cannot yet have reacted to its end.
        deserted = request["talks"] == "solution" and _hung_up(fds[0])
    finally:
        family.end()
    os.set_blocking(errors, False)
    while _drain(errors, stderr):
        pass
    for fd in ended:
        os.close(fd)
    return {
        "exit_code": family.exit_code,
        "seconds": family.seconds,
        "wall": wall,
        "memory": family.memory,
        "stderr": bytes(stderr),
        "stopped": stopped,
        "deserted": deserted,
    }


def _excess(request: Message, family: ProcessFamily, wall: float, written: int) -> str:
    return first_passed(
        memory=family.memory > request["memory"],
        output=written > request["output"],
        time=family.seconds > request["seconds"] + SECONDS_PAST,
        wall=wall - family.delay > request["wall"] or wall > BUSY_MACHINE * request["wall"],
        processes=family.tasks > request["processes"],
    )


def _ending(pid: int) -> list[int]:
    """A file that becomes readable when the process ends, on a system that has them."""
    try:
        return [os.pidfd_open(pid)]
    except (AttributeError, OSError):
        return []


def _hung_up(pipe: int) -> bool:
    poll = select.poll()
    poll.register(pipe, select.POLLIN)
    return any(events & select.POLLHUP for _, events in poll.poll(0))


def _drain(pipe: int, kept: bytearray) -> bool:
    try:
        block = os.read(pipe, 1 << 16)
    except BlockingIOError:
        return False
    keep_ends(kept, block)
    return bool(block)
