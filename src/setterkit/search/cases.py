"""Files of independent cases: searched one case at a time, and then packed many to a test."""

from __future__ import annotations

from collections.abc import Sequence

from setterkit.model.expr import Const, Ref
from setterkit.model.format import Line, Repeat, Until
from setterkit.model.intervals import interval
from setterkit.search.bench import Bench
from setterkit.search.pool import Entry
from setterkit.search.repair import Mender
from setterkit.search.rows import Anatomy, Row

_MOST_ITEMS = 30_000  # in a packed file
_MOST_STEPS = 1_000_000
_TRIALS = 6


class Cases:
    """A file that is nothing but rounds, with their count or an end mark."""

    def __init__(self, anatomy: Anatomy, repeat: Repeat, count: int | None, most: int) -> None:
        self.anatomy, self.scope, self.count, self.most = anatomy, repeat.scope, count, most

    @staticmethod
    def of(anatomy: Anatomy) -> Cases | None:
        fmt = anatomy.format
        *head, repeat = fmt.body
        if (
            not isinstance(repeat, Repeat)
            or repeat.counters
            or any(g.scope == repeat.scope for g in fmt.graphs)
        ):
            return None
        if isinstance(repeat.count, Until) and not head and isinstance(repeat.count.most, Const):
            return Cases(anatomy, repeat, None, int(repeat.count.most.value))
        parts = [node.parts if isinstance(node, Line) else None for node in head]
        if isinstance(repeat.count, Ref) and parts == [(repeat.count.field,)]:
            return Cases(anatomy, repeat, repeat.count.field, int(interval(fmt, repeat.count)[1] or 1))
        return None

    def joined(self, rounds: Sequence[Row]) -> Row:
        root = Row()
        root.below[self.scope] = [row.copy() for row in rounds]
        if self.count is not None:
            root.values[self.count] = len(rounds)
        return root

    def split(self, root: Row) -> list[Row]:
        return [self.joined([row]) for row in root.below[self.scope]]

    def independent(self, bench: Bench, roots: Sequence[Row]) -> bool:
        """Whether the reference answers a file with the answers to its rounds, case numbers aside."""
        rounds = [row for root in roots for row in root.below[self.scope][:2]]
        alone = [
            (row, bench.look(self.joined([row]))) for row in bench.rng.sample(rounds, min(len(rounds), 30))
        ]
        known = [(row, entry.output.split()) for row, entry in alone if entry]
        if 2 * len(known) <= len(alone) or not all(tokens for _, tokens in known) or self.most < 2:
            return False
        nested = len(self.anatomy.format.scopes) > 2 and not self.anatomy.entries
        if len({tuple(tokens) for _, tokens in known}) < 2 and not nested:
            return False
        checked = 0
        for _ in range(_TRIALS):
            parts = [bench.rng.choice(known) for _ in range(min(self.most - 1, 6))]
            parts.append(parts[0])
            if whole := bench.look(self.joined([row for row, _ in parts])):
                expected = [
                    (token, number) for number, (_, tokens) in enumerate(parts, 1) for token in tokens
                ]
                found = whole.output.split()
                if len(found) != len(expected) or not all(
                    got in (token, token.replace(b"1", b"%d" % number, 1))
                    for got, (token, number) in zip(found, expected, strict=True)
                ):
                    return False
                checked += 1
        return checked > 1

    def search_singly(self, bench: Bench) -> None:
        bench.top, bench.mender.fixed_counts = self.scope, {self.scope: 1}
        if self.count is not None:
            bench.mender.fixed_values = {self.count: 1}

    def pack(self, bench: Bench, entries: Sequence[Entry], files: int) -> list[tuple[bytes, list[Entry]]]:
        """As many of the entries as fit into so many valid files, the earlier ones first."""
        mender, start = Mender(self.anatomy, bench.rng, 2 * _MOST_ITEMS), 0
        packed: list[tuple[bytes, list[Entry]]] = []
        while len(packed) < files and start < len(entries):
            taken, items, steps = 0, 0, 0
            for entry in entries[start : start + self.most]:
                items, steps = items + entry.items, steps + entry.trace.steps
                if taken and (items > _MOST_ITEMS or steps > _MOST_STEPS):
                    break
                taken += 1
            while taken:  # a limit on the cases' total size may allow fewer
                part = list(entries[start : start + taken])
                mended = mender.mend(self.joined([entry.root.below[self.scope][0] for entry in part]))
                if mended and bench.valid(mended[0]):
                    packed.append((mended[0], part))
                    break
                taken = taken * 3 // 4
            start += max(1, taken)
        return packed
