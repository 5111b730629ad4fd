"""`tk contest gen`, `audit`, `statement` and `export`."""

from __future__ import annotations

import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from setterkit.base.errors import UsageError
from setterkit.cli import common
from setterkit.cli.common import Jobs, Json, NoSandbox
from setterkit.cli.output import note, print_json, progress_bar, say
from setterkit.cli.targets import check_statement_target, save

if TYPE_CHECKING:
    from setterkit.workflows.contest.standing import Round


def _checked(language: str | None) -> str | None:
    if language and not re.fullmatch("[a-z]{2,3}(-[A-Z]{2})?", language):
        raise UsageError(f"'{language}' is not a language's code", hint="write en, uk or pt-BR")
    return language


Language = Annotated[
    str | None,
    typer.Option(
        metavar="CODE", callback=_checked, help="Of the statements. Default: the contest's main one."
    ),
]


def gen(
    ctx: typer.Context,
    force: Annotated[bool, typer.Option("--force", help="Also make the sets that are up to date.")] = False,
    count: Annotated[int | None, typer.Option("--count", "-n", metavar="N", help="As in 'tk gen'.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="As in 'tk gen'.")] = None,
    effort: Annotated[int | None, typer.Option(metavar="E", help="As in 'tk gen'.")] = None,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    cluster: common.Cluster = None,
    as_json: Json = False,
) -> None:
    """Write each test set that is missing or stale."""
    from setterkit.workflows.contest.gen import generate
    from setterkit.workflows.executors import open_executor

    round = _open(ctx, no_sandbox)
    with open_executor(jobs, cluster) as executor, progress_bar() as progress, redirect_stdout(sys.stderr):
        generate(round, executor, progress, force, count=count, seed=seed, effort=effort)
    _finish(round, ["tests"], as_json, "every problem has its tests")


def audit(
    ctx: typer.Context,
    effort: Annotated[int, typer.Option(metavar="E", min=0, help="As in 'tk audit'.")] = 1,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Say what is left to do: in descriptions, tests, solutions, time limits and statements.

    Exits with 1 until there is nothing.
    """
    from setterkit.execute.executor import LocalExecutor
    from setterkit.workflows.contest.audit import COLUMNS, audit_round

    round = _open(ctx, no_sandbox)
    with progress_bar() as progress, redirect_stdout(sys.stderr):
        audit_round(round, LocalExecutor(jobs), progress, effort)
    _finish(round, COLUMNS, as_json, "nothing is left to mend", exit_code=min(round.exit_code, 1))


def statement(
    ctx: typer.Context,
    out: Annotated[
        Path, typer.Option("--out", metavar="FILE", help="Its name ends in .pdf or .html.")
    ] = Path("booklet.pdf"),
    language: Language = None,
    no_sandbox: NoSandbox = False,
    as_json: Json = False,
) -> None:
    """Make one booklet of all statements, with a cover."""
    from setterkit.execute.executor import LocalExecutor
    from setterkit.workflows.contest.booklet import booklet, main_language

    round = _open(ctx, no_sandbox)
    as_pdf = check_statement_target(round.workspace, out)
    language = language or main_language(round)
    if data := booklet(round, language, as_pdf, LocalExecutor(1)):
        save(out, data)
    _finish(round, ["statement"], as_json, f"wrote {out}", path=data and str(out), language=language)


def export(
    ctx: typer.Context,
    format: Annotated[str, typer.Option("--format", metavar="F", help="Any format of 'tk export'.")],
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="A new folder. Default: in exports/.")
    ] = None,
    language: Language = None,
    pass_fail: Annotated[bool, typer.Option("--pass-fail", help="Leave the scores out.")] = False,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Write every problem's package, and the judge's own contest files: all of them, or none."""
    from setterkit.execute.executor import LocalExecutor
    from setterkit.workflows.contest.export import export_round

    round = _open(ctx, no_sandbox)
    out = out or round.workspace / "exports" / format / round.contest.name
    with progress_bar() as progress:
        notes = export_round(round, format, out, pass_fail, language, LocalExecutor(jobs), progress)
    shown = out.relative_to(Path.cwd()) if out.is_relative_to(Path.cwd()) else out
    path = None if round.exit_code else str(out)
    _finish(round, ["tests", "package"], as_json, f"exported as {format} to {shown}", notes=notes, path=path)


def _open(ctx: typer.Context, no_sandbox: bool) -> Round:
    from setterkit.store.contest import open_contest
    from setterkit.workflows.contest.standing import open_round

    workspace = common.workspace(ctx)
    return open_round(open_contest(workspace), workspace, not no_sandbox)


def _finish(
    round: Round,
    columns: Sequence[str],
    as_json: bool,
    done: str,
    *,
    exit_code: int | None = None,
    notes: Sequence[str] = (),
    **facts: Any,
) -> NoReturn:
    from setterkit.cli.text.contest import standing_lines

    for line in (*(f"{one.name}: {text}" for one in round.standings for text in one.notes), *notes):
        note(f"note: {line}")
    if as_json:
        problems = [one.as_json() for one in round.standings]
        print_json({"ok": not round.exit_code, "problems": problems, "notes": list(notes), **facts})
    else:
        left = sum(len(one.todo) for one in round.standings)
        to_mend = f"{left} thing{'s' * (left > 1)} to mend" + ", so nothing was written" * ("path" in facts)
        say("\n".join([*standing_lines(round.standings, columns), "", to_mend if left else done]))
    raise typer.Exit(round.exit_code if exit_code is None else exit_code)
