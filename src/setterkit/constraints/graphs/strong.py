"""`strongly-connected`: directed, with a path from any node to any other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.base.walk import ways_from
from setterkit.constraints.graphs.connected import Connected
from setterkit.constraints.graphs.directed import Directed
from setterkit.model.constraint import Breach, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr
from setterkit.model.rewrite import ZERO, op

if TYPE_CHECKING:
    from setterkit.constraints.graphs.ears import Drawing
    from setterkit.constraints.graphs.fast import EdgeColumns


@dataclass(frozen=True)
class Strong(GraphWord):
    name = "strongly-connected"
    adjective = "strongly connected"
    traits = GraphTraits(strong=True)
    implies = (Directed(), Connected())

    def fault(self, edges: Edges) -> Breach | None:
        """It is connected, so some edge leaves what the first node cannot reach, or enters a dead end."""
        for way in (1, -1):
            arcs = {row: ends[::way] for row, ends in edges.ends.items()}
            reached = ways_from([edges.low], ((u, v) for u, v in arcs.values()))
            for row, (u, v) in arcs.items():
                if v in reached and u not in reached:
                    tail, head = edges.ends[row]
                    message = f"no path leads back from node {head} to node {tail}"
                    return Breach(
                        row, f"the graph is not strongly connected: {message}", code="graph-disconnected"
                    )
        return None

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        """A node with one way out is first merged into the next, so that a long path takes no search."""
        import numpy as np

        from setterkit.columns.connectivity import Parts
        from setterkit.columns.reach import Arcs

        sizes, a, b, nodes = np.diff(edges.bases), edges.a, edges.b, edges.nodes
        entered = np.zeros(nodes, dtype=bool)
        entered[b[a != b]] = True
        if np.count_nonzero(entered) < sizes[sizes > 1].sum():
            return edges.one_by_one()
        only = np.bincount(a, minlength=nodes).take(a) == 1
        parts = Parts(nodes, a[only], b[only])
        roots, a, b = map(parts.of, (edges.bases[:-1][sizes > 0], a[~only], b[~only]))
        for ends in ((a, b), (b, a)):
            if len(Arcs(parts.count, *ends).visit(roots)) < parts.count - edges.bases[0]:
                return edges.one_by_one()
        return None

    def fewest_edges(self, nodes: Expr) -> Expr:
        return op("min", nodes, op("-", op("*", nodes, 2), 2))

    def most_edges(self, nodes: Expr, traits: GraphTraits) -> Expr | None:
        return ZERO if traits.one_way else None

    def shaped(self, drawing: Drawing, a: Any, b: Any) -> tuple[Any, Any]:
        """Ears that each lead back to an earlier node, and then the drawn edges that there is room for."""
        import numpy as np

        from setterkit.columns.groups import Groups
        from setterkit.constraints.graphs.ears import in_turn, shared_out, with_ears

        rng, traits, rows = drawing.rng, drawing.traits, drawing.rows
        tree = np.maximum(drawing.nodes.counts - 1, 0)
        most = np.minimum(rows.counts - tree, tree)
        if traits.rigid or (most < np.minimum(tree, 1)).any():
            return a, b
        count = rng.choice((most, most, rng.spreads(most, len(most)), most * 0))
        ears = Groups(np.minimum(np.maximum(count, 1 + traits.two_sided * (tree % 2 == 0)), most))
        sizes = 1 + shared_out(rng, tree - ears.counts, ears)
        if traits.two_sided:  # the first ear can only close at node 0, so it must be odd
            even = np.flatnonzero((ears.position == 0) & (ears.length > 1) & (sizes % 2 == 0))
            sizes[even], sizes[even + 1] = sizes[even] - 1, sizes[even + 1] + 1
        before, start, last = with_ears(drawing, a, b, ears, sizes)
        back = rng.choice((start, start * 0, last - sizes, rng.integers(0, last - sizes, ears.size)))
        if traits.two_sided:
            back = np.abs(back - ((last - back) % 2 == 0))
        others = rows.start + (rows.position + rows.each(tree)) % rows.length  # the drawn tree comes last
        every, a, b = in_turn(
            (tree, before, Groups(tree).position + 1),
            (ears.counts, last, back),
            (rows.counts, a[others], b[others]),
        )
        fresh = ~every.repeats(a << 32 | b) if traits.simple else np.ones(every.size, dtype=bool)
        keep = fresh & (every.before(fresh * 1) < every.each(rows.counts))
        drawing.names.append("strongly connected graph")
        return a[keep], b[keep]
