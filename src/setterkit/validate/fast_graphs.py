"""All of a file's graphs at once, as one graph of many parts. `graphs` is the plain twin."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit._dataclasses import replace
from setterkit.spec.model import Graph
from setterkit.text.groups import first_repeat
from setterkit.text.table import Indices, Ints, offsets_of
from setterkit.text.vector import magnitude
from setterkit.validate import graphs
from setterkit.validate.graphs import GraphFault, graph_fault

_BLOCK = 1 << 15  # rows at a time, so that the work stays in the processor's cache and needs no fresh pages
_ROWS = np.arange(_BLOCK, dtype=np.int32)


def _merged(nodes: int, u: Any, v: Any) -> tuple[Any, int]:
    """Joins every node to its least neighbour. Gives each node's new number, and how many there are."""
    parent = np.arange(nodes, dtype=u.dtype)
    for at in range(0, len(u), _BLOCK):
        a, b = u[at : at + _BLOCK], v[at : at + _BLOCK]
        np.minimum.at(parent, np.maximum(a, b, dtype=np.intp), np.minimum(a, b))
    count = 0
    for at in range(0, nodes, _BLOCK):
        # A parent is below its child, so the earlier blocks already hold new numbers in place of parents.
        block = parent[at : at + _BLOCK]
        numbers, inside = parent.take(block), np.flatnonzero(block >= at)
        above = block.take(inside) - at
        roots = inside[above == inside]
        numbers[roots], count = np.arange(count, count + len(roots)), count + len(roots)
        top = _ROWS[: len(block)].copy()
        top[inside] = above
        while not np.array_equal(higher := top.take(above), above):
            top[inside] = above = higher
        numbers[inside] = numbers.take(above)
        block[:] = numbers
    return parent, count


class _Parts:
    """A graph's connected parts. The nodes that have edges halve at least every second round of merging."""

    def __init__(self, nodes: int, u: Any, v: Any) -> None:
        kind: Any = np.int32 if nodes < 1 << 31 else np.int64
        u, v = u.astype(kind, copy=False), v.astype(kind, copy=False)
        self.count, self.renamings = nodes, []
        while len(u):
            renaming, self.count = _merged(self.count, u, v)
            self.renamings.append(renaming)
            left = []
            for at in range(0, len(u), _BLOCK):
                a, b = renaming.take(u[at : at + _BLOCK]), renaming.take(v[at : at + _BLOCK])
                apart = np.flatnonzero(a != b)
                left.append((a.take(apart), b.take(apart)))
            u, v = map(np.concatenate, zip(*left, strict=True))

    def of(self, nodes: Any) -> Any:
        """Each one's part, numbered from 0."""
        for renaming in self.renamings:
            nodes = renaming.take(nodes)
        return nodes


def _first_to_close_a_cycle(nodes: int, u: Any, v: Any) -> int:
    """Bisects the edges, of which some close a cycle; those known to be sound are contracted.

    A cycle closes with the last of its edges, which is mostly a late one, so the first cut is near the end.
    """
    first, cut = 0, len(u) * 15 // 16
    while len(u) > 1:
        if nodes > 4 * len(u):
            u, v, nodes = _renumbered(u, v)
        parts = _Parts(nodes, u[:cut], v[:cut])
        if nodes - parts.count < cut:
            u, v = u[:cut], v[:cut]
        else:
            u, v, nodes, first = parts.of(u[cut:]), parts.of(v[cut:]), parts.count, first + cut
        cut = len(u) // 2
    return first


def _renumbered(u: Any, v: Any) -> tuple[Any, Any, int]:
    """Without the nodes that have no edge."""
    named, ends = np.unique(np.concatenate((u, v)), return_inverse=True)
    return ends[: len(u)], ends[len(u) :], len(named)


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
        a, b, nodes = _renumbered(a, b)

    def edge_at(at: Any) -> tuple[int, tuple[int, int]]:
        return int(rows[at]), (int(u[rows[at]]), int(v[rows[at]]))

    parts = _Parts(nodes, a, b) if words & {"forest", "connected"} else _Parts(nodes, a[:0], b[:0])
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
        return graphs.cycle(*edge_at(_first_to_close_a_cycle(nodes, a, b)))
    if "connected" in words and parts.count - spare > np.count_nonzero(sizes):
        labels = parts.of(np.arange(nodes))
        node = spare + int(
            (labels[spare:] != np.repeat(labels[bases[:-1][sizes > 0]], sizes[sizes > 0])).argmax()
        )
        group = np.searchsorted(bases, node, side="right") - 1
        last = int(firsts[group + 1]) - 1 if counts[group] else None
        return graphs.unreached(last, int(node - bases[group] + low[group]), int(low[group]))
    if "bipartite" in words:
        doubled = _Parts(2 * nodes, np.concatenate((a, a + nodes)), np.concatenate((b + nodes, b)))
        sides = doubled.of(np.arange(2 * nodes))
        if (odd := sides[a] == sides[a + nodes]).any():
            return graphs.odd_cycle(int(rows[odd.argmax()]), int(u[rows[odd.argmax()]]))
    if "dag" in words and (found := _edge_on_a_cycle(nodes, a, b)) is not None:
        return graphs.directed_cycle(*edge_at(found))
    return None


def _edge_on_a_cycle(nodes: int, a: Indices, b: Indices) -> int | None:
    """Drops the edges from nodes that no edge enters; walking backwards in what is left must come round."""
    if (a < b).all() or (a > b).all():
        return None
    edges = np.arange(len(a))
    while len(edges):  # a layer at a time, for as long as that makes headway
        entered = np.zeros(nodes, dtype=bool)
        entered[b] = True
        left = np.flatnonzero(entered.take(a))
        slow = len(left) > 0.95 * len(edges)
        a, b, edges = a.take(left), b.take(left), edges.take(left)
        if slow:
            break
    if not len(left := np.flatnonzero(_held_up(nodes, a, b).take(a))):
        return None
    entering = np.zeros(nodes, dtype=np.int64)
    np.maximum.at(entering, b.take(left), left)
    before, seen, node = a.take(entering).data, bytearray(nodes), int(b.take(left).min())
    while not seen[node]:
        seen[node], node = True, before[node]
    return int(edges[entering[node]])


def _held_up(nodes: int, a: Indices, b: Indices) -> Any:
    """The nodes that lie on a directed cycle or after one, found by peeling off the others one by one."""
    waiting, leaving = np.bincount(b, minlength=nodes), np.bincount(a, minlength=nodes)
    free = np.flatnonzero((waiting == 0) & (leaving > 0)).tolist()
    heads = (np.sort(a.astype(np.int64) << 32 | b) & 0xFFFFFFFF).data
    counts, firsts = waiting.data, offsets_of(leaving).data
    for node in free:
        for head in heads[firsts[node] : firsts[node + 1]]:
            counts[head] = count = counts[head] - 1
            if not count:
                free.append(head)
    return waiting > 0


def _one_by_one(graph: Graph, u: Ints, v: Ints, firsts: Indices, low: Ints, high: Ints) -> GraphFault | None:
    edges = list(zip(u.tolist(), v.tolist(), strict=True))
    for first, end, least, most in zip(
        firsts.tolist(), firsts[1:].tolist(), low.tolist(), high.tolist(), strict=False
    ):
        if fault := graph_fault(graph, edges[first:end], least, most):
            edge, other = (None if at is None else first + at for at in (fault.edge, fault.other))
            return replace(fault, edge=edge, other=other)
    return None
