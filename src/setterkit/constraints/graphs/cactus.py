"""`cactus`: connected, with no loop and no edge on two cycles. A double edge is a cycle."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.base.walk import ways_from
from setterkit.constraints.graphs.connected import Connected
from setterkit.model.constraint import Breach, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.constraints.graphs.ears import Drawing
    from setterkit.constraints.graphs.fast import EdgeColumns


def shortest_ear(traits: GraphTraits) -> int:
    """The fewest nodes that a cycle adds."""
    return 1 if traits.two_way or not traits.simple else 2 + traits.two_sided


@dataclass(frozen=True)
class Cactus(GraphWord):
    name = noun = "cactus"
    traits = GraphTraits(loopless=True, rigid=True)
    implies = (Connected(),)

    def fault(self, edges: Edges) -> Breach | None:
        """Each edge outside a spanning tree closes one cycle, and no two of these may share an edge."""
        closing = dict.fromkeys(edges.joined[1])
        above = ways_from([edges.low], (ends for row, ends in edges.ends.items() if row not in closing), True)
        rank, covered = {node: at for at, node in enumerate(above)}, dict[int, int]()
        for row in closing:
            u, v = ends = edges.ends[row]
            if u == v:
                return Breach(row, f"the edge joins node {u} to itself", code="graph-loop")
            while u != v:
                u, v = (u, v) if rank[u] > rank[v] else (v, u)
                if covered.setdefault(u, row) != row:
                    message = (
                        f"the edge {ends[0]} {ends[1]} closes a second cycle through the edge {above[u]} {u}"
                    )
                    return Breach(row, f"{message}; the first is closed on", covered[u], "graph-cycle")
                u = above[u]
        return None

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        """Takes cycles away, as chains shrink to loops and double edges. Just in a cactus, as many come away
        as there are edges outside a spanning tree. Each round takes a fixed share of any cactus.
        """
        import numpy as np

        from setterkit.columns.connectivity import Parts

        a, b, nodes = edges.a, edges.b, edges.nodes
        cycles = len(a) - nodes + edges.parts.count + (a == b).any()
        while size := len(a):
            degrees, picks = (
                np.bincount(a, minlength=nodes) + np.bincount(b, minlength=nodes),
                np.zeros(nodes, int),
            )
            picks[a] = picks[b] = np.arange(size)
            picks = picks[(degrees > 0) & (degrees < 3)]
            parts = Parts(nodes, a.take(picks), b.take(picks))
            a, b, kept = parts.of(a), parts.of(b), np.zeros(parts.count, dtype=bool)
            apart = np.flatnonzero(a != b)
            cycles -= size - len(apart) - (nodes - parts.count)
            a, b = a.take(apart), b.take(apart)
            keys = np.sort(np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b))
            double = np.flatnonzero(keys[1:] == keys[:-1])
            keys, cycles = np.delete(keys, np.concatenate((double, double + 1))), cycles - len(double)
            if (np.diff(double) == 1).any() or len(keys) > 0.97 * size:
                return edges.one_by_one()
            a, b = keys >> 32, keys & 0xFFFFFFFF
            kept[a] = kept[b] = True
            numbers = np.cumsum(kept, dtype=np.int32) - 1
            a, b, nodes = numbers.take(a), numbers.take(b), int(numbers[-1]) + 1
        return edges.one_by_one() if cycles else None

    def most_edges(self, nodes: Expr, traits: GraphTraits) -> Expr | None:
        size = shortest_ear(traits)
        return None if traits.forest else op("//", op("*", op("max", op("-", nodes, 1), 0), size + 1), size)

    def shaped(self, drawing: Drawing, a: Any, b: Any) -> tuple[Any, Any]:
        import numpy as np

        from setterkit.columns.groups import Groups
        from setterkit.constraints.graphs.ears import in_turn, shared_out, with_ears

        rng, traits, tree = drawing.rng, drawing.traits, np.maximum(drawing.nodes.counts - 1, 0)
        cycles, size, step = drawing.rows.counts - tree, shortest_ear(traits), 1 + traits.two_sided
        if ((spare := tree - cycles * size) < 0).any() or (cycles < 0).any():
            return a, b
        # The spare nodes lengthen the cycles, or hang on bridges.
        longer = spare * (8 if traits.strong else rng.choice((0, 1, 4, 7, 8, 8))) // 8 // step * (cycles > 0)
        ears = Groups(cycles + spare - longer * step)
        closed, sizes = (ears.position < ears.each(cycles))[ears.shuffle(rng)], np.ones(ears.size, dtype=int)
        sizes[closed] = size + step * shared_out(rng, longer, Groups(cycles))
        before, start, last = with_ears(drawing, a, b, ears, sizes)
        _, a, b = in_turn((tree, before, Groups(tree).position + 1), (cycles, last[closed], start[closed]))
        drawing.names.append("cactus")
        if traits.two_way and not traits.strong:  # the two edges of a double one turn together
            back = rng.chances(rng.choice((0, 0.1, 0.5)), int((a + b).max(initial=0)) + 1)[a + b]
            return np.where(back, b, a), np.where(back, a, b)
        return a, b
