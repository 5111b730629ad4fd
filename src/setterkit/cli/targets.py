"""Files that an option names for writing.

`--csv class/*.py` names a submission by accident, so a file of another kind is never replaced. Nor is
any file of a problem, whatever its kind.
"""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.base.folders import cache_dir


def check_target(workspace: Path, path: Path, option: str) -> None:
    """Refuses before the work, which may be long, and not after it."""
    from setterkit.store.files import is_problems_file

    if path.is_dir():
        raise UsageError(f"this is a folder; {option} needs a file's name", str(path))
    folder = next(folder for folder in path.absolute().parents if folder.exists())
    if not _is_device(path) and not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(f"cannot be written: {folder} is not a folder that you can write to", str(path))
    if path.is_file() and is_problems_file(workspace, path):
        raise UsageError(f"{option} would overwrite a problem's file", str(path), hint="give another name")


def check_report(workspace: Path, path: Path, option: str, suffixes: tuple[str, ...], start: bytes) -> None:
    """An earlier report is known by its suffix, or by how it starts."""
    check_target(workspace, path, option)
    if path.is_file() and path.resolve().suffix.lower() not in suffixes:
        with path.open("rb") as file:
            if file.read(len(start)) not in (b"", start):
                hint = f"give a new name, or one that ends in {suffixes[0]}"
                raise UsageError(f"{option} would overwrite a file of another kind", str(path), hint=hint)


def check_statement_target(workspace: Path, path: Path) -> bool:
    """For `--out`. Tells whether the name asks for a PDF."""
    suffix = path.suffix.lower()
    if suffix not in (".pdf", ".html", ".htm"):
        raise UsageError("--out needs a name that ends in .pdf or .html", str(path))
    check_report(workspace, path, "--out", (suffix,), b"%PDF" if suffix == ".pdf" else b"<!DOCTYPE")
    return suffix == ".pdf"


def check_input_target(workspace: Path, path: Path, option: str) -> None:
    """Any other file may be a test that someone made, so only what `save_input` left here is replaced."""
    check_target(workspace, path, option)
    if path.is_file() and path.stat().st_size:
        answered = any(path.with_suffix(end).exists() for end in {".out", ".ans", ".a"} - {path.suffix})
        if answered or not _mark(path, path.read_bytes()).exists():
            message = f"{option} would overwrite a file that may be your own"
            raise UsageError(message, str(path), hint="give another name, or delete it")


def save_input(path: Path, data: bytes) -> None:
    save(path, data)
    with contextlib.suppress(OSError):
        save(_mark(path, data), b"")


def _mark(path: Path, data: bytes) -> Path:
    from hashlib import sha256

    return cache_dir() / "written" / sha256(bytes(path.resolve()) + data).hexdigest()


def save(path: Path, data: bytes) -> None:
    """Writes through a link, a pipe or a device, which a rename would replace."""
    from setterkit.base.atomic import write_whole

    if _is_device(path) or path.is_symlink():
        path.write_bytes(data)
    else:
        write_whole(path, data)


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()
