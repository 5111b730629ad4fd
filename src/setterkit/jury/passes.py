"""A solution on one test, pass after pass, until the checker or the interactor asks for no other."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from setterkit.check.records import CheckResult, Turn
from setterkit.execute.records import Data, Job, Run, bytes_of
from setterkit.execute.run import run
from setterkit.jury.dialogue import Heard, interact
from setterkit.jury.jury import Jury


class Played(NamedTuple):
    run: Run  # of the last pass, with the time and the memory of the costliest
    check: CheckResult | None  # None: the run's status is the verdict
    output: bytes  # of the last pass; in a dialogue, what a testlib interactor wrote for its checker
    turn: Turn  # the last


def play(
    jury: Jury,
    job_for: Callable[[Data], Job],
    input: Data,
    answer: Data | None,
    turn: Turn,
    log: list[Heard] | None = None,
) -> Played:
    """With no `answer` the solution is the reference, whose output stands in. `log` gets what is said."""
    runs: list[Run] = []
    while True:
        given = input if turn.input is None else turn.input
        job, heard = _apart(job_for(given), turn.number), Heard()
        if jury.interactor:
            done, check, output = interact(
                jury.interactor, job, input, answer or b"", turn, None if log is None else heard
            )
            if check and check.ok and not check.next_turn and jury.checks_output and answer is not None:
                check = jury.checker.check(input, output, answer, Turn(turn.subtask))
        else:
            output = (done := run(job)).stdout
            done, check = checked(jury, job, done, input, output if answer is None else answer, turn)
            heard += [] if log is None else [(True, bytes_of(given)), (False, output)]
        runs.append(done)
        if log is not None:
            log.append(heard)
        if not (check and check.next_turn):
            break
        turn = check.next_turn
    if jury.rules.passes > 1:
        done = replace(done, message=f"pass {turn.number}: {done.message}")
        check = check and replace(check, message=f"pass {turn.number}: {check.message}")
    seconds, memory = max(one.seconds for one in runs), max(one.memory_bytes for one in runs)
    return Played(replace(done, seconds=seconds, memory_bytes=memory), check, output, turn)


def checked(
    jury: Jury, job: Job, done: Run, input: Data, answer: Data, turn: Turn | None = None
) -> tuple[Run, CheckResult | None]:
    """The run of a solution that talks to nobody, and the checker's word if it ended well."""
    if done.status == "RE" and (file := jury.spec.input_file) and file.encode() not in job.program.source:
        done = replace(done, message=f"{done.message}; the input is in the file {file}")
    if not done.ok:
        return done, None
    check = jury.checker.check(input, done.stdout, answer, turn)
    if job.output_file and job.output_file not in done.files and check.verdict != "FAIL":
        check = CheckResult("WA", f"it wrote no file {job.output_file}", code="too-short")
    return done, check


def _apart(job: Job, number: int) -> Job:
    """Runs with the same settings share a sandbox, and could leave marks on it. No two passes may."""
    hidden = job.program.hidden + (f"/pass {number}",) * (number > 1)
    return replace(job, program=replace(job.program, hidden=hidden))
