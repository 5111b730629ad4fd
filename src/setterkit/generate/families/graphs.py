"""Shapes of graphs, for many graphs at once: a forest of some shape, and then further edges of some shape.

Costs O(m log m) at any density. Repeated edges are moved to the next free pair, never drawn again.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.chance import BLOCK, Source, magnitude
from setterkit.columns.groups import Groups, column, compact, smaller
from setterkit.constraints.graphs.ears import Drawing
from setterkit.generate.families.trees import TREES, parents
from setterkit.model.constraint import GraphTraits, GraphWord
from setterkit.model.table import Indices, Ints

Pairs = Callable[[Source, Any, Any], tuple[Any, Any]]  # for each edge: its number, and its graph's nodes


def _anywhere(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    return rng.integers(0, n - 1, len(e)), rng.integers(0, n - 1, len(e))


def _blocks(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    size = rng.choice((3, 4, 6, np.sqrt(n).astype(np.int64) + 1, n // 2 + 1))
    a, b = _anywhere(rng, e, n)
    return a, np.minimum(a // size * size + b % size, n - 1)


def _near(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    """No pair comes twice, since a repeat would be moved to a free pair that is far apart."""
    span = np.maximum(n - n // 8 - 2, 1)
    a = (e + rng.integer(0, 1 << 30)) % span
    return a, np.minimum(a + 2 + e // span, n - 1)


def _rungs(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    return e % n, (e + np.sqrt(n).astype(np.int64) + e // n) % n


def _ring(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    a, b = _anywhere(rng, e, n)
    return np.where(e == 0, n - 1, a), np.where(e == 0, 0, b)


def _chain_of_cycles(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    size, gap = rng.integer(2, 5), rng.integer(0, 1)
    return (e * (size + gap) + size) % n, e * (size + gap) % n


def _doubled(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    a = rng.integers(0, np.minimum(n - 1, rng.choice((2, 1 << 40))), len(e))
    return a, np.minimum(a + rng.integers(0, 1, len(e)), n - 1)


def _across(rng: Source, e: Any, n: Any) -> tuple[Any, Any]:
    a, b = _anywhere(rng, e, n)
    return a // 2 * 2, np.minimum(b | 1, n // 2 * 2 - 1) % n


# The tree that comes first, which a graph that need not be connected may lack; and the further edges.
GRAPHS: dict[str, tuple[str | None, Pairs]] = {
    "random": (None, _anywhere),
    "cycle": ("path", _ring),
    "cycles": ("path", _chain_of_cycles),
    "clique": (None, lambda rng, e, n: arrange.pair_at(e % np.maximum(n * (n - 1) // 2, 1))),
    "lollipop": ("path", lambda rng, e, n: arrange.pair_at(e % np.maximum(n * (n - 1) // 2, 1))),
    "components": (None, _blocks),
    "hub": (None, lambda rng, e, n: (e // n % n, e % n)),
    "banded": ("deep", _near),
    "lattice": ("path", _rungs),
    "two-sided": (None, _across),
    "repeats": (None, _doubled),
    **{name: (name, _anywhere) for name in TREES if name != "random"},
}


def _keys(traits: GraphTraits, a: Any, b: Any, n: Any) -> tuple[Any, Any]:
    """Each edge's number among all that the graph could have, and how many those are."""
    if traits.two_sided:  # the sides are the even nodes and the odd ones
        even, odd, back = np.where(a % 2 == 0, a, b), np.where(a % 2 == 0, b, a), a % 2
        keys, room = even // 2 * (n // 2) + np.minimum(odd // 2, n // 2 - 1), n * n // 4
    else:
        low, high, back = np.minimum(a, b), np.maximum(a, b), a > b
        keys, room = high * (high - 1) // 2 + low, n * (n - 1) // 2
    return (keys * 2 + back, room * 2) if traits.two_way else (keys, room)


def _ends(traits: GraphTraits, keys: Any, n: Any) -> tuple[Any, Any]:
    keys, back = (keys // 2, keys % 2 == 1) if traits.two_way else (keys, False)
    half = np.maximum(n // 2, 1)
    a, b = (keys // half * 2, keys % half * 2 + 1) if traits.two_sided else arrange.pair_at(keys)
    return np.where(back, b, a), np.where(back, a, b)


def _forest(
    rng: Source, traits: GraphTraits, nodes: Groups, sizes: Indices, shape: str | None
) -> tuple[Any, Any]:
    """`sizes` edges of a tree on each group of nodes."""
    above = parents(rng, nodes, shape)
    if traits.two_sided and not traits.forest:
        above += (nodes.position - above) % 2 == 0
    keep: Any = slice(1, None) if nodes.number == 1 else nodes.position > 0
    if (sizes < nodes.counts - 1).any():
        rows, keep = nodes.shuffle(rng), nodes.position > 0
        rows = rows[nodes.order(~keep[rows] * 1)]
        keep[rows] = nodes.position < nodes.each(sizes)
    a, b = above[keep], nodes.position[keep]
    if traits.two_way:
        back = rng.chances(rng.choice((0, 0, 0.5, 0.5, 0.1, 1)), len(a))
        return np.where(back, b, a), np.where(back, a, b)
    return a, b


def _with_more(
    rng: Source, traits: GraphTraits, n: Indices, m: Indices, base: tuple[Groups, Any, Any], pairs: Pairs
) -> tuple[Any, Any]:
    """The forest's edges, and after them as many more as each graph needs."""
    first, simple = base[0], traits.simple
    more = Groups(m if simple else m - first.counts)
    size = np.repeat(n, more.counts)
    a, b = pairs(rng, more.position, size)
    a, b = np.minimum(a, size - 1), np.minimum(b, size - 1)
    if traits.loopless or simple:
        b = np.where(a == b, (a + rng.integers(1, np.maximum(size - 1, 1), more.size)) % size, b)
    if simple or traits.two_sided:
        keys, room = _keys(traits, a, b, size)
        keys = arrange.distinct(more, keys, 0, room - 1) if simple else keys
        a, b = _ends(traits, np.maximum(keys, 0), size)
    both = Groups(first.counts + more.counts)
    is_base = both.position < both.each(first.counts)
    ends = np.empty((2, both.size), dtype=np.int64)
    ends[:, is_base], ends[:, ~is_base] = base[1:], (a, b)
    if simple:  # m different candidates and the forest hold at least m different edges between them
        fresh = ~both.repeats(_keys(traits, ends[0], ends[1], both.each(n))[0])
        ends = ends[:, fresh & (both.before(fresh.astype(np.int64)) < both.each(m))]
    return ends[0], ends[1]


def labels(rng: Source, nodes: Groups, n: Ints, how: str) -> Ints:
    """A different label of `0..n-1` for each node: `shuffled`, `backwards`, or else the node's own number.

    `anchored` ones are shuffled, but the shape starts at the least label and ends at the greatest.
    """
    if how == "anchored":
        named, filled = labels(rng, nodes, n, "shuffled"), nodes.counts > 0
        for row, label in ((nodes.offsets[:-1], n * 0), (nodes.offsets[1:] - 1, n - 1)):
            had = np.repeat(named[row[filled]], nodes.counts[filled])
            named = np.where(named == nodes.each(label), had, named)
            named[row[filled]] = label[filled]
        return named
    if how == "backwards":
        return compact(nodes.each(n) - 1 - nodes.position.astype(n.dtype))
    if how != "shuffled":
        return nodes.position
    if (nodes.counts == n).all():
        return nodes.shuffle(rng) if nodes.number == 1 else nodes.position[nodes.shuffle(rng)]
    return arrange.sample(rng, nodes, nodes.each(n) - 1)


def _shuffled(named: Ints, a: Indices, b: Indices, back: Any, order: Indices) -> tuple[Ints, Ints]:
    """The edges' labels, swapped where `back`, in this order. Both ends move as one small item, since the
    time goes in cache misses.
    """
    short = named.astype(np.int32) if magnitude(named) < 1 << 31 else named
    ends = np.empty((len(a), 2), dtype=short.dtype)
    for rows in (slice(at, at + BLOCK) for at in range(0, len(a), BLOCK)):
        u, v = short.take(a[rows]), short.take(b[rows])
        swap = (v - u) * back[rows]
        ends[rows, 0], ends[rows, 1] = u + swap, v - swap
    ends = ends.take(order, axis=0)
    return ends[:, 0].astype(named.dtype), ends[:, 1].astype(named.dtype)


def edges(
    rng: Source,
    words: Sequence[GraphWord],
    traits: GraphTraits,
    n: Ints,
    m: Indices,
    shape: str,
    relabel: str,
    names: list[str] | None = None,
) -> tuple[Ints, Ints]:
    """`m[g]` edges on the nodes `0..n[g]-1` for each graph g.

    The caller sees to it that such graphs exist. The words may change the `names` of the shape.
    """
    forest, connected = traits.forest, traits.connected
    tree, pairs = GRAPHS[shape]
    used = n if connected else smaller(n, m + 1 if tree and rng.chance(0.5) else 2 * m)
    nodes, rows = Groups(column(used, len(m)).astype(np.int64)), Groups(m)
    base = Groups(np.minimum(m, np.maximum(nodes.counts - 1, 0)) * bool(tree or forest or connected))
    many = len(m) > 1 and shape == "random"
    a, b = _forest(
        rng, traits, nodes, base.counts, tree or (None if many else rng.choice(("random", "shallow")))
    )
    if base.size < rows.size:
        a, b = _with_more(rng, traits, nodes.counts, m, (base, a, b), pairs)
    drawing = Drawing(rng, traits, nodes, rows, names or [])
    for word in words:
        a, b = word.shaped(drawing, a, b)
    named, first = labels(rng, nodes, n, relabel), rows.each(nodes.offsets[:-1])
    if rows.number > 1:
        a, b = first + a, first + b
    if relabel not in ("shuffled", "anchored", "mixed"):
        return named.take(a), named.take(b)
    return _shuffled(named, a, b, rng.chances(0.5, rows.size) & (not traits.directed), rows.shuffle(rng))
