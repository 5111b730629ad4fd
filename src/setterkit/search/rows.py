"""A small input as a tree of rows, which is the form that is easy to edit."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

from setterkit.model.expr import Expr, Ref, fields_in, walk
from setterkit.model.format import ROOT, Entry, Format, Until
from setterkit.model.intervals import interval
from setterkit.model.kind import Kind
from setterkit.model.scalar import Frame, digits_of

_FAR = 10**30


class Row:
    """One row of a scope. A decimal is held as a whole number of its rule's smallest units."""

    __slots__ = ("below", "bounds", "values")

    def __init__(self) -> None:
        self.values: dict[int, Any] = {}  # by field
        self.below: dict[int, list[Row]] = {}  # by scope
        self.bounds: dict[int, tuple[int, int]] = {}  # of each number or length, when it was last mended

    def copy(self) -> Row:
        twin = Row()
        twin.values, twin.bounds = self.values.copy(), self.bounds
        if self.below:
            twin.below = {scope: [row.copy() for row in rows] for scope, rows in self.below.items()}
        return twin

    def walk(self) -> Iterator[Row]:
        yield self
        for rows in self.below.values():
            for row in rows:
                yield from row.walk()


def decimal_of(units: int, rule: Kind) -> Decimal:
    places = rule.max_places
    while places > rule.min_places and units % 10 == 0:
        units, places = units // 10, places - 1
    return Decimal(f"{digits_of(units)}e-{places}")


class Anatomy:
    """What the search needs to know of a format."""

    def __init__(self, fmt: Format) -> None:
        self.format = fmt
        self.blocks = fmt.blocks()
        self.paths = [fmt.path(scope.id)[1:] for scope in fmt.scopes]
        self.units = {f.id: f.rule.unit for f in fmt.fields if f.rule.fractional}
        tokens = [field for field in fmt.fields if field.is_token]
        self.own = [[field.id for field in tokens if field.scope == scope.id] for scope in fmt.scopes]
        values = [field for field in tokens if field.role == "value"]
        # For each size: the scopes that it counts, the strings that it measures, the numbers that it bounds.
        self.counted: dict[int, list[int]] = {}
        self.measured: dict[int, list[int]] = {}
        for scope, block in self.blocks.items():
            if not isinstance(block, Entry) and not isinstance(block.count, Until):
                for size in self._numbers_in(block.count):
                    self.counted.setdefault(size, []).append(scope)
        for field in values:
            if not field.rule.numeric and field.rule.low == field.rule.high:
                for size in self._numbers_in(field.rule.high):
                    self.measured.setdefault(size, []).append(field.id)
        self.sizes = sorted({*self.counted, *self.measured})
        self.indexes = {
            size: [f.id for f in values if f.rule.whole and size in fields_in(f.rule.high)]
            for size in self.sizes
        }
        numeric = [field.id for field in values if field.rule.numeric]
        self.numbers = [field for field in numeric if field not in self.sizes]
        self.ranges = {field: self._range(field) for field in self.numbers}
        self.strings = [field.id for field in values if field.id not in numeric]
        self.lists = [scope for scope, block in self.blocks.items() if not isinstance(block, Entry)]
        self.entries = {scope: block for scope, block in self.blocks.items() if isinstance(block, Entry)}

    def _numbers_in(self, expr: Expr) -> list[int]:
        fields = (self.format.fields[node.field] for node in walk(expr) if isinstance(node, Ref))
        return list(dict.fromkeys(f.id for f in fields if f.role == "value" and f.rule.whole))

    def _range(self, field: int) -> tuple[int, int]:
        low, high = interval(self.format, Ref(field))
        unit = self.units.get(field, 1)
        return int(-_FAR if low is None else low * unit), int(_FAR if high is None else high * unit)

    def label(self, field: int) -> str:
        return self.format.fields[field].name

    def scope_of(self, field: int) -> int:
        return self.format.fields[field].scope

    def rows(self, top: Row, scope: int, top_scope: int = ROOT) -> list[Row]:
        """All the rows of `scope` under `top`, in file order."""
        rows = [top]
        for step in self.paths[scope][len(self.paths[top_scope]) :]:
            rows = [inner for row in rows for inner in row.below.get(step, ())]
        return rows

    def holders(self, root: Row, field: int) -> list[Row]:
        return [row for row in self.rows(root, self.scope_of(field)) if field in row.values]

    def tree_of(self, frame: Frame) -> Row:
        def build(scope: int, at: int) -> Row:
            row = Row()
            for field in self.own[scope]:
                value = frame.columns[field][at]
                row.values[field] = int(Fraction(value) * self.units[field]) if field in self.units else value
            for inner in children[scope]:
                row.below[inner] = [build(inner, k) for k in range(*frame.offsets[inner][at : at + 2])]
            return row

        scopes = self.format.scopes
        children = [[inner.id for inner in scopes if inner.parent == scope.id] for scope in scopes]
        return build(ROOT, 0)
