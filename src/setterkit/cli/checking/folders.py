"""`tk check` on folders or archives."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.check.records import CheckResult
from setterkit.cli.checking.files import describe
from setterkit.cli.output import note, print_json, progress_bar, say
from setterkit.execute.executor import LocalExecutor
from setterkit.jury.jury import Jury
from setterkit.store.unpack import is_collection
from setterkit.workflows.check.sets import CheckedSet, check_set


def check_folders(jury: Jury, paths: Sequence[Path], jobs: int | None, as_json: bool) -> CheckResult:
    for path in paths[1:]:
        if not path.exists():
            raise UsageError("no such file or folder", str(path))
        if not is_collection(path):
            hint = f"give two files, or two folders or archives; {path} is a single file"
            raise UsageError(
                "this is a folder or an archive; a file is needed here", str(paths[0]), hint=hint
            )
    with progress_bar() as report, redirect_stdout(sys.stderr):
        answers = paths[2] if paths[2:] else None
        checked = check_set(jury, paths[0], paths[1], answers, LocalExecutor(jobs), report)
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
