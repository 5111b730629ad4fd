"""Runs `tk-source` with an `int` whose items have no order until the program asks for it.

This is McIlroy's adversary. An item is *open* until it is compared with another open one. One of the two then
gets the lowest free rank: the one that was compared last, since that is likely to be the pivot.
"""

from __future__ import annotations

import atexit
import os
from pathlib import Path
from typing import Any


def main() -> None:
    first, count, left, *given = map(int, Path("tk-task").read_text().split())
    ranks, fixed, suspect = given or [count] * count, 0, 0

    def report() -> None:
        Path("tk-order").write_text(" ".join(map(str, (left, *ranks))))
        os._exit(0)

    def order(a: Any, b: Any) -> Any:
        nonlocal left, fixed, suspect
        if type(b) is not Item:
            return a - b
        x, y, left = a - first, b - first, left - 1
        if not left:
            report()
        if ranks[x] == ranks[y] and x != y:
            ranks[x if x == suspect else y], fixed = fixed, fixed + 1
        suspect = x if ranks[x] == count else y if ranks[y] == count else suspect
        return ranks[x] - ranks[y]

    class Item(int):
        def __new__(cls, *arguments: Any) -> Any:
            value = int(*arguments)
            return int.__new__(cls, value) if first <= value < first + count else value

        def __lt__(self, other: Any) -> Any:
            return order(self, other) < 0

        def __le__(self, other: Any) -> Any:
            return order(self, other) <= 0

        def __gt__(self, other: Any) -> Any:
            return order(self, other) > 0

        def __ge__(self, other: Any) -> Any:
            return order(self, other) >= 0

    atexit.register(report)
    exec(Path("tk-source").read_bytes(), {"__name__": "__main__", "int": Item})


if __name__ == "__main__":
    main()
