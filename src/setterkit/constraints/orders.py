"""`increasing`, `nondecreasing`, `decreasing` and `nonincreasing`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, combinations_with_replacement
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op
from setterkit.model.scalar import ORDERS
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Mask, Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints

_NAMES = {(1, 0): "nondecreasing", (1, 1): "increasing", (-1, 0): "nonincreasing", (-1, 1): "decreasing"}


@dataclass(frozen=True)
class Order(ColumnRule):
    direction: int = 1
    apart: bool = False
    local = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return _NAMES[self.direction, self.apart]

    def of_string(self, text: Expr) -> Expr:
        return op(self.name, text)

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if all(steps := list(map(ORDERS[self.name], items, items[1:]))):
            return None
        at = steps.index(False) + 1
        return Breach(at, f"{shown(items[at])} follows {shown(items[at - 1])}")

    def _out_of_order(self, values: Any, starts: Any) -> Mask:
        """The rows that break the order with the row before, but for those that start a group."""
        import numpy as np

        from setterkit.columns.padded import comparable
        from setterkit.columns.vector import texts

        fixed = None if isinstance(values, np.ndarray) else comparable(values)
        values = fixed[0] if fixed else texts(values)
        wrong = np.zeros(len(values), dtype=bool)
        wrong[1:] = ~ORDERS[self.name](values[:-1], values[1:])
        wrong[starts] = False
        return wrong

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.columns.aggregates import sums

        return (
            sums(self._out_of_order(columns[0].values, (counts.cumsum() - counts)[counts > 0]), counts) == 0
        )

    def telling_rows(self, columns: Sequence[Vector]) -> Iterable[int]:
        at = int(self._out_of_order(columns[0].values, 0).argmax())
        return (at - 1, at) if at else ()

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> list[Expr]:
        return [op("<=", rows, op("*", 1, sizes[0]))] * self.apart

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.arrange import ascending

        sign, low, high = self.direction, room.lows[0], room.highs[0]
        low, high = (low, high) if sign > 0 else (-high, -low)
        adjust = room.adjust and partial(room.adjust, sign=sign)
        return [ascending(room.groups, columns[0] * sign, low, high, int(room.apart), adjust) * sign]

    def enumerated(self, values: range, count: int) -> Iterator[Sequence[int]] | None:
        choose = combinations if self.apart else combinations_with_replacement
        return choose(values, count) if self.direction > 0 else None
