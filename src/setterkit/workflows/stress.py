"""Searches small inputs and then large ones for one on which a solution fails, and shrinks it."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from functools import partial
from hashlib import blake2b
from itertools import chain

from setterkit.errors import JuryError
from setterkit.execute.executor import Executor
from setterkit.store.files import read_bytes
from setterkit.store.seeds import seed_tests
from setterkit.store.solutions import Solution
from setterkit.store.workspace import ProblemFiles
from setterkit.workflows.shrink import Finding, Progress, Shrinking, format_for
from setterkit.workflows.stress_inputs import formats_of, large_inputs, small_inputs
from setterkit.workflows.stress_trial import Bench, Trial, open_bench, try_input

_SMALL_SHARE = 0.4  # of the time


def stress(
    problem: ProblemFiles,
    solution: Solution,
    executor: Executor,
    *,
    seconds: float,
    shrink_seconds: float,
    seed: int = 1,
    subtask: str | None = None,
    progress: Progress | None = None,
) -> Finding:
    """No run starts after `seconds`, but each of the two stages tries at least one input."""
    formats_of(problem, subtask)
    bench = open_bench(problem, solution)
    start, seen = time.time(), set[bytes]()
    seeds = (read_bytes(test.input) for test in seed_tests(problem))
    later = chain((s for s in seeds if format_for(problem, subtask, s)), large_inputs(problem, subtask, seed))
    searched = largest = 0
    for inputs, share in (small_inputs(problem, subtask, seed), _SMALL_SHARE), (later, 1.0):
        deadline = start + share * seconds
        trials = executor.map(partial(_try_in_time, bench, deadline), enumerate(_new(inputs, seen, deadline)))
        failure = None
        for trial in filter(None, trials):
            searched, largest = searched + 1, max(largest, len(trial.input))
            if progress:
                progress(
                    f"searching: {searched:,} inputs pass",
                    min(int(time.time() - start), int(seconds)),
                    int(seconds),
                )
            if trial.failed:
                failure = trial
                break
        del trials  # stops the runs that are still under way
        if failure is not None:
            fmt = format_for(problem, subtask, failure.input)
            if fmt is None:
                raise JuryError(
                    "the generator made an invalid input", hint="does a hook give the same verdict each time?"
                )
            return Shrinking(bench, fmt, failure, progress, searched, searched).finish(shrink_seconds, None)
    return Finding(None, searched, searched, largest)


def _new(inputs: Iterable[bytes], seen: set[bytes], deadline: float) -> Iterator[bytes]:
    for data in inputs:
        if (key := blake2b(data, digest_size=16).digest()) not in seen:
            seen.add(key)
            yield data
        if time.time() >= deadline:
            return


def _try_in_time(bench: Bench, deadline: float, numbered: tuple[int, bytes]) -> Trial | None:
    number, data = numbered
    if number and time.time() >= deadline:
        return None
    trial = try_input(bench, data)
    # A busy machine can stall one run, so a time-out has to happen twice.
    return try_input(bench, data, quick=False) if trial.result.verdict == "TLE" else trial
