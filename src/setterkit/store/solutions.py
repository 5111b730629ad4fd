"""A problem's programs: the reference, the other right solutions, the wrong ones, and submissions."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from setterkit.base.errors import SpecError
from setterkit.execute.languages import Language, language_of
from setterkit.execute.program import load_program
from setterkit.execute.records import Program
from setterkit.store.expectations import Expected, read_expectation
from setterkit.store.files import require_file
from setterkit.store.graders import grader_files, with_grader
from setterkit.store.languages import languages_of
from setterkit.store.strays import files_in, looks_meant, refuse_strays
from setterkit.store.workspace import ProblemFiles

Role = Literal["reference", "right", "wrong", "submission"]

OUTPUTS = Language("outputs", (), run=())


@dataclass(frozen=True)
class Solution:
    path: Path
    name: str
    role: Role
    program: Program
    expected: Expected | None = None


def reference_of(problem: ProblemFiles) -> Solution | None:
    """Of several `solution.EXT`, the first by name gives the answers, and the others are right solutions."""
    if path := _reference_path(problem):
        return _own(problem, path)
    solutions_of(problem)  # which names a file that may be meant as the reference
    return None


def solutions_of(problem: ProblemFiles) -> tuple[Solution, ...]:
    """The reference first, then the other right ones, then the wrong ones."""
    languages = languages_of(problem)
    paths = [
        path
        for folder in (problem.reference_dir, problem.reference_dir / "wrong")
        for path in files_in(folder)
        if language_of(path, languages) or (problem.imported and looks_meant(path))
    ]
    found = sorted((_own(problem, path) for path in paths), key=lambda one: one.role != "reference")
    included = {one.path.parent / name for one in found for name, _ in one.program.own_files[1:]}
    grader = (problem.reference_dir / "grader" / name for name in grader_files(problem))
    refuse_strays(problem, "reference", {*paths, *included, *grader})
    return tuple(one for one in found if one.path not in included or _stands_alone(one))


def _stands_alone(module: Solution) -> bool:
    """Whether a file that another solution imports is a solution itself."""
    source = module.program.source
    runs = b"__main__" in source and (b"input(" in source or b"stdin" in source)
    return runs or module.role == "reference" or module.expected is not None


def open_solution(problem: ProblemFiles, path: Path, shown: str | None = None) -> Solution:
    """A file that the user names. Unless it is one of the problem's own, it runs in the sandbox."""
    role, shown = _role(problem, require_file(path)), shown or str(path)
    if role != "submission":
        own = _own(problem, path)
        return replace(own, name=shown, program=replace(own.program, name=shown))
    program = load_program(path, shown, languages=languages_of(problem), sandboxed=problem.sandbox)
    program = with_grader(problem, program, own=False)
    return Solution(path, shown, role, replace(program, hidden=private_paths(problem, path.parent)))


def handed_in(path: Path, shown: str) -> Solution:
    """A folder or an archive of one person's outputs, which stands where a program would."""
    return Solution(path, shown, "submission", Program(shown, OUTPUTS, (("", b""),)))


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


def jury_program(problem: ProblemFiles, path: Path) -> Program:
    """Any program of the problem's, with the headers beside it. An imported problem's runs in the sandbox."""
    if not path.is_file():
        raise SpecError("no such file", problem.shown(path))
    languages = languages_of(problem)
    if problem.imported:  # a package may have solutions in any language; such a one is left unjudged
        languages += (Language(path.suffix[1:], (path.suffix,), run=()),)
    program = load_program(path, problem.shown(path), languages=languages, beside=True)
    if problem.imported and problem.sandbox:
        return replace(program, sandboxed=True, hidden=private_paths(problem))
    return program


def private_paths(problem: ProblemFiles, *others: Path) -> tuple[str, ...]:
    """What a sandboxed program must not see, even if it lies among the system's files."""
    folders = (problem.workspace / name for name in ("", "testsets", "reference", "seeds", "checkers"))
    return tuple(str(path.absolute()) for path in (*folders, Path(os.path.expanduser("~")), *others))


def _own(problem: ProblemFiles, path: Path) -> Solution:
    program = with_grader(problem, jury_program(problem, path), own=True)
    subtasks = [subtask.name for subtask in problem.spec.subtasks]
    expected = read_expectation(program.source, program.name, not problem.imported, subtasks)
    return Solution(path, program.name, _role(problem, path), program, expected)


def _role(problem: ProblemFiles, path: Path) -> Role:
    folder, own = path.parent.resolve(), problem.reference_dir.resolve()
    if folder == own:
        return "reference" if problem.reference_dir / path.name == _reference_path(problem) else "right"
    return "wrong" if folder == own / "wrong" else "submission"


def _reference_path(problem: ProblemFiles) -> Path | None:
    named = (path for path in files_in(problem.reference_dir) if path.stem == "solution")
    return next((path for path in named if language_of(path, languages_of(problem))), None)


def _junk(path: Path) -> bool:
    return any(
        part.startswith(".") or part in ("__MACOSX", "__pycache__", "Thumbs.db") for part in path.parts
    )
