"""One call of `tk check`, and a way to read it without Typer.

A judge starts its checker for every test, and loading Typer takes longer than the check.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.cli.check_files import check_files, describe
from setterkit.cli.direct import read_arguments
from setterkit.cli.output import print_json, say
from setterkit.jury.checking import Checker, open_checker
from setterkit.store.workspace import open_problem

_EXIT_CODES = {"AC": 0, "WA": 1, "PE": 1, "FAIL": 3}
_WITH_VALUE = ("--mode", "--allow", "--tolerance", "--protocol", "--full-score")


@dataclass(frozen=True)
class Call:
    workspace: Path
    name: str
    paths: tuple[Path, ...]
    mode: str | None
    allow: tuple[str, ...]
    tolerance: str | None
    protocol: str | None
    full_score: str | None
    jobs: int | None
    as_json: bool


def direct_call(args: list[str]) -> Call | None:
    """The call that Typer would read from these arguments. None leaves help and mistakes to Typer."""
    read = read_arguments(args, "check", ("--json", "-appes"), _WITH_VALUE)
    if read is None:
        return None
    name, *paths = read.words + ["-appes"] * len(read.options["-appes"])  # testlib's last argument
    mode, _, tolerance, protocol, full_score = map(read.last, _WITH_VALUE)
    choices = mode, tuple(read.options["--allow"]), tolerance, protocol, full_score
    return Call(read.workspace, name, tuple(map(Path, paths)), *choices, None, bool(read.options["--json"]))


def run_call(call: Call) -> int:
    """Returns the exit code."""
    paths = call.paths
    if call.protocol is not None:
        from setterkit.cli.check_protocol import serve

        return serve(call.protocol, paths, lambda: _open(call), call.full_score, call.as_json)
    if call.full_score is not None:
        raise UsageError("--full-score is for --protocol")
    if len(paths) not in (2, 3):
        message = f"expected INPUT OUTPUT [ANSWER], but got {len(paths)} path{'s' * (len(paths) != 1)}"
        raise UsageError(message, hint="see 'tk check --help'")
    checker = _open(call)
    if _holds_tests(paths[0]):
        from setterkit.cli.check_folders import check_folders

        return _EXIT_CODES[check_folders(checker, paths, call.jobs, call.as_json).verdict]
    result = check_files(checker, paths)
    if result.code == "unscaled-partial":  # one verdict needs no scale, as a sum of scores would
        result = replace(result, verdict="WA", file="output")
    names = [*map(str, paths), "the reference's answer"]
    shown = dict(zip(("input", "output", "answer"), names, strict=False))
    if call.as_json:
        print_json({**result.as_json(), "path": shown.get(result.file)})
    else:
        say(describe(result, shown))
    return _EXIT_CODES[result.verdict]


def _open(call: Call) -> Checker:
    checker = open_checker(open_problem(call.workspace, call.name), call.mode, call.allow, call.tolerance)
    if checker.rules.interactor and checker.rules.program is None and not call.mode:
        hint = f"judge a solution with 'tk run {call.name} SOLUTION'"
        raise UsageError(f"{call.name} is interactive, so it has no output to check", hint=hint)
    return checker


def _holds_tests(path: Path) -> bool:
    if not path.is_file():
        return path.is_dir()
    with path.open("rb") as file:
        head = file.read(512)
    if head.isascii() and b"\0" not in head:  # text, which spares loading the readers of archives
        return False
    from setterkit.store.unpack import is_collection

    return is_collection(path)
