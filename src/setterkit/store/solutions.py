"""A problem's programs: the reference, the other right solutions, the wrong ones, and submissions."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from setterkit.base.errors import SpecError, UsageError
from setterkit.execute.languages import Language, language_of
from setterkit.execute.program import load_program
from setterkit.execute.records import Program
from setterkit.store.expectations import Expected, read_expectation
from setterkit.store.files import require_file
from setterkit.store.languages import languages_of as languages_of
from setterkit.store.workspace import ProblemFiles

Role = Literal["reference", "right", "wrong", "submission"]


@dataclass(frozen=True)
class Solution:
    path: Path
    name: str
    role: Role
    program: Program
    expected: Expected | None = None


def has_reference(problem: ProblemFiles) -> bool:
    return bool(_references(problem))


def reference_of(problem: ProblemFiles) -> Solution:
    found = _references(problem)
    if not found:
        raise UsageError(
            f"there is no reference solution: no reference/{problem.name}/solution.EXT in a known language",
            hint="write one, such as solution.py or solution.cpp",
        )
    return _own(problem, found[0], "reference")


def solutions_of(problem: ProblemFiles) -> tuple[Solution, ...]:
    """The reference first, then the other right ones, then the wrong ones."""
    languages = languages_of(problem)
    right = sorted(
        _sources(problem.reference_dir, languages), key=lambda path: path not in _references(problem)[:1]
    )
    wrong = _sources(problem.reference_dir / "wrong", languages)
    found = [_own(problem, path, _role(problem, path)) for path in (*right, *wrong)]
    included = {(one.path.parent, name) for one in found for name, _ in one.program.files[1:]}
    return tuple(
        one for one in found if one.role == "reference" or (one.path.parent, one.path.name) not in included
    )


def open_solution(
    problem: ProblemFiles, path: Path, sandbox: bool = True, shown: str | None = None
) -> Solution:
    """A file that the user names. Unless it is one of the problem's own, it runs in the sandbox."""
    role, shown = _role(problem, require_file(path)), shown or str(path)
    if role != "submission":
        own = _own(problem, path, role)
        return replace(own, name=shown, program=replace(own.program, name=shown))
    program = load_program(path, shown, languages=languages_of(problem), sandboxed=sandbox)
    return Solution(path, shown, role, replace(program, hidden=private_paths(problem, path.parent)))


def submissions_in(problem: ProblemFiles, folder: Path) -> tuple[list[Path], list[tuple[Path, str]]]:
    """The programs at any depth under a folder, and the other files, each with why it is none."""
    languages, top = languages_of(problem), folder.resolve()
    programs, others = [], []
    for path in sorted(folder.rglob("*")):
        if _junk(path.relative_to(folder)) or (path.is_dir() and not path.is_symlink()):
            continue
        if not path.is_file() or top not in path.resolve().parents:
            others.append((path, "a link, or not a plain file"))
        elif language_of(path, languages):
            programs.append(path)
        else:
            others.append((path, "no language has its suffix"))
    return programs, others


def left_out(problem: ProblemFiles) -> list[tuple[Path, str]]:
    """What lies in reference/NAME/ and is not run, but for notes and headers."""
    if not problem.reference_dir.is_dir():
        return []
    programs, others = submissions_in(problem, problem.reference_dir)
    quiet = {".md", ".txt", *(suffix for language in languages_of(problem) for suffix in language.beside)}
    return [
        *((path, "only wrong/ is searched") for path in programs if _role(problem, path) == "submission"),
        *((path, why) for path, why in others if path.suffix not in quiet and not path.is_symlink()),
    ]


def jury_program(problem: ProblemFiles, path: Path) -> Program:
    """A checker or an interactor, with the headers beside it."""
    if not path.is_file():
        raise SpecError("no such file", problem.shown(path))
    return load_program(path, problem.shown(path), languages=languages_of(problem), beside=True)


def private_paths(problem: ProblemFiles, *others: Path) -> tuple[str, ...]:
    """What a sandboxed program must not see, even if it lies among the system's files."""
    folders = (problem.workspace / name for name in ("", "testsets", "reference", "seeds", "checkers"))
    return tuple(str(path.absolute()) for path in (*folders, Path(os.path.expanduser("~")), *others))


def _own(problem: ProblemFiles, path: Path, role: Role) -> Solution:
    program = jury_program(problem, path)
    return Solution(path, program.name, role, program, read_expectation(program.source, program.name))


def _role(problem: ProblemFiles, path: Path) -> Role:
    folder, own = path.parent.resolve(), problem.reference_dir.resolve()
    if folder == own:
        return "reference" if path.name in [first.name for first in _references(problem)[:1]] else "right"
    return "wrong" if folder == own / "wrong" else "submission"


def _references(problem: ProblemFiles) -> list[Path]:
    """Of several, the first by name gives the answers, and the others are right solutions."""
    return [
        path for path in _sources(problem.reference_dir, languages_of(problem)) if path.stem == "solution"
    ]


def _sources(folder: Path, languages: Sequence[Language]) -> list[Path]:
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [
        path
        for path in paths
        if language_of(path, languages) and not _junk(Path(path.name)) and path.is_file()
    ]


def _junk(path: Path) -> bool:
    return any(
        part.startswith(".") or part in ("__MACOSX", "__pycache__", "Thumbs.db") for part in path.parts
    )
