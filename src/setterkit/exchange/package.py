"""All that an export is made from, whatever its format."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from pathlib import Path

from setterkit.check.rules import Rules
from setterkit.exchange.bundle import bundle
from setterkit.exchange.runtime.kit import Kit
from setterkit.store.tree import Content, Script

MIB = 1 << 20


@dataclass(frozen=True)
class Case:
    name: str  # its number: 001
    input: bytes | Path
    answer: bytes | Path
    sample: bool
    subtasks: tuple[str, ...]  # those whose rules it meets


@dataclass(frozen=True)
class Block:
    """Earns `points` times the least score of its tests."""

    name: str
    points: Fraction
    tests: tuple[Case, ...]
    sample: bool = False


@dataclass(frozen=True)
class Entry:
    """One of the problem's solutions.

    `verdicts` is empty unless the format sorts solutions by how they fail.
    """

    name: str
    role: str  # reference, right, slow (right, but it may pass the time limit) or wrong
    files: tuple[tuple[str, bytes], ...]  # itself first, then its headers
    verdicts: tuple[tuple[str, str], ...] = ()  # test and verdict, in order; AC for a partial score too
    passes: bool = False  # it is a wrong one, and no test rejects it


@dataclass(frozen=True)
class Options:
    naming: str = "001.in,001.out"
    tests_only: bool = False
    protocol: str = "testlib"
    full_score: Fraction = Fraction(1)
    pass_fail: bool = False
    language: str = "en"


@dataclass(frozen=True)
class Package:
    kit: Kit
    tests: tuple[Case, ...]
    blocks: tuple[Block, ...]  # each test is in at least one; those without points come last
    scored: bool  # the problem has subtasks, points for samples or partial scores, and they are wanted
    solutions: tuple[Entry, ...]
    statement: str | None  # Markdown
    pictures: tuple[tuple[str, Path], ...]  # those that lie beside the statement, and that it shows
    plain_answers: bool  # each is laid out as `output:` says, and is ASCII if case is ignored
    options: Options

    @property
    def has_program(self) -> bool:
        """Only a checker or an interactor of the problem's own can give part of a test's score."""
        return self.kit.rules.mode == "custom" or self.kit.rules.interactor is not None

    def compares_by(self, mode: str) -> bool:
        """Whether the rules are this mode and no more, case aside, so that a judge's own comparison
        may serve.
        """
        return self.plain_answers and replace(self.kit.rules, ignore_case=False) == Rules(mode)


@dataclass
class Written:
    """A format's files, and what it could not express."""

    files: dict[str, Content] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def number(value: Fraction | float) -> int | float:
    return int(value) if value == int(value) else float(value)


def yaml_file(data: object) -> bytes:
    import yaml

    return yaml.safe_dump(
        data, sort_keys=False, allow_unicode=True, default_flow_style=False, width=1000
    ).encode()


def validator_script(package: Package, accept: int, reject: int) -> Script:
    kit = package.kit
    kit = Kit(kit.spec, Rules(), tuple(file for file in kit.files if file[0].startswith("validators/")))
    purpose = (
        f"Validates the input on stdin: exit code {accept}, or {reject} and why. "
        "Arguments: subtasks that it must be in."
    )
    return _script(purpose, "validator", kit, f"sys.argv[1:], {accept}, {reject}")


def checker_script(package: Package, protocol: str, full_score: Fraction | None = None) -> Script:
    what = "Talks to a solution" if package.kit.rules.interactor else "Checks an output"
    scale = None if full_score is None else str(full_score)
    purpose = f"{what}, by the {protocol} convention.{f' Scores are out of {scale}.' if scale else ''}"
    return _script(purpose, "checker", checker_kit(package), f"sys.argv[1:], {protocol!r}, {scale!r}")


def checker_kit(package: Package) -> Kit:
    kit = package.kit
    own = tuple(file for file in kit.files if file[0].startswith("checkers/"))
    return replace(kit, spec=replace(kit.spec, subtasks=()), files=own)


def _script(purpose: str, module: str, kit: Kit, arguments: str) -> Script:
    entry = f"setterkit.exchange.runtime.{module}"
    tail = (
        'if __name__ == "__main__":\n    from setterkit.frozen import KIT\n'
        f"    from {entry} import main\n\n    sys.exit(main(KIT, {arguments}))\n"
    )
    return Script(bundle(purpose, entry, kit, tail))


def solution_files(folder: str, solutions: Iterable[Entry]) -> Iterator[tuple[str, bytes]]:
    """As in a workspace: the wrong ones in wrong/."""
    for entry in solutions:
        yield from (
            (f"{folder}/{'wrong/' * (entry.role == 'wrong')}{name}", data) for name, data in entry.files
        )


def portability_notes(kit: Kit) -> Iterator[str]:
    """What the problem's own Python needs that a judge may lack."""
    for name, source in kit.files:
        try:
            tree = ast.parse(source, feature_version=(3, 9))
        except SyntaxError as error:
            yield f"{name}:{error.lineno}: Python 3.9, which many judges run, cannot read this: {error.msg}"
            continue
        for node in ast.walk(tree):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = (
                    [node.module or ""] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                )
                for module in {name.partition(".")[0] for name in names} - {
                    *sys.stdlib_module_names,
                    "setterkit",
                }:
                    yield f"{name}:{node.lineno}: the judge needs the Python package '{module}'"
    for program in kit.programs:
        yield (
            f"the judge needs '{(program.build or program.run)[0].replace('{python}', 'python3')}' "
            f"for the {program.role}"
        )
