"""One attempt at an input: the steps of its format in order, a whole column at each."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from setterkit.base.heap import prepare_heap
from setterkit.columns.groups import Groups, column, larger
from setterkit.generate.analyse.demands import Demands
from setterkit.generate.analyse.restate import Step
from setterkit.generate.draw.counters.state import draw_state
from setterkit.generate.draw.graphs import preset_graph
from setterkit.generate.draw.integers import draw_integers
from setterkit.generate.draw.repair.pairs import meet_pairs
from setterkit.generate.draw.strings import draw_texts
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Origin, Starved
from setterkit.model.format import ROOT
from setterkit.model.table import Table, select_rows

_LARGE = 10**5
_TOO_MANY = 3 * 10**8

# A field's integers, which are then repaired as drawn ones are; or its `Strings`; or None, to have it drawn.
Plant = Callable[[Work, int], Any]


def construct(work: Work, plant: Plant = lambda work, field: None) -> Table:
    """Raises `Starved` at a dead end. The table may still break a rule that only a check can see."""
    started: set[int] = set()
    for step in work.restated.steps:
        _run(work, plant, started, step, None)
    for relation in work.blueprint.relations:
        meet_pairs(work, relation)
    table = work.finished()
    for scope, (bad, _) in work.failed.items():
        table = _replace_rounds(work, table, scope, bad)
    return table


def _run(work: Work, plant: Plant, started: set[int], step: Step, demands: Demands | None) -> None:
    """As a closure it would refer to itself, and keep every input's columns until the next collection."""
    number, table = step.number, work.table
    if step.kind == "rows" and number not in table.counts:
        parent = work.format.scopes[number].parent
        counts = column(larger(work.number(work.restated.counts[number], parent), 0), work.rows(parent))
        if counts.dtype == object or counts.sum(dtype=float) > _TOO_MANY:
            raise Starved(Origin(f"tk writes fewer than {_TOO_MANY} values of one name into a test", None))
        table.counts[number] = counts
        if counts.sum() > _LARGE:
            prepare_heap()
    elif step.kind == "state" and number in work.restated.loops and number not in started:
        started.add(number)
        draw_state(work, number, partial(_run, work, plant, started))
    elif step.kind == "key":
        work.derive(number)
    elif step.kind == "text" and number not in table.columns:
        if (given := plant(work, number)) is None:
            return draw_texts(work, number, demands or work.blueprint.demands[number])
        table.columns[number] = given
        if work.format.fields[number].scope == ROOT:
            work.frame.values[number] = given.tolist()[0]
    elif step.kind == "integer" and number in table.columns:
        work.derive(work.blueprint.shown[number])
    elif step.kind == "integer":
        if (given := plant(work, number)) is not None:
            work.presets[number] = given
        elif number in work.blueprint.networks:
            preset_graph(work, work.blueprint.networks[number])
        draw_integers(work, number, demands or work.blueprint.demands[number])


def _replace_rounds(work: Work, table: Table, scope: int, bad: np.ndarray) -> Table:
    """Each bad round becomes a copy of a good one that is no larger, so that limits on sums still hold."""
    inner = sorted(table.format.within(scope))
    sizes = sum(work.groups(s, scope).counts for s in inner)
    for own, kind in work.restated.kinds.items():
        if kind == "length" and (home := work.format.fields[own].scope) in inner:
            sizes = sizes + work.groups(home, scope).sums(work.integers(own))
    sizes, good = np.asarray(sizes), np.flatnonzero(~bad)
    good = good[Groups.one(len(good)).order(sizes[good])]
    no_larger = np.maximum(np.searchsorted(sizes[good], sizes[bad], "right"), 1)
    rows = np.arange(len(bad))
    rows[bad] = good[work.rng.integers(no_larger // 2, no_larger - 1, len(no_larger))]
    return select_rows(table, scope, rows, table.counts[scope])
