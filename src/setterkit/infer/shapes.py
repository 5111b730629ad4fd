"""The structure that a draft proposes, and reading an example along it.

A structure has two levels. Its *skeleton* of slots and loops says which lines belong together; a
*layout* for each slot then says what stands on those lines.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from setterkit.infer.examples import ExampleText, as_count

ROUND = -1  # as a position: the number of a loop's round, from 1
MOST_COUNTERS = 6  # how many of a line's first tokens may count something


class Place(NamedTuple):
    """A value of the format: the `position`-th name on a slot's line, under `key` if the lines are typed."""

    node: int
    position: int
    key: str = ""


Known = Mapping[Place, int]

# A count's text, its cost as an explanation, and its value.
FORMULAS: dict[str, tuple[float, Callable[..., int]]] = {
    "{0}": (0.0, lambda a: a),
    "{0}-1": (0.35, lambda a: a - 1),
    "{0}+1": (0.6, lambda a: a + 1),
    "2*{0}": (0.8, lambda a: 2 * a),
    "{0}-2": (1.3, lambda a: a - 2),
    "3*{0}": (1.3, lambda a: 3 * a),
    "2*{0}-1": (1.4, lambda a: 2 * a - 1),
    "2*{0}+1": (1.4, lambda a: 2 * a + 1),
    "2^{0}": (1.3, lambda a: 1 << min(a, 40)),
    "2^{0}-1": (1.5, lambda a: (1 << min(a, 40)) - 1),
    "{0}*{0}": (1.3, lambda a: a * a),
    "{0}*({0}-1)//2": (1.5, lambda a: a * (a - 1) // 2),
    "{0}*{1}": (1.3, lambda a, b: a * b),
    "{0}+{1}": (1.3, lambda a, b: a + b),
    "{0}-{1}": (1.4, lambda a, b: a - b),
    "{0}-{1}+1": (1.6, lambda a, b: a - b + 1),
}


class CountFormula(NamedTuple):
    """One of `FORMULAS` over earlier values, or, with no places, a constant."""

    formula: str
    places: tuple[Place, ...] = ()

    def value(self, known: Known) -> int:
        """Negative where it has none."""
        if not self.places:
            return int(self.formula)
        try:
            return FORMULAS[self.formula][1](*(known[place] for place in self.places))
        except KeyError:
            return -1


@lru_cache(maxsize=256)
def counts_over(places: tuple[Place, ...], odd: bool) -> list[tuple[float, CountFormula]]:
    """Each count with its cost; the rarer formulas only if `odd`."""
    counts = []
    for formula, (cost, _) in FORMULAS.items():
        arity = 2 if "{1}" in formula else 1
        for chosen in permutations(places, arity) if odd or cost < 1 else ():
            if formula not in ("{0}*{1}", "{0}+{1}") or chosen[0] < chosen[1]:
                counts.append((cost, CountFormula(formula, chosen)))
    return counts


class Ending(NamedTuple):
    sentinel: str | None  # None: the end of the file


class Slot(NamedTuple):
    id: int


class LineLoop(NamedTuple):
    id: int
    rounds: CountFormula | Ending
    body: tuple[Slot | LineLoop, ...]


Skeleton = tuple[Slot | LineLoop, ...]


class RowPart(NamedTuple):
    """One value; or, with a length, an array of `width` values in turn."""

    length: CountFormula | None = None
    width: int = 1


@dataclass(frozen=True)
class RowShape:
    parts: tuple[RowPart, ...]

    @property
    def plain(self) -> bool:
        return all(part.length is None for part in self.parts)

    def split(self, node: int, key: str, tokens: list[str], known: Known) -> list[list[str]] | None:
        """The tokens of each name, or None if the line does not fit."""
        columns: list[list[str]] = []
        values, at = dict(known), 0
        for part in self.parts:
            size = 1 if part.length is None else part.length.value(values) * part.width
            if not 0 <= size <= len(tokens) - at:
                return None
            if part.length is None and (count := as_count(tokens[at])) is not None:
                values[Place(node, len(columns), key)] = count
            columns += (tokens[at + turn : at + size : part.width] for turn in range(part.width))
            at += size
        return columns if at == len(tokens) else None


@dataclass(frozen=True)
class KeyedRows:
    """Lines whose first token says what follows. Each row starts with that token."""

    rows: tuple[tuple[str, RowShape], ...]


@dataclass(frozen=True)
class FreeText:
    pass


Layout = RowShape | KeyedRows | FreeText


@dataclass(frozen=True)
class Outline:
    skeleton: Skeleton
    layouts: Mapping[int, Layout]


class Span(NamedTuple):
    """Consecutive lines of one slot. With `loop` they are all the rounds of that loop."""

    text: ExampleText
    start: int
    stop: int
    known: Known
    loop: int | None = None

    def known_at(self, line: int) -> Known:
        if self.loop is None:
            return self.known
        return {**self.known, Place(self.loop, ROUND): line - self.start + 1}


class Misfit(Exception):
    """An example departs from a structure at `line`, counted from 0."""

    def __init__(self, text: ExampleText, line: int, why: str) -> None:
        self.shown, self.line, self.why = text.shown, line, why


class LineWalk:
    """The lines of each slot, and each loop's numbers of rounds."""

    def __init__(self) -> None:
        self.spans: dict[int, list[Span]] = {}
        self.rounds: dict[int, list[int]] = {}

    def walk(self, nodes: Skeleton, text: ExampleText, at: int, known: Known) -> tuple[int, Known]:
        for node in nodes:
            if isinstance(node, LineLoop):
                at = self._loop(node, text, at, known)
                continue
            if at >= len(text.lines):
                raise Misfit(text, text.end, "the file ends too soon")
            self.spans.setdefault(node.id, []).append(Span(text, at, at + 1, known))
            first = enumerate(map(as_count, text.lines[at].split(" ", MOST_COUNTERS)[:MOST_COUNTERS]))
            known = {**known, **{Place(node.id, i): count for i, count in first if count is not None}}
            at += 1
        return at, known

    def _loop(self, loop: LineLoop, text: ExampleText, at: int, known: Known) -> int:
        count, lines = loop.rounds, text.lines
        rounds = len(lines) if isinstance(count, Ending) else count.value(known)
        if rounds < 0:
            raise Misfit(text, max(at - 1, 0), "no count stands here")
        if isinstance(count, CountFormula) and rounds > len(lines) - at:
            why = f"the file ends within the {rounds} rounds that start on line {at + 1}"
            raise Misfit(text, text.end, why)
        if isinstance(count, CountFormula) and len(loop.body) == 1 and isinstance(loop.body[0], Slot):
            self.spans.setdefault(loop.body[0].id, []).append(Span(text, at, at + rounds, known, loop.id))
            at, done = at + rounds, rounds
        else:
            for done in range(rounds + 1):
                if isinstance(count, Ending) and (at >= text.end or lines[at] == count.sentinel):
                    if count.sentinel is not None and at >= text.end:
                        raise Misfit(text, text.end, f"the last line, '{count.sentinel}', is missing")
                    at += count.sentinel is not None
                    break
                if done < rounds:
                    at, _ = self.walk(loop.body, text, at, {**known, Place(loop.id, ROUND): done + 1})
        self.rounds.setdefault(loop.id, []).append(done)
        return at


def nodes_of(skeleton: Skeleton) -> Iterator[Slot | LineLoop]:
    for node in skeleton:
        yield node
        if isinstance(node, LineLoop):
            yield from nodes_of(node.body)


def rows_of(layout: Layout) -> list[RowShape]:
    if isinstance(layout, KeyedRows):
        return [row for _, row in layout.rows]
    return [layout] if isinstance(layout, RowShape) else []


def counting_places(skeleton: Skeleton, layouts: Iterable[Layout] = ()) -> frozenset[Place]:
    """The values that count the rounds of these loops, or the arrays of these layouts."""
    counts = [node.rounds for node in nodes_of(skeleton) if isinstance(node, LineLoop)]
    counts += (
        part.length for layout in layouts for row in rows_of(layout) for part in row.parts if part.length
    )
    return frozenset(place for count in counts if isinstance(count, CountFormula) for place in count.places)
