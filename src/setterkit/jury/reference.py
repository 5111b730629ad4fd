"""The reference solution's answers. Its failure is the jury's, and one clear error."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from itertools import chain, islice

from setterkit.base.errors import JuryError, SpecError
from setterkit.base.spool import Spooled
from setterkit.check.records import Turn
from setterkit.execute.records import Data, Job, Program, Run
from setterkit.execute.run import build_error, run, solution_job
from setterkit.jury.jury import Jury
from setterkit.jury.passes import Played, play
from setterkit.jury.records import jury_limits

_FAILURES = {"RE": "crashed", "TLE": "did not finish", "MLE": "ran out of memory", "OLE": "wrote too much"}
_LARGE_BYTES = 1 << 16
_TRIED = 30  # generated inputs, before a reference is called silent
_printing: set[str] = set()  # the references that are known not to be


def answer(jury: Jury, input: Data, name: str = "the input") -> bytes:
    """For an interactive problem, what a testlib interactor wrote for its checker, or the last pass's output.

    Nothing may be the right answer to one input, so a reference that prints nothing is tried on others.
    """
    output = output_of(jury, input, name)
    if not (output.strip() or jury.interactive or _ever_prints(jury)):
        raise silence(jury).on(input)
    return output


def output_of(jury: Jury, input: Data, name: str, hint: Data | None = None) -> bytes:
    """As `answer`, for a caller that sees a whole set's outputs, and so can tell silence itself.

    `hint` is an answer file that an interactive problem's judge needs.
    """
    if jury.interactive:
        return played(jury, input, name, hint, jury.checker.turns(input)[-1]).output
    program, done = jury.reference.program, run(job := reference_job(jury, input))
    if not done.ok:
        raise _failure(program, done, input, name)
    if job.output_file and job.output_file not in done.files:
        raise JuryError(f"the reference wrote no {job.output_file} on {name}", program.name).on(input)
    return done.stdout


def reference_job(jury: Jury, input: Data) -> Job:
    program, limits = jury.reference.program, jury_limits(jury.spec.limits)
    job = solution_job(jury.spec, program, input, quick=True, limits=limits)
    return replace(job, wall_seconds=limits.seconds * program.language.time_factor)


def remember(jury: Jury, input: bytes, output: bytes) -> None:
    """Of an ordinary run, for `recalled`."""
    if output and len(input) > _LARGE_BYTES:  # an empty one may be a missing file
        jury.remembered[sha256(input).digest()] = Spooled(output)


def recalled(jury: Jury, input: bytes) -> bytes | None:
    known = jury.remembered.get(sha256(input).digest()) if jury.remembered else None
    return None if known is None else bytes(known)


def known_output(jury: Jury, input: bytes, name: str) -> bytes:
    """As `output_of`, for a search that comes back to its large inputs."""
    if (output := recalled(jury, input)) is None:
        remember(jury, input, output := output_of(jury, input, name))
    return output


def silence(jury: Jury) -> JuryError:
    hint = f"is its main() called? If answers are mostly empty, put another test in seeds/{jury.name}/"
    return JuryError("the reference prints nothing on every test", jury.reference.name, hint=hint)


def _ever_prints(jury: Jury) -> bool:
    from setterkit.generate.suite import cases

    if (key := jury.reference.program.key) not in _printing:
        seeds: Iterator[Data] = (seed.input for seed in jury.seeds if jury.validate(seed.input).ok)
        drawn = (case.data for case in islice(cases(jury.spec.input, 1, jury.guarantees), _TRIED))
        with suppress(SpecError):  # limits that the generator cannot meet
            if any(output_of(jury, data, "a valid input").strip() for data in chain(seeds, drawn)):
                _printing.add(key)
    return key in _printing


def played(jury: Jury, input: Data, name: str, hint: Data | None, turn: Turn) -> Played:
    program = jury.reference.program
    done, check, _, _ = game = play(jury, partial(reference_job, jury), input, hint, turn)
    if check is None:
        raise _failure(program, done, input, name)
    if check.verdict == "FAIL":
        raise JuryError(f"on {name}: {check.message}").on(input)
    if not check.ok:
        judge = "interactor" if jury.interactor else "checker"
        raise JuryError(f"the {judge} rejects the reference on {name}: {check.message}", program.name).on(
            input
        )
    return game


def _failure(program: Program, done: Run, input: Data, name: str) -> JuryError:
    if done.status == "CE":
        return build_error(program, done)
    return JuryError(f"the reference {_FAILURES[done.status]} on {name}: {done.message}", program.name).on(
        input
    )
