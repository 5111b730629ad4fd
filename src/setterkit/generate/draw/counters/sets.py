"""A set while its rounds are drawn: it offers a member, or a value that is none, in constant time."""

from __future__ import annotations

HABITS = ("newest", "oldest", "any", "any")


class LiveSet:
    """`added` and `removed` may hold values that have changed sides since; those go when they are met."""

    def __init__(self) -> None:
        self.members: set[int] = set()
        self.added: list[int] = []
        self.removed: list[int] = []
        self.head = 0  # of `added`
        self.parts: dict[int, list[int]] = {}  # the values that an item was made of, as u and v make an edge
        self.chosen: int | None = None  # the member whose parts this round is taking

    def holds(self, item: int, *_: int) -> bool:
        return item in self.members

    def turn(self, item: int, parts: list[int]) -> None:
        self.parts.setdefault(item, parts)
        (self.removed if item in self.members else self.added).append(item)
        self.members ^= {item}

    def part(self, habit: str, luck: int, place: int | None) -> int | None:
        """A member; or with `place`, one of its parts. The first part chooses it."""
        if not place:
            self.chosen = self._member(habit, luck)
        if place is None or self.chosen is None:
            return self.chosen
        return next(iter(self.parts[self.chosen][place:]), None)

    def _member(self, habit: str, luck: int) -> int | None:
        added = self.added
        while left := len(added) - self.head:
            at = self.head + {"newest": left - 1, "oldest": 0}.get(habit, luck % left)
            if added[at] in self.members:
                return added[at]
            added[at] = added[self.head]
            if habit == "newest":
                added.pop()
            else:
                self.head += 1
        return None

    def outsider(self, low: int, high: int, luck: int) -> int | None:
        """One that has left, if there is any; in a crowded range, any."""
        removed = self.removed
        if not removed and high - low < 4 * len(self.members):
            removed += (value for value in range(low, high + 1) if value not in self.members)
        while removed:
            at = luck % len(removed)
            if removed[at] not in self.members:
                return removed[at]
            removed[at] = removed[-1]
            removed.pop()
        return None
