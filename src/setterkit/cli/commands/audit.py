"""`tk audit`: how strong a test set is."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.html_option import Html, save_page
from setterkit.cli.output import print_json, progress_bar, say


def command(
    ctx: typer.Context,
    name: common.Name,
    tests: Annotated[
        Path | None,
        typer.Option("--tests", metavar="PATH", help="A folder or archive of tests. Default: testsets/NAME."),
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Save the inputs that expose surviving mutants in seeds/NAME/.")
    ] = False,
    effort: Annotated[
        int,
        typer.Option(
            "--effort", metavar="E", min=0, help="How long to search against mutants; 0 tries none."
        ),
    ] = 1,
    html: Html = None,
    name_encoding: common.NameEncoding = None,
    no_sandbox: common.NoSandbox = False,
    jobs: common.Jobs = None,
    as_json: common.Json = False,
) -> None:
    """Say how strong a test set is: bounds and edge cases, wrong solutions, mutants, times, the checker.

    Exits with 1 if the set is weak, and says what to do next.
    """
    from setterkit.cli.text.audit import audit_lines
    from setterkit.execute.executor import LocalExecutor
    from setterkit.workflows.audit.as_json import audit_json
    from setterkit.workflows.audit.examine import audit_tests
    from setterkit.workflows.sets import open_set

    jury = common.open_jury(ctx, name, no_sandbox, name_encoding)
    where, executor = tests or jury.files.testset_dir, LocalExecutor(jobs)
    with ExitStack() as stack:
        with progress_bar() as progress:
            found = stack.enter_context(open_set(jury, tests, executor, progress))
            audit = audit_tests(jury, found, where, executor, effort=effort, keep=keep, progress=progress)
        if html:
            from setterkit.report.pages import audit_page

            save_page(html, audit_page(jury, audit))
    if as_json:
        print_json(audit_json(audit))
    else:
        say("\n".join(audit_lines(audit)))
    raise typer.Exit(3 if audit.judgement and audit.judgement.fault else 0 if audit.ok else 1)
