"""`tk limits`: propose the time limit."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli import common
from setterkit.cli.html_option import Html, save_page
from setterkit.cli.output import note, print_json, progress_bar, say


def command(
    ctx: typer.Context,
    name: common.Name,
    write: Annotated[bool, typer.Option("--write", help="Put the limit into validators/NAME.yaml.")] = False,
    tests: Annotated[
        Path | None,
        typer.Option("--tests", metavar="PATH", help="A folder or archive of tests. Default: testsets/NAME."),
    ] = None,
    html: Html = None,
    name_encoding: common.NameEncoding = None,
    no_sandbox: common.NoSandbox = False,
    as_json: common.Json = False,
) -> None:
    """Propose the time limit, from the times of the problem's solutions.

    It is round, and at least twice the slowest right solution's time; each solution that should be too slow
    takes half as much again. Exits with 1 if there is no such limit.
    """
    from setterkit.cli.text.limits import limits_text
    from setterkit.execute.executor import LocalExecutor
    from setterkit.store.time_limit import require_own, write_time_limit
    from setterkit.workflows.limits.propose import propose
    from setterkit.workflows.run.entries import confined
    from setterkit.workflows.run.judge import prepare_tests
    from setterkit.workflows.sets import open_set

    jury, executor = common.open_jury(ctx, name, no_sandbox, name_encoding), LocalExecutor()
    if write:
        require_own(jury.files)
    own = [jury.reference, *jury.solutions[1:]]
    with progress_bar() as progress, open_set(jury, tests, executor, progress) as found:
        solutions, notes = confined(jury, own, executor, [tests or jury.files.testset_dir])
        proposal = propose(jury, solutions, prepare_tests(jury, found.tests, executor, progress), progress)
    for line in (*found.warnings(), *notes, *proposal.notes):
        note(f"note: {line}")
    written = write and proposal.time not in (None, proposal.present)
    if written and proposal.time:
        write_time_limit(jury.files, proposal.time)
    if as_json:
        print_json({**proposal.as_json(), "written": written})
    else:
        say(limits_text(jury.spec, proposal, written))
    if html:
        from setterkit.report.limits import limits_page

        save_page(html, limits_page(jury.spec, proposal))
    raise typer.Exit(1 if proposal.time is None else 0)
