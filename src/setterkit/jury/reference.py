"""The reference solution's answers. Its failure is the jury's, and one clear error."""

from __future__ import annotations

from dataclasses import replace

from setterkit.base.errors import JuryError
from setterkit.execute.records import Data, Job, Program, Run
from setterkit.execute.run import build_error, run, solution_job
from setterkit.jury.dialogue import Interactor, interact
from setterkit.jury.jury import Jury
from setterkit.model.format import Limits

_FAILURES = {"RE": "crashed", "TLE": "did not finish", "MLE": "ran out of memory", "OLE": "wrote too much"}


def jury_limits(limits: Limits) -> Limits:
    """Wide enough for a slow reference to give its answers; `tk run` holds it to the problem's own."""
    return Limits(
        max(10.0, 5 * limits.seconds),
        max(2 << 30, 2 * limits.memory_bytes),
        max(1 << 30, limits.output_bytes),
        max(256, limits.processes),
    )


def answer(jury: Jury, input: Data, name: str = "the input") -> bytes:
    """For an interactive problem, what a testlib interactor wrote for its checker; else nothing."""
    program, limits = jury.reference.program, jury_limits(jury.spec.limits)
    job = solution_job(jury.spec, program, input, quick=True, limits=limits)
    if jury.interactor:
        return _converse(jury.interactor, job, input, name)
    done = run(replace(job, wall_seconds=limits.seconds * program.language.time_factor))
    if not done.ok:
        raise _failure(program, done, name)
    if job.output_file and job.output_file not in done.files:
        raise JuryError(f"the reference wrote no {job.output_file} on {name}", program.name)
    return done.stdout


def _converse(interactor: Interactor, job: Job, input: Data, name: str) -> bytes:
    done, check, output = interact(interactor, replace(job, wall_seconds=job.limits.seconds), input, b"")
    if check is None:
        raise _failure(job.program, done, name)
    if check.verdict == "FAIL":
        raise JuryError(f"on {name}: {check.message}")
    if not check.ok:
        raise JuryError(f"the interactor rejects the reference on {name}: {check.message}", job.program.name)
    return output


def _failure(program: Program, done: Run, name: str) -> JuryError:
    if done.status == "CE":
        return build_error(program, done)
    return JuryError(f"the reference {_FAILURES[done.status]} on {name}: {done.message}", program.name)
