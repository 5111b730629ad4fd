import base64
import zlib

import pytest

from setterkit.loader.problem import parse_spec
from setterkit.report.pictures import pictures_of
from setterkit.report.previews import head
from setterkit.validate.api import read_table

GRID = "input: [H W, {repeat: H, line: row}]\nvalues: {H W: 1..999, row: {chars: '#.', length: W}}"
TREE = "input: [N, {repeat: N-1, line: u v, graph: tree}]\nvalues: {N: 1..999, u v: 1..N}"
GRAPH = "input: [N M, {repeat: M, line: u v, graph: directed}]\nvalues: {N M: 1..99, u v: 1..N}"


def pictures(description, text):
    fmt = parse_spec(f"title: T\n{description}\n".encode()).input
    return pictures_of(read_table(fmt, (text.replace("/", "\n") + "\n").encode()))


def test_a_small_grid_is_strokes():
    [grid] = pictures(GRID, "2 3/##./..#")
    assert [char for _, char in grid.legend] == [".", "#"]
    assert [path for _, path in grid.layers] == ["M2 0.5h1M0 1.5h2", "M0 0.5h2M2 1.5h1"]


def test_a_larger_grid_is_a_bitmap_and_a_huge_one_is_left_out():
    [grid] = pictures(GRID, "30 20" + "/#..................." * 30)
    png = base64.b64decode(grid.bitmap)
    assert zlib.decompressobj().decompress(png.split(b"IDAT")[1]) == (b"\0\1" + b"\0" * 19) * 30
    assert pictures(GRID, "200 200" + ("/" + "." * 200) * 200) == ()


def test_a_tree_hangs_from_its_first_node():
    [tree] = pictures(TREE, "4/3 1/1 2/4 3")
    level = {name: y for _, y, name in tree.nodes}
    assert level["1"] < level["2"] == level["3"] < level["4"]
    assert len({node[:2] for node in tree.nodes}) == 4
    assert tree.edges.count("L") == 3


def test_a_parent_array_is_a_tree():
    description = "input: [N, {line: 'p[i=2..N]', graph: tree}]\nvalues: {N: 1..9, p: 1..i-1}"
    assert [one.caption for one in pictures(description, "3/1 1")] == ["p: 3 nodes, 2 edges"]


def test_a_graph_has_arrows_and_loops():
    [graph] = pictures(GRAPH, "3 4/1 2/2 3/3 1/2 2")
    assert (graph.edges.count("L"), graph.edges.count("c")) == (9, 1)


def test_bars_of_huge_and_negative_values():
    [bars] = pictures("input: ['a[3]']\nvalues: {a: -1e400..1e400}", f"{-(10**400)} 0 {10**400}")
    assert bars.path == "M0.5 20v20M1.5 20v-0.6M2.5 20v-20"


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (b"", ""),
        (b"a\nb\nc\n", "a\nb\nc"),
        (b"a\nb\nc\nd\n", "a\nb\n⋮"),
        (b"x" * 3_000_000 + b"\nb", "xxxx…\nb"),
        (b"\x1b\xff\r\n", "\\x1b\\xff\\r"),
    ],
    ids=["empty", "whole", "cut", "long line", "odd bytes"],
)
def test_head(data, shown):
    assert head(data, 2, 4) == shown


def test_a_polygon_is_closed_and_other_points_are_not():
    points = "input: [n, {repeat: n, line: x y, points: %s}]\nvalues: {n: 1..9, x y: -9..9}"
    [polygon] = pictures(points % "polygon ccw", "3/0 0/2 0/0 2")
    assert (polygon.caption, polygon.edges) == ("x y: 3 corners", "M56 134 184 134 56 6Z")
    [dots] = pictures(points % "general", "1/5 5")
    assert (dots.caption, dots.edges, dots.nodes) == ("x y: 1 point", "", ((120, 70, ""),))
