"""`permutation(p)`: n values hold `base`, `base + 1`, ... once each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.constraints.distinct.rule import Distinct
from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class Permutation(ColumnRule):
    base: int = 1
    name = "permutation"
    ordinal = False
    apart = reducible = True

    def for_values(self, least: Any) -> ColumnRule:
        return Permutation(0 if least == 0 else 1)

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        last, again = self.base + count - 1, Distinct().fault(items, count)
        for at, item in enumerate(items[: again.at] if again else items):
            if not (self.base <= item <= last and item == int(item)):
                return Breach(at, f"{shown(item)} is outside {self.base}..{last}")
        return again

    def _places(self, column: Vector) -> Ints:
        """Each value's place from 0; negative for a fraction."""
        import numpy as np

        from setterkit.columns.vector import Vector, floor_divided, magnitude, operate, wide_enough

        whole = floor_divided(column.values, column.denominator)
        whole = np.where(operate("==", Vector(whole), column).values, whole, -1)
        return wide_enough(whole, magnitude(whole) + 1) - self.base

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        import numpy as np

        from setterkit.columns.aggregates import sums

        places = self._places(columns[0])
        inside = (places >= 0) & (places < counts.repeat(counts))
        hit = np.zeros(len(places), dtype=bool)
        hit[((counts.cumsum() - counts).repeat(counts) + places)[inside].astype(np.int64)] = True
        return sums(hit, counts) == counts

    def telling_rows(self, columns: Sequence[Vector]) -> list[int]:
        places = self._places(columns[0])
        return [*Distinct().telling_rows(columns), int(((places >= 0) & (places < len(places))).argmin())]

    def consequences(self, test: Aggregate, scope: int) -> Iterator[tuple[int, Expr]]:
        last = op("+", Aggregate("len", test.within, test.parts), self.base - 1)
        for part in test.parts:
            yield part.scope, op("and", op(">=", part.args[0], self.base), op("<=", part.args[0], last))
        yield scope, Aggregate.of(Distinct(), test.within, test.parts)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        """Each value becomes its rank."""
        ranks = room.groups.position.copy()
        ranks[room.groups.order(columns[0])] = room.groups.position + self.base
        return [ranks]
