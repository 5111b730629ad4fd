"""Cylinders that do not touch: random ones nearly always do."""

from fractions import Fraction

from setterkit import Random

UNIT = 10**8


def in_cells(rng: Random, n: int | None = None) -> dict[str, object]:
    """Each cylinder lies inside its own cell of a grid."""
    n = n or rng.integer(2, 100)
    side = rng.integer(10, 40)
    half = 1000 * UNIT // side
    x, y, r = [], [], []
    for cell in rng.sample(range(side * side), n):
        radius = rng.integer(1, half - UNIT // 100)
        slack = half - UNIT // 100 - radius
        for axis, place in zip((x, y), divmod(cell, side), strict=True):
            axis.append(Fraction((2 * place + 1 - side) * half + rng.integer(-slack, slack), UNIT))
        r.append(Fraction(radius, UNIT))
    return {"x": x, "y": y, "r": r}
