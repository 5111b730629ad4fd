"""A solution against an interactor, and whose fault it is when they part."""

from __future__ import annotations

import pickle
from dataclasses import dataclass, replace

from setterkit.base.visible import visible
from setterkit.check import rules
from setterkit.check.dialogue import program_verdict
from setterkit.check.modes.program import as_manager, call_of
from setterkit.check.records import FIRST, CheckResult, Turn, checker_failed, within_passes
from setterkit.execute.program import program_from
from setterkit.execute.records import Data, Job, Program, Run
from setterkit.execute.run import require_built
from setterkit.model.format import Limits
from setterkit.store.modules import load_function
from setterkit.store.solutions import jury_program
from setterkit.store.workspace import ProblemFiles

_LIMITS = Limits(memory_bytes=2 << 30, output_bytes=1 << 30, processes=256)  # its time follows the solution's
_HOST = b"from setterkit.jury.interactor import main\nmain()\n"
_PIPES = ("/dev/stdin", "/dev/stdout")

Heard = list[tuple[bool, bytes]]  # all that is said, in order, with whether the jury said it


@dataclass(frozen=True)
class Interactor:
    problem: ProblemFiles
    called: rules.CheckingProgram
    program: Program
    passes: int

    @property
    def shown(self) -> str:
        return f"checkers/{self.called.file}"


def open_interactor(problem: ProblemFiles, called: rules.CheckingProgram, passes: int) -> Interactor:
    path = problem.root / "checkers" / called.file
    if called.protocol == "python":
        load_function(path, problem.shown(path), "interact")
        return Interactor(problem, called, program_from("interactor.py", _HOST), passes)
    program = jury_program(problem, path)
    if called.protocol == "cms":
        program = replace(program, language=replace(program.language, run=as_manager(program.language.run)))
    require_built(program)
    return Interactor(problem, called, program, passes)


def interact(
    interactor: Interactor,
    job: Job,
    input: Data,
    answer: Data,
    turn: Turn = FIRST,
    heard: Heard | None = None,
) -> tuple[Run, CheckResult | None, bytes]:
    """The solution's run; the interactor's verdict, or None if the run's status is it; and testlib's `tout`.

    Whoever fails first is at fault: the other one's trouble after that is only a consequence.
    """
    from setterkit.execute.dialogue import converse

    talk = converse(
        replace(job, stdin=b"", files=(), output_file=None, args=_PIPES * interactor.called.fifo_io),
        _job(interactor, input, answer, turn),
        lambda done: not _verdict(interactor, done, turn).passes,
        heard,
    )
    solution, jury = talk.solution, talk.jury
    if jury is None or solution.status == "CE":
        return solution, None, b""
    verdict = _verdict(interactor, jury, turn)
    waited = solution.status == "TLE" and "on the clock" in solution.message
    if solution.ok or (talk.jury_first and not verdict.passes) or (waited and jury.status == "TLE"):
        return solution, verdict, jury.files.get("output", b"")
    if waited and not talk.jury_first and jury.seconds < solution.wall_seconds / 4:
        solution = replace(
            solution, message=f"{solution.message}: both sides were waiting; is a flush missing?"
        )
    return solution, None, b""


def transcript(heard: Heard) -> bytes:
    """'<' starts each line that the solution reads, and '>' each that it writes."""
    lines, unfinished = [], {True: b"", False: b""}
    for is_jury, data in heard:
        *whole, unfinished[is_jury] = (unfinished[is_jury] + data).split(b"\n")
        lines += [(is_jury, line) for line in whole]
    lines += [rest for rest in unfinished.items() if rest[1]]
    return b"".join((b"<" if is_jury else b">") + line + b"\n" for is_jury, line in lines)


def _job(interactor: Interactor, input: Data, answer: Data, turn: Turn) -> Job:
    called, program = interactor.called, interactor.program
    if called.protocol != "python":
        return Job(program, b"", _LIMITS, *call_of(called, input, None, answer, turn))
    from setterkit.validate.api import read_values

    problem = interactor.problem
    path = problem.root / "checkers" / called.file
    task = pickle.dumps((path, called, read_values(problem.spec.input, input), turn))
    return Job(program, b"", _LIMITS, (), (("task", task), ("answer", answer)), ("result",), quick=True)


def _verdict(interactor: Interactor, done: Run, turn: Turn) -> CheckResult:
    called = interactor.called
    if done.status not in ("OK", "RE") or (called.protocol == "python" and "result" not in done.files):
        said = done.message or "it ended without a verdict"
        return checker_failed(f"the interactor {visible(interactor.shown)} failed: {done.status}: {said}")
    if called.protocol == "python":
        return within_passes(pickle.loads(done.files["result"]), interactor.passes)
    return within_passes(program_verdict(called, done, turn, interactor.passes), interactor.passes)
