"""What bubblewrap leaves to do on Linux: give up root, shield the supervisor, and filter system calls."""

from __future__ import annotations

import ctypes
import errno
import os
import struct

_SET_DUMPABLE, _SET_SECCOMP, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVS = 4, 22, 36, 38
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # column below, and AUDIT_ARCH

_REFUSED = {
    "io_uring_setup": (425, 425),  # which could open a socket
    # Memory that no process would be charged for, and that would outlast a run.
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Ways to reach or slow the supervisor.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "setpriority": (141, 140),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
    "ioprio_set": (251, 30),
    # Large parts of the kernel that no solution needs. The C library falls back from clone3 to clone.
    "unshare": (272, 97),
    "setns": (308, 268),
    "clone3": (435, 435),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    "userfaultfd": (323, 282),
}
_NOT_ON_SUPERVISOR = {"prlimit64": (302, 261), "sched_setaffinity": (203, 122)}
_CLONE, _SIGACTION, _SOCKET = (56, 220), (13, 134), (41, 198)
_NEW_USER_NAMESPACE, _SIGCHLD, _X32, _AF_UNIX = 0x10000000, 17, 0x40000000, 1

_LOAD, _EQUAL, _ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCH, _FIRST, _SECOND = 0, 4, 16, 24  # offsets in seccomp_data
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000

_libc = ctypes.CDLL(None, use_errno=True)


def _prctl(option: int, *values: int) -> None:
    if _libc.prctl(option, *map(ctypes.c_ulong, (*values, 0, 0, 0)[:4])):
        raise OSError(ctypes.get_errno(), f"prctl {option}: {os.strerror(ctypes.get_errno())}")


def adopt_orphans() -> None:
    _prctl(_SET_CHILD_SUBREAPER, 1)


def set_inspectable(allowed: bool) -> None:
    """When not, processes of the same user cannot read this one's memory or open its files."""
    _prctl(_SET_DUMPABLE, allowed)


def confine(user: int | None) -> None:
    if user is not None:
        os.setgroups([])
        os.setgid(user)
        os.setuid(user)
    set_inspectable(False)
    _prctl(_SET_NO_NEW_PRIVS, 1)
    if os.uname().machine in _MACHINES and struct.calcsize("P") == 8:
        steps = _filter(*_MACHINES[os.uname().machine])
        code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        header = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
        _prctl(_SET_SECCOMP, 2, ctypes.addressof(header))


def _filter(column: int, arch: int) -> list[tuple[int, int, int, int]]:
    """Classic BPF. A step is: operation, steps to skip if true, steps to skip if false, operand."""
    refuse, allow = (_RETURN, 0, 0, _ERRNO | errno.ENOSYS), (_RETURN, 0, 0, _ALLOW)
    steps = [(_LOAD, 0, 0, _ARCH), (_EQUAL, 1, 0, arch), refuse]
    steps += [(_LOAD, 0, 0, _NUMBER), (_ANY_BIT, 0, 1, _X32), refuse]

    def on(numbers: tuple[int, int], *body: tuple[int, int, int, int]) -> None:
        steps.extend([(_EQUAL, 0, len(body), numbers[column]), *body])

    for numbers in _REFUSED.values():
        on(numbers, refuse)
    for numbers in _NOT_ON_SUPERVISOR.values():
        on(numbers, (_LOAD, 0, 0, _FIRST), (_EQUAL, 0, 1, 1), refuse, allow)
    # A network namespace does not cover every family of sockets. `multiprocessing` needs local ones.
    on(_SOCKET, (_LOAD, 0, 0, _FIRST), (_EQUAL, 1, 0, _AF_UNIX), refuse, allow)
    on(_CLONE, (_LOAD, 0, 0, _FIRST), (_ANY_BIT, 0, 1, _NEW_USER_NAMESPACE), refuse, allow)
    # The kernel forgets the CPU time of children whose parent ignores SIGCHLD, so setting it does nothing.
    on(
        _SIGACTION,
        *[(_LOAD, 0, 0, _FIRST), (_EQUAL, 0, 5, _SIGCHLD)],
        *[(_LOAD, 0, 0, _SECOND), (_EQUAL, 0, 2, 0), (_LOAD, 0, 0, _SECOND + 4), (_EQUAL, 1, 0, 0)],
        *[(_RETURN, 0, 0, _ERRNO), allow],
    )
    return [*steps, allow]
