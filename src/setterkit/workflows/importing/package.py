"""A Kattis package becomes a problem of the workspace."""

from __future__ import annotations

import hashlib
import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from setterkit.base.errors import SpecError, UsageError
from setterkit.exchange.formats.kattis.read.data import (
    Group,
    Points,
    Test,
    legacy_points,
    points_2025,
    read_data,
)
from setterkit.exchange.formats.kattis.read.folder import Folder, find_package
from setterkit.exchange.formats.kattis.read.problem import is_legacy, read_limits, read_statement
from setterkit.exchange.formats.kattis.read.programs import read_checker, read_solutions
from setterkit.exchange.package import yaml_file
from setterkit.jury.rules import load_rules
from setterkit.loader.problem import parse_spec
from setterkit.store.languages import languages_of
from setterkit.store.testsets import numbered, replacing
from setterkit.store.tree import Content, add_files, adding, refuse_existing
from setterkit.store.unpack import is_collection, open_folder
from setterkit.store.workspace import ProblemFiles, open_problem
from setterkit.workflows.importing.description import describe, subtasks_text
from setterkit.workflows.new.create import DRAFT_NOTICE, claim_name
from setterkit.workflows.new.skeleton import heading, schema_line, title_of
from setterkit.workflows.run.judge import Progress

_ROOM = 30  # tests that a later `tk gen` adds to the imported ones
_UNREAD = {
    "include": "code that is added to submissions",
    "attachments": "files for contestants",
    "static_validator": "a check of the source",
}


@dataclass(frozen=True)
class Imported:
    name: str
    tests: int
    subtasks: tuple[str, ...]
    solutions: tuple[str, ...]
    files: tuple[str, ...]  # but for the tests
    notes: tuple[str, ...]  # what is guessed, changed or left out


@dataclass
class _Kept:
    """One test, for all of its copies in the package."""

    test: Test
    sample: bool
    groups: list[str] = field(default_factory=list)


def import_package(
    workspace: Path, path: Path, name: str | None, progress: Progress, name_encoding: str | None = None
) -> Imported:
    if not path.exists():
        raise UsageError("no such file or folder", str(path))
    if not is_collection(path):
        raise UsageError(
            "this is neither a folder nor an archive",
            str(path),
            hint="give the folder that holds problem.yaml",
        )
    with open_folder(path, name_encoding) as folder:
        package = find_package(folder, str(path))
        own = (
            package.root.name
            if package.root != folder
            else re.sub(r"(?i)(\.(zip|kpp|tar|tgz|gz|bz2|xz))+$", "", path.resolve().name)
        )
        return _import(workspace, package, name or _name_from(own), progress)


def _name_from(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-") or "problem"


def _import(workspace: Path, package: Folder, name: str, progress: Progress) -> Imported:
    notes, hint = package.notes, "give another name with --name"
    notes += claim_name(workspace, name, whole=True, hint=hint)
    refuse_existing(workspace, [f"testsets/{name}"], hint)
    problem = package.settings(package.root / "problem.yaml")
    data = read_data(
        package, needs_answers="interactive" not in problem.words("validation") + problem.words("type")
    )
    languages = languages_of(
        ProblemFiles(name, workspace, workspace, parse_spec(b"input: [n]\nvalues: {n: 1}"))
    )
    rules, checker_files = read_checker(package, problem, data, name, languages)
    title, statement = read_statement(package, problem, title_of(name))
    limits = read_limits(package, problem)
    scoring = legacy_points if is_legacy(problem) else points_2025
    sample_points, blocks = (
        scoring(package, data) if "scoring" in problem.words("type") else (Fraction(0), [])
    )
    kept, groups = _distinct(data, blocks)
    solutions = read_solutions(package, name, languages)
    notes += [
        f"{folder}/ is left out: tk has no place for {what}"
        for folder, what in _UNREAD.items()
        if package.entries(package.root / folder)
    ]
    if problem.section("grading").text("objective") == "min":
        notes.append("the package's best score is the least, and tk's is the greatest")

    drafted, mended = describe(
        {package.shown(one.test.input): one.test.input for one in kept}, notes, progress
    )
    text = heading(workspace, title) + limits + DRAFT_NOTICE + drafted
    text += f"sample_points: {sample_points}\n" if sample_points else ""
    text += subtasks_text(parse_spec(drafted.encode()), groups) if groups else ""
    files: dict[str, Content] = {
        f"validators/{name}.yaml": text.encode(),
        f"gen/{name}.yaml": f"{schema_line(workspace, 'plan')}count: {len(kept) + _ROOM}\n".encode(),
        f"checkers/{name}.yaml": schema_line(workspace, "checker").encode() + yaml_file(rules),
        **checker_files,
    }
    _try_loading(package, name, files)
    files |= solutions | ({f"seeds/{name}/statement.md": statement.encode()} if statement else {})
    listed = tuple(files)

    with ExitStack() as stack:
        tests = stack.enter_context(replacing(workspace / "testsets" / name))
        for index, one in enumerate(kept, 1):
            test, content = one.test, mended.get(one.test.input, one.test.input)
            own = f"{numbered(index, len(kept))}-{_name_from(test.input.stem)[:60]}"
            more = {"groups": one.groups} if groups else {}
            tests.add(
                own,
                content,
                test.answer,
                family="sample" if one.sample else "imported",
                subtasks=one.groups,
                **more,
            )
            # As seeds they outlive the next `tk gen`, which replaces the set.
            seed = f"seeds/{name}/" + (
                f"sample-{index}" if one.sample else f"imported-{numbered(index, len(kept))}"
            )
            files |= {f"{seed}.in": content, **({f"{seed}.out": test.answer} if test.answer else {})}
        stack.enter_context(adding(workspace, files))
        tests.commit(problem=name, seed=None, generator=None)
    programs = tuple(file for file in solutions if not file.endswith((".h", ".hpp", ".hh")))
    return Imported(name, len(kept), tuple(groups), programs, listed, tuple(dict.fromkeys(notes)))


def _distinct(
    data: Group, blocks: list[Points]
) -> tuple[list[_Kept], dict[str, tuple[Fraction, list[Path]]]]:
    """Groups share tests by copies and links. Here each is kept once, and knows its groups."""
    by_content: dict[tuple[bytes, ...], _Kept] = {}
    by_test: dict[Test, _Kept] = {}
    for group in data.groups():
        for test in group.tests():
            key = tuple(_digest(path) for path in (test.input, test.answer) if path)
            by_test[test] = by_content.setdefault(key, _Kept(test, group.name == "sample"))
    groups: dict[str, tuple[Fraction, list[Path]]] = {}
    for block in blocks:
        name = _name_from(block.name)
        while name in groups:
            name += "_"
        groups[name] = block.points, [test.input for test in block.tests]
        for test in block.tests:
            by_test[test].groups += [name] * (name not in by_test[test].groups)
    return list(by_content.values()), groups


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _try_loading(package: Folder, name: str, files: dict[str, Content]) -> None:
    """A limit or a tolerance that tk refuses must show now, and not in a half-made problem."""
    with TemporaryDirectory(prefix="tk-") as folder:
        add_files(Path(folder), files)
        try:
            load_rules(open_problem(Path(folder), name))
        except SpecError as error:
            raise UsageError(
                f"tk cannot take this: {error.message}",
                package.shown(package.root / "problem.yaml"),
                hint=error.hint,
            ) from None
