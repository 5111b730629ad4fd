"""What the commands share: options, printing and progress. Rich is imported only when it is used."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from setterkit.text.visible import visible_lines

if TYPE_CHECKING:
    from setterkit.store.workspace import ProblemFiles

Progress = Callable[[str, int, int], None]  # stage, done, total


def workspace(ctx: typer.Context) -> Path:
    return Path(ctx.find_root().params.get("directory") or ".").absolute()


def problem(ctx: typer.Context, name: str) -> ProblemFiles:
    from setterkit.store.workspace import open_problem

    return open_problem(workspace(ctx), name)


def _complete_name(ctx: typer.Context, incomplete: str) -> list[str]:
    from setterkit.store.workspace import problem_roots

    return [name for name in problem_roots(workspace(ctx)) if name.startswith(incomplete)]


Name = Annotated[
    str,
    typer.Argument(metavar="NAME", help="The problem, as 'tk list' shows it.", autocompletion=_complete_name),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of text.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Work on N cores. Default: all of them."),
]


def say(text: str = "") -> None:
    """A result. Control characters in it are shown, never obeyed."""
    print(visible_lines(text))


def note(text: str) -> None:
    """Progress, a warning or an error."""
    print(visible_lines(text), file=sys.stderr)


def print_json(record: dict[str, Any]) -> None:
    import json

    print(json.dumps(record, indent=2))


@contextmanager
def progress() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
