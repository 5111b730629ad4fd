"""Counters' columns: running sums where an update adds to its counter or sets it.

Only the rounds with another update, such as `h = (h * 31 + x) % m`, are taken one by one.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from setterkit.columns.convert import frame_on_demand
from setterkit.columns.evaluate import evaluate
from setterkit.columns.vector import Mask, compact, magnitude, wide_enough
from setterkit.model import scalar
from setterkit.model.expr import Const, Expr, Op, Ref, fields_in
from setterkit.model.format import Repeat, Update
from setterkit.model.linear import slope
from setterkit.model.rewrite import ONE, ZERO, substitute
from setterkit.model.table import Ints, Table, ints, offsets_of

_TOTAL = frozenset(
    ("+", "-", "*", "//", "%", "neg", "abs", "min", "max", "gcd", *scalar.BITWISE, *scalar.COMPARISONS)
)


def fill_counters(table: Table, repeats: Iterable[Repeat] | None = None) -> dict[int, int]:
    """Works out the counters' columns, of all repeats by default. Returns each one's value at the end."""
    ends: dict[int, int] = {}
    for repeat in table.format.counting() if repeats is None else repeats:
        if (found := _by_columns(table, repeat)) is None:
            found = by_rounds(table, repeat)
        ends.update(found)
    return ends


def by_rounds(table: Table, repeat: Repeat) -> dict[int, int]:
    """The same in plain Python, which is also the quicker for a few rounds."""
    frame = frame_on_demand(table)
    ends = scalar.fill_counters(frame, [repeat])
    table.columns.update((field, ints(frame.columns[field])) for field, _ in repeat.counters)
    return ends


@lru_cache(maxsize=256)
def _step(update: Update) -> tuple[Expr, bool]:
    """What an update adds, or else what it sets; and whether it adds."""
    counter = Ref(update.counter)
    if update.item:
        return Op("-", (Const(int(update.adds)), Op("in", (update.item, counter)))), True
    adds = slope(update.value, counter) == ONE
    return substitute(update.value, {counter: ZERO}) if adds else update.value, adds


def _by_columns(table: Table, repeat: Repeat) -> dict[int, int] | None:
    """None if counters feed on each other, or one nears the size at which it stops growing."""
    waiting, ends = dict(repeat.counters), {}
    while waiting:
        stuck = {
            update.counter
            for update in repeat.updates
            if waiting.keys() & fields_in(update.item or update.value) - {update.counter}
            or not (update.item or _is_arithmetic(update.value, update.counter))
        }
        if (field := next((field for field in waiting if field not in stuck), None)) is None:
            return None
        if (found := _running(table, repeat, field, waiting.pop(field))) is None:
            return None
        table.columns[field], after = found
        if after.dtype == object and magnitude(after).bit_length() > scalar.MAX_BITS:
            return None
        ends[field] = int(after[-1]) if len(after) else 0
    return ends


def _running(table: Table, repeat: Repeat, field: int, start: Expr) -> tuple[Ints, Ints] | None:
    """The counter before each round, and after it."""
    steps: Ints = np.zeros(table.rows(repeat.scope), dtype=np.int64)
    sets = np.zeros(len(steps), dtype=bool)
    ways = np.zeros(len(steps), dtype=np.int16)  # each round's place in `streams`, if it has one
    streams: list[Any] = [None]
    cell = [0]
    for update in sorted(repeat.updates, key=lambda update: update.scope):
        if update.counter == field:
            expr, adds = _step(update)
            every = update.scope == repeat.scope
            rows = np.arange(len(steps)) if every else np.flatnonzero(table.counts[update.scope])
            if not update.item and field in fields_in(expr):
                if ways[rows].any() or (stream := _stream(table, expr, field, update.scope, cell)) is None:
                    return None
                steps[rows], sets[rows], ways[rows] = 0, False, len(streams)
                streams.append(stream)
                continue
            if ways[rows].any():
                return None
            amount = evaluate(table, expr, update.scope)
            values = amount.values
            if amount.missing is not None:
                rows, values = rows[~amount.missing], values[~amount.missing]
            steps = steps.astype(object) if values.dtype == object else steps
            steps[rows], sets[rows] = values, not adds
    first = evaluate(table, start, table.format.scopes[repeat.scope].parent)
    counts = table.counts[repeat.scope]
    starts = (first.values if first.missing is None else np.where(first.missing, 0, first.values))[counts > 0]
    largest = 3 * magnitude(steps) * len(steps) + magnitude(starts)
    steps, starts = wide_enough(steps, largest), wide_enough(starts, largest)
    # A stretch of additions starts at each repeat's first round, and at each round that sets the counter.
    openers = offsets_of(counts)[:-1][counts > 0]
    steps[openers] += np.where(sets[openers], 0, starts)
    sets[openers] = True
    after = _summed(steps, sets)
    if len(turns := np.flatnonzero(ways)):
        # Each such update is given the last one's result, if its stretch has had one, plus the steps since.
        stretch = np.cumsum(sets)[turns]
        follows = np.append(False, stretch[1:] == stretch[:-1])
        gains = after[turns] - np.where(follows, np.roll(after[turns], 1), 0)
        chosen = np.array(streams, dtype=object)[ways[turns]].tolist()
        if (results := _fed(chosen, gains.tolist(), follows.tolist(), cell)) is None:
            return None
        steps = wide_enough(steps, largest + magnitude(results) * len(turns))
        steps[turns], sets[turns] = results, True
        after = _summed(steps, sets)
    before = np.roll(after, 1)
    before[openers] = starts
    return compact(before), after


def _summed(steps: Ints, sets: Mask) -> Ints:
    heads, after = np.flatnonzero(sets), np.cumsum(steps)
    after += np.repeat(steps[heads] - after[heads], np.diff(heads, append=len(steps)))
    return after


def _is_arithmetic(expr: Expr, field: int) -> bool:
    """Whether the counter stands only in operations that always have a value."""
    if field not in fields_in(expr) or isinstance(expr, Ref):
        return True
    return isinstance(expr, Op) and expr.name in _TOTAL and all(_is_arithmetic(a, field) for a in expr.args)


def _stream(table: Table, expr: Expr, field: int, scope: int, cell: list[int]) -> Iterator[Any] | None:
    """The value in each row of the scope in turn, if the counter is then in `cell`. None if one is missing.

    Nested `map`s run with no call of Python code.
    """
    if isinstance(expr, Ref) and expr.field == field:
        return map(operator.itemgetter(0), itertools.repeat(cell))
    if not isinstance(expr, Op) or field not in fields_in(expr):
        vector = evaluate(table, expr, scope)
        return iter(vector.values.tolist()) if vector.missing is None and vector.denominator == 1 else None
    args = list(filter(None, (_stream(table, arg, field, scope, cell) for arg in expr.args)))
    never_zero = {"%": operator.mod, "//": operator.floordiv} if isinstance(expr.args[-1], Const) else {}
    apply = never_zero.get(expr.name) or scalar.OPERATIONS[expr.name]
    return map(apply, *args) if len(args) == len(expr.args) else None


def _fed(streams: list[Any], gains: list[int], follows: list[bool], cell: list[int]) -> Ints | None:
    results, value, most = [], 0, scalar.MAX_BITS
    for stream, gain, follow in zip(streams, gains, follows, strict=True):
        cell[0] = value + gain if follow else gain
        value = next(stream)
        results.append(value)
        if value.bit_length() > most:
            return None
    return ints(results)
