"""`tk contest`: the jobs on every problem of `contest.yaml`, and a class's marks."""

from __future__ import annotations

import typer

from setterkit.cli.commands.contest import jobs, run

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def _alone(ctx: typer.Context) -> None:
    """Work on every problem of contest.yaml, or mark a class's programs. Each job takes --json."""
    if ctx.invoked_subcommand is None:
        print(ctx.get_help())


for job in (jobs.gen, jobs.audit, jobs.statement, jobs.export):
    command.command()(job)
command.command("run")(run.command)
