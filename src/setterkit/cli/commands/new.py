"""`tk new`: a working skeleton, or a description drafted from a statement or from example inputs."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.cli.common import Json, NameEncoding, workspace
from setterkit.cli.output import note, print_json, say


def command(
    ctx: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new problem's name.")],
    examples: Annotated[
        list[Path] | None,
        typer.Option(
            "--from", metavar="PATH", help="Example inputs: a file, a folder or an archive. May be repeated."
        ),
    ] = None,
    statement: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The statement, with its samples: text, Markdown or LaTeX."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="E", help="How the statement was saved. Default: UTF-8.")
    ] = None,
    name_encoding: NameEncoding = None,
    as_json: Json = False,
) -> None:
    """Start a problem. Nothing is overwritten.

    Alone, it writes a small, whole problem to edit. With --statement it drafts the description, and takes the
    samples and the text. With --from it drafts the description from examples. Each guess is marked.
    """
    from setterkit.infer.marks import guesses_in
    from setterkit.workflows.new.create import draft_problem, new_problem
    from setterkit.workflows.new.statement import statement_problem

    root = workspace(ctx)
    if statement and examples:
        raise UsageError(
            "--statement and --from do not go together", hint="add the examples to the statement"
        )
    if encoding and not statement:
        raise UsageError("--encoding says how the --statement was saved")
    if statement:
        made = statement_problem(root, name, statement, encoding)
    else:
        made = draft_problem(root, name, examples, name_encoding) if examples else new_problem(root, name)
    for line in made.notes:
        note(line)
    if as_json:
        record = {"files": list(made.files), "description": made.description, "notes": list(made.notes)}
        print_json({"ok": True, "problem": name, **record})
    elif made.examples:
        say(made.description[made.description.index("\ninput:") + 1 :])
        given = f"{made.examples} {'sample' if statement else 'example'}{'s' * (made.examples != 1)}"
        say(f"Drafted {made.files[0]} from {'the statement and its ' * bool(statement)}{given}.")
        first = "replace the guesses" if guesses_in(made.description) else "compare it with the statement"
        say(f"Next: {first}, write reference/{name}/solution.py, and run 'tk gen {name}'.")
    else:
        say("\n".join(made.files))
        say(f"It works as it is: try 'tk gen {name}', 'tk run {name}' and 'tk audit {name}'. Then edit it.")
