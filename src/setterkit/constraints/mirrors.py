"""`palindrome(s)` and `symmetric(d)`: each item equals its twin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.groups import Groups
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


class _Mirror(ColumnRule):
    def twins(self, groups: Groups) -> Indices:
        raise NotImplementedError

    def flipped(self, values: Any) -> Any:
        """The twins' values in a single group, without a number for each row."""
        raise NotImplementedError

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        import numpy as np

        from setterkit.columns.aggregates import ranks
        from setterkit.columns.groups import Groups

        values, groups = columns[0].values, Groups(counts)
        values = values if isinstance(values, np.ndarray) else ranks(values)[0]
        return ~groups.any(
            values != (self.flipped(values) if len(counts) == 1 else values[self.twins(groups)])
        )

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        import numpy as np

        from setterkit.columns.groups import at, clip, larger, plus, smaller, where

        values, twins = columns[0], self.twins(room.groups)
        low, high = (
            larger(room.lows[0], at(room.lows[0], twins)),
            smaller(room.highs[0], at(room.highs[0], twins)),
        )
        if room.stable:  # one of the two has just been edited
            return [(larger if room.upward else smaller)(values, values[twins])]
        copies = twins < np.arange(len(twins))
        if room.locked is not None:
            copies = ~room.locked & (copies | room.locked[twins])
        values = clip(where(copies, values[twins], values), low, high)
        for _ in range(8 if room.adjust else 0):  # a mean keeps the sum, but for its rounding
            assert room.adjust
            if ((moved := room.adjust(values, low, high, 0)) == values).all():
                break
            values = plus(plus(moved, moved[twins]), np.minimum(twins, twins[twins]) % 2) // 2
        return [values]


@dataclass(frozen=True)
class Palindrome(_Mirror):
    name = "palindrome"
    of_letters = halved = True

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        if items == items[::-1]:
            return None
        at = next(at for at, item in enumerate(items) if item != items[~at])
        found, wanted = shown(items[~at]), shown(items[at])
        return Breach(
            len(items) - 1 - at, f"found {found} at place {count - at}, but {wanted} at place {at + 1}"
        )

    def twins(self, groups: Groups) -> Indices:
        return groups.mirror

    def flipped(self, values: Any) -> Any:
        return values[::-1]


@dataclass(frozen=True)
class Symmetric(_Mirror):
    """Its items are the cells, row after row. That they make a square is a condition of its own."""

    name = "symmetric"
    of_matrix = True

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        side = isqrt(count)
        for row in range(side if side * side == count else 0):
            across, down = items[row * side : row * side + row], items[row : row * side : side]
            if across != down:
                at = next(at for at in range(row) if across[at] != down[at])
                here, there = f"row {row + 1}, column {at + 1}", f"row {at + 1}, column {row + 1}"
                return Breach(
                    row * side + at, f"{here} has {shown(across[at])}, but {there} has {shown(down[at])}"
                )
        return None

    def twins(self, groups: Groups) -> Indices:
        import numpy as np

        side = np.sqrt(groups.counts).round().astype(np.int64)
        width = groups.each(np.where(side * side == groups.counts, np.maximum(side, 1), 1))
        row, column = np.divmod(groups.position, width)
        return np.asarray(groups.start + column * width + row)

    def flipped(self, values: Any) -> Any:
        side = isqrt(len(values))
        return values.reshape(side, side).T.ravel() if side * side == len(values) else values
