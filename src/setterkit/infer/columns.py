"""What was seen of each value. Only summaries are kept, so memory does not grow with the examples."""

from __future__ import annotations

import math
import operator
import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal

from setterkit.base.union_find import UnionFind
from setterkit.infer.examples import NUMBER
from setterkit.infer.shapes import Known, Place

FEW = 12
LONGEST_INTEGER = 20  # characters; anything longer is a string of digits
# Each matches one token. A possessive repeat over a whole run would be misread by Python 3.11.2 (Debian 12).
_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_DECIMAL = re.compile(r"(?!-0(?:\.0+)?\Z)-?(?:0|[1-9][0-9]*)(?:\.[0-9]{1,100})?")
_MASK = str.maketrans("123456789", "0" * 9)


@dataclass
class Gap:
    """How numbers stand to an earlier value V: the least and greatest `number - V`, and V's own range."""

    least: int
    most: int
    smallest: int
    largest: int
    logs: float = 0.0  # the sum of log V, once for each number


@dataclass
class Gaps:
    """A `Gap` for each earlier value that was known every time."""

    by_place: dict[Place, Gap] | None = None

    def add(self, low: int, high: int, count: int, known: Known) -> None:
        if self.by_place is None:
            self.by_place = {place: Gap(low - v, high - v, v, v) for place, v in known.items()}
        for place in self.by_place.keys() - known.keys():
            del self.by_place[place]
        for place, gap in self.by_place.items():
            v = known[place]
            gap.least, gap.most = min(gap.least, low - v), max(gap.most, high - v)
            gap.smallest, gap.largest = min(gap.smallest, v), max(gap.largest, v)
            gap.logs += count * math.log(v + 1)

    def items(self) -> list[tuple[Place, Gap]]:
        return sorted((self.by_place or {}).items())


@dataclass
class Column:
    count: int = 0
    integers: bool = True
    decimals: bool = True  # integers are decimals too
    numbers: bool = True  # decimals, however they are spelt
    low: int | Decimal | None = None
    high: int | Decimal | None = None
    places: set[int] = field(default_factory=set)
    step: int = 0
    chars: set[str] = field(default_factory=set)
    lengths: Counter[int] = field(default_factory=Counter)
    few: set[str] = field(default_factory=set)  # stops growing past FEW
    masks: set[str] = field(default_factory=set)  # the same, with every digit as 0
    value_gaps: Gaps = field(default_factory=Gaps)
    length_gaps: Gaps = field(default_factory=Gaps)
    # Of the runs of values that make one array or one loop:
    traits: set[str] = field(
        default_factory=lambda: {"permutation", "distinct", "increasing", "nondecreasing"}
    )
    longest_run: int = 0
    over_index: float = -math.inf  # the greatest `value - its index`, from 1

    def add(self, tokens: list[str], known: Known, run: bool) -> list[int] | None:
        """Returns the tokens as integers, while the column has held nothing else."""
        if not tokens:
            return []
        joined, lengths = " ".join(tokens) + " ", Counter(map(len, tokens))
        self.count += len(tokens)
        self.lengths.update(lengths)
        self.length_gaps.add(min(lengths), max(lengths), len(tokens), known)
        self.chars.update(joined.translate(dict.fromkeys(map(ord, self.chars | {" "}))))
        if len(self.few) <= FEW:
            self.few.update(tokens)
        if len(self.masks) <= 1:
            self.masks.update(joined.translate(_MASK).split())
        self.integers = self.integers and all(map(_INTEGER.fullmatch, tokens))
        self.decimals = self.integers or (self.decimals and all(map(_DECIMAL.fullmatch, tokens)))
        self.numbers = self.decimals or (self.numbers and all(map(NUMBER.fullmatch, tokens)))
        if self.integers and max(self.lengths) <= LONGEST_INTEGER:
            numbers = list(map(int, tokens))
            self._add_integers(numbers, known, run)
            return numbers
        if self.decimals:
            self.places.update(len(token.partition(".")[2]) for token in tokens)
            exact = list(map(Decimal, tokens))
            self._widen(min(exact), max(exact))
        return None

    def _widen(self, low: int | Decimal, high: int | Decimal) -> None:
        self.low = low if self.low is None else min(self.low, low)
        self.high = high if self.high is None else max(self.high, high)

    def _add_integers(self, numbers: list[int], known: Known, run: bool) -> None:
        low, high, size = min(numbers), max(numbers), len(numbers)
        self._widen(low, high)
        self.places.add(0)
        self.value_gaps.add(low, high, size, known)
        if self.step != 1:
            self.step = math.gcd(self.step, *numbers)
        if not run:
            return
        self.longest_run = max(self.longest_run, size)
        if self.over_index <= 0:
            self.over_index = max(self.over_index, *map(operator.sub, numbers, range(1, size + 1)))
        if "nondecreasing" in self.traits and not all(map(operator.le, numbers, numbers[1:])):
            self.traits -= {"increasing", "nondecreasing"}
        if "distinct" in self.traits and len(set(numbers)) < size:
            self.traits -= {"permutation", "distinct", "increasing"}
        if (low, high) != (1, size):
            self.traits.discard("permutation")

    def bits(self) -> float:
        """The length of an adaptive code for the tokens' lengths.

        Unlike values in one column make it longer.
        """
        if not self.count or any(
            gap.least == gap.most == 0 < gap.largest - 2 for _, gap in self.length_gaps.items()
        ):
            return 0.0
        shared = math.lgamma(self.count + 1) - sum(math.lgamma(n) for n in self.lengths.values())
        return shared / math.log(2) + 2 * len(self.lengths)


@dataclass
class Pairs:
    """Two neighbouring integers of a line, over all its rounds."""

    count: int = 0
    ordered: bool = True  # first <= second
    unequal: bool = True
    simple: bool = True  # as undirected edges, no loop and no edge twice
    forest: bool = True
    chance: float = 0.0  # the loops and repeated edges to expect, if the ends were random

    def add(self, first: list[int], second: list[int]) -> None:
        self.count += len(first)
        self.ordered = self.ordered and all(map(operator.le, first, second))
        self.unequal = self.unequal and all(map(operator.ne, first, second))
        if self.simple and first:
            edges = set(zip(map(min, first, second), map(max, first, second), strict=True))
            self.simple = self.unequal and len(edges) == len(first)
            density = len(first) / (max(*first, *second) - min(*first, *second) + 1)
            self.chance += density + density**2
        self.forest = self.forest and self.simple and all(map(UnionFind().join, first, second))
