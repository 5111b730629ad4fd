"""The checks that need whole columns, on the plain reader's lists. `fast.whole` is its twin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from setterkit.base.text_stream import Finding
from setterkit.constraints.graphs.plain import graph_fault
from setterkit.model.constraint import Breach
from setterkit.model.expr import fields_in
from setterkit.model.format import Graph
from setterkit.model.scalar import Frame, compile_expr, fill_counters
from setterkit.validate.checks import Check
from setterkit.validate.explain import FrameLens, breach


def graph_fields(graph: Graph) -> frozenset[int]:
    return frozenset[int]().union(*map(fields_in, (*graph.ends, graph.low, graph.high)))


def graph_field(graph: Graph) -> int:
    """The field whose place stands for an edge."""
    return (
        min(fields_in(graph.ends[0]) | fields_in(graph.ends[1]))
        if not graph.parents
        else min(fields_in(graph.ends[1]))
    )


def graph_finding(fault: Breach, first_row: int, places: Any) -> Finding:
    def place(edge: int | None) -> int:
        return 0 if edge is None else int(places[first_row + edge])

    return Finding(
        fault.code,
        place(fault.at),
        fault.message,
        other=None if fault.other is None else place(fault.other),
    )


class PlainColumns:
    def __init__(self, frame: Frame, places: list[list[int]]) -> None:
        self.lists, self.places = frame, places
        fill_counters(frame)

    def frame(self) -> Frame:
        return self.lists

    def place_list(self, field: int) -> list[int]:
        return self.places[field]

    def _failing(self, check: Check) -> Iterator[None]:
        frame = self.lists
        for _ in frame.visit(frame.format.path(check.scope), fields_in(check.test)):
            result = check.evaluate(frame)
            if not result and result is not None:
                yield

    def passes(self, check: Check) -> bool:
        return not any(True for _ in self._failing(check))

    def breaches(self, check: Check) -> Iterator[Finding]:
        frame = self.lists
        lens = FrameLens(
            frame, lambda f: self.places[f][frame.rows[frame.format.fields[f].scope]], self.places
        )
        return (breach(check, lens) for _ in self._failing(check))

    def graph_breach(self, graph: Graph) -> Finding | None:
        frame, fmt = self.lists, self.lists.format
        u, v, low, high = (compile_expr(fmt, expr) for expr in (*graph.ends, graph.low, graph.high))
        fields = graph_fields(graph)
        for _ in frame.visit(fmt.path(graph.scope)[:-1], fields):
            edges = [(u(frame), v(frame)) for _ in frame.visit((graph.scope,), fields)]
            if fault := graph_fault(graph, edges, -(-(low(frame) or 0) // 1), (high(frame) or 0) // 1):
                first = frame.offsets[graph.scope][frame.rows[fmt.scopes[graph.scope].parent]]
                return graph_finding(fault, first, self.places[graph_field(graph)])
        return None
