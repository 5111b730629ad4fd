"""What can be dropped from an input, and what must go or change with it. Worked out once for a format.

An *axis* is a sequence of items: cases, rows, columns, queries, nodes or characters. One item may
stand in several *series* (a column of a grid is a character of every row), and values may point at it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from setterkit.loader.parse import fold
from setterkit.model.expr import Const, Expr, Op, Position, Ref, fields_in, walk
from setterkit.model.format import DigitsRule, Entry, Format, Graph, IntRule, TextRule, Until
from setterkit.model.intervals import interval

ZERO: Expr = Const(0)
ONE: Expr = Const(1)


@dataclass(frozen=True)
class Series:
    """The rows of `scope`, or else the characters of `field`: one sequence in each row of `owner`."""

    owner: int
    scope: int | None
    field: int | None
    fewest: Expr
    most: Expr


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


@dataclass(frozen=True)
class Anatomy:
    format: Format
    series: tuple[Series, ...]
    axes: tuple[Axis, ...]  # in the order in which to try them
    sizes: frozenset[int]  # the fields that fix some series' length

    def axis_of(self, scope: int) -> tuple[Axis, Member] | None:
        """The axis whose items are just the rows of this scope."""
        for axis in self.axes:
            for member in axis.members:
                if (
                    member.series.scope == scope
                    and member.series.owner == axis.owner
                    and member.shift is not None
                ):
                    return axis, member
        return None


def anatomy_of(fmt: Format) -> Anatomy:
    series = tuple(_series(fmt))
    sizes = frozenset(
        field for s in series if s.fewest == s.most for field in fields_in(s.most) if is_integer(fmt, field)
    )
    nodes = {field for graph in fmt.graphs for field in fields_in(graph.high) if is_integer(fmt, field)}
    axes = [_sized_axis(fmt, series, field) for field in sorted(sizes | nodes)]
    axes = [axis for axis in axes if axis.members or axis.graphs]
    bound = {m.series for axis in axes for m in axis.members if m.shift is not None} | {
        s for s in series if any(_tied(s, graph) for graph in fmt.graphs)
    }
    axes += [
        _free_axis(fmt, series, s)
        for s in series
        if s not in bound and (s.fewest != s.most or fields_in(s.most))
    ]
    # Cases go first. Queries go before what they point into, which is then free to shrink.
    axes.sort(key=lambda axis: (len(fmt.path(axis.owner)), bool(axis.pointers)))
    return Anatomy(fmt, series, tuple(axes), sizes)


def is_integer(fmt: Format, field: int) -> bool:
    return fmt.fields[field].role == "value" and isinstance(fmt.fields[field].rule, IntRule)


def slope(expr: Expr, unit: Expr) -> Expr | None:
    """How much `expr` grows when `unit` grows by one; None unless it is linear."""
    if expr == unit:
        return ONE
    if unit not in walk(expr):
        return ZERO
    if not isinstance(expr, Op):
        return None
    slopes = [slope(arg, unit) for arg in expr.args]
    first, last = slopes[0], slopes[-1]
    if first is None or last is None:
        return None
    if expr.name in ("+", "-"):
        return fold(expr.name, first, last)
    if expr.name == "neg":
        return fold("neg", first)
    if expr.name == "*" and ZERO in slopes:
        return fold("*", first, expr.args[1]) if last == ZERO else fold("*", last, expr.args[0])
    return None


def _offset(expr: Expr, unit: Expr) -> int | None:
    """`c`, if `expr` is `unit + c`."""
    if expr == unit:
        return 0
    if isinstance(expr, Op) and expr.name in ("+", "-"):
        for side, other in (expr.args, expr.args[::-1]) if expr.name == "+" else (expr.args,):
            inner, value = _offset(side, unit), _whole(other)
            if inner is not None and value is not None:
                return inner + value if expr.name == "+" else inner - value
    return None


def _whole(expr: Expr) -> int | None:
    return expr.value if isinstance(expr, Const) and isinstance(expr.value, int) else None


def _series(fmt: Format) -> Iterator[Series]:
    for scope, block in sorted(fmt.blocks().items()):
        if not isinstance(block, Entry):
            count = block.count
            ends = (count.fewest, count.most) if isinstance(count, Until) else (count, count)
            yield Series(fmt.scopes[scope].parent, scope, None, *ends)
    for field in fmt.fields:
        rule = field.rule
        if isinstance(rule, DigitsRule) or (isinstance(rule, TextRule) and rule.words is None):
            yield Series(field.scope, None, field.id, rule.shortest, rule.longest)


def _tied(series: Series, graph: Graph) -> bool:
    """Whether these are edges whose number follows from the number of nodes, as in a tree."""
    shared = fields_in(series.most) & fields_in(graph.high)
    return series.scope == graph.scope and not graph.parents and series.fewest == series.most and bool(shared)


def _sized_axis(fmt: Format, series: tuple[Series, ...], size: int) -> Axis:
    field = fmt.fields[size]
    assert isinstance(field.rule, IntRule)
    return _axis(fmt, series, Ref(size), field.scope, size, field.rule.low, [])


def _free_axis(fmt: Format, series: tuple[Series, ...], own: Series) -> Axis:
    if own.fewest == own.most:
        length, fewest = own.most, ZERO
    elif own.field is not None:
        name = "digit_count" if isinstance(fmt.fields[own.field].rule, DigitsRule) else "len"
        length, fewest = Op(name, (Ref(own.field),)), own.fewest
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
        if (first := _whole(graph.low)) is not None
        and _offset(graph.high, length) == first - 1
        and owner in fmt.path(graph.scope)[:-1]
    )
    blocks = fmt.blocks()
    bases: dict[Expr, int] = {}  # what counts as an item's number, and its value for the first item
    for graph in graphs:
        bases.update((end, _whole(graph.low) or 0) for end in graph.ends if isinstance(end, Ref))
    for s in series:
        if s.fewest != s.most or any(_tied(s, graph) for graph in graphs):
            continue
        width, offset = slope(s.most, length), _offset(s.most, length)
        parents = next((g for g in graphs if g.parents and g.scope == s.scope), None)
        if parents is not None and (start := _offset(parents.ends[0], Position(parents.scope))) is not None:
            members.append(Member(s, ONE, start - (_whole(parents.low) or 0)))
        elif width is not None and (interval(fmt, width)[1] or 0) > 0:
            members.append(Member(s, width, None if offset is None else -offset))
        elif any(m.series.scope and slope(s.most, Position(m.series.scope)) == ONE for m in members):
            members.append(Member(s, ONE, 0))  # row i of a triangle
    for member in members:
        block = blocks.get(member.series.scope or 0)
        if block is not None and not isinstance(block, Entry) and member.shift is not None:
            bases[Position(block.scope)] = (_whole(block.start) or 0) - member.shift
    for field in fmt.fields:
        inside = field.id != size and owner in fmt.path(field.scope) and is_integer(fmt, field.id)
        counts = any(s.fewest == s.most and field.id in fields_in(s.most) for s in series)
        if inside and not counts and isinstance(field.rule, IntRule):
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
            ends = fold("+", Position(scope.parent), Const(base)), Ref(number)
            high = fold("+", length, Const(base - 1))
            lists.append(Graph(scope.id, ends, Const(base), high, frozenset(), False, 0))
    return Axis(
        owner, size, fewest, tuple(members), pointers, graphs, tuple(lists) if size is not None else ()
    )


def _base(fmt: Format, rule: IntRule, high: Expr, length: Expr, bases: dict[Expr, int]) -> int | None:
    """If a value with this upper bound may be an item's number: its value for the first item."""
    if isinstance(high, Op) and high.name == "min":
        found = (_base(fmt, rule, arg, length, bases) for arg in high.args)
        return next((base for base in found if base is not None), None)
    if slope(high, length) == ONE:
        from_zero = (interval(fmt, rule.low)[0] or 0) <= 0
        return 0 if from_zero and _offset(high, length) not in (0, 1) else 1
    return next((base for unit, base in bases.items() if slope(high, unit) == ONE), None)
