"""`tk shrink`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.common import Json, Name, NoSandbox
from setterkit.cli.output import progress_bar
from setterkit.cli.text.stress import (
    Keep,
    Out,
    SolutionPath,
    StressCommand,
    Subtask,
    check_seconds,
    report,
)


def command(
    ctx: typer.Context,
    name: Name,
    solution: SolutionPath,
    path: Annotated[
        Path, typer.Argument(metavar="INPUT", help="An input on which it fails; - is standard input.")
    ],
    seconds: Annotated[
        float, typer.Option("--seconds", metavar="T", callback=check_seconds, help="Stop after this long.")
    ] = 120,
    runs: Annotated[
        int | None,
        typer.Option(
            "--runs", metavar="N", min=0, help="Stop after trying N smaller inputs; 0 only shows the failure."
        ),
    ] = None,
    subtask: Subtask = None,
    out: Out = None,
    keep: Keep = False,
    no_sandbox: NoSandbox = False,
    as_json: Json = False,
) -> None:
    """Shrink an input on which a solution fails."""
    from setterkit.store.files import read_bytes
    from setterkit.workflows.stress.shrink import shrink_input

    jury = common.open_jury(ctx, name, no_sandbox)
    opened = jury.solution_at(solution)
    piped = str(path) == "-"
    data = sys.stdin.buffer.read() if piped else read_bytes(path)
    call = StressCommand(ctx, jury, solution, None if piped else path, out, keep, as_json)
    shown = "standard input" if piped else str(path)
    with progress_bar() as progress:
        finding = shrink_input(
            jury, opened, data, shown, subtask=subtask, seconds=seconds, runs=runs, progress=progress
        )
    report(call, finding)
