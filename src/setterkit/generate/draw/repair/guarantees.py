"""Local repair for guarantees in code: where one names the round that it rejects, only that round is
drawn again.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from setterkit.columns.convert import table_of, values_of
from setterkit.columns.format import format_table
from setterkit.generate.draw.steps import construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.model.format import ROOT, Format
from setterkit.model.table import Table
from setterkit.model.values import Rejection, ShapeError, Values
from setterkit.validate.api import is_valid
from setterkit.validate.guarantees import Hooks

_BUDGET = 3_000_000  # bytes of input that the guarantees may be shown, over all the repairs of one input
_MOST = 100  # repairs of one input
_PATIENCE = 10  # repairs in a row that get no further into the file
_DONORS = 8


def _copy(value: Any) -> Any:
    if not isinstance(value, list):
        return value
    return [_copy(item) for item in value] if list in set(map(type, value)) else value[:]


def _rejected(fmt: Format, hooks: Hooks, values: Values) -> tuple[int, int] | None:
    """The outermost scope and the round that a guarantee rejects; (ROOT, 0) if it names none; None if all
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
    for own in work.restated.integers():
        if own.scope == ROOT and work.restated.kinds[own.id] != "length":
            other.put(own.id, work.integers(own.id))
    try:
        return values_of(construct(other))
    except Starved:
        return None


def mended(work: Work, table: Table, data: bytes, hooks: Hooks) -> Table | None:
    """An input that the guarantees accept. They rely on all other rules, so they see none that breaks one."""
    fmt, bare = table.format, replace(table.format, hooks=())
    values, donors = values_of(table), list[Values]()
    place, furthest, stalled = _rejected(fmt, hooks, values), (ROOT, -1), 0
    for attempt in range(min(_MOST, _BUDGET // len(data)) - 1):
        if place is None:
            break
        scope, row = place
        furthest, stalled = (place, 0) if place > furthest else (furthest, stalled + 1)
        if scope == ROOT or stalled > _PATIENCE or any(graph.scope == scope for graph in fmt.graphs):
            break
        if attempt < _DONORS and (donor := _donor(work, attempt)) is not None:
            donors.append(donor)
        labels = {field.label for field in fmt.fields if field.is_token and scope in fmt.path(field.scope)}
        rounds = len(values[min(labels)])
        donor = work.rng.choice(donors) if donors else values
        if not -rounds <= row < rounds or any(len(donor[label]) != rounds for label in labels):
            break
        if attempt >= _PATIENCE and attempt * rounds > _MOST * (furthest[1] % rounds + 1):
            break  # at this rate the repairs would run out
        taken = row if stalled < 2 else work.rng.integer(0, rounds - 1)
        changed = Values({label: _copy(old) if label in labels else old for label, old in dict.items(values)})
        for label in labels:
            changed[label][row] = donor[label][taken]
        try:
            table = table_of(fmt, changed)
        except ShapeError:
            break
        if is_valid(bare, format_table(table)):
            values, place = changed, _rejected(fmt, hooks, changed)
            if place is None:
                return table
    return None
