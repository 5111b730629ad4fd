"""`tk contest run`: a table of marks."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.cli import common
from setterkit.cli.html_option import Html, save_page
from setterkit.cli.output import note, print_json, progress_bar, say
from setterkit.cli.targets import check_report, check_target, save


def command(
    ctx: typer.Context,
    path: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="A folder or archive, with a folder for each person.")
    ],
    problems: Annotated[
        list[str] | None,
        typer.Option("--problem", metavar="NAME", help="Mark only this problem. May be repeated."),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Also write the table for a spreadsheet.")
    ] = None,
    html: Html = None,
    language: Annotated[
        str, typer.Option("--language", metavar="L", help="Of the tables and pages: en, kk, ru or uk.")
    ] = "en",
    shrink: Annotated[
        int, typer.Option(metavar="T", min=0, help="With --html: seconds to spend on shrinking each failure.")
    ] = 2,
    run_all: Annotated[
        bool, typer.Option("--all", help="Run every test, also after three time-outs.")
    ] = False,
    name_encoding: common.NameEncoding = None,
    no_sandbox: common.NoSandbox = False,
    jobs: common.Jobs = None,
    cluster: common.Cluster = None,
    as_json: common.Json = False,
) -> None:
    """Mark everybody's programs: a row for each person, a column for each problem.

    A file is for the problem whose name or letter it bears, and a person's best attempt counts. With no
    contest.yaml, the problems are those that have tests. --html also writes a page for each person, in a
    folder beside FILE.
    """
    from setterkit.cli.text.marks import marks_csv, marks_text
    from setterkit.report.wording import words_in
    from setterkit.store.contest import FILE, open_contest
    from setterkit.store.submissions import Known
    from setterkit.store.workspace import problem_roots
    from setterkit.workflows.contest.marks import mark
    from setterkit.workflows.executors import open_executor

    words, workspace = words_in(language), common.workspace(ctx)
    if csv:
        check_report(workspace, csv, "--csv", (".csv",), words["name"].encode("utf-8-sig"))
    if html:
        if html.exists() and not html.is_file():
            raise UsageError(
                "--html needs a plain file here, since a folder of pages goes beside it", str(html)
            )
        people = html.with_name(f"{html.stem}-pages")
        check_target(workspace, people / "page.html", "--html")
    contest = open_contest(workspace) if (workspace / FILE).exists() else None
    letters = contest.letters if contest else {}
    listed = letters or [
        name for name in problem_roots(workspace) if (workspace / "testsets" / name).is_dir()
    ]
    if not (names := list(dict.fromkeys(problems or listed))):
        raise UsageError("no problem has tests here", hint="run 'tk gen NAME' first")
    juries = {name: common.open_jury(ctx, name, no_sandbox, name_encoding) for name in (*listed, *names)}
    known = {
        name: Known((name, jury.spec.title), letters.get(name, ""), jury.spec.submit == "outputs")
        for name, jury in juries.items()
    }
    with open_executor(jobs, cluster) as executor, progress_bar() as progress:
        marks = mark(
            [juries[name] for name in names],
            known,
            path,
            executor,
            takes_all=len(names) == 1 and not (len(letters) > 1 and names[0] in letters),
            run_all=run_all,
            shrink_seconds=shrink if html else 0,
            progress=progress,
        )
    for line in marks.notes:
        note(visible(line))
    if as_json:
        print_json(marks.as_json())
    else:
        say(marks_text(marks, words))
    if csv:
        save(csv, marks_csv(marks, words))
    if html:
        from setterkit.report.marks import marks_pages

        title = contest.title(language) if contest else ", ".join(one.title for one in marks.columns)
        page, pages = marks_pages(marks, title, words, people.name)
        for name, own in pages.items():
            save(people / name, own.encode())
        save_page(html, page)
        note(f"wrote a page for each person in {people}")
    for attempt in marks.unknown:
        why = attempt.result.failure.message if attempt.result.failure else ""
        note(f"{attempt.file.shown}: it has no mark: {why}")
    raise typer.Exit(3 if marks.unknown else 0)
