"""The checks that need whole columns, on NumPy columns. `whole` is the plain twin."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from setterkit.base.text_stream import Finding
from setterkit.columns.convert import frame_on_demand, table_from
from setterkit.columns.counters import fill_counters
from setterkit.columns.evaluate import ceil_of, evaluate, floor_of, holds, items_of, plain_items
from setterkit.columns.vector import Vector
from setterkit.constraints.graphs.fast import EdgeColumns
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.format import ROOT, Format, Graph, Repeat
from setterkit.model.scalar import Frame
from setterkit.model.table import Indices, Table, between, ints, offsets_of, take
from setterkit.validate.checks import Check
from setterkit.validate.explain import breach, item_field
from setterkit.validate.fast.running import Running, telling_rows
from setterkit.validate.plain.whole import graph_field, graph_finding


@dataclass(frozen=True)
class Settled:
    """What was found in rows that are no longer kept."""

    breaches: dict[int, list[Finding]] = field(default_factory=dict)  # by the `id` of each check on them
    graphs: dict[Graph, Finding | None] = field(default_factory=dict)
    running: dict[Aggregate, Running] = field(default_factory=dict)


class FastColumns:
    """`places` has each value's offset. The counters of the repeats in `counting` are worked out here."""

    def __init__(
        self, table: Table, places: dict[int, Indices], counting: list[Repeat], settled: Settled | None = None
    ) -> None:
        self.table, self.places, self.settled = table, places, settled or Settled()
        self.lists: Frame | None = None
        table.answers = {}
        for aggregate, running in self.settled.running.items():
            table.known[aggregate] = running.vector(table.format.is_text(aggregate))
        self.counters = fill_counters(table, counting)

    def frame(self) -> Frame:
        self.lists = self.lists or frame_on_demand(self.table)
        return self.lists

    def place_list(self, field: int) -> list[int]:
        return list(self.places[field].tolist())

    def run_on(self, aggregate: Aggregate, running: Running) -> None:
        """Adds these rows to an aggregate over the whole file."""
        root = _Row(self, ROOT, 0)
        if aggregate.name in ("sum", "len"):
            running.total += root.value(aggregate)
        values, place = root.items(aggregate)
        running.add([(value, place(at)) for at, value in enumerate(values)])

    def passes(self, check: Check) -> bool:
        return id(check) in self.settled.breaches or bool(holds(self.table, check.test, check.scope).all())

    def breaches(self, check: Check) -> Iterator[Finding]:
        if id(check) in self.settled.breaches:
            return iter(self.settled.breaches[id(check)])
        rows = np.flatnonzero(~holds(self.table, check.test, check.scope))
        return (breach(check, _Row(self, check.scope, int(row))) for row in rows)

    def graph_breach(self, graph: Graph) -> Finding | None:
        if graph in self.settled.graphs:
            return self.settled.graphs[graph]
        table, parent = self.table, self.table.format.scopes[graph.scope].parent
        u, v = (floor_of(table, end, graph.scope) for end in graph.ends)
        low, high = ceil_of(table, graph.low, parent), floor_of(table, graph.high, parent)
        fault = EdgeColumns(graph, u, v, table.counts[graph.scope], low, high).first_fault()
        return graph_finding(fault, 0, self.places[graph_field(graph)]) if fault else None


def table_in(columns: Any) -> Table:
    if isinstance(columns, FastColumns):
        return replace(columns.table, answers=None)
    table = table_from(columns.frame())
    fill_counters(table)
    return table


def _values(columns: list[Vector], rows: list[int]) -> list[Any]:
    return plain_items([Vector(take(own.values, ints(rows)), own.denominator) for own in columns])


@dataclass(frozen=True)
class _Row:
    """The lens on one row of one scope."""

    columns: FastColumns
    scope: int
    row: int

    @property
    def format(self) -> Format:
        return self.columns.table.format

    def row_in(self, outer: int) -> int:
        if outer == self.scope:
            return self.row
        return int(
            np.searchsorted(
                np.cumsum(self.columns.table.counts_within(self.scope, outer)), self.row, side="right"
            )
        )

    def value(self, expr: Expr) -> Any:
        vector = evaluate(self.columns.table, expr, self.scope)
        return (
            None
            if vector.missing is not None and vector.missing[self.row]
            else _values([vector], [self.row])[0]
        )

    def place(self, field: int) -> int:
        return int(self.columns.places[field][self.row_in(self.format.fields[field].scope)])

    def items(self, aggregate: Aggregate) -> tuple[list[Any], Callable[[int], int]]:
        if running := self.columns.settled.running.get(aggregate):
            return [value for value, _ in running.items], [place for _, place in running.items].__getitem__
        table, group = self.columns.table, self.row_in(aggregate.within)
        found = items_of(table, aggregate)
        first, end = offsets_of(found.counts)[group : group + 2].tolist()
        own = [Vector(between(column.values, first, end), column.denominator) for column in found.columns]
        given = [
            Vector(take(v.values, ints([group])))
            for v in (evaluate(table, arg, aggregate.within) for arg in aggregate.given)
        ]
        rows = telling_rows(replace(aggregate, rule=aggregate.rule and aggregate.rule.told(given)), own)

        def place(number: int) -> int:
            row = first + rows[number] if found.origins is None else int(found.origins[first + rows[number]])
            part = 0
            while row >= (size := table.rows(aggregate.parts[part].scope)):
                row, part = row - size, part + 1
            field = item_field(self.format, aggregate, part)
            return 0 if field is None else int(self.columns.places[field][row])

        return _values(own, rows), place
