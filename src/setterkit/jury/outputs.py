"""The verdict on an output, where neither the input nor the answer is trusted."""

from __future__ import annotations

from setterkit.check.records import CheckResult
from setterkit.check.source import Source
from setterkit.jury.checking import input_fault
from setterkit.jury.jury import Jury
from setterkit.model.roster import Listed


def check_output(
    jury: Jury, input: Source, output: Source, answer: Source | None = None, name: str = "the input"
) -> CheckResult:
    """`FAIL` if the input is invalid. Without `answer`, the reference gives it."""
    jury.checker.prepare()
    return input_fault(jury.validate(input)) or check_on_valid(jury, input, output, answer, name)


def check_on_valid(
    jury: Jury, input: Source, output: Source, answer: Source | None, name: str, listed: Listed | None = None
) -> CheckResult:
    """`FAIL` if the answer breaks `output:` by more than its form."""
    if answer is None:
        from setterkit.jury import reference

        answer = reference.answer(jury, input, name)
    if jury.spec.roster:
        from setterkit.jury.listed import for_test

        jury = for_test(jury, input, listed)
    return jury.checker.answer_fault(input, answer) or jury.checker.check(input, output, answer)
