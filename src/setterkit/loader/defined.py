"""No rule may divide by zero, and each bound must have a value.

Both become ordinary conditions, so every engine keeps them with no code of its own. None is made where
the ranges show that it always holds.
"""

from __future__ import annotations

from collections.abc import Iterator

from setterkit.loader.draft import Draft
from setterkit.loader.empty_rules import is_never_negative
from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Element,
    Expr,
    Op,
    Part,
    Position,
    Ref,
    conjuncts,
    walk,
)
from setterkit.model.format import Condition, Entry, Format, Repeat, Until
from setterkit.model.linear import offset
from setterkit.model.rewrite import ONE, ZERO, all_of, any_of, op
from setterkit.model.words import expr_text

_OF_ONE_ITEM = ("min", "max", "first", "last")  # these have no value where there are no items


def definedness(draft: Draft, fmt: Format) -> Iterator[Condition]:
    for scope, expr, line, bounded in _numbers(fmt):
        for home, test in _divisions(draft, scope, expr):
            yield Condition(home, test, expr_text(fmt, expr), line, "division-by-zero")
        for test in _presences(draft, expr) if bounded else ():
            yield Condition(scope, test, f"{expr_text(fmt, expr)} of {bounded}", line, "no-bound")
    for rule in fmt.conditions:
        sides = list(conjuncts(rule.test))
        for home, test in (found for side in sides for found in _divisions(draft, rule.scope, side)):
            if test not in sides:
                yield Condition(home, test, rule.text, rule.line, "division-by-zero")


def divisible(draft: Draft, scope: int, expr: Expr) -> Expr:
    """Whether the expression divides by no zero, in each row of the scope."""
    return all_of(test for _, test in _divisions(draft, scope, expr, lift=True))


def _numbers(fmt: Format) -> Iterator[tuple[int, Expr, int, str]]:
    """Each expression outside the conditions, with its scope, its line, and what it is a bound of."""
    for field in fmt.fields:
        rule = field.rule
        yield from (
            (field.scope, e, field.line, field.name) for e in (rule.low, rule.high, rule.multiple_of) if e
        )
        yield from ((field.scope, e, field.line, "") for e in rule.excluded)
    for graph in fmt.graphs:
        yield from (
            (fmt.scopes[graph.scope].parent, e, graph.line, "the nodes") for e in (graph.low, graph.high)
        )
    for scope, block in fmt.blocks().items():
        if not isinstance(block, Entry):
            count, parent = block.count, fmt.scopes[scope].parent
            line = block.line if isinstance(block, Repeat) else fmt.fields[block.fields[0]].line
            counts = (count.fewest, count.most) if isinstance(count, Until) else (count,)
            yield from ((parent, e, line, "") for e in (*counts, block.start))
            if isinstance(block, Repeat):
                yield from ((parent, start, line, "") for _, start in block.counters)
                yield from ((update.scope, update.item or update.value, line, "") for update in block.updates)


def _divisions(draft: Draft, scope: int, expr: Expr, lift: bool = False) -> Iterator[tuple[int, Expr]]:
    """What must hold in the rows of which scope; with `lift`, all is said of the rows of `scope`."""
    if isinstance(expr, Element):
        yield from (found for index in expr.indices for found in _divisions(draft, scope, index, lift))
    elif isinstance(expr, Aggregate):
        yield from (found for arg in expr.given for found in _divisions(draft, scope, arg, lift))
        for part in expr.parts:
            for home, test in (f for arg in part.args for f in _divisions(draft, part.scope, arg, lift)):
                failures = Aggregate("sum", expr.within, (Part(home, (op("not", test),)),))
                yield (scope, op("==", failures, 0)) if lift else (home, test)
    elif isinstance(expr, Op) and expr.name in QUANTIFIERS:
        index, body = expr.args
        yield from _divisions(draft, scope, index, lift)
        for home, test in _divisions(draft, scope, body, lift):
            yield home, Op("all", (index, test)) if home == scope else test
    elif isinstance(expr, Op) and expr.name in ("and", "or"):
        # `b == 0 or a // b < 3` is decided without the division, whichever side that stands on.
        atoms = {atom: divisible(draft, scope, atom) for atom in _atoms(expr)}
        if (needs := all_of(dict.fromkeys(atoms.values()))) != ONE and not _shields(expr, needs):
            yield scope, any_of((needs, _decided(expr, True, atoms), _decided(expr, False, atoms)))
    elif isinstance(expr, Op):
        for arg in expr.args:
            yield from _divisions(draft, scope, arg, lift)
        top, divisor = expr.args[0], expr.args[-1]
        if expr.name in ("//", "%"):
            low, high = draft.intervals.of(divisor)
            if (low or 0) <= 0 <= (high or 0):
                # `top != top` holds just where it is missing, as the first `a[i-1]` is; nothing is divided.
                absent = op("!=", top, top) if any(map(_may_be_missing, walk(top))) else ZERO
                yield scope, op("or", op("!=", divisor, 0), absent)


def _atoms(test: Expr) -> list[Expr]:
    is_logic = isinstance(test, Op) and test.name in ("and", "or", "not")
    return (
        [atom for arg in test.args for atom in _atoms(arg)] if is_logic and isinstance(test, Op) else [test]
    )


def _shields(test: Op, needs: Expr) -> bool:
    """Whether one side decides the test in just the rows that lack what the other needs."""
    lack = Op("==", needs.args) if isinstance(needs, Op) and needs.name == "!=" else None
    return (lack if test.name == "or" else needs) in test.args


def _decided(test: Expr, wanted: bool, needs: dict[Expr, Expr]) -> Expr:
    """Whether the test comes out as wanted by those of its atoms that divide by no zero."""
    if test in needs or not isinstance(test, Op):
        return op("and", needs[test], test if wanted else op("not", test))
    sides = (_decided(arg, wanted != (test.name == "not"), needs) for arg in test.args)
    return all_of(sides) if (test.name == "and") == wanted else any_of(sides)


def _may_be_missing(node: Expr) -> bool:
    if isinstance(node, Aggregate):
        return node.name in _OF_ONE_ITEM
    return isinstance(node, Element) or (isinstance(node, Op) and node.name == "char")


def _presences(draft: Draft, bound: Expr) -> Iterator[Expr]:
    """What gives the bound a value. A row at the end has no neighbour to be bound by, which is no fault."""
    if isinstance(bound, Aggregate) and bound.name in _OF_ONE_ITEM:
        yield from _unless_known(draft, ONE, Aggregate("len", bound.within, bound.parts))
    elif isinstance(bound, Element):
        for scope, at in zip(draft.snapshot().indexed(bound), bound.indices, strict=True):
            count = draft.counts[scope.id]
            if count is None or isinstance(count, Until):
                item = Ref(bound.field) if scope.id == draft.fields[bound.field].scope else Position(scope.id)
                count = Aggregate("len", scope.parent, (Part(scope.id, (item,)),))
            yield from _presences(draft, at)
            if not any(offset(at, node) for node in walk(at) if isinstance(node, Position)):
                yield from (*_unless_known(draft, ZERO, at), *_unless_known(draft, op("+", at, 1), count))
    elif isinstance(bound, Op) and bound.name not in ("and", "or", *QUANTIFIERS):
        for arg in bound.args:
            yield from _presences(draft, arg)
        if bound.name == "char":
            text, at = bound.args
            yield from (
                *_unless_known(draft, ZERO, at),
                *_unless_known(draft, op("+", at, 1), op("len", text)),
            )


def _unless_known(draft: Draft, small: Expr, large: Expr) -> list[Expr]:
    return [] if is_never_negative(draft, op("-", large, small)) else [op("<=", small, large)]
