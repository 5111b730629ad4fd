"""`tk check`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from setterkit.base.errors import UsageError
from setterkit.cli.checking.files import check_files, describe
from setterkit.cli.common import Jobs, Json, Name, NameEncoding, NoSandbox, open_jury
from setterkit.cli.output import print_json, say
from setterkit.jury.jury import Jury

_EXIT_CODES = {"AC": 0, "WA": 1, "PE": 1, "FAIL": 3}


def command(
    ctx: typer.Context,
    name: Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="INPUT OUTPUT [ANSWER]",
            help="Files ('-' is standard input), or folders or archives of tests and outputs.",
        ),
    ] = None,
    mode: Annotated[
        str | None,
        typer.Option(
            metavar="M", help="exact, lines, tokens, floats, unordered or custom. Default: the problem's."
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A",
            help="Also allow crlf, bom, trailing-spaces, missing-final-newline, trailing-blank-lines or "
            "scientific. Repeat it, or use commas.",
        ),
    ] = None,
    tolerance: Annotated[
        str | None, typer.Option(metavar="T", help="Compare as floats, within T absolute or relative.")
    ] = None,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="With several passes: the output of a pass before OUTPUT's. Repeat it, in order. "
            "Default: the reference plays them.",
        ),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="Be a judge's checker. testlib: INPUT OUTPUT ANSWER [REPORT]. "
            "kattis: INPUT ANSWER FEEDBACK_DIR < OUTPUT. cms: INPUT ANSWER OUTPUT.",
        ),
    ] = None,
    full_score: Annotated[
        str | None,
        typer.Option(metavar="N", help="With --protocol: what the judge takes a score to be out of."),
    ] = None,
    name_encoding: NameEncoding = None,
    no_sandbox: NoSandbox = False,
    jobs: Jobs = None,
    as_json: Json = False,
    appes: Annotated[bool, typer.Option("-appes", hidden=True)] = False,  # testlib: the report is XML
) -> int:
    """Judge an output. Without ANSWER, the reference gives it.

    Exit codes: 0 for AC; 1 for WA or PE; 3 for FAIL, where the jury's files are at fault.
    """
    paths, opened = paths or [], partial(_open, ctx, name, no_sandbox, mode, tuple(allow or ()), tolerance)
    if earlier and (protocol or not opened().checker_passes or any(map(_holds_tests, paths[:1]))):
        raise UsageError("--earlier is for single files of a problem whose checker asks for several passes")
    if protocol is not None:
        from setterkit.cli.checking.protocol import serve

        return serve(protocol, paths + [Path("-appes")] * appes, partial(opened, True), full_score, as_json)
    if full_score is not None:
        raise UsageError("--full-score is for --protocol")
    if len(paths) not in (2, 3):
        message = f"expected INPUT OUTPUT [ANSWER], but got {len(paths)} path{'s' * (len(paths) != 1)}"
        raise UsageError(message, hint="see 'tk check --help'")
    jury = replace(opened(), name_encoding=name_encoding)
    if _holds_tests(paths[0]):
        from setterkit.cli.checking.folders import check_folders

        return _EXIT_CODES[check_folders(jury, paths, jobs, as_json).verdict]
    result = check_files(jury, paths, earlier or ())
    if result.code == "unscaled-partial":  # one verdict needs no scale, as a sum of scores would
        result = replace(result, verdict="WA", file="output")
    names = [*map(str, paths), "the reference's answer"]
    shown = dict(zip(("input", "output", "answer"), names, strict=False))
    if as_json:
        print_json({**result.as_json(), "path": shown.get(result.file)})
    else:
        say(describe(result, shown))
    return _EXIT_CODES[result.verdict]


def _open(
    ctx: typer.Context,
    name: str,
    no_sandbox: bool,
    mode: str | None,
    allow: tuple[str, ...],
    tolerance: str | None,
    serving: bool = False,
) -> Jury:
    jury = open_jury(ctx, name, no_sandbox).checking_by(mode, allow, tolerance)
    # A judge has the earlier passes of its own solution, which no protocol hands over.
    if (jury.rules.interactor and jury.rules.program is None and not mode) or (
        serving and jury.checker_passes
    ):
        hint = f"judge a solution with 'tk run {name} SOLUTION'"
        raise UsageError(f"{name} {jury.manner}, so no output can be checked alone", hint=hint)
    return jury


def _holds_tests(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        head = file.read(512)
    if head.isascii() and b"\0" not in head:  # text, which spares loading the readers of archives
        return False
    from setterkit.store.unpack import is_collection

    return is_collection(path)
