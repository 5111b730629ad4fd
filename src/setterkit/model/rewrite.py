"""Making expressions from others. What only has constants in it is worked out on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Part
from setterkit.model.scalar import BITWISE, OPERATIONS, Number

ZERO: Expr = Const(0)
ONE: Expr = Const(1)


def number(value: Number) -> Const:
    return Const(int(value) if value.denominator == 1 else value)


def op(name: str, *args: Expr | int) -> Expr:
    """An operation, worked out if its arguments are constants."""
    exprs = tuple(Const(arg) if isinstance(arg, int) else arg for arg in args)
    values = [arg.value for arg in exprs if isinstance(arg, Const) and name != "index"]
    fractional = name in ("^", "gcd", "prime", *BITWISE) and any(
        isinstance(value, Fraction) for value in values
    )
    if len(values) == len(exprs) and not fractional and (value := OPERATIONS[name](*values)) is not None:
        return Const(value) if isinstance(value, str) else number(value)
    if name in ("and", "or") and values:
        decides = bool(values[0]) == (name == "or")
        return Const(int(name == "or")) if decides else next(e for e in exprs if not isinstance(e, Const))
    return Op(name, exprs)


def any_of(tests: Iterable[Expr]) -> Expr:
    return reduce(lambda a, b: op("or", a, b), tests, ZERO)


def all_of(tests: Iterable[Expr]) -> Expr:
    return reduce(lambda a, b: op("and", a, b), tests, ONE)


def rewrite(expr: Expr, change: Callable[[Expr], Expr | None]) -> Expr:
    """The expression with each outermost part that `change` knows replaced."""
    if (changed := change(expr)) is not None:
        return changed
    if isinstance(expr, Op):
        return op(expr.name, *(rewrite(arg, change) for arg in expr.args))
    if isinstance(expr, Element):
        return Element(expr.field, rewrite(expr.position, change), expr.row and rewrite(expr.row, change))
    if isinstance(expr, Aggregate):
        parts = (Part(part.scope, tuple(rewrite(arg, change) for arg in part.args)) for part in expr.parts)
        return replace(expr, parts=tuple(parts), given=tuple(rewrite(arg, change) for arg in expr.given))
    return expr


def substitute(expr: Expr, values: Mapping[Expr, Expr]) -> Expr:
    return rewrite(expr, values.get)
