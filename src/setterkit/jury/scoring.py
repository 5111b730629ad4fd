"""Points from the results of tests.

Every problem is scored as a tree of groups. Subtasks make a flat one: a sum of blocks that each earn
their least test. An imported package brings a tree of its own, in the problem's roster.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from statistics import mean
from typing import Any, NamedTuple

from setterkit.base.errors import JuryError, UsageError
from setterkit.check.records import plain_number
from setterkit.model.format import Spec, Subtask
from setterkit.model.roster import ScoreGroup

WHOLE = 100  # the points of a problem with no subtasks

_NONE = Fraction(0)
_WORST_FIRST = ("FAIL", "CE", "RE", "MLE", "TLE", "OLE", "WA", "PE")
_ROUNDING = Fraction(1, 10**4)  # a checker prints its points with few places
_SCORINGS: dict[str, Callable[[list[Fraction]], Any]] = {"min": min, "max": max, "sum": sum, "avg": mean}


@dataclass(frozen=True)
class Outcome:
    name: str
    subtasks: tuple[str, ...]
    score: Fraction | None  # 0..1; None for a test that was not run, which earns nothing
    sample: bool = False
    listed: str | None = None  # its name in the roster
    verdict: str = ""  # by default AC for the full score, and WA for less
    points: Fraction | None = None  # a checker's own number, which is a listed test's score
    parts: tuple[tuple[str, str, Fraction], ...] = ()  # subtask, verdict and score, where they differ by it

    def within(self, subtask: str) -> Outcome:
        own = (replace(self, verdict=part[1], score=part[2]) for part in self.parts if part[0] == subtask)
        return next(own, self)


class Mark(NamedTuple):
    verdict: str
    score: Fraction


Grader = Callable[[Sequence[str], Sequence[Mark]], Mark]  # runs a group's `grader` on its items' marks


@dataclass(frozen=True)
class BlockScore:
    name: str
    points: Fraction
    score: Fraction
    tests: tuple[str, ...]
    failed: str | None  # the first test that lost points
    sample: bool = False
    subtask: str | None = None  # of a flat block: the one that it is, or is a part of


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


class _Tree:
    """The groups of a problem over one set of tests. A test that is not listed has the key `/NAME`."""

    def __init__(self, spec: Spec, outcomes: Sequence[Outcome]) -> None:
        self.tests: dict[str, Outcome] = {}
        listed = spec.roster.groups if spec.roster else {}
        for test in outcomes:
            first = listed and test.listed and test.listed not in self.tests
            self.tests[test.listed if first and test.listed else f"/{test.name}"] = test
        samples = [key for key, test in self.tests.items() if test.sample and spec.sample_points]
        self.blocks = {f"sample/{key}": _block(f"sample/{key}", [key], spec.sample_points) for key in samples}
        self.blocks.update((s.name, self._subtask(s, listed.get(s.name))) for s in spec.subtasks)
        if not spec.subtasks:
            rest = max(0, WHOLE - spec.sample_points * len(samples))
            self.blocks["all"] = _block("all", self.tests, rest, spec.scoring)
        items = [block for name, block in self.blocks.items() if name not in listed]
        if spec.roster and spec.roster.root:
            items.append(self._grafted(spec.roster.root))
        self.root = ScoreGroup("//", tuple(items), "sum", digits=spec.digits)

    def _subtask(self, subtask: Subtask, listed: ScoreGroup | None) -> ScoreGroup:
        """Its listed tests earn what their group says, scaled to its points. Others only lower that."""
        keys = [key for key, test in self.tests.items() if subtask.name in test.subtasks]
        if listed is None or not keys or subtask.scoring == "sum":
            return _block(subtask.name, keys, subtask.points, subtask.scoring, subtask.digits)
        scale = subtask.points / most if (most := most_of(listed)) else 1
        inner = replace(listed, name=f"{listed.name}/", weight=listed.weight * scale)
        items: list[str | ScoreGroup] = [inner, *(key for key in keys if key[0] == "/")]
        return _block(subtask.name, items, subtask.points, "min", subtask.digits)

    def _grafted(self, group: ScoreGroup) -> ScoreGroup:
        items = (item if isinstance(item, str) else self._grafted(item) for item in group.items)
        return self.blocks.get(group.name) or replace(group, items=tuple(items))

    def names(self, keys: Iterable[str]) -> tuple[str, ...]:
        wanted = set(keys)
        return tuple(test.name for key, test in self.tests.items() if key in wanted)


def _block(
    name: str,
    items: Iterable[str | ScoreGroup],
    points: int | Fraction,
    scoring: str = "min",
    digits: int | None = None,
) -> ScoreGroup:
    how = "avg" if scoring == "sum" else "min"
    return ScoreGroup(name, tuple(items), how, Fraction(points), most=Fraction(points), digits=digits)


def _rounded(score: Fraction, digits: int | None) -> Fraction:
    return score if digits is None else Fraction((2 * score * 10**digits + 1) // 2, 10**digits)


def most_of(group: ScoreGroup) -> Fraction:
    if group.most is not None:
        return group.most * group.weight
    mosts = [group.each if isinstance(item, str) else most_of(item) for item in group.items]
    return Fraction(_SCORINGS.get(group.scoring, min)(mosts or [_NONE])) * group.weight


def score_tests(spec: Spec, outcomes: Sequence[Outcome], grader: Grader | None = None) -> Score:
    """A group with no test earns nothing. `listed.score` brings the grader that a roster may need."""
    tree, marks = _Tree(spec, outcomes), dict[str, Mark]()

    def mark(group: ScoreGroup) -> Mark:
        if any(name not in marks or marks[name].verdict != "AC" for name in group.requires):
            return Mark("WA", _NONE)
        parts: list[Mark] = []
        for item in group.items:
            if isinstance(item, ScoreGroup):
                parts.append(mark(item))
            elif item in tree.tests:
                test = tree.tests[item].within(group.name.rstrip("/"))
                parts.append(_test_mark(group, test, listed=item[0] != "/"))
            if group.stops and parts and parts[-1].verdict != "AC":
                break
        verdict, score = _combined(group, parts, grader) if parts else ("AC", _NONE)
        marks[group.name] = Mark(verdict, _rounded(score * group.weight, group.digits))
        return marks[group.name]

    # A program that did not compile gets nothing, whatever a rejected test is worth.
    total, blocks = mark(tree.root).score if any(t.score is not None for t in outcomes) else _NONE, []
    for name, group in tree.blocks.items():
        keys, sample = set(group.tests()), "/" in name
        below = [t for key, t in tree.tests.items() if key in keys and t.within(name).score != 1]
        failed = min(below, key=lambda test: test.score is None).name if below else None
        names, score = tree.names(keys), marks[name].score if name in marks else _NONE
        blocks.append(BlockScore(names[0] if sample else name, most_of(group), score, names, failed, sample))
    return Score(total, most_of(tree.root), tuple(blocks))


def _test_mark(group: ScoreGroup, test: Outcome, listed: bool) -> Mark:
    verdict = test.verdict or ("AC" if test.score == 1 else "WA")
    if listed and verdict == "AC" and test.points is not None:
        if group.bounded and (group.scoring == "all" or not 0 <= test.points <= group.each + _ROUNDING):
            worth = "no points of its own" if group.scoring == "all" else plain_number(group.each)
            said = f"the checker gave {plain_number(test.points)} points on the test {test.name}"
            raise JuryError(f"{said}, which is worth {worth} in the group '{group.name.rstrip('/')}'")
        return Mark(verdict, test.points)
    return Mark(verdict, group.each * (test.score or 0) if test.score or verdict == "AC" else group.rejected)


def _combined(group: ScoreGroup, parts: list[Mark], grader: Grader | None) -> Mark:
    failures = [part.verdict for part in parts if part.verdict != "AC"]
    if group.grader:
        assert grader is not None
        return Mark("FAIL", _NONE) if "FAIL" in failures else grader(group.grader, parts)
    if not failures or group.accepts == "always" or (group.accepts == "any" and len(failures) < len(parts)):
        verdict = "AC"
    else:
        verdict = next((one for one in _WORST_FIRST if group.worst and one in failures), failures[0])
    if group.scoring == "all":
        return Mark(verdict, (group.most or _NONE) if verdict == "AC" else _NONE)
    return Mark(verdict, Fraction(_SCORINGS[group.scoring]([part.score for part in parts])))


def still_matters(spec: Spec, test: Outcome, done: Iterable[Outcome]) -> bool:
    """False once every block that holds the test has lost all its points."""
    summed = (
        [s.scoring for s in spec.subtasks if s.name in test.subtasks] if spec.subtasks else [spec.scoring]
    )
    if (test.sample and spec.sample_points) or "sum" in summed:
        return True
    lost = [
        outcome
        for outcome in done
        if outcome.score == 0 and outcome.verdict != "AC" and not any(part[2] for part in outcome.parts)
    ]
    if not (spec.subtasks and (homes := _homes(spec, test))):
        return not lost
    return not homes <= {name for outcome in lost for name in _homes(spec, outcome)}


def _homes(spec: Spec, test: Outcome) -> set[str]:
    """The blocks that hold it. Where one rejection does not settle a group, each test is a block."""
    if not (spec.roster and test.listed and (groups := spec.roster.homes.get(test.listed))):
        return set(test.subtasks)
    own = {f"{group.name}/{'' if group.needs_all else test.listed}" for group in groups}
    return own | set(test.subtasks).difference(spec.roster.groups)


def flat_blocks(spec: Spec, outcomes: Sequence[Outcome]) -> list[BlockScore]:
    """The same scoring as a sum of blocks that each earn their least test, which every judge can follow.

    Rounding is left out. A subtask that sums its tests becomes the blocks NAME-1, NAME-2 and so on.
    """
    tree = _Tree(spec, outcomes)
    groups = {group.name: group for group in tree.root.groups()}

    def needed(group: ScoreGroup) -> set[str]:
        """The tests that must pass for the group to be accepted."""
        if any(inner.accepts != "all" or inner.grader for inner in group.groups()):
            raise _not_flat(group)
        required = (groups[name] for inner in group.groups() for name in inner.requires if name in groups)
        return set(group.tests()).union(*map(needed, required))

    def flat(
        group: ScoreGroup, label: str, scale: Fraction, more: set[str], home: str | None
    ) -> Iterator[_Flat]:
        home = home if "/" in group.name else group.name
        label = label if "/" in group.name and group.name not in tree.blocks else group.name
        more = more.union(*(needed(groups[name]) for name in group.requires if name in groups))
        inner = [item for item in group.items if isinstance(item, ScoreGroup)]
        if not (scale and group.weight):
            return
        if group.grader or group.rejected or group.scoring == "max":
            raise _not_flat(group)
        if group.scoring in ("sum", "avg") and group.items:
            scale *= group.weight / (len(group.items) if group.scoring == "avg" else 1)
            for index, item in enumerate(group.items, 1):
                if isinstance(item, str):
                    yield f"{label}-{index}", scale * group.each, {item, *more}, home
                else:
                    yield from flat(item, f"{label}-{index}", scale, more, home)
                if group.stops and index < len(group.items):
                    more = more | ({item} if isinstance(item, str) else needed(item))
        elif len(group.items) == len(inner) == 1 and group.scoring == "min":
            yield from flat(inner[0], label, scale * group.weight, more, home)
        else:
            parts = [list(flat(item, label, Fraction(1), more, home)) for item in inner]
            if group.scoring == "min" and any(part[1:] for part in parts):
                raise _not_flat(group)
            yield (
                label,
                scale * most_of(group),
                more.union(group.tests(), *(b[2] for p in parts for b in p)),
                home,
            )

    blocks = []
    for label, points, keys, subtask in flat(tree.root, "part", Fraction(1), set(), None):
        names, sample = tree.names(keys), "/" in label
        blocks.append(BlockScore(names[0] if sample else label, points, points, names, None, sample, subtask))
    return blocks


_Flat = tuple[str, Fraction, set[str], str | None]  # a block's name, points, tests' keys and subtask


def _not_flat(group: ScoreGroup) -> UsageError:
    what = f"the group '{group.name.rstrip('/')}' is not a sum of blocks that need all of their tests"
    return not_exportable(what, ", or export with --pass-fail")


def not_exportable(what: str, other_way: str = "") -> UsageError:
    hint = f"give the judge the package that was imported{other_way}"
    return UsageError(f"{what}, and no export can say that", hint=hint)
