"""The numbers that a format limits (values, lengths, rounds, sums), and how far one input takes each."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from setterkit.columns.evaluate import ceil_of, floor_of, holds
from setterkit.model.expr import Aggregate, Const, Expr, Op, Part, Position, Ref, conjuncts, fields_in, walk
from setterkit.model.format import Array, Field, Format, Line, Repeat, Until
from setterkit.model.intervals import interval
from setterkit.model.structure import structure_of
from setterkit.model.table import Decimals, Table
from setterkit.model.words import expr_text

Number = int | Fraction


@dataclass(frozen=True)
class Gauge:
    """`value` has a number in each row of `scope`.

    `low` and `high` are the furthest it can ever go, where that is known. `floor` and `ceiling` are
    bounds that move with other values, such as the N of `1..N`. An `exact` gauge is a value or a
    length, whose very bound a test should have; a sum or a product need only come near.
    """

    label: str
    scope: int
    value: Expr
    low: Number | None = None
    high: Number | None = None
    floor: Expr | None = None
    ceiling: Expr | None = None
    step: Number = 1
    size: bool = False
    exact: bool = True


@dataclass(frozen=True)
class GaugeReading:
    least: Number
    most: Number
    at_floor: bool = False
    at_ceiling: bool = False


def magnitude(value: Number) -> Number:
    """`abs`, whose result on a union the type checker cannot follow."""
    return max(value, -value)


def gauges_of(fmt: Format) -> tuple[Gauge, ...]:
    sizes = structure_of(fmt).sizes
    gauges = [_field_gauge(fmt, field, field.id in sizes) for field in fmt.fields if field.role == "value"]
    found = [gauge for gauge in gauges if gauge] + list(_round_gauges(fmt))
    for gauge in _condition_gauges(fmt, sizes):
        same = next((k for k, old in enumerate(found) if old.value == gauge.value), None)
        if same is not None and gauge.floor is None and gauge.ceiling is None:
            found[same] = _tightened(found[same], gauge)
        else:
            found.append(gauge)
    return tuple(found)


def read_gauge(table: Table, gauge: Gauge) -> GaugeReading | None:
    """None if the input has no such number."""
    if not table.rows(gauge.scope):
        return None
    column = table.columns[gauge.value.field] if isinstance(gauge.value, Ref) else None
    least: Number
    most: Number
    if isinstance(column, Decimals):
        least, most = (Fraction(int(end(column.scaled)), 10**column.scale) for end in (np.min, np.max))
    else:
        # A missing value, such as the least of none, meets every condition: also this false one.
        known = ~holds(table, Op("<", (gauge.value, gauge.value)), gauge.scope)
        if not known.any():
            return None
        least = int(floor_of(table, gauge.value, gauge.scope)[known].min())
        most = int(ceil_of(table, gauge.value, gauge.scope)[known].max())
    if gauge.floor is None and gauge.ceiling is None:
        return GaugeReading(least, most)
    floor = gauge.floor or (None if gauge.low is None else Const(gauge.low))
    ceiling = gauge.ceiling or (None if gauge.high is None else Const(gauge.high))
    nowhere = np.zeros(table.rows(gauge.scope), dtype=bool)
    low = _within_step(table, gauge, floor, gauge.value) if floor else nowhere
    high = _within_step(table, gauge, gauge.value, ceiling) if ceiling else nowhere
    # Where both bounds meet the value had no choice, so N = 1 does not show that u = N is tested.
    return GaugeReading(least, most, bool((low & ~high).any()), bool((high & ~low).any()))


def _within_step(table: Table, gauge: Gauge, smaller: Expr, larger: Expr) -> np.ndarray:
    return holds(table, Op(">", (Op("+", (smaller, Const(gauge.step))), larger)), gauge.scope)


def _constant(fmt: Format, expr: Expr) -> Number | None:
    low, high = interval(fmt, expr)
    return low if low is not None and low == high else None


def _between(fmt: Format, label: str, scope: int, value: Expr, low: Expr, high: Expr) -> Gauge:
    return Gauge(
        label,
        scope,
        value,
        interval(fmt, low)[0],
        interval(fmt, high)[1],
        low if _constant(fmt, low) is None else None,
        high if _constant(fmt, high) is None else None,
    )


def _field_gauge(fmt: Format, field: Field, size: bool) -> Gauge | None:
    rule, value = field.rule, Ref(field.id)
    if rule.numeric:
        gauge = _between(fmt, field.label, field.scope, value, rule.low, rule.high)
        if gauge.floor is not None and rule.low == rule.high:
            return None
        step: Number | None = 1 if rule.whole else Fraction(1, rule.unit)
        if rule.choices:
            gauge = _tightened(gauge, replace(gauge, low=rule.choices[0], high=rule.choices[-1]))
        elif rule.multiple_of:
            step = _constant(fmt, rule.multiple_of)
        gauge = replace(gauge, step=magnitude(step or 1), size=size)
        return _inward(gauge, {_constant(fmt, expr) for expr in rule.excluded})
    if rule.low == rule.high or rule.words:
        return None
    label, length = f"{'digits' if rule.numeral else 'length'} of {field.label}", rule.measure(value)
    return replace(_between(fmt, label, field.scope, length, rule.low, rule.high), size=True)


def _inward(gauge: Gauge, excluded: set[Number | None]) -> Gauge:
    """Moves each end to the nearest value that the rule allows."""
    step = gauge.step
    low = None if gauge.low is None else math.ceil(Fraction(gauge.low) / step) * step
    high = None if gauge.high is None else math.floor(Fraction(gauge.high) / step) * step
    while low is not None and low in excluded:
        low += step
    while high is not None and high in excluded:
        high -= step
    return replace(gauge, low=low, high=high)


def _tightened(gauge: Gauge, other: Gauge) -> Gauge:
    lows = [low for low in (gauge.low, other.low) if low is not None]
    highs = [high for high in (gauge.high, other.high) if high is not None]
    return _inward(replace(gauge, low=max(lows, default=None), high=min(highs, default=None)), set())


def _round_gauges(fmt: Format) -> Iterator[Gauge]:
    for scope, node in fmt.nodes():
        if isinstance(node, Repeat) and isinstance(node.count, Until):
            rounds = Aggregate("len", scope, (Part(node.scope, (Position(node.scope),)),))
            label = f"rounds until {node.count.sentinel or 'the end'}"
            yield replace(_between(fmt, label, scope, rounds, node.count.fewest, node.count.most), size=True)
        for part in node.parts if isinstance(node, Line) else ():
            if isinstance(part, Array) and isinstance(part.count, Until):
                length = Aggregate("len", scope, (Part(part.scope, (Ref(part.fields[0]),)),))
                label = expr_text(fmt, length)
                yield replace(
                    _between(fmt, label, scope, length, part.count.fewest, part.count.most), size=True
                )


def _condition_gauges(fmt: Format, sizes: frozenset[int]) -> Iterator[Gauge]:
    """A gauge for each `anything <= constant` and each `name <= name`, either way round."""
    for condition in fmt.conditions:
        for test in conjuncts(condition.test) if condition.kind == "require" else ():
            if not isinstance(test, Op) or test.name not in ("<", "<=", ">", ">="):
                continue
            small, large = test.args if test.name[0] == "<" else test.args[::-1]
            if not all(_whole(fmt, side) for side in (small, large)):
                continue
            margin = int("=" not in test.name)
            low, high = _constant(fmt, small), _constant(fmt, large)
            value = small if low is None else large
            size = bool(fields_in(value) & sizes) or any(_is_length(node) for node in walk(value))
            gauge = Gauge(expr_text(fmt, value), condition.scope, value, size=size, exact=False)
            if high is not None and low is None:
                yield replace(gauge, high=math.ceil(high) - 1 if margin else math.floor(high))
            elif low is not None and high is None:
                yield replace(gauge, low=math.floor(low) + 1 if margin else math.ceil(low), size=False)
            elif low is None and isinstance(small, Ref) and isinstance(large, Ref):
                ceiling = Op("-", (large, Const(1))) if margin else large
                yield replace(gauge, ceiling=ceiling, size=False)


def _is_length(expr: Expr) -> bool:
    return isinstance(expr, Op | Aggregate) and expr.name in ("len", "digit_count")


def _all_numbers(fmt: Format, expr: Expr) -> bool:
    return all(fmt.fields[field].rule.numeric for field in fields_in(expr))


def _whole(fmt: Format, expr: Expr) -> bool:
    """Whether this side of a comparison is a number with no decimal field in it."""
    if isinstance(expr, Const):
        return not isinstance(expr.value, str)
    if any(fmt.fields[field].rule.fractional for field in fields_in(expr)):
        return False
    return _all_numbers(fmt, expr) or interval(fmt, expr) != (None, None)
