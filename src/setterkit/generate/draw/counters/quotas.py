"""Keeps the number of queries of each kind, where a counter forbids the kind that a round was to have."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.generate.analyse.algebra import Algebra
from setterkit.generate.analyse.demands import Demands
from setterkit.model.expr import Const, Position, Ref, walk
from setterkit.model.rewrite import ZERO, substitute


@dataclass
class Quota:
    spare: list[int]  # the kinds of which one more breaks no limit
    pinned: bool  # a rule fixes the kind of some round, which is most often the last
    ahead: list[int]  # for each kind, where the search for its next round goes on; so all of them cost O(n)

    def replace(self, wishes: list[int], row: int, end: int, allowed: list[int], luck: int) -> None:
        """Swaps the round's kind with the next allowed one before `end`, or else takes a spare kind."""
        end -= self.pinned
        for kind in allowed:
            at = max(self.ahead[kind], row + 1)
            while at < end and wishes[at] != kind:
                at += 1
            self.ahead[kind] = at
        if (other := min((self.ahead[kind] for kind in allowed), default=end)) < end:
            self.ahead[wishes[row]] = min(self.ahead[wishes[row]], other)
            wishes[row], wishes[other] = wishes[other], wishes[row]
        elif free := [kind for kind in allowed if kind in self.spare]:
            wishes[row] = free[luck % len(free)]


def quota_of(algebra: Algebra, demands: Demands, field: int, kinds: int) -> Quota | None:
    """None unless a rule limits how many queries of some kind there are."""

    def is_spare(kind: int) -> bool:
        items = (algebra.tidy(substitute(total.item, {Ref(field): Const(kind)})) for total in demands.totals)
        return not any(item != ZERO and algebra.sign(item) == -1 for item in items)

    spare = list(filter(is_spare, range(kinds)))
    pinned = any(isinstance(node, Position) for limit in demands.limits for node in walk(limit.unless))
    return Quota(spare, pinned, [0] * kinds) if len(spare) < kinds else None
