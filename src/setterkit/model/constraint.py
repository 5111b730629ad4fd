"""What a rule on many values offers. The rules themselves are in `constraints/`.

A `ColumnRule` speaks of the items of one group: values, or tuples such as points. A `GraphWord` speaks of
the edges of one graph. Only `fault` is needed; it defines the rule, and is all that an export carries.
The other methods have defaults that are slow or give up. They import NumPy themselves, if they need it.

Each rule is a frozen dataclass, since descriptions are compared, cached and written out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from typing import Any

from setterkit.base.union_find import UnionFind

Edge = tuple[int, int]


@dataclass(frozen=True)
class Breach:
    at: int | None  # the item or edge to point at, if there is any
    message: str
    other: int | None = None  # the item that it clashes with, whose line ends the message
    code: str = ""  # of the fault, for a graph
    inside: int = 0  # characters into the item, if it is a string


class Constraint:
    name: str  # as a description writes it
    noun = ""  # what it makes of the rows, such as "tree"; if none, it only adds an adjective

    @property
    def adjective(self) -> str:
        return self.name


class ColumnRule(Constraint):
    """True or false of a group's items. An `Aggregate` holds it, so it may stand in any condition.

    A *measure* is a number instead, such as `max_count`. It has `value` in place of `fault`, and is built
    to lie between a room's `least` and `most`.
    """

    width: int | None = 1  # columns that make an item; None for any number
    of_points = False  # it is also a word of `points:`
    of_edges = False  # its items are edges, and it keeps to what `graph:` says of them
    ordinal = True  # it only compares values, so it takes strings too, and any numbering that keeps order
    apart = False  # it allows no two equal items
    only_apart = False  # and asks nothing else, so only the rows that repeat are at fault
    direction = 0  # 1 if it has the items rise, -1 if fall
    local = False  # neighbours decide it, so a long column is checked a stretch at a time
    halved = False  # the first half of the items decides the rest
    reducible = False  # its `consequences` say all of it
    measure = False
    slowness = 1  # how many times longer the plain methods take than reading the items does
    counts_copies = False  # the measure is how often an item may be repeated
    textual = False  # its items are strings, and it looks at their characters; `arranged` is given those
    of_letters = False  # of one string, it speaks of the characters
    of_matrix = False  # its items are the cells of a square matrix or grid, row after row
    of_ranges = (
        False  # its items are a first and a last value; its `sizes` are all the room, and a range's least
    )
    # The sorts of the arguments after its columns: "integer" or "text". A rule that takes some declares
    # `given` as a field. It then holds their values: in `fault` and `value` plain ones, in the fast methods
    # a `Vector` each, with a row for each group, and in `arranged` a `Bound` each, or a constant string.
    takes: tuple[str, ...] = ()
    given: tuple[Any, ...] = ()

    def told(self, values: Iterable[Any]) -> ColumnRule:
        return replace(self, given=tuple(values)) if self.takes else self  # type: ignore[type-var]

    def for_values(self, least: Any) -> ColumnRule:
        """The rule as it applies to values that start from `least`."""
        return self

    def for_letters(self, chars: str) -> ColumnRule:
        """The rule as it applies to strings of this alphabet. Raises `ValueError` if it cannot."""
        return self

    def for_graph(self, traits: GraphTraits) -> ColumnRule:
        """The rule as it applies to rows that are the edges of such a graph."""
        return self

    def opposite(self) -> ColumnRule | None:
        """A rule that builds items which break this one, for `not`. It is never asked to judge them."""
        return None

    def of_string(self, text: Any) -> Any:
        """The expression that says it of one string's characters, if it can be said."""
        return None

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        """`items` are all `count` of the group, or the `telling_rows` among them."""
        raise NotImplementedError

    def value(self, items: Sequence[Any]) -> Any:
        return self.fault(items, len(items)) is None

    def peak(self, items: Sequence[Any]) -> Breach | None:
        """Of a measure: the item that gives it its value, and how."""
        return None

    def fast_holds(self, columns: Sequence[Any], counts: Any) -> Any:
        """Each group's `value`, from a `Vector` for each column; None has the plain methods decide."""
        return None

    def telling_rows(self, columns: Sequence[Any]) -> Iterable[int]:
        """Of one group: enough rows for `fault` to say what it would of them all."""
        return range(len(columns[0].values))

    def consequences(self, test: Any, scope: int) -> Iterable[tuple[int, Any]]:
        """Simpler conditions, each with its scope, that follow where `test` holds in the rows of `scope`."""
        return ()

    def capacity(self, rows: Any, sizes: Sequence[Any], span: Callable[[Any], Any]) -> Iterable[Any]:
        """Conditions on the number of items, if column k has room for `sizes[k]` values.

        A textual rule is told of characters. These are all expressions, as `given` is, and `span` gives one's
        least and greatest value.
        """
        return ()

    def extent(self, rows: Any, sizes: Sequence[Any], least: Any, most: Any) -> Iterable[Any]:
        """The same for a measure that is to lie in `least..most`; either may be None."""
        return ()

    def arranged(self, room: Any, columns: list[Any]) -> list[Any]:
        """Drawn or edited integers of all the groups of a `Room`, changed to meet it. The caller checks."""
        return columns

    def enumerated(self, values: range, count: int) -> Iterator[Sequence[int]] | None:
        """Every group of single values that meets it, if that is quicker than trying all."""
        return None


@dataclass(frozen=True)
class GraphTraits:
    """What the engines know of a graph, whichever words say so."""

    directed: bool = False
    loopless: bool = False
    simple: bool = False  # no edge is repeated
    connected: bool = False
    forest: bool = False
    one_way: bool = False  # the nodes have an order that all edges follow
    two_sided: bool = False
    oriented: bool = False  # no edge is the reverse of another
    strong: bool = False  # directed paths join any two nodes, both ways
    rigid: bool = False  # one word places every edge, and no other rule may move one

    @staticmethod
    def of(words: Iterable[GraphWord]) -> GraphTraits:
        return GraphTraits(*map(any, zip(*(astuple(word.traits) for word in words))))  # noqa: B905

    @property
    def tree(self) -> bool:
        return self.connected and self.forest

    @property
    def two_way(self) -> bool:
        """Whether u->v and v->u are different edges, and may both be present."""
        return self.directed and not self.one_way and not self.oriented


@dataclass(frozen=True)
class Edges:
    """One graph on the nodes `low..high`."""

    ends: dict[int, Edge]  # by row; in a parent array, a root's row is left out
    rows: int
    low: int
    high: int
    traits: GraphTraits

    @cached_property
    def joined(self) -> tuple[UnionFind, list[int]]:
        """The connected parts, and the rows that close a cycle."""
        parts = UnionFind()
        return parts, [row for row, ends in self.ends.items() if not parts.join(*ends)]


class GraphWord(Constraint):
    """A word of `graph:`. It may rely on the words that it implies, which are checked before it."""

    traits = GraphTraits()
    implies: tuple[GraphWord, ...] = ()

    def fault(self, edges: Edges) -> Breach | None:
        return None

    def fast_fault(self, edges: Any) -> Breach | None:
        """Of all a file's graphs at once, as `EdgeColumns`."""
        checks = type(self).fault is not GraphWord.fault
        return edges.one_by_one() if checks else None

    def fewest_edges(self, nodes: Any) -> Any:
        """As an expression of the number of nodes, if it sets a limit."""
        return None

    def most_edges(self, nodes: Any, traits: GraphTraits) -> Any:
        """The same. Of several words that set one, the last in the table is asked, so it minds `traits`."""
        return None

    def shaped(self, drawing: Any, a: Any, b: Any) -> tuple[Any, Any]:
        """Edges that meet it, from those of a `Drawing`, which have the graph's traits; or afresh."""
        return a, b

    def admitter(self, traits: GraphTraits) -> Callable[[int, int], bool] | None:
        """For a repair: a function that takes edges in turn, and refuses those that would break it."""
        return None


def edge_limits(words: Sequence[GraphWord], nodes: Any, traits: GraphTraits) -> tuple[Any, Any]:
    """The fewest edges and the most, as expressions; None where there is no limit."""
    fewest = (word.fewest_edges(nodes) for word in reversed(words))
    most = (word.most_edges(nodes, traits) for word in reversed(words))
    return next(filter(None, fewest), None), next(filter(None, most), None)
