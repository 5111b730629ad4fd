"""The state of one shrink, and the two ways to search: over subsets of items, and over a number."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from setterkit.columns.format import format_table
from setterkit.columns.groups import Groups, Mask
from setterkit.model.structure import Structure
from setterkit.model.table import Decimals, Table
from setterkit.shrink.columns import strings_of
from setterkit.shrink.numbers import number_fields, numbers_of
from setterkit.shrink.repair import Repairer
from setterkit.shrink.strings import char_ranks, text_fields, word_lists

THOROUGH_ITEMS = 128  # of a longer sequence that resists, only a sample of the steps is tried
_BARREN = 3  # rounds in a row with no success, after which a rough sweep leaves the rest for later


class Fate(Enum):
    TAKEN = "the failure is still there"
    PASSED = "the failure is gone"
    KNOWN = "tried before, or no simpler"
    INVALID = "breaks a rule"


class Effort(Enum):
    """Cheap steps go first, so that the costly ones meet a small input."""

    ROUGH = 4  # the value is the number of misses in a row that ends a round
    STEADY = 8
    THOROUGH = 10


class Spent(Exception):
    """The runs or the time are used up."""


Weight = tuple[int, int, float]


def weight_of(table: Table) -> Weight:
    """Falls with each step, so shrinking ends: the items, then the values' sizes, then their disorder."""
    fmt = table.format
    items = sum(
        int(counts.sum()) for scope, counts in table.counts.items() if fmt.scopes[scope].kind != "entry"
    )
    size, disorder = 0, 0.0
    for number in number_fields(fmt):
        values, column = numbers_of(table, number), table.columns[number]
        size += 2 * int(Groups.one(len(values)).sums(abs(values))[0]) + int((values < 0).sum())
        items += int(column.places.sum()) if isinstance(column, Decimals) else 0
        if values.dtype != object:
            disorder -= float((values * np.arange(len(values), dtype=float)).sum())
    for text in text_fields(fmt):
        ranks = char_ranks(table, text)
        items, size = items + len(ranks), size + int(ranks.sum())
    for word, words in word_lists(fmt).items():
        size += sum(map(words.index, strings_of(table, word).tolist())) if len(words) > 1 else 0
    return items, size, disorder


@dataclass
class Search:
    structure: Structure
    table: Table
    data: bytes
    valid: Callable[[bytes], bool]
    fails: Callable[[bytes], bool]
    most_runs: int | None = None
    deadline: float | None = None
    effort: Effort = Effort.ROUGH
    runs: int = 0
    steps: int = 0
    sampled: bool = False  # some steps were left untried
    seen: dict[bytes, Fate] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.weight, self.repairer = weight_of(self.table), Repairer(self.structure)

    def attempt(self, edited: Table) -> Fate:
        """Makes the edited table the current one if, once mended, it is simpler, valid, and still fails."""
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise Spent
        table = self.repairer.repaired(edited)
        if table is None:
            return Fate.INVALID
        if (weight := weight_of(table)) >= self.weight:
            return Fate.KNOWN
        data = format_table(table)
        key = hashlib.blake2b(data, digest_size=16).digest()
        if key in self.seen:
            return self.seen[key]
        if not self.valid(data):
            self.seen[key] = Fate.INVALID
            return Fate.INVALID
        if self.most_runs is not None and self.runs >= self.most_runs:
            raise Spent
        self.seen[key] = Fate.KNOWN
        self.runs += 1
        if not self.fails(data):
            return Fate.PASSED
        self.table, self.data, self.weight = table, data, weight
        self.steps += 1
        return Fate.TAKEN

    def take(self, edited: Table) -> bool:
        return self.attempt(edited) is Fate.TAKEN


@dataclass(frozen=True)
class Subsets:
    """Edits of one table: `edit(chosen)` drops or simplifies the chosen ones among `count` items."""

    count: int
    edit: Callable[[Mask], Table]

    def stretch(self, start: int, end: int) -> Mask:
        chosen = np.zeros(self.count, dtype=bool)
        chosen[start:end] = True
        return chosen


def sweep(search: Search, subsets_of: Callable[[Table], Subsets]) -> None:
    """Delta debugging: tries all the items, then halves, quarters and so on down to single ones.

    Where k items of n are needed this takes about 2k log(n/k) runs. Where nearly all are needed it
    would take 2n, so a round ends after some misses in a row, on pieces spread over the whole.
    """
    subsets = subsets_of(search.table)
    size = 1 << max(subsets.count - 1, 0).bit_length()
    barren = 0
    while size and subsets.count:
        steps, gave_up = search.steps, _round(search, subsets, size)
        if search.steps > steps:
            subsets, barren = subsets_of(search.table), 0
        elif gave_up:
            barren += 1
            if barren == _BARREN and search.effort is Effort.ROUGH:
                return
            size //= 2 if size > 2 else 1
        size = min(size // 2, 1 << max((subsets.count - 1).bit_length() - 1, 0))


def _round(search: Search, subsets: Subsets, size: int) -> bool:
    """Tries pieces of this size; tells whether it gave up before the last."""
    pieces = -(-subsets.count // size)
    every = search.effort is Effort.THOROUGH and subsets.count <= THOROUGH_ITEMS
    done, misses = subsets.stretch(0, 0), 0.0
    for piece in _spread(pieces):
        if misses >= search.effort.value and not every:
            search.sampled = True
            return True
        start, end = piece * size, min((piece + 1) * size, subsets.count)
        chosen = done | subsets.stretch(start, end)
        if pieces > 1 and chosen.all():  # that was the first thing tried
            continue
        fate = search.attempt(subsets.edit(chosen))
        if fate is Fate.INVALID and end - start > 2:  # a size may have to be even, or odd
            chosen[start] = False
            fate = search.attempt(subsets.edit(chosen))
        if fate is Fate.TAKEN:
            done, misses = chosen, 0
        else:
            misses += 1 if fate is Fate.PASSED or subsets.count > 10_000 else 0.5
    return False


def _spread(count: int) -> Iterator[int]:
    """`0..count-1` from the last one on, in an order whose every beginning is spread evenly."""
    bits = (count - 1).bit_length()
    for number in range(1 << bits):
        back = int(f"{number:0{bits}b}"[::-1], 2)
        if back < count:
            yield count - 1 - back


def lower(search: Search, start: int, edit: Callable[[int], Table], guesses: tuple[int, ...]) -> None:
    """Lowers a number from `start` towards 0. If one of the guesses keeps the failure, bisects below it."""
    low, high = -1, start
    for guess in guesses:
        if 0 <= guess < start:
            if search.take(edit(guess)):
                high = guess
                break
            low = max(low, guess) if guess <= start // 2 else low
    else:
        return
    low = low if low < high else -1
    for _ in range(80):  # enough for 64 bits; a longer number gets its next turn in a later pass
        if high - low <= 1:
            return
        far = high > 8 * (low + 2)
        middle = 1 << ((low + 2).bit_length() + high.bit_length() - 1) // 2 if far else (low + high) // 2
        fate = search.attempt(edit(middle))
        if fate is Fate.INVALID and middle + 1 < high:
            middle += 1
            fate = search.attempt(edit(middle))
        low, high = (low, middle) if fate is Fate.TAKEN else (middle, high)
