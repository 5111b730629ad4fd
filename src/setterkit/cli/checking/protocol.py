"""`tk check --protocol`: serving as a judge's checker."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import cast

from setterkit.base.errors import JuryError, TkError, UsageError
from setterkit.base.visible import visible
from setterkit.check.config import number_of
from setterkit.check.protocols import ARGUMENTS, REPLIES, report_file
from setterkit.check.records import CheckResult, Verdict, checker_failed
from setterkit.cli.checking.files import check_files
from setterkit.cli.output import note, print_json, say
from setterkit.jury.jury import Jury

_USAGE = {
    "testlib": "INPUT OUTPUT ANSWER [REPORT [-appes]]",
    "kattis": "INPUT ANSWER FEEDBACK_DIR, and the output on standard input",
    "cms": "INPUT ANSWER OUTPUT",
}


def serve(
    protocol: str, paths: Sequence[Path], opened: Callable[[], Jury], full: str | None, as_json: bool
) -> int:
    """Returns the exit code. Any mistake is the jury's failure, since exit code 2 is a verdict to testlib."""
    if protocol not in ARGUMENTS:
        raise UsageError(f"there is no protocol '{visible(protocol, 40)}'", hint="use testlib, kattis or cms")
    # testlib takes these two options, each with a value, anywhere among the files.
    labels = {at for at, path in enumerate(paths) if str(path) in ("--testset", "--group")}
    words = [*map(str, paths), ""]
    asked = {words[at + 1] for at in labels if words[at] == "--group"}
    asked |= {word.removeprefix("subtask=") for word in words[3:] if word.startswith("subtask=")}
    paths = [path for at, path in enumerate(paths) if not labels & {at, at - 1}]
    files, more = dict(zip(ARGUMENTS[protocol], paths, strict=False)), paths[3:]
    full_score = None
    # The judge reads the first line of standard error, so a checker's own prints are dropped.
    with redirect_stderr(io.StringIO()):
        try:
            full_score = _full_score(full)
            result = _check(protocol, files, more, opened)
        except TkError as error:
            result = checker_failed(" ".join(map(visible, str(error).split())))
    for _, verdict, score in (part for part in result.parts if part[0] in asked):
        result = replace(result, verdict=cast(Verdict, verdict), score=score)
    answer = REPLIES[protocol](result, full_score)
    if "feedback" in files and files["feedback"].is_dir():
        for name, text in answer.feedback.items():
            (files["feedback"] / name).write_bytes(text.encode())
    if protocol == "testlib" and len(more) in (1, 2) and not _is_among(more[0], files):
        more[0].write_bytes(report_file(result, full_score, xml=len(more) == 2).encode())
    if as_json:
        print_json(result.as_json())
    elif answer.stdout:
        say(answer.stdout.rstrip("\n"))
    if answer.stderr:
        note(answer.stderr.rstrip("\n"))
    return answer.exit_code


def _is_among(report: Path, files: dict[str, Path]) -> bool:
    return report.is_file() and any(path.exists() and report.samefile(path) for path in files.values())


def _full_score(text: str | None) -> Fraction | None:
    try:
        value = None if text is None else number_of(text)
    except ValueError as error:
        raise JuryError(f"--full-score: {error}") from None
    if value == 0:
        raise JuryError("--full-score must be above 0")
    return value


def _check(
    protocol: str, files: dict[str, Path], more: Sequence[Path], opened: Callable[[], Jury]
) -> CheckResult:
    # Kattis adds the package's own flags, and CMS a task's; the problem's rules decide instead.
    odd_ending = protocol == "testlib" and [str(path).lower() for path in more[1:]] not in ([], ["-appes"])
    if len(files) < 3 or odd_ending:
        raise JuryError(f"--protocol {protocol} takes {_USAGE[protocol]}")
    if protocol == "testlib" and more and _is_among(more[0], files):
        raise JuryError("the report would overwrite a file that is being checked", str(more[0]))
    if "feedback" in files and not files["feedback"].is_dir():
        raise JuryError("the feedback folder does not exist", str(files["feedback"]))
    return check_files(opened(), [files["input"], files.get("output", Path("-")), files["answer"]])
