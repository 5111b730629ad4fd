"""All of a file's graphs at once, as one graph of many parts. `graphs` is the plain twin."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns.aggregates import first_repeat
from setterkit.columns.vector import magnitude
from setterkit.model.format import Graph
from setterkit.model.table import Indices, Ints, offsets_of
from setterkit.validate.fast.connectivity import Parts, edge_on_a_cycle, first_to_close_a_cycle, renumbered
from setterkit.validate.plain import graphs
from setterkit.validate.plain.graphs import GraphFault, graph_fault


def _outside(ends: Ints, least: Ints, most: Ints) -> Any:
    if len(ends) and least.max() <= ends.min() and ends.max() <= most.min():
        return np.zeros(1, dtype=bool)
    return (ends < least) | (ends > most)


def first_graph_fault(
    graph: Graph, u: Ints, v: Ints, counts: Indices, low: Ints, high: Ints
) -> GraphFault | None:
    """Graph k has `counts[k]` edges on the nodes `low[k]..high[k]`.

    The fault's edges count from the file's first.
    """
    firsts, words = offsets_of(counts), graph.words
    if any(
        side.dtype == object or magnitude(side) * (len(counts) + 1) > 1 << 60 for side in (u, v, low, high)
    ):
        return _one_by_one(graph, u, v, firsts, low, high)
    sizes = np.maximum(high - low + 1, 0)
    spare = int(low.tolist() == [1])  # a node 0 that has no edge spares a pass to number the nodes from 0
    bases = offsets_of(sizes) + spare
    least, most, shift = (
        x if len(counts) == 1 else np.repeat(x, counts) for x in (low, high, bases[:-1] - low)
    )
    stray_u, stray_v = (_outside(end, least, most) for end in (u, v))
    if (stray := stray_u if graph.parents else stray_u | stray_v).any():
        edge = int(stray.argmax())
        group = np.searchsorted(firsts, edge, side="right") - 1
        return graphs.outside(
            edge,
            int((u if np.broadcast_to(stray_u, u.shape)[edge] else v)[edge]),
            int(low[group]),
            int(high[group]),
        )
    nodes = int(bases[-1])
    kind: Any = np.int32 if nodes < 1 << 30 else np.int64
    a, b = (
        np.add(end, shift, dtype=kind, casting="unsafe") if shift.any() else end.astype(kind, copy=False)
        for end in (u, v)
    )
    rows: Any = range(len(u))
    if stray_v.any():
        rows = np.flatnonzero(~stray_v)
        a, b = a[rows], b[rows]
    if nodes > 4 * len(a) + len(counts) + spare:  # mostly nodes with no edge
        if "connected" in words:
            return _one_by_one(graph, u, v, firsts, low, high)
        a, b, nodes = renumbered(a, b)

    def edge_at(at: Any) -> tuple[int, tuple[int, int]]:
        return int(rows[at]), (int(u[rows[at]]), int(v[rows[at]]))

    parts = Parts(nodes, a, b) if words & {"forest", "connected"} else Parts(nodes, a[:0], b[:0])
    has_cycle = nodes - parts.count < len(a)
    if "simple" in words and has_cycle:
        tail, head = (a, b) if "directed" in words else (np.minimum(a, b), np.maximum(a, b))
        keys = tail.astype(np.int64) * nodes + head
        again, loops = first_repeat(keys), np.flatnonzero(a == b)
        if len(loops) and (again is None or loops[0] <= again[0]):
            return graphs.loop(int(rows[loops[0]]), int(u[rows[loops[0]]]))
        if again is not None:
            return graphs.repeated(int(rows[again[0]]), int(rows[again[1]]), edge_at(again[0])[1])
    if "forest" in words and has_cycle:
        return graphs.cycle(*edge_at(first_to_close_a_cycle(nodes, a, b)))
    if "connected" in words and parts.count - spare > np.count_nonzero(sizes):
        labels = parts.of(np.arange(nodes))
        node = spare + int(
            (labels[spare:] != np.repeat(labels[bases[:-1][sizes > 0]], sizes[sizes > 0])).argmax()
        )
        group = np.searchsorted(bases, node, side="right") - 1
        last = int(firsts[group + 1]) - 1 if counts[group] else None
        return graphs.unreached(last, int(node - bases[group] + low[group]), int(low[group]))
    if "bipartite" in words:
        doubled = Parts(2 * nodes, np.concatenate((a, a + nodes)), np.concatenate((b + nodes, b)))
        sides = doubled.of(np.arange(2 * nodes))
        if (odd := sides[a] == sides[a + nodes]).any():
            return graphs.odd_cycle(int(rows[odd.argmax()]), int(u[rows[odd.argmax()]]))
    if "dag" in words and (found := edge_on_a_cycle(nodes, a, b)) is not None:
        return graphs.directed_cycle(*edge_at(found))
    return None


def _one_by_one(graph: Graph, u: Ints, v: Ints, firsts: Indices, low: Ints, high: Ints) -> GraphFault | None:
    edges = list(zip(u.tolist(), v.tolist(), strict=True))
    for first, end, least, most in zip(
        firsts.tolist(), firsts[1:].tolist(), low.tolist(), high.tolist(), strict=False
    ):
        if fault := graph_fault(graph, edges[first:end], least, most):
            edge, other = (None if at is None else first + at for at in (fault.edge, fault.other))
            return replace(fault, edge=edge, other=other)
    return None
