"""Points from the results of tests."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from setterkit.check.records import plain_number as plain_number
from setterkit.model.format import Spec

WHOLE = 100  # the points of a problem with no subtasks


@dataclass(frozen=True)
class Outcome:
    name: str
    subtasks: tuple[str, ...]
    score: Fraction | None  # 0..1; None for a test that was not run, which earns nothing
    sample: bool = False


@dataclass(frozen=True)
class BlockScore:
    name: str
    points: Fraction
    score: Fraction
    tests: tuple[str, ...]
    failed: str | None  # the first test that lost points
    sample: bool = False


@dataclass(frozen=True)
class Score:
    total: Fraction
    maximum: Fraction
    blocks: tuple[BlockScore, ...]

    def as_json(self) -> dict[str, Any]:
        blocks = [
            {
                "name": block.name,
                "score": plain_number(block.score),
                "points": plain_number(block.points),
                "tests": list(block.tests),
                "failed": block.failed,
                "sample": block.sample,
            }
            for block in self.blocks
        ]
        return {"score": plain_number(self.total), "maximum": plain_number(self.maximum), "subtasks": blocks}


def score_tests(spec: Spec, outcomes: Sequence[Outcome]) -> Score:
    """A block earns its points times the least score of its tests, and nothing if it has no test."""
    samples = [outcome for outcome in outcomes if outcome.sample and spec.sample_points]
    blocks = [_block(sample.name, spec.sample_points, [sample], sample=True) for sample in samples]
    for subtask in spec.subtasks:
        blocks.append(
            _block(subtask.name, subtask.points, [o for o in outcomes if subtask.name in o.subtasks])
        )
    if not spec.subtasks:
        blocks.append(_block("all", max(0, WHOLE - spec.sample_points * len(samples)), outcomes))
    total, maximum = sum(block.score for block in blocks), sum(block.points for block in blocks)
    return Score(Fraction(total), Fraction(maximum), tuple(blocks))


def _block(name: str, points: int | Fraction, tests: Sequence[Outcome], sample: bool = False) -> BlockScore:
    least = min((test.score or 0 for test in tests), default=0)
    below = [test for test in tests if test.score != 1]
    failed = min(below, key=lambda test: test.score is None).name if below else None
    return BlockScore(
        name, Fraction(points), Fraction(points * least), tuple(t.name for t in tests), failed, sample
    )


def still_matters(spec: Spec, test: Outcome, done: Iterable[Outcome]) -> bool:
    """False once every block that holds the test has lost all its points."""
    if test.sample and spec.sample_points:
        return True
    lost = [outcome for outcome in done if outcome.score == 0]
    if not (spec.subtasks and test.subtasks):
        return not lost
    return not set(test.subtasks) <= {name for outcome in lost for name in outcome.subtasks}
