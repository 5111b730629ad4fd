"""Bounds on an expression that hold in every valid input. They are sound, but not always tight."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Optional

from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Position, Ref, rule_of, span_of
from setterkit.model.format import Array, Entry, Format, Repeat, Until
from setterkit.model.scalar import BITWISE, COMPARISONS, MAX_BITS, OPERATIONS, ORDERS, Number

Interval = tuple[Optional[Number], Optional[Number]]  # noqa: UP045  # None where no bound is known
_UNKNOWN: Interval = (None, None)
_TRUTHS = frozenset((*COMPARISONS, *ORDERS, "and", "or", "not", "prime", "in", "all", "any"))


def interval(fmt: Format, expr: Expr) -> Interval:
    return Intervals(fmt, {scope: _count_of(block) for scope, block in fmt.blocks().items()}).of(expr)


def _count_of(block: Repeat | Array | Entry) -> Expr | Until | None:
    return None if isinstance(block, Entry) else block.count


class Intervals:
    """For many questions about one format. `counts` has each scope's count; None for an entry."""

    def __init__(self, fmt: Format, counts: Mapping[int, Expr | Until | None]) -> None:
        self.format = fmt
        self.counts = counts
        self.known: dict[int, Interval] = {}

    def rows(self, scope: int) -> Interval:
        """Of a scope, under one parent row."""
        count = self.counts[scope]
        if count is None:
            return 0, 1
        low, high = self._span(count.fewest, count.most) if isinstance(count, Until) else self.of(count)
        return max(low or 0, 0), None if high is None else max(high, 0)

    def field(self, number: int) -> Interval:
        """Of a number's value, or of a string's length."""
        if number not in self.known:
            rule = self.format.fields[number].rule
            is_counter = self.format.fields[number].role == "counter"
            low, high = _UNKNOWN if is_counter else self._span(rule.low, rule.high)
            low = low if rule.numeric else max(low or 0, 0)
            if not rule.fractional:
                low, high = (
                    None if low is None else math.ceil(low),
                    None if high is None else math.floor(high),
                )
            self.known[number] = low, high
        return self.known[number]

    def _span(self, low: Expr, high: Expr) -> Interval:
        return self.of(low)[0], self.of(high)[1]

    def of(self, expr: Expr) -> Interval:
        if isinstance(expr, Const):
            return _UNKNOWN if isinstance(expr.value, str) else (expr.value, expr.value)
        if isinstance(expr, (Ref, Element)):
            return self.field(expr.field) if self.format.fields[expr.field].rule.numeric else _UNKNOWN
        if isinstance(expr, Position):
            most = self.rows(expr.scope)[1]
            return 0, None if most is None else max(most - 1, 0)
        if expr.name in _TRUTHS or rule_of(expr):
            return 0, 1
        low, high = self._aggregate(expr) if isinstance(expr, Aggregate) else self._op(expr)
        return _modest(low), _modest(high)

    def _op(self, expr: Op) -> Interval:
        first = expr.args[0]
        if expr.name == "index":
            return self._span(*expr.args[1:3])
        if expr.name == "total":
            return _combine("*", (0, self.of(span_of(first)[2])[1]), self.of(expr.args[1]))
        if expr.name in ("len", "digit_count", "count", "count_distinct", "int"):
            if not isinstance(first, (Ref, Element)):
                return (None if expr.name == "int" else 0), None
            shortest, longest = self.field(first.field)
            if expr.name == "int":
                top = None if longest is None else OPERATIONS["^"](10, max(int(longest), 0))
                return _UNKNOWN if top is None else (1 - top, top - 1)
            return (shortest if expr.name in ("len", "digit_count") else 0), longest
        if expr.name in ("char", "compare_digits"):
            return _UNKNOWN if expr.name == "char" else (-1, 1)
        return _combine(expr.name, self.of(first), self.of(expr.args[-1]) if len(expr.args) > 1 else _UNKNOWN)

    def _aggregate(self, expr: Aggregate) -> Interval:
        if expr.rule:
            return 0, None
        total: Interval = (0, 0)
        values = [self.of(part.args[0]) for part in expr.parts]
        if expr.name in ("min", "max", "first", "last"):
            return _extreme(min, [low for low, _ in values]), _extreme(max, [high for _, high in values])
        for part, value in zip(expr.parts, values):  # noqa: B905
            rows: Interval = (1, 1)
            for scope in self.format.path(part.scope)[len(self.format.path(expr.within)) :]:
                rows = _combine("*", rows, self.rows(scope))
            if not all(isinstance(arg, Ref) for arg in part.args):  # an item that is missing is left out
                rows = 0, rows[1]
            total = _combine("+", total, _combine("*", rows, value) if expr.name == "sum" else rows)
        return (min(total[0] or 0, 1), total[1]) if expr.name == "count_distinct" else total


def _modest(bound: Number | None) -> Number | None:
    """Forgets a bound so large that working with it would be slow."""
    if bound is None or max(abs(bound.numerator), bound.denominator).bit_length() > MAX_BITS:
        return None
    return bound


def _extreme(pick: object, bounds: list[Number | None]) -> Number | None:
    known = [bound for bound in bounds if bound is not None]
    return None if len(known) < len(bounds) else min(known) if pick is min else max(known)


def _bitwise(name: str, *sides: Interval) -> Interval:
    tops = [int(high) for low, high in sides if low is not None and low >= 0 and high is not None]
    if name == "popcount":
        return (int((sides[0][0] or 0) > 0), (tops[0] + 1).bit_length() - 1) if tops else (0, None)
    if name == "&":
        return (0, min(tops)) if tops else _UNKNOWN
    return (0, (1 << max(tops).bit_length()) - 1) if len(tops) == 2 else _UNKNOWN


def _combine(name: str, a: Interval, b: Interval) -> Interval:
    (a0, a1), (b0, b1) = a, b
    if name == "neg":
        return None if a1 is None else -a1, None if a0 is None else -a0
    if name == "+":
        return None if a0 is None or b0 is None else a0 + b0, None if a1 is None or b1 is None else a1 + b1
    if name == "-":
        return _combine("+", a, _combine("neg", b, _UNKNOWN))
    if name == "min":
        return _extreme(min, [a0, b0]), min((x for x in (a1, b1) if x is not None), default=None)
    if name == "max":
        return max((x for x in (a0, b0) if x is not None), default=None), _extreme(max, [a1, b1])
    if name == "abs":
        low, high = _combine("max", a, _combine("neg", a, _UNKNOWN))
        return max(low or 0, 0), high
    if name in BITWISE:
        return _bitwise(name, a, b)
    if name == "gcd":
        return 0, _combine("max", _combine("abs", a, a), _combine("abs", b, b))[1]
    if name == "%" and b0 is not None and b0 > 0:
        return 0, b1
    if a0 is None or a1 is None or b0 is None or b1 is None:
        positive = a0 is not None and b0 is not None and a0 >= 0 and b0 >= 0
        return (0 if positive else None), None
    if name == "*" or (name == "//" and (b0 > 0 or b1 < 0)):
        corners = [OPERATIONS[name](x, y) for x in (a0, a1) for y in (b0, b1)]
        return min(corners), max(corners)
    if name == "^" and b1 >= 0:
        top = OPERATIONS["^"](max(-a0, a1, 1), int(b1))
        if top is not None:
            return (OPERATIONS["^"](a0, max(int(b0), 0)) if a0 >= 1 else 0 if a0 >= 0 else -top), top
    return _UNKNOWN
