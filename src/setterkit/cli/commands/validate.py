"""`tk validate`."""

from __future__ import annotations

import io
import sys
from pathlib import Path
from typing import IO, Annotated

import typer

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.cli import common, output
from setterkit.cli.html_option import Html, save_page

# For each judge: the exit codes of a valid and an invalid input, and what its message starts with.
_PROTOCOLS = {"testlib": (0, 3, "FAIL "), "kattis": (42, 43, ""), "cms": (0, 1, "")}


def command(
    ctx: typer.Context,
    name: common.Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Files, folders, zip or tar archives; - is standard input."),
    ] = None,
    fix: Annotated[
        bool, typer.Option("--fix", help="Write clean copies to --out; list each change.")
    ] = False,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Where --fix writes.")] = None,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="E", help="With --fix: how the files that are not UTF-8 were saved."),
    ] = None,
    name_encoding: common.NameEncoding = None,
    no_answers: Annotated[
        bool, typer.Option("--no-answers", help="Do not check the answers against the reference.")
    ] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    protocol: Annotated[
        str | None,
        typer.Option(metavar="P", help="Act as a judge's validator of one input: testlib, kattis or cms."),
    ] = None,
    subtask: Annotated[
        str | None,
        typer.Option(
            "--subtask", "--group", metavar="X", help="With --protocol: the input must be in this subtask."
        ),
    ] = None,
    testset: Annotated[str | None, typer.Option(hidden=True)] = None,  # testlib's judges pass it
    overview: Annotated[Path | None, typer.Option("--testOverviewLogFileName", hidden=True)] = None,
    for_polygon: Annotated[
        list[str] | None,
        typer.Option("--testMarkupFileName", "--testCase", "--testCaseFileName", hidden=True),
    ] = None,
    html: Html = None,
    no_sandbox: common.NoSandbox = False,
    jobs: common.Jobs = None,
    json: common.Json = False,
) -> int:
    """Check uploaded tests: each input against the description, each answer against the reference.

    Exits with 0 if all is right (under --fix: if all the copies are), and with 1 if not.
    """
    if (overview or for_polygon) and protocol != "testlib":
        raise UsageError("testlib's options need --protocol testlib")
    if overview:
        overview.touch()  # the judge opens it; an empty one claims no bound
    if encoding is not None and not fix:
        raise UsageError("--encoding needs --fix --out DIR", hint="a test is valid only in UTF-8")
    if protocol is not None:
        if fix or out or html or json or strict:
            raise UsageError(
                "--protocol answers a judge, so it takes no --fix, --out, --strict, --html or --json"
            )
        return _serve_judge(ctx, name, paths, protocol, subtask)
    if subtask is not None or testset is not None:
        raise UsageError(
            "--subtask and --testset need --protocol", hint="without it, each test's subtasks are listed"
        )
    if fix != (out is not None):
        raise UsageError(
            "--fix and --out DIR go together", hint="the clean copies go to DIR; no original is changed"
        )
    jury = common.open_jury(ctx, name, no_sandbox)
    if not paths:
        raise UsageError("give a file, a folder or an archive to validate, or - for standard input")
    if out is not None:
        from setterkit.store.copies import check_out_folder

        check_out_folder(out)
    from setterkit.cli.text.validate import upload_lines
    from setterkit.execute.executor import LocalExecutor
    from setterkit.store.tests import open_tests
    from setterkit.workflows.validate.upload import examine_upload

    with open_tests(*paths, stdin=_stdin(), name_encoding=name_encoding) as found:
        with output.progress_bar() as progress:
            upload = examine_upload(
                jury,
                found,
                LocalExecutor(jobs),
                answers=not no_answers,
                out=out,
                encoding=encoding,
                strict=strict,
                progress=progress,
            )
        if html:
            from setterkit.report.pages import validation_page

            save_page(html, validation_page(jury, upload))
    if json:
        output.print_json(upload.as_json())
    else:
        output.say("\n".join(upload_lines(upload)))
    return 0 if upload.ok else 1


def _stdin() -> IO[bytes]:
    return sys.stdin.buffer if sys.stdin else io.BytesIO()  # a service may start us with it closed


def _serve_judge(
    ctx: typer.Context, name: str, paths: list[Path] | None, protocol: str, subtask: str | None
) -> int:
    from setterkit.cli.text.validate import validation_lines
    from setterkit.store.tests import open_file

    paths = paths or [Path("-")]
    if protocol not in _PROTOCOLS:
        raise UsageError(f"no protocol is named '{protocol}'", hint=f"there are: {', '.join(_PROTOCOLS)}")
    if len(paths) > 1:
        raise UsageError("--protocol validates one input: a file, or standard input")
    valid, invalid, prefix = _PROTOCOLS[protocol]
    jury = common.open_jury(ctx, name)
    wanted = _subtask_named(subtask, [each.name for each in jury.spec.subtasks])
    with open_file(paths[0], _stdin()) as file:
        validation = jury.validate(file.path)
    if not validation.ok:
        output.note(prefix + "\n".join(validation_lines(file.shown, validation, offer_fix=False)))
        return invalid
    if wanted is not None and wanted not in validation.subtasks:
        output.note(f"{prefix}{file.shown}: the input is valid, but is not in subtask '{wanted}'")
        return invalid
    return valid


def _subtask_named(given: str | None, names: list[str]) -> str | None:
    """Judges also give a subtask's number from 1, and 0 or nothing for the samples."""
    if given in names:
        return given
    if given in (None, "", "0", "sample", "samples"):
        return None
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    if given not in numbered:
        hint = did_you_mean(str(given), names) or f"it has: {', '.join(names) or 'none'}"
        raise UsageError(f"the problem has no subtask '{given}'", hint=hint)
    return numbered[given]
