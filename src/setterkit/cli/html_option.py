"""`--html FILE`, for each command that can write its result as a page."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import note
from setterkit.errors import UsageError


def _writable(path: Path | None) -> Path | None:
    """Refuses before the work, which may be long, and not after it."""
    if path is not None and path.is_dir():
        raise UsageError("this is a folder; --html needs a file's name", str(path))
    blocker = path and next((parent for parent in path.parents if parent.exists()), None)
    if blocker and not blocker.is_dir():
        raise UsageError(f"cannot be written: {blocker} is not a folder", str(path))
    return path


Html = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", callback=_writable, help="Also write the result as one web page."),
]


def save_page(path: Path, page: str) -> None:
    from setterkit.store.atomic import write_whole

    write_whole(path, page.encode())
    note(f"wrote {path}")
