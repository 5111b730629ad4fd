"""`connected`: a path joins any two nodes, whatever the direction of the edges."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from setterkit.model.constraint import Breach, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op
from setterkit.model.words import number_text

if TYPE_CHECKING:
    from setterkit.constraints.graphs.fast import EdgeColumns


def _breach(last_row: int | None, node: int, low: int) -> Breach:
    message = f"the graph is not connected: no path joins node {number_text(node)} to node {low}"
    return Breach(last_row, message, code="graph-disconnected")


@dataclass(frozen=True)
class Connected(GraphWord):
    name = "connected"
    traits = GraphTraits(connected=True)

    def fault(self, edges: Edges) -> Breach | None:
        parts, low = edges.joined[0], edges.low
        for node in range(low, edges.high + 1):
            if parts.find(node) != parts.find(low):
                return _breach(edges.rows - 1 if edges.rows else None, node, low)
        return None

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        import numpy as np

        bases, sizes = edges.bases, np.diff(edges.bases)
        if edges.parts.count - bases[0] <= np.count_nonzero(sizes):
            return None
        labels = edges.parts.of(np.arange(edges.nodes))
        apart = labels[bases[0] :] != np.repeat(labels[bases[:-1][sizes > 0]], sizes[sizes > 0])
        node = int(bases[0] + apart.argmax())
        graph = np.searchsorted(bases, node, side="right") - 1
        first, end, low = int(edges.firsts[graph]), int(edges.firsts[graph + 1]), int(edges.low[graph])
        return _breach(end - 1 if end > first else None, node - int(bases[graph]) + low, low)

    def fewest_edges(self, nodes: Expr) -> Expr:
        return op("-", nodes, 1)
