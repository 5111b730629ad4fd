"""Counters' columns: running sums where every update adds to its own counter, else round by round."""

from __future__ import annotations

import numpy as np

from setterkit.spec import scalar
from setterkit.spec.expr import Expr, Op, Ref, fields_in
from setterkit.spec.model import Repeat
from setterkit.text.convert import frame_on_demand
from setterkit.text.evaluate import evaluate
from setterkit.text.table import Ints, Table, ints, offsets_of
from setterkit.text.vector import compact, magnitude, negated, wide_enough


def fill(table: Table) -> None:
    repeats = [
        block for block in table.format.blocks().values() if isinstance(block, Repeat) and block.counters
    ]
    if all(_only_adds(repeat) for repeat in repeats):
        for repeat in repeats:
            for field, start in repeat.counters:
                table.columns[field] = _running_sum(table, repeat, field, start)
        return
    frame = frame_on_demand(table)
    scalar.fill_counters(frame)
    for repeat in repeats:
        for field, _ in repeat.counters:
            table.columns[field] = ints(frame.columns[field])


def _only_adds(repeat: Repeat) -> bool:
    own = {field for field, _ in repeat.counters}
    for update in repeat.updates:
        value, counter = update.value, Ref(update.counter)
        adds = isinstance(value, Op) and value.name in ("+", "-") and value.args[0] == counter
        if not (adds and isinstance(value, Op) and not fields_in(value.args[1]) & own):
            return False
    return True


def _running_sum(table: Table, repeat: Repeat, field: int, start: Expr) -> Ints:
    steps: Ints = np.zeros(table.rows(repeat.scope), dtype=np.int64)
    for update in sorted(repeat.updates, key=lambda update: update.scope):
        if update.counter == field:
            assert isinstance(update.value, Op)
            amount = evaluate(table, update.value.args[1], update.scope)
            values = amount.values if update.value.name == "+" else negated(amount.values)
            rows = (
                np.arange(len(steps))
                if update.scope == repeat.scope
                else np.flatnonzero(table.counts[update.scope])
            )
            if amount.missing is not None:
                rows, values = rows[~amount.missing], values[~amount.missing]
            steps = steps.astype(object) if values.dtype == object else steps
            steps[rows] = values
    first = evaluate(table, start, table.format.scopes[repeat.scope].parent)
    starts = first.values if first.missing is None else np.where(first.missing, 0, first.values)
    largest = 2 * magnitude(steps) * len(steps) + magnitude(starts)
    totals = np.concatenate(([0], np.cumsum(wide_enough(steps, largest))))
    counts = table.counts[repeat.scope]
    return compact(
        totals[:-1] + np.repeat(wide_enough(starts, largest) - totals[offsets_of(counts)[:-1]], counts)
    )
