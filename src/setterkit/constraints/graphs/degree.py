"""`max_degree(u, v)`: the most edges at one node, whatever their direction. A loop counts twice.

A drawn graph is brought within limits by hanging its spanning forest anew, which keeps it connected, and
then moving the other edges that no longer fit.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from setterkit.base.walk import ways_from
from setterkit.constraints.graphs.cactus import shortest_ear
from setterkit.constraints.graphs.on_edges import EdgeRule, graphs_of, numbered
from setterkit.model.constraint import Breach, Edge, GraphTraits
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class MaxDegree(EdgeRule):
    name = "max_degree"
    measure = True

    def value(self, items: Sequence[Edge]) -> int:
        return max(Counter(chain(*items)).values(), default=0)

    def peak(self, items: Sequence[Edge]) -> Breach | None:
        for node, degree in Counter(chain(*items)).most_common(1):
            last = max(row for row, ends in enumerate(items) if node in ends)
            return Breach(last, f"node {node} has degree {degree}")
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        import numpy as np

        from setterkit.columns.aggregates import extremes

        if columns[0].denominator != columns[1].denominator:
            return None
        nodes, a, b = numbered([(column.values, counts) for column in columns])
        degrees = np.bincount(a, minlength=nodes) + np.bincount(b, minlength=nodes)
        if len(counts) == 1:
            return degrees.max(initial=0, keepdims=True)
        return extremes("max", np.maximum(degrees.take(a), degrees.take(b)), counts)

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterator[Expr]:
        """`sizes` are those of the two ends, or the one number of nodes."""
        nodes, traits = reduce(lambda a, b: op("+", a, b), sizes), self.traits
        if most is not None:
            yield op("<=", op("*", rows, 2), op("*", nodes, most))
            if traits.rigid and not traits.oriented:  # a cactus, whose cycles may not touch below degree 4
                apart = op("+", op("-", nodes, 1), op("//", nodes, shortest_ear(traits) + 1))
                yield op("or", op(">=", most, 4), op("<=", rows, apart))
        if least is not None:
            yield op(">=", op("*", rows, 2 - traits.loopless), least)
            if traits.simple:
                yield op(">=", op("*", op("-", nodes, 1), 1 + traits.two_way), least)
        if least is not None and most is not None:
            yield op("<=", least, most)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import column
        from setterkit.columns.vector import Vector

        groups = room.groups
        least = column(0 if room.least is None else room.least, groups.number)
        most = 2 * groups.counts if room.most is None else column(room.most, groups.number)
        degrees = self.fast_holds(list(map(Vector, columns)), groups.counts)
        columns = [own.copy() for own in columns]
        wrong = ((degrees < least) | (degrees > most)) & (groups.counts > 0) & (not self.traits.oriented)
        for group, rows, nodes, edges in graphs_of(room, columns, wrong):
            rng = room.rng.child(group) if room.stable else room.rng
            work = _Rewiring(self.traits, int(least[group]), int(most[group]))
            found = work.cactus(rng, nodes, len(edges)) if self.traits.rigid else work.of(rng, nodes, edges)
            if len(found) == len(edges):
                columns[0][rows], columns[1][rows] = zip(*self.written(room, found))  # noqa: B905
                room.shapes.add("rewired")
        return columns


class _Rewiring:
    def __init__(self, traits: GraphTraits, least: int, most: int) -> None:
        self.traits, self.least, self.most = traits, least, most
        self.degree, self.taken, self.edges = Counter[int](), set[Edge](), list[Edge]()
        self.side: dict[int, bool] = {}  # of each node, in the order in which they were hung

    def of(self, rng: Source, nodes: range, edges: list[Edge]) -> list[Edge]:
        """As many edges, in much the same order; fewer if it finds no way."""
        degrees = Counter(chain(*edges))
        hub = degrees.most_common(1)[0][0]
        unused = [node for node in nodes[: 4 * len(edges)] if node not in degrees]
        above = ways_from([hub, *degrees, *unused], edges, both=True)
        hung = self._forest(above, hub, deep=rng.chance(0.3), most=len(edges))
        spine, found = len(self.edges), list[Any]()
        for u, v in edges:  # the rows of the old forest take the new one, each in the old direction
            child, way = (v, 1) if above[v] == u and v in hung else (u, -1) if above[u] == v else (None, 1)
            found.append(hung.pop(child)[:: 1 if self.traits.strong else way] if child in hung else None)
        rest = [edges[row] for row, edge in enumerate(found) if edge is None][len(hung) :]
        for node in self.side:
            if self.degree[hub] < self.least and rest and self._join(hub, node):
                rest.pop()
        self._anywhere(rng, sum(not self._join(*edge) for edge in rest), spine)
        more = chain(hung.values(), self.edges[spine:])
        found = list(filter(None, (edge or next(more, None) for edge in found)))
        if self.traits.one_way:
            rank = {node: at for at, node in enumerate(self.side)}
            return [(u, v) if rank[u] < rank[v] else (v, u) for u, v in found]
        return found

    def cactus(self, rng: Source, nodes: range, count: int) -> list[Edge]:
        """Afresh. Each cycle or single node hangs on a node that has room; by a bridge, below degree 4."""
        cycles, touching, step = count - len(nodes) + 1, self.most > 3, 1 + self.traits.two_sided
        sizes = [shortest_ear(self.traits) + (not touching)] * cycles
        spare = len(nodes) - sum(sizes) - touching
        longer = (
            spare // step if self.most < 3 or self.traits.strong else rng.integer(0, max(spare, 0)) // step
        )
        for _ in range(longer * (cycles > 0)):
            sizes[rng.integer(0, cycles - 1)] += step
        pieces = rng.shuffled([*sizes, *[0] * (len(nodes) - sum(sizes) - touching)])
        fresh, deep, edges = iter(rng.shuffled(nodes)), rng.chance(0.5), list[Edge]()
        free = deque(islice(fresh, touching))
        for size in pieces if spare >= 0 <= cycles else ():
            new, shared = list(islice(fresh, size or 1)), touching and size > 0
            while free and self.degree[free[-deep]] + 1 + shared > self.most:
                free.pop() if deep else free.popleft()
            path = [free[-deep], *new] if free else new
            steps = zip(path, path[1:])  # noqa: B905, RUF007
            more = [*steps, *[(new[-1], path[0] if shared else new[0])] * (size > 0)]
            self.degree.update(chain(*more))
            edges += more
            free += new
        return rng.shuffled((min(edge), max(edge)) if self.traits.one_way else edge for edge in edges)

    def _forest(self, above: dict[int, int], hub: int, deep: bool, most: int) -> dict[Any, Edge]:
        """A node whose parent is full goes to another that has room. Gives each node's edge."""
        hung, free, traits = dict[Any, Edge](), deque[int](), self.traits
        for node, parent in above.items():
            self.side[node] = False
            if node != hub and self.degree[hub] < self.least and not traits.strong:
                parent = hub
            elif traits.strong and free:  # one cycle through all
                parent = free[-1]
            elif self.degree[parent] >= self.most:
                while free and self.degree[free[-deep]] >= self.most:
                    free.pop() if deep else free.popleft()
                parent = free[-deep] if free else node
            if parent != node and len(hung) < most:
                self.side[node] = not self.side[parent]
                hung.update({node: (parent, node)} if self._join(parent, node) else {})
            free.append(node)
        if traits.strong and self._join(free[-1], hub):
            hung[None] = free[-1], hub
        return hung

    def _allowed(self, u: int, v: int) -> bool:
        traits = self.traits
        if u == v or (traits.two_sided and self.side[u] == self.side[v]):
            return False
        return not traits.simple or not (
            (u, v) in self.taken or (not traits.two_way and (v, u) in self.taken)
        )

    def _join(self, u: int, v: int) -> bool:
        if max(self.degree[u], self.degree[v]) >= self.most or not self._allowed(u, v):
            return False
        self.degree[u] += 1
        self.degree[v] += 1
        self.taken.add((u, v))
        self.edges.append((u, v))
        return True

    def _anywhere(self, rng: Source, count: int, spine: int) -> None:
        """Joins nodes that have room. Two that may not be joined split another edge between them."""
        free = [node for node in self.side if self.degree[node] < self.most]
        wanted = len(self.edges) + count
        rooms = (
            sum(self.most - self.degree[u] for u in free if self.side[u] == side) for side in (False, True)
        )
        if self.traits.forest or (self.traits.two_sided and min(rooms) < count):
            return
        for _ in range(20 * count + 200):
            if len(self.edges) == wanted or not free:
                break
            places = rng.integer(0, len(free) - 1), rng.integer(0, len(free) - 1)
            u, v = (free[at] for at in places)
            spare = u != v or self.degree[u] + 2 <= self.most
            if not self._join(u, v) and spare and len(self.edges) > spine:
                at = rng.integer(spine, len(self.edges) - 1)
                a, b = self.edges[at]
                if self._allowed(a, u) and self._allowed(v, b) and {a, u} != {v, b}:
                    self.taken.discard((a, b))
                    self.edges[at] = self.edges[-1]
                    self.edges.pop()
                    self.degree.subtract((a, b))
                    self._join(a, u)
                    self._join(v, b)
            for at in sorted(set(places), reverse=True):
                if self.degree[free[at]] >= self.most:
                    free[at] = free[-1]
                    free.pop()
