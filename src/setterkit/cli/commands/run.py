"""`tk run`: judge programs under the problem's limits."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.visible import visible
from setterkit.cli import common
from setterkit.cli.common import Cluster, Jobs, Json, Name, NoSandbox
from setterkit.cli.html_option import Html, save_page
from setterkit.cli.output import note, print_json, progress_bar, say
from setterkit.cli.targets import check_report, save


def command(
    ctx: typer.Context,
    name: Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[SOLUTION]...", help="Source files, or folders or archives of them."),
    ] = None,
    tests: Annotated[
        Path | None,
        typer.Option("--tests", metavar="PATH", help="A folder or archive of tests. Default: testsets/NAME."),
    ] = None,
    run_all: Annotated[
        bool, typer.Option("--all", help="Also run the tests that can no longer change the score.")
    ] = False,
    name_encoding: common.NameEncoding = None,
    no_sandbox: NoSandbox = False,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write the table as CSV.")
    ] = None,
    html: Html = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: Json = False,
) -> None:
    """Judge programs under the problem's limits, in a sandbox, and score them.

    The exit code is 1 unless all are accepted. With no SOLUTION it judges everything in reference/NAME/, and
    the exit code is 1 if a right one is rejected, a wrong one passes, or one belies its 'expect:' comment.
    """
    from setterkit.cli.text import run as run_table
    from setterkit.workflows.executors import open_executor
    from setterkit.workflows.run.entries import confined, open_entries
    from setterkit.workflows.run.judge import PATIENCE, judge, prepare_tests
    from setterkit.workflows.sets import open_set

    jury, named = common.open_jury(ctx, name, no_sandbox, name_encoding), paths or []
    if csv:
        check_report(common.workspace(ctx), csv, "--csv", (".csv",), "solution,verdict,".encode("utf-8-sig"))
    with ExitStack() as stack:
        solutions, notes = stack.enter_context(open_entries(jury, named))
        with open_executor(jobs, cluster) as executor, progress_bar() as progress:
            found = stack.enter_context(open_set(jury, tests, executor, progress))
            private = [
                tests or jury.files.testset_dir,
                *(path if path.is_dir() else path.parent for path in named),
            ]
            solutions, more = confined(jury, solutions, executor, private)
            ready = prepare_tests(jury, found.tests, executor, progress)
            patience = PATIENCE if named and len(solutions) > 1 else 0
            judgement = judge(
                jury, solutions, ready, executor, run_all=run_all, patience=patience, progress=progress
            )
        judgement = replace(judgement, notes=(*notes, *found.warnings(), *more, *judgement.notes))
        results = judgement.solutions
        ok = all(result.verdict == "AC" if named else not result.surprise for result in results)
        for line in judgement.notes:
            note(visible(line))
        if as_json:
            print_json({"ok": ok and not judgement.fault, **judgement.as_json()})
        else:
            say(run_table.text(judgement, own=not named))
        if csv:
            save(csv, run_table.as_csv(judgement))
        if html:
            from setterkit.report.pages import run_page

            save_page(html, run_page(jury, judgement))
    if judgement.fault:
        note(f"tk: {judgement.fault}")
    raise typer.Exit(3 if judgement.fault else 0 if ok else 1)
