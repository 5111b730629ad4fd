"""One field's value in one round, within the bounds that the counters then give."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.columns.chance import Source
from setterkit.generate.draw.counters.quotas import Quota
from setterkit.model.scalar import Evaluator, Frame

TRIES = 60


@dataclass
class WalkedField:
    field: int
    bounds: tuple[int, int]
    lows: list[tuple[Evaluator, Evaluator | None]]
    highs: list[tuple[Evaluator, Evaluator | None]]
    tests: list[Evaluator]
    wishes: list[int] | None
    luck: list[int]
    habit: str
    values: list[int]
    # Of a kind of query: what must hold for each, if anything; a quick way round the rest.
    allowing: list[Evaluator | None]
    quota: Quota | None
    # The sets that offer it values: how a member is picked, or '' for an outsider; and which part it takes.
    sets: list[tuple[int, str, int | None]]
    members: list[list[int]] | None  # for each round, the values of a column that it must be among
    done: int = 0  # values before this round

    def draw(self, rng: Source, frame: Frame, row: int, left: int) -> int | None:
        low, high = self.bounds
        for edge, unless in self.lows:
            if (unless is None or not unless(frame)) and (bound := edge(frame)) > low:
                low = bound
        for edge, unless in self.highs:
            if (unless is None or not unless(frame)) and (bound := edge(frame)) < high:
                high = bound
        luck, span = self.luck[row], high - low + 1
        if span < 1:
            frame.values[self.field] = low
            return None
        if self.wishes is not None and low <= self.wishes[row] <= high:
            value = self.wishes[row]
        elif self.habit.startswith("creep"):
            stride = luck % (min(2 * max(span - left, 0) // (left + 1), span - 1) + 1)
            value = low + stride if self.habit == "creep-up" else high - stride
        elif self.habit == "uniform" or luck % 4 == 0:
            value = low + (luck >> 2) * (1 + (span >> 60)) % span
        else:
            top = self.habit == "high" or (self.habit == "ends" and luck & 4)
            value = high if top else low + (luck >> 3) % min(span, 3)
        for attempt in range(min(TRIES, 3 * span)):
            if self.members and (members := self.members[row]):
                value = members[((luck >> 7) + attempt) % len(members)]
            for bag, habit, place in self.sets if attempt % 3 < 2 else ():
                live, pick = frame.sets[bag], (luck >> 5) + attempt
                if habit:
                    offered = live.part("any" if attempt else habit, pick, place)
                else:  # often one that was in it before, which a solution may not expect
                    offered = live.outsider(low, high, pick) if live.holds(value) or luck % 5 == 0 else None
                value = offered if offered is not None and low <= offered <= high else value
            frame.values[self.field] = value
            for test in self.tests:
                if not test(frame):
                    break
            else:
                return value
            onward = span < 20 or attempt % 2
            value = low + (value - low + (1 if onward else rng.spread(0, span))) % span
        return None
