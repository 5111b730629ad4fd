"""`cactus`, `strongly-connected`, `tournament`, `max_degree` and `reachable` against brute force."""

import random
from collections import Counter
from itertools import chain, combinations

import numpy as np
import pytest

import constraint_kit
from constraint_kit import both, distances, drawn, text
from setterkit.base.errors import SpecError
from setterkit.columns.reach import Arcs
from setterkit.generate.draw.attempts import draw
from setterkit.shrink.reduce import shrink

PATH = "reachable(u, v, 1, n)"


def spec_of(words, require="", n="1..300", m="0..900", ends="u v: 1..n", **more):
    body = f"n m, {{repeat: m, line: u v{', graph: ' * bool(words)}{words}}}"
    return constraint_kit.spec_of(body, f"n: {n}, m: {m}, {ends}", [require] * bool(require), **more)


def reached(start, edges, directed=True):
    arcs = edges if directed else edges + [edge[::-1] for edge in edges]
    return distances(start, lambda node: (v for u, v in arcs if u == node))


def degrees(edges):
    return Counter(chain(*edges)).values()


def is_cactus(n, edges):
    subsets = (rows for size in range(1, n + 1) for rows in combinations(range(len(edges)), size))
    cycles = [
        rows
        for rows in subsets
        for own in [[edges[row] for row in rows]]
        if set(degrees(own)) == {2} and len(reached(own[0][0], own, False)) == len(own)
    ]
    rows = list(chain(*cycles))
    return (
        len(reached(1, edges, False)) == n
        and len(rows) == len(set(rows))
        and min(map(len, cycles), default=2) > 1
    )


BRUTE = {
    ("cactus", ""): is_cactus,
    ("strongly-connected", ""): lambda n, edges: all(len(reached(u + 1, edges)) == n for u in range(n)),
    ("tournament", ""): lambda n, edges: (
        sorted(map(sorted, edges)) == [*map(list, combinations(range(1, n + 1), 2))]
    ),
    ("", "max_degree(u, v) <= 3"): lambda n, edges: max(degrees(edges), default=0) <= 3,
    ("", PATH): lambda n, edges: n in reached(1, edges, False),
    ("directed", PATH): lambda n, edges: n in reached(1, edges),
}


@pytest.mark.parametrize("rule", BRUTE)
def test_both_paths_agree_with_brute_force(rule):
    spec, rng, good = spec_of(*rule, cases=999), random.Random(1), []
    for _ in range(100):
        n = rng.randint(1, 6)
        pick = rng.sample if n > 1 and rng.random() < 0.9 else rng.choices
        edges = [tuple(pick(range(1, n + 1), k=2)) for _ in range(rng.randint(max(n - 2, 0), n + 2))]
        case = text((n, len(edges)), *edges)
        assert both(spec, b"1\n" + case).ok == BRUTE[rule](n, edges), (n, edges)
        good += [case] * BRUTE[rule](n, edges)
    assert 5 < len(good) < 90
    assert both(spec, text([len(good)]) + b"".join(good)).ok


def test_the_search_agrees_on_wide_and_narrow_layers():
    rng = np.random.default_rng(1)
    a, b = rng.integers(0, 2000, (2, 3500))
    found = distances(int(a[0]), lambda node: b[a == node].tolist())
    order = Arcs(2000, a, b).visit(a[:1]).tolist()
    assert sorted(order) == sorted(found)
    assert found[order[-1]] >= max(found.values()) - 1
    assert len(order) > 1000


@pytest.mark.parametrize(
    ("rule", "edges", "line", "why"),
    [
        (["cactus"], "12 23 31 34 41", 6, "4 1 closes a second cycle through the edge"),
        (["strongly-connected"], "12 21 23 34 43", 4, "no path leads back from node 3 to node 2"),
        (["tournament"], "12 13 21", 4, "2 1 is the reverse of the one on line 2"),
        (["tournament"], "12 13 14 23 34", 6, "no edge joins the nodes 2 and 4"),
        (["", "max_degree(u, v) < 3"], "21 23 24 34", 4, "node 2 has degree 3"),
        (["dag", PATH], "12 42", 3, "no path leads from node 1 to node 4; it reaches 1 other node"),
    ],
)
def test_a_fault_has_its_place(rule, edges, line, why):
    (fault,) = both(spec_of(*rule), text((4, len(edges.split())), *edges.split())).problems
    assert fault.line == line
    assert why in fault.message


@pytest.mark.parametrize(
    ("words", "require", "size"),
    [
        ("cactus", "", (300, 598)),
        ("cactus simple", "", (300, 448)),
        ("cactus simple bipartite", "", (300, 398)),
        ("cactus strongly-connected", "", (300, 598)),
        ("strongly-connected simple bipartite", "", (300, 900)),
        ("tournament strongly-connected", "", (42, 861)),
        ("tournament dag", "", (42, 861)),
        ("tree", "max_degree(u, v) <= 2", (300, 299)),
        ("tree", "max_degree(u, v) == 17", (300, 299)),
        ("simple connected", "max_degree(u, v) <= 3", (300, 450)),
        ("simple dag", "max_degree(u, v) <= 5", (300, 750)),
        ("simple strongly-connected", "max_degree(u, v) <= 4", (300, 600)),
        ("simple cactus", "max_degree(u, v) <= 3", (300, 399)),
        ("simple dag", f"{PATH} and u < v", (300, 900)),
        ("simple directed", f"{PATH} and max_degree(u, v) <= 2", (300, 300)),
    ],
)
def test_it_is_built_as_large_as_the_rules_allow(words, require, size):
    spec, sizes = spec_of(words, require), []
    for values, _ in drawn(spec, 6 if "cactus" in words else 2):
        sizes.append((values.n, values.m))
        assert both(spec, text(sizes[-1], *zip(values.u, values.v, strict=True))).ok
    assert (max(sizes), min(sizes)[0]) == (size, size[0])
    assert [values.t for values, _ in drawn(spec_of(words, require, "4..20", cases=50), 1)] == [50]


@pytest.mark.parametrize("rule", ["<= 2", "<= 3", "== n - 1"])
def test_the_degree_of_a_parent_array(rule):
    body = "n, {line: 'p[i=2..n]', graph: tree}"
    spec = constraint_kit.spec_of(body, "n: 1..500, p: 1..i-1", [f"max_degree(i, p) {rule}"])
    assert [values.n for values, _ in drawn(spec, 5)] == [500] * 5


def test_cycles_of_a_cactus_are_long_or_short():
    spec, lengths = spec_of("cactus simple", n="1..200"), set()
    for values, _ in drawn(spec, 20):
        edges = list(zip(values.u, values.v, strict=True))
        while leaves := {node for node, degree in Counter(chain(*edges)).items() if degree == 1}:
            edges = [edge for edge in edges if leaves.isdisjoint(edge)]
        lengths.add(len(edges) / max(values.m - values.n + 1, 1))
    assert min(lengths) < 3.1 < 15 < max(lengths)


def test_a_reachable_node_may_be_far():
    graphs = (list(zip(v.u, v.v, strict=True)) for v, _ in drawn(spec_of("dag", PATH, m="0..320"), 25))
    assert max(reached(1, edges)[300] for edges in graphs) > 75


@pytest.mark.parametrize(
    ("words", "require", "m"),
    [
        ("cactus simple", "", "14..99"),
        ("strongly-connected", "", "0..9"),
        ("strongly-connected dag", "", "0..99"),
        ("tournament", "", "0..44"),
        ("connected", "max_degree(u, v) <= 1", "0..99"),
        ("simple", "max_degree(u, v) > 9", "0..99"),
        ("simple", PATH, "0"),
    ],
)
def test_limits_that_no_input_meets(words, require, m):
    with pytest.raises(SpecError, match=r"no room for '(graph: |max_degree|reachable)"):
        draw(spec_of(words, require, "10", m).input, 1)


@pytest.mark.parametrize("rule", BRUTE)
def test_it_shrinks(rule):
    fmt = spec_of(*rule, n="1..40", m="0..780").input
    shrunk = shrink(fmt, draw(fmt, 0, "full").data, lambda data: int(data.split()[0]) >= 4).data.split()
    assert shrunk[0] == b"4"
    assert int(shrunk[1]) <= 6


@pytest.mark.parametrize(
    ("words", "ends", "n", "m"),
    [
        ("simple", "", 300, 900),
        ("simple", "u: 1..n-1, v: u+1..n", 300, 900),
        ("simple", "", 30, 406),
        ("simple directed", "", 20, 361),
        ("simple dag connected", "", 300, 900),
        ("forest", "", 300, 298),
    ],
)
def test_a_goal_is_cut_off_at_full_size(words, ends, n, m):
    for values, _ in drawn(spec_of(words, f"not {PATH}", f"1..{n}", ends=ends or "u v: 1..n"), 4):
        assert (values.n, values.m) == (n, m)
        assert n not in reached(1, list(zip(values.u, values.v, strict=True)), "d" in words)
