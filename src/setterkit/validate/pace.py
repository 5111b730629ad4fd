"""Chooses how long stretches are read, since importing NumPy takes as long as reading 20,000 rows
without it.
"""

from __future__ import annotations

import re
import sys
from itertools import accumulate
from typing import TYPE_CHECKING

from setterkit.spec.expr import Position, walk
from setterkit.spec.model import Array, IntRule, Repeat
from setterkit.validate.checks import PROBLEM, Check
from setterkit.validate.reader import Reader

if TYPE_CHECKING:
    from setterkit.validate.batch import Batcher
    from setterkit.validate.fast_whole import FastColumns

_WORTH_NUMPY = 20_000  # rows
_SHORT = 600  # integers that Python converts in the time that a window takes to set up
_INTEGERS = re.compile(rb"(?: (?:0|-?[1-9][0-9]{0,99}))+")
_rows_read = 0  # by the plain reader, in this process; it only steers speed, so threads may race on it


class Pace:
    def __init__(self, reader: Reader, eager: bool) -> None:
        self.reader = reader
        self.eager = eager
        self.batcher: Batcher | None = None
        self.only_bounded: dict[int, bool] = {}

    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        global _rows_read
        if (
            done == 1
            and isinstance(block, Array)
            and 1 < most < _SHORT
            and not self.eager
            and self.short_array(block, most)
        ):
            return most
        if self.batcher is None:
            _rows_read += 1
            ahead = most if isinstance(block, Array) or most < 1 << 40 else 0
            if not (
                self.eager or _rows_read + ahead > _WORTH_NUMPY or (ahead > 40 and "numpy" in sys.modules)
            ):
                return 0
            from setterkit.validate.batch import Batcher

            self.batcher = Batcher(self.reader, self.eager)
        return self.batcher.take(block, done, most)

    def columns(self) -> FastColumns | None:
        return self.batcher.columns() if self.batcher else None

    def short_array(self, array: Array, count: int) -> bool:
        """Reads the rest of a line of integers that have nothing but fixed bounds, if it is clean."""
        reader, field = self.reader, array.fields[0]
        plan, cursor, frame = reader.plan, reader.cursor, reader.frame
        if array.scope not in self.only_bounded:
            rules = [plan.format.fields[field].rule, *(rule for _, rule in plan.narrower[field])]
            plain = len(array.fields) == 1 and all(isinstance(r, IntRule) and not r.choices for r in rules)
            self.only_bounded[array.scope] = plain and all(map(_is_fixed_range, plan.inline[field]))
        match = self.only_bounded[array.scope] and _INTEGERS.match(
            cursor.buffer, cursor.at, cursor.at + 102 * count
        )
        if not match or cursor.buffer[match.end() : match.end() + 1] != b"\n":
            return False
        tokens = match[0].split()
        if len(tokens) != count:
            return False
        values = list(map(int, tokens))
        failed: set[int] = set()
        for frame.values[field] in (min(values), max(values)):
            failed.update(check.owner for check in plan.inline[field] if check.evaluate(frame) is False)
        if PROBLEM in failed:
            return False
        for owner in failed:
            reader.members[owner] = False
        if reader.kept[field]:
            frame.columns[field] += values
            reader.places[field] += accumulate(
                (len(token) + 1 for token in tokens[:-1]), initial=cursor.offset + 1
            )
        reader.totals[array.scope] += count
        cursor.at = match.end()
        return True


def _is_fixed_range(check: Check) -> bool:
    """A value's own range, the same for each element: it then holds for all if it does for the extremes."""
    return check.code == "range" and Position(check.scope) not in walk(check.test)
