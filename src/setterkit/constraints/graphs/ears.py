"""Graphs that grow by ears: paths of new nodes, each of which starts at an earlier node.

A cactus closes some of them where they started, and a strongly connected graph closes each anywhere.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.groups import Groups
from setterkit.model.constraint import GraphTraits
from setterkit.model.table import Indices


@dataclass(frozen=True)
class Drawing:
    """Graphs that are being built. `nodes` and `rows` have a group for each, whose nodes are numbered from 0.

    If they are connected, each one's first edges join the nodes 1, 2... to earlier ones. If they are
    two-sided, the sides are the even nodes and the odd ones.
    """

    rng: Source
    traits: GraphTraits
    nodes: Groups
    rows: Groups
    names: list[str] = field(
        default_factory=list
    )  # the shape, for the test's description; a word may change it


def shared_out(rng: Source, totals: Indices, takers: Groups) -> Indices:
    """Each group's total, among its rows: evenly, at random, or all to one."""
    totals, counts, way = np.repeat(totals, takers.counts), takers.length, rng.integer(0, 3)
    ends = totals * (takers.position + 1) // counts
    if way:
        ends = takers.sorted(
            rng.integers(0, totals, takers.size) if way > 1 else totals * rng.chances(0.5, takers.size)
        )
    ends = np.where(takers.position == counts - 1, totals, ends)
    return ends - np.where(takers.position > 0, np.roll(ends, 1), 0)


def with_ears(drawing: Drawing, a: Any, b: Any, ears: Groups, sizes: Indices) -> tuple[Any, Any, Any]:
    """The ears take the nodes from 1 on, and start where the drawn tree has their first node's parent.

    Gives the node before each of those, and each ear's start and last node.
    """
    rows, last = drawing.rows, ears.before(sizes) + sizes
    tree = rows.position < rows.each(drawing.nodes.counts - 1)
    before, firsts = rows.position[tree], np.cumsum(sizes) - sizes
    before[firsts] = np.minimum(a, b)[tree][firsts]
    return before, before[firsts], last


def in_turn(*lists: tuple[Indices, Any, Any]) -> tuple[Groups, Any, Any]:
    """Lists of edges, each with its number in every graph, as one list in which each graph's lie together."""
    counts, a, b = zip(*lists, strict=True)
    order = np.argsort(np.concatenate([Groups(own).owner for own in counts]), kind="stable")
    return Groups(np.sum(counts, axis=0)), np.concatenate(a)[order], np.concatenate(b)[order]
