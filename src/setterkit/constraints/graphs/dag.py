"""`dag`: directed, with no directed cycle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.constraints.graphs.directed import Directed
from setterkit.model.constraint import Breach, Edge, Edges, GraphTraits, GraphWord

if TYPE_CHECKING:
    from setterkit.constraints.graphs.fast import EdgeColumns


def _breach(row: int, ends: Edge) -> Breach:
    return Breach(row, f"the edge {ends[0]} {ends[1]} lies on a directed cycle", code="graph-cycle")


@dataclass(frozen=True)
class Dag(GraphWord):
    name = "dag"
    adjective = "directed acyclic"
    traits = GraphTraits(one_way=True, loopless=True)
    implies = (Directed(),)

    def fault(self, edges: Edges) -> Breach | None:
        """Peels off the nodes that no edge enters; walking backwards in what is left must come round."""
        waiting: dict[int, int] = {}
        leaving: dict[int, list[int]] = {}
        for u, v in edges.ends.values():
            waiting[v] = waiting.get(v, 0) + 1
            leaving.setdefault(u, []).append(v)
        free = [u for u in leaving if u not in waiting]
        for u in free:
            for v in leaving.get(u, ()):
                waiting[v] -= 1
                if not waiting[v]:
                    free.append(v)
        entering = {v: row for row, (u, v) in edges.ends.items() if waiting.get(u) and waiting[v]}
        if not entering:
            return None
        node, seen = min(entering), set()
        while node not in seen:
            seen.add(node)
            node = edges.ends[entering[node]][0]
        return _breach(entering[node], edges.ends[entering[node]])

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        from setterkit.columns.connectivity import edge_on_a_cycle

        at = edge_on_a_cycle(edges.nodes, edges.a, edges.b)
        return None if at is None else _breach(edges.row(at), edges.ends(at))

    def shaped(self, drawing: Any, a: Any, b: Any) -> tuple[Any, Any]:
        import numpy as np

        return np.minimum(a, b), np.maximum(a, b)
