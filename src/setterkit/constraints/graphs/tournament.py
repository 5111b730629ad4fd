"""`tournament`: directed, with exactly one edge between any two nodes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.constraints.graphs.directed import Directed
from setterkit.constraints.graphs.simple import Simple
from setterkit.model.constraint import Breach, Edge, Edges, GraphTraits, GraphWord
from setterkit.model.expr import Expr

if TYPE_CHECKING:
    from setterkit.constraints.graphs.ears import Drawing
    from setterkit.constraints.graphs.fast import EdgeColumns

# Whether b beats a, where a < b, among n nodes.
_UPSETS: dict[str, Callable[[Any, Any, Any, Any], Any]] = {
    "random": lambda rng, a, b, n: rng.chances(0.5, len(a)),
    "transitive": lambda rng, a, b, n: a < 0,
    "nearly transitive": lambda rng, a, b, n: rng.integers(0, n * rng.choice((1, n // 8)), len(a)) == 0,
    "regular": lambda rng, a, b, n: 2 * (b - a) > n,
    "long-path": lambda rng, a, b, n: b - a > 1,
    "layered": lambda rng, a, b, n: (
        (a // (k := rng.choice((3, 5, n // 3 + 1))) == b // k) & rng.chances(0.5, len(a))
    ),
}


@dataclass(frozen=True)
class Tournament(GraphWord):
    name = noun = "tournament"
    traits = GraphTraits(oriented=True, rigid=True)
    implies = (Simple(), Directed())

    def fault(self, edges: Edges) -> Breach | None:
        seen: dict[Edge, int] = {}
        for row, (u, v) in edges.ends.items():
            if (first := seen.setdefault((u, v) if u < v else (v, u), row)) != row:
                return Breach(row, f"the edge {u} {v} is the reverse of the one on", first, "graph-repeat")
        pairs = ((u, v) for v in range(edges.low, edges.high + 1) for u in range(edges.low, v))
        for u, v in (pair for pair in pairs if pair not in seen):
            last = edges.rows - 1 if edges.rows else None
            return Breach(last, f"no edge joins the nodes {u} and {v}", code="graph-missing")
        return None

    def fast_fault(self, edges: EdgeColumns) -> Breach | None:
        import numpy as np

        from setterkit.columns.aggregates import first_repeat

        a, b, n = edges.a, edges.b, np.diff(edges.bases).astype(float)
        full = len(a) == len(edges.u) and (n * (n - 1) == 2 * edges.counts).all()
        if full and not first_repeat(np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)):
            return None
        return edges.one_by_one()

    def fewest_edges(self, nodes: Expr) -> Expr:
        return Simple().most_edges(nodes, GraphTraits())

    def shaped(self, drawing: Drawing, a: Any, b: Any) -> tuple[Any, Any]:
        import numpy as np

        from setterkit.columns.arrange import pair_at

        rng, rows, traits = drawing.rng, drawing.rows, drawing.traits
        (a, b), n = pair_at(rows.position), rows.each(drawing.nodes.counts)
        name = "transitive" if traits.one_way else rng.choice(("random", *_UPSETS))
        back = _UPSETS[name](rng, a, b, n)
        if traits.strong:  # a cycle through all the nodes
            back = (back | (b - a == n - 1)) & (b - a > 1)
        drawing.names[:] = [name, "tournament"]
        return np.where(back, b, a), np.where(back, a, b)

    def admitter(self, traits: GraphTraits) -> Callable[[int, int], bool]:
        return Simple().admitter(GraphTraits())
