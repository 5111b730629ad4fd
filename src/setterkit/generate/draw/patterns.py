"""Strings of a given length that match a pattern."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from setterkit.base.automaton import Automaton, walker
from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import Mask, column
from setterkit.model.table import Indices, Ints

Options = Callable[[int, int], tuple[dict[int, int], list[int]]]  # of a state, with so many characters left
_MANY = 200  # strings, from which NumPy is the quicker


def fitted_lengths(
    machine: Automaton, chars: str, lengths: Ints, low: Bound, high: Bound
) -> tuple[Ints, Mask]:
    """The nearest lengths within the bounds that a match can have, shorter first; and the rows that
    have none.
    """
    walk = walker(machine, chars, int(np.max(high)))
    possible = np.array([0 in states for states in walk.endings])
    found, unfit = lengths.copy(), np.ones(len(lengths), dtype=bool)
    low, high = column(low, len(lengths)), column(high, len(lengths))
    for way in (-1, 1):
        for distance in range(len(possible) + 1):
            tried = lengths + way * distance
            rows = np.flatnonzero(unfit & (tried >= low) & (tried <= high))
            if not rows.size:
                break
            rows = rows[possible[walk.folded(tried[rows])]]
            found[rows], unfit[rows] = tried[rows], False
    return found, unfit


def matching(rng: Source, machine: Automaton, chars: str, wishes: Ints, lengths: Indices) -> Ints:
    """Each wished character where a match can still follow from it, and else a random one from which it
    can.
    """
    walk = walker(machine, chars, int(lengths.max()))
    code, ends = {char: at for at, char in enumerate(chars)}, np.cumsum(lengths)
    left = walk.folded(np.repeat(ends, lengths) - 1 - np.arange(len(wishes)))
    luck = rng.integers(0, 1 << 30, len(wishes))

    @cache
    def options(state: int, rest: int) -> tuple[dict[int, int], list[int]]:
        moves = {code[char]: after for char, after in walk.options(state, rest).items()}
        return moves or {0: state}, sorted(moves) or [0]

    if len(wishes) > _MANY * lengths.max():
        return _by_place(options, len(chars), wishes.copy(), ends - lengths, lengths, left, luck)
    found, rests, lucks = wishes.tolist(), left.tolist(), luck.tolist()
    for end, length in zip(ends.tolist(), lengths.tolist(), strict=True):
        state = 0
        for row in range(end - length, end):
            moves, allowed = options(state, rests[row])
            if found[row] not in moves:
                found[row] = allowed[lucks[row] % len(allowed)]
            state = moves[found[row]]
    return np.array(found, dtype=np.int64)


def _by_place(
    options: Options, letters: int, codes: Ints, starts: Indices, lengths: Indices, left: Indices, luck: Ints
) -> Ints:
    """The same for many short strings, a place of them all at a time."""
    states, width = np.zeros(len(starts), dtype=np.int64), int(left.max()) + 1
    for place in range(int(lengths.max())):
        going = np.flatnonzero(lengths > place)
        rows = starts[going] + place
        keys, kind = np.unique(states[going] * width + left[rows], return_inverse=True)
        after, spare = np.full((2, len(keys), letters), -1)
        for at, key in enumerate(keys.tolist()):
            moves, allowed = options(*divmod(key, width))
            after[at, list(moves)], spare[at, : len(allowed)] = list(moves.values()), allowed
        other = spare[kind, luck[rows] % (spare >= 0).sum(axis=1)[kind]]
        codes[rows] = np.where(after[kind, codes[rows]] < 0, other, codes[rows])
        states[going] = after[kind, codes[rows]]
    return codes
