"""Finds the cheapest structures that read every example to its end.

Best first over unfinished skeletons. A step adds a line, adds a loop of one line, opens a loop, or
closes one. An open loop is read only in its first round; closing it reads, and so tests, them all.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count as counter

from setterkit.infer import shapes
from setterkit.infer.examples import ExampleText
from setterkit.infer.layouts import count_cost
from setterkit.infer.pricing import CASES, Pricer, Spans, offered_places
from setterkit.infer.shapes import (
    ROUND,
    CountFormula,
    Ending,
    Known,
    LineLoop,
    Outline,
    Place,
    Skeleton,
    Slot,
)

BUDGET = 2400  # skeletons priced; a few seconds
MARGIN = 0.7  # structures this near the cheapest are left to the values to decide between
SENTINELS = {"0", "-1", "0.0", "END", "end", "#", "*", ".", "STOP", "EOF"}
_BLOCKS = ("2*{0}", "3*{0}", "{0}+{1}")  # for lines, these are two or three blocks

Cursor = tuple[ExampleText, int, Known]


@dataclass(frozen=True)
class _Level:
    """An open loop, or the file. `cursors` are where its examples stand after `nodes`."""

    id: int
    rounds: CountFormula | Ending | None
    nodes: Skeleton
    cursors: tuple[Cursor, ...]


@dataclass(frozen=True)
class _Partial:
    levels: tuple[_Level, ...]
    loops_cost: float
    spans: Spans
    next_id: int

    @property
    def finished(self) -> bool:
        return len(self.levels) == 1 and all(at >= text.end for text, at, _ in self.levels[0].cursors)


class OutlineSearch:
    def __init__(self, texts: Sequence[ExampleText], budget: int = BUDGET) -> None:
        self.texts, self.budget = texts, budget
        self.cut_short = False
        self.pricer = Pricer()

    def run(self) -> list[tuple[float, Outline]]:
        """Cheapest first; empty if none was found.

        A full search is soon over for a simple format. For a long one it would drown in cheap nonsense,
        so a second search puts off each step that ends amid lines of one look. Many cases under a lone
        first number get searches of their own, since no other format starts at so high a cost.
        """
        top = _Level(-1, None, (), tuple((text, 0, {}) for text in self.texts))
        starts = [_Partial((top,), 0.0, {}, 0)]
        if all(" " not in text.lines[0] for text in self.texts):
            after = next(_extended(replace(starts[0], next_id=1), Slot(0), 0.0))
            starts += [s for s in self._steps(after) if len(s.levels) > 1 and s.levels[1].rounds == CASES]
        found: list[tuple[float, Outline]] = []
        for detour, budget in ((0.0, self.budget // 8), (2.0, self.budget // 2)):
            for start in starts[::-1]:
                found += self._explore(start, detour, budget, min((cost for cost, _ in found), default=1e9))
            if not self.cut_short:
                break
        best = min((cost for cost, _ in found), default=0.0)
        unique = {repr(structure): (cost, structure) for cost, structure in found if cost <= best + MARGIN}
        return sorted(unique.values(), key=lambda item: item[0])

    def _explore(
        self, start: _Partial, detour: float, budget: int, best: float
    ) -> Iterator[tuple[float, Outline]]:
        order = counter()
        # Pricing is the costly step, so a state waits under an estimate, and is priced when its turn comes.
        # An entry: priority, order, state, its cost or an estimate, whether it is priced, its detours.
        queue = [(0.0, next(order), start, 0.0, False, 0.0)]
        visits: Counter[object] = Counter()
        while queue and budget > 0:
            _, _, state, cost, is_priced, detours = heapq.heappop(queue)
            if cost > best + MARGIN:
                continue
            if not is_priced:
                budget -= 1
                if lines := self.pricer.price(_skeleton(state), state.spans, state.finished):
                    priced = lines[0] + state.loops_cost, lines[1]
                    if state.finished and state is not start:
                        best, budget = min(best, priced[0]), min(budget, 300)
                        yield priced
                    else:
                        heapq.heappush(
                            queue, (priced[0] + detours, next(order), state, priced[0], True, detours)
                        )
                continue
            where = tuple(
                (level.rounds, len(level.nodes) > 1, tuple(c[1] for c in level.cursors))
                for level in state.levels
            )
            visits[where] += 1
            for child in self._steps(state) if visits[where] <= 3 and cost < best + MARGIN - 0.1 else ():
                estimate = cost + child.loops_cost - state.loops_cost
                grown = len(child.levels) - len(state.levels)
                later = detours + detour * (grown > 0 or (not grown and _amid_a_look(child)))
                priority = 0.0 if child.finished else estimate + later + 1.0 * (grown >= 0)
                heapq.heappush(queue, (priority, next(order), child, estimate, False, later))
        self.cut_short |= bool(queue)

    def _steps(self, state: _Partial) -> Iterator[_Partial]:
        *outer, level = state.levels
        new = state.next_id
        if outer and (len(level.nodes) > 1 or (level.nodes and isinstance(level.nodes[0], LineLoop))):
            assert level.rounds is not None
            closed = replace(state, levels=tuple(outer))
            yield from _extended(closed, LineLoop(level.id, level.rounds, level.nodes), 0.0)
        if len(level.nodes) >= 12:
            return
        if any(at < text.end for text, at, _ in level.cursors):
            yield from _extended(replace(state, next_id=new + 1), Slot(new), 0.0)
        for cost, rounds in self._rounds(state):
            later = replace(state, next_id=new + 2)
            for child in _extended(later, LineLoop(new, rounds, (Slot(new + 1),)), cost):
                # An odd count must at least end where the lines change their look.
                if cost < 1.7 or not _amid_a_look(child) or isinstance(rounds, Ending) or not rounds.places:
                    yield child
            plain = isinstance(rounds, Ending) or rounds.formula in ("{0}", "{0}-1") or not rounds.places
            inside = tuple(
                (text, at, {**known, Place(new, ROUND): 1})
                for text, at, known in level.cursors
                if at < text.end and _has_a_round(rounds, text.lines[at], known)
            )
            if plain and inside and len(outer) < 3:
                # Many cases under a lone first number are the commonest loop of several lines.
                extra = (0.6 if level.nodes == (Slot(0),) else 1.0) + 1.0 * len(outer)
                levels = (*state.levels, _Level(new, rounds, (), inside))
                yield _Partial(levels, state.loops_cost + cost + extra, state.spans, new + 1)

    def _rounds(self, state: _Partial) -> Iterator[tuple[float, CountFormula | Ending]]:
        cursors, nested = state.levels[-1].cursors, len(state.levels) > 1
        slots = (node for level in state.levels for node in level.nodes if isinstance(node, Slot))
        offered = (place for slot in slots for place in offered_places(slot, state.spans))
        places = tuple(place for place in offered if all(place in known for _, _, known in cursors))[-8:]
        used = shapes.counting_places(_skeleton(state))
        for cost, count in shapes.counts_over(places, odd=len(places) <= 5):
            values = [count.value(known) for _, _, known in cursors]
            fits = all(
                0 <= n <= len(text.lines) - at for n, (text, at, _) in zip(values, cursors, strict=True)
            )
            if fits and count.formula not in _BLOCKS and (max(values) > 0 or (nested and cost < 0.5)):
                weak = 0.3 * (max(values) <= 1 and not nested)
                yield 0.7 + cost + weak + count_cost(count, values, state.next_id, places, used), count
        sizes = {text.run_end[at] - at if at < text.end else 0 for text, at, _ in cursors}
        if nested:
            text, at, _ = cursors[0]
            cases = state.levels[-1].rounds
            if isinstance(cases, CountFormula) and not state.levels[-1].nodes:
                sizes = {(text.end - at) // max(1, cases.value(known)) for text, at, known in cursors}
        if len(sizes) == 1 and (size := min(sizes)) > 3:
            text, at, _ = cursors[0]
            if at < text.end and size in (len(text.lines[at]), text.lines[at].count(" ") + 1):
                yield 1.6, CountFormula(str(size))  # a square board
            elif nested or len(cursors) > 1:
                yield 2.8, CountFormula(str(size))
        last = {text.lines[text.end - 1] for text in self.texts}
        if len(last) == 1 and set(min(last).split()) <= SENTINELS:
            yield 1.5, Ending(min(last))
        if not nested:
            yield 4.0, Ending(None)


def _extended(state: _Partial, node: Slot | LineLoop, cost: float) -> Iterator[_Partial]:
    *outer, level = state.levels
    reading, cursors = shapes.LineWalk(), []
    try:
        for text, at, known in level.cursors:
            cursors.append((text, *reading.walk((node,), text, at, known)))
    except shapes.Misfit:
        return
    level = replace(level, nodes=(*level.nodes, node), cursors=tuple(cursors))
    yield _Partial((*outer, level), state.loops_cost + cost, state.spans | reading.spans, state.next_id)


def _has_a_round(rounds: CountFormula | Ending, line: str, known: Known) -> bool:
    return line != rounds.sentinel if isinstance(rounds, Ending) else rounds.value(known) > 0


def _amid_a_look(state: _Partial) -> bool:
    return any(0 < at < text.end and text.run_end[at - 1] > at for text, at, _ in state.levels[-1].cursors)


def _skeleton(state: _Partial) -> Skeleton:
    nodes: Skeleton = ()
    for level in reversed(state.levels):
        nodes = level.nodes + nodes
        if level.rounds is not None:
            nodes = (LineLoop(level.id, level.rounds, nodes),)
    return nodes
