"""Starting a program under its limits."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _socket
import os
import resource
import sys

if sys.platform == "linux":
    from . import confine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .wire import Message

# The kernel's figure for peak memory starts at the size of the process that forked, and survives exec.
# So a shell, far smaller than Python, forks the program and leaves it to us. The program waits on file 3
# until the shell has gone, or the shell might collect its exit code.
_RELAY = 'exec 4<&0; (read _ <&3; exec "$@" <&4 3<&- 4<&-) & echo $! >&3'


def spawn(request: Message, streams: tuple[int, int, int], sandboxed: bool, warm: bool) -> tuple[int, int]:
    """The program's process and its group; but (0, 0) in a `warm` child, which is to be the program."""
    relayed = sys.platform == "linux" and not warm
    ours, theirs = (end.detach() for end in _socket.socketpair())
    child = os.fork()
    if not child:
        try:
            _prepare(request, streams)
            if not warm:
                _execute(request["argv"], theirs if relayed else None)
            _count_processes(request, 0)
            if sys.platform == "linux" and sandboxed:
                confine.set_inspectable(True)  # or it could not open /dev/stdin
            _signal.signal(_signal.SIGINT, _signal.default_int_handler)
            os.closerange(3, 256)
            return 0, 0
        except BaseException as error:
            os.write(theirs, f"{type(error).__name__}: {error}".encode())
            os._exit(127)
    os.close(theirs)
    try:
        if relayed:
            os.waitpid(child, 0)
        said = os.read(ours, 4096).decode(errors="replace").strip()
        if relayed and said.isdigit():
            _count_processes(request, int(said))
            return int(said), child
        if said or relayed:
            raise OSError(f"cannot start {request['argv'][0]}: {said or '/bin/sh failed'}")
        return child, child
    finally:
        os.close(ours)


def _prepare(request: Message, streams: tuple[int, int, int]) -> None:
    os.setsid()
    for number, fd in enumerate(streams):
        os.dup2(fd, number)
    for kind, value in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_FSIZE, request["output"] + 1),
        (resource.RLIMIT_CPU, int(request["seconds"]) + 2),
    ):
        resource.setrlimit(kind, (_allowed(kind, value),) * 2)
    # Contest code often raises its own stack limit, and fails if it cannot. Stack counts as memory anyway.
    stack = _allowed(resource.RLIMIT_STACK, request["stack"]), resource.getrlimit(resource.RLIMIT_STACK)[1]
    try:
        resource.setrlimit(resource.RLIMIT_STACK, stack)
    except ValueError:
        if sys.platform != "darwin":  # which refuses it in a forked process
            raise


def _allowed(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _count_processes(request: Message, pid: int) -> None:
    if sys.platform == "linux" and request["count_processes"]:
        most = _allowed(resource.RLIMIT_NPROC, request["processes"] + 1)  # the supervisor is one
        resource.prlimit(pid, resource.RLIMIT_NPROC, (most, most))


def _execute(argv: list[str], gate: int | None) -> None:
    _signal.signal(_signal.SIGXFSZ, _signal.SIG_DFL)
    _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
    if not os.access(argv[0], os.X_OK):
        raise OSError("it is missing, or may not be executed")
    if gate is None:
        os.execv(argv[0], argv)
    os.set_inheritable(os.dup2(gate, 3), True)
    os.execv("/bin/sh", ["sh", "-c", _RELAY, "sh", *argv])
