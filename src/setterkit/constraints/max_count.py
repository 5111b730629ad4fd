"""`max_count(a)`: how often the commonest value occurs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


def _occurrences(values: Any, counts: Indices) -> Ints:
    import numpy as np

    from setterkit.columns.aggregates import extremes, row_keys, sums

    if len(counts) == 1 and getattr(values, "dtype", None) == np.uint8:  # one string, which needs no sorting
        blocks = (np.bincount(values[at : at + 2**16], minlength=256) for at in range(0, len(values), 2**16))
        return np.array([np.max(sum(blocks))])
    keys = np.sort(row_keys([values], counts))
    fresh = np.ones(len(keys), dtype=bool)
    fresh[1:] = keys[1:] != keys[:-1]
    return extremes("max", np.diff(np.flatnonzero(fresh), append=len(keys)), sums(fresh, counts))


@dataclass(frozen=True)
class MaxCount(ColumnRule):
    name = "max_count"
    measure = counts_copies = of_letters = True

    def value(self, items: Sequence[Any]) -> int:
        return max(Counter(items).values(), default=0)

    def peak(self, items: Sequence[Any]) -> Breach | None:
        for item, times in Counter(items).most_common(1):
            last = len(items) - 1 - items[::-1].index(item)
            return Breach(last, f"{shown(item)} occurs {'once' if times == 1 else f'{times} times'}")
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Ints:
        return _occurrences(columns[0].values, counts)

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterator[Expr]:
        if least:
            yield op("<=", least, rows)
        if most:
            yield op(">=", most, 0)
            yield op("or", op("<", rows, 1), op("<=", rows, op("*", most, sizes[0])))
        if least and most:
            yield op("<=", least, most)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        """Crowded values spill into their neighbours; then the commonest takes as many rows as it lacks."""
        import numpy as np

        from setterkit.columns.arrange import distinct
        from setterkit.columns.groups import clip, column, larger, where

        groups, values, low, high = room.groups, columns[0], room.lows[0], room.highs[0]
        ties = np.arange(groups.size) if room.stable else groups.shuffle(room.rng)
        if room.locked is not None:
            ties = ties[groups.order(~room.locked[ties] * 1)]
        if room.most is not None and (crowded := _occurrences(values, groups.counts) > room.most).any():
            run = groups.each(column(clip(room.most, 1, larger(groups.counts, 1)), groups.number))
            spread = distinct(groups, values, low, high, ties, room.adjust, run)
            values = where(groups.each(crowded), spread, values)
        if room.least is not None and np.any((have := _occurrences(values, groups.counts)) < room.least):
            rows = groups.order(values)
            ordered, back = values[rows], np.arange(groups.size) - groups.each(have - 1)
            longest = (back >= groups.start) & (ordered == ordered[back])
            common = groups.each(ordered[groups.most(np.arange(groups.size) * longest)])
            ties = ties[groups.mirror]  # the locked go last
            others = (values != common)[ties]
            taken = np.zeros(groups.size, dtype=bool)
            taken[ties] = others & (groups.before(others * 1) < groups.each(room.least - have))
            values = where(taken, common, values)
        return [values]
