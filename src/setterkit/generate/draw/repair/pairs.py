"""Meets rules between rows, such as that no two circles meet, once everything is drawn.

The rows that break none are settled. The others are offered new values, a batch at a time, and each that then
fits is settled too. Offers come in several *ways*, each as often as it has lately worked. A case that jams
starts again with only the best ways, and at last on a lattice. An offer costs a pass through the other rows.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.columns.aggregates import row_keys
from setterkit.columns.chance import Bound
from setterkit.columns.evaluate import evaluate_at, items_of
from setterkit.columns.groups import (
    Mask,
    at,
    clip,
    column,
    compact,
    larger,
    plus,
    quotient,
    times,
    where,
)
from setterkit.generate.analyse.pairs import RowRelation
from setterkit.generate.analyse.restate import Rule
from setterkit.generate.draw.space import narrowed, primes_among
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Aggregate, Element, Expr, fields_in, free_indices, name_of, span_of, walk
from setterkit.model.rewrite import ONE, all_of
from setterkit.model.table import Indices, Ints, Table

_PASSES = 6  # that leave no fewer bad rows; where rows lean on each other, a move may unsettle others
_PATIENCE = 20  # batches that settle no row
_OFFERS = 12  # that each settled row earns
_BATCH = 256
_LAST_START = 3
_JAMS = 5  # attempts at about one size, after which it is given up
_FEW = 25  # rows, which are always worth a try


def meet_pairs(work: Work, relation: RowRelation) -> None:
    mover = _Mover(work, relation)
    test, rows = all_of(rule.test for rule in relation.rules), np.arange(mover.groups.size)
    start = 2 if mover.axes and work.rng.chance(0.15) else 0
    bad = np.ones(len(rows), bool) if start else ~mover.meets(test, rows)
    hopeless = len(rows) > _FEW and sum(9 * size <= 10 * len(rows) for size in work.jams) >= _JAMS
    fewest, idle, fitted = len(rows), 0, 0
    while bad.any() and start <= _LAST_START and idle < _PASSES and not hopeless:
        bad = mover.settle(bad, start)
        if bad.any():
            start, fitted = start + 1, max(fitted, int((~bad).sum()))
            bad = (
                work.spread(mover.groups.any(bad), mover.parent, relation.scope)
                if relation.among != ONE
                else bad
            )
        elif mover.sort() or not relation.exact:
            bad = ~mover.meets(test, rows)
            fewest, idle = (int(bad.sum()), 0) if bad.sum() < 0.95 * fewest else (fewest, idle + 1)
    if len(rows) and not bad.any() and relation.exact and not mover.ordered and work.rng.chance(0.3):
        mover.tighten()
    for field in relation.fields:
        work.derive(work.blueprint.shown[field])
        if 2 * np.count_nonzero(work.integers(field) != mover.drawn[field]) > len(rows):
            work.notes[field] = "on a lattice" if start > 1 and field in mover.axes else "fitted row by row"
    if bad.any() and not hopeless:  # where not even half of the rows found room, luck will not help
        work.jams += [2 * fitted] * 3 if relation.among != ONE and 0 < 2 * fitted < len(rows) else [len(rows)]
    work.fail(relation.scope, bad, relation.rules[0].origin)


class _Mover:
    def __init__(self, work: Work, relation: RowRelation) -> None:
        self.work, self.relation, self.rng = work, relation, work.rng
        self.parent = work.format.scopes[relation.scope].parent
        self.groups, demands = work.groups(relation.scope, self.parent), work.blueprint.demands
        self.drawn = {field: work.integers(field) for field in relation.fields}
        self.waiting = np.zeros(self.groups.size, bool)  # the rows that are not settled
        self.ordered = [field for field in relation.fields if demands[field].direction]
        self.others = [rule for rule in relation.others if fields_in(rule.test) <= work.table.columns.keys()]
        self.axes = [f for f, theirs in relation.partners.items() if any(own.field == f for own in theirs)]
        divides = any(getattr(n, "name", "") in ("gcd", "%") for r in relation.rules for n in walk(r.test))
        ways = ["drawn", "uniform", "small", "large", *["prime"] * divides]
        # Values that are compared with another row's go the same way, as a point's coordinates must.
        self.ways: dict[tuple[int, ...], list[str]] = {
            (own,): ways for own in relation.fields if own not in relation.partners
        }
        self.ways |= {tuple(relation.partners): [*ways, "near"]} if relation.partners else {}
        # Of each way: its wins of late, its offers of late, and all its wins.
        self.scores = {key: np.ones((3, len(own)), np.int64) for key, own in self.ways.items()}
        self.places = self.groups.position[self.groups.shuffle(self.rng) if self.rng.chance(0.7) else ...]

    def meets(self, test: Expr, rows: Indices, settled: Mask | None = None) -> Mask:
        fmt, table = self.relation.format, self.work.table
        marks = {} if settled is None else {len(fmt.fields) - 1: settled.astype(np.int64)}
        found = evaluate_at(Table(fmt, table.counts, table.columns | marks), test, self.relation.scope, rows)
        return np.asarray((found.values != 0) | (False if found.missing is None else found.missing))

    def settle(self, bad: Mask, start: int) -> Mask:
        """Gives the rows that found no place."""
        self.waiting = bad = bad.copy()
        groups, idle, budget = self.groups, 0, 8 * _BATCH
        while bad.any() and idle < _PATIENCE and budget > 0:
            # Rows that must keep off each other come in growing batches, so that the first are free.
            share = (
                groups.size if self.relation.among == ONE or start > 1 else groups.each(groups.sums(~bad * 1))
            )
            rows = np.flatnonzero(bad & (groups.before(bad * 1) <= share))[: max(_BATCH, budget // 8)]
            picks = {key: self._picks(key, len(rows), start) for key in self.ways}
            old = {field: self.work.integers(field) for field in self.drawn}
            self._offer(rows, picks, start if not idle else min(start, 1))
            won = self._kept(rows, old, ~bad)
            for key, chosen in picks.items():
                more = [np.bincount(own, minlength=len(self.ways[key])) for own in (chosen[won], chosen)]
                self.scores[key][:2] -= self.scores[key][:2] // 4 * (more[1] > 0)
                self.scores[key] += 16 * np.array([*more, more[0]])
            bad[rows[won]] = False
            idle = 0 if won.any() else idle + 1
            budget = min(budget + _OFFERS * int(won.sum()), max(8 * _BATCH, groups.size // 2)) - len(rows)
        return bad

    def _picks(self, key: tuple[int, ...], count: int, start: int) -> Indices:
        won, tried, wins = self.scores[key]
        rates = 100 * (won + 8) // (tried + 16) + 2
        edges = np.cumsum(wins == wins.max() if start == _LAST_START else rates ** (1 + 3 * bool(start)))
        return np.searchsorted(edges, self.rng.integers(0, int(edges[-1]) - 1, count), "right")

    def _range(self, field: int, rows: Indices) -> tuple[Bound, Bound]:
        """Of its numbers, beside the row's earlier values. A move never uses up more of a limit on a sum."""
        work, demands, space = self.work, self.work.blueprint.demands[field], self.work.spaces[field]
        limits = [own for own in demands.limits if fields_in(own.slack) <= work.table.columns.keys()]
        now = work.integers(field)
        low, high = narrowed(work, field, limits, *work.blueprint.ranges[field], strict=False)
        work.put(field, now)
        sides = {total.side for total in demands.totals}
        low = space.numbers(self.drawn[field] if 1 in sides else low, up=True)
        high = space.numbers(self.drawn[field] if -1 in sides else high)
        return at(low, rows), at(larger(low, high), rows)

    def _put(self, field: int, rows: Indices, numbers: Bound) -> None:
        space, now = self.work.spaces[field], self.work.integers(field)
        every = column(space.numbers(now), len(now)).astype(np.result_type(now, compact(numbers)))
        every[rows] = numbers
        moved = np.zeros(len(now), bool)
        moved[rows] = True
        self.work.put(field, compact(where(moved, space.values(every), now)))

    def _numbers(self, field: int, rows: Indices, values: Ints) -> Ints:
        every = column(0, self.groups.size).astype(values.dtype)
        every[rows] = values
        return np.asarray(self.work.spaces[field].numbers(every))[rows]

    def _offer(self, rows: Indices, picks: dict[tuple[int, ...], Indices], start: int) -> None:
        rng, size = self.rng, len(rows)
        luck, shift = (
            rng.integers(0, 1 << 40, size),
            rng.integers(0, 1 << 20, size),
        )  # the same for each field
        for field in self.relation.fields:
            key = next(key for key in picks if field in key)
            low, high = self._range(field, rows)
            room = column(plus(high, -low), size)
            numbers: Bound = self._numbers(field, rows, self.drawn[field][rows])
            for number in np.unique(picks[key]).tolist():
                way, others = self.ways[key][number], numbers
                if way == "uniform":
                    others = rng.integers(low, high, size)
                elif way in ("small", "large"):
                    step = rng.spreads(room, size) * (start < _LAST_START)
                    others = plus(low, step) if way == "small" else plus(high, -step)
                elif way == "prime":
                    others = self._numbers(field, rows, self._primes(field, size))
                elif way == "near":
                    reach = room >> shift % (int(room.max()).bit_length() + 2)
                    there = self._partner(rng.choice(self.relation.partners[field]), rows, luck)
                    others = plus(self._numbers(field, rows, there), rng.integers(-reach, reach, size))
                numbers = where(picks[key] == number, others, numbers)
            if start > 1 and field in self.axes:
                numbers = plus(low, self._on_lattice(field, rows, room))
            self._put(field, rows, clip(numbers, low, high))

    def _primes(self, field: int, size: int) -> Ints:
        listed = primes_among(*self.work.blueprint.ranges[field])
        listed = listed[listed >= self.work.blueprint.ranges[field][0]]
        free = (
            listed[~np.isin(listed, self.work.integers(field)[~self.waiting])]
            if len(listed) < 9 * self.groups.size
            else listed
        )
        free = next((own for own in (free, listed) if len(own)), self.drawn[field])
        return free[self.rng.integers(0, len(free) - 1, size)]

    def _partner(self, element: Element, rows: Indices, luck: Ints) -> Ints:
        """Its value at some index in range."""
        table, scope, (index,) = self.work.table, self.relation.scope, free_indices(element)
        low, high = (at(self.work.number(end, scope), rows) for end in span_of(index)[:2])
        chosen = {name_of(index): low + luck % larger(high - low + 1, 1)}
        return np.asarray(evaluate_at(table, element, scope, rows, chosen).values)

    def _on_lattice(self, field: int, rows: Indices, room: Ints) -> Bound:
        counts, depth = self.groups.counts[self.groups.owner[rows]], len(self.axes)
        side = np.searchsorted(np.arange(int(counts.max()) + 1, dtype=object) ** depth, counts)
        place = self.places[rows] // side ** self.axes.index(field) % side
        return quotient(times(room, place), np.maximum(side - 1, 1))

    def _kept(self, rows: Indices, old: dict[int, Ints], settled: Mask) -> Mask:
        """Which of the rows that have moved fit. The others move back."""
        work, moved = self.work, np.zeros(self.groups.size, bool)
        moved[rows] = True

        def undo(lost: Any) -> bool:
            some, moved[lost] = bool(moved[lost].any()), False
            for field, values in old.items() if some else ():
                work.put(field, compact(where(moved, work.integers(field), values)))
            return some

        while any(undo(self._breaking(rule, moved)) for rule in self.others):
            pass
        for test, marks in ((self.relation.against, settled), (self.relation.among, moved)):
            if test != ONE and len(live := np.flatnonzero(moved)):
                undo(live[~self.meets(test, live, marks)])
        while any(
            undo(self._breaking(rule, moved)) for rule in self.others
        ):  # a row may have lost its old place
            pass
        return moved[rows]

    def _breaking(self, rule: Rule, moved: Mask) -> Mask:
        """The rows that may be to blame. Of `distinct`, those that equal a row that counts."""
        work, scope, test = self.work, self.relation.scope, rule.test
        if isinstance(test, Aggregate) and test.rule and test.rule.only_apart:
            scopes = [part.scope for part in test.parts]
            if scopes.count(scope) == 1:
                items = items_of(work.table, test)
                keys = row_keys([own.values for own in items.columns], items.counts)
                rows = np.arange(len(keys)) if items.origins is None else items.origins
                rows = rows - sum(map(work.rows, scopes[: scopes.index(scope)]))
                counts = ~np.isin(rows, np.flatnonzero(self.waiting & ~moved))
                _, places, copies = np.unique(keys[counts], return_inverse=True, return_counts=True)
                return np.isin(np.arange(len(moved)), rows[counts][copies[places] > 1])
        return work.spread(np.logical_not(work.truth(test, rule.scope)), rule.scope, scope)

    def sort(self) -> bool:
        for field in self.ordered[:1]:
            rows = self.groups.order(self.work.integers(field) * self.work.blueprint.demands[field].direction)
            self.work.table.columns.update({own: self.work.integers(own)[rows] for own in self.drawn})
        return bool(self.ordered)

    def tighten(self) -> None:
        """Some rows go on in one direction until the rule barely holds, as when two circles nearly touch."""
        groups, field, way = self.groups, self.rng.choice(self.relation.fields), self.rng.choice((1, -1))
        chosen = groups.position == groups.each(
            self.rng.integers(0, np.maximum(groups.counts - 1, 0), groups.number)
        )
        if self.relation.among == ONE:
            chosen |= self.rng.chances(min(0.5, 50 / groups.size), groups.size)
        rows = np.flatnonzero(chosen)
        low, high = self._range(field, rows)
        for bit in reversed(range(min(int(np.max(plus(high, -low))).bit_length(), 64))):
            old = {own: self.work.integers(own) for own in self.drawn}
            numbers = self._numbers(field, rows, old[field][rows])
            self._put(field, rows, clip(plus(numbers, way << bit), low, high))
            self._kept(rows, old, ~chosen)
