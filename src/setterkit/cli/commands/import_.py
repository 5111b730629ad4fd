"""`tk import`: another judge's package becomes a problem of the workspace."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.common import Json, NoSandbox
from setterkit.cli.output import note, print_json, progress_bar, say


def command(
    ctx: typer.Context,
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The package: a folder or an archive.")],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The problem's name. Default: the package's.")
    ] = None,
    name_encoding: common.NameEncoding = None,
    no_sandbox: NoSandbox = False,
    as_json: Json = False,
) -> None:
    """Turn another judge's package into a problem of the workspace.

    It takes the tests, groups, limits, checker, solutions and statement, and drafts a description from the
    tests. Nothing is overwritten. The package's programs run only in the sandbox, and its tests are scored as
    its own judge would score them.
    """
    from setterkit.workflows.importing.package import import_package

    with progress_bar() as progress:
        done = import_package(common.workspace(ctx), path, name, progress, name_encoding, not no_sandbox)
    for line in done.notes:
        note(f"note: {line}")
    if as_json:
        lists = {key: list(getattr(done, key)) for key in ("subtasks", "solutions", "files", "notes")}
        print_json({"ok": True, "problem": done.name, "tests": done.tests, **lists})
    else:
        counts = (done.tests, "test"), (len(done.subtasks), "subtask"), (len(done.solutions), "solution")
        say(f"{done.name}: " + ", ".join(f"{count} {what}{'s' * (count != 1)}" for count, what in counts))
        say(
            f"Next: replace the guesses in validators/{done.name}.yaml; "
            f"'tk run {done.name}' judges the solutions."
        )
