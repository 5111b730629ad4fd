"""One call of `tk gen`, and a way to read it without Typer."""

from __future__ import annotations

import re
import sys
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from setterkit.cli.direct import read_arguments
from setterkit.cli.output import note, print_json, progress, say
from setterkit.store.workspace import open_problem

_NUMBERS = ("--count", "--seed", "--effort")


@dataclass(frozen=True)
class Call:
    workspace: Path
    name: str
    count: int | None
    seed: int | None
    out: Path | None
    subtask: str | None
    effort: int | None
    no_answers: bool
    jobs: int | None
    cluster: str | None
    as_json: bool


def direct_call(args: list[str]) -> Call | None:
    """The call that Typer would read from these arguments. None leaves help and mistakes to Typer."""
    given = read_arguments(args, "gen", ("--no-answers", "--json"), (*_NUMBERS, "--subtask"))
    if given is None or len(given.words) > 1:
        return None
    numbers = [given.last(option) for option in _NUMBERS]
    if not all(re.fullmatch("[0-9]{1,30}", text) for text in numbers if text):
        return None
    count, seed, effort = (int(text) if text else None for text in numbers)
    subtask, no_answers, as_json = (
        given.last("--subtask"),
        given.options["--no-answers"],
        given.options["--json"],
    )
    return Call(
        given.workspace,
        given.words[0],
        count,
        seed,
        None,
        subtask,
        effort,
        bool(no_answers),
        None,
        None,
        bool(as_json),
    )


def run_call(call: Call) -> int:
    """Returns the exit code."""
    from setterkit.workflows.executors import open_executor
    from setterkit.workflows.gen.build import build

    files = open_problem(call.workspace, call.name)
    # What a problem's own generator prints is not a result.
    with (
        open_executor(call.jobs, call.cluster) as executor,
        progress() as report,
        redirect_stdout(sys.stderr),
    ):
        built = build(
            files,
            executor,
            out=call.out,
            count=call.count,
            seed=call.seed,
            subtask=call.subtask,
            effort=call.effort,
            answers=not call.no_answers,
            progress=report,
        )
    for text in built.notes:
        note(f"note: {text}")
    tests = built.manifest["tests"]
    if call.as_json:
        print_json(
            {
                "ok": True,
                "folder": str(built.folder),
                "count": len(tests),
                "notes": built.notes,
                **built.manifest,
            }
        )
        return 0
    here = Path.cwd()
    shown = built.folder.relative_to(here) if built.folder.is_relative_to(here) else built.folder
    amount = f"{len(tests)} test{'s' * (len(tests) > 1)}" + ", all that exist," * built.complete
    amount += " without answers" if call.no_answers else " with answers"
    say(f"{call.name}: wrote {amount} to {shown} (seed {built.manifest['seed']})")
    kinds = Counter(test["family"].split("/")[0] for test in tests)
    say("  " + ", ".join(f"{number} {kind}" for kind, number in kinds.items()))
    if files.spec.subtasks:
        members = Counter(each for test in tests for each in test["subtasks"])
        say(
            "  in subtasks: " + ", ".join(f"{each.name} {members[each.name]}" for each in files.spec.subtasks)
        )
    return 0
