"""Every input of a format in turn, for formats that have few."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.columns.groups import column, compact, larger
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.integers import broken
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.generate.style import Style
from setterkit.model.format import ROOT
from setterkit.model.table import Strings, ints

_MAX_ROWS = 10**6
_COUNTED = 12  # values tried of a range that only a counter bounds


def _tuples(lows: list[int], highs: list[int]) -> Iterator[list[int]]:
    """As `itertools.product` of ranges, which would first list each range."""
    values = lows[:]
    while True:
        yield values[:]
        at = len(values) - 1
        while at >= 0 and values[at] >= highs[at]:
            values[at] = lows[at]
            at -= 1
        if at < 0:
            return
        values[at] += 1


class Enumeration:
    """Yields candidates, which the caller validates. After the last, `complete` says that no valid
    input was left out.

    `budget` is the number of columns that it may try.
    """

    def __init__(self, blueprint: Blueprint, budget: int) -> None:
        self.work = Work(blueprint, Style(family="low"), Source(0))
        self.budget = budget
        self.batch = 10 if blueprint.relations else 1000  # values that cost as much as a column's start
        self.complete = True
        self.counters = {own for loop in blueprint.restated.loops.values() for own in loop.starts}

    def __iter__(self) -> Iterator[bytes]:
        steps = self.work.restated.steps
        stack = [self._step(0)]
        while stack:
            if (budget := self.budget) < 0:
                self.complete = False
                return
            if not next(stack[-1], False):
                stack.pop()
            elif len(stack) < len(steps):
                stack.append(self._step(len(stack)))
            else:
                self.budget = min(self.budget, budget - 1)
                yield format_table(self.work.finished())

    def _step(self, at: int) -> Iterator[bool]:
        work, step = self.work, self.work.restated.steps[at]
        if step.kind == "rows":
            parent = work.format.scopes[step.number].parent
            counts = column(
                larger(work.number(work.restated.counts[step.number], parent), 0), work.rows(parent)
            )
            if sum(counts.tolist()) > _MAX_ROWS:
                self.complete = False
                return
            work.set_counts(step.number, counts)
        elif step.kind == "key":
            work.derive(step.number)
        elif step.kind != "state":
            checks = work.blueprint.demands[step.number].without(self.counters).checks
            for _ in (self._integers if step.kind == "integer" else self._texts)(step.number):
                self.budget -= 1 + len(work.table.columns[step.number]) // self.batch
                if self.budget < 0 or not broken(work, checks):
                    yield True
            return
        yield True

    def _integers(self, field: int) -> Iterator[None]:
        work, scope = self.work, self.work.format.fields[field].scope
        demands, rows = work.blueprint.demands[field].without(self.counters), work.rows(scope)
        if not rows:
            work.put(field, 0)
            yield None
            return
        work.failed.clear()
        try:
            space = space_of(work, field, demands)
        except Starved:
            return
        if work.failed:
            return
        lows, highs = (column(bound, rows).tolist() for bound in (space.low, space.high))
        sides = {limit.side for limit in demands.limits}
        if sides != {1, -1}:
            self.complete = False
            lows = lows if 1 in sides else [min(0, high) - _COUNTED // 2 for high in highs]
            highs = [min(high, low + _COUNTED) for low, high in zip(lows, highs, strict=True)]
        every: Iterator[Any] = _tuples(lows, highs)
        for shape in demands.shapes:
            alone = shape.parts == ((field,),) and not shape.down and work.rows(shape.within) == 1
            if alone and len(set(lows)) == len(set(highs)) == 1 and highs[0] - lows[0] < _MAX_ROWS:
                every = shape.rule.enumerated(range(lows[0], highs[0] + 1), rows) or every
        for numbers in every:
            work.put(field, compact(space.values(ints(numbers))))
            work.derive(work.blueprint.shown[field])
            yield None

    def _texts(self, field: int) -> Iterator[None]:
        work, own = self.work, self.work.format.fields[field]
        lengths = work.integers(work.restated.stand_in[field]).tolist()
        chars = own.rule.chars
        signs = [int(own.rule.signed)] * len(lengths)
        if sum(lengths) > _MAX_ROWS:
            self.complete = False
            return
        ends = np.cumsum(lengths, dtype=np.int64).tolist()
        for codes in _tuples([0] * (len(signs) + sum(lengths)), signs + [len(chars) - 1] * sum(lengths)):
            joined = "".join(chars[code] for code in codes[len(signs) :])
            texts = [
                "-" * sign + joined[end - size : end]
                for sign, size, end in zip(codes, lengths, ends, strict=False)
            ]
            work.table.columns[field] = Strings.of(texts)
            if own.scope == ROOT:
                work.frame.values[field] = texts[0]
            self.budget -= len(joined) // 100
            yield None
