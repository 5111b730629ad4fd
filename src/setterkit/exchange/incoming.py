"""All that an import is made from, whatever the package's format."""

from __future__ import annotations

import json
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from setterkit.base.errors import UsageError
from setterkit.check.records import plain_number
from setterkit.execute.languages import Language
from setterkit.execute.program import load_program
from setterkit.execute.records import Job, Program
from setterkit.execute.run import require_built, run
from setterkit.model.format import Limits
from setterkit.model.roster import ScoreGroup
from setterkit.statement.from_latex import markdown_of
from setterkit.store.tree import Content

MOST_TESTS = 10_000
JURY_LIMITS = Limits(
    seconds=60, memory_bytes=2 << 30, output_bytes=256 << 20
)  # of a generator or a validator
_MOST_GENERATED = 2 << 30  # bytes in all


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
    sizes: list[int] = field(default_factory=list)  # of the tests that were generated

    def program(self, path: Path, shown: str) -> Program:
        program = load_program(path, shown, languages=self.languages, sandboxed=self.sandbox, beside=True)
        return replace(program, hidden=self.hidden)

    def generated(
        self,
        program: Program,
        arguments: str,
        where: str,
        line: int,
        files: Sequence[str] = ("",),
        hint: str = "",
    ) -> list[Path]:
        """The tests that one run writes to `files`, in which '' is its standard output."""
        require_built(program)
        try:
            words = tuple(shlex.split(arguments.replace("\0", "")))
        except ValueError as error:
            raise UsageError(f"these are no arguments: {error}", where, line) from None
        done, name = (
            run(Job(program, b"", JURY_LIMITS, words, keep=tuple(filter(None, files)))),
            Path(program.name).name,
        )
        made, folder = {"": done.stdout, **done.files}, Path(mkdtemp(dir=self.scratch))
        if not done.ok:
            raise UsageError(f"{name} fails: {done.status}: {done.message}", where, line, hint or None)
        for file in files:
            if file not in made:
                raise UsageError(f"{name} writes no file '{file}'", where, line, hint or None)
            self.sizes.append(len(made[file]))
            if sum(self.sizes) > _MOST_GENERATED:
                raise UsageError("the generated tests take more than 2 GiB", where, line)
            (folder / f"test-{file}").write_bytes(made[file])
        return [folder / f"test-{file}" for file in files]


@dataclass(frozen=True)
class IncomingTest:
    shown: str  # its name in the package's groups too
    input: Path
    answer: Path | None
    sample: bool
    args: tuple[str, ...] | None = None  # for the checker, where they are not the usual ones
    as_is: bool = False  # the package's own validator rejects it


@dataclass(frozen=True)
class Incoming:
    shown: str  # the file that holds the package's settings
    title: str
    texts: dict[str, Content]  # statements, pictures and attachments, by their paths in seeds/NAME/
    limits: str  # the `limits:` of a description, and other keys that no test can tell
    rules: dict[str, Any]  # the content of checkers/NAME.yaml
    programs: dict[str, bytes]  # the jury's, by their paths in the workspace
    solutions: dict[str, bytes]  # likewise
    tests: tuple[IncomingTest, ...]  # the samples first; one that is in several groups may recur
    scoring: ScoreGroup | None  # None: a solution passes or fails
    notes: list[str]  # what is guessed, changed or left out


def limits_text(seconds: Fraction, mebibytes: Fraction, files: Mapping[str, str], outputs: bool) -> str:
    """For a format with no limit on output."""
    text = f"limits:\n  time: {float(seconds):.3f}".rstrip("0").rstrip(".")
    text += f"s\n  memory: {plain_number(mebibytes)}MiB\n  output: 1GiB\n"
    return text + f"files: {json.dumps(files)}\n" * bool(files) + "submit: outputs\n" * outputs


def statement_files(
    language: str, title: str, text: str, is_latex: bool, credit: str = ""
) -> dict[str, Content]:
    """For `Incoming.texts`. LaTeX, with a `\\section*` for each part, is kept beside its Markdown."""
    stem = "statement" if language == "en" else f"statement.{language}"
    markdown = markdown_of(text) if is_latex else text
    heading = "" if markdown.lstrip().startswith("# ") else f"# {title}\n\n"
    files = {f"{stem}.md": heading + markdown + credit, **({f"{stem}.tex": text} if is_latex else {})}
    return {name: content.encode() for name, content in files.items()}
