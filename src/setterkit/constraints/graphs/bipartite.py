"""`bipartite`: no cycle of odd length.

Each node gets two copies, and an edge joins opposite copies. An odd cycle joins the two copies of a node.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from setterkit.base.union_find import UnionFind
from setterkit.model.constraint import Breach, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.constraints.graphs.fast import EdgeColumns


def _breach(row: int, node: int) -> Breach:
    message = f"the graph is not bipartite: the part with node {node} has a cycle of odd length"
    return Breach(row, message, code="graph-odd-cycle")


@dataclass(frozen=True)
class Bipartite(GraphWord):
    name = "bipartite"
    traits = GraphTraits(two_sided=True, loopless=True)

    def fault(self, edges: Edges) -> Breach | None:
        sides = UnionFind()
        for u, v in edges.ends.values():
            sides.join((u, 0), (v, 1))
            sides.join((u, 1), (v, 0))
        odd = (
            _breach(row, u) for row, (u, _) in edges.ends.items() if sides.find((u, 0)) == sides.find((u, 1))
        )
        return next(odd, None)

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        import numpy as np

        from setterkit.columns.connectivity import Parts

        a, b, nodes = edges.a, edges.b, edges.nodes
        doubled = Parts(2 * nodes, np.concatenate((a, a + nodes)), np.concatenate((b + nodes, b)))
        sides = doubled.of(np.arange(2 * nodes))
        odd = sides[a] == sides[a + nodes]
        return _breach(edges.row(odd.argmax()), edges.ends(odd.argmax())[0]) if odd.any() else None

    def most_edges(self, nodes: Expr, traits: GraphTraits) -> Expr | None:
        most = op("*", op("//", op("*", nodes, nodes), 4), 1 + traits.two_way)
        return most if traits.simple and not traits.forest else None
