"""An expression with its type, and the errors that steer the search for its scope."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from setterkit.loader.parse import ExprError
from setterkit.model.expr import Const, Expr
from setterkit.model.format import Field
from setterkit.model.kind import Sort
from setterkit.model.scalar import digits_of

T = TypeVar("T")


@dataclass(frozen=True)
class Typed:
    expr: Expr
    kind: Sort


def typed(expr: Expr, field: Field) -> Typed:
    return Typed(expr, field.rule.sort)


def digits_of_constant(value: Typed) -> Const | None:
    """An integer constant's digits."""
    expr = value.expr
    return Const(digits_of(expr.value)) if isinstance(expr, Const) and isinstance(expr.value, int) else None


def attempts(scopes: Sequence[int], attempt: Callable[[int], T]) -> dict[int, T]:
    """The results in the scopes where the attempt works. If none does, the most telling error."""
    results, errors = {}, []
    for scope in dict.fromkeys(scopes):
        try:
            results[scope] = attempt(scope)
        except TooCostly:
            raise
        except ExprError as error:
            errors.append(error)
    if not results:
        raise next((error for error in errors if not isinstance(error, OutOfReach)), errors[-1])
    return results


class OutOfReach(ExprError):
    """A name has many values, or none, in this scope; it may work in a deeper one."""


class TooCostly(ExprError):
    pass
