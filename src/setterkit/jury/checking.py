"""The one way to check an output of a problem."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from setterkit.check.compare import compare
from setterkit.check.records import CheckResult, Excerpt, Role
from setterkit.check.rules import Rules
from setterkit.check.source import Source
from setterkit.store.workspace import ProblemFiles

if TYPE_CHECKING:
    from setterkit.jury.own_checker import Custom
    from setterkit.validate.api import OutputReading
    from setterkit.validate.records import Fault, Validation


# Faults of an answer that are known to leave its tokens alone, which spares comparing them.
_OF_FORM = frozenset({"bom", "crlf", "lone-cr", "utf-16", "trailing-space", "no-final-newline", "blank-line"})


@dataclass(frozen=True)
class Checker:
    """Safe to share between threads, and to pickle."""

    problem: ProblemFiles
    rules: Rules
    fast: bool = True  # False never loads NumPy

    def __reduce__(self) -> tuple[Any, ...]:
        return Checker, (self.problem, self.rules, self.fast)

    @cached_property
    def _custom(self) -> Custom:
        from setterkit.jury.own_checker import open_custom

        return open_custom(self.problem, self.rules, self.fast)

    def prepare(self) -> None:
        """Loads or builds a custom checker now, so that a mistake in it shows before any work."""
        if self.rules.mode == "custom":
            _ = self._custom

    def check(self, input: Source, output: Source, answer: Source) -> CheckResult:
        """Trusts the input and the answer: `outputs.check_output` examines them."""
        if self.rules.mode == "custom":
            return self._custom(input, output, answer)
        if self.problem.spec.output is None:
            return compare(self.rules, output, answer, None, self.fast)
        declared = _Declared(self, input, answer)
        result = compare(self.rules, output, answer, declared, self.fast)
        if result.verdict == "PE" and not result.allow and declared.clean is not None:
            return compare(self.rules, output, declared.clean, declared, self.fast)
        return result

    def answer_fault(self, input: Source, answer: Source) -> CheckResult | None:
        """`FAIL` if the answer to a valid input breaks `output:` by more than its form."""
        if self.problem.spec.output is None or self.rules.interactor is not None:
            return None
        declared = _Declared(self, input, answer)
        faults = declared.faults
        if all(fault.code in _OF_FORM and fault.fix for fault in faults):
            return None
        if declared.clean is not None:
            same_tokens = Rules("tokens", self.rules.ignore_case or self.rules.mode == "custom")
            result = compare(same_tokens, declared.clean, answer, None, self.fast)
            if result.ok:
                return None
            faults = tuple(fault for fault in faults if fault.line == result.line) or faults
        fault = next((fault for fault in faults if fault.fix is None), faults[-1])
        return _failure("answer", "the answer breaks 'output:'", fault)


class _Declared(Container[int]):
    """An answer as `output:` reads it, if anything asks. It contains the numbers of its integer tokens."""

    def __init__(self, checker: Checker, input: Source, answer: Source) -> None:
        self.spec, self.input, self.answer = checker.problem.spec, input, answer
        self.fast = None if checker.fast else False

    def _read(self, keep: bool) -> OutputReading:
        from setterkit.validate.api import read_output

        return read_output(self.spec, self.input, self.answer, self.fast, keep)

    @cached_property
    def faults(self) -> tuple[Fault, ...]:
        return self._read(keep=False).faults

    @cached_property
    def reading(self) -> OutputReading:
        """Holds all the values, so it is made only where `faults` is not enough."""
        return self._read(keep=True)

    @cached_property
    def clean(self) -> bytes | None:
        """The answer laid out as declared, if it has faults and each can be mended."""
        from setterkit.model.values import format_values

        faults = self.faults
        if not faults or any(fault.fix is None for fault in faults) or self.spec.output is None:
            return None
        return format_values(self.spec.output, self.reading.values)

    def __contains__(self, number: object) -> bool:
        return number in self.reading.integer_tokens


def input_fault(validation: Validation) -> CheckResult | None:
    return None if validation.ok else _failure("input", "the input is invalid", validation.problems[0])


def _failure(file: Role, what: str, fault: Fault) -> CheckResult:
    found = Excerpt(fault.excerpt, fault.caret, fault.line) if fault.excerpt else None
    message = f"{what}: {fault.message}"
    return CheckResult(
        "FAIL", message, fault.line, fault.column, code=f"invalid-{file}", found=found, file=file
    )
