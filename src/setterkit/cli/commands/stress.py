"""`tk stress`."""

from __future__ import annotations

from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.common import Jobs, Json, Name, NoSandbox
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
    seconds: Annotated[
        float, typer.Option("--seconds", metavar="T", callback=check_seconds, help="Search for this long.")
    ] = 10,
    shrink_seconds: Annotated[
        float | None,
        typer.Option(
            "--shrink-seconds",
            metavar="T",
            callback=check_seconds,
            help="Then shrink for at most this long. Default: as --seconds, but at least 20.",
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option("--seed", metavar="S", min=0, help="Another seed tries other inputs.")
    ] = 1,
    subtask: Subtask = None,
    out: Out = None,
    keep: Keep = False,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Find an input on which a solution fails, and shrink it."""
    from setterkit.execute.executor import LocalExecutor
    from setterkit.workflows.stress.hunt import stress

    jury = common.open_jury(ctx, name, no_sandbox)
    opened = jury.solution_at(solution)
    call = StressCommand(ctx, jury, solution, None, out, keep, as_json)
    with progress_bar() as progress:
        finding = stress(
            jury,
            opened,
            LocalExecutor(jobs),
            seconds=seconds,
            shrink_seconds=max(seconds, 20) if shrink_seconds is None else shrink_seconds,
            seed=seed,
            subtask=subtask,
            progress=progress,
        )
    report(call, finding)
