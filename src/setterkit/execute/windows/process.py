"""One command under its limits, watched from this process."""

from __future__ import annotations

import _winapi
import msvcrt
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from setterkit.base.errors import JuryError
from setterkit.base.interrupt import interruptible
from setterkit.execute.outcome import Figures, as_written, outcome
from setterkit.execute.records import Command, Run, bytes_of
from setterkit.execute.supervisor.watch import BUSY_MACHINE, SECONDS_PAST, first_passed, keep_ends
from setterkit.execute.tools import environment
from setterkit.execute.windows import jobs

assert sys.platform == "win32"

_SUSPENDED = 4
_IDLE_SECONDS = 1.0  # past its wall limit, a program that has used CPU this lately is waiting for a core
_LAUNCHERS = 1  # a virtual environment's python.exe starts the real one


@dataclass
class Watched:
    command: Command
    job: jobs.JobObject
    process: subprocess.Popen[bytes]
    folder: Path
    stdin: int
    mouth: ExitStack  # our copy of its output's pipe: until that closes, the other side cannot see its end
    began: float = field(default_factory=time.monotonic)
    stopped: str = ""
    deserted: bool = False

    def stop(self) -> None:
        self.stopped = self.stopped or "asked"

    def finish(self, stdout: IO[bytes] | None = None) -> Run:
        errors = bytearray()
        reader = threading.Thread(target=_collect, args=(self.process.stderr, errors), daemon=True)
        reader.start()
        while not self.stopped and self.process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(self.command.look_every)
            self.job.look()
            self.stopped = self.stopped or self._excess(os.fstat(stdout.fileno()).st_size if stdout else 0)
        wall = time.monotonic() - self.began
        self.job.look()
        self.job.end()
        code = self.process.wait()
        self.deserted = self.stopped == "asked" or (not stdout and _hung_up(self.stdin))
        self.mouth.close()
        reader.join()
        output = b""
        if stdout:
            size = stdout.seek(0, os.SEEK_END)  # `read` allocates all that it is asked for
            stdout.seek(0)
            output = stdout.read(min(size, self.command.limits.output_bytes * 2 + 2))
        figures = Figures(code, self.job.seconds, wall, self.job.memory, self.stopped)
        return outcome(self.command.limits, figures, as_written(output), as_written(errors), self._kept())

    def _excess(self, written: int) -> str:
        job, limits = self.job, self.command.limits
        now = time.monotonic()
        stretch = BUSY_MACHINE if now - job.worked < _IDLE_SECONDS else 1
        return first_passed(
            memory=job.memory > limits.memory_bytes,
            output=written > 2 * limits.output_bytes,  # were it all CRLF, it would count half
            time=job.seconds > limits.seconds + SECONDS_PAST,
            wall=now - self.began > stretch * self.command.wall_seconds,
            processes=job.processes > limits.processes + _LAUNCHERS,
        )

    def _kept(self) -> dict[str, bytes]:
        paths = [
            path
            for name in self.command.keep
            for path in ((self.folder / name).rglob("*") if name[-1] == "/" else [self.folder / name])
        ]
        return {p.relative_to(self.folder).as_posix(): p.read_bytes() for p in paths if p.is_file()}


@contextmanager
def start(command: Command, stdin: int, stdout: int, talks: str) -> Iterator[Watched]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory("", "tk-", ignore_cleanup_errors=True)))
        for name, data in command.files:
            (folder / name.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                (folder / name).write_bytes(bytes_of(data))
        job, mouth = stack.enter_context(closing(jobs.JobObject())), stack.enter_context(ExitStack())
        if talks == "solution":
            mouth.callback(os.close, os.dup(stdout))
        try:
            process = subprocess.Popen(
                command.argv,
                stdin=stdin,
                stdout=stdout,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=environment(),
                creationflags=_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,  # Ctrl-C is ours to pass on
            )
        except OSError as error:
            raise JuryError(f"cannot start {command.argv[0]}: {error.strerror}") from None
        stack.callback(process.wait)
        stack.callback(process.kill)
        stack.callback(job.end)
        job.adopt(process.pid)
        watched = Watched(command, job, process, folder, stdin, mouth)
        with interruptible(watched.stop):
            yield watched


def pipe() -> tuple[int, int]:
    """As roomy as on Linux. The default holds 4 KiB, and two programs that write ahead would block."""
    ear, mouth = _winapi.CreatePipe(None, 1 << 16)
    return msvcrt.open_osfhandle(ear, os.O_NOINHERIT), msvcrt.open_osfhandle(mouth, os.O_NOINHERIT)


def _hung_up(pipe: int) -> bool:
    try:
        _winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))
    except BrokenPipeError:
        return True
    return False


def _collect(stream: IO[bytes], kept: bytearray) -> None:
    with stream:
        while block := os.read(stream.fileno(), 1 << 16):
            keep_ends(kept, block)
