"""How many tests a task has, and how they are scored: by task.yaml, else by gen/GEN, else all alike."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

import yaml

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.exchange.folder import Folder, Settings, exact_points, number_of
from setterkit.exchange.formats.cms.names import codename
from setterkit.exchange.incoming import MOST_TESTS
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run
from setterkit.loader.problem import MAX_SUBTASKS
from setterkit.model.format import Limits
from setterkit.model.roster import ScoreGroup

_MATCH = b"""import json, re
patterns, codes = json.loads(input())
print(json.dumps([list(filter(re.compile(pattern).match, codes)) for pattern in patterns]))
"""
Group = tuple[Fraction, list[int]]  # earns these points times the least score of these tests


@dataclass(frozen=True)
class GenFile:
    lines: list[tuple[int, str]]  # of gen/GEN, one for each test: its number, and `#COPY: FILE` or arguments
    groups: list[Group]


def read_plan(package: Folder) -> GenFile:
    plan, path = GenFile([], []), package.root / "gen" / "GEN"
    for at, line in enumerate(package.text(path).splitlines(), 1):
        arguments, _, comment = (part.strip() for part in line.partition("#"))
        if arguments and comment.startswith(("ST:", "COPY:")):
            raise UsageError("a line has either a test or a command", package.shown(path), at)
        if comment.startswith("ST:"):
            if (points := number_of(comment[3:].strip())) is None or (plan.lines and not plan.groups):
                raise UsageError(
                    "'#ST:' has the points, and comes before every test", package.shown(path), at
                )
            plan.groups.append((points, []))
        elif arguments or comment.startswith("COPY:"):
            for _, tests in plan.groups[-1:]:
                tests.append(len(plan.lines))
            plan.lines.append((at, arguments or f"#{comment}"))
    return plan


def read_groups(
    package: Folder, task: Settings, plan: GenFile, partial: bool
) -> tuple[int, list[Group] | Fraction]:
    """The number of tests; and the groups, or else what each test is worth. `partial`: scores may be."""
    told = {"score_type", "score_type_parameters", "n_input"} <= task.data.keys()
    count = task.number("n_input", len(plan.lines))
    if count.denominator > 1 or not 1 <= count <= MOST_TESTS:
        message = f"'n_input', or the lines of gen/GEN, must give 1 to {MOST_TESTS:,} tests"
        raise UsageError(message, task.shown, hint="if task-maker builds this task, run it first")
    if not told:
        if {"score_type", "score_type_parameters"} & task.data.keys():
            package.notes.append("as on CMS, 'score_type' counts only with its parameters and 'n_input'")
        if plan.lines and len(plan.lines) != count:
            raise task.error("n_input", f"{len(plan.lines)}, as in gen/GEN")
        return int(count), plan.groups or task.number("total_value", 100) / count
    kind = task.choice(
        "score_type", "GroupMin", "Sum", *["GroupMul"] * (not partial)
    )  # of 0 and 1, the least
    if kind == "Sum":
        return int(count), exact_points(task.number("score_type_parameters", 0))
    try:  # with its types: 3 is a count, and "3" a pattern
        given = yaml.safe_load(package.text(package.root / "task.yaml"))["score_type_parameters"]
        return int(count), _groups(given, int(count))
    except (yaml.YAMLError, ValueError, TypeError, LookupError, OverflowError) as error:
        why = visible(str(error), 100) if type(error) is ValueError else "it is something else"
        raise task.error("score_type_parameters", f"a list of [points, tests]: {why}") from None


def _groups(given: list[Any], count: int) -> list[Group]:
    if not (isinstance(given, list) and 1 <= len(given) <= MOST_TESTS):
        raise TypeError
    numbers = {code: int(code) for code in sorted(map(codename, range(count)))}
    groups, rest = [], list(numbers)
    pairs = [(one["max_score"], one["testcases"]) if isinstance(one, dict) else one[:2] for one in given]
    matched = iter(_matches([tests for _, tests in pairs if isinstance(tests, str)], rest))
    for at, (points, tests) in enumerate(pairs, 1):
        if isinstance(tests, int):
            rest, tests = rest[tests:], rest[: max(0, tests)]
        elif isinstance(tests, str):
            tests = next(matched)
        if not (
            isinstance(points, int | float) and 0 <= points <= 10**9 and tests and {*tests} <= {*numbers}
        ):
            raise ValueError(f"group {at} needs points, and tests that exist")
        groups.append((exact_points(Fraction(str(points))), [numbers[code] for code in tests]))
    return groups


def _matches(patterns: list[str], codes: list[str]) -> list[list[str]]:
    """In a process of their own, since nothing else can stop a regular expression."""
    if sum(map(len, patterns)) > 1 << 22:
        raise ValueError("its patterns are too long")
    done = run(Job(program_from("match.py", _MATCH), json.dumps([patterns, codes]).encode(), Limits(3)))
    if not done.ok:
        raise ValueError(f"a pattern cannot be matched: {done.message}")
    return list(json.loads(done.stdout))


def scoring_of(task: Settings, groups: list[Group] | Fraction, tests: list[str]) -> ScoreGroup:
    """Groups in a row that bear one name are the parts of a subtask."""
    if isinstance(groups, Fraction):
        subtasks = [ScoreGroup("all", tuple(tests), "sum", groups)]
    else:
        names = task.words("subtask_names")
        runs = [name for name, _ in groupby(names)]
        if len(names) != len(groups) or len(set(runs)) < len(runs) or not all(map(_is_name, runs)):
            names = [f"subtask{at}" for at in range(len(groups))]
        subtasks = []
        for name, own in groupby(zip(names, groups, strict=True), key=lambda pair: pair[0]):
            parts = [(tuple(tests[index] for index in group[1]), group[0]) for _, group in own]
            inner = (ScoreGroup(f"{name}/{at}", items, "min", each) for at, (items, each) in enumerate(parts))
            whole = ScoreGroup(name, parts[0][0], "min", parts[0][1])
            subtasks.append(ScoreGroup(name, tuple(inner), "sum") if parts[1:] else whole)
    if len(subtasks) > MAX_SUBTASKS:
        raise UsageError(f"a problem may have {MAX_SUBTASKS} subtasks at most", task.shown)
    digits = task.number("score_precision", 0)
    return ScoreGroup("/", tuple(subtasks), "sum", digits=int(digits) if digits < 6 else None)


def _is_name(text: str) -> bool:
    return re.fullmatch(r"\w[\w.+-]{0,99}", text) is not None
