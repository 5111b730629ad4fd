"""The tests that a problem lists by their content, and the tree of groups that scores them.

A package from another judge says which tests each group has, where our subtasks have rules. A listed
test is known by the hash of its input, so it keeps its groups under any name and in any set.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property


@dataclass(frozen=True)
class Listed:
    """An input is listed once for each way in which its output is checked."""

    name: str
    sha256: str
    args: tuple[str, ...] | None = None  # for the checker or the interactor, in place of its own
    answer: str | None = None  # a file in checkers/, in place of the set's answer
    as_is: bool = False  # it breaks the description, and is valid on the package's word


@dataclass(frozen=True)
class ScoreGroup:
    """One verdict and one score, from those of its items. With no '/' in its name it is a subtask."""

    name: str
    items: tuple[str | ScoreGroup, ...]  # a test's name, or a group
    scoring: str = "min"  # min, max, sum or avg of the items' scores; all: `most`, if it is accepted
    each: Fraction = Fraction(1)  # what a test of its own is worth, unless the checker gives points
    rejected: Fraction = Fraction(0)  # what a rejected one earns
    most: Fraction | None = None  # its greatest score, where its items do not tell it
    bounded: bool = False  # a checker that gives a test more than `each` has failed
    weight: Fraction = Fraction(1)  # multiplies its score
    accepts: str = "all"  # it is accepted if all of its items are, if any is, or always
    worst: bool = False  # a rejection has the worst verdict among the items, not the first
    stops: bool = False  # the items after a rejected one do not count
    requires: tuple[str, ...] = ()  # earlier groups: unless all are accepted, it is rejected and earns 0
    grader: tuple[str, ...] = ()  # a program in checkers/ and its arguments, to judge the items instead
    closed: bool = False  # as long as its subtask has no rules, that takes no other test
    digits: int | None = None  # that its score keeps after the point; a half goes up

    @cached_property
    def needs_all(self) -> bool:
        """Whether it holds only tests, and any one rejection loses all of it."""
        plain = self.scoring in ("min", "all") and self.accepts == "all" and not self.rejected
        return plain and not self.grader and all(isinstance(item, str) for item in self.items)

    def groups(self) -> Iterator[ScoreGroup]:
        """Itself, and those inside it at any depth."""
        yield self
        for item in self.items:
            yield from () if isinstance(item, str) else item.groups()

    def tests(self) -> Iterator[str]:
        return (item for group in self.groups() for item in group.items if isinstance(item, str))


@dataclass(frozen=True)
class Roster:
    tests: tuple[Listed, ...]
    root: ScoreGroup | None = None  # None: the description alone says what is scored

    @cached_property
    def by_hash(self) -> dict[str, list[Listed]]:
        found: dict[str, list[Listed]] = {}
        for test in self.tests:
            found.setdefault(test.sha256, []).append(test)
        return found

    @cached_property
    def groups(self) -> dict[str, ScoreGroup]:
        return {group.name: group for group in (self.root.groups() if self.root else ())}

    @cached_property
    def members(self) -> dict[str, frozenset[str]]:
        """The tests of each group, at any depth."""
        return {name: frozenset(group.tests()) for name, group in self.groups.items()}

    @cached_property
    def homes(self) -> dict[str, list[ScoreGroup]]:
        """The groups that have each test as an item."""
        found: dict[str, list[ScoreGroup]] = {}
        for group in self.groups.values():
            for test in (item for item in group.items if isinstance(item, str)):
                found.setdefault(test, []).append(group)
        return found
