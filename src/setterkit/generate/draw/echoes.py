"""Values that repeat an earlier one of the input, as a query names a key that was put in before.

Chance seldom does that where the range is wide, and a search that never finds its key ends early.
"""

from __future__ import annotations

import numpy as np

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.work import Work
from setterkit.model.expr import fields_in
from setterkit.model.format import ROOT, Field
from setterkit.model.table import Table, join, take

ECHOES = {"earlier": 1 << 40, "latest": 2}  # among how many rows before it a value is sought


def sources_of(blueprint: Blueprint, field: int) -> list[Field]:
    """The fields that it may repeat, itself included. None if that would break a rule that names it."""
    fmt = blueprint.source
    if field >= len(fmt.fields) or field in (*blueprint.sizes, *blueprint.structure.ends):
        return []
    own = fmt.fields[field]
    bounds = (bound for other in fmt.fields for bound in (other.rule.low, other.rule.high))
    named = any(field in fields_in(bound) for bound in bounds) or blueprint.demands[field].shapes
    if own.scope == ROOT or own.role != "value" or own.rule.words or named:
        return []
    alike = (other for other in fmt.fields if other.role == "value" and other.rule == own.rule)
    return [other for other in alike if other.scope != ROOT and _is_before(blueprint, other, own)]


def _is_before(blueprint: Blueprint, other: Field, own: Field) -> bool:
    fmt = blueprint.source
    shared = {*fmt.path(other.scope)} & {*fmt.path(own.scope)}
    return other.id <= own.id or bool(shared - {ROOT, *blueprint.structure.case_loops})


def echoed(work: Work, table: Table) -> Table:
    """Most values of each field with such a look come from earlier rows of the same case."""
    fmt, blueprint = table.format, work.blueprint
    for field, look in work.style.looks.items():
        if not look.echo:
            continue
        rng, own, sources = work.rng.child("echo", field), fmt.fields[field], sources_of(blueprint, field)
        other = rng.choice([each for each in sources if each is not own] * 3 + [own])
        repeats = rng.chances(rng.choice((0.5, 0.9)), table.rows(own.scope))
        lent = np.flatnonzero(~repeats) if other is own else np.arange(table.rows(other.scope))
        meeting = max({*fmt.path(own.scope)} & {*fmt.path(other.scope)})
        case = max(blueprint.structure.case_loops & {*fmt.path(meeting)}, default=ROOT)
        first = table.owners(other.scope, case)[lent].searchsorted(table.owners(own.scope, case))
        side = "right" if other.id < field and other.scope != own.scope else "left"
        end = table.owners(other.scope, meeting)[lent].searchsorted(table.owners(own.scope, meeting), side)  # type: ignore[call-overload]
        rows, repeats = np.arange(len(repeats)), repeats & (first < end)
        first, end = first[repeats], end[repeats]
        picks = rng.integers(np.maximum(first, end - ECHOES[look.echo]), end - 1, len(end))
        rows[repeats] = len(rows) + lent[picks]
        column = take(join([table.columns[field], table.columns[other.id]]), rows)
        table = Table(fmt, table.counts, {**table.columns, field: column})
        work.notes[field] = f"repeats the {look.echo} values of {other.name}"
    return table
