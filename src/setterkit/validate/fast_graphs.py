"""All of a file's graphs at once, as one graph of many parts. `graphs` is the plain twin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from setterkit._dataclasses import replace
from setterkit.spec.model import Graph
from setterkit.text.groups import first_repeat
from setterkit.text.table import Indices, Ints, offsets_of
from setterkit.text.vector import magnitude
from setterkit.validate import graphs
from setterkit.validate.graphs import GraphFault, graph_fault


def _merge_rounds(nodes: int, u: Any, v: Any) -> Iterator[Any]:
    """Each round joins every node to its least neighbour, and gives each node's new number.

    The nodes that have edges halve at least every second round.
    """
    kind: Any = np.int32 if nodes < 1 << 31 else np.int64
    u, v = u.astype(kind, copy=False), v.astype(kind, copy=False)
    while len(u):
        parent = np.arange(nodes, dtype=kind)
        np.minimum.at(parent, np.maximum(u, v), np.minimum(u, v))
        numbers = np.cumsum(parent == np.arange(nodes, dtype=kind), dtype=kind)
        numbers -= 1
        while not np.array_equal(higher := parent.take(parent), parent):
            parent = higher
        renaming, nodes = numbers.take(parent), int(numbers[-1]) + 1
        yield renaming
        u, v = renaming.take(u), renaming.take(v)
        apart = np.flatnonzero(u != v)
        u, v = u.take(apart), v.take(apart)


def components(nodes: int, u: Any, v: Any) -> tuple[Any, int]:
    """Each node's part, numbered from 0, and how many parts there are."""
    renamings = list(_merge_rounds(nodes, u, v))
    parts = renamings.pop() if renamings else np.arange(nodes)
    count = int(parts.max(initial=-1)) + 1
    for renaming in reversed(renamings):
        parts = parts.take(renaming)
    return parts, count


def _first_to_close_a_cycle(nodes: int, u: Any, v: Any) -> int:
    """Bisects the edges, of which some close a cycle; those known to be sound are contracted."""
    first = 0
    while len(u) > 1:
        if nodes > 4 * len(u):
            u, v, nodes = _renumbered(u, v)
        half = len(u) // 2
        parts, count = components(nodes, u[:half], v[:half])
        if nodes - count < half:
            u, v = u[:half], v[:half]
        else:
            u, v, nodes, first = parts.take(u[half:]), parts.take(v[half:]), count, first + half
    return first


def _renumbered(u: Any, v: Any) -> tuple[Any, Any, int]:
    """Without the nodes that have no edge."""
    named, ends = np.unique(np.concatenate((u, v)), return_inverse=True)
    return ends[: len(u)], ends[len(u) :], len(named)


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
    nodes = int(bases[-1])
    a, b = (
        np.add(end, shift, dtype=np.int32 if nodes < 1 << 30 else np.int64, casting="unsafe")
        for end in (u, v)
    )
    rows: Any = range(len(u))
    if stray_v.any():
        rows = np.flatnonzero(~stray_v)
        a, b = a[rows], b[rows]
    if nodes > 4 * len(a) + len(counts):  # mostly nodes with no edge
        if "connected" in words:
            return _one_by_one(graph, u, v, firsts, low, high)
        a, b, nodes = _renumbered(a, b)

    def edge_at(at: Any) -> tuple[int, tuple[int, int]]:
        return int(rows[at]), (int(u[rows[at]]), int(v[rows[at]]))

    parts, count = components(nodes, a, b) if words & {"forest", "connected"} else (a, nodes)
    has_cycle = nodes - count < len(a)
    if "simple" in words and has_cycle:
        tail, head = (a, b) if "directed" in words else (np.minimum(a, b), np.maximum(a, b))
        keys = tail.astype(np.int64) * nodes + head
        again, loops = first_repeat(keys), np.flatnonzero(a == b)
        if len(loops) and (again is None or loops[0] <= again[0]):
            return graphs.loop(int(rows[loops[0]]), int(u[rows[loops[0]]]))
        if again is not None:
            return graphs.repeated(int(rows[again[0]]), int(rows[again[1]]), edge_at(again[0])[1])
    if "forest" in words and has_cycle:
        return graphs.cycle(*edge_at(_first_to_close_a_cycle(nodes, a, b)))
    if "connected" in words and count > np.count_nonzero(sizes):
        node = int((parts != np.repeat(parts[bases[:-1][sizes > 0]], sizes[sizes > 0])).argmax())
        group = np.searchsorted(bases, node, side="right") - 1
        last = int(firsts[group + 1]) - 1 if counts[group] else None
        return graphs.unreached(last, int(node - bases[group] + low[group]), int(low[group]))
    if "bipartite" in words:
        sides = components(2 * nodes, np.concatenate((a, a + nodes)), np.concatenate((b + nodes, b)))[0]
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
