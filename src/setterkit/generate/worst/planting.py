"""A worst case is an ordinary draw in which some columns are given, so every rule is still met or checked.

A repair may undo what was planted. So each family also tells from an input's values whether it shows the
case, and that one test serves the generator and the audit.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from typing import NamedTuple

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.columns.groups import column, highest, lowest
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.attempts import Judge
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.steps import Plant, construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.generate.style import Style
from setterkit.model.expr import fields_in
from setterkit.model.format import ROOT, Field
from setterkit.model.table import Ints, Table, offsets_of

HARM = 10**8  # steps that a case must cost its victim to be worth a test
_TRIES = 2

Make = Callable[[Work, int, int, int, int], Ints]  # for one case: the field, how many values, their bounds


class Planting(NamedTuple):
    style: Style
    plant: Plant


class Planted(NamedTuple):
    data: bytes
    table: Table
    subtasks: tuple[str, ...]


@dataclass(frozen=True)
class Family:
    name: str
    why: str

    def planting(self, blueprint: Blueprint) -> Planting | None:
        """None where the limits leave no room for the case."""
        raise NotImplementedError

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        raise NotImplementedError

    def made(self, blueprint: Blueprint, rng: Source, judge: Judge) -> Planted | None:
        found = (planting := self.planting(blueprint)) and planted(blueprint, planting, rng, judge)
        return found if found and self.shown(blueprint, found.table) else None


def planted(blueprint: Blueprint, planting: Planting, rng: Source, judge: Judge) -> Planted | None:
    for attempt in range(_TRIES):
        try:
            table = construct(Work(blueprint, planting.style, rng.child(attempt)), planting.plant)
            return Planted(data := format_table(table), table, judge(data))
        except Starved:
            continue
    return None


def case_scope(blueprint: Blueprint, scope: int) -> int:
    """The repeat of test cases that the scope lies in, or else the root."""
    return max(blueprint.structure.case_loops & {*blueprint.format.path(scope)[:-1]}, default=ROOT)


def one_case(blueprint: Blueprint, scale: str | int = "full", family: str = "uniform") -> Style:
    """As few cases as a file may have, since a victim's work grows faster than a case does."""
    counts = {
        own for loop in blueprint.structure.case_loops for own in fields_in(blueprint.restated.counts[loop])
    }
    sizes = {own: "least" if own in counts else scale for own in blueprint.free_sizes}
    return Style(scale, family, "whole", sizes | dict.fromkeys(blueprint.reaches, "full"), balanced=True)


def most_rows(blueprint: Blueprint, scope: int) -> int:
    """In one case, by the bounds of its counts alone."""
    path, counts = blueprint.format.path(scope), blueprint.restated.counts
    inner = (s for s in path[path.index(case_scope(blueprint, scope)) + 1 :])
    spans = (
        blueprint.algebra.span(counts[s])[1] for s in inner if blueprint.format.scopes[s].kind != "entry"
    )
    return min(prod(int(span or 1) for span in spans), 10**7)


def written_integers(blueprint: Blueprint) -> list[Field]:
    """Not those that the generator makes up, such as a string's length."""
    kinds, count = blueprint.restated.kinds, len(blueprint.source.fields)
    return [
        own
        for own in blueprint.restated.integers()
        if own.id < count and kinds[own.id] == "value" and own.is_token
    ]


def free_values(blueprint: Blueprint) -> list[int]:
    """The integers that are no size, no end of a range, no part of an edge and no place in a query."""
    taken = {*blueprint.sizes, *blueprint.reaches, *blueprint.intervals, *blueprint.intervals.values()}
    edges = {network.graph.scope for network in blueprint.networks.values()}
    return [
        own.id
        for own in written_integers(blueprint)
        if own.id not in taken and own.scope not in edges and not own.rule.choices
        if not (is_place(blueprint, own.id) and blueprint.format.scopes[own.scope].kind == "entry")
    ]


def is_place(blueprint: Blueprint, field: int) -> bool:
    return bool(fields_in(blueprint.rule(field).high) & {*blueprint.sizes, *blueprint.reaches})


def is_apart(blueprint: Blueprint, field: int) -> bool:
    return any(shape.rule.apart and shape.parts == ((field,),) for shape in blueprint.demands[field].shapes)


def size_fields(blueprint: Blueprint, scope: int) -> list[int]:
    """Those that count the scope's rows, or the rows that it lies in."""
    counts = [blueprint.restated.counts[each] for each in blueprint.format.path(scope)[1:]]
    return [own for own in blueprint.free_sizes if any(own in fields_in(count) for count in counts)]


def same(work: Work, field: int, value: int) -> Ints:
    return column(value, work.rows(work.format.fields[field].scope))


def in_each_case(fields: list[int], make: Make) -> Plant:
    def plant(work: Work, field: int) -> Ints | None:
        scope = work.format.fields[field].scope
        if field not in fields or not work.rows(scope):
            return None
        space = space_of(work, field, work.blueprint.demands[field])
        low, high = lowest(space.values(space.low)), highest(space.values(space.high))
        counts = work.groups(scope, case_scope(work.blueprint, scope)).counts.tolist()
        made = {count: make(work, field, count, low, high) for count in dict.fromkeys(counts) if count}
        return np.concatenate([made[count] for count in counts if count])

    return plant


def largest_case(blueprint: Blueprint, table: Table, field: int) -> Ints:
    """The field's values in the case that has the most."""
    scope, values = blueprint.format.fields[field].scope, table.columns[field]
    assert isinstance(values, np.ndarray)
    counts = table.counts_within(scope, case_scope(blueprint, scope))
    at = int(counts.argmax()) if len(counts) else 0
    return values[offsets_of(counts)[at] :][: counts.max(initial=0)]
