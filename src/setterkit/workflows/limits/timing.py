"""A solution's times, and the time limits under which it gets what it should.

Each test is timed once, under a wide limit. What the solution would get under any lower one is then worked
out from those times, by the code that `tk run` uses. So subtasks, scores and every form of `expect:` count.
All times here are divided by the language's `time_factor`.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from setterkit.jury.jury import Jury
from setterkit.jury.records import JudgeTest, SolutionResult, TestResult
from setterkit.jury.trial import judge_test
from setterkit.store.solutions import Solution
from setterkit.workflows.run.judge import summed_as_run

REPEATS = 3


@dataclass(frozen=True)
class Time:
    solution: str
    test: str
    seconds: float
    stopped: bool = False  # it would have taken longer
    runs: int = 1  # `seconds` is their median


@dataclass(frozen=True)
class LimitRange:
    """The solution gets what it should under a limit from `low` up to `high`. None is no bound."""

    low: Time | None
    high: Time | None
    above: str | None = None  # what goes amiss from `high` on


@dataclass
class Timing:
    jury: Jury
    solution: Solution
    tests: Sequence[JudgeTest]
    widest: float  # the limit that runs are made under
    on_run: Callable[[], None]
    times: dict[str, Time] = field(default_factory=dict)
    _results: dict[str, TestResult] = field(default_factory=dict)

    def under(self, limit: float) -> SolutionResult:
        return summed_as_run(self.jury, self.solution, self.tests, partial(self._result, limit))

    def window(self) -> LimitRange | None:
        """None if there is none below `widest`; of several, the highest."""
        self.under(self.widest)
        ended = sorted((one for one in self.times.values() if not one.stopped), key=lambda one: one.seconds)
        limits = [-math.inf, *(one.seconds for one in ended)]
        top = next((at for at in reversed(range(len(limits))) if not self.under(limits[at]).surprise), None)
        if top is None:
            return None
        bottom = bisect_left(limits, True, hi=top, key=lambda limit: not self.under(limit).surprise)
        low = ended[bottom - 1] if bottom else None
        if top < len(ended):
            return LimitRange(low, ended[top], self.under(ended[top].seconds).surprise)
        # It may be as it should only because some runs were stopped. Suppose that those are right.
        above = self.under(math.inf).surprise
        stopped = [self.times[test.name] for test in self.under(self.widest).tests if test.verdict == "TLE"]
        return LimitRange(low, stopped[0], above) if above and stopped else LimitRange(low, None)

    def repeat(self, time: Time) -> None:
        test = next(test for test in self.tests if test.name == time.test)
        runs = [(time, self._results[test.name]), *(self._run(test) for _ in range(REPEATS - 1))]
        middle, self._results[test.name] = sorted(runs, key=lambda run: run[0].seconds)[REPEATS // 2]
        self.times[test.name] = replace(middle, runs=REPEATS)

    def _result(self, limit: float, test: JudgeTest) -> TestResult:
        time = self.times.get(test.name)
        if limit == math.inf and (time is None or time.stopped):
            return TestResult(test.name, "AC", TestResult.score + 1)
        if time is None or (time.stopped and time.seconds < self.widest):
            time, self._results[test.name] = self._run(test)
            self.times[test.name] = time
        return TestResult(test.name, "TLE") if time.seconds > limit else self._results[test.name]

    def _run(self, test: JudgeTest) -> tuple[Time, TestResult]:
        self.on_run()
        program, limits = self.solution.program, replace(self.jury.spec.limits, seconds=self.widest)
        result = judge_test(
            self.jury, program, test.input, test.answer, name=test.name, limits=limits, listed=test.listed
        )
        stopped = result.verdict == "TLE"
        seconds = self.widest if stopped else result.seconds / program.language.time_factor
        return Time(self.solution.name, test.name, seconds, stopped), result
