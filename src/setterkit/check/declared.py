"""Comparing where the description has `output:`, which says what is an integer and how lines are laid out."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from setterkit.check.compare import Mode, Task
from setterkit.check.records import CheckResult
from setterkit.check.source import Source
from setterkit.model.format import Spec

if TYPE_CHECKING:
    from setterkit.validate.api import OutputReading
    from setterkit.validate.records import Fault


def compare_declared(mode: Mode, task: Task, spec: Spec, input: Source) -> CheckResult:
    declared = Declared(spec, input, task.answer, None if task.fast else False)
    task = replace(task, integer_tokens=declared)
    result = mode(task)
    if result.verdict == "PE" and not result.allow and declared.clean is not None:
        return mode(replace(task, answer=declared.clean))
    return result


@dataclass(frozen=True)
class Declared:
    """An answer as `output:` reads it, if anything asks. It contains the numbers of its integer tokens."""

    spec: Spec
    input: Source
    answer: Source
    fast: bool | None = None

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
