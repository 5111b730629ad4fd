"""Draws one integer column: its bounds, its family, the demands on the whole of it, then repairs row by
row.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from math import gcd
from typing import Any

import numpy as np

from setterkit.columns.chance import Bound
from setterkit.columns.evaluate import evaluate
from setterkit.columns.groups import (
    Mask,
    clip,
    column,
    compact,
    highest,
    lowest,
    plus,
    quotient,
    times,
    where,
)
from setterkit.columns.vector import texts
from setterkit.generate.analyse.demands import Demands, Shape
from setterkit.generate.analyse.restate import Rule
from setterkit.generate.draw.first_values import beside, first_values, scale_of, size_values
from setterkit.generate.draw.members import members_at
from setterkit.generate.draw.repair.column import repair_column
from setterkit.generate.draw.repair.distinct.rows import redraw_rows
from setterkit.generate.draw.repair.figures import build_figure
from setterkit.generate.draw.repair.ranges import repair_ranges
from setterkit.generate.draw.repair.tuples import repair_tuples
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.work import Work
from setterkit.generate.families.sequences import Slots, fill
from setterkit.model.expr import Aggregate, rule_of
from setterkit.model.table import Ints

_MOVES = 4  # repairs of one column, after which distinct rows are drawn again whole


def tries_for(rows: int) -> int:
    """How often to repair a column. A prime near 1e18 is about 40 steps from the one before."""
    return max(12, min(200, 4_000_000 // max(rows, 1)))


def broken(work: Work, checks: list[Rule]) -> list[tuple[Rule, Any]]:
    """The rules that fail, each with the rows in which it does."""
    found = [(rule, np.logical_not(work.truth(rule.test, rule.scope))) for rule in checks]
    return [_repeats(work, rule) or (rule, rows) for rule, rows in found if np.any(rows)]


def _repeats(work: Work, rule: Rule) -> tuple[Rule, Any] | None:
    """Of a `distinct` that fails, only the rows that repeat an earlier one are at fault."""
    test = rule.test
    if not isinstance(test, Aggregate) or not (test.rule and test.rule.only_apart) or len(test.parts) > 1:
        return None
    scope, args = test.parts[0].scope, test.parts[0].args
    groups = work.groups(scope, test.within)
    keys = np.zeros(groups.size, dtype=np.int64)
    for arg in args:
        ranks = np.unique(texts(evaluate(work.table, arg, scope).values), return_inverse=True)[1]
        keys = np.unique(keys * groups.size + ranks, return_inverse=True)[1]
    return Rule(scope, test, rule.origin), groups.repeats(keys)


def _others(demands: Demands, shape: Shape) -> bool:
    return any(other != shape and not other.rule.of_points for other in demands.shapes)


def _redrawn_whole(
    work: Work, field: int, demands: Demands, checks: list[Rule], faults: list[tuple[Rule, Any]]
) -> bool:
    """Draws the bad rows again as whole tuples, if `distinct(x, y)` is the only rule between rows."""
    scope, shape = work.format.fields[field].scope, next(iter(demands.shapes), None)
    if shape is None or not shape.rule.only_apart or len(shape.parts) > 1 or len(shape.parts[0]) < 2:
        return False
    fields, every = shape.parts[0], work.blueprint.demands
    if demands is not every[field] or any(own not in work.spaces for own in fields):
        return False
    if any(every[own].totals or every[own].varieties or _others(every[own], shape) for own in fields):
        return False
    if any(rule.scope != scope for rule, _ in faults):
        return False

    def bad_rows(repeats: bool) -> Mask:
        rules = [rule for rule in checks if repeats or rule.scope == scope]
        masks = [work.spread(failing, rule.scope, scope) for rule, failing in broken(work, rules)]
        found: Mask = np.logical_or.reduce([np.zeros(work.rows(scope), dtype=bool), *masks])
        return found

    redraw_rows(work, shape, bad_rows)
    return True


def draw_integers(work: Work, field: int, demands: Demands) -> None:
    scope = work.format.fields[field].scope
    rows = work.rows(scope)
    if not rows:
        return work.put(field, 0)
    work.spaces[field] = space = space_of(work, field, demands)
    scale = scale_of(work, field)
    if field in work.presets:
        numbers = space.numbers(work.presets[field])
        if not highest(space.low) <= lowest(numbers) <= highest(numbers) <= lowest(space.high):
            numbers = clip(numbers, space.low, space.high)
        numbers = column(numbers, rows)
    else:
        numbers = (
            first_values(work, field, space) if scale is None else size_values(work, field, space, scale)
        )
    if demands.lenders and not demands.source:  # so that the question has both answers
        lent = _lent(work, field, demands, numbers)
        numbers = column(where(work.rng.chances(work.rng.choice((0.1, 0.5, 1)), rows), lent, numbers), rows)
    if scale is not None and work.balanced:
        demands = replace(demands, totals=[*work.blueprint.balance.demands[field].totals, *demands.totals])
    checks, faults = [*demands.checks, *demands.remembering], []
    way = -1 if np.all(numbers == space.high) else 1
    partners = {
        own: work.integers(own)
        for s in demands.shapes
        for part in s.parts
        for own in part
        if own in work.spaces and own != field
    }
    checks += [rule for own in partners for rule in work.blueprint.demands[own].checks]
    # A figure is built last, so the points that it may fall back on meet all the other rules.
    figures = [shape for shape in demands.shapes if shape.rule.of_points]
    every, checks = (
        checks,
        [rule for rule in checks if not any(rule_of(rule.test) == f.rule for f in figures)],
    )
    stuck, choices = 0, highest(plus(space.high, -space.low))
    for attempt in range(min(tries_for(rows), 2 + 12 * choices)):
        for own, values in partners.items():  # this field's bounds were found from these
            work.put(own, values)
        numbers = repair_column(
            work,
            field,
            demands,
            numbers,
            partial(_proposal, work, field, demands, numbers),
            scale == "full",
        )
        work.put(field, space.values(numbers))
        for shape in demands.shapes:
            if shape.ends:
                repair_ranges(work, shape)
            elif shape.parts != ((field,),) and shape not in figures:
                repair_tuples(work, shape, stable=shape.rule.of_edges and field in work.presets)
        work.derive(work.blueprint.shown[field])
        if not (faults := broken(work, checks)):
            break
        bad = np.logical_or.reduce([work.spread(failing, rule.scope, scope) for rule, failing in faults])
        if attempt == _MOVES and _redrawn_whole(work, field, demands, checks, faults):
            faults = broken(work, checks)
            break
        whole = all(rule.scope != scope for rule, _ in faults)
        if (stuck := stuck + whole) > (20 if rows < 2000 else 4):
            break
        if whole and attempt % 2:  # a rule on a whole column, which other patterns may suit
            others = (
                first_values(work, field, space) if scale is None else size_values(work, field, space, scale)
            )
        elif (
            (demands.prime and attempt % 16 != 15) or (scale is not None and attempt < 24) or attempt % 4 == 0
        ):
            others = plus(numbers, way)
            others = where(others > space.high, space.low, where(others < space.low, space.high, others))
        else:
            others = _proposal(work, field, demands, numbers, attempt)
        numbers = column(where(bad, others, numbers), rows)
    if figures:
        faults = build_figure(work, figures, partial(broken, work, every))
    for rule, failing in faults:
        work.fail(rule.scope, failing, rule.origin)
    return None


def _lent(work: Work, field: int, demands: Demands, numbers: Ints) -> Bound:
    space = work.spaces[field]
    values, at = members_at(work, work.format.fields[field].scope, work.rng.choice(demands.lenders))
    return clip(space.numbers(values[at]), space.low, space.high) if len(values) else numbers


def _proposal(work: Work, field: int, demands: Demands, numbers: Ints, attempt: int) -> Bound:
    """Other values for all rows: at a hint, nearer to zero, at a bound, or anywhere."""
    rng, space, scope = work.rng, work.spaces[field], work.format.fields[field].scope
    rows = len(numbers)
    if demands.lenders and rng.chance(0.5):
        return _lent(work, field, demands, numbers)
    kind = rng.choice(
        ("uniform", "uniform", "log", "ends", "smaller", "related", *["hint"] * 4 * bool(demands.hints))
    )
    if kind == "smaller":
        return clip(quotient(times(numbers, rng.integers(0, 15, rows)), 16), space.low, space.high)
    if kind != "hint":
        others = beside(work, field, space) if kind == "related" else ()
        return fill(Slots(rng, work.siblings(scope), space.low, space.high, None, others), kind)
    hint = column(work.number(rng.choice(demands.hints), scope), rows)
    if rng.chance(0.5 if demands.divides else 0):
        smooth = 720720 * 323 if attempt % 2 else rng.spreads(1000, rows) + 1
        part = np.gcd(hint, smooth) if hint.dtype != object else np.frompyfunc(gcd, 2, 1)(hint, smooth)
        part = np.gcd(compact(part), rng.integers(1, 10**6, rows))
        hint = where(rng.chances(0.5, rows), part, quotient(hint, part))
    else:
        hint = plus(hint, rng.integers(-1, 1, rows) * rng.chances(0.5, rows))
    return clip(space.numbers(hint), space.low, space.high)
