"""Rearranging expressions: enough algebra to solve a condition for the value that is read last."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import lcm

from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Part, Position, Ref, fields_in
from setterkit.model.format import Format
from setterkit.model.intervals import Interval, Intervals
from setterkit.model.linear import Linear, added, build, linear, scale, split
from setterkit.model.rewrite import ONE, ZERO, any_of, op
from setterkit.model.scalar import COMPARISONS, Number

Clause = list[Expr]  # at least one of these holds

_OPPOSITE = {"<": ">=", "<=": ">", "==": "!=", "!=": "==", ">": "<=", ">=": "<"}
_MAX_CLAUSES = 16


def denominator(expr: Expr) -> int:
    """A number whose product with the expression is always whole."""
    if isinstance(expr, Const):
        return 1 if isinstance(expr.value, str) else expr.value.denominator
    if isinstance(expr, Aggregate):
        return lcm(*(denominator(part.args[0]) for part in expr.parts))
    if not isinstance(expr, Op) or expr.name not in ("+", "-", "*", "^", "%", "neg", "abs", "min", "max"):
        return 1
    first, last = denominator(expr.args[0]), expr.args[-1]
    if expr.name == "^":
        return int(first ** int(last.value)) if isinstance(last, Const) else 1
    return first * denominator(last) if expr.name == "*" else lcm(first, denominator(last))


class _Spans(Intervals):
    """Also knows that squares are not negative, and `facts` such as that `r - l` is at least 0."""

    def __init__(self, algebra: Algebra) -> None:
        super().__init__(algebra.format, algebra.counts)
        self.algebra = algebra
        self.facts: dict[frozenset[tuple[Expr, Number]], Number] = {}

    def learn(self, slack: Expr) -> None:
        """That this is never negative."""
        form = self.algebra.linear(slack)
        constant = form.pop(ONE, 0)
        if len(form) > 1:
            self.facts[frozenset(form.items())] = -constant

    def of(self, expr: Expr) -> Interval:
        low, high = super().of(expr)
        if self.facts and isinstance(expr, Op) and expr.name in ("+", "-"):
            form = self.algebra.linear(expr)
            constant = form.pop(ONE, 0)
            if (least := self.facts.get(frozenset(form.items()))) is not None:
                low = least + constant if low is None else max(low, least + constant)
            if (least := self.facts.get(frozenset(scale(form, -1).items()))) is not None:
                high = constant - least if high is None else min(high, constant - least)
        if isinstance(expr, Op) and len(expr.args) == 2:
            base, other = expr.args
            even = isinstance(other, Const) and isinstance(other.value, int) and other.value % 2 == 0
            if (expr.name == "*" and base == other) or (expr.name == "^" and even):
                return max(low or 0, 0), high
        return low, high


class Algebra:
    """Works on expressions whose numbers are all integer fields. `counts` gives each scope's rows."""

    def __init__(self, fmt: Format, counts: Mapping[int, Expr]) -> None:
        self.format = fmt
        self.counts = counts
        self.home = fmt.home
        self.spans = _Spans(self)

    def span(self, expr: Expr) -> Interval:
        return self.spans.of(expr)

    def sign(self, expr: Expr) -> int | None:
        """1 if the value is never negative, -1 if it is never positive."""
        low, high = self.span(expr)
        return 1 if low is not None and low >= 0 else -1 if high is not None and high <= 0 else None

    def linear(self, expr: Expr) -> Linear:
        return linear(expr, self._expanded)

    def _expanded(self, term: Expr) -> Linear:
        if not isinstance(term, Aggregate) or term.name not in ("sum", "len"):
            return {term: 1}
        items = [(part.scope, part.args[0] if term.name == "sum" else ONE) for part in term.parts]
        return added(*(self.total(term.within, scope, item) for scope, item in items))

    def tidy(self, expr: Expr) -> Expr:
        return build(self.linear(expr))

    def total(self, within: int, scope: int, item: Expr) -> Linear:
        """The sum of `item` over the rows of `scope`. What is the same in each row is multiplied instead."""
        form = self.linear(item)
        if scope == within:
            return form
        own = {term: value for term, value in form.items() if self.home(term) == scope}
        sums: Linear = {
            Aggregate("sum", within, (Part(scope, (term,)),)): value for term, value in own.items()
        }
        rest = build({term: value for term, value in form.items() if term not in own})
        if rest == ZERO:
            return sums
        return added(
            sums, self.total(within, self.format.scopes[scope].parent, op("*", self.counts[scope], rest))
        )

    def direction(self, expr: Expr, field: int) -> int | None:
        """1 if the value never falls as the field rises, -1 if it never rises, 0 if it is unaffected."""
        if field not in fields_in(expr):
            return 0
        if isinstance(expr, Aggregate) and expr.name == "sum":
            return _agreed(self.direction(part.args[0], field) for part in expr.parts)
        if not isinstance(expr, Op):
            return 1 if isinstance(expr, Ref) else None
        a, b = expr.args[0], expr.args[-1]
        da, db = self.direction(a, field), self.direction(b, field)
        if expr.name in ("+", "min", "max", "-"):
            return _agreed((da, _times(db, -1 if expr.name == "-" else 1)))
        if expr.name in ("neg", "abs"):
            return _times(da, -1 if expr.name == "neg" else self.sign(a))
        if expr.name == "*":
            return _agreed((_times(da, self.sign(b)), _times(db, self.sign(a))))
        if expr.name == "//" and (self.span(b)[0] or 0) > 0:
            return _agreed((da, _times(_times(db, -1), self.sign(a))))
        if expr.name == "^" and self.sign(a) == 1 and (db == 0 or (self.span(a)[0] or 0) >= 1):
            return _agreed((da, db))
        return None

    def split(self, expr: Expr, field: int) -> tuple[Expr, Expr] | None:
        return split(expr, Ref(field), self._expanded)

    def clauses(self, test: Expr, wanted: bool = True) -> list[Clause]:
        """The test, or its denial, as clauses that must all hold. A comparison of numbers becomes `g >= 0`,
        `g == 0` or `g != 0`. What the declared ranges already decide is left out.
        """
        if isinstance(test, Const):
            return [] if bool(test.value) == wanted else [[]]
        if isinstance(test, Op) and test.name == "not":
            return self.clauses(test.args[0], not wanted)
        if isinstance(test, Op) and test.name in ("and", "or"):
            a, b = (self.clauses(arg, wanted) for arg in test.args)
            if (test.name == "and") == wanted:
                return a + b
            if len(a) * len(b) <= _MAX_CLAUSES:
                return [list(dict.fromkeys(x + y)) for x, y in product(a, b)]
        if isinstance(test, Op) and test.name in COMPARISONS:
            name = test.name if wanted else _OPPOSITE[test.name]
            if self.format.is_text(test.args[0]):
                return [[Op(name, test.args)]]
            form = scale(self.linear(Op("-", test.args)), -1 if name in ("<", "<=") else 1)
            if name in ("<", ">"):
                form = added(form, {ONE: -Fraction(1, denominator(build(form)))})
            found, absent = (
                self._compared(name if name in ("==", "!=") else ">=", form),
                self.clauses(self._absent(test)),
            )
            return [list(dict.fromkeys(x + y)) for x, y in product(found, absent)]
        return [[test if wanted else Op("not", (test,))]]

    def _absent(self, expr: Expr) -> Expr:
        """Whether the value is missing, which makes a comparison hold."""
        if isinstance(expr, Aggregate) and expr.name in ("min", "max", "first", "last"):
            return op("<", replace(expr, name="len"), 1)
        if isinstance(expr, Element):
            counts = [self.counts[scope.id] for scope in self.format.indexed(expr)]
            if expr.row is not None and self.home(counts[1]) > self.format.indexed(expr)[0].parent:
                return ZERO  # the other row's length cannot be said here; the rule stays a check
            return any_of(
                op("or", op("<", at, 0), op(">=", at, count))
                for at, count in zip(expr.indices, counts, strict=True)
                if not (isinstance(at, Position) and self.counts[at.scope] == count)
            )
        return (
            any_of(map(self._absent, expr.args))
            if isinstance(expr, Op) and expr.name not in ("and", "or")
            else ZERO
        )

    def _compared(self, name: str, form: Linear) -> list[Clause]:
        expr = build(scale(form, lcm(*(value.denominator for value in form.values()))))
        low, high = self.span(expr)
        above, below = low is not None and low > 0, high is not None and high < 0
        if name != ">=" and (above or below or low == high == 0):
            return [] if (above or below) == (name == "!=") else [[]]
        if name == ">=" and (above or below or low == 0):
            return [[]] if below else []
        for term, value in form.items() if name == ">=" else ():
            if (
                isinstance(term, Op)
                and term.name in (("min",) if value > 0 else ("max", "abs"))
                and len(form) < 8
            ):
                cases = term.args if term.name != "abs" else (term.args[0], op("neg", term.args[0]))
                forms = (added(form, {term: -value}, scale(self.linear(case), value)) for case in cases)
                return [clause for each in forms for clause in self._compared(name, each)]
        return [[Op(name, (expr, ZERO))]]


def _times(a: int | None, b: int | None) -> int | None:
    return 0 if 0 in (a, b) else None if a is None or b is None else a * b


def _agreed(directions: Iterable[int | None]) -> int | None:
    found = set(directions) - {0}
    return 0 if not found else found.pop() if len(found) == 1 else None
