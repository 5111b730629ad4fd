"""What a rewritten program calls while it runs: the step counter, and the record of its decisions."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import islice, repeat
from operator import length_hint, ne
from typing import Any

from setterkit.execute.probe.records import RELATIONS, Near

_BELOW, _JUST_BELOW, _EQUAL, _JUST_ABOVE, _ABOVE, _LARGE_TIE, _NEAR_TIE, _NEGATIVE, _UNDIVIDED = (
    1 << bit for bit in range(len(RELATIONS))
)
_LARGE = 1 << 20
_MOST_BITS = 200  # of a value worth recording
_MOST_ITEMS = 40  # of a string or list worth comparing item by item


class Steps:
    """Raises StopIteration from every step after the last allowed one, so no `except` can outlast it."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._left = repeat(True, limit)
        self.step = self._left.__next__  # a C call: the cheapest counter there is

    def used(self) -> int:
        return self.limit - length_hint(self._left)

    def charge(self, steps: int) -> None:
        steps = min(steps, self.limit)
        next(islice(self._left, steps, steps), None)
        self.step()

    def times(self, a: Any, b: Any) -> Any:
        if type(a) is int:
            if type(b) is int:
                if (words := a.bit_length() >> 9) | b.bit_length() >> 9:
                    self.charge((words + 1) * math.isqrt((b.bit_length() >> 9) + 1))
            elif isinstance(b, list | str | tuple | bytes | bytearray):
                self.charge(max(0, a) * len(b) >> 4)
        elif type(b) is int and isinstance(a, list | str | tuple | bytes | bytearray):
            self.charge(max(0, b) * len(a) >> 4)
        return a * b

    def power(self, a: Any, b: Any) -> Any:
        return self.power_by(pow, a, b)

    def power_by(self, function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
        if type(a) is int and type(b) is int and b > 1 and (words := (a.bit_length() - 1) * b >> 9) > 0:
            self.charge(words * math.isqrt(words))
        return function(a, b)

    def shift(self, a: Any, b: Any) -> Any:
        if type(b) is int and b > 512:
            self.charge(b >> 9)
        return a << b

    def factor(self, value: Any) -> Any:
        if type(value) is int and (words := value.bit_length() >> 9):
            self.charge(words * math.isqrt(words))
        return value

    def sized(self, size: Any) -> Any:
        sides = size if isinstance(size, tuple | list) else (size,)
        if all(type(side) is int for side in sides):
            self.charge(max(0, math.prod(sides)) >> 3)
        return size

    def joined(self, items: Any) -> Any:
        """A sequence that grows in an endless loop costs more with each round."""
        if type(items) in (str, list, tuple) and len(items) > 2000:
            self.charge(len(items) >> (9 if type(items) is str else 5))
        return items

    def items(self, items: Any) -> Any:
        if type(items) in (list, range, set, tuple) and len(items) > 8:
            self.charge(len(items) >> 3)
        return items

    def names(self) -> dict[str, Any]:
        return {
            "_tk_step": self.step,
            "_tk_times": self.times,
            "_tk_power": self.power,
            "_tk_power_by": self.power_by,
            "_tk_shift": self.shift,
            "_tk_factor": self.factor,
            "_tk_sized": self.sized,
            "_tk_joined": self.joined,
            "_tk_items": self.items,
        }


def _distance(a: Any, b: Any) -> int:
    """In how many places two short sequences differ."""
    return sum(map(ne, a, b)) + abs(len(a) - len(b))


def _flat(value: Any) -> bool:
    if type(value) in (str, bytes):
        return len(value) <= _MOST_ITEMS
    short = type(value) in (list, tuple) and len(value) <= _MOST_ITEMS
    return short and all(type(item) in (int, str) for item in value)


class Recorder:
    def __init__(self, blocks: int, sites: int) -> None:
        self.hits = [0] * blocks
        self.masks = [0] * sites
        self.near: dict[int, Near] = {}  # for each site, the closest unequal pair
        self._left: list[Any] = [None] * sites

    def block(self, block: int) -> None:
        self.hits[block] += 1

    def left(self, site: int, value: Any) -> Any:
        self._left[site] = value
        return value

    def _note(self, site: int, gap: Any, a: Any, b: Any) -> None:
        if gap == 0:
            self.masks[site] |= _LARGE_TIE if type(a) is int and abs(a) > _LARGE else _EQUAL
            return
        self.masks[site] |= (
            (_JUST_BELOW if gap >= -1 else _BELOW) if gap < 0 else (_JUST_ABOVE if gap <= 1 else _ABOVE)
        )
        known = self.near.get(site)
        if known is None or abs(gap) < abs(known[0]):
            self.near[site] = gap, a, b

    def right(self, site: int, b: Any) -> Any:
        a = self._left[site]
        kind, other = type(a), type(b)
        if (kind is int or kind is float) and (other is int or other is float):
            if -1e60 < a < 1e60 and -1e60 < b < 1e60:
                self._note(site, gap := a - b, a, b)
                if gap and abs(gap) * 1e8 < abs(a):
                    self.masks[site] |= _NEAR_TIE
        elif kind is str and other is str and len(a) == 1 == len(b):
            self._note(site, ord(a) - ord(b), a, b)
        elif kind is other and _flat(a) and _flat(b):
            self._note(site, _distance(a, b), a[:], b[:])
        return b

    def among(self, site: int, items: Any) -> Any:
        a = self._left[site]
        if type(a) is str and type(items) is str:
            if 0 < len(a) <= len(items) <= 4 * _MOST_ITEMS and len(a) <= _MOST_ITEMS:
                windows = [items[at : at + len(a)] for at in range(len(items) - len(a) + 1)]
                self._note(site, *min((_distance(a, window), a, window) for window in windows))
        elif type(a) in (int, str) and type(items) in (list, tuple, set, dict) and len(items) <= _MOST_ITEMS:
            alike = [item for item in items if type(item) is type(a)]
            if alike and type(a) is int:
                nearest = min(alike, key=lambda item: (abs(a - item), item))
                self._note(site, a - nearest, a, nearest)
            elif alike:
                self._note(site, *min((_distance(a, item), a, item) for item in alike))
        return items

    def divisor(self, site: int, b: Any) -> Any:
        """A division is a comparison with the nearest multiple."""
        a = self._left[site]
        if type(a) is int and type(b) is int and b > 0 and a.bit_length() < _MOST_BITS:
            if 0 <= 2 * a < b:
                self.masks[site] |= _UNDIVIDED
                multiple = b
            else:
                self.masks[site] |= _NEGATIVE if a < 0 else 0
                multiple = (a + (b >> 1)) // b * b
            self._note(site, a - multiple, a, multiple)
        return b

    def root(self, site: int, a: Any) -> Any:
        """A square root is a comparison with the nearest square."""
        if type(a) is int and a >= 0 and a.bit_length() < _MOST_BITS:
            square = ((math.isqrt(4 * a) + 1) // 2) ** 2
            self._note(site, a - square, a, square)
        return a

    def names(self) -> dict[str, Any]:
        return {
            "_tk_block": self.block,
            "_tk_left": self.left,
            "_tk_right": self.right,
            "_tk_among": self.among,
            "_tk_divisor": self.divisor,
            "_tk_root": self.root,
        }
