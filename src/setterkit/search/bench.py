"""Tries one input: mends it, runs the reference and its rivals, and files what was learnt."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from setterkit.columns.convert import frame_of
from setterkit.execute.probe.records import RELATIONS, Trace
from setterkit.model.table import Strings, Table
from setterkit.model.values import format_frame
from setterkit.search.answers import AnswerKinds, numbers_in
from setterkit.search.pool import Merit, Pool, PoolEntry
from setterkit.search.rivals import Rival, Rivals, reaches
from setterkit.search.sketch import Knobs, Sketch
from setterkit.search.traits import column_ends, single_numbers, traits_of
from setterkit.shrink.repair import Repairer

_INPUT_WORK, _ITEM_WORK = 120, 8  # of mending and validating, and again of filing
_RIVALS_HEAD_START = 300_000  # work that they may use beyond their share
_TIMES = ("never", "once", "twice", "a few times", "many times")


def _items(table: Table) -> int:
    """Rows and characters, of which two count as one."""
    rows = sum(sum(counts.tolist()) for counts in table.counts.values())
    return rows + sum(len(each.codes) for each in table.columns.values() if isinstance(each, Strings)) // 2


class Workbench:
    def __init__(self, repairer: Repairer, valid: Callable[[bytes], bool], rivals: Rivals) -> None:
        assert repairer.rng
        self.repairer, self.valid, self.rivals = repairer, valid, rivals
        self.knobs, self.rng, self.reference = Knobs(repairer.structure), repairer.rng, rivals.reference
        self.answers = AnswerKinds([], ())
        self.pool = Pool(self.rng)
        self.entries: dict[bytes, PoolEntry | None] = {}  # None for an input that was of no use
        self.closest: dict[
            int, tuple[Any, PoolEntry]
        ] = {}  # for each site, the input that came nearest to a tie
        self.tied: set[int] = set()
        self.reached: set[int] = set()  # blocks
        self.extremes: dict[tuple[str, int], tuple[int, PoolEntry]] = {}
        self.finds = 0
        self._rival_work = 0

    def sketch(self, table: Table) -> Sketch:
        other = self.pool.rare(Merit.ANSWER).table
        return Sketch(self.knobs, self.repairer, self.reference.vocabulary, table, other)

    def written(self, edited: Table) -> tuple[bytes, Table, int] | None:
        """The repaired input and its number of items, if it is small and valid."""
        table = self.repairer.repaired(edited)
        if table is None or (items := _items(table)) > self.repairer.room or table.rows(self.knobs.top) != 1:
            self.reference.work += _INPUT_WORK + 10 * _ITEM_WORK
            return None
        self.reference.work += _INPUT_WORK + _ITEM_WORK * items
        data = format_frame(frame_of(table))  # quicker than NumPy at this size
        usable = self.entries[data] if data in self.entries else self.valid(data)
        return (data, table, items) if usable else None

    def look(self, table: Table) -> PoolEntry | None:
        """Runs the reference, but files nothing."""
        if (mended := self.written(table)) is None:
            return None
        data, table, items = mended
        if known := self.entries.get(data):
            return known
        if (trace := self.reference.observe(data)) is None:
            self.entries[data] = None
            return None
        return PoolEntry(-1, data, table, items, trace, self.answers.kind(trace.output or b""))

    def attempt(self, table: Table) -> PoolEntry | None:
        entry = self.look(table)
        return entry and self.file(entry)

    def file(self, entry: PoolEntry) -> PoolEntry:
        if known := self.entries.get(entry.data):
            return known
        entry.number, self.entries[entry.data] = len(self.entries), entry
        self.reference.work += _INPUT_WORK + _ITEM_WORK * entry.items // 2
        pool = self.pool
        major = pool.give(entry, pool.feature(Merit.ANSWER, f"the answer is {entry.kind}"))
        if entry.trace.hits:
            major |= self._file_trace(entry, entry.trace)
        minor = False
        for text in dict.fromkeys(traits_of(self.knobs, entry.table)):
            minor |= pool.give_crossed(entry, pool.feature(Merit.TRAIT, text))
        singles = single_numbers(self.knobs, entry.table)
        singles += column_ends(self.knobs, entry.table) if len(entry.output) < 40 else ()
        for text in dict.fromkeys(self.answers.details(entry.output, singles)):
            minor |= pool.give(entry, pool.feature(Merit.DETAIL, text))
        self._file_extremes(entry)
        self.finds += major
        self._meet_rivals(entry, major, minor)
        return entry

    def _file_trace(self, entry: PoolEntry, trace: Trace) -> bool:
        assert self.reference.probe
        pool, layout, new = self.pool, self.reference.probe.layout, False
        brief = len(entry.output.split(None, 2)) < 3  # the kind of a long answer says little
        for block, hits in enumerate(trace.hits):
            key = "block", block, hits if hits < 3 else 3 if hits < 10 else 4
            feature = pool.find(key) or pool.feature(
                Merit.BRANCH, f"a branch at line {layout.block_lines[block]} is taken {_TIMES[key[2]]}", key
            )
            if hits:
                self.reached.add(block)
            if block in self.reached:
                new |= pool.give_crossed(entry, feature) and (brief or feature.count == 1)
        for site, mask in enumerate(trace.masks):
            for bit in range(mask.bit_length()):
                if mask >> bit & 1:
                    key = "site", site, bit
                    feature = pool.find(key) or pool.feature(
                        Merit.COMPARISON,
                        f"a value at line {layout.site_lines[site]} is {RELATIONS[bit]}",
                        key,
                    )
                    new |= pool.give_crossed(entry, feature) and (brief or feature.count == 1)
                    if RELATIONS[bit].startswith("equal"):
                        self.tied.add(site)
        for site, (gap, _, _) in trace.near.items():
            if site not in self.closest or abs(gap) <= self.closest[site][0]:
                self.closest[site] = abs(gap), entry
        path = "path", tuple(map(bool, trace.hits)), tuple(trace.masks)
        if max(trace.hits) <= 8:  # a longer run has a path of its own anyway
            pool.give(entry, pool.feature(Merit.PATH, "it takes its own path through the reference", path))
        return new

    def _file_extremes(self, entry: PoolEntry) -> None:
        numbers = numbers_in(entry.output)
        for way in (1, -1) if numbers else ():
            key, value = (entry.kind, way), max(way * number for number in numbers)
            if key not in self.extremes or value > self.extremes[key][0]:
                self.extremes[key] = value, entry

    def _meet_rivals(self, entry: PoolEntry, major: bool, minor: bool) -> None:
        """Rivals that are hard to expose run on each new sort of input, and on others as work allows."""
        due = [r for r in self.rivals.all if r.kills < 4 and not r.retired and reaches(entry.trace, r)]
        due = self.rivals.affordable(due)
        work = self.rivals.work_of(due, entry.trace)
        allowed = (
            self.reference.work * (8 if major else 6 if minor else 4) // 10
            - self._rival_work
            + _RIVALS_HEAD_START
        )
        if due and work > allowed:
            due = self.rng.sample(due, len(due) * max(0, allowed) // work if major else 0)
        if not (major or minor):
            due = [rival for rival in due if rival.tries < 40 or rival.program or self.rng.chance(0.4)]
        before = self.reference.work
        self.challenge(entry, due)
        self._rival_work += self.reference.work - before

    def challenge(self, entry: PoolEntry, rivals: Sequence[Rival]) -> None:
        entry.tried.update(rival.number for rival in rivals)
        for rival in self.rivals.exposed(entry.data, entry.trace, rivals):
            self.finds += self.pool.give(entry, self.pool.feature(rival.merit, rival.why, rival))
