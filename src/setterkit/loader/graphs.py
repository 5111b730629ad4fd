"""A block's `graph:`, `edge:` and `nodes:` become a graph rule."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from setterkit.base.errors import did_you_mean
from setterkit.constraints.table import GRAPH_WORDS, graph_words
from setterkit.loader.draft import Draft
from setterkit.loader.parse import ExprError, Name, fold, parse_range
from setterkit.loader.resolve import resolve_number
from setterkit.loader.rules import listed
from setterkit.model.constraint import GraphTraits
from setterkit.model.expr import Const, Expr, Position, Ref, walk
from setterkit.model.format import Array, Graph, Line, Node, Until


def build_graph(
    draft: Draft, item: dict[str, Any], body: tuple[Node, ...], repeat: int | None, line: int
) -> Graph:
    """The edges are the rounds of `repeat`, or without one the elements of the line's array."""
    words = graph_words(known_words(item["graph"], GRAPH_WORDS, "graph"))
    parts = body[0].parts if isinstance(body[0], Line) else ()
    arrays = [part for part in parts if isinstance(part, Array)]
    if repeat is not None:
        scope, fields = repeat, [part for part in parts if isinstance(part, int)]
    elif len(arrays) == 1:
        scope, fields = arrays[0].scope, list(arrays[0].fields)
    else:
        raise ExprError("`graph` needs a `repeat` of edges, or a line with one array of parents: p[i=2..N]")
    index = fold("+", Position(scope), draft.starts[scope])
    if "edge" in item:
        ends = [resolve_number(draft, Name(name), scope, whole=True) for name in item["edge"].split()]
    else:
        ends = [index, *map(Ref, fields)] if len(fields) == 1 else [Ref(field) for field in fields[:2]]
    rules = [draft.fields[end.field].rule if isinstance(end, Ref) else None for end in ends]
    own = [end == index or (isinstance(end, Ref) and draft.fields[end.field].scope == scope) for end in ends]
    if len(ends) != 2 or ends[0] == ends[1] or not all(own) or not all(r is None or r.whole for r in rules):
        raise ExprError(
            "an edge is two integers of the line, or the index and one integer", "name them: `edge: u v`"
        )
    if ends[1] == index:
        ends.reverse()
    count, parents = draft.counts[scope], ends[0] == index
    if "nodes" in item:
        sides = parse_range(item["nodes"])
        if ".." not in item["nodes"] or sides[0] is None or sides[1] is None:
            raise ExprError("`nodes` is a range, such as 1..N")
        low, high = (
            resolve_number(draft, side, draft.scopes[scope].parent, whole=True) for side in sides if side
        )
    else:
        lows = [rule.low for rule in rules if rule]
        highs = [rule.high for rule in rules if rule]
        if parents and count is not None and not isinstance(count, Until):
            highs = [fold("+", count, fold("-", draft.starts[scope], Const(1))), *highs]
        low, high = _outermost(draft, "min", lows, scope), _outermost(draft, "max", highs, scope)
    draft.traits[scope] = GraphTraits.of(words)
    return Graph(scope, (ends[0], ends[1]), low, high, words, parents, line)


def known_words(written: Any, known: Collection[str], of: str) -> list[str]:
    words = " ".join(listed(written)).replace(",", " ").split()
    for word in words or [""]:
        if word not in known:
            hint = did_you_mean(word, known) or f"the words are: {', '.join(known)}"
            raise ExprError(f"unknown {of} word '{word}'", hint)
    return words


def _outermost(draft: Draft, pick: str, bounds: list[Expr], scope: int) -> Expr:
    """The widest of the ends' bounds that are the same for every edge."""
    fixed = [
        bound
        for bound in dict.fromkeys(bounds)
        if not any(
            e == Position(scope) or (isinstance(e, Ref) and draft.fields[e.field].scope == scope)
            for e in walk(bound)
        )
    ]
    if not fixed:
        raise ExprError("the graph's nodes do not follow from the bounds of its ends", "add `nodes: 1..N`")
    if len(fixed) == 2:
        for a, b in (fixed, fixed[::-1]):
            if any(fold("+", a, Const(gap)) == b for gap in (1, 2)):
                return a if pick == "min" else b
        return fold(pick, *fixed)
    return fixed[0]
