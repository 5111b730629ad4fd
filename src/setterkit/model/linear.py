"""An expression as a *linear form*: a sum of terms, each times a constant.

A term is whatever cannot be taken apart: a value, a product of two, a call of a function.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from setterkit.model.expr import Const, Expr, Op, Ref, fields_in, walk
from setterkit.model.rewrite import ONE, ZERO, number, op, substitute
from setterkit.model.scalar import Number

Linear = dict[Expr, Number]  # each term's coefficient; the constant is that of ONE
Expand = Callable[[Expr], Linear]
_RING = ("+", "-", "neg", "*")
_NO_POLYNOMIAL = 99


def scale(form: Linear, factor: Number) -> Linear:
    return {term: value * factor for term, value in form.items()} if factor else {}


def added(*forms: Linear) -> Linear:
    total: Linear = {}
    for form in forms:
        for term, value in form.items():
            total[term] = total.get(term, 0) + value
    return {term: value for term, value in total.items() if value}


def build(form: Linear) -> Expr:
    """Equal forms give equal expressions."""
    expr: Expr | None = None
    for term in sorted(form, key=lambda term: (form[term] < 0, term == ONE, repr(term))):
        size: Number = form[term] if expr is None else max(form[term], -form[term])
        part = term if size == 1 else op("*", term, number(size))
        expr = part if expr is None else Op("+" if form[term] > 0 else "-", (expr, part))
    return expr or ZERO


def _alone(term: Expr) -> Linear:
    return {term: 1}


def linear(expr: Expr, expand: Expand = _alone) -> Linear:
    """`expand` gives the form of each part that is not arithmetic, for a caller that can take sums apart."""
    if isinstance(expr, Const) and not isinstance(expr.value, str):
        return scale({ONE: 1}, expr.value)
    if not isinstance(expr, Op) or expr.name not in _RING:
        return expand(expr)
    a, b = linear(expr.args[0], expand), linear(expr.args[-1], expand) if len(expr.args) > 1 else {}
    if expr.name != "*":
        return scale(a, -1) if expr.name == "neg" else added(a, scale(b, 1 if expr.name == "+" else -1))
    for factor, other in ((a, b), (b, a)):
        if factor.keys() <= {ONE}:
            return scale(other, factor.get(ONE, 0))
    size_a, size_b = (next(iter(form.values())) if len(form) == 1 else 1 for form in (a, b))
    factors = build(scale(a, 1 / Fraction(size_a))), build(scale(b, 1 / Fraction(size_b)))
    return {Op("*", factors): size_a * size_b}


def degree(expr: Expr, unit: Expr) -> int:
    """Of the expression as a polynomial in `unit`; large if it is not one."""
    if expr == unit or not (unit.field in fields_in(expr) if isinstance(unit, Ref) else unit in walk(expr)):
        return int(expr == unit)
    if not isinstance(expr, Op) or expr.name not in _RING:
        return _NO_POLYNOMIAL
    degrees = [degree(arg, unit) for arg in expr.args]
    return sum(degrees) if expr.name == "*" else max(degrees)


def split(expr: Expr, unit: Expr, expand: Expand = _alone) -> tuple[Expr, Expr] | None:
    """The slope and the rest, if the expression is `slope * unit + rest`."""
    if degree(expr, unit) != 1:
        return None
    rest, at_one = (linear(substitute(expr, {unit: value}), expand) for value in (ZERO, ONE))
    return build(added(at_one, scale(rest, -1))), build(rest)


def slope(expr: Expr, unit: Expr) -> Expr | None:
    """How much the expression grows when `unit` grows by one, if it is linear in it."""
    parts = split(expr, unit)
    return parts and parts[0]


def offset(expr: Expr, unit: Expr = ZERO) -> int | None:
    """The integer `c`, if the expression is `unit + c`."""
    form = linear(Op("-", (expr, unit)))
    constant = form.pop(ONE, 0)
    return None if form or constant.denominator > 1 else int(constant)
