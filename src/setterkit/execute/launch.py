"""Running one command under limits: through a supervisor, or on Windows in a job object."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Protocol

from setterkit.base.errors import JuryError
from setterkit.execute import pool, sandbox
from setterkit.execute.outcome import Figures, outcome
from setterkit.execute.records import Command, Data, Run
from setterkit.model.format import Limits

_ADD_SEALS, _UNCHANGEABLE = 1033, 0b1110  # Linux's numbers, which not every Python has names for


class Started(Protocol):
    """A command that is running."""

    deserted: bool  # once it is finished: it was stopped, or the other side had closed its pipe

    def stop(self) -> None: ...

    def finish(self, stdout: IO[bytes] | None = None) -> Run: ...


@dataclass
class Supervised:
    command: Command
    supervisor: pool.Supervisor
    parcel: IO[bytes]
    deserted: bool = False

    def stop(self) -> None:
        self.supervisor.send({})

    def finish(self, stdout: IO[bytes] | None = None) -> Run:
        reply = self.supervisor.receive()
        self.deserted = reply["deserted"] or reply["stopped"] == "asked"
        self.parcel.seek(0)
        files = {name: self.parcel.read(size) for name, size in reply["files"]}
        output = b""
        if stdout:
            stdout.seek(0)
            output = stdout.read()
        figures = Figures(
            reply["exit_code"], reply["seconds"], reply["wall"], reply["memory"], reply["stopped"]
        )
        return outcome(self.command.limits, figures, output, reply["stderr"], files)


def stack_bytes(limits: Limits) -> int:
    """As deep as the memory allows. Each thread reserves as much, which limits it to 1 GiB."""
    return min(limits.memory_bytes + (8 << 20), 1 << 30)


def launch(command: Command) -> Run:
    with (
        _input(command) as stdin,
        _buffer() as stdout,
        start(command, stdin.fileno(), stdout.fileno()) as started,
    ):
        return started.finish(stdout)


def start(
    command: Command, stdin: int, stdout: int, talks: str = ""
) -> contextlib.AbstractContextManager[Started]:
    """`talks` is `solution` or `jury` when the streams are pipes to another program."""
    if sys.platform == "win32" and not command.box:
        from setterkit.execute.windows import process

        return process.start(command, stdin, stdout, talks)
    return supervise(command, stdin, stdout, talks)


def pipe() -> tuple[int, int]:
    if sys.platform == "win32":
        from setterkit.execute.windows import process

        return process.pipe()
    ends = os.pipe()
    _permit(ends[0], 0o666)
    return ends


@contextlib.contextmanager
def supervise(command: Command, stdin: int, stdout: int, talks: str) -> Iterator[Supervised]:
    limits, box = command.limits, command.box
    with _buffer() as parcel:
        entries = [(name, _append(parcel, data)) for name, data in command.files]
        if box:
            if fault := pool.sandbox_fault():
                raise JuryError(
                    f"there is no sandbox here: {fault}", hint="--no-sandbox runs programs without one"
                )
            needed = parcel.tell() + limits.output_bytes + (64 << 20)
            box = replace(box, scratch_bytes=1 << (needed - 1).bit_length())
        parcel.seek(0)
        request = {
            "argv": command.argv,
            "warm": command.warm,
            "files": entries,
            "keep": command.keep,
            "talks": talks,
            "seconds": float(limits.seconds),
            "look_every": command.look_every,
            "wall": float(command.wall_seconds),
            "memory": limits.memory_bytes,
            "stack": stack_bytes(limits),
            "output": limits.output_bytes,
            "processes": limits.processes,
            "count_processes": box is not None and sandbox.kernel_counts_processes(),
        }
        with pool.supervisor(pool.Setting(box, command.warm)) as supervisor:
            supervisor.send(request, (stdin, stdout, parcel.fileno()))
            yield Supervised(command, supervisor, parcel)


def _buffer() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # a Python built for an old C library, as conda-forge's, has none
        return open(os.memfd_create("tk", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "r+b")
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    _permit(file.fileno(), 0o666)
    return file


def _permit(nameless: int, mode: int) -> None:
    """For the sandbox's user, who may open it as /dev/stdin."""
    if sys.platform != "win32":
        os.fchmod(nameless, mode)


def _append(file: IO[bytes], data: Data) -> int:
    if isinstance(data, bytes):
        return file.write(data)
    with data.open("rb") as source:
        return sum(map(file.write, iter(lambda: source.read(1 << 20), b"")))


@contextlib.contextmanager
def _input(command: Command) -> Iterator[IO[bytes]]:
    """A real file, since programs ask for its size; a copy, since /dev/stdin can be opened for writing."""
    with _buffer() as file:
        _append(file, command.stdin)
        file.flush()
        os.lseek(file.fileno(), 0, os.SEEK_SET)
        _permit(file.fileno(), 0o444)
        if command.box and hasattr(os, "memfd_create"):
            import fcntl

            fcntl.fcntl(file, _ADD_SEALS, _UNCHANGEABLE)
        yield file
