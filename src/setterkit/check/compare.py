"""An output against an answer, in every mode but `custom`. Memory does not grow with the files."""

from __future__ import annotations

from collections.abc import Callable, Container
from contextlib import ExitStack
from dataclasses import dataclass, replace

from setterkit.check.modes import tokens
from setterkit.check.pieces import gap_before
from setterkit.check.places import excerpt, place, quoted
from setterkit.check.records import ACCEPTED, CheckResult
from setterkit.check.rules import Rules
from setterkit.check.source import Source, Text, open_text, same_length

# Below these sizes the plain way is done before NumPy has loaded.
FAST_TOKENS = 1 << 22
FAST_FLOATS = 1 << 18

_FREE_IN_LINES = frozenset({"crlf", "trailing-spaces", "leading-spaces", "spacing"})


@dataclass(frozen=True)
class _Pair:
    rules: Rules
    output: Text
    answer: Text
    integer_tokens: Container[int] | None
    fast: bool

    def same_start(self) -> int | None:
        """How many bytes, up to a token's end, are the same in both; None if all are."""
        output, answer = self.output, self.answer
        same = same_length(output, answer)
        if same == output.end - output.start == answer.end - answer.start:
            return None
        return gap_before(output, output.start + same) - output.start

    def explain(self, difference: tokens.Difference | None) -> CheckResult | None:
        return tokens.explain(difference, self.output, self.answer) if difference else None


def _wrong_token(pair: _Pair) -> CheckResult | None:
    skip = pair.same_start()
    if skip is None:
        return None
    squeeze: tokens.Squeeze = tokens.squeeze
    if pair.fast and pair.answer.end - skip > FAST_TOKENS:
        from setterkit.check.modes.fast_tokens import squeeze
    return pair.explain(
        tokens.first_difference(pair.output, pair.answer, skip, pair.rules.ignore_case, squeeze)
    )


def _wrong_number(pair: _Pair) -> CheckResult | None:
    from setterkit.check.modes import floats

    rules, output, answer = pair.rules, pair.output, pair.answer
    if (at := floats.first_nan(answer)) is not None:
        line, column = place(answer, at)
        message = f"the answer holds {quoted(answer, at)}, which no output can match"
        shown = excerpt(answer, at, line)
        return CheckResult("FAIL", message, line, column, code="invalid-answer", found=shown, file="answer")
    if pair.same_start() is None:
        return None
    judge, passed = floats.number_judge(rules, pair.integer_tokens), (0, 0, 0)
    if pair.fast and answer.end > FAST_FLOATS:
        from setterkit.check.modes.fast_floats import pass_over

        passed = pass_over(output, answer, rules, judge, pair.integer_tokens)
    return pair.explain(floats.first_difference(output, answer, judge, rules.ignore_case, passed))


def _wrong_item(pair: _Pair) -> CheckResult | None:
    from setterkit.check.modes.unordered import compare_unordered

    return None if pair.same_start() is None else compare_unordered(pair.output, pair.answer, pair.rules)


# Each mode: what finds a wrong answer, and the flaws of whitespace that it lets pass (None: all).
_MODES: dict[str, tuple[Callable[[_Pair], CheckResult | None], frozenset[str] | None]] = {
    "exact": (_wrong_token, frozenset()),
    "lines": (_wrong_token, _FREE_IN_LINES),
    "tokens": (_wrong_token, None),
    "floats": (_wrong_number, None),
    "unordered": (_wrong_item, None),
}


def compare(
    rules: Rules,
    output: Source,
    answer: Source,
    integer_tokens: Container[int] | None = None,
    fast: bool = True,
) -> CheckResult:
    """`integer_tokens`: the numbers, from 0, of the answer's tokens that get no tolerance."""
    if isinstance(output, bytes) and output == answer and rules.mode != "floats":
        return ACCEPTED
    if rules.mode == "kattis":
        from setterkit.check.modes.kattis import compare_as_kattis

        return compare_as_kattis(rules.args, output, answer)
    find_wrong = _MODES[rules.mode][0]
    with ExitStack() as stack:
        pair = _Pair(rules, open_text(output, stack), open_text(answer, stack), integer_tokens, fast)
        wrong = find_wrong(pair)
        if wrong is None:
            return _judge_form(pair)
        from setterkit.check.rereading import rereadings

        for reread_output, reread_answer in rereadings(wrong, pair.output, pair.answer, stack):
            reread = replace(pair, output=reread_output, answer=reread_answer)
            later = find_wrong(reread)
            if later is None:
                result = _judge_form(reread)
                if result.code == "odd-space":  # the text that was read no longer shows it
                    return replace(wrong, verdict="PE", code=result.code, message=result.message)
                return result
            if "encoding" not in {**reread_output.marks, **reread_answer.marks} and _place(later) > _place(
                wrong
            ):
                wrong = later
        return wrong


def _place(result: CheckResult) -> tuple[int, int]:
    return result.line or 0, result.column or 0


def _judge_form(pair: _Pair) -> CheckResult:
    """The verdict on an output whose tokens are right."""
    rules, output, answer = pair.rules, pair.output, pair.answer
    free = _MODES[rules.mode][1]
    skip = None if free is None else pair.same_start()
    if skip is None and not output.marks:
        return ACCEPTED
    from setterkit.check.form import mark_flaws, presentation_error
    from setterkit.check.gaps import find_flaws

    flaws = mark_flaws(output, answer, rules)
    if free is not None and skip is not None:
        flaws += find_flaws(output, answer, skip, free | rules.allow, by_line=rules.mode == "lines")
    return presentation_error(flaws, output, answer) if flaws else ACCEPTED
