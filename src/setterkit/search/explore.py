"""The search itself: edit the inputs that showed something rare, until nothing new turns up."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from setterkit.columns.format import format_table
from setterkit.model.table import Table
from setterkit.search.answers import AnswerKinds
from setterkit.search.bench import Workbench
from setterkit.search.cases import Cases
from setterkit.search.edits.table import edit, edits_for
from setterkit.search.pool import Merit, PoolEntry
from setterkit.search.sketch import Knobs, NotApplicable
from setterkit.search.steering import seek_boundary, seek_record, seek_tie

_PARENTS = {
    Merit.ANSWER: 6,
    Merit.BRANCH: 3,
    Merit.COMPARISON: 4,
    Merit.MUTANT: 2,
    Merit.TRAIT: 3,
    Merit.DETAIL: 1.5,
    Merit.EDGE: 1,
    Merit.PATH: 1,
}
_FIRST_DRAWS = 24
_DRAW_WORK = 2500
_PATIENCE, _PATIENCE_PER_GOAL, _MOST_PATIENCE = 100_000, 40_000, 5_000_000  # work that finds nothing
_CASES_PATIENCE = 3_000_000  # every case that is found has room in a test
_LEAST_IDLE_MOVES = 150


class Explorer:
    def __init__(self, bench: Workbench, fresh: Iterator[Table | None], budget: int, effort: int) -> None:
        self.bench, self.fresh, self.budget, self.effort = bench, fresh, budget, effort
        self.rng, self.pool, self.reference = bench.rng, bench.pool, bench.reference
        self.edits = edits_for(bench.knobs)
        self.cases: Cases | None = None
        self.long_answers = False  # then each test checks much, and less search will do
        self.moves = 0

    def start(self, tables: Sequence[Table]) -> bool:
        """Files the given inputs and some fresh ones. False if the reference answered none in time."""
        drawn = filter(None, (self._draw() for _ in range(_FIRST_DRAWS)))
        bench, tables = self.bench, sorted([*tables, *drawn], key=_bulk)
        if tables:
            bench.look(tables[0])  # tells what the reference spends on any input
        cases = Cases.of(bench.knobs.format)
        if cases and cases.independent(bench, tables):
            self.cases = cases
            bench.knobs = Knobs(bench.knobs.structure, cases.scope)
            self.edits = edits_for(bench.knobs)
            tables = [single for table in tables for single in cases.split(table, 3)]
        entries: dict[bytes, PoolEntry] = {}
        for table in sorted(tables, key=_bulk):
            if 2 * self.reference.work < self.budget and (entry := bench.look(table)):
                entries.setdefault(entry.data, entry)
        bench.answers = AnswerKinds(
            [entry.output for entry in entries.values()], self.reference.vocabulary.words
        )
        for entry in entries.values():
            entry.kind = bench.answers.kind(entry.output)
            bench.file(entry)
        self.long_answers = 2 * sum(len(e.output.split(None, 5)) > 5 for e in entries.values()) > len(entries)
        return bool(entries)

    def run(
        self,
        progress: Callable[[int], None],
        done: Callable[[], bool] = lambda: False,
        delegate: Callable[[int], None] = lambda _: None,
    ) -> None:
        """Now and then `delegate` is told how much work is likely to come, and may have it done elsewhere."""
        reference, finds, move, work = self.reference, self.bench.finds, 0, self.reference.work
        while reference.work < self.budget and not done():
            self.moves += 1
            reference.work += 20
            with suppress(NotApplicable):
                self._move()
            if self.bench.finds > finds:
                finds, move, work = self.bench.finds, self.moves, reference.work
            if self.moves % 25 == 0:
                progress(reference.work)
                patience = (self._patience() * self.effort + work // 4) // (2 if self.long_answers else 1)
                if self.moves - move > _LEAST_IDLE_MOVES and reference.work - work > patience:
                    break
                likely = work + patience + work // 2 * (reference.work - work < patience // 4)
                delegate(min(self.budget, likely) - reference.work)

    def climb(self) -> None:
        for size in self.bench.knobs.sizes[:3] if self.bench.extremes else ():
            with suppress(NotApplicable):
                seek_record(self.bench, size, self.reference.work + self.budget // 16)

    def _patience(self) -> int:
        """Grows with what is still open: branches not taken, ties not met, rivals not exposed."""
        bench, probe = self.bench, self.reference.probe
        missed = len(probe.layout.block_lines) - len(bench.reached) if probe else 3
        goals = len(bench.closest.keys() - bench.tied) + 3 * missed
        goals += sum(
            10 if rival.program else 1 for rival in bench.rivals.all if rival.tries and not rival.kills
        )
        kinds = [feature.count for feature in self.pool.by_merit[Merit.ANSWER]]
        goals += 20 * (len(kinds) == 1 or min(kinds) < 10)
        return max(
            _CASES_PATIENCE if self.cases else 0, min(_MOST_PATIENCE, _PATIENCE + _PATIENCE_PER_GOAL * goals)
        )

    def _draw(self) -> Table | None:
        self.reference.work += _DRAW_WORK
        return next(self.fresh)

    def _parent(self) -> PoolEntry:
        if self.bench.extremes and self.rng.chance(0.05):
            return self.rng.choice(list(self.bench.extremes.values()))[1]
        best = self.pool.rare(self.rng.weighted(_PARENTS))
        for _ in range(2):  # a costly input is edited less often
            other = self.pool.rare(self.rng.weighted(_PARENTS))
            if best.cost > 2 * other.cost and self.rng.integer(1, best.cost) > other.cost:
                best = other
        return best

    def _move(self) -> None:
        bench, rng, dice = self.bench, self.rng, self.rng.fraction()
        if dice < 0.03:
            if table := self._draw():
                for single in self.cases.split(table, 5) if self.cases else [table]:
                    bench.attempt(single)
            return
        parent, untied = self._parent(), sorted(bench.closest.keys() - bench.tied)
        site = rng.choice(list(parent.trace.near)) if parent.trace.near else None
        if untied and rng.chance(0.2):
            site = rng.choice(untied)
            parent = bench.closest[site][1]
        sketch = bench.sketch(parent.table)
        if dice < 0.06 and bench.knobs.numbers:
            seek_boundary(bench, sketch, parent)
        elif dice < 0.18 and site is not None:
            seek_tie(bench, sketch, parent, site)
        else:
            edit(sketch, self.edits, rng.choice((1, 1, 1, 1, 2, 2, 3, 5)))
            child = bench.attempt(sketch.table)
            if child and child.kind != parent.kind:
                for entry, other in ((child, parent), (parent, child)):
                    text = f"its answer is {entry.kind}, and a small change makes it {other.kind}"
                    if (feature := self.pool.feature(Merit.EDGE, text)).id not in entry.features:
                        self.pool.give(entry, feature)


def _bulk(table: Table) -> int:
    return len(format_table(table))
