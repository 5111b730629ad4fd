"""Reading a user's files, with an error that names the cause."""

from __future__ import annotations

import os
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


def is_problems_file(workspace: Path, path: Path) -> bool:
    """By its name or through a link. A report may lie beside a test set."""
    folders = ["validators", "gen", "reference", "checkers", "seeds"]
    folders += ["testsets"] * (path.resolve().suffix not in (".html", ".csv"))
    places = (path.resolve(), Path(os.path.abspath(path)))
    homes = [home for name in folders for home in (workspace / name, (workspace / name).resolve())]
    return any(place.is_relative_to(home) for place in places for home in homes)
