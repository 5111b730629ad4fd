"""Replaces the weaker tests of a set by those that a search finds with the reference."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice

from setterkit.execute.executor import Executor
from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.native.build import is_native
from setterkit.execute.probe.records import Layout, ProbeFailed
from setterkit.execute.probe.table import open_probe
from setterkit.execute.records import Program
from setterkit.execute.workers import in_processes
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.jury.trial import missing_tool
from setterkit.model.format import Format
from setterkit.search.rivals import Rivals
from setterkit.search.scouts import Haul, Mission, scout, send_scouts, width_for
from setterkit.search.session import WORK, Session
from setterkit.store.solutions import Solution
from setterkit.workflows.progress import Progress, silent, tracked
from setterkit.workflows.search.expectations import failing_in, is_quick, unmet, wrong_in
from setterkit.workflows.search.programs import open_rivals, runnable
from setterkit.workflows.search.recipes import Errand, formats_in, run_brood, run_errand

# Work, as in `search.reference`, for each unit of effort.
_RECIPE_WORK, _AIMING_WORK = 9_000_000, 150_000_000
_BROOD_WORK = 2_000_000  # the least that is worth a task
_EASY_WORK = 5_000_000  # the search by edits ends sooner on an easy problem
_LARGE = 1000  # values of one name


def strengthen(
    jury: Jury,
    fmt: Format,
    cases: Sequence[Case],
    *,
    seed: int,
    effort: int,
    executor: Executor,
    progress: Progress = silent,
    note: Callable[[str], None],
) -> Sequence[Case]:
    """As many different cases, with every one that is marked `keep`."""
    if all(case.keep for case in cases) or jury.rules.interactor:
        return cases
    inputs = [case.text for case in cases if isinstance(case.text, bytes)]
    inputs, large = (
        inputs or [min(cases, key=lambda case: len(case.text)).data],
        blueprint_of(fmt).bulk > _LARGE,
    )
    work = WORK // 2 if large and is_native(jury.reference.program) else WORK

    def report(done: int) -> None:
        progress("searching", min(99, 100 * done // (work * effort)), 100)

    with open_rivals(jury, inputs, exact=False) as rivals, ExitStack() as stack:
        workers = stack.enter_context(in_processes(executor))
        add_rivals(jury, rivals, stack, note)
        session = Session(fmt, jury.guarantees, rivals, seed, effort, work)
        send = partial(workers.map, partial(_scouted, jury, fmt, inputs))
        searched = session.search(inputs, report, delegate=partial(send_scouts, session, send))
        hard = work < WORK or rivals.reference.work > _EASY_WORK * effort or not searched
        free = sum(case.plain or not case.keep for case in cases)
        narrow = jury.spec.subtasks or fmt.hooks  # where plain draws and edits seldom land
        places = 0 if not hard else free * 3 // 4 if large else free // 3 if narrow else 0
        exposing = {r.program.name: session.witnesses(r) for r in rivals.all if r.program}
        bred, errands = _errands(jury, fmt, exposing, places, seed, effort)
        errands = _still_wanted(jury, errands, [c for c in cases if c.keep and not c.plain], executor)
        patterns, width = session.patterns(), width_for(effort)
        errands = _divided([replace(errand, patterns=patterns) for errand in errands], width)
        if not jury.checker_passes:  # recipes are bred by a probe's count of steps
            bred += _in_turns(_run_errands(jury, errands, workers, progress))
        progress("choosing", 0, 1)
        chosen = session.improved(cases, bred) if searched else _joined(cases, bred)
    if not searched and not bred:
        name = jury.reference.name
        note(f"there was no search: even the least inputs are too large, or too slow for {name}")
    doomed = list({each.name: each for errand in errands for each in errand.doomed}.values())
    unmet_ones = executor.map(partial(unmet, jury, chosen), doomed)
    for text in filter(None, tracked(unmet_ones, progress, "trying wrong solutions", len(doomed))):
        note(text)
    return chosen


def _scouted(jury: Jury, fmt: Format, inputs: Sequence[bytes], mission: Mission) -> Haul:
    with open_rivals(jury, inputs, exact=False) as rivals, ExitStack() as probes:
        add_rivals(jury, rivals, probes, lambda _: None)
        return scout(Session(fmt, jury.guarantees, rivals, mission.name, 1), mission)


def _divided(errands: Sequence[Errand], width: int) -> list[Errand]:
    """Where the errands are fewer than `width`, their breeding and their aims are shared out."""
    work, aiming = sum(errand.work for errand in errands), sum(bool(errand.doomed) for errand in errands)
    divided = []
    for errand in errands:
        broods = min(width * errand.work // work, errand.work // _BROOD_WORK)
        parts = max(1, min(len(errand.doomed), width // max(aiming, 1)))
        more_work = errand.more_work * max(aiming, 3) // max(aiming * parts, 3)
        first = replace(errand, doomed=errand.doomed[::parts], more_work=more_work)
        divided.append(replace(first, broods=broods * (broods > 1)))
        other = replace(first, places=0, work=min(errand.work, _BROOD_WORK), right=())
        divided += (
            replace(other, name=f"{errand.name} {at}", doomed=errand.doomed[at::parts])
            for at in range(1, parts)
        )
    return divided


def _run_errands(
    jury: Jury, errands: list[Errand], workers: Executor, progress: Progress
) -> list[list[Case]]:
    orders = [(errand, number) for errand in errands for number in range(errand.broods)]
    progress(stage := "breeding recipes", 0, total := len(orders) + len(errands))
    broods = iter(list(tracked(workers.map(partial(run_brood, jury), orders), progress, stage, total)))
    errands = [replace(one, chicks=tuple(chain(*islice(broods, one.broods)))) for one in errands]
    found = []
    for cases in workers.map(partial(run_errand, jury), errands):
        found.append(cases)
        progress(stage, len(orders) + len(found), total)
    return found


def _joined(cases: Sequence[Case], bred: Sequence[Case]) -> Sequence[Case]:
    order = [*(case for case in cases if case.keep), *bred, *sorted(cases, key=lambda case: -case.worth)]
    return list({case.text: case for case in order}.values())[: len(cases)]


def _errands(
    jury: Jury, fmt: Format, exposing: Mapping[str, Sequence[bytes]], places: int, seed: int, effort: int
) -> tuple[list[Case], list[Errand]]:
    """Small inputs that are known to meet an expectation in a subtask, and errands for all the rest."""
    usable = [each for each in jury.solutions if each.role != "reference" and not missing_tool(each.program)]
    right = tuple(each for each in usable if is_quick(each)) if places else ()
    homes = {data: jury.validate(data).subtasks for found in exposing.values() for data in found}
    formats, known, errands = formats_in(jury, fmt), list[Case](), list[Errand]()
    shares = [2 if at == 0 or len(formats) == 2 else 1 for at in range(len(formats))]
    for (own, names), share in zip(formats, shares, strict=True):
        doomed = []
        for solution in usable:
            if set(names) & set(failing_in(solution)):
                if data := next((d for d in exposing.get(solution.name, ()) if names[0] in homes[d]), None):
                    why = f"it rejects {solution.name}"
                    known.append(Case(data, "search/wrong-solution", why, homes[data], keep=True))
                else:
                    doomed.append(solution)
            elif own is jury.spec.input and solution.role == "wrong" and not exposing.get(solution.name):
                doomed += [solution] * (not failing_in(solution))
        subtask = names[0] if own is not jury.spec.input else None
        room, work = -(-places * share // sum(shares)), _RECIPE_WORK * effort * share // sum(shares)
        if room or doomed:
            name, first = f"{seed} {subtask}", work if room else work // 20
            errands.append(Errand(name, subtask, own, room, first, right, tuple(doomed)))
    aiming = sum(bool(errand.doomed) for errand in errands) or 1
    return known, [replace(errand, more_work=_AIMING_WORK * effort // max(aiming, 3)) for errand in errands]


def _still_wanted(
    jury: Jury, errands: list[Errand], kept: Sequence[Case], executor: Executor
) -> list[Errand]:
    """Without the aims that a test which stays has met already."""
    doomed = {each.name: each for errand in errands for each in errand.doomed}
    met = dict(zip(doomed, executor.map(partial(wrong_in, jury, kept), list(doomed.values())), strict=True))

    def is_open(errand: Errand, solution: Solution) -> bool:
        names = [each.name for each in jury.spec.subtasks if each.input == errand.format]
        return not met[solution.name] & set(names if failing_in(solution) else [""])

    left = (replace(one, doomed=tuple(filter(partial(is_open, one), one.doomed))) for one in errands)
    return [errand for errand in left if errand.places or errand.doomed]


def _in_turns(found: Sequence[Sequence[Case]]) -> list[Case]:
    """Those to keep; then the others, so that any number of them has each errand's share."""
    spare = [[case for case in cases if not case.keep] for cases in found]
    turns = [(Fraction(at, len(cases)), case) for cases in spare for at, case in enumerate(cases)]
    turns.sort(key=lambda turn: (turn[0], -turn[1].worth))
    return [*(case for cases in found for case in cases if case.keep), *(case for _, case in turns)]


def add_rivals(jury: Jury, rivals: Rivals, probes: ExitStack, note: Callable[[str], None]) -> None:
    def own_probe(program: Program) -> Probe | None:
        try:
            return None if jury.checker_passes else probes.enter_context(open_probe(program, jury.spec))
        except ProbeFailed:
            return None

    reference = rivals.reference
    if reference.lacks:
        note(f"the search saw no branch, comparison or mutant of {jury.reference.name}: {reference.lacks}")
    for mutant in (reference.probe.layout if reference.probe else Layout()).mutants:
        if not reference.miniature or mutant.line not in reference.miniature.changed_lines:
            rivals.add_mutant(mutant)
    for solution in jury.solutions:
        if solution.role != "wrong":
            continue
        if not (lack := missing_tool(solution.program)):
            rivals.add_wrong(
                runnable(jury, solution.program, jury.spec.limits), partial(own_probe, solution.program)
            )
        else:
            note(f"the search did not try {solution.name}: {lack}")
