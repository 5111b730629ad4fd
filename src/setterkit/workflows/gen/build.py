"""Builds a test set: its inputs, the search that strengthens them, their answers, and the folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from setterkit.base.errors import JuryError, UsageError, did_you_mean
from setterkit.columns.chance import VERSION
from setterkit.execute.executor import Executor
from setterkit.generate.plan import MAX_COUNT, MAX_EFFORT
from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.store.tests import StoredTest
from setterkit.store.testsets import numbered, replacing
from setterkit.workflows.gen.inputs import Inputs, Progress


@dataclass(frozen=True)
class GeneratedTest:
    name: str
    input: bytes
    answer: bytes | None
    family: str
    why: str
    subtasks: tuple[str, ...]


@dataclass(frozen=True)
class Suite:
    jury: str
    seed: int
    effort: int
    tests: tuple[GeneratedTest, ...]
    notes: tuple[str, ...]
    complete: bool  # these are all the inputs that exist


@dataclass(frozen=True)
class Built:
    folder: Path
    manifest: dict[str, Any]
    notes: tuple[str, ...]
    complete: bool


class _Making:
    """Checks the call and the problem's files at once; the work starts with `tests`."""

    def __init__(
        self,
        jury: Jury,
        executor: Executor,
        count: int | None,
        seed: int | None,
        subtask: str | None,
        effort: int | None,
        answers: bool,
        progress: Progress | None,
    ) -> None:
        names = [each.name for each in jury.spec.subtasks]
        if subtask is not None and subtask not in names:
            hint = did_you_mean(subtask, names) or (
                f"its subtasks are: {', '.join(names)}" if names else "it has no subtasks"
            )
            raise UsageError(f"'{jury.name}' has no subtask '{subtask}'", hint=hint)
        for option, value, low, high in (("count", count, 1, MAX_COUNT), ("effort", effort, 0, MAX_EFFORT)):
            if value is not None and not low <= value <= high:
                raise UsageError(f"--{option} must be in {low}..{high}, but is {value}")
        plan = jury.plan
        self.jury, self.executor, self.progress = (
            jury,
            executor,
            progress or (lambda stage, done, total: None),
        )
        self.seed, self.effort = (
            plan.seed if seed is None else seed,
            plan.effort if effort is None else effort,
        )
        self.inputs = Inputs(jury, plan, count or plan.count, self.seed, subtask, executor, self.progress)
        if answers and not jury.has_reference:
            raise UsageError(
                f"there is no reference solution: no reference/{jury.name}/solution.EXT in a known language",
                hint="write it, or ask for inputs alone with --no-answers",
            )
        self.reference = jury.reference if answers else None
        self.effort *= self.effort > 0 and jury.has_reference

    def tests(self) -> Iterator[GeneratedTest]:
        inputs, jury = self.inputs, self.jury
        inputs.gather()
        cases = list(inputs.cases.values())
        if self.reference is not None:  # a wrong reference is found before the search leans on it
            seeds = [(inputs.cases[key].data, test) for key, test in inputs.seeds.items()]
            known = dict(
                zip(
                    inputs.seeds,
                    self.executor.map(partial(_seed_answer, jury), seeds),
                    strict=True,
                )
            )
        if self.effort and not inputs.complete and not all(case.keep for case in cases):
            cases = self._strengthened(cases)
        places = {key: at for at, key in enumerate(list(inputs.cases)[: inputs.fixed])}
        cases.sort(
            key=lambda case: (
                places.get(case.data, len(places)),
                not case.family.startswith("edge/"),
                len(case.data),
            )
        )
        names = [numbered(at + 1, len(cases)) for at in range(len(cases))]
        solved: Iterator[bytes | None] = iter([None] * len(cases))
        if self.reference is not None:
            rest = [(name, case) for name, case in zip(names, cases, strict=True) if case.data not in known]
            found = self.executor.map(partial(_answer, jury), rest)
            solved = (known[case.data] if case.data in known else next(found) for case in cases)
        for at, (name, case, output) in enumerate(zip(names, cases, solved, strict=True)):
            self.progress("solving" if self.reference else "writing", at + 1, len(cases))
            yield GeneratedTest(name, case.data, output, case.family, case.why, case.subtasks)

    def _strengthened(self, cases: Sequence[Case]) -> list[Case]:
        from setterkit.workflows.search.strengthen import strengthen

        inputs = self.inputs
        chosen = strengthen(
            self.jury,
            inputs.format,
            cases,
            seed=self.seed,
            effort=self.effort,
            executor=self.executor,
            progress=self.progress,
            note=inputs.notes.append,
        )
        found = []
        for case in chosen:
            if case.data not in inputs.cases:
                validation = self.jury.validate(case.data)
                if not validation.ok:
                    raise JuryError(
                        f"the search made an invalid test: {validation.problems[0].message}",
                        hint="--effort 0 skips it",
                    )
                case = replace(case, subtasks=validation.subtasks)
            found.append(replace(case, subtasks=inputs.cases.get(case.data, case).subtasks))
        return found


def _solved(jury: Jury, data: bytes, name: str) -> bytes:
    from setterkit.jury.reference import answer

    output = answer(jury, data, name)
    if jury.spec.output is not None and (fault := jury.checker.answer_fault(data, output)):
        raise JuryError(
            f"on {name}, {fault.message} (line {fault.line}, column {fault.column})", jury.reference.name
        )
    return output


def _answer(jury: Jury, test: tuple[str, Case]) -> bytes:
    name, case = test
    try:
        return _solved(jury, case.data, f"test {name} ({case.why})")
    except JuryError as error:
        lines = case.data.decode().splitlines()
        short = len(case.data) <= 200 and len(lines) <= 12
        hint = (
            f"its input: {' ⏎ '.join(lines)}" if short else "--no-answers --effort 0 writes the inputs alone"
        )
        raise JuryError(error.message, error.path, error.line, error.hint or hint) from None


def _seed_answer(jury: Jury, seed: tuple[bytes, StoredTest]) -> bytes:
    data, test = seed
    output = _solved(jury, data, test.shown)
    if test.answer is not None and not jury.interactive:
        result = jury.checker.check(data, output, test.answer)
        if not result.ok:
            place = f"line {result.line}, column {result.column}: " if result.line else ""
            hint = "one of the two is wrong; 'tk solve' prints the reference's answer"
            raise JuryError(
                f"the reference does not reproduce {test.answer_shown}: {place}{result.message}",
                jury.reference.name,
                hint=hint,
            )
    return output


def make_tests(
    jury: Jury,
    executor: Executor,
    *,
    count: int | None = None,
    seed: int | None = None,
    subtask: str | None = None,
    effort: int | None = None,
    answers: bool = True,
    progress: Progress | None = None,
) -> Suite:
    """A test set in memory. What is None comes from the plan."""
    making = _Making(jury, executor, count, seed, subtask, effort, answers, progress)
    tests = tuple(making.tests())
    return Suite(
        jury.name, making.seed, making.effort, tests, tuple(making.inputs.notes), making.inputs.complete
    )


def build(
    jury: Jury,
    executor: Executor,
    *,
    out: Path | None = None,
    count: int | None = None,
    seed: int | None = None,
    subtask: str | None = None,
    effort: int | None = None,
    answers: bool = True,
    progress: Progress | None = None,
) -> Built:
    """Replaces the folder's test set as a whole, or not at all."""
    making = _Making(jury, executor, count, seed, subtask, effort, answers, progress)
    folder = out or jury.files.testset_dir
    with replacing(folder) as draft:
        for test in making.tests():
            draft.add(
                test.name, test.input, test.answer, family=test.family, subtasks=test.subtasks, why=test.why
            )
        keys = {"problem": jury.name, "seed": making.seed, "generator": VERSION, "effort": making.effort}
        manifest = draft.commit(
            **keys, **({"subtask": subtask} if subtask else {}), complete=making.inputs.complete
        )
    return Built(folder, manifest, tuple(making.inputs.notes), making.inputs.complete)
