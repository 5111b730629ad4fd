"""`tk solve`: the reference's answer to one input."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.cli.common import Json, Name, note, print_json, problem
from setterkit.jury.reference import answer, is_interactive
from setterkit.store.files import read_bytes
from setterkit.store.solutions import reference_of


def command(
    ctx: typer.Context,
    name: Name,
    input: Annotated[Path, typer.Argument(metavar="INPUT", help="A test; '-' is the standard input.")],
    unchecked: Annotated[
        bool, typer.Option("--no-validate", help="Run the reference even if the input is invalid.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Print the reference solution's answer to an input.

    An invalid input has no answer: its first fault is shown, and the exit code is 1.
    """
    from setterkit.jury.inputs import validate_input

    files = problem(ctx, name)
    shown, data = (
        ("<stdin>", sys.stdin.buffer.read()) if str(input) == "-" else (str(input), read_bytes(input))
    )
    if is_interactive(files):
        raise UsageError(
            f"'{name}' is interactive, so its tests have no answers", hint="'tk run' judges programs"
        )
    program = reference_of(files).program
    if not unchecked and not (validation := validate_input(files, data)).ok:
        fault = validation.problems[0]
        note(f"{visible(shown)}:{fault.line}:{fault.column}: {fault.message}")
        note("    the input is invalid; --no-validate runs the reference on it anyway")
        if as_json:
            print_json({"ok": False, "answer": None, "problems": [asdict(fault)]})
        raise typer.Exit(1)
    output = answer(files, data, shown, program)
    if as_json:
        print_json({"ok": True, "answer": output.decode(errors="replace")})
    else:
        sys.stdout.buffer.write(output)
