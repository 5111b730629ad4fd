"""The verdict on an output, where neither the input nor the answer is trusted."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from setterkit.check.records import CheckResult, Turn
from setterkit.check.source import Source
from setterkit.jury.checking import input_fault, worst_of
from setterkit.jury.jury import Jury
from setterkit.model.roster import Listed


def check_output(
    jury: Jury,
    input: Source,
    output: Source,
    answer: Source | None = None,
    name: str = "the input",
    earlier: Sequence[Source] = (),
) -> CheckResult:
    """`FAIL` if the input is invalid. Without `answer`, the reference gives it."""
    jury.checker.prepare()
    fault = input_fault(jury.validate(input))
    return fault or check_on_valid(jury, input, output, answer, name, earlier=earlier)


def check_on_valid(
    jury: Jury,
    input: Source,
    output: Source,
    answer: Source | None,
    name: str,
    listed: Listed | None = None,
    earlier: Sequence[Source] = (),
) -> CheckResult:
    """`FAIL` if the answer breaks `output:` by more than its form. `earlier`: the outputs of other passes."""
    if answer is None:
        from setterkit.jury import reference

        answer = reference.answer(jury.checking_by(None) if jury.rules.passes > 1 else jury, input, name)
    if jury.spec.roster:
        from setterkit.jury.listed import for_test

        jury = for_test(jury, input, listed)
    if jury.checker_passes:
        turns = jury.checker.turns(input)
        return worst_of(turns, [_in_passes(jury, input, [*earlier, output], answer, name, t) for t in turns])
    return jury.checker.answer_fault(input, answer) or jury.checker.check(input, output, answer)


def _in_passes(
    jury: Jury, input: Source, outputs: list[Source], answer: Source, name: str, turn: Turn
) -> CheckResult:
    """The outputs are those of all passes; or one alone is the last, and the reference plays the others."""
    from setterkit.jury.reference import played

    turn = turn if outputs[1:] else played(jury, input, name, answer, turn).turn
    whose = ", after the reference's" * (turn.number > 1)
    while (result := jury.checker.check(input, outputs.pop(0), answer, turn)).next_turn and outputs:
        turn = result.next_turn
    if result.next_turn:
        result = CheckResult("WA", "the checker asks for another pass", code="too-short")
    elif outputs and result.passes:
        result = CheckResult("WA", "the checker asks for no other pass", code="too-long")
    result = replace(result, message=f"pass {turn.number}{whose}: {result.message}")
    return replace(result, line=None, column=None) if outputs else result  # the place is in another file
