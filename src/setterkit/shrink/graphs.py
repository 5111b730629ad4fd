"""Graphs on an axis's items: which node a dropped one merges into, and which edges must stay."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setterkit.base.union_find import UnionFind
from setterkit.columns.connectivity import Parts
from setterkit.columns.evaluate import floor_of
from setterkit.columns.groups import Mask
from setterkit.model.format import Graph
from setterkit.model.table import Indices, Table, offsets_of


@dataclass(frozen=True)
class RootedForest:
    """A spanning forest. In `order` each subtree is one stretch, so few edges leave any stretch."""

    parents: Indices  # a root is its own
    order: Indices


def edges_of(table: Table, graph: Graph, owner: int) -> tuple[Indices, Indices, Mask]:
    """Each row's ends, numbered through all the rows of `owner`, and whether the row is an edge at all."""
    low, high = floor_of(table, graph.low, owner), floor_of(table, graph.high, owner)
    owners = table.owners(graph.scope, owner)
    starts = offsets_of(np.maximum(high - low + 1, 0))[owners]
    low, high = low[owners], high[owners]
    u, v = (floor_of(table, end, graph.scope) for end in graph.ends)
    real = (low <= u) & (u <= high) & (low <= v) & (v <= high)
    u, v = (np.where(real, end - low + starts, 0).astype(np.int64) for end in (u, v))
    return u, v, real


def forest_of(table: Table, graph: Graph, owner: int, nodes: int) -> RootedForest:
    u, v, real = edges_of(table, graph, owner)
    u, v = u[real], v[real]
    tails, heads = np.concatenate([u, v]), np.concatenate([v, u])
    neighbours = heads[np.argsort(tails, kind="stable")].tolist()
    starts = offsets_of(np.bincount(tails, minlength=nodes)).tolist()
    roots = np.setdiff1d(np.arange(nodes), u).tolist() if graph.parents else []
    parents, order = [-1] * nodes, []
    for root in (*roots, *range(nodes)):
        if parents[root] >= 0:
            continue
        parents[root], stack = root, [root]
        while stack:
            node = stack.pop()
            order.append(node)
            for other in neighbours[starts[node] : starts[node + 1]]:
                if parents[other] < 0:
                    parents[other] = node
                    stack.append(other)
    return RootedForest(np.array(parents, dtype=np.int64), np.array(order, dtype=np.int64))


def follow(links: Indices, keep: Mask) -> Indices:
    """From each item, the first kept one along the links; some dropped one where there is none."""
    targets = np.where(keep, np.arange(len(keep)), links)
    for _ in range(len(keep).bit_length()):
        if np.array_equal(further := targets[targets], targets):
            break
        targets = further
    return targets


def merged_into(forest: RootedForest, keep: Mask) -> Indices:
    """A dropped node goes into its nearest kept ancestor, or without one into a kept node below."""
    targets = follow(forest.parents, keep)
    above = targets[forest.parents]
    orphans = np.flatnonzero(keep & ~keep[above])[::-1]
    heirs = np.arange(len(keep))
    heirs[above[orphans]] = orphans
    return heirs[targets]


def repeated_edges(u: Indices, v: Indices, groups: Indices, *, directed: bool) -> Mask:
    """The edges that an earlier edge of the same group repeats."""
    if not directed:
        u, v = np.minimum(u, v), np.maximum(u, v)
    order = np.lexsort((v, u, groups))
    repeats = np.zeros(len(u), dtype=bool)
    repeats[order[1:]] = (np.diff(u[order]) == 0) & (np.diff(v[order]) == 0) & (np.diff(groups[order]) == 0)
    return repeats


def keep_connected(table: Table, graph: Graph, keep: Mask) -> Mask:
    """These edges, and as few of the others as keep the graph in one piece."""
    u, v, _ = edges_of(table, graph, table.format.scopes[graph.scope].parent)
    parts = Parts(int(max(u.max(initial=0), v.max(initial=0))) + 1, u[keep], v[keep])
    u, v, keep = parts.of(u), parts.of(v), keep.copy()
    across = np.flatnonzero(u != v)
    keep[across] = list(map(UnionFind().join, u[across].tolist(), v[across].tolist()))
    return keep
