"""The one way to check an output of a problem."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setterkit.check.advice import advised
from setterkit.check.compare import Task
from setterkit.check.declared import Declared, compare_declared
from setterkit.check.modes.table import MODES, compare
from setterkit.check.records import FIRST, CheckResult, Excerpt, Role, Turn, within_passes
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.check.words import in_words
from setterkit.store.workspace import ProblemFiles

if TYPE_CHECKING:
    from setterkit.jury.own_checker import Custom
    from setterkit.validate.guarantees import Hooks
    from setterkit.validate.records import Fault, Validation


# Faults of an answer that are known to leave its tokens alone, which spares comparing them.
_OF_FORM = frozenset({"bom", "crlf", "lone-cr", "utf-16", "trailing-space", "no-final-newline", "blank-line"})


@dataclass(frozen=True)
class Checker:
    """Safe to share between threads, and to pickle."""

    problem: ProblemFiles
    rules: Rules

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, (self.problem, self.rules)

    @cached_property
    def _custom(self) -> Custom:
        from setterkit.jury.own_checker import open_custom

        return open_custom(self.problem, self.rules)

    def prepare(self) -> None:
        """Loads or builds a custom checker now, so that a mistake in it shows before any work."""
        if self.rules.mode == "custom":
            _ = self._custom

    @cached_property
    def _guarantees(self) -> Hooks:
        from setterkit.jury.guarantees import load_guarantees

        return load_guarantees(self.problem)

    def turns(self, input: Source) -> list[Turn]:
        """How a test's judging starts: once, or once for each of its subtasks."""
        if not self.rules.per_subtask:
            return [FIRST]
        from setterkit.validate.api import validate

        return [Turn(name) for name in validate(self.problem.spec, input, self._guarantees).subtasks or ("",)]

    def check(self, input: Source, output: Source, answer: Source, turn: Turn | None = None) -> CheckResult:
        """Trusts the input and the answer: `outputs.check_output` examines them."""
        if turn is None:
            turns = self.turns(input)
            return worst_of(turns, [self.check(input, output, answer, each) for each in turns])
        problem = self.problem
        file = Path("checkers", f"{problem.name}.yaml")
        shown = file.as_posix() if problem.root == problem.workspace else str(problem.root / file)
        return advised(self._verdict(input, output, answer, turn), self.rules, shown, output, answer)

    def _verdict(self, input: Source, output: Source, answer: Source, turn: Turn) -> CheckResult:
        if self.rules.mode == "custom":
            return within_passes(self._custom(input, output, answer, turn), self.rules.passes)
        mode, task, spec = (
            MODES[self.rules.mode],
            Task(self.rules, output, answer, None, True, in_words),
            self.problem.spec,
        )
        return compare_declared(mode, task, spec, input) if spec.output else mode(task)

    def answer_fault(self, input: Source, answer: Source) -> CheckResult | None:
        """`FAIL` if the answer to a valid input breaks `output:` by more than its form."""
        if self.problem.spec.output is None or self.rules.interactor is not None or self.rules.passes > 1:
            return None
        declared = Declared(self.problem.spec, input, answer)
        faults = declared.faults
        if all(fault.code in _OF_FORM and fault.fix for fault in faults):
            return None
        if declared.clean is not None:
            same_tokens = Rules("tokens", self.rules.ignore_case or self.rules.mode == "custom")
            result = compare(same_tokens, declared.clean, answer)
            if result.ok:
                return None
            faults = tuple(fault for fault in faults if fault.line == result.line) or faults
        fault = next((fault for fault in faults if fault.fix is None), faults[-1])
        return _failure("answer", "the answer breaks 'output:'", fault)


def worst_of(turns: Sequence[Turn], results: Sequence[CheckResult]) -> CheckResult:
    """A test's result is its worst in any subtask, and lists each."""
    pairs = list(zip(turns, results, strict=True))
    turn, worst = min(pairs, key=lambda pair: (pair[1].verdict != "FAIL", pair[1].score))
    if not turn.subtask:
        return worst
    message = worst.message if worst.ok else f"in subtask {turn.subtask}: {worst.message}"
    return replace(
        worst, message=message, parts=tuple((t.subtask or "", r.verdict, r.score) for t, r in pairs)
    )


def input_fault(validation: Validation) -> CheckResult | None:
    return None if validation.ok else _failure("input", "the input is invalid", validation.problems[0])


def _failure(file: Role, what: str, fault: Fault) -> CheckResult:
    found = Excerpt(fault.excerpt, fault.caret, fault.line) if fault.excerpt else None
    message = f"{what}: {fault.message}"
    return CheckResult(
        "FAIL", message, fault.line, fault.column, code=f"invalid-{file}", found=found, file=file
    )
