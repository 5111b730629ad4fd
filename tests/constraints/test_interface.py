"""A new rule needs its class and an entry in the table: toy rules go through every engine."""

from dataclasses import dataclass

import numpy as np
import pytest

from setterkit.constraints.graphs.connected import Connected
from setterkit.constraints.table import COLUMN_RULES, GRAPH_WORDS, NAMESAKES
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

    def shaped(self, drawing, a, b):
        rows = drawing.rows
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


@dataclass(frozen=True)
class Above(ColumnRule):
    """How many values lie above a given one."""

    given: tuple = ()
    name = "above"
    takes = ("integer",)
    measure = True

    def value(self, items):
        return sum(item > self.given[0] for item in items)

    def peak(self, items):
        return Breach(items.index(max(items)), "this is the highest")

    def arranged(self, room, columns):
        early = room.groups.position < room.groups.each(room.most)
        return [np.where(early, columns[0], np.minimum(columns[0], room.groups.each(self.given[0])))]


@dataclass(frozen=True)
class Framed(ColumnRule):
    """The second column of a grid holds a given character."""

    given: tuple = ()
    name = "above"
    takes = ("text",)
    textual = True

    def fault(self, items, count):
        wrong = (at for at, row in enumerate(items) if row[1] != self.given[0])
        return next((Breach(at, "a gap", inside=1) for at in wrong), None)

    def arranged(self, room, columns):
        return [np.where(room.strings.position == 1, room.chars.index(self.given[0]), columns[0])]


@pytest.mark.parametrize(
    ("line", "rule", "bad", "said"),
    [
        ("a", "above(a, k) <= 1", b"3 2\n5\n7\n1\n", (3, 1, "above(a, k) is 2: this is the highest")),
        ("s", "above(s, '#')", b"3 2\n##.\n#..\n...\n", (3, 2, "a gap")),
    ],
)
def test_a_new_function_with_arguments(line, rule, bad, said, monkeypatch):
    monkeypatch.setitem(NAMESAKES, "above", [Above(), Framed()])
    monkeypatch.setitem(COLUMN_RULES, "above", Framed())
    monkeypatch.setattr("setterkit.loader.resolve._OF_COLUMNS", ("above",))
    value = "a: 1..99" if line == "a" else "s: {chars: '.#', length: 3}"
    text = f"input: [n k, {{repeat: n, line: {line}}}]\nrequire: {rule}\n"
    text += f"values: {{n: 3..500, k: 1..9, {value}}}"
    spec = parse_spec(text.encode())
    for fast in (False, True):
        (fault,) = validate(spec, bad, fast=fast).problems
        assert (fault.line, fault.column, fault.message.endswith(said[2])) == (*said[:2], True)
    data = draw(spec.input, 1, "full").data
    assert data.startswith(b"500 ")
    assert shrink(spec.input, data, lambda data: True).data.startswith(b"3 1\n")
