"""Strings of a given length that match a pattern."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from setterkit.generate.groups import Mask, column
from setterkit.generate.source import Bound, Source
from setterkit.spec.model import Automaton
from setterkit.text.table import Indices, Ints


class _Endings:
    """For each length, the states from which exactly that many more characters can end a match."""

    def __init__(self, machine: Automaton) -> None:
        self.machine = machine
        self.sources: list[list[int]] = [[] for _ in machine.moves]
        for state, moves in enumerate(machine.moves):
            for _, after in moves:
                self.sources[after].append(state)

    def up_to(self, length: int) -> tuple[list[frozenset[int]], int]:
        """The sets, until they repeat or reach this length; and where the repetition starts."""
        sets, seen = [self.machine.accepting], {self.machine.accepting: 0}
        while len(sets) <= length:
            before = frozenset(state for after in sets[-1] for state in self.sources[after])
            if before in seen:
                return sets, seen[before]
            seen[before] = len(sets)
            sets.append(before)
        return sets, 0


@lru_cache(maxsize=32)
def _endings(machine: Automaton, bits: int) -> tuple[list[frozenset[int]], int]:
    return _Endings(machine).up_to(1 << bits)


def _folded(lengths: Ints, known: int, start: int) -> Indices:
    return np.where(lengths < known, lengths, start + (lengths - start) % (known - start))


def fitted_lengths(machine: Automaton, lengths: Ints, low: Bound, high: Bound) -> tuple[Ints, Mask]:
    """The nearest lengths within the bounds that a match can have, shorter first; and the rows that have none."""
    sets, start = _endings(machine, int(np.max(high)).bit_length())
    possible = np.array([0 in states for states in sets])
    found, unfit = lengths.copy(), np.ones(len(lengths), dtype=bool)
    low, high = column(low, len(lengths)), column(high, len(lengths))
    for way in (-1, 1):
        for distance in range(len(sets) + 1):
            tried = lengths + way * distance
            rows = np.flatnonzero(unfit & (tried >= low) & (tried <= high))
            if not rows.size:
                break
            rows = rows[possible[_folded(tried[rows], len(sets), start)]]
            found[rows], unfit[rows] = tried[rows], False
    return found, unfit


def matching(rng: Source, machine: Automaton, chars: str, wishes: Ints, lengths: Indices) -> Ints:
    """Each wished character where a match can still follow from it, and else a random one from which it can."""
    sets, start = _endings(machine, int(lengths.max()).bit_length())
    code = {char: at for at, char in enumerate(chars)}
    left = _folded(
        np.repeat(np.cumsum(lengths), lengths) - 1 - np.arange(len(wishes)), len(sets), start
    ).tolist()
    found, luck, at = wishes.tolist(), rng.integers(0, 1 << 30, len(wishes)).tolist(), 0
    known: dict[tuple[int, int], tuple[dict[int, int], list[int]]] = {}
    for length in lengths.tolist():
        state = 0
        for row in range(at, at + length):
            if (options := known.get((state, left[row]))) is None:
                ends = sets[left[row]]
                moves = {
                    code[c]: to for some, to in machine.moves[state] if to in ends for c in some if c in code
                }
                options = known[state, left[row]] = moves or {0: state}, sorted(moves) or [0]
            if found[row] not in options[0]:
                found[row] = options[1][luck[row] % len(options[1])]
            state = options[0][found[row]]
        at += length
    return np.array(found, dtype=np.int64)
