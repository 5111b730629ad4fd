"""From what was measured to a status. It follows the figures, whether or not we stopped the program."""

from __future__ import annotations

import re
import signal
import sys
from dataclasses import dataclass

from setterkit.base.visible import visible
from setterkit.execute.records import Run, Status
from setterkit.model.format import Limits

MIB = 1 << 20
# A refused allocation never shows in the peak. Forging this only swaps one rejection for another.
_NO_MEMORY = (
    rb"(?m)^[\w.]*MemoryError\b|std::bad_alloc|OutOfMemoryError: (?!unable to create)"
    rb"|^memory allocation of \d+ bytes failed|^Runtime error 203 |^EOutOfMemory"
)
_TELLING = (
    rb"(?m)^Exception in thread .*|^.*panicked at .*(?:\n(?!note:).+)?|^Runtime error \d+|^E[A-Z]\w+: .*"
)
_SIGNALS = {"SIGSEGV": "invalid memory access", "SIGFPE": "arithmetic error", "SIGABRT": "aborted"}
_EXCEPTIONS = {  # on Windows they are exit codes
    0xC0000005: "invalid memory access",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL that it needs is missing",
    0xC0000409: "aborted",
}


@dataclass(frozen=True)
class Figures:
    exit_code: int
    seconds: float
    wall_seconds: float
    memory_bytes: int
    stopped: str  # the limit that it was stopped for, if any


def outcome(limits: Limits, figures: Figures, stdout: bytes, stderr: bytes, files: dict[str, bytes]) -> Run:
    written = max(len(stdout), sum(map(len, files.values())))
    status, message = _status(limits, figures, written, stderr)
    measured = figures.exit_code, figures.seconds, figures.wall_seconds, figures.memory_bytes
    return Run(status, *measured, stdout, stderr, message, files)


def as_written(output: bytes | bytearray) -> bytes:
    """On Windows the runtime, not the program, turns each LF that is printed into CRLF."""
    return bytes(output.replace(b"\r\n", b"\n") if sys.platform == "win32" else output)


def _status(limits: Limits, figures: Figures, written: int, stderr: bytes) -> tuple[Status, str]:
    memory_limit = f"the limit is {limits.memory_bytes / MIB:g} MiB"
    if figures.memory_bytes > limits.memory_bytes:
        return "MLE", f"reached {figures.memory_bytes / MIB:.0f} MiB; {memory_limit}"
    if written > limits.output_bytes or _signal_name(figures.exit_code) == "SIGXFSZ":
        return "OLE", f"wrote more than {limits.output_bytes / MIB:g} MiB"
    if figures.seconds > limits.seconds:
        how = "stopped after" if figures.stopped else "took"
        return "TLE", f"{how} {figures.seconds:.2f} s of CPU; the limit is {limits.seconds:g} s"
    if figures.stopped == "wall":
        return (
            "TLE",
            f"stopped after {figures.wall_seconds:.1f} s on the clock, with {figures.seconds:.2f} s of CPU",
        )
    if figures.stopped == "processes":
        return "RE", f"started more than {limits.processes} processes or threads"
    if figures.exit_code == 0:
        return "OK", ""
    if re.search(_NO_MEMORY, stderr):
        return "MLE", f"asked for more memory than it could get; {memory_limit}"
    name = _signal_name(figures.exit_code)
    ending = f"ended by {name}" if name else f"exit code {figures.exit_code}"
    said = _last_words(stderr) or _SIGNALS.get(name) or _EXCEPTIONS.get(figures.exit_code)
    return "RE", f"{ending}: {said}" if said else ending


def _signal_name(exit_code: int) -> str:
    if exit_code >= 0:
        return ""
    try:
        return signal.Signals(-exit_code).name
    except ValueError:
        return f"signal {-exit_code}"


def _last_words(stderr: bytes) -> str:
    telling = re.search(_TELLING, stderr)
    line = telling[0].replace(b"\n", b" ") if telling else stderr.strip().rpartition(b"\n")[2]
    places = re.findall(rb'File "[^"\n]*_main\.\w+", line (\d+)', stderr)
    return visible(line.strip(), 200) + (f" (line {places[-1].decode()})" if places else "")
