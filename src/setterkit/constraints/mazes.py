"""`connected(row, '.')` and `reachable(row, 'S', 'T', '.')`: ways through a grid, by the sides of its cells.

A grid is first sketched as a maze or a cave. Once its counts of characters are met, cells only change
places, so that the counts stay. `grid_cells` does the work on whole columns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Aggregate, Const, Expr, Op, Part
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints

Cell = tuple[int, int]


def _cells(rows: Sequence[str], chars: str) -> Iterator[Cell]:
    return ((line, place) for line, row in enumerate(rows) for place, char in enumerate(row) if char in chars)


def _unreached(rows: Sequence[str], starts: list[Cell], chars: str) -> list[bytearray]:
    """Marks the cells of these characters to which no way leads. It fills a run of a row at a time."""
    left = [bytearray(map(chars.__contains__, row)) + b"\0" for row in rows] + [bytearray()]
    while starts:
        line, place = starts.pop()
        if left[line][place]:
            first, end = left[line].rfind(0, 0, place) + 1, left[line].find(0, place)
            left[line][first:end] = bytes(end - first)
            for other in (line - 1, line + 1):
                at = first
                while (at := left[other].find(1, at, end)) >= 0:
                    starts.append((other, at))
                    at = left[other].find(0, at)
    return left


@dataclass(frozen=True)
class _Maze(ColumnRule):
    """Each argument is a set of characters. The last is the floor."""

    given: tuple[Any, ...] = ()
    textual = True
    slowness = 8
    noun = "grid"


@dataclass(frozen=True)
class OneRegion(_Maze):
    name = "connected"
    takes = ("text",)

    def fault(self, items: Sequence[str], count: int) -> Breach | None:
        (floor,) = self.given
        for first in _cells(items, floor):
            for line, row in enumerate(_unreached(items, [first], floor)):
                if (place := row.find(1)) >= 0:
                    other = f"the one in column {first[1] + 1} of"
                    message = f"no way through {shown(floor)} joins this cell to {other}"
                    return Breach(line, message, first[0], inside=place)
            break
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.constraints.grid_cells import one_region

        return one_region(columns[0], counts, self.given)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.grid_cells import in_one_region, sketch

        return [in_one_region(room, sketch(room, columns[0], self.given), self.given[0])]


@dataclass(frozen=True)
class Passage(_Maze):
    name = "reachable"
    takes = ("text", "text", "text")

    def fault(self, items: Sequence[str], count: int) -> Breach | None:
        start, goal, floor = self.given
        starts, goals = (list(_cells(items, chars)) for chars in (start, goal))
        if not starts or not goals:
            return Breach(count - 1 if count else None, f"the grid has no {shown(goal if starts else start)}")
        left = _unreached(items, starts[:], start + goal + floor)
        if not all(left[line][place] for line, place in goals):
            return None
        other = f"the {shown(start)} in column {starts[0][1] + 1} of"
        message = f"no way through {shown(floor)} leads here from {other}"
        return Breach(goals[0][0], message, starts[0][0], inside=goals[0][1])

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.constraints.grid_cells import has_passage

        return has_passage(columns[0], counts, self.given)

    def opposite(self) -> ColumnRule:
        return NoPassage()

    def consequences(self, test: Aggregate, scope: int) -> Iterator[tuple[int, Expr]]:
        for chars in test.given[:2]:
            if isinstance(chars, Const) and len(str(chars.value)) == 1:
                parts = tuple(Part(part.scope, (Op("count", (part.args[0], chars)),)) for part in test.parts)
                yield scope, op(">=", Aggregate("sum", test.within, parts), 1)

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterator[Expr]:
        start, goal = (set(chars.value) for chars in self.given[:2])
        yield op(">=", rows, 1 + start.isdisjoint(goal))

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.grid_cells import sketch, with_passage

        return [with_passage(room, sketch(room, columns[0], self.given), *self.given)]


class NoPassage(Passage):
    """A way is built, and then walled off."""

    def consequences(self, test: Aggregate, scope: int) -> Iterator[tuple[int, Expr]]:
        return iter(())

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterator[Expr]:
        return iter(())

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.grid_cells import walled_off

        return [walled_off(room, super().arranged(room, columns)[0], *self.given)]
