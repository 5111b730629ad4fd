"""`forest`: no cycles, whatever the direction of the edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from setterkit.base.union_find import UnionFind
from setterkit.constraints.graphs.simple import Simple
from setterkit.model.constraint import Breach, Edge, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.constraints.graphs.fast import EdgeColumns


def _breach(row: int, ends: Edge) -> Breach:
    return Breach(row, f"the edge {ends[0]} {ends[1]} closes a cycle", code="graph-cycle")


@dataclass(frozen=True)
class Forest(GraphWord):
    name = noun = "forest"
    traits = GraphTraits(forest=True)
    implies = (Simple(),)

    def fault(self, edges: Edges) -> Breach | None:
        return next((_breach(row, edges.ends[row]) for row in edges.joined[1]), None)

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        from setterkit.columns.connectivity import first_to_close_a_cycle

        if not edges.has_cycle:
            return None
        at = first_to_close_a_cycle(edges.nodes, edges.a, edges.b)
        return _breach(edges.row(at), edges.ends(at))

    def most_edges(self, nodes: Expr, traits: GraphTraits) -> Expr:
        return op("max", op("-", nodes, 1), 0)

    def admitter(self, traits: GraphTraits) -> Callable[[int, int], bool]:
        return UnionFind().join
