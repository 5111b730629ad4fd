"""Counters' columns: running sums where each update adds to its counter or sets it, else round by round."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from setterkit.columns.convert import frame_on_demand
from setterkit.columns.evaluate import evaluate
from setterkit.columns.vector import compact, magnitude, wide_enough
from setterkit.model import scalar
from setterkit.model.expr import Expr, Ref, fields_in
from setterkit.model.format import Repeat, Update
from setterkit.model.linear import slope
from setterkit.model.rewrite import ONE, ZERO, substitute
from setterkit.model.table import Ints, Table, ints, offsets_of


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
    adds = slope(update.value, counter) == ONE
    return substitute(update.value, {counter: ZERO}) if adds else update.value, adds


def _by_columns(table: Table, repeat: Repeat) -> dict[int, int] | None:
    """None if a counter feeds on itself in another way, or nears the size at which it stops growing."""
    waiting, ends = dict(repeat.counters), {}
    while waiting:
        stuck = {u.counter for u in repeat.updates if waiting.keys() & fields_in(_step(u)[0])}
        if (field := next((field for field in waiting if field not in stuck), None)) is None:
            return None
        table.columns[field], after = _running(table, repeat, field, waiting.pop(field))
        if after.dtype == object and magnitude(after).bit_length() > scalar.MAX_BITS:
            return None
        ends[field] = int(after[-1]) if len(after) else 0
    return ends


def _running(table: Table, repeat: Repeat, field: int, start: Expr) -> tuple[Ints, Ints]:
    """The counter before each round, and after it."""
    steps: Ints = np.zeros(table.rows(repeat.scope), dtype=np.int64)
    sets = np.zeros(len(steps), dtype=bool)
    for update in sorted(repeat.updates, key=lambda update: update.scope):
        if update.counter == field:
            expr, adds = _step(update)
            amount = evaluate(table, expr, update.scope)
            every, values = update.scope == repeat.scope, amount.values
            rows = np.arange(len(steps)) if every else np.flatnonzero(table.counts[update.scope])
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
    heads, after = np.flatnonzero(sets), np.cumsum(steps)
    after += np.repeat(steps[heads] - after[heads], np.diff(heads, append=len(steps)))
    before = np.roll(after, 1)
    before[openers] = starts
    return compact(before), after
