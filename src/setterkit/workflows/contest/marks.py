"""A mark for each person on each problem: that of their best attempt."""

from __future__ import annotations

import posixpath
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from setterkit.base.errors import TkError, UsageError
from setterkit.check.records import plain_number
from setterkit.execute.executor import Executor
from setterkit.execute.records import bytes_of
from setterkit.jury.jury import Jury
from setterkit.jury.records import UNJUDGED, JudgeTest, SolutionResult, TestResult
from setterkit.jury.scoring import Outcome, score_tests
from setterkit.store.entry_names import writable_name
from setterkit.store.marks import guesses_left
from setterkit.store.solutions import Solution, handed_in
from setterkit.store.submissions import HandedIn, Known, open_submissions
from setterkit.workflows.progress import Progress, silent, tracked
from setterkit.workflows.run.entries import confined
from setterkit.workflows.run.judge import PATIENCE, judge, prepare_tests
from setterkit.workflows.sets import open_set

_SHOWN_BYTES = 1 << 16
_SHRINK_RUNS = 300


@dataclass(frozen=True)
class ProblemColumn:
    name: str
    title: str
    letter: str
    maximum: Fraction
    tests: int


@dataclass(frozen=True)
class FailedInput:
    """The start of an input on which an attempt fails, and of its answer."""

    input: bytes
    answer: bytes
    result: TestResult
    shrunk: bool = False


@dataclass(frozen=True)
class Attempt:
    file: HandedIn
    result: SolutionResult
    example: FailedInput | None = None

    @property
    def score(self) -> Fraction | None:
        """None where the machine or the checker is at fault."""
        return None if self.result.verdict in ("FAIL", UNJUDGED) else self.result.score.total

    def as_json(self) -> dict[str, Any]:
        whole = self.result.as_json()
        kept = {key: whole[key] for key in ("path", "verdict", "passed", "failed_test", "message")}
        return {**kept, "score": _number(self.score), "skipped": len(self.result.skipped)}


@dataclass(frozen=True)
class Person:
    name: str
    attempts: dict[str, list[Attempt]]  # for every problem, the one that counts first

    @property
    def scores(self) -> dict[str, Fraction | None]:
        return {name: own[0].score if own else Fraction(0) for name, own in self.attempts.items()}

    @property
    def total(self) -> Fraction | None:
        known = [score for score in self.scores.values() if score is not None]
        return Fraction(sum(known)) if len(known) == len(self.attempts) else None


@dataclass(frozen=True)
class Marks:
    columns: tuple[ProblemColumn, ...]
    people: tuple[Person, ...]
    unmatched: tuple[HandedIn, ...]
    notes: tuple[str, ...]

    @property
    def maximum(self) -> Fraction:
        return Fraction(sum(column.maximum for column in self.columns))

    @property
    def unknown(self) -> list[Attempt]:
        """The attempts that leave a person without a mark."""
        return [
            own[0] for one in self.people for own in one.attempts.values() if own and own[0].score is None
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": not self.unknown,
            "problems": [{**vars(one), "maximum": plain_number(one.maximum)} for one in self.columns],
            "people": [
                {
                    "name": one.name,
                    "total": _number(one.total),
                    "scores": {name: _number(score) for name, score in one.scores.items()},
                    "attempts": {name: [a.as_json() for a in own] for name, own in one.attempts.items()},
                }
                for one in self.people
            ],
            "unmatched": [
                {"path": file.shown, "person": file.person, "why": file.why, "detail": file.detail}
                for file in self.unmatched
            ],
            "notes": list(self.notes),
        }


def _number(score: Fraction | None) -> float | None:
    return None if score is None else plain_number(score)


def mark(
    juries: Sequence[Jury],
    known: Mapping[str, Known],
    path: Path,
    executor: Executor,
    *,
    takes_all: bool = False,
    run_all: bool = False,
    shrink_seconds: float = 0,
    progress: Progress = silent,
) -> Marks:
    """Files for a `known` problem that has no jury here are left alone. With `takes_all`, the first
    problem also gets the programs that name none.
    """
    first = juries[0]
    if first.files.workspace.resolve().is_relative_to(path.resolve()):
        hint = "put the people's folders into a folder of their own, and give that one"
        raise UsageError("this folder holds the problems' own files", str(path), hint=hint)
    with ExitStack() as stack:
        only = first.name if takes_all else None
        handed = stack.enter_context(
            open_submissions(path, known, only, first.languages, first.name_encoding)
        )
        # Every set is opened first, so that a stale one is refused before the long work.
        sets = [stack.enter_context(open_set(jury, None, executor, progress)) for jury in juries]
        people = {name: Person(name, {jury.name: [] for jury in juries}) for name in handed.people}
        columns, notes = [], list(handed.notes)
        for jury, found in zip(juries, sets, strict=True):
            files = [file for file in handed.files if file.problem == jury.name]
            if known[jury.name].outputs:
                files, more = _in_folders(files, Path(stack.enter_context(TemporaryDirectory()))), list[str]()
                solutions = [handed_in(file.path, file.shown) for file in files if file.path]
            else:
                solutions, more = confined(jury, [_opened(jury, file) for file in files], executor, [path])
            tests = prepare_tests(jury, found.tests, executor, progress)
            judged = judge(
                jury, solutions, tests, executor, run_all=run_all, patience=PATIENCE, progress=progress
            )
            own = (*found.warnings(), *more, guesses_left(jury.files), *judged.notes)
            notes += (f"{jury.name}: {note}" for note in own if note and not note.startswith("solution."))
            for file, result in zip(files, judged.solutions, strict=True):
                people[file.person or ""].attempts[jury.name].append(Attempt(file, result))
            groups = [attempts for person in people.values() if (attempts := person.attempts[jury.name])]
            for attempts in groups:
                attempts.sort(key=_rank, reverse=True)
            made = executor.map(partial(_example, jury, tests, shrink_seconds), [a[0].result for a in groups])
            for attempts, example in zip(
                groups, tracked(made, progress, "shrinking", len(groups)), strict=True
            ):
                attempts[0] = replace(attempts[0], example=example)
            failures = [attempts[0].result.failure for attempts in groups]
            if of_form := [one.message for one in failures if one and one.verdict == "PE"]:
                notes.append(f"{jury.name}: PE for {len(of_form)} of {len(groups)}, such as: {of_form[0]}")
            columns.append(_column(jury, known[jury.name].letter, tests))
    unmatched = tuple(file for file in handed.files if file.why)
    return Marks(tuple(columns), tuple(people.values()), unmatched, tuple(notes))


def _opened(jury: Jury, file: HandedIn) -> Solution:
    """Equal sources share a build and its messages, so a program must not bear its author's name."""
    assert file.path
    solution = jury.solution_at(file.path, name := "solution" + PurePosixPath(file.name).suffix)
    return replace(solution, name=file.shown, role="submission", program=replace(solution.program, name=name))


def _in_folders(outputs: Sequence[HandedIn], scratch: Path) -> list[HandedIn]:
    """The outputs that lie together are one attempt, and are copied to a folder of its own."""
    attempts: dict[tuple[str | None, str], HandedIn] = {}
    for file in outputs:
        folder, name = posixpath.split(file.name)
        whole = replace(
            file, name=f"{folder}/", shown=file.shown.removesuffix(name), path=scratch / str(len(attempts))
        )
        place = attempts.setdefault((file.person, folder), whole).path
        assert place and file.path
        place.mkdir(exist_ok=True)
        shutil.copyfile(file.path, place / writable_name(name))
    return list(attempts.values())


def _rank(attempt: Attempt) -> tuple[Fraction, int, int, bool]:
    """One that could not be judged may be the best, unless another has the full score."""
    result, known = attempt.result, attempt.score is not None
    return result.score.total if known else result.score.maximum, known, result.passed, result.verdict != "CE"


def _column(jury: Jury, letter: str, tests: Sequence[JudgeTest]) -> ProblemColumn:
    unrun = [Outcome(t.name, t.subtasks, None, t.sample, t.listed.name if t.listed else None) for t in tests]
    return ProblemColumn(
        jury.name, jury.spec.title, letter, score_tests(jury.spec, unrun).maximum, len(tests)
    )


def _example(
    jury: Jury, tests: Sequence[JudgeTest], seconds: float, result: SolutionResult
) -> FailedInput | None:
    failure = result.failure
    if failure is None or not failure.name or failure.verdict == "FAIL":
        return None
    test = next(test for test in tests if test.name == failure.name)
    data = bytes_of(test.input)
    # A sample is known to its reader, and a broken limit is mostly a matter of size.
    worth = (
        failure.verdict in ("WA", "PE", "RE") and not test.sample and not (test.listed and test.listed.args)
    )
    if seconds and worth and jury.has_reference and jury.spec.submit != "outputs":
        from setterkit.workflows.stress.shrink import shrink_input

        try:
            found = shrink_input(jury, result.solution, data, test.name, seconds=seconds, runs=_SHRINK_RUNS)
        except TkError:  # such as an imported test that breaks the description; the test itself will do
            found = None
        small = found.failure if found and found.repeats else None
        if small and len(small.input) < len(data) and small.result.verdict == failure.verdict:
            return FailedInput(small.input[:_SHOWN_BYTES], small.answer[:_SHOWN_BYTES], small.result, True)
    return FailedInput(data[:_SHOWN_BYTES], bytes_of(test.answer)[:_SHOWN_BYTES], failure)
