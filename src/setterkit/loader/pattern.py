"""Regular expressions.

A pattern becomes a deterministic automaton, so that matching is linear whatever the pattern, and a
generator can walk it to any length. The syntax is Python's, read by Python's own parser.
"""

from __future__ import annotations

import re
import warnings
from importlib import import_module
from typing import Any

from setterkit.base.automaton import Automaton
from setterkit.loader.alphabet import between, refuse_slip
from setterkit.loader.parse import ExprError

MAX_STATES = 3000
MAX_WORK = 2_000_000

VISIBLE = "".join(map(chr, range(33, 127)))
_CATEGORIES = {"DIGIT": r"[0-9]", "WORD": r"[0-9A-Za-z_]", "SPACE": " "}
_TOO_COSTLY = "for a long string write 'x+' and give `length`, or use {chars, length}"


def _parse(pattern: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = import_module("re._parser").parse(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ExprError(f"the pattern is not a regular expression: {error}") from None
    if tree.state.flags != re.UNICODE:
        raise ExprError("a pattern cannot have flags such as (?i)", "write the letters out: [aA]")
    for chars in re.findall(r"\\.|\[\^?(\]?(?:\\.|[^]\\])*)\]", pattern):
        if "\\" not in chars:
            refuse_slip(chars, lambda text: "[" + re.sub(r"[][\\^]", r"\\\g<0>", text) + "]")
    items = list(tree)
    while items and str(items[0][1]) in ("AT_BEGINNING", "AT_BEGINNING_STRING"):
        items.pop(0)
    while items and str(items[-1][1]) in ("AT_END", "AT_END_STRING"):
        items.pop()
    return items


def _one_character(kind: str, arg: Any, universe: str) -> frozenset[str] | None:
    """The characters that an item matches, if it matches exactly one."""
    if kind in ("LITERAL", "RANGE"):
        return frozenset(between(*(arg if kind == "RANGE" else (arg, arg))))
    if kind in ("ANY", "NOT_LITERAL"):
        return frozenset(char for char in universe if ord(char) != arg)
    if kind == "CATEGORY":
        inside = frozenset(re.findall(_CATEGORIES[str(arg).rpartition("_")[2]], " " + VISIBLE))
        return frozenset(universe) - inside if "NOT" in str(arg) else inside
    if kind == "IN":
        chars = frozenset[str]().union(*(_one_character(str(k), a, universe) or () for k, a in arg))
        return frozenset(universe) - chars if str(arg[0][0]) == "NEGATE" else chars
    return None


def simple_pattern(pattern: str, universe: str) -> tuple[str, int, int | None] | None:
    """The alphabet and lengths of a pattern such as `[a-z]{1,100000}`, which needs no automaton."""
    items = _parse(pattern)
    if len(items) == 1 and str(items[0][0]) in ("MAX_REPEAT", "MIN_REPEAT") and len(items[0][1][2]) == 1:
        low, high, ((kind, arg),) = items[0][1]
        if chars := _one_character(str(kind), arg, universe):
            return "".join(sorted(chars)), low, None if str(high) == "MAXREPEAT" else high
    return None


class _Machine:
    """A nondeterministic automaton under construction. A move on None reads nothing."""

    def __init__(self, universe: str) -> None:
        self.universe = universe
        self.moves: list[list[tuple[frozenset[str] | None, int]]] = [[]]
        self.work = 0

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK or len(self.moves) > 10 * MAX_STATES:
            raise ExprError("the pattern is too costly", _TOO_COSTLY)

    def step(self, start: int, chars: frozenset[str] | None = None) -> int:
        self.spend(len(chars or " "))
        self.moves.append([])
        self.moves[start].append((chars, len(self.moves) - 1))
        return len(self.moves) - 1

    def add(self, items: Any, state: int) -> int:
        """Adds the items after `state`, and returns the state after them."""
        for code, arg in items:
            kind = str(code)
            if (chars := _one_character(kind, arg, self.universe)) is not None:
                state = self.step(state, chars)
            elif kind == "SUBPATTERN" and not arg[1] and not arg[2]:
                state = self.add(arg[3], state)
            elif kind == "BRANCH":
                state = self.merge([self.add(branch, self.step(state)) for branch in arg[1]])
            elif kind in ("MAX_REPEAT", "MIN_REPEAT"):
                state = self.repeat(arg[0], arg[1], arg[2], state)
            else:
                raise ExprError(
                    "a pattern cannot have back-references, look-arounds, flags or inner anchors",
                    "state that part with `require` or `check`",
                )
        return state

    def merge(self, ends: list[int]) -> int:
        end = self.step(ends[0])
        for other in ends[1:]:
            self.moves[other].append((None, end))
        return end

    def repeat(self, low: int, high: int, body: Any, state: int) -> int:
        for _ in range(low):
            state = self.add(body, self.step(state))
        if str(high) == "MAXREPEAT":
            loop = self.step(state)
            self.moves[self.add(body, self.step(loop))].append((None, loop))
            return self.step(loop)
        ends = [state]
        for _ in range(high - low):
            ends.append(self.add(body, self.step(ends[-1])))
        return self.merge(ends)

    def closure(self, states: set[int]) -> frozenset[int]:
        pending = list(states)
        while pending:
            for chars, target in self.moves[pending.pop()]:
                if chars is None and target not in states:
                    states.add(target)
                    pending.append(target)
        self.spend(len(states))
        return frozenset(states)


def automaton(pattern: str, universe: str, within: Automaton | None = None) -> Automaton:
    """`universe` is what `.` and `[^x]` choose from. A match must also be one of `within`."""
    machine = _Machine(universe)
    final = machine.add(_parse(pattern), 0)
    subsets = [(machine.closure({0}), 0)]  # each with the state of `within`
    numbers = {subsets[0]: 0}
    moves: list[dict[int, str]] = []
    for subset, outer in subsets:
        targets: dict[str, set[int]] = {}
        for state in subset:
            for chars, target in machine.moves[state]:
                machine.spend(len(chars or ""))
                for char in chars or ():
                    targets.setdefault(char, set()).add(target)
        closures: dict[frozenset[int], frozenset[int]] = {}
        moves.append({})
        for char in sorted(targets):
            if (after := within.steps[outer].get(char) if within else 0) is None:
                continue
            key = frozenset(targets[char])
            if key not in closures:
                closures[key] = machine.closure(targets[char])
            number = numbers.setdefault((closures[key], after), len(subsets))
            if number == len(subsets):
                subsets.append((closures[key], after))
            moves[-1][number] = moves[-1].get(number, "") + char
        if len(subsets) > MAX_STATES:
            raise ExprError(f"the pattern is too costly: it needs over {MAX_STATES} states", _TOO_COSTLY)
    ends = within.accepting if within else {0}
    accepting = {n for n, (subset, outer) in enumerate(subsets) if final in subset and outer in ends}
    return _without_dead_ends(f"{pattern} and {within.pattern}" if within else pattern, moves, accepting)


def _without_dead_ends(pattern: str, moves: list[dict[int, str]], accepting: set[int]) -> Automaton:
    sources: list[list[int]] = [[] for _ in moves]
    for state, out in enumerate(moves):
        for target in out:
            sources[target].append(state)
    alive, pending = set(accepting), list(accepting)
    while pending:
        fresh = set(sources[pending.pop()]) - alive
        alive |= fresh
        pending += fresh
    if 0 not in alive or not any(target in alive for target in moves[0]):
        raise ExprError(f"the pattern matches nothing that can be written: {pattern}")
    new = {old: number for number, old in enumerate(sorted(alive))}
    kept = tuple(tuple((chars, new[t]) for t, chars in moves[state].items() if t in alive) for state in new)
    return Automaton(pattern, kept, frozenset(new[state] for state in accepting))


def match_lengths(machine: Automaton) -> tuple[int, int | None]:
    """The shortest and the longest match; None if there is no longest."""
    waiting = [0] * len(machine.moves)
    for out in machine.moves:
        for _, target in out:
            waiting[target] += 1
    shortest, layer, seen = 0, {0}, {0}
    while not layer & machine.accepting:
        layer = {target for state in layer for _, target in machine.moves[state]} - seen
        seen |= layer
        shortest += 1
    depth, order = [0] * len(waiting), [] if waiting[0] else [0]
    for state in order:
        for _, target in machine.moves[state]:
            depth[target] = max(depth[target], depth[state] + 1)
            waiting[target] -= 1
            if not waiting[target]:
                order.append(target)
    return shortest, max(depth) if len(order) == len(waiting) else None
