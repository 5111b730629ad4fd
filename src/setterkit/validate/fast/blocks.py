"""Whether a block's rows can be read a window at a time, and what a window then needs from around it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setterkit.columns.convert import column_of
from setterkit.model.expr import Expr, fields_in, walk
from setterkit.model.format import ROOT, Array, Entry, Format, Repeat, Until
from setterkit.model.scalar import Frame
from setterkit.model.table import Table, ints
from setterkit.validate.checks import Check, CheckPlan, is_fixed_range, scopes_of
from setterkit.validate.fast.chase import counting_fields
from setterkit.validate.fast.uses import spanned


@dataclass(frozen=True)
class Needs:
    scopes: list[int]  # the block's own, then those inside it
    fields: list[int]
    checks: list[tuple[Check, bool]]  # each with whether it is a fixed range
    outer_fields: set[int]  # of the scopes around it
    given: list[int]  # an output's fields that the input gives for each round
    earlier: Table  # the columns that its counts take from earlier blocks
    counting: set[int]  # the fields that decide how many lines a round has

    def surroundings(self, frame: Frame, done: int, rows: slice) -> Table:
        """A table with the current row of each scope around the block, and what is given for these rows."""
        fmt, scope = frame.format, self.scopes[0]
        table = Table(fmt, dict(self.earlier.counts), dict(self.earlier.columns), {scope: done})
        for outer in fmt.path(scope)[1:-1]:
            table.counts[outer], table.skipped[outer] = np.ones(1, dtype=np.int64), frame.positions[outer]
        for field in self.outer_fields:
            table.columns[field] = column_of(fmt.fields[field].rule, [frame.values[field]])
        for field in self.given:
            table.columns[field] = column_of(fmt.fields[field].rule, frame.columns[field][rows])
        return table


def needs_of(plan: CheckPlan, frame: Frame, block: Repeat | Array) -> Needs | None:
    """`frame` is the reader's, which has reached the block."""
    fmt, scopes = plan.format, plan.format.within(block.scope)
    fields = [field for field in fmt.fields if field.scope in scopes and field.is_token]
    given = [field for field in fmt.fields if field.scope in scopes and field.role == "given"]
    checks = [check for field in fields for check in plan.inline[field.id]]
    exprs = [check.test for check in checks]
    for scope, inner in fmt.blocks().items():
        if scope in scopes and inner is not block and not isinstance(inner, Entry):
            count = inner.count
            exprs += (count.fewest, count.most) if isinstance(count, Until) else (count,)
    outer = [fmt.fields[f] for expr in exprs for f in fields_in(expr) if fmt.fields[f].scope not in scopes]
    counting = counting_fields(fmt, block) if isinstance(block, Repeat) else set()
    beside = _earlier_scopes(fmt, block.scope, exprs)
    if counting is None or beside is None:
        return None
    if any(field.scope != block.scope or None in frame.columns[field.id] for field in given):
        return None
    if any(field.role == "given" and field.rule.fractional for field in (*outer, *given)):
        return None
    earlier = Table(
        fmt,
        {scope: np.diff(ints(frame.offsets[scope])) for scope in beside},
        {
            field.id: column_of(field.rule, frame.columns[field.id])
            for field in outer
            if field.scope in beside
        },
    )
    current = {field.id for field in outer if field.scope not in beside}
    kinds = [(check, is_fixed_range(fmt, check, scopes)) for check in checks]
    return Needs(
        sorted(scopes),
        [field.id for field in fields],
        kinds,
        current,
        [field.id for field in given],
        earlier,
        counting,
    )


def _earlier_scopes(fmt: Format, block: int, exprs: list[Expr]) -> set[int] | None:
    """Those whose columns are used, of blocks that stand right in the file and have ended.

    None if a column is used that is neither of those nor within one round of this block.
    """
    nodes, around = [node for expr in exprs for node in walk(expr)], set(fmt.path(block)[:-1])
    used = {scope for node in nodes for scope in scopes_of(fmt, node)} - fmt.within(block) - around
    beside = {step for scope in used for step in fmt.path(scope)[1:]}
    wide = [node for node in nodes if spanned(fmt, node) in around]
    ended = all(spanned(fmt, node) == ROOT and scopes_of(fmt, node) <= beside for node in wide)
    return beside if ended and not beside & around else None
