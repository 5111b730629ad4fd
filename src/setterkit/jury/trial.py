"""One program on one test: run it, then ask the checker or the interactor."""

from __future__ import annotations

from dataclasses import dataclass, replace

from setterkit.check.records import CheckResult
from setterkit.execute.records import Data, Program, Run
from setterkit.execute.run import run, solution_job
from setterkit.jury.checking import Checker, open_checker
from setterkit.jury.dialogue import Interactor, interact, open_interactor
from setterkit.jury.records import TestResult
from setterkit.model.format import Limits
from setterkit.store.workspace import ProblemFiles

_KEPT = 2000  # bytes of a rejected program's output and errors


@dataclass(frozen=True)
class Jury:
    """All that decides a verdict. Open it once; it is safe to share between threads, and to pickle."""

    problem: ProblemFiles
    checker: Checker
    interactor: Interactor | None
    limits: Limits

    @property
    def checks_output(self) -> bool:
        """A testlib interactor may leave the verdict to a checker, which reads the file that it wrote."""
        called = self.checker.rules.interactor
        return called is None or (called.protocol == "testlib" and self.checker.rules.mode != "exact")


def open_jury(problem: ProblemFiles) -> Jury:
    checker = open_checker(problem)
    called = checker.rules.interactor
    return Jury(problem, checker, open_interactor(problem, called) if called else None, problem.spec.limits)


def judge_test(
    problem: ProblemFiles, program: Program, input: Data, answer: Data, *, name: str = "", quick: bool = False
) -> TestResult:
    return judge_with(open_jury(problem), program, input, answer, name=name, quick=quick)


def judge_with(
    jury: Jury, program: Program, input: Data, answer: Data, *, name: str = "", quick: bool = False
) -> TestResult:
    """Trusts the input and the answer."""
    job = solution_job(jury.problem.spec, program, input, quick=quick, limits=jury.limits)
    if jury.interactor:
        done, check, output = interact(jury.interactor, job, input, answer)
        if check and check.ok and jury.checks_output:
            check = jury.checker.check(input, output, answer)
        return _result(name, done, check)
    done = run(job)
    if done.status == "RE" and (file := jury.problem.spec.input_file) and file.encode() not in program.source:
        done = replace(done, message=f"{done.message}; the input is in the file {file}")
    if not done.ok:
        return _result(name, done, None)
    check = jury.checker.check(input, done.stdout, answer)
    if job.output_file and job.output_file not in done.files and check.verdict != "FAIL":
        check = CheckResult("WA", f"it wrote no file {job.output_file}", code="too-short")
    return _result(name, done, check)


def _result(name: str, done: Run, check: CheckResult | None) -> TestResult:
    """With no `check`, the run's own status is the verdict."""
    figures = done.seconds, done.memory_bytes
    if check and check.ok:
        return TestResult(name, "AC", check.score, *figures)
    kept = done.stdout[:_KEPT], done.stderr if done.status == "CE" else done.stderr[-_KEPT:]
    if check is None:
        return TestResult(name, done.status, TestResult.score, *figures, done.message, *kept)
    place = f"line {check.line}: " if check.line else ""
    return TestResult(name, check.verdict, check.score, *figures, place + check.message, *kept, check)
