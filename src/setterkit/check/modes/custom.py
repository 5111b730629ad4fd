"""A checker in Python: `def check(values, output, answer)`."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from setterkit.base.own_code import crash_text
from setterkit.base.visible import visible
from setterkit.check.form import mark_flaws
from setterkit.check.reader import Reader, Rejected
from setterkit.check.records import FIRST, CheckResult, Turn, checker_failed, meant, scored
from setterkit.check.rules import CheckingProgram, Rules
from setterkit.check.source import Source, Text, open_text, wide_fault
from setterkit.check.tidy import ANSWER_FORM, write_tidy
from setterkit.check.words import presentation_error


def run_function(
    function: Callable[..., object],
    path: Path,
    values: object,
    output: Source,
    answer: Source,
    rules: Rules,
    turn: Turn = FIRST,
) -> CheckResult:
    """`path` is the function's file. An output with unread tokens earns no score."""
    assert rules.program is not None
    with ExitStack() as stack:

        def tidied(text: Text, mend: frozenset[str]) -> IO[bytes]:
            file = stack.enter_context(SpooledTemporaryFile(1 << 22))
            write_tidy(text, mend, file)
            return file

        found, wanted = open_text(output, stack), open_text(answer, stack)
        if wide := wide_fault(found, wanted):
            return wide
        reader = Reader(tidied(found, rules.allow), scientific="scientific" in rules.allow, turn=turn)
        arguments = values, reader, Reader(tidied(wanted, ANSWER_FORM), "answer")
        result = called_with(function, path, rules.program, arguments, reader.end)
        flaws = mark_flaws(found, wanted, rules) if result.score else []
        return presentation_error(flaws, found, wanted) if flaws else result


def called_with(
    function: Callable[..., object],
    path: Path,
    called: CheckingProgram,
    arguments: Sequence[object],
    end: Callable[[], None],
) -> CheckResult:
    """What a checker or an interactor in Python decides. With a score, `end` holds that nothing is unread."""
    try:
        try:
            result = result_of(function(*arguments), called.full_score)
        except Rejected as ending:  # which may be `next_pass`
            result = ending.result
        if result.score:
            end()
    except Rejected as rejection:
        return rejection.result
    except (Exception, SystemExit) as error:
        return checker_failed(crash_text(error, path, f"checkers/{called.file}"))
    return result


def _number(returned: object) -> Fraction | None:
    """A float loses its rounding errors: ten tenths are the full score, neither less nor more."""
    if not isinstance(returned, (numbers.Real, Decimal)):
        return None
    try:
        number = Fraction(str(returned))
    except ValueError:  # NaN or an infinity
        return None
    return meant(number, max(1, number) / Fraction(10**12)) if isinstance(returned, float) else number


def result_of(returned: object, full_score: Fraction | None = None) -> CheckResult:
    """None or True accepts, False rejects, a number is a score; in a pair, a message follows."""
    message = ""
    if isinstance(returned, tuple) and len(returned) == 2 and isinstance(returned[1], str):
        returned, message = returned[0], visible(returned[1], 500)
    if type(returned).__module__ == "numpy" and hasattr(returned, "item"):
        returned = returned.item()
    if returned is None or isinstance(returned, bool):
        return scored(Fraction(returned is not False), message)
    full = full_score or Fraction(1)
    points = _number(returned)
    if points is not None and 0 <= points <= full:
        return scored(points / full, message, points)
    return checker_failed(
        f"the checker returned {visible(repr(returned), 60)}; "
        f"it must return None, True, False, a score from 0 to {full}, or (score, 'message')"
    )
