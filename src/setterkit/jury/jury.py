"""A problem's files and programs, opened once. Every workflow takes a `Jury`.

Each part is loaded, and its modules imported, when it is first needed: validating an input reads no
solution, and checking an output reads no plan.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from setterkit.base.errors import UsageError
from setterkit.model.format import Spec
from setterkit.store.strays import refuse_strays
from setterkit.store.workspace import ProblemFiles, open_problem

if TYPE_CHECKING:
    from setterkit.base.spool import Held
    from setterkit.check.rules import Rules
    from setterkit.execute.languages import Language
    from setterkit.execute.records import Data
    from setterkit.generate.plan import Plan
    from setterkit.jury.checking import Checker
    from setterkit.jury.dialogue import Interactor
    from setterkit.store.solutions import Solution
    from setterkit.store.tests import StoredTest
    from setterkit.validate.guarantees import Hooks
    from setterkit.validate.records import Repair, Validation

# With a program that travels goes its build, so that a cluster compiles it once. A worker loads the rest.
_TRAVELS = ("files", "choices", "name_encoding", "rules", "reference", "interactor")


@dataclass(frozen=True)
class Jury:
    """Threads may share it, and it pickles. It does not see later changes to a part that it has loaded."""

    files: ProblemFiles
    choices: tuple[str | None, tuple[str, ...], str | None] = (None, (), None)  # see `checking_by`
    name_encoding: str | None = None  # of the names in the archives that this call is given

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in _TRAVELS if name in vars(self)}

    @property
    def name(self) -> str:
        return self.files.name

    @property
    def spec(self) -> Spec:
        return self.files.spec

    @property
    def sandbox(self) -> bool:
        return self.files.sandbox

    @cached_property
    def guarantees(self) -> Hooks:
        from setterkit.jury.guarantees import load_guarantees

        formats = (self.spec.input, *(subtask.input for subtask in self.spec.subtasks))
        named = {f"{self.name}.yaml", *(each.file for fmt in formats for each in fmt.hooks)}
        guarantees = load_guarantees(self.files)
        refuse_strays(self.files, "validators", named)
        return guarantees

    def validate(self, input: Data) -> Validation:
        from setterkit.validate.api import validate

        return validate(self.spec, input, self.guarantees)

    def repair(self, input: Data, encoding: str | None = None) -> Repair:
        from setterkit.validate.api import repair

        return repair(self.spec, input, self.guarantees, encoding)

    def checking_by(self, mode: str | None, allow: Iterable[str] = (), tolerance: str | None = None) -> Jury:
        """The same problem, with a caller's choices laid over its rules for checking."""
        return replace(self, choices=(mode, tuple(allow), tolerance))

    @cached_property
    def rules(self) -> Rules:
        from setterkit.check.config import override
        from setterkit.jury.rules import load_rules

        return override(load_rules(self.files), *self.choices)

    @cached_property
    def checker(self) -> Checker:
        from setterkit.jury.checking import Checker

        return Checker(self.files, self.rules)

    @property
    def interactive(self) -> bool:
        """The jury replies to a solution, within a run or between passes, so no output stands alone."""
        return self.rules.interactor is not None or self.rules.passes > 1

    @property
    def checker_passes(self) -> bool:
        """There are several passes with no interactor: each has an output, which the checker reads."""
        return self.rules.passes > 1 and self.rules.interactor is None and self.rules.mode == "custom"

    @property
    def manner(self) -> str:
        """Of an interactive problem, for a message."""
        return "is interactive" if self.rules.interactor else "runs in several passes"

    @property
    def checks_output(self) -> bool:
        return self.rules.checks_output

    @cached_property
    def interactor(self) -> Interactor | None:
        if self.rules.interactor is None:
            return None
        from setterkit.jury.dialogue import open_interactor

        return open_interactor(self.files, self.rules.interactor, self.rules.passes)

    @cached_property
    def languages(self) -> tuple[Language, ...]:
        from setterkit.store.languages import languages_of

        return languages_of(self.files)

    @cached_property
    def solutions(self) -> tuple[Solution, ...]:
        """The reference first, then the other right ones, then the wrong ones."""
        from setterkit.store.solutions import solutions_of

        return solutions_of(self.files)

    @cached_property
    def grader(self) -> dict[str, bytes]:
        """The files of reference/NAME/grader/, in all languages. Each solution's program has its own."""
        from setterkit.store.graders import grader_files

        return grader_files(self.files)

    @cached_property
    def _reference(self) -> Solution | None:
        from setterkit.store.solutions import reference_of

        return reference_of(self.files)

    @property
    def has_reference(self) -> bool:
        return self._reference is not None

    @cached_property
    def reference(self) -> Solution:
        if self._reference is None:
            raise UsageError(
                f"there is no reference solution: no reference/{self.name}/solution.EXT in a known language",
                hint="write one, such as solution.py or solution.cpp",
            )
        return self._reference

    @cached_property
    def remembered(self) -> dict[bytes, Held]:
        """The reference's outputs on large inputs, by their hashes, while a set is being made."""
        return {}

    def solution_at(self, path: Path, shown: str | None = None) -> Solution:
        """A file that the user names: one of the problem's own, or a submission."""
        from setterkit.store.solutions import open_solution

        return open_solution(self.files, path, shown)

    @cached_property
    def seeds(self) -> tuple[StoredTest, ...]:
        """The hand-made tests: the samples, then the rest."""
        from setterkit.store.seeds import seed_tests

        refuse_strays(self.files, "seeds", {self.name})
        return seed_tests(self.files)

    def samples_among(self, tests: Sequence[StoredTest]) -> set[str]:
        """The names of those marked as samples. A set from elsewhere may hold the samples under any name."""
        if marked := {test.name for test in tests if test.sample}:
            return marked
        inputs = {seed.input.read_bytes() for seed in self.seeds if seed.sample}
        sizes = set(map(len, inputs))
        first = {t.input.read_bytes(): t.name for t in reversed(tests) if t.input.stat().st_size in sizes}
        return {first[data] for data in inputs if data in first}

    @cached_property
    def generators(self) -> dict[str, Callable[..., Any]]:
        from setterkit.jury.plan import generators_of

        return generators_of(self.files)

    @cached_property
    def plan(self) -> Plan:
        from setterkit.jury.plan import load_plan

        return load_plan(self.files)


def open_jury(workspace: Path, name: str, sandbox: bool = True, name_encoding: str | None = None) -> Jury:
    return Jury(open_problem(workspace, name, sandbox), name_encoding=name_encoding)
