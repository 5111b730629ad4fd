"""Expressions after their names are resolved. Exact: integers and fractions, never floats.

An expression is evaluated in one row of one scope (see `model`). Truth values count as 1 and 0.
A value can be *missing* (the least of no values, an index outside its array): arithmetic on it is
missing too, `and`/`or` treat it as unknown, and a condition that comes out missing holds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Union

from setterkit.model.constraint import ColumnRule


@dataclass(frozen=True)
class Const:
    value: int | Fraction | str


@dataclass(frozen=True)
class Ref:
    """A field's value in the current row of its scope, which is this scope or one around it."""

    field: int


@dataclass(frozen=True)
class Position:
    """The number of the current round or element, from 0. `i` of `i=2..N` is `2 + Position`."""

    scope: int


@dataclass(frozen=True)
class Element:
    """A field's value in row `position` (from 0) of its scope, under the current parent row.

    In a matrix, `row` may give the position of another parent row.
    """

    field: int
    position: Expr
    row: Expr | None = None

    @property
    def indices(self) -> tuple[Expr, ...]:
        return (self.position,) if self.row is None else (self.row, self.position)


@dataclass(frozen=True)
class Op:
    """A function of single values; `model.scalar.OPERATIONS` defines each.

    Numbers: `+ - * // % ^ min max gcd & | xor` (two arguments), `neg abs prime popcount`. Division by a
    constant is `*` by a fraction. Comparisons: `< <= == != > >=` (a chain is an `and`). Logic: `and or` (two
    arguments), `not`. Strings: `len`, `count` (of a character), `char` (at a position from 0; -1 for
    none is missing), `count_distinct`, `increasing nondecreasing decreasing nonincreasing`.
    Long integers: `int`, `digit_count`, `compare_digits` (-1, 0 or 1).
    `in` asks whether a value is in a set, as its round found it; see `format.Update`. Or else its second
    argument is the `count_distinct` of a column, and it asks whether the value is among that column's.

    A *quantifier* takes an `index` and a body: `all`, `any`, `total`, or `where`, which is the first index at
    which the body holds. They pass over a missing body. An index has its name, its first and last value, and
    the most values that a valid input gives it. Outside its quantifier it is missing.
    """

    name: str
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Part:
    """One source of an aggregate's items: `args`, evaluated in each row of `scope`."""

    scope: int
    args: tuple[Expr, ...]


@dataclass(frozen=True)
class Aggregate:
    """A function of all the items under the current row of the scope `within`, in file order.

    `sum min max len first last count_distinct`, or whether the items meet a `rule`, whose name it then
    has. `count` and `total_length` of a column are sums. There are several parts for `concat(...)` and
    for a name that is read in several places. A part with several arguments gives tuples. `given` are the
    rule's other arguments, evaluated in the row of `within`.
    """

    name: str
    within: int
    parts: tuple[Part, ...]
    rule: ColumnRule | None = None
    given: tuple[Expr, ...] = ()

    @staticmethod
    def of(rule: ColumnRule, within: int, parts: tuple[Part, ...]) -> Aggregate:
        return Aggregate(rule.name, within, parts, rule)


Expr = Union[Const, Ref, Position, Element, Op, Aggregate]  # noqa: UP007


def walk(expr: Expr) -> Iterator[Expr]:
    """The expression and everything in it."""
    yield expr
    if isinstance(expr, Op):
        for arg in expr.args:
            yield from walk(arg)
    elif isinstance(expr, Element):
        for index in expr.indices:
            yield from walk(index)
    elif isinstance(expr, Aggregate):
        for arg in (*(arg for part in expr.parts for arg in part.args), *expr.given):
            yield from walk(arg)


def rule_of(expr: Expr) -> ColumnRule | None:
    """The rule, if the expression says that one holds."""
    return expr.rule if isinstance(expr, Aggregate) and expr.rule and not expr.rule.measure else None


def questions(expr: Expr) -> Iterator[tuple[Expr, int]]:
    """Each `item in set`, as the item and the set's field."""
    for node in walk(expr):
        if isinstance(node, Op) and node.name == "in" and isinstance(node.args[1], Ref):
            yield node.args[0], node.args[1].field


def column_asked(expr: Expr) -> Aggregate | None:
    """Of `item in column`, the column."""
    last = expr.args[-1] if isinstance(expr, Op) and expr.name == "in" else None
    return last if isinstance(last, Aggregate) else None


QUANTIFIERS = ("all", "any", "total", "where")


def quantifiers(expr: Expr) -> Iterator[Op]:
    return (node for node in walk(expr) if isinstance(node, Op) and node.name in QUANTIFIERS)


def free_indices(expr: Expr) -> set[Expr]:
    """The indices whose quantifiers lie outside the expression."""
    used: set[Expr] = {node for node in walk(expr) if isinstance(node, Op) and node.name == "index"}
    return used - {node.args[0] for node in quantifiers(expr)}


def name_of(index: Expr) -> str:
    assert isinstance(index, Op) and isinstance(index.args[0], Const)
    return str(index.args[0].value)


def span_of(index: Expr) -> tuple[Expr, ...]:
    """Its first value, its last, and the most values."""
    assert isinstance(index, Op)
    return index.args[1:]


def fields_in(expr: Expr) -> frozenset[int]:
    return frozenset(node.field for node in walk(expr) if isinstance(node, (Ref, Element)))


def conjuncts(expr: Expr) -> Iterator[Expr]:
    """The sides of every top-level `and`."""
    if isinstance(expr, Op) and expr.name == "and":
        for arg in expr.args:
            yield from conjuncts(arg)
    else:
        yield expr
