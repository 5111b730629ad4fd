"""`--html FILE`, for each command that can write its result as a page."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import workspace
from setterkit.cli.output import note
from setterkit.cli.targets import check_report, save


def _writable(ctx: typer.Context, path: Path | None) -> Path | None:
    if path is not None:
        check_report(workspace(ctx), path, "--html", (".html", ".htm"), b"<!doctype html>")
    return path


Html = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", callback=_writable, help="Also write the result as one web page."),
]


def save_page(path: Path, page: str) -> None:
    save(path, page.encode())
    note(f"wrote {path}")
