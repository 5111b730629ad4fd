"""Two programs that talk: each one's output is the other's input."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial

from setterkit.execute.build import build
from setterkit.execute.launch import Started, pipe, start
from setterkit.execute.outcome import as_written
from setterkit.execute.records import Job, Run
from setterkit.execute.run import build_error, command_for, explained

_JURY_SHARE = 2.0  # seconds that the solution may wait for the jury's program, beyond its own wall limit
_JURY_GRACE = 5.0  # seconds that the jury's program has after that


@dataclass(frozen=True)
class Dialogue:
    solution: Run
    jury: Run | None  # None if the solution did not compile
    jury_first: bool = False  # it had ended, or closed its output, when the solution ended


def converse(
    solution: Job, jury: Job, settles: Callable[[Run], bool], heard: list[tuple[bool, bytes]] | None = None
) -> Dialogue:
    """If the jury's program ends first and its run `settles` the verdict, the solution is stopped at once.

    `heard` gets all that is said, in order, with whether the jury said it.
    """
    built, jury_built = build(solution.program), build(jury.program)
    if isinstance(jury_built, Run):
        raise build_error(jury.program, jury_built)
    if isinstance(built, Run):
        return Dialogue(built, None)
    ours, theirs = command_for(solution, built), command_for(jury, jury_built)
    ours = replace(ours, wall_seconds=ours.wall_seconds + _JURY_SHARE)
    patience = ours.wall_seconds + _JURY_GRACE
    theirs = replace(theirs, limits=replace(theirs.limits, seconds=patience), wall_seconds=patience)
    with ExitStack() as taps, ExitStack() as stack:
        down, up = pipe(), pipe()
        for ear, _ in down, up:
            stack.callback(os.close, ear)
        mouths = [down[1], up[1]]
        if heard is not None or sys.platform == "win32":
            mouths = [_tapped(mouth, mouth == down[1], heard, taps) for mouth in mouths]
        try:
            first = stack.enter_context(start(theirs, up[0], mouths[0], "jury"))
            second = stack.enter_context(start(ours, down[0], mouths[1], "solution"))
        finally:
            for mouth in mouths:
                os.close(mouth)
        solution_run, jury_run = _finish((second, down[0]), (first, up[0]), settles)
    return Dialogue(explained(solution.program, solution_run), jury_run, second.deserted)


def _tapped(mouth: int, is_jury: bool, heard: list[tuple[bool, bytes]] | None, taps: ExitStack) -> int:
    """A pipe to write to instead. What is noted before it is passed on comes before any reply to it."""
    ear, new_mouth = pipe()

    def pass_on() -> None:
        with suppress(OSError), open(ear, "rb", 0) as source, open(mouth, "wb") as sink:
            held = b""  # a CR, until we see whether LF follows
            while (block := source.read(1 << 16)) or held:
                data = held + block
                held = b"\r" if block.endswith(b"\r") else b""
                data = as_written(data.removesuffix(held))
                if heard is not None:
                    heard.append((is_jury, data))
                sink.write(data)
                sink.flush()

    taps.callback(_in_background(pass_on).join, _JURY_GRACE)
    return new_mouth


def _finish(
    solution: tuple[Started, int], jury: tuple[Started, int], settles: Callable[[Run], bool]
) -> tuple[Run, Run]:
    """Each side comes with the pipe that it reads. After its end we read that, or the other would block."""

    def wait_for(side: Started, ear: int) -> Run:
        done = side.finish()
        _in_background(partial(_discard, os.dup(ear)))
        return done

    def wait_for_jury() -> Run:
        done = wait_for(*jury)
        if settles(done):
            solution[0].stop()
        return done

    waiter = ThreadPoolExecutor(1)
    try:
        jury_run = waiter.submit(wait_for_jury)
        return wait_for(*solution), jury_run.result()
    except BaseException:
        jury[0].stop()
        raise
    finally:
        waiter.shutdown()


def _discard(ear: int) -> None:
    with suppress(OSError), open(ear, "rb", 0) as source:
        while source.read(1 << 16):
            pass


def _in_background(work: Callable[[], None]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread
