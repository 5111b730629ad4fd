"""A program and all that it starts, held in one job object: measured together, and ended together.

The job ends them when its handle closes, so also when `tk` itself is killed.
"""

from __future__ import annotations

import ctypes
import struct
import sys
import time
from ctypes import byref, c_size_t, c_uint32, c_uint64, c_void_p, sizeof
from typing import Any

assert sys.platform == "win32"

_kernel, _native = ctypes.WinDLL("kernel32", use_last_error=True), ctypes.WinDLL("ntdll")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = c_void_p

_ACCOUNTS, _MEMBERS, _LIMITS = 1, 3, 9  # classes of information on a job
_ALL_PROCESSES = 5  # and on the system
_NO_CRASH_DIALOG, _END_ON_CLOSE = 0x400, 0x2000
_ALL_ACCESS = 0x1FFFFF
_TICKS = 1e7  # in a second
_MOST_MEMBERS = 1024


class _JobLimits(ctypes.Structure):
    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("transfers", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class _Members(ctypes.Structure):
    _fields_ = (("count", c_uint32), ("listed", c_uint32), ("ids", c_size_t * _MOST_MEMBERS))


class _Memory(ctypes.Structure):
    _fields_ = (("header", c_uint32 * 2), ("peak", c_size_t), ("now", c_size_t), ("pools", c_size_t * 6))


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _listed_ticks() -> dict[int, int]:
    """The CPU time of each living process. Slow, and for Wine alone, whose jobs keep no accounts."""
    listing, ticks, start = ctypes.create_string_buffer(1 << 20), {}, 0
    more = not _native.NtQuerySystemInformation(_ALL_PROCESSES, listing, sizeof(listing), None)
    while more:
        more, user, kernel, *_, pid = struct.unpack_from("I36xqqHHPiP", listing, start)
        ticks[pid] = user + kernel
        start += more
    return ticks


class JobObject:
    """The figures are as of the last `look`. `worked` is when its CPU time last grew."""

    def __init__(self) -> None:
        self.seconds, self.memory, self.processes = 0.0, 0, 0
        self.worked = time.monotonic()
        self._ticks: dict[int, int] = {}
        self._handle = c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
        self._members: dict[int, c_void_p] = {}  # an open handle keeps a process's figures after its end
        limits = _JobLimits(flags=_NO_CRASH_DIALOG | _END_ON_CLOSE)
        _checked(_kernel.SetInformationJobObject(self._handle, _LIMITS, byref(limits), sizeof(limits)))

    def adopt(self, pid: int) -> None:
        """The process was started suspended, so that it has no child outside the job. This lets it run."""
        process = self._members[pid] = c_void_p(_checked(_kernel.OpenProcess(_ALL_ACCESS, False, pid)))
        _checked(_kernel.AssignProcessToJobObject(self._handle, process))
        _native.NtResumeProcess(process)

    def look(self) -> None:
        accounts, members, total = (c_uint64 * 6)(), _Members(), 0
        for kind, answer in (_ACCOUNTS, accounts), (_MEMBERS, members):
            _kernel.QueryInformationJobObject(self._handle, kind, byref(answer), sizeof(answer), None)
        living = members.ids[: members.listed]
        for pid in set(living) - set(self._members):
            if process := _kernel.OpenProcess(_ALL_ACCESS, False, pid):
                self._members[pid] = c_void_p(process)
        for pid, process in self._members.items():
            memory = _Memory()
            _kernel.K32GetProcessMemoryInfo(process, byref(memory), sizeof(memory))
            total += memory.now if pid in living else 0
            self.memory = max(self.memory, memory.peak, total)
        ticks = accounts[0] + accounts[1]
        if not ticks:
            self._ticks |= {pid: spent for pid, spent in _listed_ticks().items() if pid in living}
            ticks = sum(self._ticks.values())
        if ticks / _TICKS > self.seconds:
            self.seconds, self.worked = ticks / _TICKS, time.monotonic()
        self.processes = members.count

    def end(self) -> None:
        _kernel.TerminateJobObject(self._handle, 1)

    def close(self) -> None:
        for handle in self._handle, *self._members.values():
            _kernel.CloseHandle(handle)
