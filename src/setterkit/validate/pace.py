"""Chooses how long stretches are read, since importing NumPy takes as long as reading 20,000 rows
without it.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from setterkit.model.expr import quantifiers, rule_of
from setterkit.model.format import Array, Repeat
from setterkit.validate.plain.reader import PlainReader
from setterkit.validate.plain.shortcuts import Shortcuts

if TYPE_CHECKING:
    from setterkit.validate.fast.batch import Batcher
    from setterkit.validate.fast.whole import FastColumns

_WORTH_NUMPY = 20_000  # rows
FEW = 40  # rows that the plain reader takes sooner than a window is set up
_ROW_BYTES = 40  # of a long row, that take as long as a short one
_SHORT = 600  # integers that Python converts in the time that a window takes to set up
_SAMPLE = 300  # rows from which the rest of a file is judged
_work = 0  # in this process; it only steers speed, so threads may race on it


class Pace:
    def __init__(self, reader: PlainReader, size: int, eager: bool) -> None:
        """`size` is the file's, in bytes."""
        self.reader, self.size, self.eager = reader, size, eager
        self.batcher: Batcher | None = None
        self.shortcuts = Shortcuts(reader)
        self.work = 0  # on this file without NumPy, in rows of the plain reader
        rules = (rule_of(check.test) for check in reader.plan.later)
        extra = size * max((rule.slowness - 1 for rule in rules if rule), default=0)
        for check in reader.plan.later:  # at worst each index, like the rule's own row, runs through the file
            if depth := len(list(quantifiers(check.test))):
                extra = max(extra, (size // 2) ** (depth + bool(check.scope)))
        self.costly = extra > _WORTH_NUMPY * _ROW_BYTES  # for a rule's sake alone
        self.offset = 0  # up to which the work has been counted
        if self.costly:  # now, so that its heap serves the reading of a long string too
            self._batcher()

    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        short = done == 1 and 1 < most < _SHORT and not self.eager
        if short and isinstance(block, Array) and self.shortcuts.integers(block, most):
            self._count(most if self.reader.kept[block.fields[0]] else most // 10)
            return most
        if self.batcher is None:
            ahead = most if isinstance(block, Array) or most < 1 << 40 else 0
            if not (self.eager or self._is_worth_numpy(ahead)):
                work = 1 + min((self.reader.cursor.offset - self.offset) // _ROW_BYTES, 100)
                taken = self.shortcuts.grid(block, most) if ahead > FEW and isinstance(block, Repeat) else 0
                self._count(taken or work)
                return taken
        return self._batcher().take(block, done, most)

    def _batcher(self) -> Batcher:
        if self.batcher is None:
            from setterkit.validate.fast.batch import Batcher

            self.batcher = Batcher(self.reader, self.eager, FEW)
        return self.batcher

    def _count(self, work: int) -> None:
        global _work
        _work, self.work, self.offset = _work + work, self.work + work, self.reader.cursor.offset

    def _is_worth_numpy(self, ahead: int) -> bool:
        """`ahead` is the rows left in this block. The rest of the file is taken to be like its start."""
        if self.work > _SAMPLE:
            ahead = max(ahead, self.work * (self.size - self.offset) // max(self.offset, 1))
        return self.costly or _work + ahead > _WORTH_NUMPY or (ahead > FEW and "numpy" in sys.modules)

    def columns(self) -> FastColumns | None:
        if self.costly or self.eager:  # even where no block was long, as in a file of one string
            self._batcher().used = True
        return self.batcher.columns() if self.batcher else None
