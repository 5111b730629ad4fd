"""All of a file's graphs at once, as one graph of many parts. `graphs` is the plain twin."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.spec.model import Graph
from setterkit.text.groups import first_repeat
from setterkit.text.table import Indices, Ints, offsets_of
from setterkit.text.vector import Mask, magnitude
from setterkit.validate import graphs
from setterkit.validate.graphs import GraphFault, graph_fault


def spanning_forest(nodes: int, u: Any, v: Any) -> tuple[Any, Mask]:
    """Each node's part, and the edges that join two parts when taken in order (Borůvka; O(m log n))."""
    kind = np.int32 if max(nodes, len(u)) < 1 << 31 else np.int64
    used, edges = np.zeros(len(u), dtype=bool), np.arange(len(u), dtype=kind)
    u, v = u.astype(kind), v.astype(kind)
    renamings = []
    while len(apart := np.flatnonzero(u != v)):
        if len(apart) < len(u):
            u, v, edges = u.take(apart), v.take(apart), edges.take(apart)
        order, own = np.arange(len(u), dtype=kind), np.arange(nodes, dtype=kind)
        best = np.full(nodes, len(u), dtype=kind)
        np.minimum.at(best, u, order)
        np.minimum.at(best, v, order)
        alone = best == len(u)
        used[edges.take(best[~alone])] = True
        parent = np.where(alone, own, (u ^ v).take(best, mode="clip") ^ own)
        roots = (parent.take(parent) == own) & (own <= parent)
        parent[roots] = own[roots]
        while not np.array_equal(higher := parent.take(parent), parent):
            parent = higher
        numbers = np.cumsum(roots, dtype=kind) - 1
        renamings.append(numbers.take(parent))
        u, v, nodes = renamings[-1].take(u), renamings[-1].take(v), int(numbers[-1]) + 1
    parts = np.arange(nodes, dtype=kind)
    for renaming in reversed(renamings):
        parts = parts.take(renaming)
    return parts, used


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
    bases = offsets_of(sizes)
    least, most, shift = (
        x if len(counts) == 1 else np.repeat(x, counts) for x in (low, high, bases[:-1] - low)
    )
    stray_u, stray_v = (u < least) | (u > most), (v < least) | (v > most)
    if (stray := stray_u if graph.parents else stray_u | stray_v).any():
        edge = int(stray.argmax())
        group = np.searchsorted(firsts, edge, side="right") - 1
        return graphs.outside(edge, int((u if stray_u[edge] else v)[edge]), int(low[group]), int(high[group]))
    a, b, rows, nodes = u + shift, v + shift, np.arange(len(u)), int(bases[-1])
    if stray_v.any():
        a, b, rows = a[~stray_v], b[~stray_v], rows[~stray_v]
    if nodes > 4 * len(a) + len(counts):  # mostly nodes with no edge
        if "connected" in words:
            return _one_by_one(graph, u, v, firsts, low, high)
        named, ends = np.unique(np.concatenate((a, b)), return_inverse=True)
        a, b, nodes = ends[: len(a)], ends[len(a) :], len(named)

    def edge_at(at: Any) -> tuple[int, tuple[int, int]]:
        return int(rows[at]), (int(u[rows[at]]), int(v[rows[at]]))

    parts, used = spanning_forest(nodes, a, b) if words & {"forest", "connected"} else (a, np.zeros(1, bool))
    if "simple" in words and not used.all() and len(a):
        keys = a * nodes + b if "directed" in words else np.minimum(a, b) * nodes + np.maximum(a, b)
        again, loops = first_repeat(keys), np.flatnonzero(a == b)
        if len(loops) and (again is None or loops[0] <= again[0]):
            return graphs.loop(int(rows[loops[0]]), int(u[rows[loops[0]]]))
        if again is not None:
            return graphs.repeated(int(rows[again[0]]), int(rows[again[1]]), edge_at(again[0])[1])
    if "forest" in words and not used.all():
        return graphs.cycle(*edge_at(used.argmin()))
    if "connected" in words and nodes - np.count_nonzero(used) > np.count_nonzero(sizes):
        node = int((parts != np.repeat(parts[bases[:-1][sizes > 0]], sizes[sizes > 0])).argmax())
        group = np.searchsorted(bases, node, side="right") - 1
        last = int(firsts[group + 1]) - 1 if counts[group] else None
        return graphs.unreached(last, int(node - bases[group] + low[group]), int(low[group]))
    if "bipartite" in words:
        sides = spanning_forest(2 * nodes, np.concatenate((a, a + nodes)), np.concatenate((b + nodes, b)))[0]
        if (odd := sides[a] == sides[a + nodes]).any():
            return graphs.odd_cycle(int(rows[odd.argmax()]), int(u[rows[odd.argmax()]]))
    if "dag" in words and (found := _edge_on_a_cycle(nodes, a, b)) is not None:
        return graphs.directed_cycle(*edge_at(found))
    return None


def _edge_on_a_cycle(nodes: int, a: Indices, b: Indices) -> int | None:
    """Drops the edges from nodes that no edge enters, for as long as that makes headway."""
    if (a < b).all() or (a > b).all():
        return None
    edges = np.arange(len(a))
    while len(edges):
        entered = np.zeros(nodes, dtype=bool)
        entered[b] = True
        left = entered[a]
        a, b, edges = a[left], b[left], edges[left]
        if len(edges) > 0.98 * len(left):
            break
    return graphs.edge_on_a_cycle(
        dict(zip(edges.tolist(), zip(a.tolist(), b.tolist(), strict=True), strict=True))
    )


def _one_by_one(graph: Graph, u: Ints, v: Ints, firsts: Indices, low: Ints, high: Ints) -> GraphFault | None:
    edges = list(zip(u.tolist(), v.tolist(), strict=True))
    for first, end, least, most in zip(
        firsts.tolist(), firsts[1:].tolist(), low.tolist(), high.tolist(), strict=False
    ):
        if fault := graph_fault(graph, edges[first:end], least, most):
            edge, other = (None if at is None else first + at for at in (fault.edge, fault.other))
            return replace(fault, edge=edge, other=other)
    return None
