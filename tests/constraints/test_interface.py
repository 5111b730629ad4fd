"""A new rule needs its class and an entry in the table: two toy rules go through every engine."""

from dataclasses import dataclass

import numpy as np
import pytest

from setterkit.constraints.graphs.connected import Connected
from setterkit.constraints.table import COLUMN_RULES, GRAPH_WORDS
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec
from setterkit.model.constraint import Breach, ColumnRule, GraphTraits, GraphWord
from setterkit.model.words import graph_text
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import validate


@dataclass(frozen=True)
class Level(ColumnRule):
    name = "level"
    width = 2
    of_points = True

    def fault(self, items, count):
        return next(
            (Breach(at, "it is off the level") for at, (_, y) in enumerate(items) if y != items[0][1]), None
        )

    def arranged(self, room, columns):
        return [columns[0], columns[1][room.groups.start + 0 * room.groups.position]]


@dataclass(frozen=True)
class Ring(GraphWord):
    name = noun = "ring"
    traits = GraphTraits(directed=True)
    implies = (Connected(),)

    def fault(self, edges):
        for end in (0, 1):
            seen = {}
            for row, ends in edges.ends.items():
                if seen.setdefault(ends[end], row) != row:
                    return Breach(row, "the ring forks", code="graph-fork")
        return None if edges.rows > edges.high - edges.low else Breach(None, "it is open", code="graph-open")

    def fewest_edges(self, nodes):
        return nodes

    def most_edges(self, nodes, traits):
        return nodes

    def shaped(self, rng, nodes, rows, a, b):
        return rows.position, (rows.position + 1) % np.maximum(rows.length, 1)


@pytest.mark.parametrize(
    ("block", "bad", "said", "least"),
    [
        ("points: level", b"3 3\n1 2\n2 2\n3 1\n", "off the level", b"1 3\n1 1\n1 1\n1 1\n"),
        ("graph: ring", b"3 3\n1 2\n2 3\n1 3\n", "the ring forks", None),
    ],
)
def test_a_new_rule(block, bad, said, least, monkeypatch):
    monkeypatch.setitem(COLUMN_RULES, "level", Level())
    monkeypatch.setitem(GRAPH_WORDS, "ring", Ring())
    text = f"input: [n m, {{repeat: m, line: u v, {block}}}]\nvalues: {{n: 1..500, m: 3..500, u v: 1..n}}"
    spec = parse_spec(text.encode())
    for fast in (False, True):
        (fault,) = validate(spec, bad, fast=fast).problems
        assert (fault.line, said in fault.message) == (4, True)
    data = draw(spec.input, 1, "full").data
    assert data.split()[1] == b"500"
    shrunk = shrink(spec.input, data, lambda data: True).data
    assert shrunk == least or (least is None and shrunk.startswith(b"3 3\n"))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("tree", "a tree"),
        ("tree directed", "a directed tree"),
        ("connected simple", "a simple connected graph"),
        ("dag", "a directed acyclic graph"),
    ],
)
def test_a_graph_in_words(words, said):
    text = f"input: [n m, {{repeat: m, line: u v, graph: {words}}}]\nvalues: {{n m: 1..9, u v: 1..n}}"
    fmt = parse_spec(text.encode()).input
    assert graph_text(fmt, fmt.graphs[0]) == f"the edges u v form {said} on the nodes 1..n"
