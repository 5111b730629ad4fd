import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from setterkit.coverage.families import families_of
from setterkit.coverage.graph_shapes import graph_shapes
from setterkit.loader.problem import parse_spec
from setterkit.model.constraint import GraphTraits
from setterkit.validate.api import read_table

ARRAY = "input: [N, 'a[N]']\nvalues: {N: 1..100, a: 1..1e30}"
WORD = "input: [S]\nvalues: {S: {chars: a-z, length: 1..100}}"
GRID = "input: [H W, {repeat: H, line: row}]\nvalues: {H W: 1..9, row: {chars: '.#', length: W}}"
TREE = "input: [N, {repeat: N-1, line: u v, graph: tree}]\nvalues: {N: 1..99, u v: 1..N}"
GRAPH = "input: [N M, {repeat: M, line: u v, graph: directed}]\nvalues: {N: 1..99, M: 0..99, u v: 1..N}"
QUERIES = """
input: [N Q, {repeat: Q, one_of: {1: p, 2: l r}}]
values: {N Q: 1..99, p l: 1..N, r: l..N}
"""
CASES = "input: [T, {repeat: T, lines: [N, 'a[N]']}]\nvalues: {T N: 1..20, a: 0..9}"


def shapes(description, text, subject=None):
    fmt = parse_spec(f"title: T\n{description}\n".encode()).input
    found = families_of(read_table(fmt, (text.replace("/", "\n") + "\n").encode()))
    return {family.shape for family in found if subject in (None, family.subject)}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("7 7 7 7 7", {"all equal"}),
        ("1 1 1 1 1", {"all equal", "all at the lower bound"}),
        ("1 1 1 1", set()),
        ("2 2 5 8 9", {"sorted"}),
        ("6 5 4 3 2", {"reversed", "consecutive", "all distinct"}),
        ("9 2 2 2 2", {"an outlier first"}),
        ("2 2 2 2 9", {"an outlier last"}),
        ("2 2 9 2 2", set()),
        ("1 2 3 4 6 5 7 8 9 10", {"nearly sorted", "all distinct"}),
        ("1 2 1 2 2 1 1 2 1 2", {"few distinct values"}),
        ("2000000000 1 2000000000 1 5", {"a sum beyond 32 bits"}),
        (
            " ".join([str(10**30)] * 5),
            {"all equal", "all at the upper bound", "a sum beyond 32 bits", "a sum beyond 64 bits"},
        ),
    ],
)
def test_arrays(values, expected):
    assert shapes(ARRAY, f"{len(values.split())}/{values}") == expected


def test_a_shape_does_not_run_across_cases():
    assert shapes(CASES, "2/3/1 2 3/3/4 5 6", "a") == set()
    assert "sorted" in shapes(CASES, "2/5/9 1 4 1 0/5/4 5 5 7 9", "a")


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("zzzzz", {"only one character"}),
        ("zzzza", {"one odd character"}),
        ("level", {"a palindrome"}),
        ("abcdabcdab", {"periodic"}),
        ("abaababaabaab", {"a Fibonacci word", "a small alphabet"}),
        ("aaaaabbbbbcccccddddd", {"long runs"}),
        ("random", set()),
    ],
)
def test_strings(word, expected):
    assert shapes(WORD, word) == expected


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("3 3/.../.../...", {"only '.'"}),
        ("3 3/###/.../###", {"striped across"}),
        ("3 3/#.#/#.#/#.#", {"striped down"}),
        ("3 3/#.#/.#./#.#", {"chequered"}),
        ("4 4/####/#..#/#..#/####", {"bordered"}),
        ("3 3/#../.../...", {"nearly all '.'"}),
        ("1 4/#..#", {"one row"}),
    ],
)
def test_grids(grid, expected):
    assert {shape for shape in shapes(GRID, grid) if not shape.startswith("has ")} == expected


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ("1 2/2 3/3 4/4 5", {"a path"}),
        ("5 1/5 2/5 3/5 4", {"a star", "relabelled"}),
        ("1 2/2 3/3 4/4 5/4 6/4 7", {"a broom"}),
        ("1 2/1 3/2 4/2 5/3 6/3 7", {"binary"}),
        ("1 2/2 3/1 4/1 5/1 9/2 6/3 7/3 8", {"a caterpillar"}),
    ],
)
def test_trees(edges, expected):
    assert shapes(TREE, f"{edges.count('/') + 2}/{edges}") == expected


def test_graphs():
    assert shapes(GRAPH, "5 0") == {"no edges"}
    assert shapes(GRAPH, "5 5/1 2/2 3/3 4/4 5/5 1") == {"connected", "a cycle"}
    assert shapes(GRAPH, "2 3/1 1/1 2/1 2") == {"a loop", "a repeated edge"}
    assert shapes(GRAPH, "2 2/1 2/2 1") == set()


@given(st.integers(5, 9), st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8)), max_size=12))
def test_connected_agrees_with_a_flood_fill(count, pairs):
    edges = [(u % count, v % count) for u, v in pairs]
    seen = {0}
    for _ in range(count):
        seen |= {end for edge in edges if seen & set(edge) for end in edge}
    found = set(graph_shapes(range(count), np.array(edges, dtype=np.int64).reshape(-1, 2), GraphTraits()))
    assert ("connected" in found) == (len(seen) == count)


def test_queries():
    assert shapes(QUERIES, "7 2/2 1 7/2 1 3") == {"has 2", "the whole range", "a prefix"}
    assert shapes(QUERIES, "9 10" + "/1 3" * 5 + "/2 2 3" * 5, "kind") == {
        "has 1",
        "has 2",
        "one kind after another",
    }


def test_cases():
    assert shapes(CASES, "10" + "/1/0" * 10, "N") == {"many tiny cases"}
    assert shapes(CASES, "2/10/" + " ".join("0" * 10) + "/1/0", "N") == {"a large case before a small one"}


@pytest.mark.parametrize(
    ("corners", "expected"),
    [
        ("0 0/2 0/4 0/4 4/0 4", {"anticlockwise", "convex", "a straight corner", "a side along an axis"}),
        ("0 0/499 502/999 999/500 499/2 1", {"clockwise", "convex", "thin"}),
        ("0 0/5 2/9 1/7 5/9 9/4 6", {"anticlockwise", "many inward corners"}),
    ],
)
def test_polygons(corners, expected):
    polygon = "input: [n, {repeat: n, line: x y, points: polygon}]\nvalues: {n: 3..9, x y: 0..999}"
    assert shapes(polygon, f"{corners.count('/') + 1}/{corners}", "x y") == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("......../#######./......../.#######/........", "long corridors"),
        ("......../......../......../......../........", "open ground"),
        (".#.#.#.#/.#.#.#.#/......../.#.#.#.#/.#.#.#.#", "many dead ends"),
    ],
)
def test_mazes(rows, expected):
    found = shapes(GRID + "\nrequire: connected(row, '.')", f"5 8/{rows}")
    assert found - shapes(GRID, f"5 8/{rows}") == {expected}
