"""The guarantees in a problem's own code, loaded and held to a time limit."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from setterkit.base.errors import JuryError, SpecError, did_you_mean
from setterkit.base.own_code import describe, line_in
from setterkit.model.format import Hook, Limits
from setterkit.model.values import Rejection, Values
from setterkit.store.workspace import ProblemFiles
from setterkit.validate.guarantees import Hooks, complaint_of

HOOK_SECONDS = 60.0  # of CPU time, for one input


def load_guarantees(problem: ProblemFiles) -> Hooks:
    """Loads each function that the description names, so that a wrong name is reported whatever the input."""
    spec = problem.spec
    named = {
        hook for fmt in (spec.input, *(subtask.input for subtask in spec.subtasks)) for hook in fmt.hooks
    }
    functions = {hook: _function(problem, hook) for hook in sorted(named, key=lambda hook: hook.line)}
    return lambda hook: functions.get(hook) or _function(problem, hook)


def _function(problem: ProblemFiles, hook: Hook) -> Callable[[Any], Any]:
    path, source = problem.root / "validators" / hook.file, problem.spec.input.source
    if not path.is_file():
        hint = f"write it, with `def {hook.function}(values):`" if hook.function else "put its source there"
        raise SpecError(f"there is no {problem.shown(path)}", source, hook.line, hint)
    if hook.protocol:
        return _program(problem, hook)
    from setterkit.base.deadline import Overdue, within
    from setterkit.store.modules import load_module

    module = load_module(path, problem.shown(path))
    function = getattr(module, hook.function, None)
    if not callable(function):
        hint = did_you_mean(hook.function, vars(module)) or f"add `def {hook.function}(values):` to it"
        raise SpecError(f"{problem.shown(path)} has no function '{hook.function}'", source, hook.line, hint)

    def guarded(values: Values) -> Any:
        try:
            return within(HOOK_SECONDS, lambda: function(values))
        except Overdue as error:
            message = f"{hook.function} was stopped here, past the limit of {HOOK_SECONDS:g} s"
            raise JuryError(message, problem.shown(path), line_in(error, path)) from None
        except (Rejection, AssertionError):
            raise
        except (Exception, SystemExit) as error:
            raise JuryError(
                f"{hook.function} failed: {describe(error)}", problem.shown(path), line_in(error, path)
            ) from None

    vars(guarded).update(source=path)
    return guarded


def _program(problem: ProblemFiles, hook: Hook) -> Callable[[Values | bytes], str | None]:
    from hashlib import sha256

    from setterkit.execute.records import Job
    from setterkit.execute.run import require_built, run
    from setterkit.store.solutions import jury_program

    require_built(program := jury_program(problem, problem.root / "validators" / hook.file))

    def complaint(input: Values | bytes) -> str | None:
        if not isinstance(input, bytes):
            from setterkit.columns.convert import table_of
            from setterkit.columns.format import format_table

            input = format_table(table_of(problem.spec.input, input))
        if (key := sha256(input).digest()) not in remembered:
            remembered[key] = asked(input)
        return remembered[key]

    def asked(input: bytes) -> str | None:
        done = run(Job(program, input, Limits(HOOK_SECONDS, 2 << 30), hook.args, quick=True))
        if done.status not in ("OK", "RE"):
            raise JuryError(f"the validator failed: {done.status}: {done.message}", program.name)
        return complaint_of(hook, done.exit_code, done.stdout, done.stderr)

    remembered: dict[bytes, str | None] = {}  # an input is judged again and again, and each run is a process
    return complaint
