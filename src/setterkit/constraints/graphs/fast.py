"""All of a file's graphs at once, as one graph of many parts. `plain` is the twin."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from setterkit.columns.connectivity import Parts, renumbered
from setterkit.columns.vector import magnitude
from setterkit.constraints.graphs.plain import graph_fault, outside
from setterkit.model.constraint import Breach, Edge
from setterkit.model.format import Graph
from setterkit.model.table import Indices, Ints, offsets_of


def _outside(ends: Ints, least: Ints, most: Ints) -> Any:
    if len(ends) and least.max() <= ends.min() and ends.max() <= most.min():
        return np.zeros(1, dtype=bool)
    return (ends < least) | (ends > most)


class EdgeColumns:
    """Graph k has `counts[k]` rows on the nodes `low[k]..high[k]`. Rows count from the file's first.

    The words see edges from `a` to `b` on `nodes` nodes, where those of graph k start at `bases[k]`.
    """

    def __init__(self, graph: Graph, u: Ints, v: Ints, counts: Indices, low: Ints, high: Ints) -> None:
        self.graph, self.traits, self.u, self.v, self.low, self.high = graph, graph.traits, u, v, low, high
        self.counts, self.firsts = counts, offsets_of(counts)

    def first_fault(self) -> Breach | None:
        u, v, counts, low, high = self.u, self.v, self.counts, self.low, self.high
        if any(x.dtype == object or magnitude(x) * (len(counts) + 1) > 1 << 60 for x in (u, v, low, high)):
            return self.one_by_one()
        spare = int(low.tolist() == [1])  # a node 0 that has no edge spares a pass to number the nodes from 0
        self.bases = offsets_of(np.maximum(high - low + 1, 0)) + spare
        least, most, shift = (
            x if len(counts) == 1 else np.repeat(x, counts) for x in (low, high, self.bases[:-1] - low)
        )
        stray_u, stray_v = (_outside(end, least, most) for end in (u, v))
        if (stray := stray_u if self.graph.parents else stray_u | stray_v).any():
            row = int(stray.argmax())
            graph = np.searchsorted(self.firsts, row, side="right") - 1
            node = (u if np.broadcast_to(stray_u, u.shape)[row] else v)[row]
            return outside(row, int(node), int(low[graph]), int(high[graph]))
        self.nodes = int(self.bases[-1])
        kind: Any = np.int32 if self.nodes < 1 << 30 else np.int64
        self.a, self.b = (
            np.add(end, shift, dtype=kind, casting="unsafe") if shift.any() else end.astype(kind, copy=False)
            for end in (u, v)
        )
        self._rows: Any = range(len(u))
        if stray_v.any():
            self._rows = np.flatnonzero(~stray_v)
            self.a, self.b = self.a[self._rows], self.b[self._rows]
        if self.nodes > 4 * len(self.a) + len(counts) + spare:  # mostly nodes with no edge
            if self.traits.connected:
                return self.one_by_one()
            self.a, self.b, self.nodes = renumbered(self.a, self.b)
        return next(filter(None, (word.fast_fault(self) for word in self.graph.constraints)), None)

    def row(self, edge: Any) -> int:
        return int(self._rows[edge])

    def ends(self, edge: Any) -> Edge:
        """As the file has them."""
        return int(self.u[self._rows[edge]]), int(self.v[self._rows[edge]])

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.nodes, self.a, self.b)

    @property
    def has_cycle(self) -> bool:
        return bool(self.nodes - self.parts.count < len(self.a))

    def one_by_one(self) -> Breach | None:
        edges, firsts = list(zip(self.u.tolist(), self.v.tolist(), strict=True)), self.firsts.tolist()
        for first, end, low, high in zip(
            firsts, firsts[1:], self.low.tolist(), self.high.tolist(), strict=False
        ):
            if found := graph_fault(self.graph, edges[first:end], low, high):
                at, other = (None if row is None else first + row for row in (found.at, found.other))
                return replace(found, at=at, other=other)
        return None
