"""A solution against an interactor, and whose fault it is when they part."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, replace

from setterkit.base.visible import visible
from setterkit.check import protocols, rules
from setterkit.check.records import CheckResult, checker_failed
from setterkit.execute.program import program_from
from setterkit.execute.records import Data, Job, Program, Run
from setterkit.execute.run import require_built
from setterkit.model.format import Limits
from setterkit.store.solutions import jury_program
from setterkit.store.workspace import ProblemFiles

_LIMITS = Limits(memory_bytes=2 << 30, output_bytes=1 << 30, processes=256)  # its time follows the solution's
_HOST = b"from setterkit.jury.interactor import main\nmain()\n"


@dataclass(frozen=True)
class Interactor:
    problem: ProblemFiles
    called: rules.Program
    program: Program

    @property
    def shown(self) -> str:
        return f"checkers/{self.called.file}"


def open_interactor(problem: ProblemFiles, called: rules.Program) -> Interactor:
    path = problem.root / "checkers" / called.file
    if called.protocol == "python":
        from setterkit.jury.interactor import load_function

        load_function(path, problem.shown(path))
        return Interactor(problem, called, program_from("interactor.py", _HOST))
    program = jury_program(problem, path)
    require_built(program)
    return Interactor(problem, called, program)


def interact(
    interactor: Interactor, job: Job, input: Data, answer: Data
) -> tuple[Run, CheckResult | None, bytes]:
    """The solution's run; the interactor's verdict, or None if the run's status is it; and testlib's `tout`.

    Whoever fails first is at fault: the other one's trouble after that is only a consequence.
    """
    from setterkit.execute.dialogue import converse

    talk = converse(
        replace(job, stdin=b"", files=(), output_file=None),
        _job(interactor, input, answer),
        settles=lambda done: not _passes(_verdict(interactor, done)),
    )
    solution, jury = talk.solution, talk.jury
    if jury is None or solution.status == "CE":
        return solution, None, b""
    verdict = _verdict(interactor, jury)
    waited = solution.status == "TLE" and "on the clock" in solution.message
    if solution.ok or (talk.jury_first and not _passes(verdict)) or (waited and jury.status == "TLE"):
        return solution, verdict, jury.files.get("output", b"")
    if waited and not talk.jury_first and jury.seconds < solution.wall_seconds / 4:
        solution = replace(
            solution, message=f"{solution.message}: both sides were waiting; is a flush missing?"
        )
    return solution, None, b""


def _passes(verdict: CheckResult) -> bool:
    return verdict.ok or verdict.score > 0


def _job(interactor: Interactor, input: Data, answer: Data) -> Job:
    called, program = interactor.called, interactor.program
    files: tuple[tuple[str, Data], ...] = (("input", input), ("answer", answer))
    if called.protocol == "testlib":
        return Job(program, b"", _LIMITS, ("input", "output", "answer", *called.args), files, ("output",))
    if called.protocol == "kattis":
        args = ("input", "answer", "feedback/", *called.args)
        return Job(program, b"", _LIMITS, args, (*files, ("feedback/", b"")), ("feedback/",))
    from setterkit.validate.api import read_values

    problem = interactor.problem
    path = problem.root / "checkers" / called.file
    task = pickle.dumps((path, interactor.shown, read_values(problem.spec.input, input), called.full_score))
    return Job(program, b"", _LIMITS, (), (("task", task), ("answer", answer)), ("result",), quick=True)


def _verdict(interactor: Interactor, done: Run) -> CheckResult:
    called = interactor.called
    if done.status not in ("OK", "RE") or (called.protocol == "python" and "result" not in done.files):
        said = done.message or "it ended without a verdict"
        return checker_failed(f"the interactor {visible(interactor.shown)} failed: {done.status}: {said}")
    if called.protocol == "python":
        result: CheckResult = pickle.loads(done.files["result"])
    elif called.protocol == "testlib":
        result = protocols.read_testlib(done.exit_code, done.stderr, called.full_score)
        if (
            result.verdict == "PE" and "end of file" in result.message
        ):  # testlib's word for a solution that left
            result = replace(result, verdict="WA", code="too-short")
    else:
        feedback = {name.rpartition("/")[2]: content for name, content in done.files.items()}
        result = protocols.read_kattis(
            done.exit_code, {"judgeerror.txt": done.stderr, **feedback}, called.full_score, called.verbatim
        )
    return replace(result, message=result.message.replace("the checker", "the interactor", 1))
