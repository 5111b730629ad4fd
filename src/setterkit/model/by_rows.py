"""`all(C for i=1..n)` as a rule on each row that `i` names, so that engines can mend or drop single rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from setterkit.model.expr import (
    Element,
    Expr,
    Op,
    Position,
    Ref,
    conjuncts,
    free_indices,
    quantifiers,
    span_of,
    walk,
)
from setterkit.model.format import Format
from setterkit.model.linear import build, linear, offset
from setterkit.model.rewrite import ZERO, any_of, op, rewrite, substitute


def guarded(test: Expr) -> tuple[Expr, Expr]:
    """The test as `guard or rest`, where the guard has no quantifier."""
    sides = sorted(test.args, key=lambda arg: any(quantifiers(arg))) if isinstance(test, Op) else []
    if getattr(test, "name", "") != "or" or any(quantifiers(sides[0])):
        return ZERO, test
    guard, rest = guarded(sides[1])
    return op("or", sides[0], guard), rest


def blocks_run(fmt: Format, index: Expr, body: Expr) -> dict[int, int]:
    """The scopes whose rows the index names, each with a row's position less the index."""
    elements = (node for node in walk(body) if isinstance(node, Element))
    places = (pair for own in elements for pair in zip(fmt.indexed(own), own.indices))  # noqa: B905
    return {block.id: shift for block, at in places if (shift := offset(at, index)) is not None}


def by_rows(fmt: Format, scope: int, test: Expr, guard: Expr = ZERO) -> Iterator[tuple[int, Expr]]:
    """Tests that follow from this one, each with its scope. Of two blocks, the later one's rows take it."""
    for side in conjuncts(test):
        more, rest = guarded(side)
        ways = [rest] if isinstance(rest, Op) and rest.name == "all" else []
        inner = ways[0].args[1] if ways else None
        if isinstance(inner, Op) and inner.name == "all" and len(free_indices(inner.args[0])) == 1:
            ways.append(Op("all", (inner.args[0], Op("all", (ways[0].args[0], inner.args[1])))))
        found = [
            (block, -number, shift)
            for number, way in enumerate(ways)
            for block, shift in blocks_run(fmt, *way.args).items()
            if fmt.scopes[block].parent == scope
        ]
        if not found:
            yield scope, op("or", guard, side)
            continue
        block, number, shift = max(found)
        (index, body), at = ways[-number].args, op("-", Position(block), shift)
        outside = (op("<", at, span_of(index)[0]), op(">", at, span_of(index)[1]))
        body = rewrite(substitute(body, {index: at}), lambda node: _own(fmt, node))
        yield from by_rows(fmt, block, body, any_of((guard, more, *outside)))


def _own(fmt: Format, node: Expr) -> Expr | None:
    """`a[i]` in row i is `a`."""
    if not isinstance(node, Element):
        return None
    *row, position = (build(linear(rewrite(at, lambda inner: _own(fmt, inner)))) for at in node.indices)
    blocks = [Position(block.id) for block in fmt.indexed(node)]
    node = replace(node, position=position, row=row[0] if row and row[0] != blocks[0] else None)
    return Ref(node.field) if node.indices == (blocks[-1],) else node
