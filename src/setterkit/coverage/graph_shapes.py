"""The edge families of trees and graphs."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from setterkit.columns.connectivity import Parts
from setterkit.columns.evaluate import floor_of
from setterkit.coverage.text_shapes import MOST_GROUPS, some_groups
from setterkit.model.constraint import GraphTraits
from setterkit.model.expr import Ref
from setterkit.model.format import Format, Graph
from setterkit.model.table import Indices, Table, offsets_of


def graph_label(fmt: Format, graph: Graph) -> str:
    return " ".join(fmt.fields[end.field].label for end in graph.ends if isinstance(end, Ref))


def graphs_in(table: Table, graph: Graph, most: int = MOST_GROUPS) -> Iterator[tuple[range, np.ndarray]]:
    """Each graph's nodes, and its edges as rows of two places among those nodes."""
    parent = table.format.scopes[graph.scope].parent
    counts = table.counts[graph.scope]
    offsets = offsets_of(counts)
    lows, highs = (floor_of(table, bound, parent) for bound in (graph.low, graph.high))
    ends = np.column_stack([floor_of(table, end, graph.scope) for end in graph.ends])
    for k in some_groups(counts, most):
        low, high = int(lows[k]), int(highs[k])
        edges = ends[offsets[k] : offsets[k + 1]]
        if low <= high and high - low < 2**62:
            yield (
                range(low, high + 1),
                (edges[((edges >= low) & (edges <= high)).all(axis=1)] - low).astype(np.int64),
            )


def graph_shapes(nodes: range, edges: np.ndarray, traits: GraphTraits) -> Iterator[str]:
    count = len(nodes)
    touched, places = np.unique(edges, return_inverse=True)
    places = places.reshape(edges.shape)
    degrees = np.bincount(places.ravel(), minlength=1)
    if traits.tree:
        yield from _tree_shapes(count, places, degrees) if count >= 5 else ()
        return
    if (edges[:, 0] == edges[:, 1]).any():
        yield "a loop"
    ordered = places if traits.directed else np.sort(places, axis=1)
    distinct = len(np.unique(ordered[:, 0] * len(touched) + ordered[:, 1]))
    if distinct < len(edges):
        yield "a repeated edge"
    if count < 5:
        return
    parts = Parts(len(touched), places[:, 0], places[:, 1]).count + count - len(touched)
    tests = {
        "no edges": len(edges) == 0,
        "connected": parts == 1 and not traits.connected,
        "an isolated node": len(edges) > 0 and len(touched) < count,
        "many components": len(edges) > 1 and parts * 4 >= count and parts > 2,
        "a tree": parts == 1 and len(edges) == count - 1,
        "a path": parts == 1 and len(edges) == count - 1 and degrees.max() == 2,
        "a cycle": parts == 1 and (degrees == 2).all(),
        "a star": degrees.max() == len(edges) == count - 1,
        "dense": distinct >= 0.4 * count * (count - 1),
    }
    yield from (shape for shape, met in tests.items() if met)


def _tree_shapes(count: int, edges: np.ndarray, degrees: Indices) -> Iterator[str]:
    inner = degrees > 1
    spine = np.bincount(edges[inner[edges].all(axis=1)].ravel(), minlength=count)
    forks, widest = int((degrees > 2).sum()), degrees.max()
    chain = spine.max() <= 2  # the inner nodes lie on one path
    tests = {
        "a path": widest == 2,
        "a star": widest == count - 1,
        "a caterpillar": chain and forks >= 3,
        "a broom": chain and forks == 1 and 3 < widest < count - 2 and spine[degrees.argmax()] == 1,
        "binary": widest == 3 and count >= 7 and forks >= count // 2 - 2 and (not chain or count < 12),
        "deep": count >= 20 and forks > 0 and np.mean(degrees == 2) >= 0.45,
        "relabelled": len(np.unique(edges.max(axis=1))) < count - 1,
    }
    yield from (shape for shape, met in tests.items() if met)
