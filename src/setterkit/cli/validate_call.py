"""One call of `tk validate`, and a way to read it without Typer."""

from __future__ import annotations

import io
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.cli import output
from setterkit.cli.direct import read_arguments
from setterkit.store.workspace import open_problem

# For each judge: the exit codes of a valid and an invalid input, and what its message starts with.
_PROTOCOLS = {"testlib": (0, 3, "FAIL "), "kattis": (42, 43, ""), "cms": (0, 1, "")}


@dataclass(frozen=True)
class Call:
    workspace: Path
    name: str
    paths: tuple[Path, ...]
    fix: bool = False
    out: Path | None = None
    no_answers: bool = False
    strict: bool = False
    protocol: str | None = None
    subtask: str | None = None
    testset: str | None = None
    html: Path | None = None
    jobs: int | None = None
    json: bool = False


def direct_call(args: list[str]) -> Call | None:
    if (given := read_arguments(args, "validate", ("--json", "--no-answers"), ("--protocol",))) is None:
        return None
    call = Call(
        given.workspace, given.words[0], tuple(map(Path, given.words[1:])), protocol=given.last("--protocol")
    )
    return replace(call, json=bool(given.options["--json"]), no_answers=bool(given.options["--no-answers"]))


def run_call(call: Call) -> int:
    """Returns the exit code."""
    paths, out, html = call.paths, call.out, call.html
    if call.protocol is not None:
        if call.fix or out or html or call.json or call.strict:
            raise UsageError(
                "--protocol answers a judge, so it takes no --fix, --out, --strict, --html or --json"
            )
        return _serve_judge(call, call.protocol)
    if call.subtask is not None or call.testset is not None:
        raise UsageError(
            "--subtask and --testset need --protocol", hint="without it, each test's subtasks are listed"
        )
    if call.fix != (out is not None):
        raise UsageError(
            "--fix and --out DIR go together", hint="the clean copies go to DIR; no original is changed"
        )
    problem = open_problem(call.workspace, call.name)
    if not paths:
        raise UsageError("give a file, a folder or an archive to validate, or - for standard input")
    if out is not None:
        from setterkit.store.copies import check_out_folder

        check_out_folder(out)
    from setterkit.cli.validate_text import upload_lines
    from setterkit.execute.executor import LocalExecutor
    from setterkit.store.tests import open_tests
    from setterkit.workflows.validate.upload import examine_upload

    with open_tests(*paths, stdin=_stdin()) as found:
        with output.progress() as progress:
            upload = examine_upload(
                problem,
                found,
                LocalExecutor(call.jobs),
                answers=not call.no_answers,
                out=out,
                strict=call.strict,
                progress=progress,
            )
        if html:
            from setterkit.cli.html_option import save_page
            from setterkit.report.pages import validation_page

            save_page(html, validation_page(problem, upload))
    if call.json:
        output.print_json(upload.as_json())
    else:
        output.say("\n".join(upload_lines(upload)))
    return 0 if upload.ok else 1


def _stdin() -> IO[bytes]:
    return sys.stdin.buffer if sys.stdin else io.BytesIO()  # a service may start us with it closed


def _serve_judge(call: Call, protocol: str) -> int:
    from setterkit.cli.validate_text import validation_lines
    from setterkit.jury.inputs import validate_input
    from setterkit.store.tests import open_file

    paths = call.paths or (Path("-"),)
    if protocol not in _PROTOCOLS:
        raise UsageError(f"no protocol is named '{protocol}'", hint=f"there are: {', '.join(_PROTOCOLS)}")
    if len(paths) > 1:
        raise UsageError("--protocol validates one input: a file, or standard input")
    valid, invalid, prefix = _PROTOCOLS[protocol]
    problem = open_problem(call.workspace, call.name)
    wanted = _subtask_named(call.subtask, [subtask.name for subtask in problem.spec.subtasks])
    with open_file(paths[0], _stdin()) as file:
        validation = validate_input(problem, file.path)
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
