"""Reading a user's files, with an error that names the cause."""

from __future__ import annotations

from pathlib import Path

from setterkit.base.errors import UsageError


def require_file(path: Path) -> Path:
    if path.is_dir():
        raise UsageError("this is a folder; a file is needed here", str(path))
    if not path.exists():
        raise UsageError("no such file", str(path))
    return path


def read_bytes(path: Path) -> bytes:
    try:
        return require_file(path).read_bytes()
    except OSError as error:
        raise UsageError(f"cannot be read: {error.strerror}", str(path)) from None
