"""What the rules need of a block's rows: all of them at once, or only a stretch of rounds at a time."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from setterkit.model.expr import Aggregate, Element, Expr, Op, Ref, walk
from setterkit.model.format import ROOT, Format, Graph, Repeat
from setterkit.model.scalar import counter_exprs
from setterkit.validate.checks import Check, CheckPlan, scopes_of

_RUNNING = frozenset(("sum", "len", "min", "max", "first", "last"))


@dataclass(frozen=True)
class Uses:
    """Of a block that stands right in the file."""

    scopes: frozenset[int]  # its own and those inside it
    checks: list[Check]  # these three stay within one round, but for the block's own counters
    graphs: list[Graph]
    counting: list[Repeat]
    running: list[Aggregate]  # over all the rounds, and each needs only its value so far


def spanned(fmt: Format, node: Expr) -> int | None:
    """The scope under whose current row this node takes several rows, if it does."""
    if isinstance(node, Element):
        return fmt.indexed(node)[0].parent
    return node.within if isinstance(node, Aggregate) else None


def _outermost(expr: Expr) -> Iterator[Expr]:
    """The operands of its operations."""
    if isinstance(expr, Op):
        for arg in expr.args:
            yield from _outermost(arg)
    else:
        yield expr


def uses_by_stretch(plan: CheckPlan, block: int) -> Uses | None:
    """None if some rule needs a whole column of the block, or looks ahead of it."""
    fmt = plan.format
    scopes = fmt.within(block)
    first = min((field.id for field in fmt.fields if field.scope in scopes), default=0)

    def touches(expr: Expr) -> bool:
        return any(scopes & scopes_of(fmt, node) for node in walk(expr))

    def stays(expr: Expr) -> bool:
        return all(
            (spanned(fmt, node) in (None, *scopes) and scopes_of(fmt, node) <= scopes)
            or (isinstance(node, Ref) and fmt.fields[node.field].scope == ROOT and node.field < first)
            for node in walk(expr)
        )

    def runs(node: Expr) -> bool:
        return (
            isinstance(node, Aggregate)
            and (node.rule.local if node.rule else node.name in _RUNNING)
            and node.within == ROOT
            and all(part.scope in scopes and all(map(stays, part.args)) for part in node.parts)
        )

    graphs = [graph for graph in fmt.graphs if graph.scope in scopes]
    rules = [(check.scope, check.test) for check in plan.later]
    rules += [(graph.scope, expr) for graph in fmt.graphs for expr in (*graph.ends, graph.low, graph.high)]
    for repeat in fmt.counting():
        if repeat.scope not in scopes and any(touches(expr) for expr in counter_exprs(repeat)):
            return None  # a counter may be worked out row by row, from lists
        rules += [(repeat.scope, expr) for expr in counter_exprs(repeat)]
    from_outside = [
        operand
        for scope, expr in rules
        for operand in _outermost(expr)
        if scope not in scopes and touches(operand)
    ]
    if (
        any(graph.scope == block for graph in graphs)
        or any(repeat.scope == block and repeat.sets for repeat in fmt.counting())
        or not all(stays(expr) for scope, expr in rules if scope in scopes)
        or not all(map(runs, from_outside))
    ):
        return None
    return Uses(
        scopes,
        [check for check in plan.later if check.scope in scopes],
        graphs,
        [repeat for repeat in fmt.counting() if repeat.scope in scopes],
        [node for node in dict.fromkeys(from_outside) if isinstance(node, Aggregate)],
    )
