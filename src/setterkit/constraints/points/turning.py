"""`points: ccw` and `cw`: which way a polygon goes round, by the sign of its area. The y axis points up."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.constraints.points.convex import Convex
from setterkit.constraints.points.plane import Figure, side_columns, too_few, twice_area
from setterkit.model.constraint import Breach
from setterkit.model.expr import Aggregate, Expr

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints

_WAYS = {1: "anticlockwise", -1: "clockwise"}


@dataclass(frozen=True)
class Turning(Figure):
    way: int
    noun = "polygon"
    apart = False

    @property
    def name(self) -> str:  # type: ignore[override]
        return "ccw" if self.way > 0 else "cw"

    @property
    def adjective(self) -> str:
        return f"in {_WAYS[self.way]} order"

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if count < 3:
            return too_few(count)
        if (area := twice_area(items)) * self.way > 0:
            return None
        return Breach(0, f"the points go round {_WAYS[-self.way]}" if area else "their signed area is 0")

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.columns.aggregates import sums

        x, y, _, dx, dy = side_columns(columns, counts)
        return sums(x * dy - y * dx, counts) * self.way > 0

    def consequences(self, test: Aggregate, scope: int) -> list[tuple[int, Expr]]:
        return Convex().consequences(test, scope)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        import numpy as np

        from setterkit.columns.vector import Vector
        from setterkit.constraints.points.polygon import Polygon

        groups, columns = room.groups, columns if room.stable else Polygon().arranged(room, columns)
        good = np.repeat(self.fast_holds(list(map(Vector, columns)), groups.counts), groups.counts)
        return [np.where(good, own, own[groups.mirror]) for own in columns]
