"""Chooses the inputs that cover the most. A feature is worth less each time that it is covered again."""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from setterkit.search.bench import Workbench
from setterkit.search.pool import Feature, Merit, PoolEntry
from setterkit.search.rivals import reaches
from setterkit.search.slips import slips_of

# What a feature adds to a test's worth the first time, the second time, and so on.
GAINS: dict[Merit, tuple[int, ...]] = {
    Merit.WRONG: (100_000, 2000, 100),
    Merit.MUTANT: (600, 60, 35, 20, 10, 5),
    Merit.ANSWER: (20_000, 400, 200, 100, 60, 40, 30, 20),
    Merit.DETAIL: (80, 20, 5),
    Merit.RECORD: (300,),
    Merit.BRANCH: (40, 10, 3),
    Merit.COMPARISON: (60, 20, 6),
    Merit.PATH: (20,),
    Merit.EDGE: (40, 15, 5),
    Merit.SLIP: (60, 25, 10, 4),
    Merit.TRAIT: (25, 6),
    Merit.BUSY: (600, 500, 400, 300, 250, 200, 150, 100),
}
_BUSY_ITEMS, _BUSY_INPUTS = range(5, 80), 16


def ranked(
    features: Sequence[Feature], entries: Sequence[PoolEntry], given: Sequence[PoolEntry] = ()
) -> Iterator[tuple[PoolEntry, Feature]]:
    """The entries in greedy order, after those `given`, each with the feature that it adds most by."""
    covered = Counter(feature for entry in given for feature in entry.features)
    tables = [GAINS[feature.merit] for feature in features]

    def gain(feature: int) -> int:
        return tables[feature][covered[feature]] if covered[feature] < len(tables[feature]) else 0

    gains = [gain(feature.id) for feature in features]
    # An entry's worth only falls, so one that is still first after it is worked out again is the best.
    heap = [
        (-sum(map(gains.__getitem__, entry.features)), entry.items, at) for at, entry in enumerate(entries)
    ]
    heapq.heapify(heap)
    while heap:
        _, items, at = heapq.heappop(heap)
        entry = entries[at]
        again = -sum(map(gains.__getitem__, entry.features)), items, at
        if heap and again > heap[0]:
            heapq.heappush(heap, again)
            continue
        yield entry, features[max(entry.features, key=lambda f: (gains[f], -features[f].count))]
        covered.update(entry.features)
        for feature in entry.features:
            gains[feature] = gain(feature)


def mark_busy(bench: Workbench) -> None:
    """Rare features lie in degenerate inputs. A fault that needs several things to happen in turn shows on
    an ordinary one, in which each branch is taken a few times and each comparison goes every way.
    """

    def bustle(entry: PoolEntry) -> int:
        seen = sum(min(hits, 3) for hits in entry.trace.hits) + sum(map(int.bit_count, entry.trace.masks))
        return 4 * seen + len({entry.data[at : at + 3] for at in range(min(len(entry.data), 24))})

    entries = (entry for entry in bench.entries.values() if entry and entry.items in _BUSY_ITEMS)
    # An input's offspring are much like it, so one stands for all of its size and answer.
    unlike = {(entry.items, entry.output): entry for entry in sorted(entries, key=bustle)}
    feature = bench.pool.feature(Merit.BUSY, "it takes the reference's branches in many ways at once")
    for entry in sorted(unlike.values(), key=bustle)[-_BUSY_INPUTS:]:
        bench.pool.give(entry, feature)


def finalists(bench: Workbench, given: Sequence[PoolEntry], count: int, budget: int) -> list[PoolEntry]:
    """The most promising entries. As far as the budget goes, each meets every rival and every slip."""
    pool, reference = bench.pool, bench.reference
    for (kind, way), (_, entry) in bench.extremes.items():
        if kind not in ("0", "-1"):
            text = f"it has the {'greatest' if way > 0 else 'least'} {kind} answer that the search found"
            pool.give(entry, pool.feature(Merit.RECORD, text))
    mark_busy(bench)
    others = [entry for entry in bench.entries.values() if entry and entry not in given]
    best = [entry for entry, _ in islice(ranked(pool.features, others, given), count)]
    slips = list(slips_of(bench.knobs))
    for done, entry in enumerate([*given, *best]):
        share = (budget - reference.work) // min(20, len(given) + len(best) - done)
        due = [
            r
            for r in bench.rivals.all
            if not r.retired and r.number not in entry.tried and reaches(entry.trace, r)
        ]
        due = bench.rivals.affordable(due)
        if bench.rivals.work_of(due, entry.trace) > share:
            due = [rival for rival in due if rival.program and rival.kills < 2]
        bench.challenge(entry, due)
        if len(slips) * reference.work_of(entry.trace.steps) > share:
            continue
        for text, slip in slips:
            slip(sketch := bench.sketch(entry.table))
            if (written := bench.written(sketch.table)) is None:
                continue
            known = bench.entries.get(written[0])
            output = known.output if known else reference.answer(written[0], entry.trace.steps)
            if output is not None and output != entry.output:
                pool.give_crossed(entry, pool.feature(Merit.SLIP, f"the answer changes if {text}"))
    return best
