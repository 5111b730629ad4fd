"""One graph against its words, in plain Python. `fast` is its twin."""

from __future__ import annotations

from collections.abc import Sequence

from setterkit.model.constraint import Breach, Edge, Edges
from setterkit.model.format import Graph


def outside(row: int, node: int, low: int, high: int) -> Breach:
    return Breach(row, f"node {node} is outside the graph's nodes, {low}..{high}", code="graph-node")


def graph_fault(graph: Graph, rows: Sequence[Edge], low: int, high: int) -> Breach | None:
    ends = {}
    for row, (u, v) in enumerate(rows):
        if low <= u <= high and low <= v <= high:
            ends[row] = u, v
        elif not (graph.parents and low <= u <= high):
            return outside(row, v if low <= u <= high else u, low, high)
    edges = Edges(ends, len(rows), low, high, graph.traits)
    return next(filter(None, (word.fault(edges) for word in graph.constraints)), None)
