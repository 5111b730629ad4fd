"""What the functions of a list of edges share, such as `max_degree(u, v)`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import ColumnRule, Edge, GraphTraits

if TYPE_CHECKING:
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class EdgeRule(ColumnRule):
    traits: GraphTraits = GraphTraits()  # noqa: RUF009 (it is frozen)
    width = 2
    of_edges = True
    ordinal = False
    noun = "graph"

    def for_graph(self, traits: GraphTraits) -> ColumnRule:
        return replace(self, traits=traits)

    def written(self, room: Room, edges: list[Edge]) -> list[Edge]:
        """With the lesser end first, or last, where a rule has it so."""
        side = -room.side if room.backwards else room.side
        return [(u, v) if (v - u) * side >= 0 else (v, u) for u, v in edges]


def numbered(lists: list[tuple[Ints, Indices]]) -> tuple[Any, ...]:
    """Lists of nodes, each with its count in every graph, as those of one graph. First comes its size."""
    import numpy as np

    from setterkit.columns.groups import Groups, compact, plus, times

    groups = [Groups(counts) for _, counts in lists]
    pairs = [(compact(values), own) for (values, _), own in zip(lists, groups)]  # noqa: B905
    low = np.minimum.reduce([own.least(values) for values, own in pairs])
    spans = plus(plus(np.maximum.reduce([own.most(values) for values, own in pairs]), times(low, -1)), 1)
    shift = plus(Groups.one(len(low)).before(spans), times(low, -1))
    found, nodes = [compact(plus(values, own.each(shift))) for values, own in pairs], sum(spans.tolist())
    if nodes > 4 * sum(map(len, found)):  # mostly nodes with no edge
        named, numbers = np.unique(np.concatenate(found), return_inverse=True)
        return len(named), *np.split(numbers, np.cumsum(list(map(len, found)))[:-1])
    return nodes, *found


def graphs_of(room: Room, columns: list[Ints], chosen: Any) -> Iterator[tuple[int, slice, range, list[Edge]]]:
    """The chosen groups, each with its rows, its nodes and its edges."""
    from setterkit.columns.groups import column, larger, smaller

    groups = room.groups
    lows = column(smaller(*map(groups.least, room.lows)), groups.number).tolist()
    highs = column(larger(*map(groups.most, room.highs)), groups.number).tolist()
    for group in chosen.nonzero()[0].tolist():
        rows = slice(*groups.offsets[group : group + 2])
        edges = list(zip(columns[0][rows].tolist(), columns[1][rows].tolist()))  # noqa: B905
        yield group, rows, range(lows[group], highs[group] + 1), edges
