from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import COLUMNS
from setterkit.generate.families.trees import TREES
from setterkit.generate.shapes import Random


def components(n, edges, double=False):
    """With `double`, of the graph whose nodes are split in two, and whose edges join unlike halves."""
    leader = list(range(2 * n + 2))

    def find(node):
        while leader[node] != node:
            node = leader[node]
        return node

    for u, v in edges:
        for a, b in ((u, v + n), (u + n, v)) if double else ((u, v),):
            leader[find(a)] = find(b)
    return len({find(node) for node in range(1, n * (1 + double) + 1)})


def is_acyclic(edges):
    while edges and len(left := [(u, v) for u, v in edges if any(u == head for _, head in edges)]) < len(
        edges
    ):
        edges = left
    return not edges


WORDS = st.sets(st.sampled_from(["simple", "connected", "directed", "dag", "bipartite", "forest"]))


@given(WORDS, st.integers(2, 9), st.floats(0, 1), st.sampled_from(list(GRAPHS)), st.booleans())
def test_a_graph_is_what_its_words_say(words, n, density, shape, relabel):
    two_way = "directed" in words and not words & {"dag", "forest"}
    most = (
        n - 1
        if "forest" in words
        else (n * n // 4 if "bipartite" in words else n * (n - 1) // 2) * (1 + two_way)
    )
    fewest = (n - 1) * ("connected" in words)
    m = fewest + round((most - fewest) * density)
    edges = Random(n, m).graph(n, m, " ".join(sorted(words)), shape, relabel=relabel)
    assert len(edges) == m
    assert all(1 <= end <= n for edge in edges for end in edge)
    if words & {"simple", "forest"}:
        assert len({edge if two_way else frozenset(edge) for edge in edges if edge[0] != edge[1]}) == m
    assert "connected" not in words or components(n, edges) == 1
    assert "forest" not in words or components(n, edges) == n - m
    assert "bipartite" not in words or components(n, edges, double=True) == 2 * components(n, edges)
    assert "dag" not in words or is_acyclic(edges)


@pytest.mark.parametrize("shape", TREES)
@pytest.mark.parametrize("n", [1, 2, 3, 50])
def test_every_shape_of_tree_is_a_tree(shape, n):
    assert components(n, edges := Random(1).tree(n, shape)) == 1
    assert len(edges) == n - 1
    assert all(1 <= parent < child for child, parent in enumerate(Random(1).parents(n, shape), 2))


@pytest.mark.parametrize(("shape", "degree"), [("path", 2), ("star", 99), ("binary", 3)])
def test_trees_have_their_shape(shape, degree):
    assert max(Counter(end for edge in Random(1).tree(100, shape) for end in edge).values()) == degree


def test_a_simple_graph_with_too_many_edges_is_refused_at_once():
    with pytest.raises(ValueError, match="at most 3 edges"):
        Random(1).graph(3, 4, "simple")


def test_zero_splits_into_one_part():
    assert Random(1).partition(0, 1, low=0) == [0]


@given(st.integers(1, 9), st.integers(-3, 3), st.sampled_from([0, 1, 5, 10**30]), st.floats(0, 1))
def test_a_partition_has_its_sum_and_bounds(parts, low, width, share):
    total = parts * low + parts * width * int(share * 64) // 64
    values = Random(total).partition(total, parts, low, low + width)
    assert (len(values), sum(values)) == (parts, total)
    assert all(low <= value <= low + width for value in values)


@pytest.mark.parametrize("shape", COLUMNS)
def test_every_family_keeps_to_its_bounds(shape):
    rng = Random(shape)
    for n, low, high in (
        (0, 1, 1),
        (1, 0, 0),
        (2, -1, 1),
        (40, 1, 40),
        (30, -(2**63), 2**63),
        (9, 10**30, 10**31),
    ):
        assert [low <= value <= high for value in rng.array(n, low, high, shape)] == [True] * n
        assert len({v for v in rng.array(n, low, high, shape, distinct=True) if low <= v <= high}) == n
    assert [len(line.strip(".#")) + len(line) for line in rng.grid(3, 5, ".#", shape)] == [5] * 3


def test_families_have_their_pattern():
    rng = Random(1)
    assert (values := rng.array(30, 1, 1000, "sorted")) == sorted(values)
    assert (text := rng.string(31, "a-z", "palindrome")) == text[::-1]
    assert sorted(Counter(rng.string(30, "ab", "odd-one")).values()) == [1, 29]
    assert rng.string(13, "ab", "fibonacci") in ("abaababaabaab", "babbababbabba")
    assert len(set(rng.array(9, 1, 1000, "equal"))) == 1
    text = rng.string(40, "()", "brackets")
    for _ in range(20):
        text = text.replace("()", "")
    assert not text
    spiral = ["#####", "....#", "###.#", "#...#", "#####"]
    assert rng.grid(5, 5, ".#", "spiral") in (spiral, [line.translate({46: 35, 35: 46}) for line in spiral])


def test_an_unknown_shape_gets_a_hint():
    with pytest.raises(ValueError, match="did you mean 'caterpillar'"):
        Random(1).tree(5, "caterpilar")
