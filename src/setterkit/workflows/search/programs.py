"""A problem's reference, wrong solutions and checker, in the form that the search runs them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace

from setterkit.execute.build import box_for
from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.native.build import is_native
from setterkit.execute.probe.native.client import NativeProbe
from setterkit.execute.probe.python.client import PythonProbe, grader_of
from setterkit.execute.probe.python.miniature import Miniature, miniature_of
from setterkit.execute.probe.records import ProbeFailed
from setterkit.execute.probe.table import open_probe, python_source
from setterkit.execute.records import Program
from setterkit.execute.run import run, solution_job
from setterkit.jury.jury import Jury
from setterkit.jury.records import jury_limits
from setterkit.jury.reference import output_of, remember
from setterkit.jury.trial import judge_test
from setterkit.model.format import Limits
from setterkit.search.constants import python_vocabulary, scanned_vocabulary
from setterkit.search.reference import Reference, Runnable
from setterkit.search.rivals import Accepts, Rivals

_PROCESS_WORK = 5000
_SLOW_STARTERS = {"python": 40_000, "pypy": 80_000, "java": 100_000}  # and a Python that the probe cannot run
_TRIAL_INPUTS = 3
_TRIAL_STEPS = 10_000_000
_HEAVY_STEPS, _HEAVY_NATIVE_STEPS = 20_000, 2000
_SHORT_BYTES = 150


def runnable(jury: Jury, program: Program, limits: Limits) -> Runnable:
    def output(data: bytes) -> bytes | None:
        job = solution_job(jury.spec, program, data, quick=True, limits=limits)
        done = run(replace(job, wall_seconds=max(30, 5 * limits.seconds)))
        if done.ok and program is jury.reference.program:
            remember(jury, data, done.stdout)
        return done.stdout if done.ok else None

    def after_passes(data: bytes) -> bytes | None:
        """Only the whole exchange has a verdict, so a program that passes is given the reference's output."""
        answer = output_of(jury, data, "a valid input")
        if program == jury.reference.program:
            return answer
        verdict = judge_test(jury, program, data, answer, quick=True, limits=limits).verdict
        return answer if verdict in ("AC", "FAIL") else None

    source, language = python_source(program), program.language.name
    vocabulary = (
        python_vocabulary(source)
        if source
        else scanned_vocabulary(program.source.decode("latin-1"), language)
    )
    work = _SLOW_STARTERS.get(language, _PROCESS_WORK)
    if jury.checker_passes:
        return Runnable(program.name, after_passes, jury.rules.passes * work, None, vocabulary)
    return Runnable(program.name, output, work, source, vocabulary)


@contextmanager
def open_rivals(jury: Jury, inputs: Sequence[bytes], exact: bool, inside: bool = True) -> Iterator[Rivals]:
    """With no rival yet. If the block meets a valid input that the reference fails on, that is an error.

    Unless `exact`, a reference that fills large tables for any input is spared that: a Python one is replaced
    by its miniature, and a compiled one is forked after it has filled them. Only with `inside` has a compiled
    one its mutants.
    """
    spec, checker = jury.spec, jury.checker

    def accepts(data: bytes, output: bytes, answer: bytes) -> bool:
        return checker.check(data, output, answer).verdict in ("AC", "FAIL")  # its failure exposes nobody

    program = runnable(jury, jury.reference.program, jury_limits(spec.limits))
    if jury.checker_passes:  # a probe would see only the first
        yield Rivals(Reference(program, None), lambda data, output, answer: True)
        return
    trials = {
        data: output_of(jury, data, "a valid input") for data in sorted(inputs, key=len)[:_TRIAL_INPUTS]
    }
    with ExitStack() as stack:
        reference = _reference(jury, program, stack, trials, accepts, () if exact else inputs, inside)
        outside = checker.rules.program is not None and checker.rules.program.protocol != "python"
        yield Rivals(reference, accepts, _PROCESS_WORK if outside else 60)
    # Only a real run counts, since the probe may fail where the program does not.
    if reference.failing is not None:
        output_of(jury, reference.failing, "a valid input that the search found")


def _reference(
    jury: Jury,
    program: Runnable,
    stack: ExitStack,
    trials: dict[bytes, bytes],
    accepts: Accepts,
    lightening_inputs: Sequence[bytes],
    telling: bool,
) -> Reference:
    """With the most telling probe that answers the shortest inputs as a real run does."""
    spec, own, lacks = jury.spec, jury.reference.program, None
    for inside in (True, False) if is_native(own) and telling else (telling,):
        try:
            probe = stack.enter_context(open_probe(own, spec, inside=inside))
            if (steps := _least_steps(probe, trials, accepts)) is None:
                raise ProbeFailed("it answers otherwise under the probe")
        except ProbeFailed as failure:
            lacks = lacks or str(failure)
            continue
        reference = Reference(program, probe)
        with suppress(ProbeFailed):
            if lightening_inputs and isinstance(probe, NativeProbe) and steps > _HEAVY_NATIVE_STEPS:
                late = stack.enter_context(probe.started_late())
                if (fewer := _least_steps(late, trials, accepts)) is not None and 2 * fewer < steps:
                    reference = Reference(program, late)
            elif lightening_inputs and steps > _HEAVY_STEPS and (small := miniature_of(program.source or "")):
                probe = PythonProbe(
                    small.source, spec.input_file, spec.output_file, box_for(own), grader_of(own)
                )
                stack.enter_context(probe)
                reference = _lightened(program, probe, small, lightening_inputs, steps) or reference
        break
    else:
        reference = Reference(program, None)
    reference.lacks = lacks
    return reference


def _least_steps(probe: Probe, answers: dict[bytes, bytes], accepts: Accepts) -> int | None:
    """None if the probe does not give these answers."""
    least = _TRIAL_STEPS
    for data, answer in answers.items():
        output, steps = probe.run(data, _TRIAL_STEPS)[0]
        if output is None:
            if steps < _TRIAL_STEPS:
                return None
        elif output != answer and not accepts(data, output, answer):
            return None
        least = min(least, steps)
    return least


def _lightened(
    program: Runnable, probe: Probe, miniature: Miniature, inputs: Sequence[bytes], steps: int
) -> Reference | None:
    """Tries the miniature on inputs with small numbers, and then on some with large ones."""
    short = sorted((data for data in inputs if len(data) < _SHORT_BYTES), key=len, reverse=True)

    def agrees(suited: bool) -> bool:
        trials = [data for data in short if miniature.suits(data) is suited][: 2 * _TRIAL_INPUTS]
        outputs = ((data, probe.run(data, steps // 4)[0].output) for data in trials)
        return bool(trials) and all(
            output is not None and output == program.run(data) for data, output in outputs
        )

    if not agrees(suited=True):
        return None
    return Reference(
        program, probe, replace(miniature, safe_value=None) if agrees(suited=False) else miniature
    )
