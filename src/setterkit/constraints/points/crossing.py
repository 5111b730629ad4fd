"""Whether two sides of a polygon meet, by Shamos and Hoey's sweep: the first that do are neighbours in the
order from bottom to top, some time before. O(n log n) comparisons. `boxes` is the fast twin.
"""

from __future__ import annotations

from setterkit.constraints.points.plane import Point

_Side = tuple[int, int, int, int, int]  # its lesser end, the step to the other, and its number


def first_crossing(points: list[Point]) -> list[int]:
    """The numbers of two sides that meet, if any. The points differ, and no side turns straight back."""
    n, crossed = len(points), list[_Side]()
    for at in sorted(range(n), key=points.__getitem__):
        x, y = point = points[at]
        low, high = 0, len(crossed)
        while low < high:
            middle = (low + high) >> 1
            a, b, dx, dy, _ = crossed[middle]
            if dx * (y - b) > dy * (x - a):
                low = middle + 1
            else:
                high = middle
        before, after = points[at - 1], points[at + 1 - n]
        new = [(x, y, before[0] - x, before[1] - y, (at - 1) % n)] if before > point else []
        if after > point:
            dx, dy = after[0] - x, after[1] - y
            new.insert(bool(new) and new[0][2] * dy > new[0][3] * dx, (x, y, dx, dy, at))
        crossed[low : low + 2 - len(new)] = new  # in place of those that end here
        for upper in (low, low + len(new)) if new else (low,):
            if 0 < upper < len(crossed):
                a, b, p, q, one = crossed[upper - 1]
                c, d, r, s, other = crossed[upper]
                lean, turn = p * (d - b) - q * (c - a), p * s - q * r
                if lean * (lean + turn) <= 0 and 1 < abs(one - other) < n - 1:
                    lean = r * (b - d) - s * (a - c)
                    if lean * (lean - turn) <= 0:
                        return sorted((one, other))
    return []
