"""One program on one test: run it, then ask the checker or the interactor."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from setterkit.base.errors import JuryError
from setterkit.check.records import CheckResult
from setterkit.execute.build import build
from setterkit.execute.pool import sandbox_fault
from setterkit.execute.records import Data, Program, Run
from setterkit.execute.run import run, solution_job
from setterkit.execute.tools import tools_of
from setterkit.jury.jury import Jury
from setterkit.jury.listed import for_test
from setterkit.jury.passes import checked, play
from setterkit.jury.records import TestResult
from setterkit.model.format import Limits
from setterkit.model.roster import Listed

_KEPT = 2000  # bytes of a rejected program's output and errors


def judge_test(
    jury: Jury,
    program: Program,
    input: Data,
    answer: Data,
    *,
    name: str = "",
    quick: bool = False,
    limits: Limits | None = None,
    listed: Listed | None = None,
) -> TestResult:
    """Trusts the input and the answer. The limits are the problem's, unless others are given."""
    if program.barred:
        return TestResult(name, "CE", message=program.barred)
    jury = for_test(jury, input, listed)
    job_for = partial(solution_job, jury.spec, program, quick=quick, limits=limits)
    if not jury.interactive:
        return result_of(name, *checked(jury, job := job_for(input), run(job), input, answer))
    turns = jury.checker.turns(input)
    played = [play(jury, job_for, input, answer, turn) for turn in turns]
    results = [result_of(name, one.run, one.check) for one in played]
    worst = min(results, key=lambda result: (result.verdict != "FAIL", result.score))
    parts = tuple((t.subtask, r.verdict, r.score) for t, r in zip(turns, results, strict=True) if t.subtask)
    seconds = max(result.seconds for result in results)
    return replace(worst, seconds=seconds, parts=parts)


def missing_tool(program: Program) -> str | None:
    """Why this machine can give no verdict on the program, not even `CE`. It is built on the way."""
    if not program.language.run:
        return "no language has its suffix; languages.yaml in the workspace adds languages"
    try:
        tools_of(program.language)
        if not (program.sandboxed and sandbox_fault()):  # which stops every program, and so the command
            build(program)
    except JuryError as error:
        return "; ".join(filter(None, (error.message, error.hint)))
    return None


def result_of(name: str, done: Run, check: CheckResult | None) -> TestResult:
    """With no `check`, the run's own status is the verdict."""
    figures = done.seconds, done.memory_bytes
    if check and check.ok:
        return TestResult(name, "AC", check.score, *figures, points=check.points, parts=check.parts)
    kept = done.stdout[:_KEPT], done.stderr if done.status == "CE" else done.stderr[-_KEPT:]
    if check is None:
        return TestResult(name, done.status, TestResult.score, *figures, done.message, *kept)
    place = f"line {check.line}: " if check.line else ""
    said = place + check.message
    return TestResult(name, check.verdict, check.score, *figures, said, *kept, check, parts=check.parts)
