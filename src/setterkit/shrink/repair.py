"""After an edit, mends the rules that it broke. Only a best effort: the validator has the last word."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from setterkit.columns.counters import fill_counters
from setterkit.columns.evaluate import ceil_of, floor_of, holds
from setterkit.model.axes import Series, is_integer
from setterkit.model.expr import Aggregate, Const, Expr, Op, Ref, conjuncts, fields_in, walk
from setterkit.model.linear import slope
from setterkit.model.scalar import ORDERS
from setterkit.model.structure import Structure
from setterkit.model.table import Ints, Table, offsets_of
from setterkit.shrink.columns import (
    Mask,
    copy_of,
    keep_places,
    lengths_of,
    places_of,
    ranks_in_groups,
    roomy,
    sums_before,
)
from setterkit.shrink.cut import remove_rows
from setterkit.shrink.numbers import allowed, number_fields, numbers_of, with_numbers
from setterkit.shrink.strings import mend_text, text_fields

ROUNDS = 24
_FEW = 6  # up to this many rounds that break a counter's rule go one by one: the first may explain the rest
_GAPS = {"<": (None, -1), "<=": (None, 0), "==": (0, 0), ">=": (0, None), ">": (1, None)}  # of left - right


def settle(structure: Structure, table: Table) -> Table | None:
    """Cuts series to their lengths, moves values into their bounds and drops rows that cannot stay.

    Never adds a row, so it gives None where a series is too short.
    """
    for _ in range(ROUNDS):
        if any(field.role == "counter" for field in table.format.fields):
            table = copy_of(table)
            fill_counters(table)
        mended = _mend_values(structure, table)
        if mended is table:
            mended = _mend_conditions(structure, table)
        if mended is None or mended is table:
            return mended
        table = mended
    return None


def _mend_values(structure: Structure, table: Table) -> Table | None:
    fmt, start = structure.format, table
    numbers, texts = set(number_fields(fmt)), set(text_fields(fmt))
    pending = list(structure.series)
    for field in fmt.fields:
        # A series is cut before its own values are looked at, and after those that give its length.
        for series in [s for s in pending if s.field == field.id or s.scope in fmt.path(field.scope)]:
            pending.remove(series)
            if (fitted := _fit(table, series)) is None:
                return None
            table = fitted
        if field.id in texts:
            table = mend_text(table, field.id)
        elif field.id in numbers:
            rule, values = allowed(table, field.id), numbers_of(table, field.id)
            if not (good := rule.holds(values)).all():
                values = np.where(good, values, rule.nearest(values))
                if not (good := rule.holds(values)).all():
                    return table if table is not start else _without(structure, table, field.scope, ~good)
                table = with_numbers(table, field.id, values)
    return table


def _fit(table: Table, series: Series) -> Table | None:
    lengths, most = lengths_of(table, series), floor_of(table, series.most, series.owner)
    if (lengths < ceil_of(table, series.fewest, series.owner)).any():
        return None
    if (lengths <= most).all():
        return table
    return keep_places(table, series, places_of(lengths) < np.repeat(most, lengths))


def _without(structure: Structure, table: Table, scope: int, bad: Mask) -> Table | None:
    if any(field.role == "counter" for field in table.format.fields) and bad.sum() <= _FEW:
        bad = np.arange(len(bad)) == np.argmax(bad)
    smaller = remove_rows(structure, table, {scope: bad})
    return smaller if smaller.rows(scope) < table.rows(scope) else None


def _mend_conditions(structure: Structure, table: Table) -> Table | None:
    for condition in structure.format.conditions:
        for test in conjuncts(condition.test):
            if (bad := ~holds(table, test, condition.scope)).any():
                mends = (
                    _rearranged(table, test, condition.scope, bad),
                    _balanced(structure, table, test, condition.scope),
                )
                mended = next((found for mend in mends for found in mend), None)
                return mended or _without(structure, table, condition.scope, bad)
    return table


def _column_of(table: Table, expr: Expr, scope: int) -> int | None:
    """The field, if this is a function of all of one field's integers in each row of the scope."""
    if isinstance(expr, Aggregate) and expr.within == scope and len(expr.parts) == 1:
        item, *others = expr.parts[0].args
        if isinstance(item, Ref) and not others and is_integer(table.format, item.field):
            return item.field if table.format.fields[item.field].scope == expr.parts[0].scope else None
    return None


def _rearranged(table: Table, test: Expr, scope: int, bad: Mask) -> Iterator[Table]:
    """Makes a column a permutation, sorted or distinct again."""
    field = _column_of(table, test, scope)
    if field is None or not isinstance(test, Aggregate):
        return
    inner, old = test.parts[0].scope, numbers_of(table, field)
    if test.name == "permutation":
        values = ranks_in_groups(old, table.owners(inner, scope), dense=False) + test.base
    elif test.name in (*ORDERS, "distinct"):
        rule, starts = allowed(table, field), offsets_of(table.counts_within(inner, scope))
        step = int(rule.step.max()) if test.name in ("increasing", "decreasing", "distinct") else 0
        values = roomy(old, 2 * len(old) + 2).copy()
        for group in np.flatnonzero(bad):
            rows = np.arange(starts[group], starts[group + 1])
            order = rows[np.argsort(values[rows], kind="stable")]
            rise = np.arange(len(rows)).astype(values.dtype) * step
            spread = np.maximum.accumulate(values[order] - rise)
            spread = np.minimum(spread, rule.high[rows].max() - rise[-1]) + rise
            falling = test.name in ("decreasing", "nonincreasing")
            values[order if test.name == "distinct" else rows[::-1] if falling else rows] = spread
    else:
        return
    if allowed(table, field).holds(values).all() and (values != old).any():
        yield with_numbers(table, field, values)


def _balanced(structure: Structure, table: Table, test: Expr, scope: int) -> Iterator[Table]:
    """Meets a comparison by moving one value or one sum in it; down rather than up."""
    if not isinstance(test, Op) or test.name not in _GAPS:
        return
    fmt, gap = table.format, Op("-", test.args)
    units: dict[Expr, int] = {}
    for unit in walk(gap):
        if isinstance(unit, Ref) and is_integer(fmt, unit.field) and fmt.fields[unit.field].scope == scope:
            units[unit] = unit.field
        elif (
            isinstance(unit, Aggregate)
            and unit.name == "sum"
            and (field := _column_of(table, unit, scope)) is not None
        ):
            units[unit] = field
    signs = {
        unit: 1 if rate == Const(1) else -1
        for unit in units
        if (rate := slope(gap, unit)) in (Const(1), Const(-1))
    }
    if not signs:  # also where strings are compared, which have no difference
        return
    least, most = _GAPS[test.name]
    change: Ints = np.zeros(table.rows(scope), dtype=np.int64)
    if least is not None:
        change = change + np.maximum(least - floor_of(table, gap, scope), 0)
    if most is not None:
        change = change - np.maximum(ceil_of(table, gap, scope) - most, 0)
    for direction in (-1, 1):
        for unit in sorted(signs, key=lambda unit: -max(fields_in(unit))):
            field = units[unit]
            if direction > 0 and field in structure.counts:
                continue
            rule, values = allowed(table, field), numbers_of(table, field)
            counts = table.counts_within(fmt.fields[field].scope, scope)
            room = roomy(rule.high - values if direction > 0 else values - rule.low, len(values) + 8)
            wanted = np.repeat(np.maximum(change * signs[unit] * direction, 0), counts)
            moved = np.minimum(np.maximum(wanted - sums_before(room, counts), 0), room)
            if ((new := rule.nearest(values + direction * moved)) != values).any():
                yield with_numbers(table, field, new)
