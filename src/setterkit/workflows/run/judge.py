"""Many solutions on many tests: verdicts and scores, the same with any number of jobs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from setterkit.base.errors import JuryError
from setterkit.base.visible import visible
from setterkit.check.records import plain_number
from setterkit.execute.executor import Executor, LocalExecutor, cores
from setterkit.execute.run import limits_for, remark_on
from setterkit.jury.jury import Jury
from setterkit.jury.listed import score, ways_of
from setterkit.jury.records import UNJUDGED, Judgement, JudgeTest, SolutionResult, TestResult
from setterkit.jury.reference import answer
from setterkit.jury.scoring import Outcome, still_matters
from setterkit.jury.trial import judge_test, missing_tool
from setterkit.model.format import Spec
from setterkit.store.expectations import Expected
from setterkit.store.solutions import OUTPUTS, Solution
from setterkit.store.tests import StoredTest
from setterkit.workflows.progress import Progress, silent, tracked
from setterkit.workflows.run.handed_in import judge_outputs

PATIENCE = 3  # for a class, whose tests passed are counted even where they earn nothing


def prepare_tests(
    jury: Jury, tests: Sequence[StoredTest], executor: Executor, progress: Progress = silent
) -> tuple[JudgeTest, ...]:
    """Validates each, finds its subtasks, and has the reference give an answer that is missing."""
    lacking = next((test for test in tests if test.answer is None and jury.checks_output), None)
    if lacking and not jury.has_reference:
        raise JuryError("this test has no answer, and there is no reference to give one", lacking.shown)
    examined = tracked(executor.map(partial(_examine, jury), tests), progress, "validating tests", len(tests))
    samples = jury.samples_among(tests)
    return tuple(replace(test, sample=test.name in samples) for ways in examined for test in ways)


def _examine(jury: Jury, test: StoredTest) -> list[JudgeTest]:
    """The test, once for each way in which it is listed."""
    validation = jury.validate(test.input)
    if not validation.ok:
        fault = validation.problems[0]
        hint = "'tk validate' lists the faults, and its --fix mends those of form"
        raise JuryError(f"the test is invalid: {fault.message}", test.shown, fault.line, hint)
    made = answer(jury, test.input, test.shown) if jury.checks_output and test.answer is None else b""
    if failure := jury.checker.answer_fault(test.input, test.answer or made):
        raise JuryError(
            failure.message, test.answer_shown or f"the reference's answer to {test.shown}", failure.line
        )
    subtasks = test.counted_in(validation.subtasks)
    return [
        JudgeTest(way.name, way.input, way.answer or made, subtasks, listed=listed)
        for way, listed in ways_of(jury, test, validation.listed)
    ]


def judge(
    jury: Jury,
    solutions: Sequence[Solution],
    tests: Sequence[JudgeTest],
    executor: Executor,
    *,
    run_all: bool = False,
    patience: int = 0,
    progress: Progress = silent,
) -> Judgement:
    """A task is one solution's tests in order; with cores to spare, they are dealt into several.

    Tests that cannot change the score are skipped once a solution has had `patience` time-outs.
    """
    patience = len(tests) if run_all else patience
    jury.checker.prepare()
    if any(solution.program.language == OUTPUTS for solution in solutions):  # a folder cannot travel
        executor = LocalExecutor(min(executor.jobs, cores()))
    parts = max(1, min(len(tests), -(-executor.jobs // max(1, len(solutions)))))
    tasks = [(solution, slice(part, None, parts)) for solution in solutions for part in range(parts)]
    found: list[dict[str, TestResult]] = [{} for _ in solutions]
    progress("judging", 0, len(tasks))
    remarks = []
    done = executor.map(partial(_judge_part, jury, tuple(tests), patience), tasks)
    for index, (results, remark) in enumerate(tracked(done, progress, "judging", len(tasks))):
        remarks += [remark] if remark and not index % parts else []
        if solutions[index // parts].role == "reference":
            _require_no_crash(solutions[index // parts], tests, results)
        found[index // parts].update((result.name, result) for result in results)
    spec = jury.spec
    results_of = tuple(
        summed_as_run(jury, solution, tests, lambda test, ran=ran: ran[test.name], patience)  # type: ignore[misc]
        for solution, ran in zip(solutions, found, strict=True)
    )
    return Judgement(jury.name, spec.limits, tuple(tests), results_of, (*remarks, *_notes(spec, tests)))


def summed_as_run(
    jury: Jury,
    solution: Solution,
    tests: Sequence[JudgeTest],
    result_of: Callable[[JudgeTest], TestResult],
    patience: int = 0,
) -> SolutionResult:
    """`result_of` is asked only for the tests that a judge would run."""
    return _summed(jury, solution, tests, _in_order(jury.spec, tests, patience, result_of))


def _require_no_crash(reference: Solution, tests: Sequence[JudgeTest], results: list[TestResult]) -> None:
    for crash in (result for result in results if result.verdict == "RE"):
        input = next(test.input for test in tests if test.name == crash.name)
        raise JuryError(f"the reference crashed on test {crash.name}: {crash.message}", reference.name).on(
            input
        )


def _judge_part(
    jury: Jury, tests: Sequence[JudgeTest], patience: int, task: tuple[Solution, slice]
) -> tuple[list[TestResult], str]:
    solution, part = task
    if (program := solution.program).language == OUTPUTS:
        return judge_outputs(jury, solution, tests, part)
    if lack := missing_tool(program):
        return [TestResult(test.name, UNJUDGED, message=visible(lack, 500)) for test in tests[part]], ""

    def result_of(test: JudgeTest) -> TestResult:
        return judge_test(jury, program, test.input, test.answer, name=test.name, listed=test.listed)

    return _in_order(jury.spec, tests[part], patience, result_of), remark_on(program)


def _in_order(
    spec: Spec, tests: Sequence[JudgeTest], patience: int, result_of: Callable[[JudgeTest], TestResult]
) -> list[TestResult]:
    """A part of the tests skips only what all of them would, so the parts' results can be replayed as one."""
    results: list[TestResult] = []
    lost: list[Outcome] = []
    for test in tests:
        if patience > 0 or still_matters(spec, _outcome(test, None), lost):
            results.append(result := result_of(test))
            if result.verdict in ("CE", UNJUDGED):
                break
            patience -= result.verdict == "TLE"
            if not result.score:
                lost.append(_outcome(test, result))
    return results


def _outcome(test: JudgeTest, result: TestResult | None) -> Outcome:
    unrun = Outcome(test.name, test.subtasks, None, test.sample, test.listed.name if test.listed else None)
    if result is None:
        return unrun
    return replace(
        unrun, score=result.score, verdict=result.verdict, points=result.points, parts=result.parts
    )


def _summed(
    jury: Jury, solution: Solution, tests: Sequence[JudgeTest], ran: list[TestResult]
) -> SolutionResult:
    failures = [result for result in ran if result.verdict != "AC"]
    failure = min(failures, key=lambda result: result.verdict not in ("FAIL", "CE", UNJUDGED), default=None)
    if failure and failure.verdict in ("CE", UNJUDGED):
        failure, ran = replace(failure, name=""), []
    by_name = {result.name: result for result in ran}
    result = SolutionResult(
        solution,
        failure.verdict if failure else "AC",
        score(jury, [_outcome(test, by_name.get(test.name)) for test in tests]),
        tuple(ran),
        tuple(test.name for test in tests if test.name not in by_name),
        failure,
        limits_for(solution.program, jury.spec.limits).seconds,
    )
    return replace(result, surprise=_surprise(result, tests))


def _surprise(result: SolutionResult, tests: Sequence[JudgeTest]) -> str | None:
    role, expected, verdict = result.solution.role, result.solution.expected, result.verdict
    if role == "submission" or verdict in ("FAIL", UNJUDGED):
        return None
    if verdict == "CE" and not (expected and "CE" in expected.verdicts):
        return "it does not compile"
    if expected and verdict != "CE" and (belied := _surprise_by_subtask(result, expected, tests)):
        return belied
    if not (expected and (expected.verdicts or expected.score)):
        if role == "wrong":
            passes = verdict == "AC" and result.score.total >= result.score.maximum
            return "a wrong solution passes every test" if passes else None
        return None if verdict == "AC" or expected else f"a right solution gets {verdict}"
    # A right solution that may be slow must still never be wrong, so there every test counts.
    got = [test.verdict for test in result.tests if role != "wrong" and test.verdict != "AC"] or [verdict]
    if expected.verdicts and (odd := [one for one in got if one not in expected.verdicts]):
        return f"it should get {expected}, but gets {odd[0]}"
    if expected.score and not expected.score[0] <= round(result.score.total, 6) <= expected.score[1]:
        return f"it should get {expected}, but scores {plain_number(round(result.score.total, 6))}"
    return None


def _surprise_by_subtask(
    result: SolutionResult, expected: Expected, tests: Sequence[JudgeTest]
) -> str | None:
    for name, verdicts in expected.subtasks:
        if (got := result.verdict_in(name)) not in verdicts:
            return f"it should get {expected}, but " + (
                f"gets {got} in {name}" if got else f"{name} has no test"
            )
    if expected.subtasks and result.solution.role != "wrong":
        homes = {test.name: test.subtasks for test in tests}
        for test in result.tests:
            allowed = expected.verdicts.union(
                *(own for name, own in expected.subtasks if name in homes[test.name])
            )
            if test.verdict not in ("AC", *allowed):
                return f"it should get {expected}, but gets {test.verdict} on test {test.name}"
    return None


def _notes(spec: Spec, tests: Sequence[JudgeTest]) -> tuple[str, ...]:
    covered = {name for test in tests for name in test.subtasks}
    notes = [
        f"subtask '{s.name}' has no test, so nobody earns its points"
        for s in spec.subtasks
        if s.name not in covered
    ]
    if spec.sample_points and not any(test.sample for test in tests):
        notes.append("no test is a sample, so nobody earns the samples' points")
    return tuple(notes)
