"""Graphs against careless shortest paths, and pairs against a careless union-find.

Paths start at the least node and end at the greatest; an input that names its ends is given those. The edges
are shuffled, so that it does not matter in which order a program keeps them.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, pairwise

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.groups import column
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.analyse.networks import Network
from setterkit.generate.draw.work import Work
from setterkit.generate.worst.planting import (
    Family,
    Planting,
    largest_case,
    most_rows,
    one_case,
    same,
    written_integers,
)
from setterkit.model.expr import Ref, fields_in
from setterkit.model.format import ROOT
from setterkit.model.table import Ints, Table, offsets_of

Edges = tuple[Ints, Ints, Ints]  # on the nodes 0..n-1, with weights
Lists = list[list[tuple[int, int]]]  # each node's edges; node 0 is the start

_FEWEST_NODES, _FEWEST_EDGES = 3000, 20_000
_FELT = 10**6  # steps of a victim, and four more for each edge, that show a case
_HEAVIEST = 1 << 60


def _ends(network: Network) -> list[int]:
    return [end.field for end in network.graph.ends if isinstance(end, Ref)]


def _roomy(blueprint: Blueprint, end: int) -> bool:
    low, high = blueprint.ranges[end]
    rows = most_rows(blueprint, blueprint.format.fields[end].scope)
    return _FEWEST_NODES <= high - low < 10**8 and rows >= _FEWEST_EDGES


def _weighted(blueprint: Blueprint) -> Iterator[tuple[Network, list[int]]]:
    """Each large graph with its weights, which stand in its rows or in an array as long."""
    counts, scopes = blueprint.restated.counts, blueprint.format.scopes
    for network in blueprint.networks.values():
        scope = network.graph.scope
        weights = [
            own.id
            for own in written_integers(blueprint)
            if own.id not in _ends(network) and own.id > max(fields_in(network.graph.high), default=-1)
            if counts.get(own.scope) == counts[scope] and scopes[own.scope].parent == scopes[scope].parent
            if blueprint.ranges[own.id][1] >= 1000
        ]
        ranges = network.optional and network.first in blueprint.intervals and not network.traits.loopless
        plain = network.second is not None and not network.traits.forest and not ranges
        if weights and plain and _roomy(blueprint, network.first):
            yield network, weights


def _shortcuts(rng: Source, n: int, m: int, low: int, high: int, both_ways: bool) -> Edges:
    """A light path, each node of which is a slightly better way to one hub. The hub leads to all the rest."""
    k = max(min(n // 2, m - n + 2, (high - low) // (low + 1)), 1)
    path, rest = np.arange(k), np.arange(k + 1, n)
    return (
        np.concatenate((path[:-1], path, np.full(len(rest), k))),
        np.concatenate((path[1:], np.full(k, k), rest)),
        np.concatenate((np.full(k - 1, low), low + (low + 1) * (k - path), np.full(len(rest), high))),
    )


def _long_grid(rng: Source, n: int, m: int, low: int, high: int, both_ways: bool) -> Edges:
    """Ten nodes wide, light across, and along of two scales, which is twice as hard as one."""
    along, across = np.arange(n - 10), np.flatnonzero(np.arange(n - 1) % 10 < 9)
    weights = rng.integers(0, high - low, len(along)) >> 10 * rng.integers(0, 1, len(along))
    back = across[: len(across) * both_ways]
    return (
        np.concatenate((along, across, back + 1)),
        np.concatenate((along + 10, across + 1, back)),
        np.concatenate((low + weights, np.full(len(across) + len(back), low))),
    )


def _padded(edges: Edges, n: int, m: int, weight: int) -> Edges:
    """With heavy edges between near nodes, the last nodes first. A dense graph gets repeats."""
    a, b, w = edges
    for gap in range(1, n):
        if len(a) >= m:
            break
        more = np.arange(n - 1 - gap, n // 2, -1)
        more = more[~np.isin(more, np.minimum(a, b)[: len(edges[0])][abs(edges[1] - edges[0]) == gap])]
        a, b, w = np.append(a, more), np.append(b, more + gap), np.append(w, np.full(len(more), weight))
    return np.resize(a, m), np.resize(b, m), np.resize(w, m)


def _stale_dijkstra(lists: Lists) -> Iterator[int]:
    """The work of each step, if it does not skip a node's outdated entries."""
    best, heap = [0, *[_HEAVIEST << 32] * len(lists)], [(0, 0)]
    while heap:
        node = heappop(heap)[1]
        yield len(edges := lists[node])
        for other, weight in edges:
            if (far := best[node] + weight) < best[other]:
                best[other] = far
                heappush(heap, (far, other))


def _spfa(lists: Lists) -> Iterator[int]:
    """With the usual remedy: a node that is nearer than the first in line goes before it."""
    best, line, waiting = [0, *[_HEAVIEST << 32] * len(lists)], deque([0]), {0}
    while line:
        waiting.remove(node := line.popleft())
        yield len(edges := lists[node])
        for other, weight in edges:
            if (far := best[node] + weight) < best[other]:
                best[other] = far
                if other not in waiting:
                    waiting.add(other)
                    (line.appendleft if line and far < best[line[0]] else line.append)(other)


def _exceeds(steps: Iterator[int], edges: int) -> bool:
    left = _FELT + 4 * edges
    return any((left := left - step) < 0 for step in steps)


@dataclass(frozen=True)
class Distances(Family):
    edges: Callable[[Source, int, int, int, int, bool], Edges]
    density: tuple[float, float]  # edges for each node; and where they are one-way
    victim: Callable[[Lists], Iterator[int]]

    def planting(self, blueprint: Blueprint) -> Planting | None:
        if not (found := next(_weighted(blueprint), None)):
            return None
        network, weights = found
        graph, fields, ends = network.graph, blueprint.format.fields, _ends(network)
        parent, both_ways = blueprint.format.scopes[graph.scope].parent, network.traits.two_way
        nodes = int(most_rows(blueprint, graph.scope) / self.density[both_ways])
        singles = [own for own in written_integers(blueprint) if own.scope in (ROOT, parent)]
        named = [
            own.id
            for own in singles
            if own.id not in blueprint.sizes and fields_in(own.rule.high) & fields_in(graph.high)
        ]

        def one(rng: Source, weight: int, first: int, last: int, m: int) -> Edges:
            low, high = blueprint.ranges[weight]
            n, high = max(last - first + 1, 12), min(high, _HEAVIEST)
            a, b, w = _padded(self.edges(rng, n, m, min(max(low, 1), high), high, both_ways), n, m, high)
            names = np.arange(n) if network.order else np.array([0, *(1 + rng.permutation(n - 2)), n - 1])
            order = rng.permutation(m)
            a, b = first + names[a[order]], first + names[b[order]]
            return (b, a, w[order]) if network.order == (-1 if ends[0] < ends[1] else 1) else (a, b, w[order])

        def plant(work: Work, field: int) -> Ints | None:
            if field in fields_in(graph.high):
                return same(work, field, nodes)
            if field in named:
                return same(work, field, blueprint.ranges[field][field != named[0]])
            if field not in (*ends, *weights) or not work.rows(fields[field].scope):
                return None
            bounds = (column(work.number(end, parent), work.rows(parent)) for end in (graph.low, graph.high))
            sizes = zip(
                *(each.tolist() for each in (*bounds, work.table.counts[fields[field].scope])), strict=True
            )
            weight, part = (weights[0], ends.index(field)) if field in ends else (field, 2)
            # The stream is the same for each column, so they are those of one graph.
            return np.concatenate([one(work.rng.child("graph"), weight, *each)[part] for each in sizes])

        return Planting(one_case(blueprint), plant)

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        for network, weights in _weighted(blueprint):
            a, b, w = (largest_case(blueprint, table, own) for own in (*_ends(network), weights[0]))
            if len(a) < _FEWEST_EDGES // 2 or w.min() < 0 or w.min() == w.max():
                continue
            nodes, starts = np.unique(np.concatenate((a, b)), return_inverse=True)
            arcs = len(a) * (1 if network.traits.directed else 2)
            order = np.argsort(np.resize(np.arange(len(a)), arcs) + starts[:arcs] * arcs, kind="stable")
            edges = list(
                zip(np.roll(starts, len(a))[order].tolist(), w[order % len(a)].tolist(), strict=True)
            )
            cuts = offsets_of(np.bincount(starts[:arcs], minlength=len(nodes))).tolist()
            if _exceeds(self.victim([edges[first:end] for first, end in pairwise(cuts)]), arcs):
                return True
        return False


class Chain(Family):
    """One node is joined to all others, from the middle outwards and with the lesser first. Whichever root a
    program hangs under the other, by its place or its number, half of the joins deepen that node.
    """

    @staticmethod
    def _pairs(blueprint: Blueprint) -> list[tuple[int, int]]:
        """Of a graph, or of a kind of query. Where the first may not exceed the second, they are a range."""
        known = {own: net for own, net in blueprint.networks.items() if not net.optional}
        return [
            (a.id, b.id)
            for a, b in pairwise(written_integers(blueprint))
            if a.scope == b.scope and _roomy(blueprint, a.id)
            if (
                known[a.id].second == b.id and not known[a.id].traits.forest
                if a.id in known
                else a.id not in blueprint.intervals
                and (a.rule.low, a.rule.high) == (b.rule.low, b.rule.high)
                and fields_in(a.rule.high)
            )
        ]

    def planting(self, blueprint: Blueprint) -> Planting | None:
        def plant(work: Work, field: int) -> Ints | None:
            pair = next((pair for pair in pairs if field in pair), None)
            if not pair or not (m := work.rows(scope := work.format.fields[field].scope)):
                return None
            network = blueprint.networks.get(pair[0])
            rule = network.graph if network else blueprint.rule(field)
            low, high = (int(np.min(work.number(bound, scope))) for bound in (rule.low, rule.high))
            n, rows = max(high - low + 1, 2), work.siblings(scope).position
            hub, other = rows // (n - 1), rows % (n - 1) + 1
            if network and network.traits.simple:  # each pair once, in the order of a dictionary
                starts = np.concatenate(([0], np.cumsum(np.arange(n - 1, 0, -1))))
                hub = np.searchsorted(starts, rows, "right") - 1
                other = rows - starts[hub] + hub + 1
            a, b = (low + (n - 1) // 2 + np.where(at % 2, at + 1, -at) // 2 for at in (hub, other))
            lesser = (field == pair[0]) != bool(network and network.order < 0)
            return column((np.minimum if lesser else np.maximum)(a, b), m)

        pairs = self._pairs(blueprint)
        return Planting(one_case(blueprint), plant) if pairs else None

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        def steps(firsts: list[int], seconds: list[int]) -> Iterator[int]:
            above: dict[int, int] = {}
            for pair in zip(firsts, seconds, strict=True):
                roots = []
                for node in pair:
                    for depth in count():
                        if node not in above:
                            yield depth
                            break
                        node = above[node]
                    roots.append(node)
                if roots[0] != roots[1]:
                    above[roots[0]] = roots[1]

        for pair in self._pairs(blueprint):
            a, b = (largest_case(blueprint, table, own)[:5000].tolist() for own in pair)
            if _exceeds(steps(a, b), 0) and _exceeds(steps(b, a), 0):
                return True
        return False


SHORTCUTS = Distances(
    "shortcuts",
    "a hub that is reached by ever shorter ways, against SPFA and careless Dijkstras",
    _shortcuts,
    (1.5, 1.5),
    _stale_dijkstra,
)
LONG_GRID = Distances(
    "long-grid", "a long and narrow grid, against SPFA and its remedies", _long_grid, (2, 3), _spfa
)
CHAIN = Chain("union-chain", "joins that make a union-find a chain, unless it balances or shortens paths")
