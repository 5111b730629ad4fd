"""The items of an input, and what must go or change with each.

An *axis* is a sequence of items: cases, rows, columns, queries, nodes or characters. One item may
stand in several *series* (a column of a grid is a character of every row), and values may point at it.
"""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.model.expr import Const, Expr, Op, Position, Ref, fields_in
from setterkit.model.format import Entry, Format, Graph
from setterkit.model.intervals import interval
from setterkit.model.kind import Kind
from setterkit.model.linear import offset, slope
from setterkit.model.rewrite import ONE, ZERO, op


@dataclass(frozen=True)
class Series:
    """The rows of `scope`, or else the characters of `field`: one sequence in each row of `owner`."""

    owner: int
    scope: int | None
    field: int | None
    fewest: Expr
    most: Expr

    @property
    def fixed(self) -> bool:
        """Whether earlier values give its length."""
        return self.fewest == self.most


@dataclass(frozen=True)
class Member:
    """A series with `width` places for each item of an axis. Place 0 is item `shift`, if that is constant."""

    series: Series
    width: Expr
    shift: int | None


@dataclass(frozen=True)
class Axis:
    """Its length in each row of `owner` is the field `size`, or without one that of its first member."""

    owner: int
    size: int | None
    fewest: Expr
    members: tuple[Member, ...]
    pointers: tuple[tuple[int, int], ...]  # a field, and its value for the first item
    graphs: tuple[Graph, ...]  # whose nodes are the items
    lists: tuple[Graph, ...]  # each item's list of other items: adjacency lists, which no `graph:` declares


def axes_of(fmt: Format, series: tuple[Series, ...], sizes: frozenset[int]) -> tuple[Axis, ...]:
    axes = [_sized_axis(fmt, series, field) for field in sorted(sizes)]
    axes = [axis for axis in axes if axis.members or axis.graphs]
    bound = {m.series for axis in axes for m in axis.members if m.shift is not None} | {
        s for s in series if any(_tied(s, graph) for graph in fmt.graphs)
    }
    axes += [
        _free_axis(fmt, series, s) for s in series if s not in bound and (not s.fixed or fields_in(s.most))
    ]
    # Cases go first. Queries go before what they point into, which is then free to shrink.
    axes.sort(key=lambda axis: (len(fmt.path(axis.owner)), bool(axis.pointers)))
    return tuple(axes)


def is_integer(fmt: Format, field: int) -> bool:
    return fmt.fields[field].role == "value" and fmt.fields[field].rule.whole


def _tied(series: Series, graph: Graph) -> bool:
    """Whether these are edges whose number follows from the number of nodes, as in a tree."""
    shared = fields_in(series.most) & fields_in(graph.high)
    return series.scope == graph.scope and not graph.parents and series.fixed and bool(shared)


def _sized_axis(fmt: Format, series: tuple[Series, ...], size: int) -> Axis:
    field = fmt.fields[size]
    return _axis(fmt, series, Ref(size), field.scope, size, field.rule.low, [])


def _free_axis(fmt: Format, series: tuple[Series, ...], own: Series) -> Axis:
    if own.fixed:
        length, fewest = own.most, ZERO
    elif own.field is not None:
        length, fewest = fmt.fields[own.field].rule.measure(Ref(own.field)), own.fewest
    else:
        length, fewest = Op("rounds", ()), own.fewest  # no expression can name it
    others = tuple(s for s in series if s != own and own.owner in fmt.path(s.owner))
    return _axis(fmt, others, length, own.owner, None, fewest, [Member(own, ONE, 0)])


def _axis(
    fmt: Format,
    series: tuple[Series, ...],
    length: Expr,
    owner: int,
    size: int | None,
    fewest: Expr,
    members: list[Member],
) -> Axis:
    graphs = tuple(
        graph
        for graph in fmt.graphs
        if (first := offset(graph.low)) is not None
        and offset(graph.high, length) == first - 1
        and owner in fmt.path(graph.scope)[:-1]
    )
    blocks = fmt.blocks()
    bases: dict[Expr, int] = {}  # what counts as an item's number, and its value for the first item
    for graph in graphs:
        bases.update((end, offset(graph.low) or 0) for end in graph.ends if isinstance(end, Ref))
    for s in series:
        if not s.fixed or any(_tied(s, graph) for graph in graphs):
            continue
        width, extra = slope(s.most, length), offset(s.most, length)
        parents = next((g for g in graphs if g.parents and g.scope == s.scope), None)
        if parents is not None and (start := offset(parents.ends[0], Position(parents.scope))) is not None:
            members.append(Member(s, ONE, start - (offset(parents.low) or 0)))
        elif width is not None and (interval(fmt, width)[1] or 0) > 0:
            members.append(Member(s, width, None if extra is None else -extra))
        elif any(m.series.scope and slope(s.most, Position(m.series.scope)) == ONE for m in members):
            members.append(Member(s, ONE, 0))  # row i of a triangle
    for member in members:
        block = blocks.get(member.series.scope or 0)
        if block is not None and not isinstance(block, Entry) and member.shift is not None:
            bases[Position(block.scope)] = (offset(block.start) or 0) - member.shift
    for field in fmt.fields:
        inside = field.id != size and owner in fmt.path(field.scope) and is_integer(fmt, field.id)
        counts = any(s.fixed and field.id in fields_in(s.most) for s in series)
        if inside and not counts and field.rule.whole:
            base = _base(fmt, field.rule, field.rule.high, length, bases)
            if base is not None:
                bases.setdefault(Ref(field.id), base)
    pointers = tuple((ref.field, base) for ref, base in bases.items() if isinstance(ref, Ref))
    rows = {m.series.scope for m in members if m.series.owner == owner and m.shift == 0}
    lists = []
    for number, base in pointers:
        scope = fmt.scopes[fmt.fields[number].scope]
        if (
            scope.parent in rows
            and scope.kind != "entry"
            and all(m.series.scope != scope.id for m in members)
        ):
            ends = op("+", Position(scope.parent), Const(base)), Ref(number)
            high = op("+", length, Const(base - 1))
            lists.append(Graph(scope.id, ends, Const(base), high))
    return Axis(
        owner, size, fewest, tuple(members), pointers, graphs, tuple(lists) if size is not None else ()
    )


def _base(fmt: Format, rule: Kind, high: Expr, length: Expr, bases: dict[Expr, int]) -> int | None:
    """If a value with this upper bound may be an item's number: its value for the first item."""
    if isinstance(high, Op) and high.name == "min":
        found = (_base(fmt, rule, arg, length, bases) for arg in high.args)
        return next((base for base in found if base is not None), None)
    if slope(high, length) == ONE:
        from_zero = (interval(fmt, rule.low)[0] or 0) <= 0
        return 0 if from_zero and offset(high, length) not in (0, 1) else 1
    return next((base for unit, base in bases.items() if slope(high, unit) == ONE), None)
