"""Two programs that talk: each one's output is the other's input."""

from __future__ import annotations

import os
import select
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

from setterkit.base.errors import JuryError
from setterkit.execute.build import build
from setterkit.execute.launch import Started, has_supervisor, start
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
    if not has_supervisor():
        raise JuryError("interactive problems need Linux or macOS", hint="on Windows, use WSL")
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
        down, up = os.pipe(), os.pipe()
        for pipe in down, up:
            stack.callback(os.close, pipe[0])
            os.fchmod(pipe[0], 0o666)  # so that the sandbox's user can open /dev/stdin
        mouths = [down[1], up[1]]
        if heard is not None:
            mouths = [_tapped(mouth, mouth == down[1], heard, taps) for mouth in mouths]
        try:
            first = stack.enter_context(start(theirs, up[0], mouths[0], "jury"))
            second = stack.enter_context(start(ours, down[0], mouths[1], "solution"))
        finally:
            for mouth in mouths:
                os.close(mouth)
        solution_run, jury_run = _finish((second, down[0]), (first, up[0]), settles)
    jury_first = second.reply["deserted"] or second.reply["stopped"] == "asked"
    return Dialogue(explained(solution.program, solution_run), jury_run, jury_first)


def _tapped(mouth: int, is_jury: bool, heard: list[tuple[bool, bytes]], taps: ExitStack) -> int:
    """A pipe to write to instead. What is noted before it is passed on comes before any reply to it."""
    ear, new_mouth = os.pipe()

    def pass_on() -> None:
        with suppress(BrokenPipeError), open(ear, "rb", 0) as source, open(mouth, "wb") as sink:
            while data := source.read(1 << 16):
                heard.append((is_jury, data))
                sink.write(data)
                sink.flush()

    tap = threading.Thread(target=pass_on, daemon=True)
    tap.start()
    taps.callback(tap.join, _JURY_GRACE)
    return new_mouth


def _finish(
    solution: tuple[Started, int], jury: tuple[Started, int], settles: Callable[[Run], bool]
) -> tuple[Run, Run]:
    """Each side comes with the pipe that it reads. After its end we read that, or the other would block."""
    sides = {side[0].supervisor.channel.fileno(): side for side in (solution, jury)}
    runs: dict[int, Run] = {}
    poll = select.poll()
    for fd in sides:
        poll.register(fd, select.POLLIN)
    while len(runs) < 2:
        for fd, _ in poll.poll():
            if fd in sides:
                started, pipe = sides[fd]
                runs[fd] = started.finish()
                poll.unregister(fd)
                poll.register(pipe, select.POLLIN)
                if started is jury[0] and len(runs) == 1 and settles(runs[fd]):
                    solution[0].stop()
            elif not os.read(fd, 1 << 16):
                poll.unregister(fd)
    solution_run, jury_run = (runs[fd] for fd in sides)
    return solution_run, jury_run
