"""The connected parts and the cycles of a graph whose nodes are numbered from 0, by whole columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.model.table import Indices, offsets_of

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


class Parts:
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


def first_to_close_a_cycle(nodes: int, u: Any, v: Any) -> int:
    """Bisects the edges, of which some close a cycle; those known to be sound are contracted.

    A cycle closes with the last of its edges, which is mostly a late one, so the first cut is near the end.
    """
    first, cut = 0, len(u) * 15 // 16
    while len(u) > 1:
        if nodes > 4 * len(u):
            u, v, nodes = renumbered(u, v)
        parts = Parts(nodes, u[:cut], v[:cut])
        if nodes - parts.count < cut:
            u, v = u[:cut], v[:cut]
        else:
            u, v, nodes, first = parts.of(u[cut:]), parts.of(v[cut:]), parts.count, first + cut
        cut = len(u) // 2
    return first


def renumbered(u: Any, v: Any) -> tuple[Any, Any, int]:
    """Without the nodes that have no edge."""
    named, ends = np.unique(np.concatenate((u, v)), return_inverse=True)
    return ends[: len(u)], ends[len(u) :], len(named)


def edge_on_a_cycle(nodes: int, a: Indices, b: Indices) -> int | None:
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
