"""The programs that the search runs, and the account of its work.

Work is counted from runs and steps, in units of about a microsecond on an ordinary machine.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.python.client import PythonProbe
from setterkit.execute.probe.python.miniature import Miniature
from setterkit.execute.probe.records import ITSELF, Result, Trace
from setterkit.model.format import Hook
from setterkit.search.sketch import Vocabulary
from setterkit.validate.guarantees import Hooks

_TRACE_WORK, _TRACED_STEP_WORK = 70, 2
_STEPS_PER_WORK = 3
_VALIDATOR_WORK = 5000
_TRACED_STEPS = 6000  # beyond three times what the reference takes on any input
_MOST_STEPS = 4_000_000


@dataclass(frozen=True)
class Runnable:
    """A program of the jury's. `run` gives its output, or None if it fails."""

    name: str
    run: Callable[[bytes], bytes | None]
    work: int  # of one such run
    source: str | None = None  # if it is Python
    vocabulary: Vocabulary = field(default_factory=Vocabulary)


class Reference:
    """Without a probe, only the answers can be seen. With a miniature, that is what the probe runs."""

    def __init__(self, program: Runnable, probe: Probe | None, miniature: Miniature | None = None) -> None:
        self.program, self.probe, self.miniature = program, probe, miniature
        self.lacks: str | None = None  # why its decisions cannot be seen
        self._whole = (
            probe.add(program.source)
            if isinstance(probe, PythonProbe) and miniature and program.source
            else ITSELF
        )
        self.vocabulary = program.vocabulary
        self.work = self.runs = 0
        self.failing: bytes | None = None  # the shortest valid input that it failed on
        self._fewest_steps: int | None = None
        self._slow_work = 0
        self._slowness: Counter[tuple[int, ...]] = Counter()  # by the look of an input

    def observe(self, data: bytes) -> Trace | None:
        """None if it fails on this input, or takes too long for a search."""
        trace = self._traced(data) if self.probe else Trace(self.run(self.program, data), 0)
        if trace and trace.output is None:
            self.failing = min(data, self.failing or data, key=len)
            return None
        return trace

    def _traced(self, data: bytes) -> Trace | None:
        """Slow inputs, mostly those with large values, get a fifth of the work and no trace."""
        assert self.probe
        if self._fewest_steps is None:  # the first input is among the least
            self._fewest_steps = min(_MOST_STEPS // 4, self.variants(data, _MOST_STEPS, [ITSELF])[0].steps)
            if self._fewest_steps > _TRACED_STEPS // 10 and not isinstance(self.probe, PythonProbe):
                self._fewest_steps = self.probe.trace(data, _MOST_STEPS // 4).steps  # a trace has more blocks
        look = (len(data).bit_length(), *(len(token) // 2 for token in data.split(None, 4)[:4]))
        before, limit = self.work, 3 * self._fewest_steps + _TRACED_STEPS
        if self._slowness[look] < 2 and (not self.miniature or self.miniature.suits(data)):
            trace = self.probe.trace(data, limit)
            self.spend(_TRACE_WORK + self.probe.run_work + _TRACED_STEP_WORK * trace.steps)
            self._slowness[look] += 1 if trace.steps >= limit else -1
            if trace.output is not None:
                self._fewest_steps = min(trace.steps, self._fewest_steps)
                return trace
            if trace.steps < limit and not self.miniature:
                return trace
        allowed = min(_MOST_STEPS, (self.work // 5 - self._slow_work) * _STEPS_PER_WORK)
        result = self.variants(data, allowed, [self._whole])[0] if allowed > 20 * limit else None
        self._slow_work += self.work - before
        return Trace(*result) if result and result.steps < allowed else None

    def answer(self, data: bytes, steps: int) -> bytes | None:
        """For an input that is like one that took `steps`."""
        if self.probe is None:
            return self.run(self.program, data)
        return self.variants(data, 3 * steps + _TRACED_STEPS, [ITSELF])[0].output

    def variants(
        self, data: bytes, limit: int, variants: Sequence[int], probe: Probe | None = None
    ) -> list[Result]:
        """In the reference's probe, or in another program's."""
        probe = probe or self.probe
        assert probe
        results = probe.run(data, limit, variants)
        for result in results:
            self.spend(self.work_of(result.steps, probe))
        return results

    def work_of(self, steps: int, probe: Probe | None = None) -> int:
        """Of one run that is not traced."""
        probe = probe or self.probe
        return probe.run_work + steps // _STEPS_PER_WORK if probe else self.program.work

    def run(self, program: Runnable, data: bytes) -> bytes | None:
        self.spend(program.work)
        return program.run(data)

    def charging(self, hooks: Hooks | None, work: int = 0) -> Hooks | None:
        """The same guarantees, with each call counted: a validator's program as a process, code as `work`."""
        if hooks is None:
            return None

        def charged(hook: Hook) -> Callable[[Any], Any]:
            @wraps(function := hooks(hook))
            def call(values: Any) -> Any:
                self.work += _VALIDATOR_WORK if hook.protocol else work
                return function(values)

            return call

        return charged

    def spend(self, work: int) -> None:
        self.work, self.runs = self.work + work, self.runs + 1
