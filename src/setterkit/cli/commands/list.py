"""`tk list`."""

from __future__ import annotations

from typing import Any

import typer

from setterkit.base.errors import TkError
from setterkit.cli.common import Json, workspace
from setterkit.cli.output import print_json, say
from setterkit.store.workspace import open_problem, problem_roots


def command(ctx: typer.Context, as_json: Json = False) -> None:
    """List the workspace's problems, and those that come with tk."""
    here = workspace(ctx)
    problems: list[dict[str, Any]] = []
    for name, root in problem_roots(here).items():
        record: dict[str, Any] = {
            "name": name,
            "title": None,
            "shipped": root != here,
            "subtasks": [],
            "error": None,
        }
        try:
            spec = open_problem(here, name).spec
            record.update(title=spec.title, subtasks=[subtask.name for subtask in spec.subtasks])
        except TkError as error:
            record["error"] = str(error)
        problems.append(record)
    ok = not any(record["error"] for record in problems)
    if as_json:
        print_json({"ok": ok, "problems": problems})
    else:
        width = max((len(record["name"]) for record in problems), default=0)
        for record in problems:
            origin = "  (shipped)" if record["shipped"] else ""
            say(f"{record['name']:{width}}  {record['error'] or record['title']}{origin}")
    if not ok:
        raise typer.Exit(2)
