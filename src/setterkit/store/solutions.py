"""A problem's programs: the reference, the other right solutions, the wrong ones, and submissions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from setterkit.errors import SpecError, UsageError
from setterkit.execute.languages import Language, language_of
from setterkit.execute.program import load_program
from setterkit.execute.records import Program
from setterkit.store.expectations import Expected, read_expectation
from setterkit.store.files import require_file
from setterkit.store.languages import languages_of
from setterkit.store.workspace import ProblemFiles

__all__ = [
    *("Expected", "Solution", "has_reference", "jury_program", "languages_of"),
    *("open_solution", "reference_of", "solutions_of", "submissions_in"),
]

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


def open_solution(problem: ProblemFiles, path: Path, sandbox: bool = True) -> Solution:
    """A file that the user names. Unless it is one of the problem's own, it runs in the sandbox."""
    role = _role(problem, require_file(path))
    if role != "submission":
        own = _own(problem, path, role)
        return replace(own, name=str(path), program=replace(own.program, name=str(path)))
    program = load_program(path, languages=languages_of(problem), sandboxed=sandbox)
    return Solution(path, str(path), role, replace(program, hidden=private_paths(problem, path.parent)))


def submissions_in(problem: ProblemFiles, folder: Path) -> tuple[list[Path], list[Path]]:
    """The programs at any depth under a folder, and the other files. Links that lead out of it are not followed."""
    languages, top = languages_of(problem), folder.resolve()
    files = sorted(
        path for path in folder.rglob("*") if not path.is_dir() and not _junk(path.relative_to(folder))
    )
    programs = [
        path
        for path in files
        if language_of(path, languages) and path.is_file() and top in path.resolve().parents
    ]
    return programs, sorted(set(files) - set(programs))


def jury_program(problem: ProblemFiles, path: Path) -> Program:
    """A checker or an interactor, with the headers beside it."""
    if not path.is_file():
        raise SpecError("no such file", problem.shown(path))
    return load_program(path, problem.shown(path), languages=languages_of(problem), beside=True)


def private_paths(problem: ProblemFiles, *others: Path) -> tuple[str, ...]:
    """What a sandboxed program must not see, even if it lies among the system's files."""
    folders = (problem.workspace / name for name in ("", "testsets", "reference", "seeds", "checkers"))
    return tuple(str(path.absolute()) for path in (*folders, Path.home(), *others))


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
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in path.parts)
