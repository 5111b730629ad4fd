"""The inputs found so far, filed by their *features*: the facts that make a test worth having."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum

from setterkit.columns.chance import Source
from setterkit.execute.probe.records import Trace
from setterkit.model.table import Table


class Merit(Enum):
    """A class of features. Its value names the family of a test that is chosen for one."""

    WRONG = "wrong-solution"
    MUTANT = "mutant"
    ANSWER = "answer"
    DETAIL = "answer-detail"
    RECORD = "extreme-answer"
    BRANCH = "branch"
    COMPARISON = "comparison"
    PATH = "path"
    EDGE = "boundary"
    SLIP = "near-miss"
    TRAIT = "shape"
    BUSY = "busy"


@dataclass(eq=False)
class PoolEntry:
    number: int
    data: bytes
    table: Table
    items: int  # rows and characters
    trace: Trace
    kind: str  # of its answer
    features: list[int] = field(default_factory=list)
    tried: set[int] = field(default_factory=set)  # the rivals that have run on it

    @property
    def output(self) -> bytes:
        return self.trace.output or b""

    @property
    def cost(self) -> int:
        return 100 + 5 * self.items + self.trace.steps


@dataclass(eq=False)
class Feature:
    id: int
    merit: Merit
    text: str
    crossed: bool  # it is another feature, met together with one kind of answer
    count: int = 0
    owners: list[PoolEntry] = field(default_factory=list)  # a few of the inputs that have it


_OWNERS = {Merit.ANSWER: 40, Merit.MUTANT: 4, Merit.WRONG: 4, Merit.EDGE: 3}


class Pool:
    def __init__(self, rng: Source) -> None:
        self.rng = rng
        self.features: list[Feature] = []
        self.by_merit: dict[Merit, list[Feature]] = {}
        self._by_key: dict[Hashable, Feature] = {}

    def find(self, key: Hashable) -> Feature | None:
        return self._by_key.get(key)

    def feature(self, merit: Merit, text: str, key: Hashable = None, crossed: bool = False) -> Feature:
        key = text if key is None else key
        if (found := self._by_key.get(key)) is None:
            found = self._by_key[key] = Feature(len(self.features), merit, text, crossed)
            self.features.append(found)
        return found

    def give(self, entry: PoolEntry, feature: Feature) -> bool:
        """Whether no input had the feature before."""
        entry.features.append(feature.id)
        feature.count += 1
        count, owners = feature.count, feature.owners
        if count == 1:
            self.by_merit.setdefault(feature.merit, []).append(feature)
        if count <= 2 or (count <= 40 and count <= _OWNERS.get(feature.merit, 2)):
            owners.append(entry)
        elif count < 30 or feature.merit is Merit.ANSWER:
            if (at := self.rng.integer(0, count - 1)) < len(owners):
                owners[at] = entry
        elif count < 300 and entry.cost < owners[0].cost:
            owners[0] = entry
        return count == 1

    def give_crossed(self, entry: PoolEntry, feature: Feature) -> bool:
        """Gives the feature, and also its meeting with the entry's kind of answer."""
        key = feature.id, entry.kind
        crossed = self._by_key.get(key) or self.feature(
            feature.merit, f"{feature.text}, and the answer is {entry.kind}", key, crossed=True
        )
        return self.give(entry, feature) | self.give(entry, crossed)

    def rare(self, merit: Merit) -> PoolEntry:
        """An input that has one of the rarer features of the class."""
        features = self.by_merit.get(merit) or self.by_merit[Merit.ANSWER]
        drawn = [self.rng.choice(features) for _ in range(2 if merit is Merit.ANSWER else 3)]
        return self.rng.choice(min(drawn, key=lambda feature: feature.count).owners)
