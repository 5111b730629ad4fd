"""What the modes that compare an output with an answer share. Memory does not grow with the files."""

from __future__ import annotations

from collections.abc import Callable, Container
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Optional

from setterkit.base.text import wide_mark
from setterkit.check.form import form_error, mark_flaws
from setterkit.check.pieces import gap_before
from setterkit.check.records import ACCEPTED, CheckResult, OutputFlaw
from setterkit.check.rereading import rereadings, unless_unreadable
from setterkit.check.rules import Rules
from setterkit.check.source import Source, Text, open_text, same_length, wide_fault


@dataclass(frozen=True)
class Task:
    rules: Rules
    output: Source
    answer: Source
    integer_tokens: Container[int] | None = None  # the numbers, from 0, of those that get no tolerance
    fast: bool = False  # NumPy may be used
    words: Callable[[CheckResult, Text, Text], CheckResult] = lambda result, output, answer: result


Mode = Callable[[Task], CheckResult]
FindWrong = Callable[[Task, Text, Text], Optional[CheckResult]]  # noqa: UP045
FindFlaws = Callable[[Text, Text, int, frozenset[str]], list[OutputFlaw]]


def same_start(output: Text, answer: Text) -> int | None:
    """How many bytes, up to a token's end, are the same in both; None if all are."""
    same = same_length(output, answer)
    if same == output.end - output.start == answer.end - answer.start:
        return None
    return gap_before(output, output.start + same) - output.start


def compare_texts(task: Task, find_wrong: FindWrong, find_flaws: FindFlaws | None = None) -> CheckResult:
    """A wrong token is `WA`. Only where there is none, a flaw of whitespace is `PE`."""

    def by_form(output: Text, answer: Text) -> CheckResult:
        flaws = mark_flaws(output, answer, task.rules)
        if find_flaws and (skip := same_start(output, answer)) is not None:
            flaws += find_flaws(output, answer, skip, task.rules.allow)
        return task.words(form_error(flaws, output, answer), output, answer) if flaws else ACCEPTED

    same = isinstance(task.output, bytes) and task.output == task.answer and not wide_mark(task.output)
    if same and task.rules.mode != "floats":  # there an answer can be at fault, by a NaN
        return ACCEPTED
    with ExitStack() as stack:
        output, answer = open_text(task.output, stack), open_text(task.answer, stack)
        if wide := wide_fault(output, answer):
            return wide
        if (wrong := find_wrong(task, output, answer)) is None:
            return by_form(output, answer)
        furthest = wrong, output, answer
        for reread in rereadings(wrong, output, answer, stack):
            if (later := find_wrong(task, *reread)) is None:
                result = by_form(*reread)
                if result.code == "odd-space":  # the text that was read no longer shows it
                    return replace(wrong, verdict="PE", code=result.code, message=result.message)
                return result
            furthest = max(furthest, (later, *reread), key=lambda one: (one[0].line or 0, one[0].column or 0))
        return task.words(unless_unreadable(furthest[0]), *furthest[1:])
