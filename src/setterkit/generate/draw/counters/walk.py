"""Goes through a repeat round by round, keeping its counters and sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns.groups import column, compact, larger, lowest, quotient
from setterkit.generate.draw.counters.field import TRIES, WalkedField
from setterkit.generate.draw.counters.quotas import quota_of
from setterkit.generate.draw.counters.sets import HABITS, LiveSet
from setterkit.generate.draw.integers import draw_integers
from setterkit.generate.draw.members import members_of
from setterkit.generate.draw.work import Work
from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    column_asked,
    fields_in,
    quantifiers,
    questions,
    walk,
)
from setterkit.model.format import Update
from setterkit.model.rewrite import ONE, ZERO, all_of, op, rewrite, substitute
from setterkit.model.scalar import MAX_BITS, Evaluator, Frame, compile_expr
from setterkit.model.table import ints


def asked_of_sets(work: Work) -> Iterator[tuple[Expr, int, bool]]:
    """Each `item in set` of the rules, and whether it stands without a `not`."""
    for rule in (rule for own in work.blueprint.demands.values() for rule in own.remembering):
        for item, bag in questions(rule.test):
            yield item, bag, Op("not", (Op("in", (item, Ref(bag))),)) not in walk(rule.test)


def parts_of(work: Work, item: Expr, scope: int) -> list[int]:
    """The integers of a round that an item is made of."""
    drawn = (own for own in sorted(fields_in(item)) if own in work.restated.kinds)
    return [own for own in drawn if work.format.fields[own].scope >= scope]


class CounterWalk:
    def __init__(
        self, work: Work, scope: int, walked: list[int], moving: set[int], chooser: dict[int, int]
    ) -> None:
        self.work, self.scope, self.walked, self.moving, self.chooser = work, scope, walked, moving, chooser
        self.groups = work.groups(scope, work.format.scopes[scope].parent)
        self.format = work.format
        self.turns: list[tuple[LiveSet, int, list[int]]] = []
        self.lists: list[tuple[int, list[Any]]] = []  # the parts of expressions known for every round

    def _known(self, expr: Expr) -> Expr | None:
        work = self.work
        if isinstance(expr, Const) or expr == Position(self.scope) or work.format.is_text(expr):
            return None
        if fields_in(expr) & self.moving:
            if column_asked(expr) or getattr(expr, "name", "") in QUANTIFIERS:
                return ONE
            unwalked = isinstance(expr, Ref) and expr.field not in (
                *self.walked,
                *work.restated.loops[self.scope].starts,
            )
            return ZERO if unwalked or isinstance(expr, Aggregate | Element) else None
        if any(isinstance(node, Const) and not isinstance(node.value, int | str) for node in walk(expr)):
            return None
        home = max(work.blueprint.algebra.home(expr), self.scope)
        values = work.number(expr, home)
        if home != self.scope:  # an entry's rows, spread over the rounds
            rounds = np.flatnonzero(work.table.counts[home])
            values, inner = np.zeros(self.groups.size, dtype=object), values
            values[rounds] = inner
        if isinstance(values, int):
            return Const(values)
        new = replace(
            self.format.fields[next(iter(work.restated.loops[self.scope].starts))], id=len(self.format.fields)
        )
        self.format = replace(self.format, fields=(*self.format.fields, new))
        self.lists.append((new.id, values.tolist()))
        return Ref(new.id)

    def _compiled(self, expr: Expr) -> Evaluator:
        expr = rewrite(expr, self._known)
        return compile_expr(self.format, expr)

    def _change(self, update: Update) -> Evaluator:
        """Gives the set's new size. The set itself changes once the round's other updates have seen it."""
        item, size = self._compiled(update.item or ZERO), self._compiled(update.value)
        parts = [self._compiled(Ref(own)) for own in parts_of(self.work, update.item or ZERO, self.scope)]

        def change(frame: Frame) -> Any:
            if (found := item(frame)) is None or frame.sets[update.counter].holds(found) == update.adds:
                return None
            self.turns.append((frame.sets[update.counter], found, [part(frame) for part in parts]))
            return size(frame)

        return change

    def _plan(self, field: int) -> WalkedField:
        work, demands, own = self.work, self.work.blueprint.demands[field], self.work.format.fields[field]
        sides: dict[int, list[tuple[Evaluator, Evaluator | None]]] = {1: [], -1: []}
        tests = [rule.test for rule in (*demands.checks, *demands.remembering) if rule.scope == own.scope]
        # `x in a` is met by the plan's `members`; its other forms are left to the check of the whole input.
        tests = [t for t in tests if not any(column_asked(n) and fields_in(n) & self.moving for n in walk(t))]
        tests = [t for t in tests if not any(fields_in(n) & self.moving for n in quantifiers(t))]
        for limit in demands.limits:
            if limit.edge is None:
                tests.append(op("or", limit.unless, op(">=", limit.slack, 0)))
            elif not isinstance(limit.edge, Const) or limit.unless != ZERO:
                edge = (
                    op("//", limit.edge, 1)
                    if limit.side < 0
                    else op("neg", op("//", op("neg", limit.edge), 1))
                )
                whole = not any(
                    isinstance(n, Const) and not isinstance(n.value, int | str) for n in walk(limit.edge)
                )
                unless = None if limit.unless == ZERO else self._compiled(limit.unless)
                sides[limit.side].append((self._compiled(limit.edge if whole else edge), unless))
        for total in demands.totals:  # an even share for each round is sure to keep within a limit on the sum
            if (
                total.side == -1
                and total.edge is not None
                and not fields_in(total.edge) & self.moving
                and own.scope != self.scope
            ):
                rounds = larger(work.groups(self.scope, total.within).counts, 1)
                share = max(
                    lowest(quotient(work.number(total.edge, total.within), rounds)),
                    work.blueprint.ranges[field][0],
                )
                sides[-1].append((self._compiled(Const(share)), None))
        if demands.step is not None:
            tests.append(op("==", op("%", op("-", Ref(field), demands.offset), demands.step), 0))
        steady, wishes = demands.without(self.moving - {field}), None
        if own.scope == self.scope and {limit.side for limit in steady.limits if limit.unless == ZERO} == {
            1,
            -1,
        }:
            draw_integers(work, field, steady)
            wishes = work.integers(field).tolist()
        leaning = {limit.side for limit in demands.limits if limit not in steady.limits}
        habits = [
            "uniform",
            "uniform",
            "ends",
            *["creep-up"] * 4 * (leaning == {1}),
            *["creep-down"] * 4 * (leaning == {-1}),
        ]
        habit = work.rng.choice(
            [*habits, "small", "high"] if field not in work.restated.words else ["uniform"]
        )
        if leaning in ({1}, {-1}) and any(
            update.value in [Ref(own) for own in self.walked]
            for update in work.restated.loops[self.scope].updates
        ):
            habit, wishes = (
                "creep-up" if leaning == {1} else "creep-down",
                None,
            )  # a chain must leave room for its rest
        every = all_of(
            (*tests, *(op("or", limit.unless, op(">=", limit.slack, 0)) for limit in demands.limits))
        )
        kinds = range(len(work.restated.entries.get(field, ())) if wishes else 0)
        needs = (rewrite(substitute(every, {Ref(field): Const(kind)}), self._known) for kind in kinds)
        allowing = [None if need == ONE else compile_expr(self.format, need) for need in needs]
        luck = (work.rng.words(self.groups.size) >> np.uint64(1)).tolist()
        return WalkedField(
            field,
            work.blueprint.ranges[field],
            sides[1],
            sides[-1],
            [self._compiled(test) for test in tests],
            wishes,
            luck,
            habit,
            [],
            allowing,
            quota_of(work.blueprint.algebra, steady, field, len(kinds)),
            list(self._sets(field)),
            self._members(demands.source),
        )

    def _members(self, source: Aggregate | None) -> list[list[int]] | None:
        if source is None or source.within >= self.scope or fields_in(source) & self.moving:
            return None
        values, lists = members_of(self.work, source)
        each = [own.tolist() for own in np.split(values, lists.offsets[1:-1])]
        return [each[at] for at in self.work.groups(self.scope, source.within).owner.tolist()]

    def _sets(self, field: int) -> Iterator[tuple[int, str, int | None]]:
        for item, bag, member in asked_of_sets(self.work):
            parts = parts_of(self.work, item, self.scope)
            if field in parts and (member or item == Ref(field)):
                place = None if item == Ref(field) else parts.index(field)
                yield bag, self.work.rng.choice(HABITS) if member else "", place

    def run(self) -> None:
        work, scope, loop = self.work, self.scope, self.work.restated.loops[self.scope]
        parent, plans = work.format.scopes[scope].parent, [self._plan(field) for field in self.walked]
        which = next((self.chooser[s] for s in self._entries()), None)
        entries = work.restated.entries[which] if which is not None else (scope,)
        choose = self._compiled(ZERO if which is None else Ref(which))
        updates = [
            list(
                {
                    u.counter: self._compiled(u.value) if u.item is None else self._change(u)
                    for s in (scope, e)
                    for u in loop.updates
                    if u.scope == s
                }.items()
            )
            for e in entries
        ]
        homes = [(plan, work.format.fields[plan.field].scope) for plan in plans]
        starts = {
            own: column(work.number(start, parent), self.groups.number).tolist()
            for own, start in loop.starts.items()
        }
        frame, row, hopeless = Frame(self.format), 0, False
        values, history, failed = (
            frame.values,
            {own: list[int]() for own in loop.starts},
            np.zeros(self.groups.size, dtype=bool),
        )
        for group, count in enumerate(self.groups.counts.tolist()):
            frame.sets = {update.counter: LiveSet() for update in loop.updates if update.item}
            for own, first in starts.items():
                values[own] = first[group]
            for position in range(count):
                frame.positions[scope] = position
                for own, known in self.lists:
                    values[own] = known[row]
                for own, past in history.items():
                    past.append(values[own])
                # A full set may leave the values drawn first no way on, so such a round starts again.
                for again in range(TRIES if frame.sets and not hopeless else 1):
                    for plan in plans if again else ():
                        del plan.values[plan.done :]
                        plan.luck[row] = work.rng.integer(0, 1 << 62)
                        if plan.wishes:
                            plan.wishes[row] = (
                                plan.luck[row] % len(plan.allowing) if plan.allowing else plan.bounds[1] + 1
                            )
                    if (stuck := self._round(frame, homes, entries, choose, row, count - position)) is None:
                        break
                else:
                    failed[row], culprit = True, stuck or 0
                    hopeless = True
                changes = updates[choose(frame)]
                for own, value in [(own, update(frame)) for own, update in changes] if changes else ():
                    if value is not None and value.bit_length() <= MAX_BITS:
                        values[own] = int(value)
                while self.turns:
                    LiveSet.turn(*self.turns.pop())
                row += 1
        if failed.any():
            if parent == 0:
                failed[:] = True  # rounds that lean on each other cannot stand in for one another
            demands = work.blueprint.demands[culprit]
            work.fail(
                scope,
                failed,
                demands.remembering[0].origin if demands.remembering else work.blueprint.origins[culprit],
            )
        for own, found in (*history.items(), *((plan.field, plan.values) for plan in plans)):
            work.table.columns[own] = compact(ints(found))

    def _round(
        self,
        frame: Frame,
        homes: list[tuple[WalkedField, int]],
        entries: Sequence[int],
        choose: Evaluator,
        row: int,
        left: int,
    ) -> int | None:
        """Draws the walked fields, with `left` rounds to go. Returns one that could have no value."""
        stuck = None
        for plan, home in homes:
            plan.done = len(plan.values)
            if plan.allowing and plan.wishes:
                if plan.quota and (need := plan.allowing[plan.wishes[row]]) and not need(frame):
                    allowed = [k for k, test in enumerate(plan.allowing) if not test or test(frame)]
                    plan.quota.replace(plan.wishes, row, row + left, allowed, plan.luck[row])
                wish = plan.wishes[row]
                if (need := plan.allowing[wish]) is None or need(frame):
                    frame.values[plan.field] = wish
                    plan.values.append(wish)
                    continue
            if home == self.scope or home == entries[choose(frame)]:
                if plan.draw(self.work.rng, frame, row, left * len(homes)) is None:
                    stuck = plan.field
                plan.values.append(frame.values[plan.field])
        return stuck

    def _entries(self) -> Iterable[int]:
        homes = (self.work.format.fields[field].scope for field in self.walked)
        return (
            s
            for s in (*(u.scope for u in self.work.restated.loops[self.scope].updates), *homes)
            if s != self.scope
        )
