"""`tk statement`: a problem's statement, to print or to publish."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.cli import common
from setterkit.cli.common import Json, Name, NoSandbox, note, print_json, say
from setterkit.cli.targets import check_report, save


def command(
    ctx: typer.Context,
    name: Name,
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="Its name ends in .pdf or .html.")],
    language: Annotated[
        str | None,
        typer.Option(metavar="CODE", help="Such as uk, for statement.uk.md. Default: the main one."),
    ] = None,
    no_sandbox: NoSandbox = False,
    as_json: Json = False,
) -> None:
    """Set the statement as PDF or HTML, with the limits, subtasks and samples filled in."""
    from setterkit.statement.html import html_of
    from setterkit.statement.pdf import pdf_of
    from setterkit.workflows.executors import open_executor
    from setterkit.workflows.statement.build import open_statement

    jury, suffix = common.open_jury(ctx, name, no_sandbox), out.suffix.lower()
    if suffix not in (".pdf", ".html", ".htm"):
        raise UsageError("--out needs a name that ends in .pdf or .html", str(out))
    check_report(
        common.workspace(ctx), out, "--out", (suffix,), b"%PDF" if suffix == ".pdf" else b"<!DOCTYPE"
    )
    with open_executor(1) as executor:
        statement = open_statement(jury, language, executor)
    statement.require_sound()
    save(out, pdf_of(statement) if suffix == ".pdf" else html_of(statement).encode())
    for line in statement.notes:
        note(f"note: {line}")
    if as_json:
        record = {"language": statement.language, "path": str(out), "notes": list(statement.notes)}
        print_json({"ok": True, "problem": name, **record})
    else:
        say(f"{name}: wrote {out} from {statement.shown}")
