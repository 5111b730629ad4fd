"""A program with all its descendants: what they use, and ending them. Watching them needs /proc."""

from __future__ import annotations

import os
import sys

_TICKS = os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")
_SIGKILL = 9
# Columns of /proc/PID/stat, counted from the one after the name.
_PARENT, _TIMES, _THREADS, _RESIDENT = 1, slice(11, 15), 17, 21


class ProcessFamily:
    def __init__(self, pid: int, group: int) -> None:
        self.pid = pid
        self.group = group
        self.exit_code: int | None = None
        self.seconds = 0.0  # the most that was seen, or that the kernel reported
        self.memory = 0
        self.tasks = 0
        self.delay = 0.0  # spent ready to run while the machine was busy
        self._reaped_seconds = 0.0
        self._last_sum = 0
        self._strangers: set[int] = set()

    def reap(self, wait: bool = False) -> bool:
        """Accounts for the children that have ended. Returns whether any are left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, 0 if wait else os.WNOHANG)
            except ChildProcessError:
                return False
            if not pid:
                return True
            wait = False
            self._reaped_seconds += usage.ru_utime + usage.ru_stime
            self.seconds = max(self.seconds, self._reaped_seconds)
            self.memory = max(self.memory, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
            if pid == self.pid:
                self.exit_code = os.waitstatus_to_exitcode(status)

    def look(self) -> None:
        members = self._members()
        ticks = sum(int(value) for row in members.values() for value in row[_TIMES])
        self.seconds = max(self.seconds, self._reaped_seconds + ticks / _TICKS)
        self.tasks = sum(int(row[_THREADS]) for row in members.values())
        resident = {pid: int(row[_RESIDENT]) * _PAGE for pid, row in members.items()}
        total = sum(_share(pid, size) for pid, size in resident.items()) if len(members) > 1 else 0
        # A sum counts when seen twice: between vfork and exec, two processes show the same memory.
        self.memory = max(self.memory, min(total, self._last_sum), *resident.values())
        self._last_sum = total
        for pid in members:
            for task in _numbers(f"/proc/{pid}/task"):
                figures = _read(f"/proc/{pid}/task/{task}/schedstat").split()
                self.delay = max(self.delay, int(figures[1]) / 1e9 if figures else 0)

    def end(self) -> None:
        """In a sandbox, process 1 can signal all at once. Outside, orphans come to us in turn."""
        if os.getpid() != 1:
            _kill(-self.group)
        while self.reap():
            for pid in [-1] if os.getpid() == 1 else [-self.group, *self._members()]:
                _kill(pid)
            if self.exit_code is None:
                _kill(self.pid)
            self.reap(wait=True)

    def _members(self) -> dict[int, list[bytes]]:
        """Parents are read before their children, so that time handed up at a `wait` is not counted twice."""
        present = _numbers("/proc")
        self._strangers &= set(present)
        rows = {}
        for pid in sorted(set(present) - self._strangers, key=lambda pid: (pid < self.pid, pid)):
            if pid != os.getpid() and (row := _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()):
                rows[pid] = row
        if os.getpid() == 1:
            return rows
        members: dict[int, list[bytes]] = {}
        for pid, row in rows.items():
            parent = int(row[_PARENT])
            if parent == os.getpid() or parent in members:
                members[pid] = row
            elif pid < self.pid or parent in self._strangers or parent == 1:
                self._strangers.add(pid)
        return members


def _share(pid: int, resident: int) -> int:
    """Its memory, with each page divided among those that share it."""
    _, found, rest = _read(f"/proc/{pid}/smaps_rollup").partition(b"\nPss:")
    if found:
        return int(rest.split()[0]) * 1024
    return resident if os.path.exists(f"/proc/{pid}") else 0


def _numbers(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:
        return b""


def _kill(pid: int) -> None:
    try:  # noqa: SIM105 (contextlib would add to every program's measured memory)
        os.kill(pid, _SIGKILL)
    except OSError:
        pass
