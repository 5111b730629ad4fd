"""What a watcher of programs decides the same way on every system."""

BUSY_MACHINE = 10  # the wall limit stretches at most this many times
SECONDS_PAST = 0.02  # of CPU, so that a program which is stopped is seen to be over its limit
_STDERR_KEPT = 1 << 14  # bytes from each end


def first_passed(*, memory: bool, output: bool, time: bool, wall: bool, processes: bool) -> str:
    """The limit to stop a program for, or nothing."""
    passed = {"memory": memory, "output": output, "time": time, "wall": wall, "processes": processes}
    return next((name for name in passed if passed[name]), "")


def keep_ends(kept: bytearray, block: bytes) -> None:
    kept += block
    del kept[_STDERR_KEPT:-_STDERR_KEPT]
