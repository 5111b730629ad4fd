"""The coarse sort of each field of a trial, read from its values.

Families are too many for a set to hold their pairs. Sorts are few: a flat array beside a spiky one is one
pair, whichever families made them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import numpy as np

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.model.format import ROOT
from setterkit.model.table import Ints, Strings
from setterkit.search.recipes.breeder import Trial
from setterkit.shrink.numbers import numbers_of

_FEWEST = 40  # rows
_SHAPES = {
    **dict.fromkeys(("path", "cycle"), "path"),
    **dict.fromkeys(("caterpillar", "broom", "deep", "dumbbell", "banded", "cycles", "lollipop"), "deep"),
    **dict.fromkeys(("star", "hub"), "wide"),
}


def _spread(values: Ints) -> str:
    ordered = np.sort(values)
    kinds, tail = 1 + np.count_nonzero(ordered[1:] != ordered[:-1]), len(values) // 12
    body, whole = int(ordered[-1 - tail]) - int(ordered[tail]), int(ordered[-1]) - int(ordered[0])
    if 20 * body < whole or not body:
        return "spiky" if int(ordered[-1]) > 20 * max(abs(int(ordered[-1 - tail])), 1) else "flat"
    if 20 * max(map(int, (ordered[len(values) // 3] - ordered[0], 10))) < whole > 1000 and kinds > 4:
        return "tiny and large"
    if np.array_equal(ordered, values) or np.array_equal(ordered[::-1], values):
        return "ordered"
    return "few" if kinds < 12 else "varied"


def sorts_of(model: Blueprint, trial: Trial) -> Iterator[Hashable]:
    table, choice = trial.drawn.table, trial.genome.choice
    nets = [net for net in model.networks.values() if not net.optional]
    for net in (net for net in nets if len(table.columns[net.first]) > _FEWEST):
        yield net.first, _SHAPES.get(choice.get((net.first, "family"), ("", 0))[0])
    ends = {end for net in nets for end in (net.first, net.second)}
    for own in table.format.fields:
        if not own.is_token or own.id in ends or not len(column := table.columns[own.id]):
            continue
        values = column.codes if isinstance(column, Strings) else numbers_of(table, own.id)
        if len(values) > _FEWEST:
            yield own.id, _spread(values)
        elif own.scope == ROOT and own.id in model.ranges and own.id not in model.sizes:
            low, high = model.ranges[own.id]
            above = int(values[0]) - low
            yield own.id, "top" if 10 * above > 9 * (high - low) else "bottom" if above < 10 else "middle"
