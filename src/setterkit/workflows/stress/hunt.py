"""Searches small, large and bred inputs in turn for one on which a solution fails, and shrinks it."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from hashlib import blake2b
from itertools import chain, islice

from setterkit.base.errors import JuryError
from setterkit.execute.executor import Executor
from setterkit.jury.jury import Jury
from setterkit.store.solutions import Solution
from setterkit.workflows.progress import Progress, silent
from setterkit.workflows.stress.inputs import (
    bred_inputs,
    format_for,
    formats_of,
    large_inputs,
    no_inputs,
    small_inputs,
)
from setterkit.workflows.stress.shrink import Shrinking, StressResult
from setterkit.workflows.stress.trial import Bench, StressTrial, open_bench, try_input

_SHARES = 0.35, 0.65, 1.0  # of the time: when the small, the large and the bred inputs end


def stress(
    jury: Jury,
    solution: Solution,
    executor: Executor,
    *,
    seconds: float,
    shrink_seconds: float,
    seed: int = 1,
    subtask: str | None = None,
    progress: Progress = silent,
) -> StressResult:
    """No run starts after `seconds`, but each of the three stages tries at least one input."""
    formats_of(jury, subtask)
    bench = open_bench(jury, solution)
    small, large = small_inputs(jury, subtask, seed), large_inputs(jury, subtask, seed)
    small = chain(list(islice(small, 1)), small)  # loading Hypothesis must not use up the small inputs' time
    start, seen = time.time(), set[bytes]()
    searched = largest = 0
    bred = bred_inputs(jury, solution, subtask, seed)
    for inputs, share in zip((small, large, bred), _SHARES, strict=True):
        if inputs is bred:  # nor must building the probes use up the bred ones'
            before, inputs = time.time(), chain(list(islice(bred, 1)), bred)
            start += time.time() - before
        deadline = start + share * seconds
        trials = _trials(bench, executor, _new(inputs, seen, deadline), deadline)
        failure = None
        for trial in trials:
            searched, largest = searched + 1, max(largest, len(trial.input))
            elapsed = min(time.time() - start, seconds)
            progress(f"searching: {searched:,} inputs pass", int(elapsed), int(seconds))
            if trial.failed:
                failure = trial
                break
        trials.close()  # stops the runs that are still under way
        if failure is not None or share == 1:
            bred.close()
        if failure is not None:
            fmt = format_for(jury, subtask, failure.input)
            if fmt is None:
                raise JuryError(
                    "the generator made an invalid input", hint="does a hook give the same verdict each time?"
                )
            return Shrinking(bench, fmt, failure, progress, searched, searched).finish(shrink_seconds, None)
    if not searched:
        raise no_inputs(jury)
    return StressResult(None, searched, searched, largest)


def _trials(
    bench: Bench, executor: Executor, inputs: Iterator[bytes], deadline: float
) -> Generator[StressTrial, None, None]:
    """In growing batches: an executor reads far ahead, and most faults show on the first few inputs."""
    numbered, size = enumerate(inputs), executor.jobs
    for first in numbered:
        batch = chain([first], islice(numbered, size - 1))
        yield from filter(None, executor.map(partial(_try_in_time, bench, deadline), batch))
        size *= 2


def _new(inputs: Iterable[bytes], seen: set[bytes], deadline: float) -> Iterator[bytes]:
    for data in inputs:
        if (key := blake2b(data, digest_size=16).digest()) not in seen:
            seen.add(key)
            yield data
        if time.time() >= deadline:
            return


def _try_in_time(bench: Bench, deadline: float, numbered: tuple[int, bytes]) -> StressTrial | None:
    number, data = numbered
    if number and time.time() >= deadline:
        return None
    trial = try_input(bench, data)
    # A busy machine can stall one run, so a time-out has to happen twice.
    return try_input(bench, data, quick=False) if trial.result.verdict == "TLE" else trial
