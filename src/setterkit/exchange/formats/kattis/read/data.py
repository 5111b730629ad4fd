"""A Kattis package's tests, and its groups as blocks of points."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.exchange.formats.kattis.read.folder import Folder, Settings
from setterkit.loader.problem import MAX_SUBTASKS


@dataclass(frozen=True)
class Test:
    input: Path
    answer: Path | None
    flags: tuple[str, ...]  # for the output validator


@dataclass(frozen=True)
class Group:
    name: str
    own: Settings
    settings: Settings  # with those of the groups around it
    items: tuple[Test | Group, ...]

    def tests(self) -> Iterator[Test]:
        for item in self.items:
            yield from item.tests() if isinstance(item, Group) else [item]

    def groups(self) -> list[Group]:
        return [item for item in self.items if isinstance(item, Group)]


@dataclass(frozen=True)
class Points:
    name: str
    points: Fraction
    tests: tuple[Test, ...]


def read_data(package: Folder, needs_answers: bool) -> Group:
    def read(folder: Path, outer: Settings) -> Group:
        own = package.settings(
            next((p for p in [folder / "test_group.yaml"] if p.exists()), folder / "testdata.yaml")
        )
        settings = Settings({**outer.data, **own.data}, own.shown)
        items: list[Test | Group] = []
        for path in package.entries(folder):
            if (
                path.is_dir()
                and path.suffix != ".files"
                and (folder.name != "data" or path.name in ("sample", "secret"))
            ):
                items.append(read(path, settings))
            elif path.suffix == ".in" and folder != package.root / "data":
                items.append(test(path, settings))
            elif path.suffix == ".ans" and not os.path.lexists(path.with_suffix(".in")):
                package.notes.append(f"{package.shown(path)} is left out: it has no input")
        return Group(folder.name, own, settings, tuple(items))

    def test(path: Path, group: Settings) -> Test:
        answer, own = path.with_suffix(".ans"), package.settings(path.with_suffix(".yaml"))
        settings = Settings({**group.data, **own.data}, own.shown if own.data else group.shown)
        if needs_answers and not package.has(answer):
            raise UsageError(f"this test has no answer: there is no {answer.name}", package.shown(path))
        if settings.words("args") or path.with_suffix(".files").is_dir():
            raise UsageError(
                "this test gives solutions arguments or files, and tk gives only an input",
                package.shown(path),
            )
        flags = settings.words("output_validator_args") or settings.words("output_validator_flags")
        return Test(path, answer if package.has(answer) else None, tuple(flags))

    data = read(package.root / "data", Settings({}, ""))
    if not any(data.tests()):
        raise UsageError(
            "no tests found in data/sample or data/secret",
            package.named,
            hint="if a script generates them, run it first",
        )
    return data


def legacy_points(package: Folder, data: Group) -> tuple[Fraction, list[Points]]:
    """Each sample's points, and the other blocks."""

    def blocks(group: Group, name: str) -> list[Points]:
        settings, tests = group.settings, tuple(group.tests())
        flags = [flag for flag in settings.words("grader_flags") if flag in ("sum", "avg", "min", "max")] or [
            "sum"
        ]
        each = settings.number("accept_score", 1)
        parts = [
            block
            for index, item in enumerate(group.items, 1)
            for block in (
                blocks(item, item.name if name == "secret" else f"{name}-{item.name}")
                if isinstance(item, Group)
                else [Points(f"{name}-{index}", each, (item,))]
            )
        ]
        if settings.text("grading") == "custom" or flags[-1] == "max" or settings.number("reject_score", 0):
            package.notes.append(
                f"tk cannot score as {group.own.shown} says: here a block's points need all of its tests"
            )
        elif (
            flags[-1] == "sum" and settings.text("on_reject", "break") == "break" and len(parts) > 1 and each
        ):
            package.notes.append(
                f"Kattis stops at the first failure in '{name}'; tk also scores the tests after it"
            )
        if not parts:
            return []
        if flags[-1] in ("min", "max") or not any(part.points for part in parts):
            return [Points(name, (max if flags[-1] == "max" else min)(part.points for part in parts), tests)]
        share = len(group.items) if flags[-1] == "avg" else 1
        return [Points(part.name, part.points / share, part.tests) for part in parts]

    found = {
        group.name: blocks(group, group.name)
        for group in data.groups()
        if group.name == "secret" or "ignore_sample" not in data.settings.words("grader_flags")
    }
    samples, secret = found.get("sample", []), found.get("secret", [])
    if all(len(block.tests) == 1 for block in samples):
        return (samples[0].points if samples else Fraction(0)), _few(package, secret)
    return Fraction(0), _few(package, [block for block in samples if block.points] + secret)


def points_2025(package: Folder, data: Group) -> tuple[Fraction, list[Points]]:
    by_path = {group.name: group for group in data.groups()}
    secret = by_path.get("secret")
    if secret is None:
        return Fraction(0), []
    groups = [group for group in secret.groups() if group.own.data]
    by_path |= {f"secret/{group.name}": group for group in groups}

    def blocks(group: Group, usual: str, most: int) -> list[Points]:
        needed = (
            by_path[name]
            for owner in (secret, group)
            for name in owner.own.words("require_pass")
            if name in by_path
        )
        more, tests = tuple(test for other in needed for test in other.tests()), tuple(group.tests())
        if group.own.text("max_score", str(most) if most else "unbounded") == "unbounded":
            raise UsageError(
                "this group's score has no upper bound, and a subtask's must have one",
                group.own.shown,
                hint="give it a max_score",
            )
        points = group.own.number("max_score", most)
        if group.own.text("score_aggregation", usual) != "sum":
            return [Points(group.name, points, tests + more)]
        return [
            Points(f"{group.name}-{i}", points / len(tests), (test, *more)) for i, test in enumerate(tests, 1)
        ]

    if groups and secret.own.text("score_aggregation", "sum") == "sum":
        return Fraction(0), _few(
            package, [block for group in groups for block in blocks(group, "pass-fail", 0)]
        )
    return Fraction(0), _few(package, blocks(secret, "sum", 100))


def _few(package: Folder, blocks: list[Points]) -> list[Points]:
    if len(blocks) <= MAX_SUBTASKS:
        return [block for block in blocks if block.tests]
    package.notes.append(
        f"the package scores {len(blocks)} parts and tk at most {MAX_SUBTASKS}, so all points need all tests"
    )
    return [
        Points(
            "all",
            sum((block.points for block in blocks), Fraction(0)),
            tuple(t for b in blocks for t in b.tests),
        )
    ]
