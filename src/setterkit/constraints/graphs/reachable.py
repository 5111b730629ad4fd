"""`reachable(u, v, s, t)`: a path leads from node s to node t; along the edges, if the graph is directed.

Renaming nodes keeps every word of a graph, so s and t become the ends of a long path that it already has.
Where the names matter, as with `u < v`, a path is laid in place of some edges.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from setterkit.base.union_find import UnionFind
from setterkit.base.walk import ways_from
from setterkit.constraints.graphs.on_edges import EdgeRule, graphs_of, numbered
from setterkit.model.constraint import Breach, ColumnRule, Edge
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.chance import Source
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class Reachable(EdgeRule):
    given: tuple[Any, ...] = ()
    name = "reachable"
    takes = ("integer", "integer")

    def fault(self, items: Sequence[Edge], count: int) -> Breach | None:
        start, goal = self.given
        if goal in (reached := ways_from([start], items, not self.traits.directed)):
            return None
        others = f"{len(reached) - 1} other node{'s' * (len(reached) != 2)}"
        message = f"no path leads from node {shown(start)} to node {shown(goal)}; it reaches {others}"
        return Breach(count - 1 if count else None, message)

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        import numpy as np

        from setterkit.columns.connectivity import Parts
        from setterkit.columns.reach import Arcs

        if any(column.denominator != 1 for column in (*columns, *self.given)) or not len(counts):
            return None
        ends = [(np.broadcast_to(own.values, len(counts)), np.ones_like(counts)) for own in self.given]
        nodes, a, b, starts, goals = numbered([*((column.values, counts) for column in columns), *ends])
        if self.traits.directed:
            return Arcs(nodes, a, b).reached(starts)[goals]
        parts = Parts(nodes, a, b)
        return parts.of(starts) == parts.of(goals)

    def opposite(self) -> ColumnRule:
        return Unreachable(self.traits)

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        some = op(">=", Aggregate("len", test.within, test.parts), 1)
        return [(scope, op("or", op("==", *test.given), some))]

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import column
        from setterkit.columns.vector import Vector

        groups, directed = room.groups, self.traits.directed
        starts, goals = (column(own, groups.number) for own in self.given)
        good = self.told(map(Vector, (starts, goals))).fast_holds(list(map(Vector, columns)), groups.counts)
        stretch = not room.stable and not (directed and room.side) and room.rng.chance(0.6)
        chosen = (~good | stretch) & (starts != goals) & (groups.counts > 0)
        columns = [own.copy() for own in columns]
        for group, rows, nodes, edges in graphs_of(room, columns, chosen):
            start, goal = int(starts[group]), int(goals[group])
            rng = room.rng.child(group) if room.stable else room.rng
            if start not in nodes or goal not in nodes:
                continue
            if (directed and room.side) or not (far := self._far_apart(rng, edges)):
                edges = self._with_path(rng, edges, start, goal)
            else:
                for old, new in ((far[0], start), (far[0] if far[1] == start else far[1], goal)):
                    names = {old: new, new: old}
                    edges = [(names.get(u, u), names.get(v, v)) for u, v in edges]
            columns[0][rows], columns[1][rows] = zip(*self.written(room, edges))  # noqa: B905
            room.shapes.add("long-path")
        return columns

    def _far_apart(self, rng: Source, edges: list[Edge]) -> Edge | None:
        """The furthest node that leads to some edge, and the furthest that it leads to."""
        if not (edges := [(u, v) for u, v in edges if u != v]):
            return None
        both = not self.traits.directed
        first = next(reversed(ways_from([rng.choice(edges)[1]], ((v, u) for u, v in edges), both)))
        return first, next(reversed(ways_from([first], edges, both)))

    def _with_path(self, rng: Source, edges: list[Edge], start: int, goal: int) -> list[Edge]:
        """Through nodes between the two, in order, in place of edges that nothing else needs."""
        parts, traits = UnionFind(), self.traits
        spare = [row for row, ends in enumerate(edges) if not (traits.connected and parts.join(*ends))]
        between = range(min(start, goal) + 1, max(start, goal))
        most = max(min(len(between), len(spare) - 1), 0) * (not traits.two_sided)
        stops = sorted(rng.sample(between, rng.choice((most, rng.spread(0, most)))), reverse=start > goal)
        path = dict.fromkeys(zip([start, *stops], [*stops, goal]), True)  # noqa: B905
        spare = [row for row in spare if not path.get(edges[row])]
        have, edges = set(edges), edges[:]
        for row, edge in zip(chain(rng.shuffled(spare), [0]), (e for e in path if e not in have)):  # noqa: B905
            edges[row] = edge
        return edges


class Unreachable(Reachable):
    """A search from s is stopped early. The edges out of what it has seen are turned round, or moved."""

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        return [(scope, op("!=", *test.given))]

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterator[Expr]:
        traits, others = self.traits, op("-", sizes[0], 1)
        if len(sizes) == 1 and traits.simple and traits.two_way:
            yield op("<=", rows, op("*", others, others))
        elif len(sizes) == 1 and traits.simple and not traits.directed:
            yield op("<=", op("*", rows, 2), op("*", others, op("-", others, 1)))
        if len(sizes) == 1 and traits.forest and not traits.directed:
            yield op("<", rows, others)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import column

        starts, goals = (column(own, room.groups.number).tolist() for own in self.given)
        columns = [own.copy() for own in columns]
        for group, rows, nodes, edges in graphs_of(room, columns, room.groups.counts):
            start, goal = starts[group], goals[group]
            reached = ways_from([start], edges, not self.traits.directed)
            if start != goal and reached.pop(goal, None) is not None:
                others = islice((own for own in nodes if own not in reached and own != goal), len(edges))
                order, dense = [*reached, *others, goal], 5 * len(edges) > len(nodes[: len(edges) + 1]) ** 2
                seen = room.rng.choice((len(reached), len(reached) // 2, room.rng.spread(1, len(reached))))
                edges = self._cut(room, edges, order, len(order) - 1 if dense else max(seen, 1))
                columns[0][rows], columns[1][rows] = zip(*edges)  # noqa: B905
                room.shapes.add("cut")
        return columns

    def _cut(self, room: Room, edges: list[Edge], order: list[int], seen: int) -> list[Edge]:
        """So that none leaves the first nodes of the order."""
        traits, near, size, parts, have = self.traits, set(order[:seen]), len(order), UnionFind(), set[Edge]()

        def taken(u: int, v: int) -> bool:
            leaves = (u in near) > (v in near) if traits.directed else (u in near) != (v in near)
            again = u == v or (u, v) in have or (not traits.two_way and (v, u) in have)
            if leaves or (again and (traits.simple or u == v)) or (traits.forest and not parts.join(u, v)):
                return False
            have.add((u, v))
            return True

        moving = [row for row, (u, v) in enumerate(edges) if not taken(u, v) and u != v]
        if traits.directed and not room.side:  # turning all of them makes no cycle
            for row in moving:
                edges[row] = edges[row][::-1]
            moving = [row for row in moving if not taken(*edges[row])]
        drawn = room.rng.integers(0, size - 1, 8 * len(moving)).reshape(-1, 2).tolist()
        every = ((at, (at + gap) % size) for gap in range(1, size) for at in range(size))
        pairs = islice(chain(drawn, every), 20 * (len(edges) + size))
        fresh = (self.written(room, [(order[a], order[b])])[0] for a, b in pairs)
        for row, edge in zip(moving, (edge for edge in fresh if taken(*edge))):  # noqa: B905
            edges[row] = edge
        return edges
