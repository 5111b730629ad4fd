"""Grows a small input that the guarantees in code accept to the size of one that they do not.

A *way* says how a small input's rows and characters are repeated, and what becomes of each copy's values.
Random ways are tried at a middling size, where they are cheap, and only the good ones at the size wanted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.evaluate import bound_of
from setterkit.columns.format import format_table
from setterkit.columns.groups import Groups, column, compact, highest, lowest, plus, times
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.steps import construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Starved
from setterkit.generate.style import Style
from setterkit.model.expr import Expr, fields_in
from setterkit.model.format import ROOT, Entry, Field, Until
from setterkit.model.table import Decimals, Indices, Ints, Strings, Table, items_in, take

_DRAWS = 40  # small inputs
_WAYS = 60
_MIDDLING = 48
_FINALISTS = 3


class _Unfit(Exception):
    """This way cannot give the sizes."""


def _bound(table: Table, expr: Expr, scope: int, up: bool = False) -> Bound:
    if not fields_in(expr) <= table.columns.keys():  # a counter
        raise _Unfit
    return bound_of(table, expr, scope, up)


class _Way:
    def __init__(self, blueprint: Blueprint, small: Table, large: Table, rng: Source) -> None:
        """With the same `rng`, it makes the same choices at any size."""
        self.blueprint, self.small, self.large, self.rng = blueprint, small, large, rng
        self.table = Table(small.format)
        self.repeating = rng.choice(("tile", "tile", "stretch", "widen"))
        # For each row of a scope: the small input's row that it copies, and the number of that copy.
        self.sources: dict[int, tuple[Indices, Indices]] = {ROOT: (np.arange(1), np.arange(1))}
        self.aligned = {ROOT}  # the scopes that have the rows of the large input

    def _repeated(self, counts: Indices, firsts: Indices, had: Indices) -> tuple[Indices, Indices]:
        """Of groups with so many places, from groups that `had` so many."""
        if ((had == 0) & (counts > 0)).any():
            raise _Unfit
        groups = Groups(counts)
        at, old, new = groups.position, groups.each(had), groups.length
        if self.repeating == "tile":
            places, copies = at % old, at // old
        elif self.repeating == "stretch":
            places, copies = at * old // new, at
        else:  # one place takes all the new room, so both ends stay as they are
            wide = int(self.rng.child("wide").fraction() * 99) * old // 99
            places, copies = np.maximum(np.minimum(at, wide), at - new + old), at
        return places + groups.each(firsts), copies

    def _open(self, scope: int) -> None:
        parent, block = self.small.format.scopes[scope].parent, self.blueprint.structure.blocks[scope]
        if parent not in self.sources:
            self._open(parent)
        rows, copies = self.sources[parent]
        old = Groups(self.small.counts[scope])
        counts = old.counts[rows]
        if isinstance(block, Entry):
            self.sources[scope] = old.offsets[rows][counts > 0], copies[counts > 0]
        else:
            if not isinstance(block.count, Until):
                counts = np.maximum(column(_bound(self.table, block.count, parent), len(rows)), 0)
            elif parent in self.aligned:
                counts = self.large.counts[scope]
            if counts.sum() > 2 * self.large.rows(scope) + 999:
                raise _Unfit
            places, copies = self._repeated(counts, old.offsets[rows], old.counts[rows])
            order = np.arange(len(places))
            if self.repeating == "tile" and self.rng.child("order", parent).chance(0.5):
                order = Groups(counts).shuffle(self.rng.child("shuffle"))
            self.sources[scope] = places[order], copies[order]
        self.table.counts[scope] = counts
        if parent in self.aligned and np.array_equal(counts, self.large.counts[scope]):
            self.aligned.add(scope)

    def _column(self, field: Field) -> Any:
        blueprint, (rows, _) = self.blueprint, self.sources[field.scope]
        old, aligned = self.small.columns[field.id], field.scope in self.aligned
        # Names with one range, such as the two ends of an interval, are treated alike.
        span = blueprint.ranges.get(blueprint.restated.stand_in.get(field.id, field.id))
        fate = self.rng.child(str(span)).choice(("drawn", "kept", "moved", "moved"))
        if (
            aligned
            and field.role != "key"
            and (fate == "drawn" or field.id in (*blueprint.sizes, *blueprint.reaches))
        ):
            return self.large.columns[field.id]
        if isinstance(old, Strings) and aligned and not field.rule.words:
            new: Any = self.large.columns[field.id]
            return Strings(
                old.codes[self._repeated(new.lengths, old.offsets[rows], old.lengths[rows])[0]], new.offsets
            )
        if fate != "moved" or not field.rule.numeric or field.id in blueprint.sizes or len(rows) < 2:
            return take(old, rows)
        ranges = {
            own: blueprint.ranges.get(blueprint.restated.stand_in.get(own, own)) for own in self.small.columns
        }
        alike = [
            f for f in self.small.format.fields if f.rule.numeric and ranges.get(f.id) == span and f.scope
        ]
        values = self._moved(
            field, [f for f in alike if f.id not in blueprint.sizes], self.rng.child(str(span), "gaps")
        )
        if not isinstance(old, Decimals):
            return values
        return replace(old, scaled=values, places=np.full(len(rows), field.rule.max_places))

    def _moved(self, field: Field, alike: list[Field], rng: Source) -> Ints:
        """Each copy lies beyond the one before. Where a copy would be too wide, only its order is kept."""
        (rows, copies), rule = self.sources[field.scope], alike[0].rule
        columns: dict[int, Any] = {own.id: self.small.columns[own.id] for own in alike}
        numbers = {own: getattr(values, "scaled", values) for own, values in columns.items()}
        seen, count = np.unique(np.concatenate(list(numbers.values()))), int(copies.max()) + 1
        if not all(self.large.rows(own.scope) for own in alike):
            raise _Unfit
        low = lowest(_bound(self.large, rule.low, alike[0].scope, up=True)) * rule.unit
        high = highest(_bound(self.large, alike[-1].rule.high, alike[-1].scope)) * rule.unit
        values, width, share = (
            numbers[field.id] - seen[0],
            int(seen[-1] - seen[0]) + 1,
            (high - low + 1) // count,
        )
        if width > share:
            step = max(share // len(seen) // rng.child("step").choice((1, 2, 9, share + 1)), 1)
            values, width = times(seen.searchsorted(numbers[field.id]), step), len(seen) * step
        spare = max(share - width, 0)
        gaps = rng.integers(
            *rng.child("gap").choice(((0, 0), (0, spare), (spare // 2, spare), (spare, spare))), count
        )
        starts = Groups.one(count).before(plus(gaps, width))
        return compact(plus(plus(values[rows], starts[copies]), low))

    def grown(self) -> Table | None:
        with suppress(_Unfit):
            for field in (field for field in self.small.format.fields if field.is_token):
                if field.scope not in self.sources:
                    self._open(field.scope)
                self.table.columns[field.id] = self._column(field)
            return self.table
        return None


def enlarged(blueprint: Blueprint, small: Table, large: Table, rng: Source) -> Table | None:
    """`small` with the sizes of `large`, by the way that `rng` picks. It may break a rule."""
    return _Way(blueprint, small, large, rng).grown()


def _drawn(work: Work, style: Style, *names: int | str) -> Table | None:
    with suppress(Starved):
        return construct(Work(work.blueprint, style, work.rng.child("growth", *names)))
    return None


def grown(work: Work, large: Table, accepts: Callable[[bytes], bool]) -> Iterator[Table]:
    """Tables with the sizes of `large` that may well be valid."""
    rng, finalists = work.rng.child("growth"), 0
    middling = _drawn(work, Style(_MIDDLING, "uniform"), "middling")
    if middling is None or sum(map(items_in, large.columns.values())) < _MIDDLING // 2:
        return
    scales = ("small", "tiny", "tiny", "least")
    styles = (
        Style(scales[k * len(scales) // _DRAWS], None, rng.choice((None, "bottom"))) for k in range(_DRAWS)
    )
    tables = (_drawn(work, style, number) for number, style in enumerate(styles))
    small = [table for table in tables if table and accepts(format_table(table))]
    for number in range(_WAYS if small else 0):
        seed = small[number * len(small) // _WAYS]  # the larger first, since they are the more varied
        trial = enlarged(work.blueprint, seed, middling, rng.child(number))
        if trial and accepts(format_table(trial)):
            if table := enlarged(work.blueprint, seed, large, rng.child(number)):
                yield table
            if (finalists := finalists + 1) == _FINALISTS:
                return
