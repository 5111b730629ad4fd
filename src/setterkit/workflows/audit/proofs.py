"""Valid inputs made only to show that a bound or a family can be reached."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from setterkit.errors import SpecError
from setterkit.execute.executor import Executor
from setterkit.generate.draw import draw
from setterkit.generate.suite import cases
from setterkit.spec.expr import Const, Op
from setterkit.spec.model import Condition
from setterkit.store.workspace import ProblemFiles
from setterkit.workflows.audit.coverage import coverage_of
from setterkit.workflows.audit.survey import Survey, Target, survey
from setterkit.workflows.inputs import hooks_of

PROBLEM_INPUTS = 50
SUBTASK_INPUTS = 16
MOST_BYTES = 40 << 20  # for one target; the generator gives its most telling inputs first


def find_proofs(
    problem: ProblemFiles, targets: tuple[Target, ...], surveys: Sequence[Survey], executor: Executor
) -> list[Survey]:
    """The generator's own edge cases, then an input aimed at each bound that is still in doubt."""
    proofs = [one for found in executor.map(partial(_edge_cases, problem, targets), targets) for one in found]
    aims = [aim for target in targets for aim in _aims(target, surveys, proofs)]
    return proofs + [one for one in executor.map(partial(_aimed, problem, targets), aims) if one]


def _edge_cases(problem: ProblemFiles, targets: tuple[Target, ...], target: Target) -> list[Survey]:
    found: list[Survey] = []
    count = PROBLEM_INPUTS if target.subtask is None else SUBTASK_INPUTS
    hooks = hooks_of(problem)
    try:
        for case in islice(cases(target.format, hooks=hooks), count):
            found.append(survey(problem, targets, case.data))
            if sum(one.size for one in found) > MOST_BYTES:
                break
    except SpecError:
        pass  # limits that the generator cannot meet leave their bounds unproven, and the report says so
    return found


def _aims(target: Target, surveys: Sequence[Survey], proofs: Sequence[Survey]) -> Iterator[Target]:
    for extent in coverage_of(target, surveys, proofs).extents:
        gauge = extent.gauge
        for bound in extent.bounds:
            limit, moving = (gauge.low, gauge.floor) if bound.side == "lower" else (gauge.high, gauge.ceiling)
            wanted = moving or (None if limit is None else Const(limit))
            if wanted and bound.state in ("unproven", "near") and gauge.exact:
                condition = Condition(gauge.scope, Op("==", (gauge.value, wanted)), bound.limit, 0)
                conditions = (*target.format.conditions, condition)
                yield replace(target, format=replace(target.format, conditions=conditions))


def _aimed(problem: ProblemFiles, targets: tuple[Target, ...], aim: Target) -> Survey | None:
    try:
        drawn = draw(aim.format, 1, "small", hooks=hooks_of(problem))
    except SpecError:
        return None
    return drawn and survey(problem, targets, drawn.data)
