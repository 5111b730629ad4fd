"""Chooses how long stretches are read, since importing NumPy takes as long as reading 20,000 rows
without it.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from setterkit.spec.model import Array, Repeat
from setterkit.validate.reader import Reader
from setterkit.validate.shortcuts import Shortcuts

if TYPE_CHECKING:
    from setterkit.validate.batch import Batcher
    from setterkit.validate.fast_whole import FastColumns

_WORTH_NUMPY = 20_000  # rows
FEW = 40  # rows that the plain reader takes sooner than a window is set up
_SHORT = 600  # integers that Python converts in the time that a window takes to set up
_rows_read = 0  # by the plain reader, in this process; it only steers speed, so threads may race on it


class Pace:
    def __init__(self, reader: Reader, eager: bool) -> None:
        self.reader = reader
        self.eager = eager
        self.batcher: Batcher | None = None
        self.shortcuts = Shortcuts(reader)

    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        global _rows_read
        short = done == 1 and 1 < most < _SHORT and not self.eager
        if short and isinstance(block, Array) and self.shortcuts.integers(block, most):
            return most
        if self.batcher is None:
            ahead = most if isinstance(block, Array) or most < 1 << 40 else 0
            if not (
                self.eager or _rows_read + ahead > _WORTH_NUMPY or (ahead > FEW and "numpy" in sys.modules)
            ):
                taken = self.shortcuts.grid(block, most) if ahead > FEW and isinstance(block, Repeat) else 0
                _rows_read += taken or 1
                return taken
            from setterkit.validate.batch import Batcher

            self.batcher = Batcher(self.reader, self.eager)
        return self.batcher.take(block, done, most)

    def columns(self) -> FastColumns | None:
        return self.batcher.columns() if self.batcher else None
