"""Everything about a format that can be worked out before any value is drawn."""

from __future__ import annotations

import contextlib
import threading
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise

from setterkit.base.errors import SpecError
from setterkit.constraints.orders import Order
from setterkit.generate.analyse.lookahead.bounds import pair_gap
from setterkit.generate.analyse.lookahead.integers import declare, eliminate_integer
from setterkit.generate.analyse.lookahead.strings import eliminate_text
from setterkit.generate.analyse.networks import find_networks
from setterkit.generate.analyse.pairs import add_consequences, movers, relations
from setterkit.generate.analyse.restate import Restated
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.expr import Aggregate, Element, Expr, Op, Part, Position, Ref, conjuncts, fields_in, walk
from setterkit.model.format import ROOT, Format
from setterkit.model.kind import Kind
from setterkit.model.linear import degree
from setterkit.model.rewrite import ONE, ZERO, number, op, substitute
from setterkit.model.scalar import Evaluator, compile_expr
from setterkit.model.structure import structure_of

# Where the limits allow more, such as 1e5 cases of 1e5 values with no limit on the sum, a file is cut
# to this.
MAX_ROWS = 10**7
_MAX_DIMENSION = 10**8  # one count or length may go up to this
_MAX_DERIVED = 25 * 10**6  # unless its bound is such as n^2, which is seldom meant to be reached
_OPEN = 1 << 4096  # stands for a bound that only a counter gives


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
        self._plain: dict[int, tuple[Expr, Evaluator | None]] = {}
        self._caps: dict[tuple[int, int], int] = {}
        for own in self.restated.integers():
            declare(self.solver, own.id)
        paired = []
        # Simple facts come first.
        for rule in sorted(self.restated.rules, key=lambda rule: len(list(walk(rule.test)))):
            add_consequences(self.solver, rule)
            if movers(self.restated, rule):
                paired.append(rule)
            else:
                self.solver.add(rule.scope, rule.test, rule.origin)
        self.relations = relations(self.restated, paired)
        self._orders()
        self.networks = find_networks(fmt, self.solver)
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
        spans = {own: self.algebra.spans.field(own) for own in self.sizes}  # before any cut narrows them
        caps = {own: _MAX_DERIVED if fields_in(self.rule(own).high) else _MAX_DIMENSION for own in spans}
        most = int(
            max([MAX_ROWS, *(high or 0 for own, (_, high) in spans.items() if (high or 0) <= caps[own])])
        )
        cuts = []
        for scope, amount, factor in amounts:
            total: Expr = Aggregate("sum", ROOT, (Part(scope, (amount,)),))
            if (limit := self._limit_on(self.algebra.tidy(total))) > most * factor:
                cuts.append((total, most * factor))
            even = isinstance(amount, Ref) and (rule := self.rule(amount.field)).low == rule.high
            if even:  # a grid, whose cells a rule such as `n*m <= 1e6` names by its sizes
                cells = Aggregate("sum", ROOT, (Part(scope, (rule.high,)),))
                limit = min(limit, self._limit_on(self.algebra.tidy(cells)))
            self.bulk = max(self.bulk, blueprint_of(self.source).bulk if room else min(limit, most * factor))
            origin = Origin(f"tk writes at most {most * factor} values of one name into a test", None)
            self.solver.add(ROOT, op("<=", total, most * factor), origin)
            if room:
                self.solver.add(ROOT, op("<=", total, room * (2 if even or factor == 1 else 4)), origin)
        for own in self.sizes if room and self.bulk > room else ():
            low, high = (int(bound or 0) for bound in spans[own])
            top = min(high or self.bulk, self.bulk)
            fewer = max(low + 8, _power(top, (room or 0).bit_length(), self.bulk.bit_length()))
            fewer += (top - fewer) % 2  # an answer often turns on a size's parity
            self.solver.add(self.format.fields[own].scope, op("<=", Ref(own), fewer), Origin("a model", None))
        return cuts

    def _limit_on(self, total: Expr) -> int:
        """By the ranges, or by a stated limit on the same values such as `n*m <= 1e7`. It is not exact."""
        most = _OPEN if (top := self.algebra.span(total)[1]) is None else top
        stated = (t for rule in self.restated.rules if rule.scope == ROOT for t in conjuncts(rule.test))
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
