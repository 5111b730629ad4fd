"""All that an export is made from, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote

from setterkit.base.errors import UsageError
from setterkit.check.rules import Rules
from setterkit.exchange.programs import Kit
from setterkit.statement.record import Statement, picture_name
from setterkit.store.tree import Content

MIB = 1 << 20


@dataclass(frozen=True)
class PackedTest:
    name: str  # its number: 001
    input: bytes | Path
    answer: bytes | Path
    sample: bool
    subtasks: tuple[str, ...]  # those whose rules it meets
    dialogue: bytes = b""  # of an interactive sample with the reference, as in Kattis's .interaction files


@dataclass(frozen=True)
class Block:
    """Earns `points` times the least score of its tests."""

    name: str
    points: Fraction
    tests: tuple[PackedTest, ...]
    sample: bool = False
    subtask: str | None = None  # the one that it is; or a part of, where each test earns its own share


@dataclass(frozen=True)
class PackedSolution:
    """One of the problem's solutions."""

    name: str
    role: str  # reference, right, slow (right, but it may pass the time limit) or wrong
    files: tuple[tuple[str, bytes], ...]  # itself first, then its headers
    verdicts: tuple[tuple[str, str], ...] = ()  # test and verdict, in order; AC for a partial score too
    passes: bool = False  # it is a wrong one, and no test rejects it
    expected: tuple[tuple[str, frozenset[str]], ...] = ()  # the verdicts that it may get in these subtasks


@dataclass(frozen=True)
class Options:
    naming: str = "001.in,001.out"
    tests_only: bool = False
    protocol: str = "testlib"
    full_score: Fraction = Fraction(1)
    pass_fail: bool = False
    language: str = ""  # the main one; `export` fills it in


@dataclass(frozen=True)
class Package:
    kit: Kit
    tests: tuple[PackedTest, ...]
    blocks: tuple[Block, ...]  # each test is in at least one; those without points come last
    scored: bool  # the problem has subtasks, points for samples or partial scores, and they are wanted
    solutions: tuple[PackedSolution, ...]
    statements: tuple[Statement, ...]  # one for each language; that of `options` first
    attachments: tuple[tuple[str, Path], ...]  # files for contestants; a name may have folders
    plain_answers: bool  # a judge that knows only bytes and the case of A-Z reads each as we do
    options: Options
    grader: tuple[tuple[str, bytes], ...] = ()  # the files that are built with a solution, in all languages
    pdfs: tuple[tuple[str, Path], ...] = ()  # statements that came ready, by their languages

    @property
    def titles(self) -> dict[str, str]:
        """By language, the main one first. For a plain statement.md it is the description's."""
        own = self.kit.spec.title
        found = {one.language: own if "/statement.md" in one.shown else one.title for one in self.statements}
        return found or {self.options.language: own}

    @property
    def title(self) -> str:
        return self.titles[self.options.language]

    @property
    def has_program(self) -> bool:
        """Only a checker or an interactor of the problem's own can give part of a test's score."""
        return self.kit.rules.mode == "custom" or self.kit.rules.interactor is not None

    def compares_by(self, mode: str) -> bool:
        """Whether the rules are this mode and no more, case aside, so that a judge's own comparison
        may serve.
        """
        plain = self.plain_answers and self.kit.tidy_answers
        return plain and replace(self.kit.rules, ignore_case=False) == Rules(mode)


@dataclass
class Written:
    """A format's files, and what it could not express."""

    files: dict[str, Content] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def markdown_files(package: Package, folder: str, text_of: Callable[[Statement], str]) -> dict[str, Content]:
    """The statements, their pictures and the attachments, named as in seeds/. `folder` ends in a slash."""
    files: dict[str, Content] = {f"attachments/{name}": path for name, path in package.attachments}
    for at, one in enumerate(package.statements):
        files[f"statement.{one.language}.md" if at else "statement.md"] = text_of(one).encode()
        files.update((picture_name(unquote(name), path), path) for name, path in one.pictures.items())
    return {folder + name: content for name, content in files.items()}


def flat_attachments(package: Package, written: Written) -> dict[str, Path]:
    """For a judge that takes no folders, and few characters in a name."""
    own = {re.sub("[^A-Za-z0-9_.-]", "_", file): path for file, path in package.attachments}
    if len(own) < len(package.attachments):
        hint = "name them apart in ASCII letters, digits, '_', '-' and '.'"
        raise UsageError("two attachments would have the same name on this judge", hint=hint)
    if renamed := sorted(own.keys() - dict(package.attachments).keys()):
        written.notes.append(
            f"the judge takes only plain names, so these attachments are renamed: {', '.join(renamed)}"
        )
    return own


def yaml_file(data: object) -> bytes:
    import yaml

    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=False, width=1000
    ).encode()


def dialogue_files(folder: str, tests: Iterable[PackedTest]) -> Iterator[tuple[str, bytes]]:
    return ((f"{folder}/{test.name}.interaction", test.dialogue) for test in tests if test.dialogue)


def solution_files(folder: str, solutions: Iterable[PackedSolution]) -> Iterator[tuple[str, bytes]]:
    """As in a workspace: the wrong ones in wrong/."""
    for entry in solutions:  # under its own name: several may need the same one to be built
        files = ((entry.name, entry.files[0][1]), *entry.files[1:])
        yield from ((f"{folder}/{'wrong/' * (entry.role == 'wrong')}{name}", data) for name, data in files)
