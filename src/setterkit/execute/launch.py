"""Running one command under limits, through a supervisor."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import IO, Any

from setterkit.base.errors import JuryError
from setterkit.execute import pool, sandbox
from setterkit.execute.outcome import Figures, outcome
from setterkit.execute.records import Command, Data, Run
from setterkit.model.format import Limits

_ADD_SEALS, _UNCHANGEABLE = 1033, 0b1110  # Linux's numbers, which not every Python has names for


@dataclass
class Started:
    """A command that is running."""

    command: Command
    supervisor: pool.Supervisor
    parcel: IO[bytes]
    reply: dict[str, Any] = field(default_factory=dict)

    def stop(self) -> None:
        self.supervisor.send({})

    def finish(self, stdout: IO[bytes] | None = None) -> Run:
        reply = self.reply = self.supervisor.receive()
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


def has_supervisor() -> bool:
    return sys.platform != "win32" and hasattr(os, "fork")


def launch(command: Command) -> Run:
    if not has_supervisor() and command.box is None:
        from setterkit.execute.portable import launch_plainly

        return launch_plainly(command)
    with (
        _input(command) as stdin,
        _buffer() as stdout,
        start(command, stdin.fileno(), stdout.fileno()) as started,
    ):
        return started.finish(stdout)


@contextlib.contextmanager
def start(command: Command, stdin: int, stdout: int, talks: str = "") -> Iterator[Started]:
    """`talks` is `solution` or `jury` when the streams are pipes to another program."""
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
            "wall": float(command.wall_seconds),
            "memory": limits.memory_bytes,
            "stack": stack_bytes(limits),
            "output": limits.output_bytes,
            "processes": limits.processes,
            "count_processes": box is not None and sandbox.kernel_counts_processes(),
        }
        with pool.supervisor(pool.Setting(box, command.warm)) as supervisor:
            supervisor.send(request, (stdin, stdout, parcel.fileno()))
            yield Started(command, supervisor, parcel)


def _buffer() -> IO[bytes]:
    if hasattr(os, "memfd_create"):  # a Python built for an old C library, as conda-forge's, has none
        return open(os.memfd_create("tk", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "r+b")
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the caller closes it)
    os.fchmod(file.fileno(), 0o666)  # it has no name; the sandbox's user may open it as /dev/stdin
    return file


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
        os.fchmod(file.fileno(), 0o444)
        if command.box and hasattr(os, "memfd_create"):
            import fcntl

            fcntl.fcntl(file, _ADD_SEALS, _UNCHANGEABLE)
        yield file
