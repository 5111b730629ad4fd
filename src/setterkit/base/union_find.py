"""Disjoint sets of any hashable items. With path halving, n operations cost O(n log n)."""

from __future__ import annotations

from collections.abc import Hashable


class UnionFind:
    """An item that was never joined is a set of its own."""

    def __init__(self) -> None:
        self._parent: dict[Hashable, Hashable] = {}

    def find(self, item: Hashable) -> Hashable:
        """The item that stands for its set."""
        parent = self._parent
        while (above := parent.get(item, item)) != item:
            parent[item] = parent.get(above, above)
            item = parent[item]
        return item

    def join(self, a: Hashable, b: Hashable) -> bool:
        """Whether they were apart."""
        a, b = self.find(a), self.find(b)
        self._parent[a] = b
        return a != b
