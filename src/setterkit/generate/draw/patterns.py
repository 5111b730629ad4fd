"""Strings of a given length that match a pattern."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import Mask, column
from setterkit.model.format import Automaton
from setterkit.model.table import Indices, Ints

Options = Callable[[int, int], tuple[dict[int, int], list[int]]]  # of a state, with so many characters left
_MANY = 200  # strings, from which NumPy is the quicker


@lru_cache(maxsize=32)
def _endings(machine: Automaton, bits: int) -> tuple[list[frozenset[int]], int]:
    """For each length, the states from which exactly that many more characters can end a match.

    The list stops at `2^bits`, or where it starts to repeat from the place that is also returned.
    """
    sources: list[list[int]] = [[] for _ in machine.moves]
    for state, moves in enumerate(machine.moves):
        for _, after in moves:
            sources[after].append(state)
    sets, seen = [machine.accepting], {machine.accepting: 0}
    while len(sets) <= 1 << bits:
        before = frozenset(state for after in sets[-1] for state in sources[after])
        if before in seen:
            return sets, seen[before]
        seen[before] = len(sets)
        sets.append(before)
    return sets, 0


def _folded(lengths: Ints, known: int, start: int) -> Indices:
    return np.where(lengths < known, lengths, start + (lengths - start) % (known - start))


def fitted_lengths(machine: Automaton, lengths: Ints, low: Bound, high: Bound) -> tuple[Ints, Mask]:
    """The nearest lengths within the bounds that a match can have, shorter first; and the rows that
    have none.
    """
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
    """Each wished character where a match can still follow from it, and else a random one from which it
    can.
    """
    sets, start = _endings(machine, int(lengths.max()).bit_length())
    code, ends = {char: at for at, char in enumerate(chars)}, np.cumsum(lengths)
    left = _folded(np.repeat(ends, lengths) - 1 - np.arange(len(wishes)), len(sets), start)
    luck = rng.integers(0, 1 << 30, len(wishes))

    @cache
    def options(state: int, rest: int) -> tuple[dict[int, int], list[int]]:
        moves = {
            code[c]: to for some, to in machine.moves[state] if to in sets[rest] for c in some if c in code
        }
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


def match_counts(machine: Automaton, longest: int) -> list[int]:
    """How many matches there are of each length up to this one."""
    ways, counts = [int(state in machine.accepting) for state in range(len(machine.moves))], []
    for _ in range(longest + 1):
        counts.append(ways[0])
        ways = [sum(len(chars) * ways[after] for chars, after in moves) for moves in machine.moves]
    return counts


def successor(machine: Automaton, longest: int) -> Callable[[str], str]:
    """A function from a match to the next one of its length; after the last comes the first."""
    sets, start = _endings(machine, longest.bit_length())

    @cache
    def moves(state: int, rest: int) -> dict[str, int]:
        ends = sets[rest if rest < len(sets) else start + (rest - start) % (len(sets) - start)]
        return dict(sorted((char, to) for some, to in machine.moves[state] if to in ends for char in some))

    def following(text: str) -> str:
        state, head, onward = 0, "", 0
        turn: tuple[int, str] | None = None
        for at, char in enumerate(text):
            allowed = moves(state, len(text) - at - 1)
            if char not in allowed:
                return text
            if later := next((other for other in allowed if other > char), None):
                turn, onward = (at, later), allowed[later]
            state = allowed[char]
        if turn is not None:
            head = text[: turn[0]] + turn[1]
        tail = []
        for rest in reversed(range(len(text) - len(head))):
            char, onward = next(iter(moves(onward, rest).items()))
            tail.append(char)
        return head + "".join(tail)

    return following
