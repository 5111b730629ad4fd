"""What counts what, what points at what, and which fields form an edge, a range or a grid.

A description never says these things outright. They are read from its counts, bounds and conditions,
once for a format, so that the generator, the search, the shrinker and the audit agree on them.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from setterkit.model.axes import Axis, Member, Series, axes_of, is_integer
from setterkit.model.expr import Expr, Op, Ref, conjuncts, fields_in
from setterkit.model.format import ROOT, Entry, Format, Repeat, Until


class Structure:
    def __init__(self, fmt: Format) -> None:
        self.format = fmt
        self.blocks = fmt.blocks()
        self.series = tuple(self._series())
        # The fields that fix the length of some series; `sizes` also has those that number a graph's nodes.
        self.counts = self._integers_in(series.most for series in self.series if series.fixed)
        self.sizes = self.counts | self._integers_in(graph.high for graph in fmt.graphs)
        self.ends = self._integers_in(end for graph in fmt.graphs for end in graph.ends)  # of edges
        # What is as long in one row as in the next, and so fills a rectangle: scopes, and fields.
        even = [series for series in self.series if series.fixed and fmt.home(series.most) < series.owner]
        self.even_arrays = frozenset(s.scope for s in even if s.scope and fmt.scopes[s.scope].kind == "array")
        self.even_strings = frozenset(s.field for s in even if s.field is not None)

    def _series(self) -> Iterator[Series]:
        for scope, block in sorted(self.blocks.items()):
            if not isinstance(block, Entry):
                count = block.count
                ends = (count.fewest, count.most) if isinstance(count, Until) else (count, count)
                yield Series(self.format.scopes[scope].parent, scope, None, *ends)
        for field in self.format.fields:
            rule = field.rule
            if not rule.numeric and not rule.words:
                yield Series(field.scope, None, field.id, rule.low, rule.high)

    def _integers_in(self, exprs: Iterable[Expr]) -> frozenset[int]:
        return frozenset(f for expr in exprs for f in fields_in(expr) if is_integer(self.format, f))

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        """The outermost first, and queries before what they point into."""
        return axes_of(self.format, self.series, self.sizes)

    def axis_of(self, scope: int) -> tuple[Axis, Member] | None:
        """The axis whose items are just the rows of this scope."""
        for axis in self.axes:
            for member in axis.members:
                series = member.series
                if series.scope == scope and series.owner == axis.owner and member.shift is not None:
                    return axis, member
        return None

    @cached_property
    def ranges(self) -> frozenset[tuple[int, int]]:
        """Two integers of one row, the second no less than the first."""
        fields = self.format.fields
        pairs = [(f.rule.low, Ref(f.id)) for f in fields if f.rule.whole]
        tests = (test for condition in self.format.conditions for test in conjuncts(condition.test))
        orders = [test.args for test in tests if isinstance(test, Op) and test.name in ("<", "<=")]
        return frozenset(
            (a.field, b.field)
            for a, b in (*pairs, *orders)
            if isinstance(a, Ref) and isinstance(b, Ref) and fields[a.field].scope == fields[b.field].scope
            if is_integer(self.format, a.field) and is_integer(self.format, b.field)
        )

    @cached_property
    def grids(self) -> frozenset[int]:
        """The fields whose even strings, or even arrays, are all that a repeat holds."""
        fmt = self.format
        owners = {f.id: fmt.scopes[f.scope].parent for f in fmt.fields if f.scope in self.even_arrays}
        owners |= {field: fmt.fields[field].scope for field in self.even_strings}
        return frozenset(
            field
            for field, owner in owners.items()
            if fmt.scopes[owner].kind == "repeat"
            if sum(owner in fmt.path(other.scope) for other in fmt.fields) == 1
        )

    @cached_property
    def case_loops(self) -> frozenset[int]:
        """The outermost repeats whose rounds have several lines of their own size, as test cases do."""
        sized = {self.format.fields[size].scope for size in self.sizes}
        return frozenset(
            scope
            for scope, block in self.blocks.items()
            if isinstance(block, Repeat) and self.format.scopes[scope].parent == ROOT and scope in sized
            if len(block.body) > 1 or isinstance(block.body[0], Repeat)
        )


structure_of = lru_cache(maxsize=64)(Structure)
