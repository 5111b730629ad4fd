"""`max_letter(s)`: how many of its alphabet's first characters a string needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class MaxLetter(ColumnRule):
    chars: str = ""  # in the order written
    name = "max_letter"
    measure = textual = of_letters = True

    def for_letters(self, chars: str) -> ColumnRule:
        return replace(self, chars=chars)

    def value(self, items: Sequence[str]) -> int:
        return max(map(self.chars.find, set(items)), default=-1) + 1

    def peak(self, items: Sequence[str]) -> Breach | None:
        if not (place := self.value(items)):
            return None
        char = self.chars[place - 1]
        return Breach(items.index(char), f"{shown(char)} is letter {place} of the alphabet")

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Ints:
        import numpy as np

        from setterkit.columns.aggregates import extremes

        codes, known = columns[0].values, list(map(ord, self.chars))
        places = np.zeros(max(int(codes.max(initial=0)), *known) + 1, dtype=np.int16)
        places[known] = np.arange(len(known)) + 1
        if len(counts) > 1 or known != sorted(known):
            return extremes("max", places[codes].astype(np.int64), counts)
        return np.full(len(counts), int(places[codes.max()]) if len(codes) else 0)

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterator[Expr]:
        if least:
            yield op("<=", least, op("*", len(self.chars), op("min", rows, 1)))
        if most:
            yield op(">=", most, op("min", rows, 1))
        if least and most:
            yield op("<=", least, most)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        """Later letters wrap round to the first, so a pattern stays one. One place takes the least letter."""
        import numpy as np

        from setterkit.columns.groups import clip, column

        groups, size = room.groups, len(self.chars)
        order = np.array([self.chars.index(char) for char in room.chars])
        places = order[columns[0]]
        if room.most is not None:
            places %= groups.each(column(clip(room.most, 1, size), groups.number))
        if room.least is not None:
            least = column(clip(room.least, 1, size), groups.number) - 1
            at = groups.counts - 1 if room.stable else room.rng.integers(0, groups.counts, groups.number)
            short = (groups.most(places) < least) & (groups.counts > 0)
            places[(groups.offsets[:-1] + np.minimum(at, groups.counts - 1))[short]] = least[short]
        return [np.argsort(order)[places]]
