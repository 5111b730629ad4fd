"""Whether edges form the graph that is asked for, in plain Python. `fast.graphs` is its twin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from setterkit.base.union_find import UnionFind
from setterkit.model.format import Graph
from setterkit.model.words import number_text

Edge = tuple[int, int]


@dataclass(frozen=True)
class GraphFault:
    code: str
    edge: int | None  # which of the edges to point at
    message: str
    other: int | None = None


def outside(edge: int, node: int, low: int, high: int) -> GraphFault:
    return GraphFault("graph-node", edge, f"node {node} is outside the graph's nodes, {low}..{high}")


def loop(edge: int, node: int) -> GraphFault:
    return GraphFault("graph-loop", edge, f"the edge joins node {node} to itself")


def repeated(edge: int, first: int, ends: Edge) -> GraphFault:
    return GraphFault(
        "graph-repeat", edge, f"the edge {ends[0]} {ends[1]} is repeated; it first stands on", first
    )


def cycle(edge: int, ends: Edge) -> GraphFault:
    return GraphFault("graph-cycle", edge, f"the edge {ends[0]} {ends[1]} closes a cycle")


def unreached(edge: int | None, node: int, low: int) -> GraphFault:
    return GraphFault(
        "graph-disconnected",
        edge,
        f"the graph is not connected: no path joins node {number_text(node)} to node {low}",
    )


def odd_cycle(edge: int, node: int) -> GraphFault:
    return GraphFault(
        "graph-odd-cycle",
        edge,
        f"the graph is not bipartite: the part with node {node} has a cycle of odd length",
    )


def directed_cycle(edge: int, ends: Edge) -> GraphFault:
    return GraphFault("graph-cycle", edge, f"the edge {ends[0]} {ends[1]} lies on a directed cycle")


def graph_fault(graph: Graph, rows: Sequence[Edge], low: int, high: int) -> GraphFault | None:
    words, edges = graph.words, {}
    for number, (u, v) in enumerate(rows):
        if low <= u <= high and low <= v <= high:
            edges[number] = u, v
        elif not (graph.parents and low <= u <= high):
            return outside(number, v if low <= u <= high else u, low, high)
    if "simple" in words:
        seen: dict[Edge, int] = {}
        for number, (u, v) in edges.items():
            if u == v:
                return loop(number, u)
            if (
                first := seen.setdefault((u, v) if "directed" in words or u < v else (v, u), number)
            ) != number:
                return repeated(number, first, (u, v))
    if words & {"forest", "connected"}:
        parts = UnionFind()
        for number, ends in edges.items():
            if not parts.join(*ends) and "forest" in words:
                return cycle(number, ends)
        for node in range(low, high + 1) if "connected" in words else ():
            if parts.find(node) != parts.find(low):
                return unreached(len(rows) - 1 if rows else None, node, low)
    if "bipartite" in words:
        sides = UnionFind()
        for u, v in edges.values():
            sides.join((u, 0), (v, 1))
            sides.join((u, 1), (v, 0))
        for number, (u, _) in edges.items():
            if sides.find((u, 0)) == sides.find((u, 1)):
                return odd_cycle(number, u)
    if "dag" in words and (found := edge_on_a_cycle(edges)) is not None:
        return directed_cycle(found, edges[found])
    return None


def edge_on_a_cycle(edges: dict[int, Edge]) -> int | None:
    """Peels off the nodes that no edge enters; walking backwards in what is left must come round."""
    waiting: dict[int, int] = {}
    leaving: dict[int, list[int]] = {}
    for u, v in edges.values():
        waiting[v] = waiting.get(v, 0) + 1
        leaving.setdefault(u, []).append(v)
    free = [u for u in leaving if u not in waiting]
    for u in free:
        for v in leaving.get(u, ()):
            waiting[v] -= 1
            if not waiting[v]:
                free.append(v)
    entering = {v: number for number, (u, v) in edges.items() if waiting.get(u) and waiting[v]}
    if not entering:
        return None
    node, seen = min(entering), set()
    while node not in seen:
        seen.add(node)
        node = edges[entering[node]][0]
    return entering[node]
