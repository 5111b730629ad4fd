"""`a[*]` takes its limits from the conditions on `len(a)`, which are known only once all is read."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from setterkit.base.errors import SpecError
from setterkit.loader.draft import Draft
from setterkit.model.expr import Aggregate, Const, Expr, Op, conjuncts
from setterkit.model.format import Array, Format, Line, Node, Until, with_nodes
from setterkit.model.linear import build, linear, scale

_SIGNS = {"<": (-1,), "<=": (-1,), "==": (1, -1), ">=": (1,), ">": (1,)}


def _counts(term: Expr, scope: int) -> bool:
    """Whether it is the number of the scope's rows under some row, however many arrays those are."""
    if not isinstance(term, Aggregate):
        return False
    if term.name == "sum":
        return len(term.parts) == 1 and _counts(term.parts[0].args[0], scope)
    return term.name == "len" and any(part.scope == scope for part in term.parts)


def _limits(draft: Draft, fmt: Format, scope: int) -> Iterator[tuple[int, int]]:
    """Each side, 1 for the least, with the bound that a condition sets there."""
    tests = (
        test for rule in fmt.conditions if rule.scope in fmt.path(scope) for test in conjuncts(rule.test)
    )
    for test in tests:
        if not isinstance(test, Op) or test.name not in _SIGNS or fmt.is_text(test.args[0]):
            continue
        for sign in _SIGNS[test.name]:
            slack = scale(linear(Op("-", test.args)), sign)
            for term, factor in slack.items():
                rest = build({other: value for other, value in slack.items() if other != term})
                if not _counts(term, scope) or (most := draft.intervals.of(rest)[1]) is None:
                    continue
                edge, strict = -Fraction(most) / factor, "=" not in test.name
                if factor < 0:
                    yield -1, math.ceil(edge) - 1 if strict else math.floor(edge)
                elif isinstance(term, Aggregate) and (term.within, len(term.parts)) == (
                    fmt.scopes[scope].parent,
                    1,
                ):
                    yield 1, math.floor(edge) + 1 if strict else math.ceil(edge)


def limited(draft: Draft, fmt: Format) -> Format:
    def close(node: Node) -> Node:
        array = node.parts[-1] if isinstance(node, Line) and node.parts else None
        if not isinstance(node, Line) or not isinstance(array, Array) or not isinstance(array.count, Until):
            return node
        found, field = list(_limits(draft, fmt, array.scope)), fmt.fields[array.fields[0]]
        most = min(
            (Const(edge) for side, edge in found if side < 0), key=lambda edge: edge.value, default=None
        )
        if most is None and draft.inputs is None:
            hint = f"add `require: len({field.name}) <= 100`"
            raise SpecError(f"'{field.name}[*]' needs a limit on its length", fmt.source, field.line, hint)
        fewest = Const(max([0, *(edge for side, edge in found if side > 0)]))
        count = Until(None, fewest, most or array.count.most)
        return replace(node, parts=(*node.parts[:-1], replace(array, count=count)))

    return replace(fmt, body=with_nodes(fmt.body, close))
