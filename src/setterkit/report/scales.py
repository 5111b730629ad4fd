"""Numbers placed along a track, and numbers in short words."""

from __future__ import annotations

import math
from collections.abc import Iterable

from setterkit.coverage.gauges import Number, magnitude
from setterkit.coverage.reach import Extent
from setterkit.model.words import number_text

STEPS = 400  # marks nearer than one step are drawn once, so a track's size does not grow with the set
WIDEST_LINEAR = 1000


def ticks(shares: Iterable[float]) -> str:
    """An SVG path with a tick at each share of the track."""
    return "".join(f"M{x} 3v12" for x in sorted({round(STEPS * min(max(share, 0), 1)) for share in shares}))


def ends_of(extent: Extent) -> tuple[Number, Number]:
    """The limits, or what the tests reach where there is none."""
    gauge, marks = extent.gauge, extent.marks or (0,)
    return (
        min(marks[0], 0) if gauge.low is None else gauge.low,
        marks[-1] if gauge.high is None else gauge.high,
    )


def is_logarithmic(extent: Extent) -> bool:
    low, high = ends_of(extent)
    return high - low > WIDEST_LINEAR and magnitude(low + high) < 3 * (high - low)


def extent_ticks(extent: Extent) -> str:
    low, high = ends_of(extent)
    if low == high:
        return ticks(0.5 for _ in extent.marks)
    if not is_logarithmic(extent):
        return ticks(float((mark - low) / (high - low)) for mark in extent.marks)
    start, end = _logarithm(low), _logarithm(high)
    return ticks((_logarithm(mark) - start) / (end - start) for mark in extent.marks)


def _logarithm(value: Number) -> float:
    """Defined for any sign and any size."""
    return math.log(1 + abs(int(value))) * (-1 if value < 0 else 1)


def short_number(value: Number) -> str:
    text = number_text(value)
    return (
        text if len(text) <= 21 else f"{text[:12]}…{text[-6:]}" if "…" not in text else text[:12] + text[41:]
    )


def short_size(size: int) -> str:
    unit, name = next(
        pair
        for pair in ((2**30, "GiB"), (2**20, "MiB"), (2**10, "KiB"), (1, "B"))
        if size >= pair[0] or pair[0] == 1
    )
    return f"{round(size / unit, 1 if size < 10 * unit else None):g} {name}"
