"""Blocks that overlap, as groups that do not: one depends on those inside it, and copies what else it shares.

The readers agree on little. cpfed takes a group's points, and Eolymp sums its tests'. cpfed takes only a
dependency on an earlier group, between groups that need all their tests. Eolymp orders groups by their names.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from setterkit.exchange.package import Block, Package, PackedTest


@dataclass(frozen=True)
class Group:
    subtask: str
    tests: tuple[tuple[PackedTest, Fraction], ...]  # its own, each with its points
    complete: bool  # it needs all of them; else each earns its own points
    needs: tuple[int, ...] = ()  # earlier groups

    @property
    def points(self) -> Fraction:
        return sum((points for _, points in self.tests), Fraction(0))


def groups_of(package: Package, partial: bool) -> list[Group]:
    """The samples' comes first, even if empty. A `partial` score would fail a dependency: it gets none."""
    samples = [test for test in package.tests if test.sample]
    worth = {block.tests[0].name: block.points for block in package.blocks if block.sample}
    groups = [Group("samples", tuple((t, worth.get(t.name, Fraction(0))) for t in samples), not worth)]
    covers = [_names(samples) if not (worth or partial) else set()]  # what passing each group proves
    placed = _names(samples)
    for blocks in _in_order(package):
        first = blocks[0]
        if blocks[1:]:
            groups.append(Group(first.subtask or "all", tuple((b.tests[0], b.points) for b in blocks), False))
            covers.append(set())
        else:
            whole = _names(first.tests)
            needs = tuple(at for at, inner in enumerate(covers) if inner and inner <= whole)
            shared = set().union(*(covers[at] for at in needs))
            if not first.points and whole <= placed:
                continue
            *others, last = [test for test in first.tests if test.name not in shared] or first.tests[:1]
            tests = (*((test, Fraction(0)) for test in others), (last, first.points))
            groups.append(Group(first.subtask or first.name, tests, True, needs))
            covers.append(set() if partial else whole)
        placed |= {test.name for test, _ in groups[-1].tests}
    return groups


def _names(tests: list[PackedTest] | tuple[PackedTest, ...]) -> set[str]:
    return {test.name for test in tests}


def _in_order(package: Package) -> list[list[Block]]:
    """As the description has them. The tests of a subtask that sums them stay together."""
    order = {subtask.name: at for at, subtask in enumerate(package.kit.spec.subtasks)}
    blocks = [block for block in package.blocks if not block.sample]
    blocks.sort(key=lambda block: order.get(block.subtask or "", len(order)))
    runs = groupby(blocks, lambda b: (b.subtask,) if b.points and len(b.tests) == 1 else b.name)
    return [list(run) for _, run in runs]
