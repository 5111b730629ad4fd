"""`tk solve`: the reference's answer to one input."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.cli.common import Json, Name, NoSandbox, open_jury
from setterkit.cli.output import note, print_json
from setterkit.jury.reference import answer
from setterkit.store.files import read_bytes


def command(
    ctx: typer.Context,
    name: Name,
    input: Annotated[Path, typer.Argument(metavar="INPUT", help="A test; '-' is the standard input.")],
    unchecked: Annotated[
        bool, typer.Option("--no-validate", help="Run the reference even if the input is invalid.")
    ] = False,
    no_sandbox: NoSandbox = False,
    as_json: Json = False,
) -> None:
    """Print the reference solution's answer to an input: with several passes, its output in the last.

    An invalid input has no answer: its first fault is shown, and the exit code is 1.
    """

    jury = open_jury(ctx, name, no_sandbox)
    shown, data = (
        ("<stdin>", sys.stdin.buffer.read()) if str(input) == "-" else (str(input), read_bytes(input))
    )
    if jury.rules.interactor:
        raise UsageError(
            f"'{name}' {jury.manner}, so its tests have no answers", hint="'tk run' judges programs"
        )
    if not unchecked and not (validation := jury.validate(data)).ok:
        fault = validation.problems[0]
        note(f"{visible(shown)}:{fault.line}:{fault.column}: {fault.message}")
        note("    the input is invalid; --no-validate runs the reference on it anyway")
        if as_json:
            print_json({"ok": False, "answer": None, "problems": [asdict(fault)]})
        raise typer.Exit(1)
    output = answer(jury, data, shown)
    if as_json:
        print_json({"ok": True, "answer": output.decode(errors="replace")})
    else:
        sys.stdout.buffer.write(output)
