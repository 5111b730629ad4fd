"""A problem's statements, their pictures, and the files for contestants. All lie in seeds/NAME/."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from setterkit.base.errors import SpecError
from setterkit.base.text import read_text
from setterkit.store.entry_names import is_litter
from setterkit.store.files import read_bytes
from setterkit.store.workspace import ProblemFiles

LANGUAGE = r"[a-z]{2,3}(?:-[A-Z]{2})?"
PICTURE = r"(?i)\.(png|jpe?g|svg|pdf)$"
ATTACHMENTS = "attachments"
LARGEST = 200_000  # bytes of one statement's text


@dataclass(frozen=True)
class StatementSource:
    language: str | None  # as the file's name gives it
    shown: str
    text: str  # Markdown; empty if there is only LaTeX
    latex: str | None = None  # of the .tex file of the same name


def sources_of(problem: ProblemFiles) -> list[StatementSource]:
    texts: dict[str | None, dict[str, tuple[str, str]]] = {}
    for path in sorted(problem.seeds_dir.glob("statement.*")):
        if path.suffix not in (".md", ".tex"):
            continue
        shown = problem.shown(path)
        if not (named := re.fullmatch(rf"statement(?:\.({LANGUAGE}))?", path.stem)):
            continue  # a note, such as statement.draft.md
        _require_inside(problem, path)
        if path.stat().st_size > LARGEST:
            raise SpecError(f"a statement has at most {LARGEST:,} bytes", shown)
        texts.setdefault(named[1], {})[path.suffix] = shown, read_text(read_bytes(path), shown, SpecError)
    return [
        StatementSource(
            language, *(both.get(".md") or (both[".tex"][0], "")), both.get(".tex", (None, None))[1]
        )
        for language, both in texts.items()
    ]


def _is_inside(problem: ProblemFiles, path: Path) -> bool:
    return os.path.isfile(path) and path.resolve().is_relative_to(problem.seeds_dir.resolve())


def _require_inside(problem: ProblemFiles, path: Path) -> None:
    if not _is_inside(problem, path):
        message = "this is not a plain file, or it links to a place outside the problem's folder"
        raise SpecError(message, problem.shown(path), hint="put a copy in its place")


def picture_at(problem: ProblemFiles, name: str) -> Path | None:
    """LaTeX may leave the suffix out."""
    if name.startswith("/") or ".." in name.split("/"):
        return None
    names = [name] if re.search(PICTURE, name) else [name + end for end in (".png", ".jpg", ".jpeg", ".pdf")]
    return next((path for each in names if _is_inside(problem, path := problem.seeds_dir / each)), None)


def pdfs_of(problem: ProblemFiles) -> tuple[tuple[str, Path], ...]:
    """Statements that came as `statement.LANGUAGE.pdf`, by their languages."""
    paths = (path for path in sorted(problem.seeds_dir.glob("statement.*.pdf")) if _is_inside(problem, path))
    return tuple((code, path) for path in paths if re.fullmatch(LANGUAGE, code := path.suffixes[-2][1:]))


def attachments_of(problem: ProblemFiles) -> tuple[tuple[str, Path], ...]:
    """Each with its path from attachments/."""
    folder, found = problem.seeds_dir / ATTACHMENTS, []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if (path.is_symlink() or not path.is_dir()) and not is_litter(name):
            _require_inside(problem, path)
            found.append((name, path))
    return tuple(sorted(found))
