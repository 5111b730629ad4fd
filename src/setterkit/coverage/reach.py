"""Which bounds and edge families a set reaches.

Conditions and hooks can make a written bound impossible, and no analysis could always tell. So a gap
counts only on proof: a valid input, made for the purpose, that reaches what the set does not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from setterkit.coverage.families import CoveredFamily
from setterkit.coverage.gauges import Gauge, GaugeReading, Number, magnitude
from setterkit.coverage.survey import Survey, Target
from setterkit.model.words import expr_text, number_text

Side = Literal["lower", "upper"]
State = Literal["reached", "missed", "near", "unproven"]


@dataclass(frozen=True)
class Bound:
    """`missed`: a proof goes further than the set. `near`: only a little, and the very bound is not needed.
    `unproven`: no test reaches it, and no input was found that does better.
    """

    subject: str
    side: Side
    limit: str
    state: State
    tests: int  # that reach it
    nearest: Number | None = None  # of the tests; None for a bound that moves
    possible: Number | None = None  # of the proofs


@dataclass(frozen=True)
class Extent:
    """One limited number over the whole set. `marks` are each test's least and most, in order, once each."""

    gauge: Gauge
    marks: tuple[Number, ...]
    bounds: tuple[Bound, ...]


@dataclass(frozen=True)
class Coverage:
    subtask: str | None
    tests: int
    possible: bool  # some valid input is known to belong to it
    extents: tuple[Extent, ...]
    families: tuple[
        tuple[CoveredFamily, int], ...
    ]  # all that a test or a proof has, with the number of tests

    @property
    def bounds(self) -> list[Bound]:
        return [bound for extent in self.extents for bound in extent.bounds]

    def repeats(self, whole: Coverage) -> bool:
        """Whether this is a subtask with no rules of its own."""
        return self is not whole and (self.tests, self.extents) == (whole.tests, whole.extents)

    @property
    def doubtful(self) -> list[Bound]:
        """Upper bounds of sizes that neither a test nor a proof comes halfway to."""
        return [
            bound
            for extent in self.extents
            for bound in extent.bounds
            if extent.gauge.size and extent.gauge.ceiling is None and bound.side == "upper"
            if bound.state != "reached"
            and 2 * max(bound.nearest or 0, bound.possible or 0) < (extent.gauge.high or 0)
        ]

    @property
    def missing(self) -> list[CoveredFamily]:
        return [family for family, tests in self.families if not tests]


def coverage_of(target: Target, surveys: Sequence[Survey], proofs: Sequence[Survey] = ()) -> Coverage:
    tests, others = ([one for one in group if target.subtask in one.readings] for group in (surveys, proofs))
    extents = []
    for k, gauge in enumerate(target.gauges):
        own, known = (
            [r for one in group if (r := one.readings[target.subtask][k])] for group in (tests, others)
        )
        marks = sorted({end for reading in own for end in (reading.least, reading.most)})
        extents.append(Extent(gauge, tuple(marks), tuple(_bounds(target, gauge, own, known))))
    if any(bound.state == "missed" for extent in extents if extent.gauge.size for bound in extent.bounds):
        extents = [_without_echoes(extent) for extent in extents]
    counts = Counter(family for one in tests for family in _families(target, one))
    every = set(counts).union(*(_families(target, one) for one in others))
    families = tuple((family, counts[family]) for family in sorted(every))
    return Coverage(target.subtask, len(tests), bool(tests or others), tuple(extents), families)


def _without_echoes(extent: Extent) -> Extent:
    """Where N stays small, so does the u of `1..N`: that is one gap, not two."""
    gauge = extent.gauge
    moving = {side for side, bound in (("lower", gauge.floor), ("upper", gauge.ceiling)) if bound}
    own = (
        bound for bound in extent.bounds if gauge.size or bound.side not in moving or bound.possible is None
    )
    return replace(extent, bounds=tuple(own))


def _families(target: Target, one: Survey) -> frozenset[CoveredFamily]:
    """The input's own, and how its outermost sizes stand to this target's bounds."""
    sizes = [
        (gauge, reading)
        for gauge, reading in zip(target.gauges, one.readings[target.subtask], strict=True)
        if gauge.size and gauge.exact and gauge.scope == 0 and gauge.low != gauge.high
    ]
    if len(sizes) < 2:
        return one.families
    subject = " ".join(gauge.label for gauge, _ in sizes)
    largest = [gauge.label for gauge, r in sizes if r and gauge.high is not None and r.most >= gauge.high]
    least = [gauge.label for gauge, r in sizes if r and gauge.low is not None and r.least <= gauge.low]
    if len(largest) == len(sizes):
        return one.families | {CoveredFamily(subject, "largest together", essential=True)}
    if len(least) == len(sizes):
        return one.families | {CoveredFamily(subject, "least together")}
    if len(sizes) == 2 and largest and least:
        return one.families | {CoveredFamily(subject, f"{largest[0]} largest, {least[0]} least")}
    return one.families


def _bounds(
    target: Target, gauge: Gauge, own: list[GaugeReading], known: list[GaugeReading]
) -> Iterator[Bound]:
    sides: tuple[Side, Side] = ("lower", "upper")
    for side, limit, moving in zip(sides, (gauge.low, gauge.high), (gauge.floor, gauge.ceiling), strict=True):
        if moving is not None:
            tests, proofs = (
                sum(r.at_floor if side == "lower" else r.at_ceiling for r in g) for g in (own, known)
            )
            state: State = "reached" if tests else "missed" if proofs else "unproven"
            yield Bound(gauge.label, side, expr_text(target.format, moving), state, tests)
        if limit is None or (side == "lower" and limit == gauge.high and gauge.ceiling is None):
            continue
        bound = _fixed_bound(gauge, side, limit, own, known, moving is not None)
        if moving is None or bound.state == "missed":
            yield bound


def _fixed_bound(
    gauge: Gauge, side: Side, limit: Number, own: list[GaugeReading], known: list[GaugeReading], moves: bool
) -> Bound:
    sign = -1 if side == "lower" else 1  # so that larger is always further
    ends, proofs = ([-r.least if side == "lower" else r.most for r in group] for group in (own, known))
    nearest, possible = max(ends, default=None), max(proofs, default=None)
    tests = sum(end >= sign * limit for end in ends)
    state: State
    if tests:
        state = "reached"
    elif possible is None or (nearest is not None and possible <= nearest):
        state = "unproven"
    elif nearest is None:
        state = "missed"
    elif moves:
        # The bound of `1..N` is tested at N; here only a set that keeps to a far smaller scale is at fault.
        state = "missed" if gauge.exact and possible > 4 * magnitude(nearest) > 0 else "near"
    elif gauge.exact and possible >= sign * limit:
        state = "missed"
    else:
        state = (
            "missed" if 10 * (possible - nearest) > max(magnitude(possible), magnitude(nearest)) else "near"
        )
    nearest, possible = (None if end is None else sign * end for end in (nearest, possible))
    return Bound(gauge.label, side, number_text(limit), state, tests, nearest, possible)
