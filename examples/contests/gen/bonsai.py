"""Adjacency lists that form a tree: a random input almost never does."""

from setterkit import Random


def _values(rng: Random, edges: list[tuple[int, int]]) -> dict[str, object]:
    rows: list[list[int]] = [[] for _ in range(len(edges) + 1)]
    for a, b in rng.shuffled(edges):
        rows[a].append(b)
        rows[b].append(a)
    return {"neighbour": rows}


def any_tree(rng: Random, n: int | None = None, shape: str | None = None) -> dict[str, object]:
    """A tree with shuffled numbers."""
    n = n or rng.integer(2, rng.choice([10, 250, 5000]))
    shape = shape or rng.choice(["random", "path", "star", "binary", "caterpillar"])
    return _values(rng, rng.tree(n, shape, first=0))


def twins(rng: Random, n: int = 100, shape: str = "random") -> dict[str, object]:
    """Two copies of one tree, joined at their roots, so that knot 0 is a best place to start."""
    half = n // 2
    edges = list(enumerate(rng.parents(half, shape, first=0), 1))
    return _values(rng, [(0, half), *edges, *((a + half, b + half) for a, b in edges)])
