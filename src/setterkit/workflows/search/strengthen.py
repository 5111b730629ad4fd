"""Replaces the weaker tests of a set by those that a search finds with the reference."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial

from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.records import Layout, ProbeFailed
from setterkit.execute.probe.table import open_probe
from setterkit.execute.records import Program
from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.jury.trial import missing_tool
from setterkit.model.format import Format
from setterkit.search.rivals import Rivals
from setterkit.search.session import WORK, Session
from setterkit.workflows.progress import Progress, silent
from setterkit.workflows.search.programs import open_rivals, runnable


def strengthen(
    jury: Jury,
    fmt: Format,
    cases: Sequence[Case],
    *,
    seed: int,
    effort: int,
    progress: Progress = silent,
    note: Callable[[str], None],
) -> Sequence[Case]:
    """As many different cases, with every one that is marked `keep`.

    Each move of the search depends on the last, so it takes one core however many there are.
    """
    if all(case.keep for case in cases) or jury.interactive:
        return cases

    def report(work: int) -> None:
        progress("searching", min(99, 100 * work // (WORK * effort)), 100)

    inputs = [case.data for case in cases]
    with open_rivals(jury, inputs, exact=False) as rivals, ExitStack() as probes:
        add_rivals(jury, rivals, probes, note)
        session = Session(fmt, jury.guarantees, rivals, seed, effort)
        improved = session.improved(cases) if session.search(inputs, report) else cases
        if improved is cases:
            name = jury.reference.name
            note(f"there was no search: even the least inputs are too large, or too slow for {name}")
        return improved


def add_rivals(jury: Jury, rivals: Rivals, probes: ExitStack, note: Callable[[str], None]) -> None:
    def own_probe(program: Program) -> Probe | None:
        try:
            return probes.enter_context(open_probe(program, jury.spec))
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
