"""`simple`: no loops and no repeated edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from setterkit.model.constraint import Breach, Edge, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.constraints.graphs.fast import EdgeColumns


def _breach(row: int, first: int, ends: Edge) -> Breach:
    if ends[0] == ends[1]:
        return Breach(row, f"the edge joins node {ends[0]} to itself", code="graph-loop")
    return Breach(row, f"the edge {ends[0]} {ends[1]} is repeated; it first stands on", first, "graph-repeat")


@dataclass(frozen=True)
class Simple(GraphWord):
    name = "simple"
    traits = GraphTraits(simple=True, loopless=True)

    def fault(self, edges: Edges) -> Breach | None:
        seen: dict[Edge, int] = {}
        for row, (u, v) in edges.ends.items():
            first = seen.setdefault((u, v) if edges.traits.directed or u < v else (v, u), row)
            if u == v or first != row:
                return _breach(row, first, (u, v))
        return None

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        import numpy as np

        from setterkit.columns.aggregates import first_repeat

        a, b, traits = edges.a, edges.b, edges.traits
        if (traits.forest or traits.connected) and not edges.has_cycle:  # the parts are needed anyway
            return None
        tail, head = (a, b) if traits.directed else (np.minimum(a, b), np.maximum(a, b))
        again = first_repeat(tail.astype(np.int64) * edges.nodes + head)
        found = [*([again] if again else []), *((at, at) for at in np.flatnonzero(a == b)[:1])]
        if not found:
            return None
        at, first = min(found)
        return _breach(edges.row(at), edges.row(first), edges.ends(at))

    def most_edges(self, nodes: Expr, traits: GraphTraits) -> Expr:
        return op("*", op("//", op("*", nodes, op("-", nodes, 1)), 2), 1 + traits.two_way)

    def admitter(self, traits: GraphTraits) -> Callable[[int, int], bool]:
        taken: set[Edge] = set()

        def admits(u: int, v: int) -> bool:
            edge = (u, v) if traits.directed or u < v else (v, u)
            fresh = u != v and edge not in taken
            taken.add(edge)
            return fresh

        return admits
