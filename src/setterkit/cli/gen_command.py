"""`tk gen`: writes a test set."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import Jobs, Json, Name, workspace
from setterkit.cli.gen_call import Call, run_call
from setterkit.cli.run_command import Cluster


def command(
    ctx: typer.Context,
    name: Name,
    count: Annotated[
        int | None,
        typer.Option(
            "--count", "-n", metavar="N", help="How many tests, samples included. Default: the plan's, or 50."
        ),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(
            "--seed", metavar="S", help="Another seed gives other tests. Default: the plan's, or 1."
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Where to write. Default: testsets/NAME.")
    ] = None,
    subtask: Annotated[
        str | None, typer.Option("--subtask", metavar="X", help="Only tests of this subtask.")
    ] = None,
    effort: Annotated[
        int | None,
        typer.Option(
            "--effort",
            metavar="E",
            help="How long to search; 0 uses the limits alone. Default: the plan's, or 1.",
        ),
    ] = None,
    no_answers: Annotated[bool, typer.Option("--no-answers", help="Write the inputs alone.")] = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Write a set of different, validated tests with their answers.

    The samples come first, then the plan's named cases, then edge cases and random tests of every size.
    The same files and seed give the same bytes. The earlier set is replaced as a whole, or not at all.
    """
    run_call(
        Call(workspace(ctx), name, count, seed, out, subtask, effort, no_answers, jobs, cluster, as_json)
    )
