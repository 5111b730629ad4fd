"""`tk gen`: writes a test set."""

from __future__ import annotations

import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import Cluster, Jobs, Json, Name, NoSandbox, open_jury
from setterkit.cli.output import note, print_json, progress_bar, say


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
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Write a set of different, validated tests with their answers.

    The samples come first, then the plan's named cases, then edge cases and random tests of every size.
    The same files and seed give the same bytes. The earlier set is replaced as a whole, or not at all.
    """
    from setterkit.workflows.executors import open_executor
    from setterkit.workflows.gen.build import build

    jury = open_jury(ctx, name, no_sandbox)
    # What a problem's own generator prints is not a result.
    with (
        open_executor(jobs, cluster) as executor,
        progress_bar() as report,
        redirect_stdout(sys.stderr),
    ):
        built = build(
            jury,
            executor,
            out=out,
            count=count,
            seed=seed,
            subtask=subtask,
            effort=effort,
            answers=not no_answers,
            progress=report,
        )
    for text in built.notes:
        note(f"note: {text}")
    tests = built.manifest["tests"]
    if as_json:
        print_json(
            {
                "ok": True,
                "folder": str(built.folder),
                "count": len(tests),
                "notes": built.notes,
                **built.manifest,
            }
        )
        return
    here = Path.cwd()
    shown = built.folder.relative_to(here) if built.folder.is_relative_to(here) else built.folder
    amount = f"{len(tests)} test{'s' * (len(tests) > 1)}" + ", all that exist," * built.complete
    amount += " without answers" if no_answers else " with answers"
    say(f"{name}: wrote {amount} to {shown} (seed {built.manifest['seed']})")
    kinds = Counter(test["family"].split("/")[0] for test in tests)
    say("  " + ", ".join(f"{number} {kind}" for kind, number in kinds.items()))
    if jury.spec.subtasks:
        members = Counter(each for test in tests for each in test["subtasks"])
        say("  in subtasks: " + ", ".join(f"{each.name} {members[each.name]}" for each in jury.spec.subtasks))
