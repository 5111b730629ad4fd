"""Everything about a format that can be worked out before any value is drawn."""

from __future__ import annotations

import contextlib
import threading
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from setterkit.base.errors import SpecError
from setterkit.constraints.distinct.rule import Distinct
from setterkit.constraints.graphs.simple import Simple
from setterkit.constraints.orders import Order
from setterkit.generate.analyse.lookahead.bounds import pair_gap
from setterkit.generate.analyse.lookahead.integers import declare, eliminate_integer
from setterkit.generate.analyse.lookahead.strings import eliminate_text
from setterkit.generate.analyse.restate import Restated
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.constraint import GraphTraits, edge_limits
from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Part, Position, Ref, fields_in, walk
from setterkit.model.format import ROOT, Format, Graph
from setterkit.model.kind import Kind
from setterkit.model.linear import degree
from setterkit.model.rewrite import ONE, ZERO, number, op, substitute
from setterkit.model.scalar import COMPARISONS, Evaluator, compile_expr
from setterkit.model.structure import structure_of

# Where the limits allow more, such as 1e5 cases of 1e5 values with no limit on the sum, a file is cut
# to this.
MAX_ROWS = 10**7
_MAX_DIMENSION = 10**8  # one count or length may go up to this
_OPEN = 1 << 4096  # stands for a bound that only a counter gives


@dataclass(frozen=True)
class Network:
    """A graph that is built whole.

    `first` and `second` are its ends in drawing order; a parent array has one.
    """

    graph: Graph
    first: int
    second: int | None
    traits: GraphTraits  # the graph's, and what the ends' own rules add
    order: int = 0  # 1: the first end is the smaller; -1: the larger
    limits: tuple[Expr, ...] = ()  # on the number of edges
    spanning: bool = True  # each end's own range is all the nodes
    ruled: bool = False  # the ends have rules that not every graph meets
    optional: bool = False  # the description names no graph, but the pairs may well be one


def graph_origin(graph: Graph) -> Origin:
    return Origin(f"graph: {' '.join(word.name for word in graph.stated)}", graph.line)


def _power(value: int, above: int, below: int) -> int:
    """`value` to the power `above / below`, at most 1, rounded down."""
    return bisect_right(range(value + 1), value**above, key=lambda root: root**below) - 1


class Blueprint:
    def __init__(self, fmt: Format, room: int | None = None) -> None:
        """With `room`, it is a scale model: no amount passes that, and all sizes shrink by one power."""
        self.source, self.structure = fmt, structure_of(fmt)
        self.restated = Restated(fmt)
        self.format = self.restated.format
        self.solver = Solver(self.restated)
        self.demands = self.solver.demands
        self.algebra = self.solver.algebra
        # Wishes, not rules: that sizes which share a limit get equal shares; that later sizes can reach
        # their limits.
        self.balance, self.reach = Solver(self.restated), Solver(self.restated)
        self.networks: dict[int, Network] = {}
        self._plain: dict[int, tuple[Expr, Evaluator | None]] = {}
        self._caps: dict[tuple[int, int], int] = {}
        for own in self.restated.integers():
            declare(self.solver, own.id)
        for rule in sorted(
            self.restated.rules, key=lambda rule: len(list(walk(rule.test)))
        ):  # simple facts first
            self.solver.add(rule.scope, rule.test, rule.origin)
        self._orders()
        for graph in fmt.graphs:
            self._graph(graph)
        self._pairs()
        self.sizes, self.reaches = self._sizes()
        self.bulk = 1  # the most values of one name that a file can hold
        self.cuts = self._limit_size(room)
        for step in reversed(self.restated.steps):
            if step.kind == "integer":
                self._promote(step.number)
                self._wishes(step.number)
                eliminate_integer(self.solver, step.number)
            elif step.kind == "text":
                eliminate_text(self.solver, step.number)
        self.origins = {own: self.restated.origin(own) for own in self.restated.kinds}
        self.shown = {own: own for own in self.restated.kinds} | {
            b: a for a, b in self.restated.stand_in.items() if b not in self.restated.entries
        }
        spans = {own: self.algebra.spans.field(own) for own in self.restated.kinds}
        self.ranges = {
            own: (-_OPEN if a is None else int(a), _OPEN if b is None else int(b))
            for own, (a, b) in spans.items()
        }
        rows = [own for own in self.restated.integers() if own.scope != ROOT]
        pairs = [(a.id, b.id) for a, b in pairwise(rows) if a.scope == b.scope and a.id not in self.sizes]
        self.intervals = {a: b for a, b in pairs if pair_gap(self.solver, a, b)[0] == 1}  # l -> r
        for solver in (self.solver, self.balance, self.reach):  # so that no draw, in any thread, adds a key
            solver.demands.update({own.id: solver.demands[own.id] for own in self.format.fields})

    def plain(self, expr: Expr) -> Evaluator | None:
        """A quick evaluator, if the expression needs only single values of the file."""
        if id(expr) not in self._plain:
            single = all(
                not isinstance(n, Aggregate | Element) and self.algebra.home(n) == ROOT for n in walk(expr)
            )
            self._plain[id(expr)] = expr, compile_expr(self.format, expr) if single else None
        return self._plain[id(expr)][1]

    def rule(self, field: int) -> Kind:
        return self.format.fields[field].rule

    def _orders(self) -> None:
        """`a[i] <= a[i+1]` is an order, which needs no walk along the rows."""
        for field, memory in self.restated.memories.items():
            scope, limits = self.format.fields[field].scope, self.demands[field].limits
            first_row = self.algebra.clauses(op("<", Position(scope), 1))
            for limit in limits[:]:
                gap = limit.edge and self.algebra.tidy(op("*", op("-", limit.edge, Ref(memory)), limit.side))
                if gap in (ZERO, ONE) and [[limit.unless]] == first_row:
                    limits.remove(limit)
                    parent, order = self.format.scopes[scope].parent, Order(limit.side, gap == ONE)
                    self.solver.add(
                        parent, Aggregate.of(order, parent, (Part(scope, (Ref(field),)),)), limit.origin
                    )

    def _graph(self, graph: Graph) -> None:
        traits, parent = graph.traits, self.format.scopes[graph.scope].parent
        origin = graph_origin(graph)
        low, high = self.restated.restate(graph.low), self.restated.restate(graph.high)
        nodes, edges = self.algebra.tidy(op("+", op("-", high, low), 1)), self.restated.counts[graph.scope]
        ends = sorted(end.field for end in graph.ends if isinstance(end, Ref))
        graph = replace(graph, low=low, high=high)
        self._degrees(graph, ends, nodes)
        if graph.parents:
            self.networks[ends[0]] = Network(graph, ends[0], None, traits)
            return
        if traits.loopless:
            self.solver.add(graph.scope, op("!=", Ref(ends[0]), Ref(ends[1])), origin)
        order, gap = pair_gap(self.solver, *ends)
        traits = replace(traits, loopless=traits.loopless or bool(gap), one_way=traits.one_way or bool(order))
        fewest, most = edge_limits(graph.constraints, nodes, traits)
        if isinstance(most, Op) and most.name == "max" and self.algebra.sign(op("-", *most.args)) == 1:
            most = most.args[0]
        tests = tuple(op(sign, edges, limit) for sign, limit in ((">=", fewest), ("<=", most)) if limit)
        for test in tests:
            self.solver.add(parent, test, origin)
        spanning = all(self._spans_nodes(own, other, graph) for own, other in (ends, ends[::-1]))
        plain = [
            op(name, Ref(a), Ref(b)) for name in COMPARISONS if name != "==" for a, b in (ends, ends[::-1])
        ]
        ruled = any(fields_in(rule.test) & {*ends} and rule.test not in plain for rule in self.restated.rules)
        ruled |= (
            not all(self._spans_nodes(own, other, graph, slack=False) for own, other in (ends, ends[::-1]))
            and not order
        )
        if spanning or traits.connected or traits.forest or graph.traits.one_way:
            self.networks[ends[0]] = Network(
                graph, ends[0], ends[1], traits, order, tests, spanning, ruled or not spanning
            )
        if not spanning and traits.simple:
            part = Part(graph.scope, tuple(map(Ref, ends)))
            self.solver.add(parent, Aggregate.of(Distinct(), parent, (part,)), origin)

    def _degrees(self, graph: Graph, ends: list[int], nodes: Expr) -> None:
        """A measure of the edges sets closer limits once it knows the number of nodes."""
        for shape in self.demands[ends[-1]].shapes[:]:
            if shape.rule.of_edges and [sorted(part) for part in shape.parts] == [ends]:
                edges, parent = self.restated.counts[graph.scope], self.format.scopes[graph.scope].parent
                for test in shape.rule.extent(edges, [nodes], shape.least, shape.most):
                    if shape.within == parent:
                        self.solver.add(parent, test, shape.origin)

    def _spans_nodes(self, field: int, other: int, graph: Graph, slack: bool = True) -> bool:
        """Whether an end may be any node, but for its order with the other end."""
        rule = self.rule(field)
        near = (Const(-1), ZERO, ONE) if slack else (ZERO,)
        sides = ((rule.low, graph.low), (rule.high, graph.high))
        fits = (
            any(self.algebra.tidy(op("-", bound, to)) in near for to in (edge, Ref(other)))
            for bound, edge in sides
        )
        return all(fits) and rule.low != rule.high and not rule.choices and not rule.multiple_of

    def _pairs(self) -> None:
        """Two neighbours in a row that both lie in `1..N` are often an edge, though nothing says so."""
        named = {graph.scope for graph in self.source.graphs}
        for first, second in zip(self.source.fields, self.source.fields[1:], strict=False):
            scope = self.format.scopes[first.scope]
            if first.scope != second.scope or first.scope in named or scope.kind == "root":
                continue
            if self.restated.kinds.get(first.id) == self.restated.kinds.get(second.id) == "value":
                low, high = self.rule(first.id).low, self.rule(first.id).high
                outside = fields_in(high) and max(map(self.algebra.home, (low, high))) <= scope.parent
                graph = Graph(first.scope, (Ref(first.id), Ref(second.id)), low, high, line=first.line)
                if outside and scope.kind != "entry" and self._spans_nodes(second.id, first.id, graph):
                    order, gap = pair_gap(self.solver, first.id, second.id)
                    unordered = Part(first.scope, tuple(op(name, *graph.ends) for name in ("min", "max")))
                    if gap and any(
                        rule.test == Aggregate.of(Distinct(), scope.parent, (unordered,))
                        for rule in self.restated.rules
                    ):
                        self._graph(replace(graph, constraints=(Simple(),)))
                        continue
                    self._degrees(graph, [first.id, second.id], op("+", op("-", high, low), 1))
                    self.networks[first.id] = Network(
                        graph, first.id, second.id, GraphTraits(loopless=bool(gap)), order, optional=True
                    )
                    named.add(first.scope)

    def _sizes(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The fields that set the size of the file; and those that are the range of values in deeper rows."""
        kinds = self.restated.kinds
        sizes = {*self.structure.sizes, *(own for own in kinds if kinds[own] in ("length", "rounds"))}
        reaches: set[int] = set()
        for own in reversed(list(self.restated.integers())):
            rule = self.rule(own.id)
            if own.id in sizes:
                sizes |= fields_in(rule.low)
            above = {other for other in fields_in(rule.high) if self.format.fields[other].scope != own.scope}
            reaches |= fields_in(rule.high) if own.id in sizes else above
        order = [
            own.id for own in self.restated.integers() if kinds[own.id] not in ("word", "entry", "decimal")
        ]
        return tuple(own for own in order if own in sizes), tuple(
            own for own in order if own in reaches - sizes
        )

    def _limit_size(self, room: int | None) -> list[tuple[Expr, int]]:
        """The amounts in a file that only this limit bounds, each with the most of it that is written."""
        amounts = [(scope, ONE, 1) for scope in self.restated.counts]
        amounts += [
            (self.format.fields[f].scope, Ref(f), 5)
            for f, kind in self.restated.kinds.items()
            if kind == "length"
        ]
        dimensions = [self.algebra.spans.field(own)[1] or 0 for own in self.sizes]
        most = int(max([MAX_ROWS, *(size for size in dimensions if size <= _MAX_DIMENSION)]))
        cuts = []
        for scope, amount, factor in amounts:
            total: Expr = Aggregate("sum", ROOT, (Part(scope, (amount,)),))
            if (limit := self._limit_on(self.algebra.tidy(total))) > most * factor:
                cuts.append((total, most * factor))
            self.bulk = max(self.bulk, min(limit, most * factor))
            origin = Origin(f"tk writes at most {most * factor} values of one name into a test", None)
            self.solver.add(ROOT, op("<=", total, most * factor), origin)
            if room:
                self.solver.add(ROOT, op("<=", total, 2 * room), origin)
        for own in self.sizes if room and self.bulk > room else ():
            low, high = (int(bound or 0) for bound in self.algebra.spans.field(own))
            top = min(high or self.bulk, self.bulk)
            fewer = max(low + 8, _power(top, (room or 0).bit_length(), self.bulk.bit_length()))
            self.solver.add(self.format.fields[own].scope, op("<=", Ref(own), fewer), Origin("a model", None))
        return cuts

    def _limit_on(self, total: Expr) -> int:
        """By the ranges, or by a stated limit on the same values such as `n*m <= 1e7`. It is not exact."""
        most = _OPEN if (top := self.algebra.span(total)[1]) is None else top
        stated = (rule.test for rule in self.restated.rules if rule.scope == ROOT)
        for test in (test for test in stated if isinstance(test, Op) and test.name in ("<", "<=", "==")):
            amount, limit = test.args
            if fields_in(total) <= fields_in(amount):
                most = min(most, self.algebra.span(limit)[1] or _OPEN)
        return int(most)

    def _promote(self, field: int) -> None:
        """What leaves room for a size is one too, as N is for M distinct pairs of `1..N`, if it is not
        vast.
        """
        limits = [limit for limit in self.demands[field].limits if limit.side < 0 and field in self.sizes]
        used = {
            own
            for limit in limits
            for own in fields_in(limit.slack)
            if self.restated.kinds.get(own) == "value"
        }
        more = {own for own in used if (self.algebra.spans.field(own)[1] or _OPEN) <= 10**6}
        self.sizes = tuple(
            own.id for own in self.restated.integers() if own.id in more or own.id in self.sizes
        )

    def _wishes(self, field: int) -> None:
        if field not in self.sizes or self.rule(field).low == self.rule(field).high:
            return
        scope, top = self.format.fields[field].scope, self.algebra.spans.field(field)[1]
        slacks = []
        for solver in (self.solver, self.balance):
            demands = solver.demands[field]
            slacks += [
                (scope, each.slack, each.origin)
                for each in demands.limits
                if each.side < 0 and each.unless == ZERO
            ]
            for total in demands.totals:
                if total.side == -1 and total.unless == ZERO:
                    items = Aggregate("sum", total.within, (Part(scope, (total.item,)),))
                    slacks.append((total.within, op("+", items, total.rest), total.origin))
        for home, slack, origin in slacks:
            rivals = [own for own in self.sizes if own != field and self.algebra.direction(slack, own)]
            with contextlib.suppress(SpecError):
                if rivals and self.algebra.direction(slack, rivals[-1]) == -1:
                    if self.format.fields[rivals[-1]].scope == scope:
                        self.balance.add(
                            home, op(">=", substitute(slack, {Ref(field): Ref(rivals[-1])}), 0), origin
                        )
                elif top is not None and home == scope and len(fields_in(slack)) > 1:
                    self.reach.add(home, op(">=", substitute(slack, {Ref(field): number(top)}), 0), origin)

    def growth(self, field: int, rows: int) -> int:
        """How far above its least value a size may go, if no count is to pass about `rows`."""
        if (field, rows) not in self._caps:
            low, extra = self.algebra.spans.field(field)[0] or 0, rows - 1
            for count in self.restated.counts.values():
                while extra > 1 and degree(count, Ref(field)) > 1:
                    least = self.algebra.span(substitute(count, {Ref(field): number(low + extra)}))[0]
                    if least is not None and least <= 2 * rows:
                        break
                    extra = min(extra - 1, extra * 7 // 8)
            self._caps[field, rows] = extra
        return self._caps[field, rows]

    @cached_property
    def rows_of_singles(self) -> dict[int, tuple[int, ...]]:
        """Three or more single values with one rule are an array in all but name; by the first of them."""
        alike: dict[Kind, list[int]] = {}
        for own in self.restated.integers():
            if (
                own.scope == ROOT
                and self.restated.kinds[own.id] == "value"
                and own.id not in (*self.sizes, *self.reaches)
            ):
                alike.setdefault(self.rule(own.id), []).append(own.id)
        return {fields[0]: tuple(fields) for fields in alike.values() if len(fields) > 2}

    @cached_property
    def cactus_edges(self) -> frozenset[int]:
        """The sizes that count the edges of a graph whose shape follows from their number, and no nodes."""
        graphs = [network.graph for network in self.networks.values() if network.traits.rigid]
        counts = (fields_in(self.restated.counts[graph.scope]) - fields_in(graph.high) for graph in graphs)
        return frozenset().union(*counts)

    @cached_property
    def depth(self) -> int:
        """How many sizes multiply, at most."""
        lengths = [self.format.fields[f].scope for f in self.free_sizes if self.restated.kinds[f] == "length"]
        lengths += [
            self.format.fields[f].scope
            for f in self.sizes
            if fields_in(self.rule(f).high) and self.restated.kinds[f] == "length"
        ]
        varying = {
            s
            for s, count in self.restated.counts.items()
            if self.format.scopes[s].kind != "entry" and fields_in(count)
        }
        return max(
            1, *(len(varying & {*self.format.path(s.id)}) + (s.id in lengths) for s in self.format.scopes)
        )

    @cached_property
    def free_sizes(self) -> tuple[int, ...]:
        """The sizes that earlier values do not fix."""
        return tuple(own for own in self.sizes if self.rule(own).low != self.rule(own).high)

    @cached_property
    def batches(self) -> tuple[int, ...]:
        """The sizes that only count the rounds of an outermost repeat: cases, or queries."""
        scopes = [s.id for s in self.format.scopes if s.kind == "repeat" and s.parent == ROOT]
        used = {
            f
            for own in self.restated.integers()
            for f in fields_in(op("+", self.rule(own.id).low, self.rule(own.id).high))
        }
        counts = [f for count in self.restated.counts.values() for f in fields_in(count)]
        only = (own for own in self.free_sizes if counts.count(own) == 1 and own not in used)
        return tuple(own for own in only if any(self.restated.counts[s] == Ref(own) for s in scopes))

    @cached_property
    def cases(self) -> int | None:
        """The size that counts the cases of a file that holds nothing else."""
        outer = [s.id for s in self.format.scopes if s.parent == ROOT]
        single = [own.id for own in self.restated.integers() if own.scope == ROOT]
        return self.batches[0] if len(outer) == 1 and list(self.batches) == single != [] else None


_lock = threading.Lock()
_known: dict[int, Blueprint] = {}


def blueprint_of(fmt: Format) -> Blueprint:
    """Cached by the format's identity, since hashing one costs more than a small draw."""
    with _lock:
        if id(fmt) not in _known:
            if len(_known) > 256:
                del _known[next(iter(_known))]
            _known[id(fmt)] = Blueprint(fmt)  # which keeps `fmt`, and so its identity, alive
        return _known[id(fmt)]
