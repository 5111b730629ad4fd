"""A recipe under breeding: a choice of options, perhaps a small input to repeat, and perhaps one flaw.

No part names a size, so the same genome is drawn on a scale model and at the limits.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import Drawn, Judge
from setterkit.generate.draw.repair.growth import enlarged
from setterkit.generate.options import Choice
from setterkit.generate.records import Origin, Starved
from setterkit.model.format import Format
from setterkit.model.table import Table
from setterkit.shrink.numbers import numbers_of, with_numbers
from setterkit.shrink.strings import alphabet, char_ranks, with_char_ranks

_PLACES = {"last": 4, "first": 1, "middle": 1, "late": 1}
_CHANGES = {"raised": 2, "lowered": 2, "swapped": 2, "copied": 1, "replaced": 1, "replaced throughout": 1.5}
_UNFIT = Origin("the recipe", None)


class Defect(NamedTuple):
    """One value, or one character, is changed."""

    field: int
    place: str
    change: str


@dataclass(frozen=True, eq=False)
class Genome:
    choice: Choice
    scale: str | int
    name: int  # seeds its draws
    pattern: Table | None = None  # a small input, whose rows are repeated up to the sizes that are drawn
    flaw: Defect | None = None


def some_flaw(fmt: Format, rng: Source) -> Defect | None:
    sizes = blueprint_of(fmt).structure.counts
    fields = [f.id for f in fmt.fields if f.role == "value" and not f.rule.words and f.id not in sizes]
    return Defect(rng.choice(fields), rng.weighted(_PLACES), rng.weighted(_CHANGES)) if fields else None


def grown(fmt: Format, drawn: Drawn, pattern: Table, rng: Source, judge: Judge) -> Drawn:
    if not (table := enlarged(blueprint_of(fmt), pattern, drawn.table, rng)):
        raise Starved(_UNFIT)
    return _as(drawn, table, "a small input, repeated", judge)


def flawed(drawn: Drawn, flaw: Defect, rng: Source, judge: Judge) -> Drawn:
    table, own = drawn.table, drawn.table.format.fields[flaw.field]
    values = (numbers_of if own.rule.numeric else char_ranks)(table, own.id).copy()
    if (last := len(values) - 1) < 0:
        raise Starved(_UNFIT)
    at = {"first": 0, "middle": last // 2, "late": last - last // 16, "last": last}[flaw.place]
    unlike = np.flatnonzero(values != values[at])
    if flaw.change in ("raised", "lowered"):
        values[at] += 1 if flaw.change == "raised" else -1
    elif not len(unlike):
        raise Starved(_UNFIT)
    elif flaw.change.startswith("replaced"):
        values[at if flaw.change == "replaced" else values == values[at]] = values[
            unlike[int(rng.fraction() * len(unlike))]
        ]
    else:  # with the nearest value that differs
        near = unlike[abs(unlike - at).argmin()]
        values[at], values[near] = values[near], values[at if flaw.change == "swapped" else near]
    if own.rule.numeric:
        table = with_numbers(table, own.id, values)
    else:
        places = np.flatnonzero(values != char_ranks(table, own.id))
        table = with_char_ranks(table, own.id, places, values[places] % len(alphabet(table.format, own.id)))
    what = f"{'value' if own.rule.numeric else 'character'} of {own.name}"
    return _as(drawn, table, f"{drawn.why}; then a {flaw.place} {what} is {flaw.change}", judge)


def _as(drawn: Drawn, table: Table, why: str, judge: Judge) -> Drawn:
    return replace(drawn, data=(data := format_table(table)), table=table, subtasks=judge(data), why=why)
