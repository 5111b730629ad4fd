"""What the Typer commands share: options, and opening the problem."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from setterkit.jury.jury import Jury


def workspace(ctx: typer.Context) -> Path:
    return Path(ctx.find_root().params.get("directory") or ".").absolute()


def open_jury(
    ctx: typer.Context, name: str, no_sandbox: bool = False, name_encoding: str | None = None
) -> Jury:
    from setterkit.jury import jury

    ctx.obj.append(opened := jury.open_jury(workspace(ctx), name, not no_sandbox, name_encoding))
    return opened


def _complete_name(ctx: typer.Context, incomplete: str) -> list[str]:
    from setterkit.store.workspace import problem_roots

    return [name for name in problem_roots(workspace(ctx)) if name.startswith(incomplete)]


Name = Annotated[
    str,
    typer.Argument(metavar="NAME", help="The problem, as 'tk list' shows it.", autocompletion=_complete_name),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of text.")]
NoSandbox = Annotated[
    bool,
    typer.Option(
        "--no-sandbox", help="Run other people's programs with your own rights. Only if you trust them."
    ),
]
NameEncoding = Annotated[
    str | None,
    typer.Option("--name-encoding", metavar="E", help="How an archive's names are encoded. Default: UTF-8."),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Work on N cores. Default: all of them."),
]
Cluster = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="Work on a Dask cluster, such as tls://HOST:8786."),
]
