"""Files that an option names for writing.

`--csv class/*.py` names a submission by accident, so a file of another kind is never replaced.
"""

from __future__ import annotations

import os
from pathlib import Path

from setterkit.base.errors import UsageError


def check_target(path: Path, option: str) -> None:
    """Refuses before the work, which may be long, and not after it."""
    if path.is_dir():
        raise UsageError(f"this is a folder; {option} needs a file's name", str(path))
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    if not _is_device(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"cannot be written: {folder} is not a folder that you can write to", str(path))


def check_report(path: Path, option: str, suffixes: tuple[str, ...], start: bytes) -> None:
    """An earlier report is known by its suffix, or by how it starts."""
    check_target(path, option)
    if path.is_file() and path.suffix.lower() not in suffixes:
        with path.open("rb") as file:
            if file.read(len(start)) not in (b"", start):
                hint = f"give a new name, or one that ends in {suffixes[0]}"
                raise UsageError(f"{option} would overwrite a file of another kind", str(path), hint=hint)


def save(path: Path, data: bytes) -> None:
    """Writes through a link, a pipe or a device, which a rename would replace."""
    from setterkit.base.atomic import write_whole

    if _is_device(path) or path.is_symlink():
        path.write_bytes(data)
    else:
        write_whole(path, data)


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()
