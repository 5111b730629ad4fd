"""Starting supervisors, and keeping them between runs. One ends its program when its socket closes."""

from __future__ import annotations

import atexit
import contextlib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

from setterkit.base.errors import JuryError
from setterkit.base.interrupt import interruptible
from setterkit.execute import sandbox
from setterkit.execute.records import Warmth
from setterkit.execute.sandbox import Box
from setterkit.execute.supervisor import wire
from setterkit.execute.tools import environment

_START = """import sys
sys.path.insert(0, {home!r})
from supervisor.serve import serve
del sys.path[0]
serve({channel}, {folder!r}, {sandboxed}, {user})()
"""
# How far a stack can grow is settled at exec, which a warm supervisor's children never call.
_DEEP_STACK = (
    "/bin/sh",
    "-c",
    'ulimit -S -s 1048576 2>/dev/null || ulimit -S -s $(ulimit -H -s); exec "$@"',
    "sh",
)


@dataclass(frozen=True)
class Setting:
    box: Box | None
    warm: Warmth = ""


@cache
def _cache_byte_code() -> None:
    """A supervisor cannot write its own, and compiling would slow each start."""
    for path in Path(wire.__file__).parent.glob("*.py"):
        SourceFileLoader(path.stem, str(path)).get_code(path.stem)


class Supervisor:
    def __init__(self, setting: Setting) -> None:
        _cache_byte_code()
        self.setting = setting
        self.reusable = True
        box = setting.box
        user = sandbox.spare_user() if box else None
        self._folder = None if box else tempfile.mkdtemp(prefix="tk-run-")
        self.channel, theirs = socket.socketpair()
        start = _START.format(
            home=sandbox.SUPERVISOR if box else str(Path(__file__).parent),
            channel=theirs.fileno(),
            folder=self._folder or sandbox.SCRATCH,
            sandboxed=box is not None,
            user=user,
        )
        command = [
            *(_DEEP_STACK if setting.warm else ()),
            *(sandbox.command(box, user) if box else ()),
            *(sys.executable, "-P", *(() if setting.warm else ("-S",)), "-c", start),
        ]
        with theirs:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 (closed with the supervisor)
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=sandbox.environment(box) if box else environment(),
                start_new_session=True,
            )
        try:
            self.receive()
        except BaseException:
            self.close()
            raise

    def send(self, request: dict[str, Any], fds: tuple[int, ...] = ()) -> None:
        with contextlib.suppress(ConnectionError):  # `receive` then says why
            wire.send(self.channel, request, fds)

    def receive(self) -> dict[str, Any]:
        try:
            reply = wire.receive(self.channel)[0]
        except (EOFError, ConnectionError):
            self.reusable = False
            code = self._process.wait()
            self._log.seek(0)
            said = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
            what = "the sandbox" if self.setting.box else "the supervisor of programs"
            raise JuryError(f"{what} failed: {said or f'exit code {code}'}") from None
        self.reusable = not reply.get("spent")
        return reply

    def hang_up(self) -> None:
        with contextlib.suppress(OSError):
            self.channel.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        self._process.wait()
        self.channel.close()
        self._log.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)


_lock = threading.Lock()
_idle: list[Supervisor] = []  # the longest idle first
_busy: set[Supervisor] = set()


@contextlib.contextmanager
def supervisor(setting: Setting) -> Iterator[Supervisor]:
    with _lock:
        one = next((one for one in reversed(_idle) if one.setting == setting), None)
        if one:
            _idle.remove(one)
    one = one or Supervisor(setting)
    _busy.add(one)
    try:
        with interruptible(one.hang_up):
            yield one
    except BaseException:
        one.close()
        raise
    finally:
        _busy.discard(one)
    with _lock:
        if one.reusable:
            _idle.append(one)
        crowded = len(_idle) > min(64, 4 + 3 * (os.cpu_count() or 1))
        spare = _idle.pop(0) if crowded else None if one.reusable else one
    if spare:
        spare.close()


@atexit.register
def close_all() -> None:
    with _lock:
        everyone = [*_idle, *_busy]
        _idle.clear()
    for one in everyone:
        one.hang_up()
    for one in everyone:
        one.close()


def _disown() -> None:
    """A fork of `tk` must neither share its parent's supervisors nor keep them alive."""
    global _lock
    _lock = threading.Lock()
    for one in (*_idle, *_busy):
        one.channel.close()
    _idle.clear()
    _busy.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown)


@cache
def sandbox_fault() -> str | None:
    """Why there is no sandbox on this machine; None if there is one."""
    if sys.platform != "linux" or not hasattr(os, "fork"):
        return "it needs Linux"
    if shutil.which("bwrap") is None:
        return "bubblewrap is not installed (Debian: apt install bubblewrap)"
    try:
        Supervisor(Setting(Box())).close()
    except (JuryError, OSError) as error:
        said = str(error).removeprefix("the sandbox failed: ")
        return "; ".join(filter(None, (said, sandbox.mend(said))))
    return None
