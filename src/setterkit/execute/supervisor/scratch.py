"""The working folder of a run. Files go in and out one after another in a single open file, the parcel."""

from __future__ import annotations

import os

from .wire import copy

_MOST_FILES = 10_000
_DEEPEST = 50


def unpack(parcel: int, entries: list[tuple[str, int]]) -> None:
    for name, size in entries:
        os.makedirs(os.path.dirname(name) or ".", exist_ok=True)
        if not name.endswith("/"):
            fd = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)
            copy(parcel, fd, size)
            os.close(fd)


def pack(parcel: int, names: tuple[str, ...], most: int) -> list[tuple[str, int]]:
    """Names and sizes, of plain files only. Stops one byte past `most`."""
    os.ftruncate(parcel, 0)
    os.lseek(parcel, 0, os.SEEK_SET)
    entries = []
    left = most + 1
    for name in [found for wanted in names for found in _plain_files(wanted, 0)][:_MOST_FILES]:
        try:
            fd = os.open(name, os.O_RDONLY | os.O_NOFOLLOW)
        except PermissionError:
            continue
        size = copy(fd, parcel, left)
        entries.append((name.removeprefix("./"), size))
        os.close(fd)
        left -= size
    return entries


def _plain_files(name: str, depth: int) -> list[str]:
    """No link is followed: it could lead to a file that only the supervisor may read."""
    try:
        parts = name.rstrip("/").split("/")
        if any(os.path.islink("/".join(parts[: count + 1])) for count in range(len(parts))):
            return []
        if not name.endswith("/"):
            return [name] if os.path.isfile(name) else []
        inside = sorted(name + entry.name + "/" * entry.is_dir() for entry in os.scandir(name))
    except OSError:
        return []
    return [found for entry in inside if depth < _DEEPEST for found in _plain_files(entry, depth + 1)]


def empty(folder: str) -> None:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False):
            os.chmod(entry.path, 0o700)
            empty(entry.path)
            os.rmdir(entry.path)
        else:
            os.unlink(entry.path)
