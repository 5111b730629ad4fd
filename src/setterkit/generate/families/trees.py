"""Shapes of trees. Each gives node i a parent below i, for many trees at once."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.groups import Groups
from setterkit.model.table import Indices

Shape = Callable[[Source, Any, Any], Any]  # for each node: its number (at least 1), and the size of its tree


def _below(rng: Source, i: Any, limit: Any) -> Any:
    top = np.minimum(i, limit)
    top -= 1
    return rng.integers(0, np.maximum(top, 0, out=top), len(i))


def _part(rng: Source, n: Any) -> Any:
    """The length of a spine or a handle."""
    return np.maximum(rng.choice((n // 2, n // 2, n // 3, n - n // 4, np.sqrt(n).astype(np.int64))), 1)


def _caterpillar(rng: Source, i: Any, n: Any) -> Any:
    spine = _part(rng, n)
    return np.where(i < spine, i - 1, i % spine if rng.chance(0.5) else _below(rng, i, spine))


def _spider(rng: Source, i: Any, n: Any) -> Any:
    return np.maximum(i - rng.choice((2, 3, 4, np.sqrt(n).astype(np.int64) + 1, n // 2 + 1)), 0)


def _dumbbell(rng: Source, i: Any, n: Any) -> Any:
    bar = rng.choice((2, n // 3 + 1))
    return np.where(i < bar, i - 1, i % 2 * (bar - 1))


TREES: dict[str, Shape] = {
    "random": lambda rng, i, n: np.minimum(
        i - 1, rng.integers(0, n - 1, len(i))
    ),  # uniform once relabelled (Aldous)
    "shallow": lambda rng, i, n: _below(rng, i, n),
    "path": lambda rng, i, n: i - 1,
    "star": lambda rng, i, n: i * 0,
    "caterpillar": _caterpillar,
    "broom": lambda rng, i, n: np.minimum(i, _part(rng, n)) - 1,
    "binary": lambda rng, i, n: (i - 1) // 2,
    "bushy": lambda rng, i, n: (i - 1) // rng.integer(3, 6),
    "deep": lambda rng, i, n: i - 1 - _below(rng, i, rng.choice((2, 3, 6))),
    "spider": _spider,
    "dumbbell": _dumbbell,
}


def parents(rng: Source, nodes: Groups, shape: str | None) -> Indices:
    """Each node's parent, by its number in its tree; -1 for node 0. With no shape, each tree has its own."""
    i, n = np.maximum(nodes.position, 1), np.broadcast_to(np.maximum(nodes.length, 1), nodes.size)
    found: Indices
    if shape is not None:
        found = TREES[shape](rng, i, n)
    else:
        found = np.zeros(nodes.size, dtype=np.int64)
        kinds = np.repeat(rng.integers(0, len(TREES) - 1, nodes.number), nodes.counts)
        for kind, each in enumerate(TREES.values()):
            if (rows := np.flatnonzero(kinds == kind)).size:
                found[rows] = each(rng, i[rows], n[rows])
    found[nodes.offsets[:-1][nodes.counts > 0]] = -1
    return found
