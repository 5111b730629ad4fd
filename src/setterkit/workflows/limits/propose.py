"""The roundest time limit with room on both sides: for the right solutions, and against the slow ones."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from setterkit.base.errors import JuryError
from setterkit.execute.run import require_built
from setterkit.jury.jury import Jury
from setterkit.jury.records import JudgeTest, jury_limits
from setterkit.jury.trial import missing_tool
from setterkit.store.solutions import Solution
from setterkit.workflows.limits.timing import LimitRange, Time, Timing
from setterkit.workflows.progress import Progress, silent

RIGHT_ROOM, SLOW_ROOM = 2.0, 1.5
_STEPS = (1, 0.5, 0.1, 0.05)  # of a round limit, the roundest first
_LEAST, _MOST = 0.1, 600
_REACH = 3  # a slow solution is stopped at so many times the limit
_CLOSE = 0.8  # a deciding run is repeated, and so is any that comes this near to it


@dataclass(frozen=True)
class Timed:
    solution: Solution
    times: tuple[Time, ...]  # of the tests that decide its result
    by_subtask: dict[str, Time]  # the slowest in each
    window: LimitRange | None


@dataclass(frozen=True)
class Proposal:
    problem: str
    present: float
    time: float | None
    slowest_right: Time | None
    fastest_slow: Time | None
    solutions: tuple[Timed, ...]
    faults: tuple[str, ...]  # why there is no `time`
    notes: tuple[str, ...]

    @property
    def present_fits(self) -> bool:
        return not self.faults and _fits(self.present, self.slowest_right, self.fastest_slow)

    def as_json(self) -> dict[str, Any]:
        right, slow = self.slowest_right, self.fastest_slow
        return {
            "ok": self.time is not None,
            "problem": self.problem,
            "time": self.time,
            "present": self.present,
            "present_fits": self.present_fits,
            "slowest_right": right and right.seconds,
            "fastest_slow": slow and slow.seconds,
            "slowest_right_run": right and asdict(right),
            "fastest_slow_run": slow and asdict(slow),
            "solutions": [
                {"path": one.solution.name, "tests": [asdict(time) for time in one.times]}
                for one in self.solutions
            ],
            "faults": list(self.faults),
            "notes": list(self.notes),
        }


def propose(
    jury: Jury,
    solutions: Sequence[Solution],
    tests: Sequence[JudgeTest],
    progress: Progress = silent,
    try_present: bool = False,
) -> Proposal:
    """One program runs at a time. The reference is the first of `solutions`.

    With `try_present`, slow solutions also run long enough to tell whether the present limit fits.
    """
    jury.checker.prepare()
    for solution in solutions:
        if lack := missing_tool(solution.program):
            raise JuryError(f"it cannot be timed: {lack}", solution.name)
        if not (solution.expected and "CE" in solution.expected.verdicts):
            require_built(solution.program)
    widest, timings = jury_limits(jury.spec.limits).seconds, list[Timing]()

    def on_run() -> None:
        progress("timing the solutions", len(timings) - 1, len(solutions))

    windows: list[LimitRange | None] = []
    for solution in solutions:
        timings.append(Timing(jury, solution, tests, widest, on_run))
        if _may_be_slow(solution):
            least = SLOW_ROOM * jury.spec.limits.seconds * try_present
            timings[-1].widest = max(least, _REACH * _rounded(_slowest(timings, windows), 1))
        windows.append(_window(timings[-1], widest))
    while stale := _refine(timings, windows):
        for at in stale:
            windows[at] = _window(timings[at], widest)

    right, slow = _slowest(timings, windows), _fastest(windows)
    fitting = (_rounded(right, step) for step in _STEPS)
    time = next((limit for limit in fitting if _fits(limit, right, slow)), None)
    faults, notes = [], []
    for timing, window in zip(timings, windows, strict=True):
        name, result = timing.solution.name, timing.under(timing.widest)
        if result.failure and result.verdict == "FAIL":
            raise JuryError(f"on test {result.failure.name}: {result.failure.message}", name)
        if window is None:
            failure = result.failure
            where = f" (test {failure.name}: {failure.message})" if failure and failure.message else ""
            faults.append(f"{name}: under no limit up to {timing.widest:g} s is it as expected")
            faults[-1] += f": {result.surprise}{where}"
        elif time and window.low and window.low.seconds > time / SLOW_ROOM and not _counts(timing.solution):
            notes.append(f"{said(window.low)}, so it may get TLE before its wrong answer")
    if time is None:
        faults += _conflict(right, slow, windows)
    elif slow is None and not faults:
        notes.append("no solution is meant to be too slow, so nothing shows that this limit stops one")
    timed = tuple(_timed(*pair) for pair in zip(timings, windows, strict=True))
    return Proposal(
        jury.name,
        jury.spec.limits.seconds,
        None if faults else time,
        right,
        slow,
        timed,
        (*faults,),
        (*notes,),
    )


def said(time: Time) -> str:
    return f"{time.solution} takes {'over ' * time.stopped}{time.seconds:.2f} s on test {time.test}"


def _may_be_slow(solution: Solution) -> bool:
    expected = solution.expected
    return solution.role == "wrong" or bool(expected and (expected.score or "TLE" in expected.named))


def _counts(solution: Solution) -> bool:
    """As a right one. The limit is not raised to let a solution reach its wrong answer."""
    expected = solution.expected
    return solution.role != "wrong" or bool(expected and (expected.score or "AC" in expected.named))


def _window(timing: Timing, widest: float) -> LimitRange | None:
    """A solution that must pass some subtasks may need more time than it was first given."""
    while (window := timing.window()) is None and timing.widest < widest:
        timing.widest = min(_REACH * timing.widest, widest)
    return window


def _slowest(timings: Sequence[Timing], windows: Sequence[LimitRange | None]) -> Time | None:
    pairs = zip(timings, windows, strict=False)
    lows = (window.low for timing, window in pairs if window and window.low and _counts(timing.solution))
    return max(lows, key=lambda time: time.seconds, default=None)


def _fastest(windows: Sequence[LimitRange | None]) -> Time | None:
    highs = (window.high for window in windows if window and window.high)
    return min(highs, key=lambda time: time.seconds, default=None)


def _refine(timings: Sequence[Timing], windows: Sequence[LimitRange | None]) -> list[int]:
    """Repeats the deciding runs, and gives more time where one was stopped too soon. Returns where."""
    right, slow = _slowest(timings, windows), _fastest(windows)
    reach, changed = _REACH * _rounded(right, 1), []
    for at, (timing, window) in enumerate(zip(timings, windows, strict=True)):
        low, high = (window.low, window.high) if window else (None, None)
        close = [low] if low and right and low.seconds >= _CLOSE * right.seconds else []
        close += (
            [high] if high and slow and not high.stopped and _CLOSE * high.seconds <= slow.seconds else []
        )
        for time in (close := [time for time in close if time.runs == 1]):
            timing.repeat(time)
        if short := bool(high and high.stopped and high.seconds < reach):
            timing.widest = reach
        changed += [at] if close or short else []
    return changed


def _rounded(right: Time | None, step: float) -> float:
    least = max(_LEAST, RIGHT_ROOM * right.seconds if right else 0)
    return round(math.ceil(least / step) * step, 2)


def _fits(limit: float, right: Time | None, slow: Time | None) -> bool:
    for_right = right is None or RIGHT_ROOM * right.seconds <= limit
    return for_right and limit <= _MOST and (slow is None or SLOW_ROOM * limit <= slow.seconds)


def _conflict(right: Time | None, slow: Time | None, windows: Sequence[LimitRange | None]) -> Iterator[str]:
    if right:
        yield f"{said(right)}, so the limit must be at least {max(_LEAST, RIGHT_ROOM * right.seconds):.2f} s"
    if slow:
        above = next(window.above for window in windows if window and window.high == slow)
        most = slow.seconds / SLOW_ROOM
        yield f"{said(slow)}, so the limit must be at most {most:.2f} s; with more time, {above}"


def _timed(timing: Timing, window: LimitRange | None) -> Timed:
    ran = [(test, timing.times[test.name]) for test in timing.tests if test.name in timing.times]
    ran.sort(key=lambda pair: pair[1].seconds)
    slowest = {name: time for test, time in ran for name in test.subtasks}
    return Timed(timing.solution, tuple(time for _, time in ran), slowest, window)
