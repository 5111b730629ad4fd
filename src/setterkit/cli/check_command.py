"""`tk check`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.check_call import Call, run_call
from setterkit.cli.common import Jobs, Json, Name, workspace


def command(
    ctx: typer.Context,
    name: Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT OUTPUT [ANSWER]",
            help="Files ('-' is standard input), or folders or archives of tests and outputs.",
        ),
    ] = None,
    mode: Annotated[
        str | None,
        typer.Option(
            metavar="M", help="exact, lines, tokens, floats, unordered or custom. Default: the problem's."
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A",
            help="Also allow crlf, bom, trailing-spaces, missing-final-newline, trailing-blank-lines or "
            "scientific. Repeat it, or use commas.",
        ),
    ] = None,
    tolerance: Annotated[
        str | None, typer.Option(metavar="T", help="Compare as floats, within T absolute or relative.")
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="Be a judge's checker. testlib: INPUT OUTPUT ANSWER [REPORT]. "
            "kattis: INPUT ANSWER FEEDBACK_DIR < OUTPUT. cms: INPUT ANSWER OUTPUT.",
        ),
    ] = None,
    full_score: Annotated[
        str | None,
        typer.Option(metavar="N", help="With --protocol: what the judge takes a score to be out of."),
    ] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Judge an output. Without ANSWER, the reference gives it.

    Exit codes: 0 for AC; 1 for WA or PE; 3 for FAIL, where the jury's files are at fault.
    """
    choices = mode, tuple(allow or ()), tolerance, protocol, full_score
    raise typer.Exit(run_call(Call(workspace(ctx), name, tuple(paths or ()), *choices, jobs, as_json)))
