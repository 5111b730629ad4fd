"""Mazes with one way between any two cells, as a depth-first walk digs them. Only its habit differs."""

from __future__ import annotations

from collections.abc import Callable
from itertools import permutations

from setterkit.columns.chance import Source

_ORDERS = list(permutations(range(4)))
# The order in which to try right, down, left and up, from the way it came and a random number below 240.
HABITS: dict[str, Callable[[int, int], tuple[int, ...]]] = {
    "winding": lambda way, luck: _ORDERS[luck % 24],
    "long-corridor": lambda way, luck: _ORDERS[luck] if luck < 24 else (way, *_ORDERS[luck % 24]),
    "spiral": lambda way, luck: (way, (way + 1) % 4, (way + 3) % 4),
    "snake": lambda way, luck: (0, 2, 1),
    "upright snake": lambda way, luck: (1, 3, 0),
}


def dug(rng: Source, height: int, width: int, habit: str, most: int | None = None) -> bytearray:
    """Rows of `2 * width` cells, `2 * height` of them, with 1 for an open one. The rooms are at even places,
    from the first cell; all are reached, or `most` of them.
    """
    row, rooms, orders = 2 * width, most or height * width, HABITS[habit]
    cells, steps = bytearray(2 * height * row), (1, row, -1, -row)
    # Whether a room is still to be reached, with a margin that a step off any side lands in.
    fresh, moves = (
        bytearray((b"\1" * width + b"\0") * height + bytes(width + 1)),
        (1, width + 1, -1, -width - 1),
    )
    cells[0], fresh[0], trail, way = 1, 0, [(0, 0)], 0
    for luck in rng.integers(0, 239, rooms - 1).tolist():
        order, way = orders(way, luck), -1
        while way < 0:
            room, cell = trail[-1]
            for each in order:
                if fresh[room + moves[each]]:
                    way = each
                    break
            else:
                trail.pop()
                order = _ORDERS[luck % 24]
        room, step = room + moves[way], steps[way]
        fresh[room], cells[cell + step], cells[cell + 2 * step] = 0, 1, 1
        trail.append((room, cell + 2 * step))
    return cells
