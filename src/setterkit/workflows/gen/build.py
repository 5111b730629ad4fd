"""Builds a test set: its inputs, the search that strengthens them, their answers, and the folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from setterkit.base.atomic import write_new
from setterkit.base.errors import JuryError, UsageError, did_you_mean
from setterkit.base.spool import Held
from setterkit.columns.chance import VERSION
from setterkit.execute.executor import Executor
from setterkit.generate.plan import MAX_COUNT, MAX_EFFORT
from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.jury.listed import for_test
from setterkit.store.files import read_bytes
from setterkit.store.marks import MEND_GUESS, MEND_UNREAD, guesses_left, unread_left
from setterkit.store.origins import Confirmation, origins_of, program_digest
from setterkit.store.roster import roster_file
from setterkit.store.seeds import is_imported
from setterkit.store.tests import StoredTest
from setterkit.store.testsets import numbered, replacing
from setterkit.workflows.gen.ahead import building_ahead
from setterkit.workflows.gen.inputs import Inputs
from setterkit.workflows.progress import Progress, silent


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
    problem: str
    seed: int
    effort: int
    tests: tuple[GeneratedTest, ...]
    notes: tuple[str, ...]
    complete: bool  # these are all the inputs that exist


@dataclass(frozen=True)
class WrittenSet:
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
        *,
        count: int | None = None,
        seed: int | None = None,
        subtask: str | None = None,
        effort: int | None = None,
        answers: bool = True,
        progress: Progress = silent,
    ) -> None:
        """What is None comes from the plan."""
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
        # The best known answers to a few fixed inputs need no program.
        self.stored = (
            answers and not jury.has_reference and jury.spec.submit == "outputs" and bool(jury.seeds)
        )
        if self.stored:
            if lacking := next((test for test in jury.seeds if test.answer is None), None):
                hint = "add the best known one as its .out file"
                raise UsageError("this has no answer, and there is no reference", lacking.shown, hint=hint)
            count = min(count or MAX_COUNT, len({read_bytes(test.input) for test in jury.seeds}))
        elif answers and not jury.has_reference:
            raise UsageError(
                f"there is no reference solution: no reference/{jury.name}/solution.EXT in a known language",
                hint="write it, or ask for inputs alone with --no-answers",
            )
        self.jury, self.executor, self.progress, self.answers = jury, executor, progress, answers
        self.seed = plan.seed if seed is None else seed
        self.effort = plan.effort if effort is None else effort
        self.effort *= self.effort > 0 and jury.has_reference
        self.inputs = Inputs(jury, plan, count or plan.count, self.seed, subtask, executor, progress)
        self.inputs.solving, self.inputs.aiming = answers, self.effort > 0
        left = (guesses_left(jury.files), MEND_GUESS), (unread_left(jury.files), MEND_UNREAD)
        self.inputs.notes += (f"{marks}. {mend}" for marks, mend in left if marks)

    def tests(self) -> Iterator[tuple[str, Case, bytes | None]]:
        """Each one's name, input and answer."""
        inputs, jury = self.inputs, self.jury
        known: dict[Held, bytes] = {}
        with building_ahead(jury, self.executor.jobs if self.effort else 1):
            inputs.gather()
            cases = list(inputs.cases.values())
            if self.answers:  # a wrong reference is found before the search leans on it
                found = self.executor.map(partial(_seed_answer, jury), inputs.seeds.items())
                known.update(zip(inputs.seeds, found, strict=True))
            if self.effort and not inputs.complete and not all(case.keep for case in cases):
                cases = self._strengthened(cases)
        places = {key: at for at, key in enumerate(list(inputs.cases)[: inputs.fixed])}
        cases.sort(
            key=lambda c: (places.get(c.text, len(places)), not c.family.startswith("edge/"), len(c.text))
        )
        named = {numbered(at, len(cases)): case for at, case in enumerate(cases, 1)}
        rest = [(c.text, f"test {name} ({c.why})") for name, c in named.items() if c.text not in known]
        found = self.executor.map(partial(_solved, jury), rest if self.answers else ())
        mute = self.answers and not (jury.interactive or self.stored)
        for at, (name, case) in enumerate(named.items(), 1):
            output = known[case.text] if case.text in known else next(found, None)
            mute = mute and not (output or b"").strip()
            self.progress("solving" if self.answers else "writing", at, len(cases))
            yield name, case, output
        jury.remembered.clear()
        if mute:
            from setterkit.jury.reference import silence

            raise silence(jury).on(cases[0].data)

    def _strengthened(self, cases: Sequence[Case]) -> list[Case]:
        from setterkit.workflows.search.strengthen import strengthen

        inputs = self.inputs
        # An imported test may break the description, and then the search cannot read it.
        odd = [case for case in cases if self.jury.spec.roster and not self.jury.validate(case.data).readable]
        chosen = strengthen(
            self.jury,
            inputs.format,
            [case for case in cases if case not in odd],
            seed=self.seed,
            effort=self.effort,
            executor=self.executor,
            progress=self.progress,
            note=inputs.notes.append,
        )
        found = list(odd)
        for case in chosen:
            if case.text not in inputs.cases:
                validation = self.jury.validate(case.data)
                if not validation.ok:
                    raise JuryError(
                        f"the search made an invalid test: {validation.problems[0].message}",
                        hint="--effort 0 skips it",
                    )
                case = replace(case, subtasks=validation.subtasks)
            found.append(replace(case, subtasks=inputs.cases.get(case.text, case).subtasks))
        return found


def _solved(jury: Jury, test: tuple[Held, str], hint: Path | None = None) -> bytes:
    from setterkit.jury.reference import output_of, recalled

    data, name = bytes(test[0]), test[1]
    output = recalled(jury, data) or output_of(jury, data, name, hint)
    if jury.spec.output is not None and (fault := jury.checker.answer_fault(data, output)):
        message = f"on {name}, {fault.message} (line {fault.line}, column {fault.column})"
        raise JuryError(message, jury.reference.name).on(data)
    return output


def _seed_answer(jury: Jury, seed: tuple[Held, StoredTest]) -> bytes:
    data, test = bytes(seed[0]), seed[1]
    if test.answer and not jury.has_reference:
        if not (result := jury.checker.check(data, test.answer, test.answer)).ok:
            raise JuryError(
                f"the checker rejects this answer: {result.message}", test.answer_shown, result.line
            )
        return read_bytes(test.answer)
    output = _solved(jury, (data, test.shown), test.answer if is_imported(jury.files, test) else None)
    if test.answer is not None and not jury.interactive:
        result = for_test(jury, data).checker.check(data, output, test.answer)
        if not result.ok:
            place = f"line {result.line}, column {result.column}: " if result.line else ""
            hint = "one of the two is wrong; 'tk solve' prints the reference's answer"
            raise JuryError(
                f"the reference does not reproduce {test.answer_shown}: {place}{result.message}",
                jury.reference.name,
                hint=hint,
            )
    return read_bytes(test.answer) if test.answer and is_imported(jury.files, test) else output


def make_tests(jury: Jury, executor: Executor, **options: Any) -> Suite:
    """A test set in memory. The options are those of `_Making`."""
    making = _Making(jury, executor, **options)
    tests = tuple(
        GeneratedTest(name, case.data, answer, case.family, case.why, case.subtasks)
        for name, case, answer in making.tests()
    )
    inputs = making.inputs
    return Suite(jury.name, making.seed, making.effort, tests, tuple(inputs.notes), inputs.complete)


def build(jury: Jury, executor: Executor, *, out: Path | None = None, **options: Any) -> WrittenSet:
    """Replaces the folder's test set as a whole, or not at all."""
    making, folder = _Making(jury, executor, **options), out or jury.files.testset_dir
    inputs = making.inputs
    keys = {"problem": jury.name, "seed": making.seed, "generator": VERSION, "effort": making.effort}
    keys |= {"subtask": inputs.subtask} if inputs.subtask else {}
    solved = making.answers and not making.stored
    keys |= {"reference": program_digest(jury.reference.program)} if solved else {}
    # Taken first, so that a file which is edited during the work counts as changed.
    keys["made_from"] = origins_of(jury.files, jury.plan, jury.seeds)
    confirmation = Confirmation(jury.files, jury.reference.program) if solved else None
    if jury.spec.roster and not jury.files.roster_path.exists():  # it is known only from the old manifest
        write_new(jury.files.roster_path, roster_file(jury.spec.roster))
    with replacing(folder, inputs.subtask) as draft:
        for name, case, answer in making.tests():
            draft.add(name, case.text, answer, family=case.family, subtasks=case.subtasks, why=case.why)
        manifest = draft.commit(**keys, complete=inputs.complete)
    if confirmation:
        confirmation.save([(test["sha256"], test["answer_sha256"]) for test in manifest["tests"]])
    return WrittenSet(folder, manifest, tuple(inputs.notes), inputs.complete)
