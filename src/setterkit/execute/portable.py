"""Running a command where there is no `fork`, as on Windows. Time is the clock's; memory is unknown."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import IO

from setterkit.base.errors import JuryError
from setterkit.base.interrupt import interruptible
from setterkit.execute.outcome import Figures, outcome
from setterkit.execute.records import Command, Run, bytes_of
from setterkit.execute.tools import environment


def launch_plainly(command: Command) -> Run:
    with tempfile.TemporaryDirectory(prefix="tk-run-", ignore_cleanup_errors=True) as name:
        top, work = Path(name), Path(name, "work")
        work.mkdir()
        for file, data in command.files:
            (work / file.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not file.endswith("/"):
                (work / file).write_bytes(bytes_of(data))
        (top / "in").write_bytes(bytes_of(command.stdin))
        with (
            (top / "in").open("rb") as stdin,
            (top / "out").open("wb") as out,
            (top / "err").open("wb") as err,
        ):
            figures = _wait(command, work, stdin, out, err)
        kept = [
            path
            for name in command.keep
            for path in (work.glob(name + "**/*") if name[-1] == "/" else [work / name])
        ]
        files = {path.relative_to(work).as_posix(): path.read_bytes() for path in kept if path.is_file()}
        stdout, stderr = (top / "out").read_bytes(), (top / "err").read_bytes()[-(1 << 15) :]
    return outcome(command.limits, figures, as_written(stdout), as_written(stderr), files)


def as_written(output: bytes) -> bytes:
    """On Windows the runtime, not the program, turns each LF that is printed into CRLF."""
    return output.replace(b"\r\n", b"\n") if sys.platform == "win32" else output


def _wait(command: Command, work: Path, stdin: IO[bytes], stdout: IO[bytes], stderr: IO[bytes]) -> Figures:
    start = time.monotonic()
    try:
        process = subprocess.Popen(
            command.argv, stdin=stdin, stdout=stdout, stderr=stderr, cwd=work, env=environment()
        )
    except OSError as error:
        raise JuryError(f"cannot start {command.argv[0]}: {error.strerror}") from None
    stopped = ""
    try:
        with interruptible(process.kill):
            while not stopped and process.poll() is None:
                try:
                    process.wait(0.05)
                except subprocess.TimeoutExpired:
                    if os.fstat(stdout.fileno()).st_size > command.limits.output_bytes:
                        stopped = "output"
                    elif time.monotonic() - start > command.limits.seconds:
                        stopped = "time"
    finally:
        process.kill()
        process.wait()
    wall = time.monotonic() - start
    return Figures(process.returncode, wall, wall, 0, stopped)
