"""`tk statement`: a problem's statement, to print or to publish."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.common import Json, Name, NoSandbox
from setterkit.cli.output import note, print_json, say
from setterkit.cli.targets import check_statement_target, save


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

    jury = common.open_jury(ctx, name, no_sandbox)
    as_pdf = check_statement_target(common.workspace(ctx), out)
    with open_executor(1) as executor:
        statement = open_statement(jury, language, executor)
    statement.require_sound()
    save(out, pdf_of(statement) if as_pdf else html_of(statement).encode())
    for line in statement.notes:
        note(f"note: {line}")
    if as_json:
        record = {"language": statement.language, "path": str(out), "notes": list(statement.notes)}
        print_json({"ok": True, "problem": name, **record})
    else:
        say(f"{name}: wrote {out} from {statement.shown}")
