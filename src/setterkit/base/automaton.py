"""A pattern as a deterministic automaton: matching a string, and walking to a match of a given length."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

_STRETCH = 500  # characters


@dataclass(frozen=True)
class Automaton:
    """State 0 starts; each state can reach an accepting one."""

    pattern: str
    moves: tuple[tuple[tuple[str, int], ...], ...]  # for each state: (characters, next state)
    accepting: frozenset[int]

    @cached_property
    def steps(self) -> list[dict[str, int]]:
        return [{char: after for chars, after in moves for char in chars} for moves in self.moves]

    def mismatch(self, text: str) -> int | None:
        """Where the text stops matching; None if it matches."""
        steps, state, at = self.steps, 0, 0
        while at < len(text):
            # Between stretches, skips all that follows of the characters which keep the state as it is.
            if at and (staying := "".join(chars for chars, after in self.moves[state] if after == state)):
                run = re.compile(f"[{re.escape(staying)}]+").match(text, at)
                at = run.end() if run else at
            for char in text[at : at + _STRETCH]:
                if (state := steps[state].get(char, -1)) < 0:
                    return at
                at += 1
        return None if state in self.accepting else len(text)


def match_counts(machine: Automaton, longest: int) -> list[int]:
    """How many matches there are of each length up to this one."""
    ways, counts = [int(state in machine.accepting) for state in range(len(machine.moves))], []
    for _ in range(longest + 1):
        counts.append(ways[0])
        ways = [sum(len(chars) * ways[after] for chars, after in moves) for moves in machine.moves]
    return counts


class Walker:
    """Spells matches in `chars`, which a subtask may have made fewer than the pattern's own."""

    def __init__(self, machine: Automaton, chars: str, longest: int) -> None:
        allowed = set(chars)
        self.steps = [{c: steps[c] for c in sorted(steps.keys() & allowed)} for steps in machine.steps]
        self.known: dict[tuple[int, int], dict[str, int]] = {}
        sources: list[list[int]] = [[] for _ in self.steps]
        for state, steps in enumerate(self.steps):
            for after in set(steps.values()):
                sources[after].append(state)
        # For each length, the states from which just that many more characters can end a match. The
        # list stops after `longest`, or where it starts to repeat from the place `loop`.
        seen, states = dict[frozenset[int], int](), machine.accepting
        while states not in seen and len(seen) <= longest:
            seen[states] = len(seen)
            states = frozenset(state for after in states for state in sources[after])
        self.endings, self.loop = list(seen), seen.get(states, 0)

    def folded(self, length: Any) -> Any:
        """The place in `endings` of a length, or of each one in an array."""
        period = len(self.endings) - self.loop
        return length - (length >= self.loop) * ((length - self.loop) // period * period)

    def options(self, state: int, left: int) -> dict[str, int]:
        """The characters, in order, after which `left` more can end a match; each with its next state."""
        key = state, self.folded(left)
        if key not in self.known:
            self.known[key] = {c: to for c, to in self.steps[state].items() if to in self.endings[key[1]]}
        return self.known[key]

    def nearest(self, text: str, lengths: Iterable[int], pick: Callable[[list[str]], str]) -> str:
        """A match of the first of these lengths that has one, with the text's characters where they can
        stay, and `pick`'s choice elsewhere.
        """
        length = next((n for n in lengths if 0 in self.endings[self.folded(n)]), None)
        if length is None:
            return text
        found, state, at = [], 0, 0
        for left in reversed(range(length)):
            options = self.options(state, left)
            while len(text) - at > left + 1 and text[at] not in options:
                at += 1
            found.append(text[at] if text[at : at + 1] in options else pick(list(options)))
            state, at = options[found[-1]], at + 1
        return "".join(found)

    def following(self, text: str) -> str:
        """The next match of the same length; after the last comes the first."""
        state, kept, turn = 0, 0, ""
        for at, char in enumerate(text):
            options = self.options(state, len(text) - at - 1)
            if char not in options:
                return text
            if later := next((other for other in options if other > char), None):
                kept, turn = at, later
            state = options[char]
        return self.nearest(text[:kept] + turn, [len(text)], min)


_walker = lru_cache(maxsize=64)(Walker)


def walker(machine: Automaton, chars: str, longest: int) -> Walker:
    """For matches of up to `longest` characters."""
    return _walker(machine, chars, 1 << longest.bit_length())
