"""Writes that happen whole or not at all, and a lock that ends with its process."""

from __future__ import annotations

import contextlib
import errno
import os
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

_thread_locks: dict[Path, threading.Lock] = {}


@contextlib.contextmanager
def _drafted(path: Path, data: bytes) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".tk-{os.urandom(6).hex()}")
    try:
        draft.write_bytes(data)
        yield draft
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the draft's name would puzzle
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def write_whole(path: Path, data: bytes) -> None:
    with _drafted(path, data) as draft:
        draft.replace(path)


def write_new(path: Path, data: bytes) -> None:
    """Raises `FileExistsError` if anything has this name, a broken link too."""
    with _drafted(path, data) as draft:
        try:
            os.link(draft, path)
        except OSError:  # FAT and some shares have no hard links
            path.touch(exist_ok=False)
            draft.replace(path)


def move_new(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)


def exchange(first: Path, second: Path) -> bool:
    """Swaps two folders in one step. False where the system or the file system cannot."""
    if sys.platform not in ("linux", "darwin"):
        return False
    try:
        import ctypes

        libc, here, swap = ctypes.CDLL(None), -100, 2
        if hasattr(libc, "renamex_np"):
            return bool(libc.renamex_np(bytes(first), bytes(second), swap) == 0)
        return bool(libc.renameat2(here, bytes(first), here, bytes(second), swap) == 0)
    except (ImportError, AttributeError, OSError):
        return False


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder and waits to be its only user. Afterwards removes it, if it is empty."""
    path = folder / "lock"
    with _thread_locks.setdefault(folder, threading.Lock()):  # a POSIX lock is the whole process's
        descriptor = _acquire(path)
        try:
            yield
        finally:
            # POSIX must unlink under the lock; Windows can only unlink a file that nobody has open.
            if sys.platform == "win32":
                os.close(descriptor)
            with contextlib.suppress(OSError):
                path.unlink()
                folder.rmdir()
            if sys.platform != "win32":
                os.close(descriptor)


def _acquire(path: Path) -> int:
    while True:
        try:
            with contextlib.suppress(FileExistsError):
                path.parent.mkdir()
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
        except FileNotFoundError:
            if os.path.islink(path.parent) or not path.parent.parent.is_dir():
                raise
            continue  # the last holder has just removed the folder
        try:
            _wait_for(descriptor)
            with contextlib.suppress(FileNotFoundError):
                if os.path.samestat(os.fstat(descriptor), path.stat()):
                    return descriptor
        except BaseException:
            os.close(descriptor)
            raise
        os.close(descriptor)


def _wait_for(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        while True:
            try:
                return msvcrt.locking(descriptor, msvcrt.LK_LOCK, 1)
            except OSError as error:
                if error.errno != errno.EDEADLOCK:  # it gives up after ten seconds
                    raise
    else:
        os.lockf(descriptor, os.F_LOCK, 0)
