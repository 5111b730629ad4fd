"""Tokens compared as numbers within a tolerance, in exact arithmetic."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Optional

from setterkit.check.compare import Task, compare_texts, same_start
from setterkit.check.modes.tokens import Difference, explain
from setterkit.check.pieces import blocks_of, in_step, pieces, token_start
from setterkit.check.places import excerpt, place, quoted
from setterkit.check.records import CheckResult
from setterkit.check.rules import Rules
from setterkit.check.source import Text

FAST_FLOATS = 1 << 18  # bytes below which the plain way is done before NumPy has loaded

PLAIN = re.compile(rb"-?(?:\d+(?:\.\d*)?|\.\d+)")
# The exponent is short, since an exact difference has as many digits as the exponent says.
SCIENTIFIC = re.compile(rb"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,4})?")
_NAN = re.compile(rb"(?<!\S)[-+]?(?:nan(?:\(\w{0,20}\))?|1\.#(?:ind|qnan)0{0,20})(?!\S)", re.IGNORECASE)

Objection = tuple[str, str, tuple[str, ...]]  # code, the end of the message, options that would allow it
Judge = Callable[[bytes, bytes, int], Optional[Objection]]  # noqa: UP045  # found, expected, the token's number


def compare_floats(task: Task) -> CheckResult:
    return compare_texts(task, _wrong_number)


def _wrong_number(task: Task, output: Text, answer: Text) -> CheckResult | None:
    if (at := first_nan(answer)) is not None:
        line, column = place(answer, at)
        message = f"the answer holds {quoted(answer, at)}, which no output can match"
        shown = excerpt(answer, at, line)
        return CheckResult("FAIL", message, line, column, code="invalid-answer", found=shown, file="answer")
    if same_start(output, answer) is None:
        return None
    judge, passed = number_judge(task.rules, task.integer_tokens), (0, 0, 0)
    if task.fast and answer.end > FAST_FLOATS:
        from setterkit.check.modes.fast.floats import pass_over

        passed = pass_over(output, answer, task.rules, judge, task.integer_tokens)
    difference = first_difference(output, answer, judge, task.rules, passed)
    return explain(difference, output, answer) if difference else None


def number_judge(rules: Rules, integer_tokens: Container[int] | None) -> Judge:
    """Judges two tokens that are not the same text."""
    exact = Context(prec=MAX_PREC, Emax=MAX_EMAX, Emin=MIN_EMIN)
    syntax = SCIENTIFIC if "scientific" in rules.allow else PLAIN

    def within(error: Decimal, tolerance: Fraction | None, scale: Decimal) -> bool:
        if tolerance is None:
            return False
        return exact.multiply(error, tolerance.denominator) <= exact.multiply(scale, tolerance.numerator)

    def judge(found: bytes, expected: bytes, number: int) -> Objection | None:
        if not SCIENTIFIC.fullmatch(expected):
            return "wrong-token", "", ()
        if not SCIENTIFIC.fullmatch(found):
            comma = PLAIN.fullmatch(found.replace(b",", b"."))
            detail = (
                ": write a decimal point, not a comma" if comma else ", which is not a plain decimal number"
            )
            return "not-a-number", detail, ()
        wanted = Decimal(expected.decode())
        error = exact.subtract(Decimal(found.decode()), wanted).copy_abs()
        if not (
            within(error, rules.absolute, Decimal(1)) or within(error, rules.relative, wanted.copy_abs())
        ):
            return "out-of-tolerance", f": off by {error:.3g}, and {_tolerance_text(rules)}", ()
        if integer_tokens is not None and b"." not in expected and number in integer_tokens:
            return "wrong-token", ": this value is an integer, so no tolerance applies", ()
        if not syntax.fullmatch(found):
            detail = ", which is not a plain decimal number"
            return "not-a-number", detail, ("scientific",)
        return None

    return judge


def _tolerance_text(rules: Rules) -> str:
    kinds = ("absolute", rules.absolute), ("relative", rules.relative)
    if rules.absolute is not None and rules.absolute == rules.relative:
        return f"the tolerance is {float(rules.absolute):g}, absolute or relative"
    return "the tolerance is " + " or ".join(f"{float(v):g} {kind}" for kind, v in kinds if v is not None)


def first_difference(
    output: Text, answer: Text, judge: Judge, rules: Rules, passed: tuple[int, int, int] = (0, 0, 0)
) -> Difference | None:
    """`passed`: places in the output and the answer before which all is well, and the tokens before them."""
    at, wanted, before = passed
    sides = pieces(blocks_of(output, at, rules)), pieces(blocks_of(answer, wanted, rules))

    def places(number: int) -> tuple[int, int]:
        return token_start(output, number, at), token_start(answer, number, wanted)

    for first, found, expected in in_step(*sides):
        if not (found and expected):
            return Difference(*places(first))
        if found != expected:
            for number, (one, other) in enumerate(zip(found, expected), first):  # noqa: B905
                if one != other and (objection := judge(one, other, before + number)):
                    code, detail, allow = objection
                    return Difference(*places(number), code, detail, allow)
    return None


def first_nan(text: Text) -> int | None:
    """Where a token stands that C, Java or Python prints for "not a number"."""
    at = text.start
    for block in text.blocks():
        if b"n" in block or b"N" in block:
            start = max(at - 40, text.start)
            around = text.read(start, at + len(block) + 40)
            for found in _NAN.finditer(around) if b"nan" in around.lower() or b"#" in around else ():
                if at - 32 < start + found.start() < at + len(block):
                    return start + found.start()
        at += len(block)
    return None
