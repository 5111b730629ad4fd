"""All that an import is made from, whatever the package's format."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from setterkit.execute.languages import Language
from setterkit.execute.program import load_program
from setterkit.execute.records import Program
from setterkit.model.roster import ScoreGroup
from setterkit.statement.from_latex import markdown_of
from setterkit.store.tree import Content


@dataclass(frozen=True)
class Site:
    """Where a package is read to."""

    name: str
    title: str  # serves if the package has none
    languages: Sequence[Language]
    scratch: Path  # for the tests that the package's programs make; it lasts until they are copied
    sandbox: bool
    hidden: tuple[str, ...]  # what those programs must not see
    progress: Callable[[str, int, int], None]

    def program(self, path: Path, shown: str) -> Program:
        program = load_program(path, shown, languages=self.languages, sandboxed=self.sandbox, beside=True)
        return replace(program, hidden=self.hidden)


@dataclass(frozen=True)
class IncomingTest:
    shown: str  # its name in the package's groups too
    input: Path
    answer: Path | None
    sample: bool
    args: tuple[str, ...] | None = None  # for the checker, where they are not the usual ones


@dataclass(frozen=True)
class Incoming:
    shown: str  # the file that holds the package's settings
    title: str
    texts: dict[str, Content]  # statements, pictures and attachments, by their paths in seeds/NAME/
    limits: str  # the `limits:` of a description
    rules: dict[str, Any]  # the content of checkers/NAME.yaml
    programs: dict[str, bytes]  # the jury's, by their paths in the workspace
    solutions: dict[str, bytes]  # likewise
    tests: tuple[IncomingTest, ...]  # the samples first; one that is in several groups may recur
    scoring: ScoreGroup | None  # None: a solution passes or fails
    notes: list[str]  # what is guessed, changed or left out


def statement_files(
    language: str, title: str, text: str, is_latex: bool, credit: str = ""
) -> dict[str, Content]:
    """For `Incoming.texts`. LaTeX, with a `\\section*` for each part, is kept beside its Markdown."""
    stem = "statement" if language == "en" else f"statement.{language}"
    markdown = markdown_of(text) if is_latex else text
    heading = "" if markdown.lstrip().startswith("# ") else f"# {title}\n\n"
    files = {f"{stem}.md": heading + markdown + credit, **({f"{stem}.tex": text} if is_latex else {})}
    return {name: content.encode() for name, content in files.items()}
