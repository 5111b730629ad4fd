"""`tk contest`: the jobs on every problem of `contest.yaml`, and a class's marks."""

from __future__ import annotations

import typer

from setterkit.cli.commands.contest import jobs, run

command = typer.Typer(
    help="Work on every problem of contest.yaml, or mark a class's programs. Each job takes --json.",
    rich_markup_mode=None,
)
for job in (jobs.gen, jobs.audit, jobs.statement, jobs.export):
    command.command()(job)
command.command("run")(run.command)
