"""`tk check`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setterkit.cli.common import Jobs, Json, Name, note, print_json, problem, progress, say
from setterkit.errors import UsageError

if TYPE_CHECKING:
    from setterkit.check.records import CheckResult
    from setterkit.workflows.checking import Checker
    from setterkit.workflows.checking_sets import CheckedSet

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
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Judge an output. Without ANSWER, the reference gives it.

    Exit codes: 0 for AC; 1 for WA or PE; 3 for FAIL, where the jury's files are at fault.
    """
    from setterkit.workflows.checking import open_checker

    def opened() -> Checker:
        checker = open_checker(problem(ctx, name), mode, allow or (), tolerance)
        if checker.rules.interactor and checker.rules.program is None and not mode:
            hint = f"judge a solution with 'tk run {name} SOLUTION'"
            raise UsageError(f"{name} is interactive, so it has no output to check", hint=hint)
        return checker

    paths = paths or []
    if protocol is not None:
        from setterkit.cli.check_protocol import serve

        raise typer.Exit(serve(protocol, paths, opened, full_score, as_json))
    if full_score is not None:
        raise UsageError("--full-score is for --protocol")
    if len(paths) not in (2, 3):
        message = f"expected INPUT OUTPUT [ANSWER], but got {len(paths)} path{'s' * (len(paths) != 1)}"
        raise UsageError(message, hint="see 'tk check --help'")
    checker = opened()
    if _holds_tests(paths[0]):
        result = _check_set(checker, paths, jobs, as_json)
    else:
        result = check_files(checker, paths)
        shown = dict(
            zip(("input", "output", "answer"), [*map(str, paths), "the reference's answer"], strict=False)
        )
        if as_json:
            print_json({**result.as_json(), "path": shown.get(result.file)})
        else:
            say(describe(result, shown))
    raise typer.Exit(_EXIT_CODES[result.verdict])


def _holds_tests(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        head = file.read(512)
    if head.isascii() and b"\0" not in head:  # text, which spares loading the readers of archives
        return False
    from setterkit.store.unpack import is_collection

    return is_collection(path)


def check_files(checker: Checker, paths: list[Path]) -> CheckResult:
    """For the input, the output and perhaps the answer."""
    if sum(str(path) == "-" for path in paths) > 1:
        raise UsageError("only one file can come from standard input")
    # What a checker in Python prints must not mix with the result.
    with ExitStack() as stack, redirect_stdout(sys.stderr):
        input, output, *given = (stack.enter_context(_regular(path)) for path in paths)
        checker.prepare()
        if fault := checker.jury_fault(input, None):
            return fault
        answer = given[0] if given else checker.reference_answer(input, str(paths[0]))
        return checker.answer_fault(input, answer) or checker.check(input, output, answer)


@contextmanager
def _regular(path: Path) -> Iterator[Path]:
    """A file that can be read more than once: a pipe is copied."""
    from setterkit.store.files import require_file

    with ExitStack() as stack:
        try:
            stream = (
                sys.stdin.buffer if str(path) == "-" else stack.enter_context(require_file(path).open("rb"))
            )
        except OSError as error:
            raise UsageError(f"cannot be read: {error.strerror}", str(path)) from None
        if str(path) == "-" or not path.is_file():
            import shutil
            import tempfile

            path = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tk-check-")), "copy")
            with path.open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        yield path


def describe(result: CheckResult, paths: dict[str, str]) -> str:
    from setterkit.check.records import plain_number
    from setterkit.text.visible import visible

    place = (
        f"{visible(paths[result.file])}:{result.line}:{result.column}: " if result.line is not None else ""
    )
    partial = f"(score {plain_number(result.score):.6g}) " if 0 < result.score < 1 else ""
    lines = [f"{result.verdict} {partial}{place}{result.message}"]
    expected, found = result.expected, result.found
    caret = max((side.caret for side in (expected, found) if side), default=0)
    for label, side in ("expected", expected), ("found", found):
        if side:
            lines.append(f"    {label:<9}{' ' * (caret - side.caret)}{side.text}")
    if found:
        lines.append(f"{' ' * (13 + caret)}^")
    return "\n".join(lines)


def _check_set(checker: Checker, paths: list[Path], jobs: int | None, as_json: bool) -> CheckResult:
    from setterkit.execute.executor import LocalExecutor
    from setterkit.store.unpack import is_collection
    from setterkit.workflows.checking_sets import check_set

    for path in paths[1:]:
        if not path.exists():
            raise UsageError("no such file or folder", str(path))
        if not is_collection(path):
            hint = f"give two files, or two folders or archives; {path} is a single file"
            raise UsageError(
                "this is a folder or an archive; a file is needed here", str(paths[0]), hint=hint
            )
    with progress() as report, redirect_stdout(sys.stderr):
        answers = paths[2] if paths[2:] else None
        checked = check_set(checker, paths[0], paths[1], answers, LocalExecutor(jobs), report)
    for warning in checked.warnings:
        note(f"warning: {warning}")
    if as_json:
        tests = [
            {
                "name": t.name,
                **t.result.as_json(),
                "path": t.paths.get(t.result.file) or None,
                "subtasks": t.subtasks,
            }
            for t in checked.tests
        ]
        summary = tests[checked.tests.index(checked.deciding)]
        first = {key: summary[key] for key in ("ok", "verdict", "line", "column", "message", "path")}
        print_json({**first, **checked.score.as_json(), "tests": tests, "warnings": checked.warnings})
    else:
        _print_set(checked)
    return checked.deciding.result


def _print_set(checked: CheckedSet) -> None:
    from setterkit.text.visible import visible

    width = max(len(visible(test.name)) for test in checked.tests)
    for test in checked.tests:
        if not test.result.ok:
            said = describe(test.result, test.paths)
            said = said if test is checked.deciding else said.partition("\n")[0]
            say(f"{visible(test.name):<{width}}  {said}")
    passed = sum(test.result.ok for test in checked.tests)
    say(f"{passed} of {len(checked.tests)} outputs accepted")
    if checked.deciding.result.verdict == "FAIL":
        say("no score: the jury's files are at fault")
        return
    names = [
        visible(f"sample {block.name}" if block.sample else block.name) for block in checked.score.blocks
    ]
    for name, block in zip(names, checked.score.blocks, strict=True):
        why = (
            f"  first failed: {visible(block.failed)}"
            if block.failed
            else ""
            if block.tests
            else "  no tests"
        )
        say(f"  {name:<{max(map(len, names))}}  {float(block.score):>4g} / {float(block.points):g}{why}")
    say(f"score: {float(checked.score.total):g} of {float(checked.score.maximum):g}")
