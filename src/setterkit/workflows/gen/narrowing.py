"""Finds the limits that only a validator's program holds, such as `n <= 2000` in one of its groups.

Retries would pay a process for every draw, and still stop short of such a limit. So each value in turn is
bisected over round numbers, with all else at its least. Only a sharp edge counts: a rule on the input's
structure fades out, or bites at once.
"""

from __future__ import annotations

from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from setterkit.base.errors import SpecError
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import draw
from setterkit.jury.jury import Jury
from setterkit.model.expr import Aggregate, Expr, Part, Ref
from setterkit.model.format import ROOT, Condition, Format
from setterkit.model.rewrite import op
from setterkit.validate.api import is_valid

_ROUND = sorted(
    {digits * 10**zeros for digits in range(10, 100) for zeros in range(18)}
    | {2**power - less for power in range(4, 64) for less in (0, 1)}
)


def narrowed(jury: Jury, fmt: Format) -> Format:
    """The format, with a condition for each limit found."""
    if not (programs := [hook for hook in fmt.hooks if hook.protocol]):
        return fmt
    blueprint, found = blueprint_of(fmt), []

    def accepts(scope: int, value: Expr, greatest: int) -> bool:
        most = value if scope == ROOT else Aggregate("max", ROOT, (Part(scope, (value,)),))
        wish = Condition(ROOT, op("==", most, greatest), "", 0)
        bare = replace(fmt, conditions=(*fmt.conditions, wish), hooks=())
        with suppress(SpecError):
            drawn = (draw(bare, 0, "least", family) for family in (None, "uniform", "distinct"))
            return any(each and is_valid(fmt, each.data, jury.guarantees) for each in drawn)
        return False

    for field in fmt.fields:
        if field.role == "value" and not (field.rule.fractional or field.rule.words or field.rule.choices):
            low, high = blueprint.ranges[blueprint.restated.stand_in.get(field.id, field.id)]
            measure = field.rule.measure(Ref(field.id))
            for value, least, most in ((measure, low, high), (op("neg", measure), -high, -low)):
                fits = cache(partial(accepts, field.scope, value))
                if (edges := [edge for edge in _ROUND if least < edge < most]) and not fits(most):
                    edge = edges[max(bisect_left(edges, True, key=lambda edge: not fits(edge)) - 1, 0)]
                    if fits(edge) and fits(edge - 1) and not any(map(fits, (edge + 1, edge + 2, 2 * edge))):
                        text = f"check: {programs[-1].shown}"
                        found.append(Condition(field.scope, op("<=", value, edge), text, programs[-1].line))
    return replace(fmt, conditions=(*fmt.conditions, *found)) if found else fmt
