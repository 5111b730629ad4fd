"""Finds where the rounds of a repeat start, when they differ in their number of lines.

For every line of a window it works out where a round would end if it started there, and then follows that
chain. It is only a guess: `window` confirms it by reading the rounds.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from setterkit.columns.evaluate import sparse
from setterkit.columns.lines import Lines
from setterkit.model.expr import Expr, Ref, walk
from setterkit.model.format import Array, Choice, Format, Line, Node, Repeat, Until
from setterkit.model.intervals import interval
from setterkit.model.table import Indices, Table
from setterkit.validate.checks import scopes_of


def fixed_lines(nodes: tuple[Node, ...]) -> int | None:
    """How many lines the nodes take, if that is always the same."""
    total = 0
    for node in nodes:
        sizes = (
            {fixed_lines(e.body) for e in node.entries}
            if isinstance(node, Choice)
            else {1 if isinstance(node, Line) else None}
        )
        if len(sizes) > 1 or (size := sizes.pop()) is None:
            return None
        total += size
    return total


def _in_sight(fmt: Format, line: Line) -> Iterator[tuple[int, int]]:
    """The integers that no array hides, each with its place on the line; the last place is -1."""
    arrays = [at for at, part in enumerate(line.parts) if isinstance(part, Array)]
    last = line.parts[-1] if line.parts else None
    spaced = isinstance(last, int) and fmt.fields[last].rule.spaced
    for at, part in enumerate(line.parts):
        if isinstance(part, int) and fmt.fields[part].rule.plain_integer:
            if not arrays or at < arrays[0]:
                yield part, at
            elif at > arrays[-1] and not spaced:
                yield part, at - len(line.parts)


def counting_fields(fmt: Format, block: Repeat) -> set[int] | None:
    """The fields from which a round's number of lines follows; None if a glance at them is not enough."""
    inside, needed = fmt.within(block.scope), set[int]()

    def at_a_glance(count: Expr, seen: set[int]) -> bool:
        for node in walk(count):
            if isinstance(node, Ref) and node.field in seen:
                needed.add(node.field)
            elif inside & scopes_of(fmt, node):
                return False
        return True

    def can_follow(nodes: tuple[Node, ...], seen: set[int]) -> bool:
        for node in nodes:
            if isinstance(node, Line):
                seen = seen | {field for field, _ in _in_sight(fmt, node)}
            elif isinstance(node, Choice):
                if not all(can_follow(entry.body, seen) for entry in node.entries):
                    return False
            elif not can_follow(node.body, set()) or not (
                node.count.sentinel if isinstance(node.count, Until) else at_a_glance(node.count, seen)
            ):
                return False
        return True

    return needed if can_follow(block.body, set()) else None


def counts_of(table: Table, expr: Expr, scope: int, most: int, missing: int | None = None) -> Indices:
    """A count in each row; `most + 1` for any greater than `most`, and by default for a missing one."""
    vector = sparse(table, expr, scope)
    values = vector.values if vector.values.dtype == object else vector.values.astype(np.int64, copy=False)
    counts = np.minimum(np.maximum(values, 0), most + 1).astype(np.int64, copy=False)
    if vector.missing is not None:
        counts = np.where(vector.missing, most + 1 if missing is None else missing, counts)
    return np.broadcast_to(counts, (table.rows(scope),))


class Chase:
    """A place is a line's number, the number after the last line, or `lost` for anywhere further on."""

    def __init__(self, lines: Lines, surroundings: Table, block: Repeat, counting: set[int]) -> None:
        self.lines, self.surroundings, self.block, self.counting = lines, surroundings, block, counting
        self.format = surroundings.format
        self.lost = len(lines) + 1
        self.jumps: dict[int, list[Indices]] = {}  # for a repeat: the place after 1, 2, 4... rounds

    def starts(self, most: int) -> Indices:
        """The lines at which the block's rounds start, and where the last one ends."""
        following, found, at = self.jump(self.block, 0).data, [0], 0
        for _ in range(min(most, len(self.lines))):
            if (at := following[at]) == self.lost:
                break
            found.append(at)
        return np.array(found)

    def jump(self, repeat: Repeat, power: int) -> Indices:
        """From each place, the place after `2**power` rounds."""
        if repeat.scope not in self.jumps:
            fmt, around = self.format, self.surroundings
            table = Table(fmt, dict(around.counts), dict(around.columns), around.skipped)
            table.counts.update(
                (scope, np.array([1])) for scope in fmt.within(self.block.scope) & {*fmt.path(repeat.scope)}
            )
            table.counts[repeat.scope] = np.array([self.lost + 1])
            self.jumps[repeat.scope] = [
                self._after(table, repeat.body, repeat.scope, np.arange(self.lost + 1))
            ]
        jumps = self.jumps[repeat.scope]
        while len(jumps) <= power:
            jumps.append(jumps[-1].take(jumps[-1]))
        return jumps[power]

    def hop(self, repeat: Repeat, places: Indices, rounds: Indices) -> Indices:
        """From each of these places, the place after so many rounds."""
        if size := fixed_lines(repeat.body):
            return np.asarray(np.minimum(places + rounds * size, self.lost))
        for power in range(int(rounds.max(initial=0)).bit_length()):
            places = np.where(rounds & 1 << power, self.jump(repeat, power).take(places), places)
        return places

    def closing(self, repeat: Repeat, sentinel: str) -> tuple[Indices, Indices]:
        """From each place: the rounds until the closing line, and the place after that line."""
        places = np.arange(self.lost + 1)
        stops = np.append(self.lines.equal(sentinel), (False, True))
        onward = np.where(stops, places, self.jump(repeat, 0))
        onward[(onward == places) & ~stops] = self.lost  # a round of no lines would never end
        rounds = (~stops).astype(np.int64)
        while (more := rounds.take(onward)).any():
            rounds, onward = rounds + more, onward.take(onward)
        return rounds, np.minimum(onward + 1, self.lost)

    def _after(self, table: Table, nodes: tuple[Node, ...], scope: int, places: Indices) -> Indices:
        for node in nodes:
            if isinstance(node, Line):
                for field, at in _in_sight(self.format, node):
                    if field in self.counting:
                        table.columns[field] = self.lines.guess(places, at)
                places = np.minimum(places + 1, self.lost)
            elif isinstance(node, Choice):
                ends = np.full(len(places), self.lost)
                for entry in node.entries:
                    table.counts[entry.scope] = np.ones(len(places), dtype=np.int64)
                    after = self._after(table, entry.body, entry.scope, places)
                    ends = np.where(self.lines.start_with(places, entry.keys), after, ends)
                places = ends
            elif isinstance(node.count, Until):
                places = self.closing(node, node.count.sentinel or "")[1].take(places)
            else:
                # A misread count is often huge, and each doubling of it would cost a pass.
                top = interval(self.format, node.count)[1]
                most = self.lost if top is None else min(max(int(top), 0), self.lost)
                places = self.hop(node, places, counts_of(table, node.count, scope, most))
        return places
