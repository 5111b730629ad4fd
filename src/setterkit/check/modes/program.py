"""A checker that is a program of its own, called as testlib, Kattis or CMS calls one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from setterkit.check import protocols
from setterkit.check.form import mark_flaws
from setterkit.check.records import FIRST, CheckResult, Turn, asking_for, checker_failed, plain_number
from setterkit.check.rules import CheckingProgram, Rules
from setterkit.check.source import Source, open_text, wide_fault
from setterkit.check.tidy import ANSWER_FORM, write_tidy
from setterkit.check.words import presentation_error


class Ended(Protocol):
    @property
    def exit_code(self) -> int: ...
    @property
    def stdout(self) -> bytes: ...
    @property
    def stderr(self) -> bytes: ...
    @property
    def files(self) -> Mapping[str, bytes]: ...


_NEXT = "feedback/nextpass.in"

Files = tuple[tuple[str, Source], ...]
# Runs the program on: standard input, arguments, files for its empty folder ('/' ends a folder's
# name), and folders to bring back. It returns a result itself where the program broke its limits.
Launch = Callable[[Source, tuple[str, ...], Files, tuple[str, ...]], "Ended | CheckResult"]


def run_program(
    rules: Rules, launch: Launch, input: Source, output: Source, answer: Source, turn: Turn = FIRST
) -> CheckResult:
    program = rules.program
    assert program is not None
    if program.verbatim:
        return read_ending(program, _call(program, launch, input, output, answer, turn), turn)
    with TemporaryDirectory(prefix="tk-check-") as folder, ExitStack() as stack:
        found, wanted = open_text(output, stack), open_text(answer, stack)
        if wide := wide_fault(found, wanted):
            return wide
        for name, text, mend in ("output", found, rules.allow), ("answer", wanted, ANSWER_FORM):
            with Path(folder, name).open("w+b") as file:
                write_tidy(text, mend, file)
        result = _measured(program, launch, input, Path(folder, "output"), Path(folder, "answer"), turn)
        flaws = mark_flaws(found, wanted, rules) if result.score else []
        return presentation_error(flaws, found, wanted) if flaws else result


def _measured(
    program: CheckingProgram, launch: Launch, input: Source, output: Path, answer: Path, turn: Turn
) -> CheckResult:
    """With no `full_score`, the points of the jury's own answer are the scale, if they are above 1."""
    done = _call(program, launch, input, output, answer, turn)
    result = read_ending(program, done, turn)
    known = program.full_score is not None or (program.protocol == "cms" and result.verdict != "FAIL")
    if known or not result.points or result.code == "checker-failed":
        return result
    best = read_ending(program, _call(program, launch, input, answer, answer, turn), turn)
    if best.code != "unscaled-score" or best.points is None:
        # It has a word for acceptance, and did not use it for this output.
        unaccepted = result.code == "unscaled-score" and best.ok and best.points is None
        return replace(result, code="unscaled-partial") if unaccepted else result
    scale = f"{plain_number(result.points)} of the {plain_number(best.points)} points that the answer gets"
    if result.points > best.points:
        return checker_failed(f"the checker gave {scale}; 'full_score:' sets the scale", result.points)
    result = read_ending(replace(program, full_score=best.points), done, turn)
    return replace(result, message=f"{result.message} ({scale})")


def _call(
    program: CheckingProgram, launch: Launch, input: Source, output: Source, answer: Source, turn: Turn
) -> Ended | CheckResult:
    args, files, keep = call_of(program, input, output, answer, turn)
    return launch(b"" if "output" in args[:3] else output, args, files, keep)


def call_of(
    program: CheckingProgram, input: Source, output: Source | None, answer: Source, turn: Turn = FIRST
) -> tuple[tuple[str, ...], Files, tuple[str, ...]]:
    """Its arguments, its files, and what to bring back. An interactor has no `output`, but may write one."""
    if program.protocol == "cms" and output is None:
        return program.args, (("input.txt", input),), ("score",)
    input = input if turn.input is None else turn.input
    sources = {"input": input, "output": output, "answer": answer, "feedback/": b""}
    names = tuple(name + "/" * (name == "feedback") for name in protocols.ARGUMENTS[program.protocol])
    files = tuple((name, source) for name in names if (source := sources[name]) is not None)
    told = ("--group", turn.subtask or "") if program.protocol == "testlib" else (f"subtask={turn.subtask}",)
    keep = tuple(name for name in names if sources[name] is None or "/" in name)
    return names + program.args + told * bool(turn.subtask), files + turn.notes, keep


def as_manager(run: tuple[str, ...]) -> tuple[str, ...]:
    """The command of a manager of CMS, joined to the standard streams. Its score goes to the file `score`."""
    script = (
        "mkfifo from to; exec 3<&0; cat <&3 >from & cat to & exec >&- 3<&-; "
        '"$@" from to <input.txt >score; code=$?; '
        "while kill -0 $! 2>&-; do : <>to; sleep 0.005; done; exit $code"  # it may never have opened `to`
    )
    return ("sh", "-c", script, "sh", *run)


def read_ending(program: CheckingProgram, done: Ended | CheckResult, turn: Turn = FIRST) -> CheckResult:
    if isinstance(done, CheckResult):
        return done
    if program.protocol == "kattis" and _NEXT in done.files:
        if done.exit_code != 42:
            return checker_failed(f"the checker wrote nextpass.in, and ended with exit code {done.exit_code}")
        notes = {name: content for name, content in done.files.items() if name != _NEXT}
        return asking_for(turn.then(done.files[_NEXT], notes))
    if program.protocol == "kattis":
        feedback = {name.rpartition("/")[2]: content for name, content in done.files.items()}
        return protocols.read_kattis(
            done.exit_code, {"judgeerror.txt": done.stderr, **feedback}, program.full_score, program.verbatim
        )
    if program.protocol == "cms":
        return protocols.read_cms(
            done.exit_code, done.files.get("score", done.stdout), done.stderr, program.full_score
        )
    return protocols.read_testlib(done.exit_code, done.stderr, program.full_score)
