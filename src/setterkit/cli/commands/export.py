"""`tk export`: a problem and its tests, as another judge's package."""

from __future__ import annotations

import re
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.cli import common
from setterkit.cli.common import Jobs, Json, Name, NoSandbox
from setterkit.cli.output import note, print_json, progress_bar, say


def command(
    ctx: typer.Context,
    name: Name,
    format: Annotated[
        str,
        typer.Option(
            "--format", metavar="F", help="zip, kattis-legacy, kattis-2025, domjudge, polygon, cms or dmoj."
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            "--out",
            metavar="PATH",
            help="A new folder, or an archive if it ends in .zip. Default: in exports/.",
        ),
    ] = None,
    tests: Annotated[
        Path | None,
        typer.Option("--tests", metavar="PATH", help="A folder or archive of tests. Default: testsets/NAME."),
    ] = None,
    pass_fail: Annotated[
        bool,
        typer.Option(
            "--pass-fail", help="Leave the scores out, for a judge that has none, such as BAPCtools."
        ),
    ] = False,
    language: Annotated[
        str, typer.Option(metavar="CODE", help="The main language, if the statement has several.")
    ] = "",
    naming: Annotated[
        str,
        typer.Option(
            metavar="IN,OUT", help="zip: the first test's names, such as 01,01.a or input1.txt,output1.txt."
        ),
    ] = "001.in,001.out",
    tests_only: Annotated[
        bool, typer.Option("--tests-only", help="zip: nothing but the numbered pairs.")
    ] = False,
    protocol: Annotated[
        str, typer.Option(metavar="P", help="zip: how the checker is called: testlib, kattis or cms.")
    ] = "testlib",
    full_score: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="zip: what the judge takes a checker's score to be out of."),
    ] = 1,
    name_encoding: common.NameEncoding = None,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Write the tests, scores, limits, checking rules, solutions and statement for another judge.

    The judge does not need tk. Whatever the format cannot express is listed. The same set gives the same
    bytes, and nothing is overwritten.
    """
    from setterkit.check.protocols import ARGUMENTS
    from setterkit.exchange.package import Options
    from setterkit.store.statements import LANGUAGE
    from setterkit.workflows.executors import open_executor
    from setterkit.workflows.export.package import export

    jury = common.open_jury(ctx, name, no_sandbox, name_encoding)
    if protocol not in ARGUMENTS:
        raise UsageError(f"there is no protocol '{protocol}'", hint=f"the protocols: {', '.join(ARGUMENTS)}")
    if language and not re.fullmatch(LANGUAGE, language):
        raise UsageError(f"'{language}' is not a language's code", hint="write en, uk or pt-BR")
    options = Options(naming, tests_only, protocol, Fraction(full_score), pass_fail, language)
    with open_executor(jobs) as executor, progress_bar() as progress:
        done = export(jury, format, out, tests, options, executor, progress)
    for line in done.notes:
        note(f"note: {line}")
    if as_json:
        record = {
            "path": str(done.path),
            "tests": done.tests,
            "files": list(done.files),
            "notes": list(done.notes),
        }
        print_json({"ok": True, "problem": name, "format": format, **record})
    else:
        shown = done.path.relative_to(Path.cwd()) if done.path.is_relative_to(Path.cwd()) else done.path
        say(f"{name}: {done.tests} test{'s' * (done.tests != 1)} exported as {format} to {shown}")
