"""The whole lines of a scanned stretch of text, by their tokens."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from setterkit.columns.scan import Scan
from setterkit.columns.vector import Mask
from setterkit.model.table import Indices


class Lines:
    """Line k has the tokens `first[k]..last[k]`; an empty line has one empty token.

    The lines stop before any that holds a control character. A number past the last line stands for it.
    """

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.last: Indices = np.flatnonzero(scan.endings != ord(" "))
        if len(odd := np.flatnonzero(scan.endings.take(self.last) != ord("\n"))):
            self.last = self.last[: odd[0]]
        self.first: Indices = np.concatenate(([0], self.last[:-1] + 1))

    def __len__(self) -> int:
        return len(self.last)

    def equal(self, text: str) -> Mask:
        return self.scan.spell(self.scan.starts.take(self.first), self.scan.ends.take(self.last), (text,))

    def start_with(self, lines: Indices, words: Sequence[str]) -> Mask:
        """Whether each line's first token is one of the words."""
        tokens = self.first.take(lines, mode="clip")
        return self.scan.spell(self.scan.starts.take(tokens), self.scan.ends.take(tokens), words)

    def guess(self, lines: Indices, at: int) -> Indices:
        """Token `at` of each line as a small integer, with nonsense where it is not. -1 is the last token."""
        scan = self.scan
        tokens = (self.first if at >= 0 else self.last).take(lines, mode="clip") + (at + (at < 0))
        ends = scan.ends.take(tokens, mode="clip")
        lengths = ends - scan.starts.take(tokens, mode="clip")
        values = np.zeros(len(tokens), dtype=np.int64)
        for k in range(min(int(lengths.max()), 7)):
            values += ((scan.bytes.take(ends - (k + 1)) & 15) * (lengths > k)).astype(np.int64) * 10**k
        return values
