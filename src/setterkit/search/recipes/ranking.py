"""Orders the bred recipes by what each adds to those before it.

A *fact* is a column of truths, one for each trial. Facts come in groups, and a group's worth to a first test
does not depend on how many facts it has. Sums are of integers, so that every machine gets the same order.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.model.table import items_in
from setterkit.search.answers import AnswerKinds
from setterkit.search.recipes.breeder import Breeder, Trial
from setterkit.search.recipes.sorts import sorts_of

Facts = NDArray[np.bool_]  # a row for each trial
Group = tuple[str, int, Facts]  # what a test that is chosen for it does; its worth; its facts

_UNIT = 1 << 24
_SHORTLIST = 3  # trials that meet the mutants, for each place
_OPENING = "it keeps a search going"
_RARE, _HEAPS = "it is large, and has a rare answer", 5
_MISS = "one change takes a rare answer from it"
_SHORT = 40
_EASY = 3  # a mutant that so many trials expose, with no miss, tells none from another


def _matrix(rows: Sequence[Mapping[Any, int]]) -> NDArray[np.int64]:
    places = {key: at for at, key in enumerate(dict.fromkeys(key for row in rows for key in row))}
    found = np.zeros((len(rows), len(places)), dtype=np.int64)
    for line, row in zip(found, rows, strict=True):
        line[list(map(places.__getitem__, row))] = list(row.values())
    return found


def _having(rows: Iterable[Iterable[Hashable]]) -> Facts:
    return _matrix([dict.fromkeys(row, 1) for row in rows]) > 0


def _levels(rows: Sequence[Mapping[Any, int]], *sixteenths: int) -> Facts:
    """Who comes within these parts of each record. Counts that always go together are taken once."""
    counts = _matrix(rows).T
    counts = counts[list({line.tobytes(): at for at, line in enumerate(counts)}.values())].T
    return np.hstack([(counts > 0) & (16 * counts >= part * counts.max(axis=0)) for part in sixteenths])


def _shapes(trial: Trial) -> list[Hashable]:
    """A family shows only in a column of some length."""
    genome, table = trial.genome, trial.drawn.table
    short = {own for own, column in table.columns.items() if 1 < items_in(column) < _SHORT}
    return [genome.name] if genome.pattern else [g for g in genome.choice.items() if g[0][0] not in short]


def _groups(breeder: Breeder, trials: Sequence[Trial]) -> Iterator[Group]:
    outputs = [trial.count.output or b"" for trial in trials]
    kinds = list(map(AnswerKinds(outputs, breeder.reference.vocabulary.words).kind, outputs))
    steps = [{None: t.count.steps, **{s: n for s, n in t.steps.items() if not s.suspect}} for t in trials]
    yield "it makes a right solution work hardest", 8, _levels(steps, 9, 15)
    edges = [trial.count.edges for trial in trials]
    yield "it works some part of the reference hardest", 16, _levels(edges, 0, 1, 4, 12)
    tops = {key: max(trial.figures[key] for trial in trials) + 1 for key in trials[0].figures}
    figures = [{key: (value << 40) // tops[key] for key, value in t.figures.items()} for t in trials]
    yield "its answer is among the greatest, longest or most varied", 8, _levels(figures, 1, 8, 15)
    # A shape counts only where the reference has to work, and where its answer is not a foregone one.
    least = min(trial.count.steps for trial in trials)
    usual = sorted(trial.count.steps for trial in trials)[len(trials) * 3 // 4]
    busy = [not trial.whole and 2 * (trial.count.steps - least) >= usual - least for trial in trials]
    yield "it has another kind of answer", 3, _having([k] * on for k, on in zip(kinds, busy, strict=True))
    times = Counter(outputs)
    counts = [
        on and kind != "0" and (5 * times[output] <= len(trials) or bool(trial.outcome))
        for trial, on, output, kind in zip(trials, busy, outputs, kinds, strict=True)
    ]
    yield "it has new shapes", 3, _having(_shapes(t) * on for t, on in zip(trials, counts, strict=True))
    sorts = [
        list(sorts_of(breeder.model, t)) if on and breeder.is_large(t) else []
        for t, on in zip(trials, counts, strict=True)
    ]
    yield "it has new shapes", 5, _having(sorts)
    yield "it joins shapes in a new way", 5, _having(combinations(row, 2) for row in sorts)
    # Large inputs are often regular, and tiny ones too short for a fault of several steps.
    reached = max(map(len, edges))
    lively = [t.genome.scale == 40 and 10 * len(t.count.edges) >= 9 * reached for t in trials]
    heaps = ([t.genome.name % 2] * on for t, on in zip(trials, lively, strict=True))
    yield "it is of middle size, and takes most branches", 5, _having(heaps)
    best = []
    for purpose in dict.fromkeys(trial.purpose for trial in trials if trial.purpose):
        own = [trial for trial in trials if trial.purpose == purpose]
        best.append(max(own, key=lambda trial: (trial.figures["the greatest answer"], trial.count.steps)))
    yield _OPENING, 14, _having([None, trial.purpose] * (trial in best) for trial in trials)
    rare = breeder.rare
    holding = [t.outcome == rare and breeder.is_large(t) for t in trials]
    ways = [t.count.edges if on else {} for t, on in zip(trials, holding, strict=True)]
    yield _RARE, 10, _levels(ways, 0, 4, 12)
    # Holders are dealt into heaps by chance, so that the first of each heap has the whole worth.
    yield _RARE, 6, _having([t.genome.name % _HEAPS] * on for t, on in zip(trials, holding, strict=True))
    missing = [(t, t.genome.flaw if t.near is not None and t.near == rare else None) for t in trials]
    yield _MISS, 6, _having([flaw.field, flaw[:2], flaw.place] if flaw else [] for _, flaw in missing)
    yield _MISS, 12, _levels([t.count.edges if flaw else {} for t, flaw in missing], 0, 8)
    yield _MISS, 4, _having([t.genome.name % _HEAPS] if flaw else [] for t, flaw in missing)
    late = [{None: t.count.steps} if flaw else {} for t, flaw in missing]
    yield "it loses a rare answer late", 4, _levels(late, 15)


def _greedy(groups: Sequence[Group], given: Sequence[int] = ()) -> Iterator[tuple[int, int, str]]:
    """Each trial's number, its gain, and the group that it gains most by. A fact's worth falls once met."""
    groups = [group for group in groups if group[2].any()]
    if not groups:
        return
    facts = np.hstack([group[2] for group in groups]).astype(np.int64)
    sizes = [group[2].shape[1] for group in groups]
    worths = np.repeat([worth * _UNIT // int(own.sum(axis=1).max()) for _, worth, own in groups], sizes)
    gains, left = facts @ worths, np.ones(len(facts), dtype=bool)
    for turn in range(len(facts)):
        best = given[turn] if turn < len(given) else int(np.argmax(np.where(left, gains, -1)))
        if turn >= len(given):
            parts = np.add.reduceat(facts[best] * worths, np.cumsum([0, *sizes[:-1]]))
            yield best, int(gains[best]), groups[int(np.argmax(parts))][0]
        met = np.flatnonzero(facts[best])
        loss = worths[met] - worths[met] // 3
        gains, left[best] = gains - facts[:, met] @ loss, False
        worths[met] -= loss


def _exposed(breeder: Breeder, trials: Sequence[Trial], work: int) -> Facts:
    """Which mutants give another output on which trial: a test that few of them notice is degenerate."""
    reference, end = breeder.reference, breeder.reference.work + work
    probe, found = reference.probe, [list[int]() for _ in trials]
    answered = [at for at, trial in enumerate(trials) if trial.count.output is not None]
    for variant in map(probe.add, breeder.rng.shuffled(probe.layout.mutants)) if probe else ():

        def exposes(at: int, variant: int = variant) -> bool:
            data, count = trials[at].drawn.data, trials[at].count
            return reference.variants(data, 2 * count.steps + 1000, [variant])[0].output != count.output

        if len(first := list(filter(exposes, answered[:_EASY]))) < _EASY:
            for at in (*first, *filter(exposes, answered[_EASY:])):
                found[at].append(variant)
        if reference.work > end:
            break
    return _having(found)


def ranked(
    breeder: Breeder, given: Sequence[Trial], places: int, work: int
) -> Iterator[tuple[Trial, int, str]]:
    """The best trials after those `given`, each with its gain and the reason. `work` is for the mutants."""
    trials = breeder.trials
    if not trials:
        return
    groups, first = list(_groups(breeder, trials)), [at for at, trial in enumerate(trials) if trial in given]
    best = [at for at, _, _ in islice(_greedy(groups, first), _SHORTLIST * places)]
    smaller = [at for at, trial in enumerate(trials) if trial.whole]
    short = list(dict.fromkeys([*first, *best, *smaller[:places]]))
    groups = [(why, worth, facts[short]) for why, worth, facts in groups]
    exposed = _exposed(breeder, [trials[at] for at in short], work)
    groups.append(("it exposes more changes of the reference", 14, exposed))
    for at, gain, why in _greedy(groups, range(len(first))):
        trial = trials[short[at]]
        yield trial, gain, trial.purpose if why == _OPENING else why
