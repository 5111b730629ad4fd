"""Writes that happen whole or not at all: a hidden draft is made first, and then renamed.

A signal that can be caught leaves no draft behind. SIGKILL may leave one, but never half a file.
"""

from __future__ import annotations

import contextlib
import errno
import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

_thread_locks: dict[Path, threading.Lock] = {}


@contextlib.contextmanager
def _unwinding() -> Iterator[None]:
    """Turns the signals that end a process on the spot into an exception, so that `finally` runs."""
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def drafting(target: Path) -> Iterator[Path]:
    """A free name beside the target, for a file or a folder. What the block leaves there is removed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".tk-{os.urandom(6).hex()}")
    with _unwinding():
        try:
            yield draft
        except OSError as error:
            if error.filename is None or str(draft) in str(error.filename):  # the draft's name would puzzle
                raise OSError(error.errno, error.strerror, str(target)) from None
            raise
        finally:
            with contextlib.suppress(OSError):
                shutil.rmtree(draft) if draft.is_dir() else draft.unlink()


def write_whole(path: Path, data: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(data)
        draft.replace(path)


def write_new(path: Path, content: bytes | Path) -> None:
    """Raises `FileExistsError` if anything has this name, a broken link too."""
    with drafting(path) as draft:
        shutil.copyfile(content, draft) if isinstance(content, Path) else draft.write_bytes(content)
        try:
            os.link(draft, path)
        except OSError:  # FAT and some shares have no hard links
            move_new(draft, path)


@contextlib.contextmanager
def adding(root: Path) -> Iterator[Path]:
    """An empty folder. What the block puts there joins `root`, all of it or none, and overwrites nothing.

    Many renames cannot be one step, so one rename marks the draft as ready. From then on its entries
    move in order of name, and the next call finishes what a kill cut short.
    """
    root.mkdir(parents=True, exist_ok=True)
    work = root.resolve() / ".tk-adding"
    with locked(work):
        _finish_adding(work, root)
        try:
            (work / "new").mkdir()
            yield work / "new"
            for _, target in _moves(work / "new", root):
                if os.path.lexists(target) or not os.access(target.parent, os.W_OK):
                    code = errno.EEXIST if os.path.lexists(target) else errno.EACCES
                    raise OSError(code, os.strerror(code), str(target))
            (work / "new").rename(work / "ready")
            _finish_adding(work, root)
        finally:
            _finish_adding(work, root)


def _moves(source: Path, target: Path) -> Iterator[tuple[Path, Path]]:
    if source.is_dir() and not source.is_symlink() and target.is_dir():
        for name in sorted(os.listdir(source)):
            yield from _moves(source / name, target / name)
    elif os.path.lexists(source):
        yield source, target


def _finish_adding(work: Path, root: Path) -> None:
    for source, target in _moves(work / "ready", root):
        if not os.path.lexists(target):
            shutil.move(source, target)  # a folder of the root may be a link to another disk
    for part in ("ready", "new"):
        shutil.rmtree(work / part, ignore_errors=True)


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
    # A POSIX lock is the whole process's, so threads need one of their own.
    with _unwinding(), _thread_locks.setdefault(folder, threading.Lock()):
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
