"""Printing and progress. Rich is imported only when it is used."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from setterkit.base.visible import visible_lines

Progress = Callable[[str, int, int], None]  # stage, done, total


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
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    spinner, console = bars.SpinnerColumn("line"), Console(stderr=True)  # one step may take a minute
    with bars.Progress(*columns, spinner, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda stage, done, total: bar.update(task, description=stage, completed=done, total=total)
