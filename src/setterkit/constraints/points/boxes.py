"""Which of many polygons are simple, by whole columns. `crossing` is the plain twin.

Runs of 2, 4, 8... sides get a box each, and only runs whose boxes overlap are split and compared. That takes
linear time unless many long sides lie close together. Then the boxes also get the angle round the place that
those sides point at, as in a star; and if that is no help either, it gives up early.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from setterkit.columns.aggregates import sums
from setterkit.columns.groups import Groups
from setterkit.columns.vector import Vector
from setterkit.constraints.points.plane import side_columns
from setterkit.model.table import Indices

_CROWD = 12  # overlaps for each run, past which the sweep is quicker


def simple_polygons(columns: Sequence[Vector], counts: Indices) -> Any:
    x, y, after, dx, dy = side_columns(columns, counts)
    if x.dtype == object:
        return None
    groups = Groups(counts)
    axes = [(groups.owner, groups.owner), (x, x + dx), (y, y + dy)]
    if (pairs := _overlaps(axes) or _overlaps([*axes, _wedges(groups, x, y, after)])) is None:
        return None
    onward = np.sign(dx) * np.sign(dx[after]) + np.sign(dy) * np.sign(dy[after]) > 0
    bad = (dx * dy[after] == dy * dx[after]) & ~onward
    apart = (after[pairs[0]] != pairs[1]) & (after[pairs[1]] != pairs[0])
    one, other = pairs[0][apart], pairs[1][apart]
    for _ in range(2):  # each has the other's ends on both sides of it
        first, second = (
            dx[one] * (y[end] - y[one]) - dy[one] * (x[end] - x[one]) for end in (other, after[other])
        )
        across = np.sign(first) * np.sign(second) <= 0
        one, other = other[across], one[across]
    bad[one] = True
    return (counts > 2) & (sums(bad, counts) == 0)


def _wedges(groups: Groups, x: Any, y: Any, after: Any) -> tuple[Any, Any]:
    """Angles between which each side lies, with room for rounding. Any centre is right; the best is quick."""
    a, b = (y[after] - y).astype(float), (x - x[after]).astype(float)
    c = a * x + b * y
    aa, ab, bb, ac, bc = (np.bincount(groups.owner, own) for own in (a * a, a * b, b * b, a * c, b * c))
    with np.errstate(all="ignore"):  # least squares
        centre = np.nan_to_num(np.array([ac * bb - bc * ab, bc * aa - ac * ab]) / (aa * bb - ab * ab))
    x, y = np.array([x, y]) - centre.clip(-(2**60), 2**60).astype(np.int64)[:, groups.owner]
    angle, central = np.arctan2(y, x), (x == 0) & (y == 0)
    room = np.where((np.abs(angle - angle[after]) > 3) | central | central[after], 7, 1e-12)
    return np.minimum(angle, angle[after]) - room, np.maximum(angle, angle[after]) + room


def _overlaps(axes: list[tuple[Any, Any]]) -> tuple[Any, Any] | None:
    """The pairs of rows whose ranges overlap on every axis."""
    levels = [[(np.minimum(*ends), np.maximum(*ends)) for ends in axes]]
    while (size := len(levels[-1][0][0])) > 2:
        even, odd = np.s_[::2], np.minimum(np.arange(1, size + 1, 2), size - 1)
        levels.append([(np.minimum(a[even], a[odd]), np.maximum(b[even], b[odd])) for a, b in levels[-1]])
    one = other = np.arange(0)
    for level in levels[::-1]:
        size = len(level[0][0])
        twins, one, other = np.arange(0, size - 1, 2), 2 * one, 2 * other
        last = np.minimum(other + 1, size - 1)
        one = np.concatenate((twins, one, one + 1, one, one + 1))
        other = np.concatenate((twins + 1, other, other, last, last))
        for low, high in level[::-1]:
            near = np.flatnonzero((low.take(one) <= high.take(other)) & (low.take(other) <= high.take(one)))
            one, other = one.take(near), other.take(near)
        if len(one) > _CROWD * size + 10_000:
            return None
    return one, other
