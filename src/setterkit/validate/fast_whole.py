"""The checks that need whole columns, on NumPy columns. `whole` is the plain twin."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from setterkit._dataclasses import dataclass
from setterkit.spec.expr import Aggregate, Expr
from setterkit.spec.model import Format, Graph
from setterkit.spec.scalar import Frame
from setterkit.text.convert import frame_on_demand, list_of, table_from
from setterkit.text.evaluate import ceil_of, evaluate, fill_counters, floor_of, holds, items_of
from setterkit.text.source import Finding
from setterkit.text.table import Indices, Table, offsets_of, take
from setterkit.text.vector import Vector
from setterkit.validate.checks import Check
from setterkit.validate.explain import breach, item_field
from setterkit.validate.fast_graphs import first_graph_fault
from setterkit.validate.whole import graph_field, graph_finding


class FastColumns:
    """`places` has each value's offset, in pieces: they are joined only to explain a fault."""

    def __init__(self, table: Table, places: dict[int, list[Indices]]) -> None:
        self.table, self.pieces = table, places
        self.lists: Frame | None = None
        fill_counters(table)

    def frame(self) -> Frame:
        self.lists = self.lists or frame_on_demand(self.table)
        return self.lists

    def places(self, field: int) -> Any:
        if len(self.pieces[field]) > 1:
            self.pieces[field] = [np.concatenate(self.pieces[field])]
        return self.pieces[field][0]

    def place_list(self, field: int) -> list[int]:
        return list(self.places(field).tolist())

    def passes(self, check: Check) -> bool:
        return bool(holds(self.table, check.test, check.scope).all())

    def breaches(self, check: Check) -> Iterator[Finding]:
        for row in np.flatnonzero(~holds(self.table, check.test, check.scope)):
            yield breach(check, _Row(self, check.scope, int(row)))

    def graph_breach(self, graph: Graph) -> Finding | None:
        table, parent = self.table, self.table.format.scopes[graph.scope].parent
        u, v = (floor_of(table, end, graph.scope) for end in graph.ends)
        low, high = ceil_of(table, graph.low, parent), floor_of(table, graph.high, parent)
        fault = first_graph_fault(graph, u, v, table.counts[graph.scope], low, high)
        return graph_finding(fault, 0, self.places(graph_field(graph))) if fault else None


def table_in(columns: Any) -> Table:
    if isinstance(columns, FastColumns):
        return columns.table
    table = table_from(columns.frame())
    fill_counters(table)
    return table


def _values(vector: Vector, first: int, end: int) -> list[Any]:
    values = list_of(take(vector.values, np.arange(first, end)))
    return (
        list(values) if vector.denominator == 1 else [Fraction(value, vector.denominator) for value in values]
    )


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
            else _values(vector, self.row, self.row + 1)[0]
        )

    def place(self, field: int) -> int:
        return int(self.columns.places(field)[self.row_in(self.format.fields[field].scope)])

    def items(self, aggregate: Aggregate) -> tuple[list[Any], Callable[[int], int]]:
        table, group = self.columns.table, self.row_in(aggregate.within)
        found = items_of(table, aggregate)
        first, end = offsets_of(found.counts)[group : group + 2].tolist()
        lists = [_values(column, first, end) for column in found.columns]

        def place(number: int) -> int:
            row = first + number if found.origins is None else int(found.origins[first + number])
            part = 0
            while row >= (size := table.rows(aggregate.parts[part].scope)):
                row, part = row - size, part + 1
            field = item_field(self.format, aggregate, part)
            return 0 if field is None else int(self.columns.places(field)[row])

        return lists[0] if len(lists) == 1 else list(zip(*lists, strict=True)), place
