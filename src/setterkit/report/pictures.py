"""Small pictures of an input: its grids, graphs, points and arrays, as shapes for the templates to draw."""

from __future__ import annotations

import base64
import math
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from setterkit.base.visible import visible
from setterkit.columns.evaluate import items_of
from setterkit.coverage.graph_shapes import graph_label, graphs_in
from setterkit.coverage.text_shapes import grids_in
from setterkit.model.expr import Aggregate, conjuncts, fields_in
from setterkit.model.format import Field
from setterkit.model.structure import structure_of
from setterkit.model.table import Decimals, Strings, Table, offsets_of
from setterkit.model.words import expr_text
from setterkit.workflows.audit.findings import counted

MOST_PICTURES = 2
VECTOR_CELLS = 400  # a larger grid is a bitmap, which is far smaller than its path
MOST_CELLS = 128 * 128
MOST_NODES = 60
MOST_EDGES = 120
NAMED_NODES = 20
MOST_POINTS = 400
MOST_CORNERS = 2000
BARS = 60
WIDTH, HEIGHT = 240, 140
# Mid tones, which stand out from both a light and a dark page. Blank characters get the first, see-through.
COLOURS = ("8a94a626", "4c86e8ff", "e8913aff", "3aa981ff", "c964b5ff", "d9c23fff", "7d6be0ff", "de5c5cff",
           "45b5cfff", "8c7560ff")  # fmt: skip
_BLANK = ".0-_ x"


@dataclass(frozen=True)
class GridPicture:
    caption: str
    width: int
    height: int
    layers: tuple[tuple[str, str], ...]  # colour, path
    bitmap: str  # base64 of a PNG, if there are no layers
    legend: tuple[tuple[str, str], ...]  # colour, character
    kind: str = "grid"


@dataclass(frozen=True)
class GraphPicture:
    caption: str
    nodes: tuple[tuple[int, int, str], ...]
    radius: int
    edges: str
    kind: str = "graph"


@dataclass(frozen=True)
class BarsPicture:
    caption: str
    count: int
    path: str
    kind: str = "bars"


Picture = GridPicture | GraphPicture | BarsPicture


def pictures_of(table: Table) -> tuple[Picture, ...]:
    """Of several cases, each picture shows the largest that is small enough."""
    return tuple(islice(filter(None, _pictures(table)), MOST_PICTURES))


def _pictures(table: Table) -> Iterator[Picture | None]:
    fmt, structure = table.format, structure_of(table.format)
    for graph in fmt.graphs:
        small = [g for g in graphs_in(table, graph) if len(g[0]) <= MOST_NODES and len(g[1]) <= MOST_EDGES]
        if small:
            nodes, edges = max(small, key=lambda g: len(g[0]))
            yield _graph(graph_label(fmt, graph), nodes, edges.tolist(), graph.traits.directed)
    tests = (test for condition in fmt.conditions for test in conjuncts(condition.test))
    figures = [test for test in tests if isinstance(test, Aggregate) and test.rule and test.rule.of_points]
    for parts in dict.fromkeys(test.parts for test in figures):
        yield _points(table, [test for test in figures if test.parts == parts])
    drawn = structure.sizes.union(structure.ends, *map(fields_in, figures))
    fields = [f for f in fmt.fields if f.role == "value" and f.id not in drawn and table.rows(f.scope)]
    for field in sorted(fields, key=lambda field: not field.rule.textual):
        yield _characters(table, field) if field.rule.textual else _numbers(table, field)


def _characters(table: Table, field: Field) -> GridPicture | None:
    rule, column = field.rule, table.columns[field.id]
    assert isinstance(column, Strings)
    if field.id in structure_of(table.format).grids:
        grids = [grid for grid in grids_in(table, field) if grid.size <= MOST_CELLS]
        grid = max(grids, key=np.size, default=None)
        return (
            None if grid is None else _grid(f"{field.label}, {len(grid)} × {len(grid[0])}", grid, rule.chars)
        )
    length = int(column.lengths[0])
    if len(column) > 1 or rule.words or len(rule.chars) > 4 or not length:
        return None
    shown = min(length, 4000)
    width = shown if shown <= 40 else math.isqrt(shown * 5 // 2)
    rows = np.zeros(-(-shown // width) * width, dtype=np.int64)
    rows[:shown] = column.codes[:shown]
    caption = f"{field.label}, {'the first ' * (shown < length)}{shown:,}{', wrapped' * (width < shown)}"
    return _grid(caption, rows.reshape(-1, width), rule.chars)


def _grid(caption: str, grid: np.ndarray, chars: str) -> GridPicture | None:
    """A cell of code 0 lies past the end of a wrapped string."""
    present = [chr(code) for code in np.unique(grid) if code]
    alphabet = list(chars) if len(chars) <= len(COLOURS) else present
    if len(alphabet) > len(COLOURS):
        return None
    alphabet.sort(key=lambda char: _BLANK.index(char) if char in _BLANK else len(_BLANK))
    colours = COLOURS if alphabet[0] in _BLANK else COLOURS[1:] + COLOURS[:1]
    index = np.full(grid.shape, len(colours), dtype=np.uint8)
    for k, char in enumerate(alphabet):
        index[grid == ord(char)] = k
    used = [k for k, char in enumerate(alphabet) if char in present]
    legend = tuple((colours[k], visible(alphabet[k])) for k in used)
    height, width = grid.shape
    if grid.size > VECTOR_CELLS:
        return GridPicture(caption, width, height, (), _png(index, [*colours, "00000000"]), legend)
    return GridPicture(
        caption, width, height, tuple((colours[k], _runs(index == k)) for k in used), "", legend
    )


def _runs(mask: np.ndarray) -> str:
    """The true cells, as horizontal strokes one cell wide."""
    strokes = []
    for y, row in enumerate(mask.tolist()):
        x = 0
        for filled, run in groupby(row):
            length = len(list(run))
            strokes += [f"M{x} {y}.5h{length}"] * filled
            x += length
    return "".join(strokes)


def _png(index: np.ndarray, colours: list[str]) -> str:
    palette = [bytes.fromhex(colour) for colour in colours]
    chunks = {
        b"IHDR": struct.pack(">2I5B", index.shape[1], index.shape[0], 8, 3, 0, 0, 0),  # 8 bits, by palette
        b"PLTE": b"".join(colour[:3] for colour in palette),
        b"tRNS": b"".join(colour[3:] for colour in palette),
        b"IDAT": zlib.compress(np.pad(index, ((0, 0), (1, 0))).tobytes()),  # each row starts with filter 0
        b"IEND": b"",
    }
    body = b"".join(
        struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        for name, data in chunks.items()
    )
    return base64.b64encode(b"\x89PNG\r\n\x1a\n" + body).decode()


def _numbers(table: Table, field: Field) -> Picture | None:
    column = table.columns[field.id]
    if isinstance(column, Strings) or table.format.scopes[field.scope].kind not in ("array", "repeat"):
        return None
    values = column.scaled if isinstance(column, Decimals) else column
    counts = table.counts[field.scope]
    matrix = field.id in structure_of(table.format).grids and len(table.format.path(field.scope)) == 3
    if matrix and len(values) <= MOST_CELLS and values.min() >= 0 and values.max() <= 9:
        grid = values.astype(np.int64).reshape(len(counts), -1) + ord("0")
        return _grid(f"{field.label}, {len(grid)} × {len(grid[0])}", grid, "0123456789")
    longest = int(counts.argmax())
    values = values[offsets_of(counts)[longest] :][: counts[longest]]
    if len(values) < 3:
        return None
    picked = values[np.linspace(0, len(values) - 1, min(len(values), BARS)).round().astype(np.int64)].tolist()
    low, high = min(0, *picked), max(0, *picked)

    def level(value: int) -> int:
        return 40 - (value - low) * 40 // (high - low or 1)

    path = "".join(f"M{x}.5 {level(0)}v{level(value) - level(0) or -0.6}" for x, value in enumerate(picked))
    sampled = f"{len(picked)} of " if len(picked) < len(values) else ""
    return BarsPicture(f"{field.label}, {sampled}{len(values):,} values", len(picked), path)


def _points(table: Table, tests: list[Aggregate]) -> GraphPicture | None:
    """Of a large figure, some points at even steps. Both axes have one scale, and y points up."""
    items, closed = (
        items_of(table, tests[0]),
        any(test.rule and test.rule.noun == "polygon" for test in tests),
    )
    if not (count := int(items.counts.max(initial=0))):
        return None
    first = int(offsets_of(items.counts)[items.counts.argmax()])
    rows = np.s_[first : first + count : -(-count // (MOST_CORNERS if closed else MOST_POINTS))]
    unit = math.lcm(*(own.denominator for own in items.columns))
    xs, ys = ([v * (unit // own.denominator) for v in own.values[rows].tolist()] for own in items.columns)
    (left, right), (bottom, top) = (min(xs), max(xs)), (min(ys), max(ys))
    span = max((right - left) * (HEIGHT - 12), (top - bottom) * (WIDTH - 12), 1)
    scale = (WIDTH - 12) * (HEIGHT - 12)
    places = [
        (
            (WIDTH + (2 * x - left - right) * scale // span) // 2,
            (HEIGHT - (2 * y - bottom - top) * scale // span) // 2,
        )
        for x, y in zip(xs, ys, strict=True)
    ]
    path = "M" + " ".join(f"{x} {y}" for (x, y), _ in groupby(places)) + "Z" if closed else ""
    dots = () if closed and count > MOST_NODES else tuple((x, y, "") for x, y in dict.fromkeys(places))
    label = " ".join(expr_text(table.format, arg) for arg in tests[0].parts[0].args)
    caption = (
        f"{label}: {f'{len(xs):,} of ' * (len(xs) < count)}{counted(count, 'corner' if closed else 'point')}"
    )
    return GraphPicture(caption, dots, 2 if count <= MOST_NODES else 1, path)


def _graph(label: str, nodes: range, edges: list[list[int]], directed: bool) -> GraphPicture:
    radius = 7 if len(nodes) <= NAMED_NODES else 3
    unit = _layout(len(nodes), edges)
    margin = radius + 6
    places = [
        (round(margin + x * (WIDTH - 2 * margin)), round(margin + y * (HEIGHT - 2 * margin))) for x, y in unit
    ]
    if any(math.dist(one, other) < 2 * radius for k, one in enumerate(places) for other in places[:k]):
        radius = 3
    path = "".join(dict.fromkeys(_edge(places[u], places[v], radius, directed) for u, v in edges))
    named = tuple((x, y, str(node) if radius > 3 else "") for (x, y), node in zip(places, nodes, strict=True))
    return GraphPicture(
        f"{label}: {counted(len(nodes), 'node')}, {counted(len(edges), 'edge')}", named, radius, path
    )


def _edge(start: tuple[int, int], end: tuple[int, int], radius: int, directed: bool) -> str:
    (x, y), (to_x, to_y) = start, end
    if start == end:
        return f"M{x} {y}c-20 -{radius + 14} 20 -{radius + 14} 0 0"
    line = f"M{x} {y}L{to_x} {to_y}"
    if not directed:
        return line
    back = complex(x - to_x, y - to_y) / math.dist(start, end)
    tip = complex(to_x, to_y) + back * radius
    left, right = (tip + back * complex(5, side) for side in (2.5, -2.5))
    return line + "M" + "L".join(f"{point.real:.1f} {point.imag:.1f}" for point in (left, tip, right))


def _layout(count: int, edges: list[list[int]]) -> list[tuple[float, float]]:
    """Places in the unit square. A forest hangs from each tree's first node. Any other graph lies on a
    circle in depth-first order, which keeps most edges short.
    """
    around: list[list[int]] = [[] for _ in range(count)]
    for u, v in edges:
        around[u].append(v)
        around[v].append(u)
    depth: dict[int, int] = {}
    across: dict[int, float] = {}
    leaves = roots = 0

    def hang(node: int, level: int) -> float:
        nonlocal leaves
        depth[node] = level
        below = [hang(other, level + 1) for other in sorted(around[node]) if other not in depth]
        across[node] = (below[0] + below[-1]) / 2 if below else leaves
        leaves += not below
        return across[node]

    for node in range(count):
        if node not in depth:
            roots += 1
            hang(node, 0)
    if len({frozenset(edge) for edge in edges if edge[0] != edge[1]}) != count - roots:
        turns = {node: 2 * math.pi * k / count for k, node in enumerate(depth)}
        return [(0.5 + 0.4 * math.sin(turns[k]), 0.5 - 0.5 * math.cos(turns[k])) for k in range(count)]
    deepest = max(depth.values())

    def spread(value: float, most: int, gap: float) -> float:
        return 0.5 + (value - most / 2) * min(gap, 1 / max(most, 1))

    if deepest > max(5, leaves):  # a deep tree has more room on its side
        return [(spread(depth[k], deepest, 0.2), spread(across[k], leaves - 1, 0.35)) for k in range(count)]
    return [(spread(across[k], leaves - 1, 0.2), spread(depth[k], deepest, 0.5)) for k in range(count)]
