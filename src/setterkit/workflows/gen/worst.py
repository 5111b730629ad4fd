"""The known worst cases that a problem's limits allow, as tests."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby

from setterkit.columns.chance import Source
from setterkit.execute.executor import Executor
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.records import Case
from setterkit.generate.worst.table import WORST
from setterkit.jury.jury import Jury
from setterkit.model.format import Format
from setterkit.workflows.gen.orders import judge_for

Target = tuple[Format, str]  # with its subtask's name, which is empty for the whole problem

_SHARE, _SUBTASKS_SHARE = 4, 12  # the set has so many tests for each worst case, and for each further one
_TIMES = 5  # no machine takes so many times the steps of a time limit within it


def applying(jury: Jury, fmt: Format) -> list[str]:
    """The families that the limits seem to allow and that the plan does not leave out."""
    blueprint = blueprint_of(fmt)
    return [
        name for name, each in WORST.items() if name not in jury.plan.without and each.planting(blueprint)
    ]


def worst_case(jury: Jury, seed: int, order: tuple[str, Target]) -> Case | None:
    """None if a rule undoes it."""
    name, (fmt, subtask) = order
    made = WORST[name].made(blueprint_of(fmt), Source(seed, "worst", subtask, name), judge_for(jury, fmt))
    why = f"for the subtask {subtask}: " * bool(subtask) + WORST[name].why
    return Case(made.data, f"worst/{name}", why, made.subtasks, keep=True) if made else None


def _tried(jury: Jury, seed: int, solving: bool, order: tuple[str, Target]) -> tuple[Case | None, bool]:
    """With whether it defeats the reference itself. Any other failure is left to the run that answers it."""
    case = worst_case(jury, seed, order)
    return case, bool(case and solving and _defeats(jury, case.data))


def _defeats(jury: Jury, data: bytes) -> bool:
    """Steps decide. The clock only spares the count where a run is far too quick or too slow for doubt."""
    from setterkit.execute.probe.records import STEPS_A_SECOND, ProbeFailed
    from setterkit.execute.run import limits_for, run
    from setterkit.jury.reference import reference_job, remember

    program, done = jury.reference.program, run(reference_job(jury, data))
    seconds = limits_for(program, jury.spec.limits).seconds
    if done.ok:
        remember(jury, data, done.stdout)
    if done.ok and done.seconds > seconds:
        from setterkit.execute.probe.table import open_probe

        limit = int(_TIMES * STEPS_A_SECOND * seconds)
        with suppress(ProbeFailed), open_probe(program, jury.spec) as probe:
            return probe.run(data, limit)[0].steps >= limit
    return done.status == "TLE"


def worst_cases(
    jury: Jury,
    targets: Sequence[Target],
    count: int,
    seed: int,
    executor: Executor,
    solving: bool,
    note: Callable[[str], None],
) -> Iterator[Case]:
    """For a set of `count` tests: those of the first target, and then some for subtasks that they miss."""
    if count < _SUBTASKS_SHARE:  # the edges need the room
        return
    work = partial(_tried, jury, seed, solving and not jury.interactive)
    reached: dict[str, set[str]] = {name: set() for name in WORST}

    def made(orders: list[tuple[str, Target]], room: int) -> Iterator[Case]:
        while room and (orders := [order for order in orders if order[1][1] not in reached[order[0]]]):
            # One of each family at a time, since a subtask's test often serves others too.
            batch = [next(group) for _, group in groupby(orders, key=lambda order: order[0])][:room]
            orders = [order for order in orders if order not in batch]
            for (name, _), (case, defeats) in zip(batch, executor.map(work, batch), strict=True):
                if defeats:
                    reached[name] |= {subtask for _, subtask in targets}
                    note(
                        f"{jury.reference.name} is too slow on the worst case '{name}', so the set lacks "
                        f"it; mend the reference, or put `without: [{name}]` in gen/{jury.name}.yaml"
                    )
                elif case:
                    reached[name] |= {*case.subtasks}
                    room -= 1
                    yield case

    yield from made([(name, targets[0]) for name in applying(jury, targets[0][0])], count // _SHARE)
    further = [(name, target) for target in targets[1:] for name in applying(jury, target[0])]
    yield from made(sorted(further, key=lambda order: list(WORST).index(order[0])), count // _SUBTASKS_SHARE)
