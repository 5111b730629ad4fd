"""Hands each rule to the field that it reads last, and keeps what is demanded of each field."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from fractions import Fraction

from setterkit.base.errors import SpecError
from setterkit.generate.analyse.algebra import Algebra
from setterkit.generate.analyse.demands import Demands, Limit, Shape
from setterkit.generate.analyse.restate import Restated, Rule
from setterkit.generate.records import Origin
from setterkit.model.expr import (
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    fields_in,
    free_indices,
    questions,
    walk,
)
from setterkit.model.rewrite import ZERO, all_of, any_of, number, op, substitute
from setterkit.model.scalar import COMPARISONS

_MAX_RULES = 3000  # past this, rules are left to the retries
_MAX_NODES = 1000  # of one rule


def impossible(source: str, origin: Origin) -> SpecError:
    return SpecError(
        f"no input can meet the limits: they leave no room for '{origin.text}'",
        source,
        origin.line,
        "compare this rule with the least and greatest values that the other rules allow",
    )


class Placer(ABC):
    def __init__(self, restated: Restated) -> None:
        self.restated = restated
        self.format = restated.format
        self.algebra = Algebra(restated.format, restated.counts)
        self.demands: dict[int, Demands] = defaultdict(Demands)
        self.seen: set[tuple[int, tuple[Expr, ...]]] = set()
        self.rooms: dict[Shape, list[Expr]] = {}  # of a rule on ranges: what `Ends.room` gives
        self.ahead = False  # the rules being added look one round ahead already
        self.times: dict[Expr, int] = {}
        for time, step in enumerate(restated.steps):
            if step.kind == "state":
                loop = restated.loops.get(step.number)
                self.times.update({Ref(counter): time for counter in (loop.starts if loop else ())})
            else:
                self.times[Position(step.number) if step.kind == "rows" else Ref(step.number)] = time
        for own, other in restated.stand_in.items():
            self.times.setdefault(Ref(own), self.times[Ref(other)])

    def time(self, expr: Expr) -> int:
        """The step after which the expression has its value."""
        latest = -1
        for node in walk(expr):
            if isinstance(node, Aggregate):
                latest = max(latest, *(self.times.get(Position(part.scope), -1) for part in node.parts))
            elif isinstance(node, Ref | Element | Position):
                latest = max(latest, self.times[node if isinstance(node, Position) else Ref(node.field)])
        return latest

    def time_of(self, field: int) -> int:
        return self.times[Ref(field)]

    def add(self, scope: int, test: Expr, origin: Origin) -> None:
        if len(self.seen) > _MAX_RULES or sum(1 for _ in walk(test)) > _MAX_NODES:
            return
        for clause in self.algebra.clauses(test):
            if (scope, tuple(clause)) not in self.seen:
                self.seen.add((scope, tuple(clause)))
                self._place(Rule(scope, any_of(clause), origin), clause)

    def _place(self, rule: Rule, clause: list[Expr]) -> None:
        scope, time = rule.scope, self.time(rule.test)
        if self.algebra.home(rule.test) != scope or (scope and time <= self.times[Position(scope)]):
            beside = [
                n.field for n in walk(rule.test) if isinstance(n, Element) and n.indices == (Position(scope),)
            ]
            if beside and self._moved(max(beside, key=lambda own: self.times[Ref(own)]), rule):
                return None
            return self._lift(rule)
        if time < 0:
            if not clause:
                raise impossible(self.format.source, rule.origin)
            return None
        step = self.restated.steps[time]
        if step.kind == "state" and step.number == scope:
            return self._look_ahead(rule)
        if step.kind not in ("integer", "text"):
            return None
        inner = [test for test in clause if self.time(test) == time]
        unless = any_of(test for test in clause if test not in inner)
        if not self._moved(step.number, rule) and not self._solve(step.number, rule, inner, unless):
            self.check(step.number, rule)
        return None

    def _lift(self, rule: Rule) -> None:
        """A rule that needs none of its scope's values must hold wherever the scope has a row."""
        count, here = self.restated.counts[rule.scope], Position(rule.scope)
        ends = [substitute(rule.test, {here: end}) for end in (ZERO, op("-", count, 1))]
        empty = op("not", count) if self.format.scopes[rule.scope].kind == "entry" else op("<", count, 1)
        self.add(
            self.format.scopes[rule.scope].parent, op("or", empty, all_of(dict.fromkeys(ends))), rule.origin
        )

    def _look_ahead(self, rule: Rule) -> None:
        """A rule on counters binds their first values, and the round before."""
        loop, scope, here = self.restated.loops[rule.scope], rule.scope, Position(rule.scope)
        if any(questions(rule.test)):
            return
        count = self.restated.counts[scope]
        first = substitute(rule.test, {here: ZERO, **{Ref(own): start for own, start in loop.starts.items()}})
        self.add(self.format.scopes[scope].parent, op("or", op("<", count, 1), first), rule.origin)
        if self.ahead:
            return
        self.ahead = True
        entries = next(
            (e for e in self.restated.entries.values() if any(u.scope in e for u in loop.updates)), (scope,)
        )
        for entry in dict.fromkeys(entries):
            updates = sorted((u for u in loop.updates if u.scope in (scope, entry)), key=lambda u: u.scope)
            after = substitute(
                rule.test, {here: op("+", here, 1), **{Ref(u.counter): u.value for u in updates}}
            )
            self.add(entry, op("or", op(">=", here, op("-", count, 1)), after), rule.origin)
        self.ahead = False

    def _moved(self, field: int, rule: Rule) -> bool:
        """A rule on one element, such as `a[1] == 0`, becomes a rule on the row that holds it."""
        own = self.format.fields[field].scope
        places = list(
            dict.fromkeys(n for n in walk(rule.test) if isinstance(n, Ref | Element) and n.field == field)
        )
        parent, place = self.format.scopes[own].parent, places[0] if len(places) == 1 else None
        if (
            not isinstance(place, Element)
            or free_indices(place)
            or any(isinstance(n, Aggregate) and place in walk(n) for n in walk(rule.test))
        ):
            return False
        test, scopes = substitute(rule.test, {place: Ref(field)}), self.format.indexed(place)
        if rule.scope == scopes[0].parent and not any(field in fields_in(at) for at in place.indices):
            others = (op("!=", Position(s.id), at) for s, at in zip(scopes, place.indices, strict=True))
            self.add(own, any_of((*others, test)), rule.origin)
            return True
        here = Position(rule.scope)
        beside: dict[Expr, Expr] = {
            Element(f.id, here): Ref(f.id) for f in self.format.fields if f.scope == own
        }
        test = substitute(test, {**beside, here: Position(own)})
        alongside = place.indices == (here,) and self.format.scopes[rule.scope].parent == parent
        if alongside and self.algebra.home(test) == own and rule.scope > own:
            self.add(
                own, op("or", op(">=", Position(own), self.restated.counts[rule.scope]), test), rule.origin
            )
            return True
        return False

    def check(self, field: int, rule: Rule) -> None:
        demands = self.demands[field]
        counted = any(self.format.fields[other].role == "counter" for other in fields_in(rule.test))
        (demands.remembering if counted else demands.checks).append(rule)
        if not counted:
            self._hint(field, rule.test)

    def _hint(self, field: int, test: Expr) -> None:
        demands = self.demands[field]
        for node in walk(test):
            demands.divides |= isinstance(node, Op) and node.name in ("%", "gcd")
            if (
                isinstance(node, Op)
                and node.name in (*COMPARISONS, "%", "gcd")
                and not self.format.is_text(node.args[0])
            ):
                parts = self.algebra.split(Op("-", node.args), field) if node.name in COMPARISONS else None
                found = [op("//", op("neg", parts[1]), parts[0])] if parts else node.args
                usable = (h for h in found if self.time(h) < self.times[Ref(field)])
                path = self.format.path(self.format.fields[field].scope)
                demands.hints += [
                    h for h in usable if self.algebra.home(h) in path and h not in demands.hints
                ]

    @abstractmethod
    def _solve(self, field: int, rule: Rule, inner: list[Expr], unless: Expr) -> bool:
        """Whether `inner or unless` became a demand met with no check. Only `inner` uses the field."""

    def limit(self, field: int, slack: Expr, unless: Expr, origin: Origin) -> bool:
        limit = self.as_limit(field, slack, unless, origin)
        if limit is None:
            return False
        limits = self.demands[field].limits
        for other in limits[:]:
            if other.side == limit.side and other.edge and limit.edge and ZERO in (other.unless, unless):
                tighter = self.algebra.sign(
                    self.algebra.tidy(op("*", op("-", other.edge, limit.edge), limit.side))
                )
                if tighter == 1 and other.unless == ZERO:
                    return True
                if tighter == -1 and unless == ZERO:
                    limits.remove(other)
        limits.append(limit)
        if limit.edge is not None and unless == ZERO:
            self.algebra.spans.learn(slack)
            low, high = self.algebra.spans.field(field)
            least, most = self.algebra.span(limit.edge)
            if limit.side > 0 and least is not None:
                low = math.ceil(least if low is None else max(low, least))
            if limit.side < 0 and most is not None:
                high = math.floor(most if high is None else min(high, most))
            self.algebra.spans.known[field] = low, high
        return True

    def as_limit(self, field: int, slack: Expr, unless: Expr, origin: Origin) -> Limit | None:
        side, parts = self.algebra.direction(slack, field), self.algebra.split(slack, field)
        if not side:
            return None
        edge = guess = None
        if parts and isinstance(parts[0], Const) and parts[0] != ZERO:
            edge = self.algebra.tidy(op("*", parts[1], number(-1 / Fraction(parts[0].value))))
            if isinstance(edge, Const):
                edge = Const((math.ceil if side > 0 else math.floor)(Fraction(edge.value)))
        elif parts:
            guess = op("*", op("//", parts[1], op("*", parts[0], side)), -side)
        return Limit(slack, side, edge, unless, origin, guess)
