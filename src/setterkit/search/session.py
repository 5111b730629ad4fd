"""Sets a search up for a format, and turns what it found into the tests of a set."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, islice
from typing import Any

from setterkit.base.spool import Held
from setterkit.columns.chance import Source
from setterkit.columns.convert import table_of
from setterkit.columns.counters import fill_counters
from setterkit.generate.draw.attempts import draw
from setterkit.generate.records import Case
from setterkit.model.format import Format
from setterkit.model.structure import structure_of
from setterkit.model.table import Table
from setterkit.search.bench import Workbench
from setterkit.search.choose import finalists, ranked
from setterkit.search.explore import Explorer
from setterkit.search.pool import Merit, PoolEntry
from setterkit.search.rivals import Rival, Rivals
from setterkit.search.stretch import stretched
from setterkit.shrink.repair import Repairer
from setterkit.validate.api import is_valid, read_values
from setterkit.validate.guarantees import Hooks

WORK = 20_000_000  # for each unit of effort; see `reference`
_SEARCH_SHARE = 2 / 3  # the rest is for the finalists
_MOST_ITEMS = 600  # rows and characters of an input under search, unless the least input needs more
_MOST_BYTES = 20_000
_SCALES = ("tiny", "small", "tiny", "small", "small", "least", "small", "medium")
_REPAIR_WORK = 1500  # for each time that a draw asks a guarantee
_LEAST_FINAL_WORK = 300_000
_PATTERNS, _PATTERN_ITEMS = 12, 40
_FINALISTS = 3  # for each place in the set


class Session:
    def __init__(
        self,
        fmt: Format,
        hooks: Hooks | None,
        rivals: Rivals,
        seed: int | str,
        effort: int,
        work: int = WORK,
    ) -> None:
        self.format, self.seed, self.effort = fmt, seed, effort
        self.hooks, hooks = rivals.reference.charging(hooks, _REPAIR_WORK), rivals.reference.charging(hooks)
        least = draw(fmt, f"{seed}/search", "least", hooks=hooks)
        most_items = max(_MOST_ITEMS, 3 * len(least.data[:_MOST_BYTES].split()) if least else 0)
        repairer = Repairer(structure_of(fmt), Source(seed, "search"), most_items)
        self.bench = Workbench(repairer, lambda data: is_valid(fmt, data, hooks), rivals)
        self.explorer = Explorer(self.bench, self._fresh(), int(work * effort * _SEARCH_SHARE), effort)

    def table(self, data: Held) -> Table | None:
        """Of a valid input, if it is small enough to search from."""
        if not isinstance(data, bytes) or len(data) > _MOST_BYTES:
            return None
        if data.count(b" ") + data.count(b"\n") > 4 * self.bench.repairer.room:
            return None
        fill_counters(table := table_of(self.format, read_values(self.format, data)))
        return table

    def looked_at(self, data: bytes) -> PoolEntry | None:
        table = self.table(data)
        return self.bench.look(table) if table else None

    def _fresh(self) -> Iterator[Table | None]:
        for number in count():
            scale = _SCALES[number % len(_SCALES)]
            drawn = draw(self.format, f"{self.seed}/search/{number}", scale, hooks=self.hooks)
            yield self.table(drawn.data) if drawn else None

    def search(
        self,
        inputs: Sequence[Held],
        progress: Callable[[int], None],
        done: Callable[[], bool] = lambda: False,
        delegate: Callable[[int], None] = lambda _: None,
    ) -> bool:
        """Starts from these inputs. False if no input is small enough, or quick enough for the reference."""
        if not self.start(inputs):
            return False
        self.explorer.run(progress, done, delegate)
        if not done():
            self.explorer.climb()
        return True

    def start(self, inputs: Sequence[Held]) -> bool:
        return self.explorer.start([table for data in inputs if (table := self.table(data))])

    def witnesses(self, rival: Rival) -> list[bytes]:
        """Inputs that expose it, the shortest first."""
        feature = self.bench.pool.find(rival)
        return sorted((entry.data for entry in feature.owners), key=len) if feature else []

    def patterns(self) -> tuple[bytes, ...]:
        """For each kind of answer, if there are several, some inputs that take different branches."""
        kinds: dict[str, dict[Any, bytes]] = {}
        for entry in sorted(filter(None, self.bench.entries.values()), key=lambda entry: entry.items):
            if entry.items < _PATTERN_ITEMS:
                way = *map(bool, entry.trace.hits), entry.items
                kinds.setdefault(entry.kind, {})[way] = entry.data
        chosen = (list(own.values())[-_PATTERNS:] for own in kinds.values() if len(kinds) > 1)
        return tuple(data for own in chosen for data in own)

    def improved(self, cases: Sequence[Case], bred: Sequence[Case] = ()) -> list[Case]:
        """As many cases: those that must stay, and then the best of the rest and of what was found.

        `bred` are from recipes, the best first. They get the places that no small test earns.
        """
        bench, planned = self.bench, {case.text: case for case in cases}
        searched: Mapping[Any, PoolEntry | None] = bench.entries
        served = {name for case in bred for name in case.subtasks}
        staying = (
            [
                case
                for case in (*cases, *bred)
                if case.keep and not (case.plain and served >= {*case.subtasks})
            ]
            if any(not case.keep for case in bred)
            else _staying([*cases, *bred], lambda data: bool(searched.get(data)))
        )
        chosen = {case.text: case for case in staying[: len(cases)]}
        if len(chosen) < len(cases) - 1 and all(case.keep for case in bred):  # recipes do the same
            chosen.update((case.text, case) for case in stretched(bench, self.hooks, self.looked_at))
        given = [entry for data in chosen if (entry := searched.get(data))]
        free = len(cases) - len(chosen)
        spent = bench.reference.work
        more = spent // 4 if self.explorer.long_answers else max(spent // 2, _LEAST_FINAL_WORK)
        best = finalists(bench, given, _FINALISTS * free, spent + more)
        order = list(islice(ranked(bench.pool.features, best, given), free))
        if others := [case for case in bred if case.text not in chosen]:
            earned = min(max(_earning(bench, given, [entry for entry, _ in order]), free // 3), free // 2)
            chosen.update((case.text, case) for case in others[: free - earned])
            free = len(cases) - len(chosen)
            order = order[:free]
        if self.explorer.cases:
            for data, parts in self._packed([*(entry for entry, _ in order), *best], free):
                why = f"{len(parts)} of the cases that the search found, the most telling first"
                chosen.setdefault(data, Case(data, "search/cases", why))
            order = order[: max(0, len(cases) - len(chosen)) // 3]
        for entry, feature in order:
            found = Case(entry.data, f"search/{feature.merit.value}", feature.text)
            chosen.setdefault(entry.data, planned.get(entry.data, found))
        for case in sorted(cases, key=lambda case: -case.worth):
            chosen.setdefault(case.text, case)
        return list(chosen.values())[: len(cases)]

    def _packed(self, first: list[PoolEntry], free: int) -> list[tuple[bytes, list[PoolEntry]]]:
        assert self.explorer.cases
        rest = self.bench.rng.shuffled(filter(None, self.bench.entries.values()))
        return self.explorer.cases.pack(self.bench, list(dict.fromkeys([*first, *rest])), (2 * free + 2) // 3)


def _earning(bench: Workbench, given: Sequence[PoolEntry], order: Sequence[PoolEntry]) -> int:
    """How many it takes, in this order, to expose every rival and give every kind of answer that all do."""
    features, firsts = bench.pool.features, dict[int, int]()
    for at, entry in enumerate([*given, *order], 1 - len(given)):
        for feature in entry.features:
            if features[feature].merit in (Merit.WRONG, Merit.MUTANT, Merit.ANSWER):
                firsts.setdefault(feature, at)
    return max(firsts.values(), default=0)


def _staying(cases: Sequence[Case], searched: Callable[[Held], bool]) -> list[Case]:
    """What the plan keeps, some tests of each subtask, and some that are too large for the search."""
    staying = {case.text: case for case in cases if case.keep}
    spare = sorted((case for case in cases if not case.keep), key=lambda case: -case.worth)
    subtasks = list(dict.fromkeys(name for case in cases for name in case.subtasks))
    quotas = [({case.text for case in cases if not searched(case.text)}, len(cases) // 4)]
    for name in subtasks:
        members = {case.text for case in cases if name in case.subtasks}
        quotas.append((members, max(2, len(cases) // (3 * len(subtasks)))))
    for members, quota in quotas:
        missing = max(0, quota - len(members & staying.keys()))
        fitting = [case for case in spare if case.text in members and case.text not in staying]
        staying.update((case.text, case) for case in fitting[:missing])
    return list(staying.values())
