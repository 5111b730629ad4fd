"""Meets rules on bits, such as `a & b == 0` or `popcount(x) == k`, in all rows at once.

Each row has a distance from its rules. The bits are tried in turn, and a flip is kept where it brings the
row nearer and stays within its bounds.
"""

from __future__ import annotations

from itertools import count

import numpy as np

from setterkit.columns.chance import Bound
from setterkit.columns.groups import column, highest, lowest
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Expr
from setterkit.model.scalar import is_prime
from setterkit.model.table import Ints

_SWEEPS = 2


def flipped(work: Work, field: int, distance: Expr, numbers: Ints) -> Ints:
    space, scope = work.spaces[field], work.format.fields[field].scope
    low, high, values = (space.values(own) for own in (space.low, space.high, numbers))
    width = max(highest(high), -lowest(low)).bit_length()

    def far(values: Ints) -> Ints:
        work.put(field, values)
        return column(work.number(distance, scope), len(values))

    def turned(values: Ints, bits: Bound) -> Ints:
        others = values ^ bits
        fits = (low <= others) & (others <= high) & (space.values(space.numbers(others)) == others)
        return np.where(fits, others, values)

    now, values = far(values), values.astype(object) if width > 60 else values
    drawn = values
    # Each row goes round the bits from a place and by a stride of its own, so that the rows end unlike.
    cycle = next(filter(is_prime, count(width)))
    (start, stride), order = (
        (work.rng.integers(1, cycle - 1, len(values)) for _ in "ab"),
        work.rng.permutation(cycle),
    )
    order %= max(width, 1)
    for turn in range(_SWEEPS * cycle):
        if not now.any():
            break
        then = far(others := turned(values, 1 << order[(start + turn * stride) % cycle].astype(values.dtype)))
        values, now = np.where(then < now, others, values), np.minimum(then, now)
    # A value that lost all its bits, as `b` does from `a & b == 0` if both were drawn alike, takes others.
    bare = (values & values - 1 == 0) & (values < drawn)
    for bit in reversed(range(width if bare.any() else 0)):
        others = turned(values, 1 << bit)
        values = np.where(bare & (values < others) & (others <= drawn) & (far(others) <= now), others, values)
    return column(space.numbers(values), len(values))
