"""Local repair for guarantees in code: where a hook names the round that it rejects, only that round is
drawn again.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from setterkit.columns.convert import table_of, values_of
from setterkit.generate.draw.steps import construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.model.format import ROOT, Format
from setterkit.model.table import Table
from setterkit.model.values import Rejection, ShapeError, Values
from setterkit.validate.guarantees import Hooks

_BUDGET = 3_000_000  # bytes of input that the hooks may be shown, over all the repairs of one input
_MOST = 100  # repairs of one input
_PATIENCE = 10  # repairs in a row that get no further into the file
_DONORS = 8


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [_copy(item) for item in value] if list in set(map(type, value)) else value[:]


def _rejected(fmt: Format, hooks: Hooks, values: Values) -> tuple[int, int] | None:
    """The outermost scope and the round that a hook rejects; (ROOT, 0) if it names none; None if all
    are content.
    """
    for hook in fmt.hooks:
        try:
            result = hooks(hook)(Values({label: _copy(value) for label, value in dict.items(values)}))
        except Rejection as rejection:
            paths = [fmt.path(field.scope) for field in fmt.fields if field.label == rejection.name]
            if paths and len(paths[0]) > 1 and rejection.indices and fmt.scopes[paths[0][1]].kind != "entry":
                return paths[0][1], rejection.indices[0]
            return ROOT, 0
        except AssertionError:
            return ROOT, 0
        if isinstance(result, str) or not (result is None or result):
            return ROOT, 0
    return None


def _donor(work: Work, number: int) -> Values | None:
    """Another input with the same single values."""
    style = replace(work.style, family=None, window=None, families={})
    other = Work(work.blueprint, style, work.rng.child("donor", number))
    for own in work.lowered.integers():
        if own.scope == ROOT and work.lowered.kinds[own.id] != "length":
            other.put(own.id, work.integers(own.id))
    try:
        return values_of(construct(other))
    except Starved:
        return None


def mended(work: Work, table: Table, size: int, hooks: Hooks) -> Table | None:
    """An input that the hooks accept. It may break another rule, so the caller checks it."""
    fmt, values = table.format, values_of(table)
    donors: list[Values] = []
    furthest, stalled = (ROOT, -1), 0
    for attempt in range(min(_MOST, _BUDGET // size)):
        if (place := _rejected(fmt, hooks, values)) is None:
            try:
                return table_of(fmt, values) if attempt else None
            except ShapeError:
                return None
        scope, row = place
        furthest, stalled = (place, 0) if place > furthest else (furthest, stalled + 1)
        if scope == ROOT or stalled > _PATIENCE or any(graph.scope == scope for graph in fmt.graphs):
            return None
        if attempt < _DONORS and (donor := _donor(work, attempt)) is not None:
            donors.append(donor)
        labels = {
            field.label: None for field in fmt.fields if field.is_token and scope in fmt.path(field.scope)
        }
        rounds = len(values[next(iter(labels))])
        donor = work.rng.choice(donors) if donors else values
        if not -rounds <= row < rounds or any(len(donor[label]) != rounds for label in labels):
            return None
        if attempt >= _PATIENCE and attempt * rounds > _MOST * (furthest[1] % rounds + 1):
            return None  # at this rate the repairs would run out
        taken = row if stalled < 2 else work.rng.integer(0, rounds - 1)
        for label in labels:
            values[label][row] = donor[label][taken]
    return None
