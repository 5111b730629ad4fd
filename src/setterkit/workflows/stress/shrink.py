"""Shrinks an input on which a solution fails."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from setterkit.base.errors import UsageError
from setterkit.jury.jury import Jury
from setterkit.model.format import Format
from setterkit.store.solutions import Solution
from setterkit.workflows.progress import Progress, silent
from setterkit.workflows.stress.inputs import format_for
from setterkit.workflows.stress.trial import Bench, StressTrial, fails_alike, kind_of, open_bench, try_input

Ending = Literal["minimal", "sampled", "runs", "seconds", "interrupted"]

_MARGIN = 1.25  # a time-out shrunk to just over the limit would come and go


@dataclass(frozen=True)
class StressResult:
    """With no `failure`, the solution passed all that was tried."""

    failure: StressTrial | None
    runs: int  # of the solution, in all
    searched: int = 0  # of those, in the search for a failure
    original_bytes: int = 0  # before shrinking; or the largest input that passed
    ending: Ending | None = None  # why shrinking stopped
    repeats: bool = True  # a last run, made as `tk run` makes it, failed in the same way
    notes: tuple[str, ...] = ()


def shrink_input(
    jury: Jury,
    solution: Solution,
    data: bytes,
    name: str,
    *,
    subtask: str | None = None,
    seconds: float,
    runs: int | None = None,
    progress: Progress = silent,
) -> StressResult:
    """`name` is the input's, for messages. Faults of form that have one certain mend are mended first."""
    repair = jury.repair(data)
    faults = repair.validation.problems
    if repair.data is None:
        fault = next((fault for fault in faults if fault.fix is None), faults[0])
        hint = f"only a valid input can be shrunk; 'tk validate {jury.name}' lists all of its faults"
        raise UsageError(f"the input is invalid: {fault.message}", name, fault.line, hint)
    notes = [f"{name}:{fault.line}: {fault.message}; mended for these runs" for fault in faults]
    fmt = format_for(jury, subtask, repair.data)
    if fmt is None:
        raise UsageError(f"the input is valid, but not in the subtask '{subtask}'", name)
    bench = open_bench(jury, solution)
    trial = try_input(bench, repair.data, quick=False)
    if not trial.failed:
        return StressResult(None, 1, 0, len(repair.data), notes=tuple(notes))
    return Shrinking(bench, fmt, trial, progress, runs=1, notes=notes).finish(seconds, runs)


class _TooSlowToTell(Exception):
    """The solution is slow rather than stuck, so a short time limit says nothing about the real one."""


@dataclass
class Shrinking:
    bench: Bench
    format: Format
    best: StressTrial
    progress: Progress = silent
    runs: int = 0
    searched: int = 0
    notes: list[str] = field(default_factory=list)

    def finish(self, seconds: float, runs: int | None) -> StressResult:
        self.start, self.allowed = time.monotonic(), math.ceil(seconds)
        first, repeats = self.best, True
        ending: Ending = "runs"
        if runs != 0:
            most = None if runs is None else self.runs + runs
            try:
                if first.result.verdict == "TLE":
                    ending = self.reduce_time_out(seconds, most)
                else:
                    ending = self.reduce(lambda data: self.keep(self.bench, data), seconds, most)
                repeats = self.confirm()
            except KeyboardInterrupt:
                ending = "interrupted"
        return StressResult(
            self.best, self.runs, self.searched, len(first.input), ending, repeats, tuple(self.notes)
        )

    def reduce(self, fails: Callable[[bytes], bool], seconds: float, most_runs: int | None) -> Ending:
        from setterkit.shrink.reduce import shrink

        runs = None if most_runs is None else max(most_runs - self.runs, 0)
        hooks = self.bench.jury.guarantees
        shrunk = shrink(self.format, self.best.input, fails, hooks=hooks, runs=runs, seconds=seconds)
        if shrunk.finished:
            return "minimal" if shrunk.minimal else "sampled"
        return "runs" if runs is not None and shrunk.runs >= runs else "seconds"

    def run(self, bench: Bench, data: bytes) -> StressTrial | None:
        self.runs += 1
        stage = f"shrinking: {len(self.best.input):,} bytes after {self.runs - self.searched:,} runs"
        self.progress(stage, min(int(time.monotonic() - self.start), self.allowed), self.allowed)
        return fails_alike(bench, data, kind_of(self.best.result))

    def keep(self, bench: Bench, data: bytes) -> bool:
        trial = self.run(bench, data)
        self.best = trial or self.best
        return trial is not None

    def reduce_time_out(self, seconds: float, most_runs: int | None) -> Ending:
        """A time-out costs the whole limit, so this first bets on an endless loop and uses a tenth of it."""
        deadline, limit = time.monotonic() + seconds, self.bench.limits.seconds
        brief, sure = self.bench.with_seconds(max(limit / 10, 0.1)), self.bench.with_seconds(limit * _MARGIN)
        latest = self.best.input

        def fails_briefly(data: bytes) -> bool:
            nonlocal latest
            if self.run(brief, data) is None:
                return False
            latest = data
            if 8 * len(data) <= len(self.best.input) and not self.keep(sure, data):
                raise _TooSlowToTell
            return True

        try:
            if limit > 0.2:
                ending = self.reduce(fails_briefly, seconds / 2, most_runs)
                if (latest == self.best.input or self.keep(sure, latest)) and ending != "seconds":
                    return ending
        except _TooSlowToTell:
            pass
        return self.reduce(lambda data: self.keep(sure, data), deadline - time.monotonic(), most_runs)

    def confirm(self) -> bool:
        self.runs += 1
        last = try_input(self.bench, self.best.input, quick=False)
        same = kind_of(last.result) == kind_of(self.best.result)
        self.best = last if same else self.best
        return same
