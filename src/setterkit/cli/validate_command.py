"""`tk validate`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.cli import common
from setterkit.cli.html_option import Html
from setterkit.cli.validate_call import Call, run_call


def command(
    ctx: typer.Context,
    name: common.Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders, zip or tar archives; - is standard input."),
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Write clean copies to --out; list each change.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where --fix writes.")] = None,
    no_answers: Annotated[
        bool, typer.Option("--no-answers", help="Do not check the answers against the reference.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    protocol: Annotated[
        str | None,
        typer.Option(metavar="P", help="Act as a judge's validator of one input: testlib, kattis or cms."),
    ] = None,
    subtask: Annotated[
        str | None,
        typer.Option(
            "--subtask", "--group", metavar="X", help="With --protocol: the input must be in this subtask."
        ),
    ] = None,
    testset: Annotated[str | None, typer.Option(hidden=True)] = None,  # testlib's judges pass it
    overview: Annotated[Path | None, typer.Option("--testOverviewLogFileName", hidden=True)] = None,
    for_polygon: Annotated[
        list[str] | None,
        typer.Option("--testMarkupFileName", "--testCase", "--testCaseFileName", hidden=True),
    ] = None,
    html: Html = None,
    jobs: common.Jobs = None,
    json: common.Json = False,
) -> None:
    """Check uploaded tests: each input against the description, each answer against the reference.

    Exits with 0 if all is right (under --fix: if all the copies are), and with 1 if not.
    """
    if (overview or for_polygon) and protocol != "testlib":
        raise UsageError("testlib's options need --protocol testlib")
    if overview:
        overview.touch()  # the judge opens it; an empty one claims no bound
    choices = fix, out, no_answers, strict, protocol, subtask, testset, html, jobs, json
    raise typer.Exit(run_call(Call(common.workspace(ctx), name, tuple(paths or ()), *choices)))
