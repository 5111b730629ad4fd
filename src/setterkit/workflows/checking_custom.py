"""A problem's own checker: a function in Python, or a program in any language."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from setterkit.check import protocols
from setterkit.check.custom import run_function
from setterkit.check.records import CheckResult, checker_failed
from setterkit.check.rules import Program, Rules
from setterkit.check.source import Source, open_text
from setterkit.check.tidy import ANSWER_FORM, write_tidy
from setterkit.errors import SpecError
from setterkit.spec.model import Limits
from setterkit.store.files import read_bytes
from setterkit.store.modules import describe, line_in, load_module
from setterkit.store.workspace import ProblemFiles
from setterkit.text.visible import visible

Custom = Callable[[Source, Source, Source], CheckResult]  # input, output, answer

PROGRAM_LIMITS = Limits(seconds=60, memory_bytes=2 << 30)
_DEFINES_CHECK = re.compile(
    rb"^(?:\xef\xbb\xbf)?(?:\s*def +check\b|check *[:=]|from .*\bcheck\b)", re.MULTILINE
)


def sources_among(problem: ProblemFiles, names: list[str]) -> list[str]:
    """The names that are in a known language."""
    if all(name.endswith(".py") for name in names):
        return names
    from setterkit.execute.languages import language_of
    from setterkit.store.solutions import languages_of

    return [name for name in names if language_of(name, languages_of(problem))]


def open_custom(problem: ProblemFiles, rules: Rules) -> Custom:
    assert rules.program is not None
    path = problem.root / "checkers" / rules.program.file
    if rules.program.protocol == "python":
        return _open_function(problem, rules, path)
    return _open_program(problem, rules, rules.program, path)


def _open_function(problem: ProblemFiles, rules: Rules, path: Path) -> Custom:
    import inspect

    from setterkit.validate.api import read_values

    shown = problem.shown(path)
    # A script for another judge must not be run here: it would read our arguments and standard input.
    function = _DEFINES_CHECK.search(read_bytes(path)) and getattr(load_module(path, shown), "check", None)
    try:
        inspect.signature(function).bind(None, None, None)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        hint = f"for a script, set 'protocol:' to testlib, kattis or cms in checkers/{problem.name}.yaml"
        line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
        raise SpecError("a checker needs 'def check(values, output, answer)'", shown, line, hint) from None

    def check(input: Source, output: Source, answer: Source) -> CheckResult:
        assert function
        values = read_values(problem.spec.input, input)
        try:
            return run_function(function, values, output, answer, rules)
        except (Exception, SystemExit) as error:
            if (line := line_in(error, path)) is None:
                raise
            return checker_failed(f"{visible(shown)}:{line}: {visible(describe(error), 300)}")

    return check


def _open_program(problem: ProblemFiles, rules: Rules, called: Program, path: Path) -> Custom:
    from setterkit.check.form import mark_flaws, presentation_error
    from setterkit.execute.records import Job
    from setterkit.execute.run import require_built, run
    from setterkit.store.solutions import jury_program

    program = jury_program(problem, path)
    require_built(program)
    kattis = called.protocol == "kattis"
    args = (
        tuple(name + "/" * (name == "feedback") for name in protocols.ARGUMENTS[called.protocol])
        + called.args
    )

    def run_on(input: Source, output: Path, answer: Path) -> CheckResult:
        files = ("input", input), ("answer", answer), ("feedback/", b"") if kattis else ("output", output)
        keep = ("feedback/",) if kattis else ()
        done = run(Job(program, output if kattis else b"", PROGRAM_LIMITS, args, files, keep))
        if done.status not in ("OK", "RE"):
            return checker_failed(f"{visible(problem.shown(path))}: {done.status}: {visible(done.message)}")
        if kattis:
            feedback = {name.rpartition("/")[2]: content for name, content in done.files.items()}
            return protocols.read_kattis(
                done.exit_code, {"judgeerror.txt": done.stderr, **feedback}, called.full_score
            )
        if called.protocol == "cms":
            return protocols.read_cms(done.exit_code, done.stdout, done.stderr, called.full_score)
        return protocols.read_testlib(done.exit_code, done.stderr, called.full_score)

    def check(input: Source, output: Source, answer: Source) -> CheckResult:
        with TemporaryDirectory(prefix="tk-check-") as folder, ExitStack() as stack:
            found, wanted = open_text(output, stack), open_text(answer, stack)
            copies = Path(folder, "output"), Path(folder, "answer")
            for copy, text, mend in zip(copies, (found, wanted), (rules.allow, ANSWER_FORM), strict=True):
                with copy.open("w+b") as file:
                    write_tidy(text, mend, file)
            result = run_on(input, *copies)
            flaws = mark_flaws(found, wanted, rules) if result.score else []
            return presentation_error(flaws, found, wanted) if flaws else result

    return check
