"""A problem's own checker: a function in Python, or a program in any language."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from setterkit.base.deadline import Overdue, within
from setterkit.base.own_code import line_in
from setterkit.base.visible import visible
from setterkit.check.modes.custom import run_function
from setterkit.check.records import CheckResult, Turn, checker_failed
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.model.format import Limits
from setterkit.store.modules import load_function
from setterkit.store.workspace import ProblemFiles

Custom = Callable[[Source, Source, Source, Turn], CheckResult]  # input, output, answer

PROGRAM_LIMITS = Limits(seconds=60, memory_bytes=2 << 30)


def open_custom(problem: ProblemFiles, rules: Rules) -> Custom:
    assert rules.program is not None
    path = problem.root / "checkers" / rules.program.file
    if rules.program.protocol == "python":
        return _open_function(problem, rules, path)
    return _open_program(problem, rules, path)


def _open_function(problem: ProblemFiles, rules: Rules, path: Path) -> Custom:
    from setterkit.validate.api import read_values

    shown = problem.shown(path)
    function = load_function(path, shown, "check")

    def check(input: Source, output: Source, answer: Source, turn: Turn) -> CheckResult:
        values = read_values(problem.spec.input, input)
        try:
            return within(
                PROGRAM_LIMITS.seconds,
                partial(run_function, function, path, values, output, answer, rules, turn),
            )
        except Overdue as error:
            place = f"{visible(shown)}:{line_in(error, path) or 1}"
            return checker_failed(f"{place}: stopped here, past the limit of {PROGRAM_LIMITS.seconds:g} s")

    return check


def _open_program(problem: ProblemFiles, rules: Rules, path: Path) -> Custom:
    from setterkit.check.modes.program import run_program
    from setterkit.execute.records import Job, Run
    from setterkit.execute.run import require_built, run
    from setterkit.store.solutions import jury_program

    program = jury_program(problem, path)
    require_built(program)

    def launch(
        stdin: Source, args: tuple[str, ...], files: tuple[tuple[str, Source], ...], keep: tuple[str, ...]
    ) -> Run | CheckResult:
        done = run(Job(program, stdin, PROGRAM_LIMITS, args, files, keep))
        if done.status in ("OK", "RE"):
            return done
        return checker_failed(f"{visible(problem.shown(path))}: {done.status}: {visible(done.message)}")

    return partial(run_program, rules, launch)
