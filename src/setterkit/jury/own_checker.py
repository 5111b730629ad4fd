"""A problem's own checker: a function in Python, or a program in any language."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from setterkit.base.deadline import Overdue, within
from setterkit.base.errors import SpecError
from setterkit.base.own_code import line_in
from setterkit.base.visible import visible
from setterkit.check.modes.custom import run_function
from setterkit.check.records import CheckResult, checker_failed
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.model.format import Limits
from setterkit.store.files import read_bytes
from setterkit.store.modules import load_module
from setterkit.store.workspace import ProblemFiles

Custom = Callable[[Source, Source, Source], CheckResult]  # input, output, answer

PROGRAM_LIMITS = Limits(seconds=60, memory_bytes=2 << 30)


def sources_among(problem: ProblemFiles, names: list[str]) -> list[str]:
    """The names that are in a known language."""
    if all(name.endswith(".py") for name in names):
        return names
    from setterkit.execute.languages import language_of
    from setterkit.store.languages import languages_of

    return [name for name in names if language_of(name, languages_of(problem))]


def open_custom(problem: ProblemFiles, rules: Rules) -> Custom:
    assert rules.program is not None
    path = problem.root / "checkers" / rules.program.file
    if rules.program.protocol == "python":
        return _open_function(problem, rules, path)
    return _open_program(problem, rules, path)


def _is_script(source: bytes) -> bool:
    """A script for another judge must not be loaded: it would read our arguments and standard input."""
    try:
        body = ast.parse(source).body
    except (SyntaxError, ValueError):
        return False  # loading names the line
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name == "check":
            return len(node.args.posonlyargs + node.args.args) < 3 and not node.args.vararg
    return not re.search(rb"^(?:check *[:=]|from .*\bcheck\b)", source, re.MULTILINE)


def _open_function(problem: ProblemFiles, rules: Rules, path: Path) -> Custom:
    from setterkit.validate.api import read_values

    shown = problem.shown(path)
    function = None if _is_script(read_bytes(path)) else getattr(load_module(path, shown), "check", None)
    if not callable(function):
        hint = f"for a script, set 'protocol:' to testlib, kattis or cms in checkers/{problem.name}.yaml"
        raise SpecError("a checker needs 'def check(values, output, answer)'", shown, 1, hint)

    def check(input: Source, output: Source, answer: Source) -> CheckResult:
        values = read_values(problem.spec.input, input)
        try:
            return within(
                PROGRAM_LIMITS.seconds, partial(run_function, function, path, values, output, answer, rules)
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
