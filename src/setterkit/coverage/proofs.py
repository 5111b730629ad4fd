"""Valid inputs made only to show that a bound or a family can be reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.coverage.reach import coverage_of
from setterkit.coverage.survey import Survey, Surveyor, Target
from setterkit.execute.executor import Executor
from setterkit.generate.draw.attempts import draw
from setterkit.generate.suite import cases
from setterkit.model.expr import Const, Op
from setterkit.model.format import Condition, Hook
from setterkit.model.values import Values
from setterkit.validate.guarantees import Hooks

PROBLEM_INPUTS, SUBTASK_INPUTS = 50, 16
MOST_BYTES = 40 << 20  # for one target; the generator gives its most telling inputs first
# A hook may be slow and reject nearly everything. So each input that is asked for allows only so many
# rejections, and a large input counts once more for every so many values.
REJECTIONS, VALUES = 8, 3000


class _Spent(Exception):
    """The hooks have rejected enough."""


def find_proofs(
    surveyor: Surveyor, surveys: Sequence[Survey], executor: Executor, own: Callable[[], list[bytes]] = list
) -> list[Survey]:
    """The generator's edge cases; an input aimed at each bound still in doubt; then the problem's `own`."""
    targets = surveyor.targets
    distinct = [targets[0], *(target for target in targets[1:] if target.format != targets[0].format)]
    proofs = [one for found in executor.map(partial(_edge_cases, surveyor), distinct) for one in found]
    aims = [aim for target in distinct for aim in _aims(target, surveys, proofs)]
    proofs += filter(None, executor.map(partial(_aimed, surveyor), aims))
    if _in_doubt(targets, surveys, proofs):
        proofs += executor.map(surveyor.survey, own())
    return proofs


def _in_doubt(targets: tuple[Target, ...], surveys: Sequence[Survey], proofs: Sequence[Survey]) -> bool:
    """A subtask's size may be held down by another of its rules, which is no reason to generate more."""
    whole = coverage_of(targets[0], surveys, proofs)
    hooked = (target for target in targets[1:] if target.format.hooks != targets[0].format.hooks)
    return bool(whole.doubtful) or any(coverage_of(target, surveys, proofs).doubtful for target in hooked)


def _rationed(hooks: Hooks, inputs: int) -> Hooks:
    left = inputs * REJECTIONS

    def call(hook: Hook, values: Values | bytes) -> Any:
        nonlocal left
        if left <= 0:
            raise _Spent
        parts = values.values() if isinstance(values, Values) else values.split(b"\n")
        cost = 1 + sum(len(part) for part in parts if isinstance(part, list | str | bytes)) // VALUES
        left -= cost
        result = hooks(hook)(values)
        left += cost * (result is None or result is True)
        return result

    return lambda hook: partial(call, hook)


def _edge_cases(surveyor: Surveyor, target: Target) -> list[Survey]:
    found: list[Survey] = []
    wanted = PROBLEM_INPUTS if target.subtask is None else SUBTASK_INPUTS
    hooks = _rationed(surveyor.hooks, wanted)
    with suppress(SpecError, _Spent):  # bounds then stay unproven, and the report says so
        for case in islice(cases(target.format, hooks=hooks), wanted):
            found.append(surveyor.survey(case.data))
            if sum(one.size for one in found) > MOST_BYTES:
                break
    return found


def _aims(target: Target, surveys: Sequence[Survey], proofs: Sequence[Survey]) -> Iterator[Target]:
    for extent in coverage_of(target, surveys, proofs).extents:
        gauge = extent.gauge
        for bound in extent.bounds:
            lower = bound.side == "lower"
            limit, moving = (gauge.low, gauge.floor) if lower else (gauge.high, gauge.ceiling)
            wanted = moving or (None if limit is None else Const(limit))
            if wanted and bound.state in ("unproven", "near") and gauge.exact:
                condition = Condition(gauge.scope, Op("==", (gauge.value, wanted)), bound.limit, 0)
                conditions = (*target.format.conditions, condition)
                yield replace(target, format=replace(target.format, conditions=conditions))


def _aimed(surveyor: Surveyor, aim: Target) -> Survey | None:
    with suppress(SpecError, _Spent):
        if drawn := draw(aim.format, 1, "small", hooks=_rationed(surveyor.hooks, 2)):
            return surveyor.survey(drawn.data)
    return None
