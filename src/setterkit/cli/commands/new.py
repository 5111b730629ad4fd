"""`tk new`: a working skeleton, or a description drafted from example inputs."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import Json, NameEncoding, note, print_json, say, workspace


def command(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new problem's name.")],
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="PATH", help="Example inputs: a file, a folder or an archive. May be repeated."
        ),
    ] = None,
    name_encoding: NameEncoding = None,
    as_json: Json = False,
) -> None:
    """Start a problem. Nothing is overwritten.

    Without --from it writes a small, whole problem to edit. With --from it writes only the description,
    drafted from the examples, with each guess marked.
    """
    from setterkit.workflows.new.create import draft_problem, new_problem

    root = workspace(ctx)
    made = draft_problem(root, name, examples, name_encoding) if examples else new_problem(root, name)
    for line in made.notes:
        note(line)
    if as_json:
        record = {"files": list(made.files), "description": made.description, "notes": list(made.notes)}
        print_json({"ok": True, "problem": name, **record})
    elif examples:
        say(made.description[made.description.index("\ninput:") + 1 :])
        say(f"Drafted {made.files[0]} from {made.examples} example{'s' * (made.examples != 1)}.")
        say(f"Next: replace the guesses, write reference/{name}/solution.py, and run 'tk gen {name}'.")
    else:
        say("\n".join(made.files))
        say(f"It works as it is: try 'tk gen {name}', 'tk run {name}' and 'tk audit {name}'. Then edit it.")
