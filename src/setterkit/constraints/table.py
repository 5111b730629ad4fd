"""Every constraint by its name. Only what reads a user's words looks here; a format holds its own."""

from __future__ import annotations

from collections.abc import Iterable

from setterkit.constraints.balanced.rule import Balanced
from setterkit.constraints.disjoint.rule import Disjoint
from setterkit.constraints.distinct.rule import Distinct
from setterkit.constraints.graphs.bipartite import Bipartite
from setterkit.constraints.graphs.cactus import Cactus
from setterkit.constraints.graphs.connected import Connected
from setterkit.constraints.graphs.dag import Dag
from setterkit.constraints.graphs.degree import MaxDegree
from setterkit.constraints.graphs.directed import Directed
from setterkit.constraints.graphs.forest import Forest
from setterkit.constraints.graphs.reachable import Reachable
from setterkit.constraints.graphs.simple import Simple
from setterkit.constraints.graphs.strong import Strong
from setterkit.constraints.graphs.tournament import Tournament
from setterkit.constraints.graphs.tree import Tree
from setterkit.constraints.max_count import MaxCount
from setterkit.constraints.max_letter import MaxLetter
from setterkit.constraints.mazes import OneRegion, Passage
from setterkit.constraints.mirrors import Palindrome, Symmetric
from setterkit.constraints.orders import Order
from setterkit.constraints.permutation import Permutation
from setterkit.constraints.points.convex import Convex
from setterkit.constraints.points.general import General
from setterkit.constraints.points.polygon import Polygon
from setterkit.constraints.points.turning import Turning
from setterkit.model.constraint import ColumnRule, GraphWord

# Rules on the same points or edges are built in this order.
_COLUMN_RULES: tuple[ColumnRule, ...] = (
    Distinct(),
    *(Order(direction, apart) for direction in (1, -1) for apart in (True, False)),
    Permutation(),
    MaxCount(),
    MaxLetter(),
    Palindrome(),
    Symmetric(),
    Balanced(),
    Disjoint(),
    Convex(),
    General(),
    Polygon(),
    Turning(1),
    Turning(-1),
    MaxDegree(),
    Reachable(),
    OneRegion(),
    Passage(),
)
# A graph's words are checked in this order, so each comes after those that it implies.
_GRAPH_WORDS: tuple[GraphWord, ...] = (
    Simple(),
    Forest(),
    Connected(),
    Tree(),
    Directed(),
    Bipartite(),
    Strong(),
    Cactus(),
    Tournament(),
    Dag(),
)
COLUMN_RULES = {rule.name: rule for rule in _COLUMN_RULES}
# A name may stand for two rules: one on numbers, and a `textual` one.
NAMESAKES = {name: [rule for rule in _COLUMN_RULES if rule.name == name] for name in COLUMN_RULES}
GRAPH_WORDS = {word.name: word for word in _GRAPH_WORDS}


def turn_of(rule: ColumnRule) -> int:
    """Its place in the order of building."""
    return list(COLUMN_RULES).index(rule.name)


def graph_words(names: Iterable[str]) -> tuple[GraphWord, ...]:
    """The words of these names, and all that they imply."""
    words = [GRAPH_WORDS[name] for name in names]
    for word in words:
        words += word.implies
    return tuple(word for word in GRAPH_WORDS.values() if word in words)
