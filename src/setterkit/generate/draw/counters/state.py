"""Finds the fields that both feed a counter and are bound by one, which only a walk can draw.

All others are drawn as columns, before it or after it.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain

from setterkit.generate.analyse.demands import Demands
from setterkit.generate.analyse.restate import Step
from setterkit.generate.draw.counters.walk import CounterWalk, asked_of_sets, parts_of
from setterkit.generate.draw.work import Work
from setterkit.model.expr import (
    Position,
    fields_in,
)
from setterkit.model.format import ROOT


def draw_state(work: Work, scope: int, run: Callable[[Step, Demands | None], None]) -> None:
    """Fills the scope's counters. `run` takes one step, with other demands if they are given."""
    restated, solver, demands = work.restated, work.blueprint.solver, work.blueprint.demands
    loop, now = restated.loops[scope], solver.times[Position(scope)]
    moving = set(loop.starts)
    if not any(each.uses() & moving for each in demands.values()):
        return
    chooser = {entry: which for which, entries in restated.entries.items() for entry in entries}
    needed: set[int] = set()
    pending = [
        own
        for u in loop.updates
        for own in (
            *(parts_of(work, u.item, scope) if u.item else fields_in(u.value)),
            *([chooser[u.scope]] if u.scope != scope else []),
        )
    ]
    asked = {
        own for item, bag, _ in asked_of_sets(work) if bag in moving for own in parts_of(work, item, scope)
    }
    pending += sorted(asked)
    while pending:
        own = pending.pop()
        if own not in needed and own not in moving and solver.time_of(own) > now:
            needed.add(own)
            counts = [restated.counts[s] for s in work.format.path(work.format.fields[own].scope)[1:]]
            pending += [
                *demands[own].uses(),
                *chain(*map(fields_in, counts)),
                restated.stand_in.get(own, own),
            ]
    scopes = {s for own in needed for s in work.format.path(work.format.fields[own].scope)} | {
        u.scope for u in loop.updates
    }
    steps = [
        s
        for s in restated.steps[now + 2 :]
        if s.number in (scopes if s.kind in ("rows", "state") else needed)
    ]
    walked: list[int] = []
    for step in steps:
        if step.kind in ("rows", "state"):
            # The rows of an entry, and so of an array in it, may be for the walk to decide.
            placed = work.format.scopes[step.number].parent in (ROOT, *work.table.counts)
            if placed and not fields_in(restated.counts[step.number]) & moving:
                run(step, None)
            continue
        home = work.format.fields[step.number].scope
        counted = home != scope and bool(fields_in(restated.counts[home]) & moving)
        if step.kind == "integer" and scope in (
            home,
            work.format.fields[chooser.get(home, step.number)].scope,
        ):
            if counted or step.number in asked or (demands[step.number].uses() - {step.number}) & moving:
                walked.append(step.number)
                moving.add(step.number)
                continue
        elif counted or home not in work.table.counts or restated.stand_in.get(step.number) in moving:
            moving.add(step.number)
            continue
        run(step, demands[step.number].without(moving))
    CounterWalk(work, scope, walked, moving, chooser).run()
