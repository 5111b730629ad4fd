"""What goes into a run and what comes out. All of it pickles, so that it can go to another machine."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from setterkit.execute.languages import Language
from setterkit.model.format import Limits

if TYPE_CHECKING:
    from setterkit.execute.sandbox import Box

Data = bytes | Path
Status = Literal["OK", "RE", "TLE", "MLE", "OLE", "CE"]


@dataclass(frozen=True)
class Program:
    name: str  # for messages only
    language: Language
    files: tuple[tuple[str, bytes], ...]  # the main source first, then what it may include
    sandboxed: bool = False
    hidden: tuple[str, ...] = ()  # folders to mask, should they lie inside those that the sandbox shows
    grader: tuple[str, ...] = ()  # those of `files` that are the problem's grader; `language` builds them in
    barred: str = ""  # why the problem takes no such program, which is its `CE`

    @property
    def own_files(self) -> tuple[tuple[str, bytes], ...]:
        return tuple(file for file in self.files if file[0] not in self.grader)

    @property
    def source(self) -> bytes:
        return self.files[0][1]

    @cached_property
    def key(self) -> str:
        from hashlib import sha256

        return sha256(repr((self.language, self.files, self.sandboxed)).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Job:
    """In `files` and `keep`, a name that ends in `/` is a folder."""

    program: Program
    stdin: Data = b""
    limits: Limits = field(default_factory=Limits)
    args: tuple[str, ...] = ()
    files: tuple[tuple[str, Data], ...] = ()  # put into its empty working folder
    keep: tuple[str, ...] = ()  # brought back from there
    output_file: str | None = None  # stands in for the standard output
    quick: bool = False  # Python's compiling and imports may be done beforehand, and so not be measured
    wall_seconds: float | None = None  # by default, `wall_limit(limits)`


# A warm supervisor is a full interpreter, whose forks run Python programs. A bare one saves them only the
# interpreter's start; a loaded one also compiling and their imports.
Warmth = Literal["", "bare", "loaded"]


@dataclass(frozen=True)
class Command:
    argv: list[str]
    limits: Limits
    wall_seconds: float
    box: Box | None = None
    stdin: Data = b""
    files: tuple[tuple[str, Data], ...] = ()
    keep: tuple[str, ...] = ()
    warm: Warmth = ""
    look_every: float = 0.02  # seconds; a program can pass its memory limit by what it fills in this time


@dataclass(frozen=True)
class Run:
    """`status` is the program's doing. A failure of the sandbox or the machine is a `JuryError` instead."""

    status: Status
    exit_code: int = 0  # below 0 for a signal
    seconds: float = 0.0  # of CPU, in all its threads and processes
    wall_seconds: float = 0.0
    memory_bytes: int = 0
    stdout: bytes = b""
    stderr: bytes = b""  # of a long one, the start and the end
    message: str = ""
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return self.status == "OK"


def wall_limit(limits: Limits) -> float:
    return 2 * limits.seconds + 1


def bytes_of(data: Data) -> bytes:
    return data if isinstance(data, bytes) else data.read_bytes()
