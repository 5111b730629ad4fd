"""The reference solution's answers. Its failure is the jury's, and one clear error."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from setterkit.base.errors import JuryError
from setterkit.execute.executor import Executor
from setterkit.execute.records import Data, Job, Program, Run
from setterkit.execute.run import build_error, run, solution_job
from setterkit.model.format import Limits
from setterkit.store.solutions import reference_of
from setterkit.store.workspace import ProblemFiles

_FAILURES = {"RE": "crashed", "TLE": "did not finish", "MLE": "ran out of memory", "OLE": "wrote too much"}


def jury_limits(limits: Limits) -> Limits:
    """Wide enough for a slow reference to give its answers; `tk run` holds it to the problem's own."""
    return Limits(
        max(10.0, 5 * limits.seconds),
        max(2 << 30, 2 * limits.memory_bytes),
        max(1 << 30, limits.output_bytes),
        max(256, limits.processes),
    )


def is_interactive(problem: ProblemFiles) -> bool:
    path = problem.file("checkers", ".yaml")
    if path is None or b"interactor" not in path.read_bytes().replace(b"\0", b""):  # spares importing YAML
        return False
    from setterkit.jury.checking import load_rules

    return load_rules(problem).interactor is not None


def answer(
    problem: ProblemFiles, input: Data, name: str = "the input", program: Program | None = None
) -> bytes:
    """For an interactive problem, what a testlib interactor wrote for its checker; else nothing."""
    program = program or reference_of(problem).program
    limits = jury_limits(problem.spec.limits)
    if is_interactive(problem):
        return _converse(
            problem, solution_job(problem.spec, program, input, quick=True, limits=limits), input, name
        )
    job = solution_job(problem.spec, program, input, quick=True, limits=limits)
    done = run(replace(job, wall_seconds=limits.seconds * program.language.time_factor))
    if not done.ok:
        raise _failure(program, done, name)
    if job.output_file and job.output_file not in done.files:
        raise JuryError(f"the reference wrote no {job.output_file} on {name}", program.name)
    return done.stdout


def _converse(problem: ProblemFiles, job: Job, input: Data, name: str) -> bytes:
    from setterkit.jury.dialogue import interact
    from setterkit.jury.trial import open_jury

    interactor = open_jury(problem).interactor
    assert interactor is not None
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


def answers(problem: ProblemFiles, inputs: Iterable[tuple[str, Data]], executor: Executor) -> Iterator[bytes]:
    """For pairs of a name and an input, in order."""
    return executor.map(partial(_answer_to, problem, reference_of(problem).program), inputs)


def _answer_to(problem: ProblemFiles, program: Program, test: tuple[str, Data]) -> bytes:
    return answer(problem, test[1], test[0], program)
