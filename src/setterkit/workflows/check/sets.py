"""A folder or an archive of outputs, checked against a test set and scored by subtask."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.check.records import CheckResult
from setterkit.execute.executor import Executor
from setterkit.jury import listed
from setterkit.jury.checking import input_fault
from setterkit.jury.jury import Jury
from setterkit.jury.outputs import check_on_valid
from setterkit.jury.scoring import Outcome, Score
from setterkit.store.outputs import open_outputs
from setterkit.store.tests import StoredTest
from setterkit.workflows.progress import Progress, silent, tracked
from setterkit.workflows.sets import open_set

_NO_OUTPUT = CheckResult("WA", "there is no output for this test", code="no-output")


@dataclass(frozen=True)
class CheckedOutput:
    name: str
    result: CheckResult
    subtasks: tuple[str, ...]
    paths: dict[str, str]  # of the input, the output and the answer, as messages give them
    listed: str | None = None  # its name in the problem's roster


@dataclass(frozen=True)
class CheckedSet:
    tests: tuple[CheckedOutput, ...]
    score: Score
    warnings: tuple[str, ...]

    @property
    def deciding(self) -> CheckedOutput:
        """The first test that the jury failed, else the first that was rejected, else the first."""
        return min(self.tests, key=lambda test: (test.result.verdict != "FAIL", test.result.ok))


def check_set(
    jury: Jury,
    tests_path: Path,
    outputs_path: Path,
    answers_path: Path | None,
    executor: Executor,
    progress: Progress = silent,
) -> CheckedSet:
    """The reference gives the answers that the tests lack."""
    with ExitStack() as stack:
        own = answers_path is None and tests_path.resolve() == jury.files.testset_dir.resolve()
        found = stack.enter_context(open_set(jury, None if own else tests_path, executor, progress))
        tests = found.tests
        outputs = stack.enter_context(open_outputs(outputs_path, tests, jury.name_encoding))
        if not outputs.by_test:
            hint = f"name each output after its test: {tests[0].name}.out"
            hint = next(iter(outputs.warnings), hint)
            raise UsageError("no file here is the output of a test", str(outputs_path), hint=hint)
        if answers_path is not None:
            answers = stack.enter_context(open_outputs(answers_path, tests, jury.name_encoding)).by_test
            if lacking := next((test for test in tests if test.name not in answers), None):
                raise UsageError(f"there is no answer for the test {lacking.name}", str(answers_path))
            tests = tuple(
                replace(t, answer=answers[t.name].path, answer_shown=answers[t.name].shown) for t in tests
            )
        jury.checker.prepare()
        work = []
        for test in tests:
            file = outputs.by_test.get(test.name)
            # An output that lies beside its input must not be taken for its own answer.
            itself = file and answers_path is None and _same_file(file.path, file.shown, test)
            work.append((replace(test, answer=None, answer_shown=None) if itself else test, file))
        items = [(test, file and file.path, file.shown if file else "") for test, file in work]
        done = tracked(executor.map(partial(_check_one, jury), items), progress, "checking", len(tests))
        checked = [test for ways in done for test in ways]
        sample_names = jury.samples_among(tests) if jury.spec.sample_points else set()
        outcomes = [
            Outcome(
                t.name, t.subtasks, r.score, t.name in sample_names, t.listed, r.verdict, r.points, r.parts
            )
            for t in checked
            for r in [t.result]
        ]
        score = listed.score(jury, outcomes)
        warnings = (
            *found.warnings(),
            *(f"{file.shown}: matches no test" for file in outputs.unmatched),
            *outputs.warnings,
            *(
                f"the subtask {block.name} has no test, so it earns nothing"
                for block in score.blocks
                if not block.tests
            ),
        )
        return CheckedSet(tuple(checked), score, warnings)


def _same_file(output: Path, shown: str, test: StoredTest) -> bool:
    return test.answer is not None and (shown == test.answer_shown or output.samefile(test.answer))


def _check_one(jury: Jury, item: tuple[StoredTest, Path | None, str]) -> list[CheckedOutput]:
    stored, output, output_shown = item
    validation, checked = jury.validate(stored.input), []
    for test, way in listed.ways_of(jury, stored, validation.listed):
        result = input_fault(validation)
        if result is None and output is not None:
            result = check_on_valid(jury, test.input, output, test.answer, test.shown, way)
        paths = {
            "input": test.shown,
            "output": output_shown,
            "answer": test.answer_shown or "the reference's answer",
        }
        subtasks = test.counted_in(validation.subtasks)
        checked.append(
            CheckedOutput(test.name, result or _NO_OUTPUT, subtasks, paths, way.name if way else None)
        )
    return checked
