"""Files of independent cases: searched one case at a time, and then packed many to a test."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from setterkit.columns.format import format_table
from setterkit.model.expr import Const, Ref
from setterkit.model.format import Format, Line, Repeat, Until
from setterkit.model.intervals import interval
from setterkit.model.table import Table, ints, join, select_rows
from setterkit.search.bench import Workbench
from setterkit.search.pool import PoolEntry

_MOST_ITEMS = 30_000  # in a packed file
_MOST_STEPS = 1_000_000
_TRIALS = 6


@dataclass(frozen=True)
class Cases:
    """A file that is nothing but rounds of `scope`, with their `count` or an end mark."""

    scope: int
    count: int | None
    most: int

    @staticmethod
    def of(fmt: Format) -> Cases | None:
        *head, repeat = fmt.body
        if (
            not isinstance(repeat, Repeat)
            or repeat.counters
            or any(g.scope == repeat.scope for g in fmt.graphs)
        ):
            return None
        if isinstance(repeat.count, Until) and not head and isinstance(repeat.count.most, Const):
            return Cases(repeat.scope, None, int(repeat.count.most.value))
        parts = [node.parts if isinstance(node, Line) else None for node in head]
        if isinstance(repeat.count, Ref) and parts == [(repeat.count.field,)]:
            return Cases(repeat.scope, repeat.count.field, int(interval(fmt, repeat.count)[1] or 1))
        return None

    def joined(self, tables: Sequence[Table]) -> Table:
        first = tables[0]
        counts = {scope: np.concatenate([table.counts[scope] for table in tables]) for scope in first.counts}
        columns = {field: join([table.columns[field] for table in tables]) for field in first.columns}
        counts[self.scope] = rounds = ints([counts[self.scope].sum()])
        return Table(first.format, counts, columns if self.count is None else {**columns, self.count: rounds})

    def split(self, table: Table, most: int) -> list[Table]:
        """The first cases, each as a file."""
        rows = range(min(most, table.rows(self.scope)))
        return [self.joined([select_rows(table, self.scope, ints([row]), ints([1]))]) for row in rows]

    def independent(self, bench: Workbench, tables: Sequence[Table]) -> bool:
        """Whether the reference answers a file with the answers to its rounds, case numbers aside."""
        rounds = [single for table in tables for single in self.split(table, 2)]
        alone = [(single, bench.look(single)) for single in bench.rng.sample(rounds, min(len(rounds), 30))]
        known = [(single, entry.output.split()) for single, entry in alone if entry]
        if 2 * len(known) <= len(alone) or not all(tokens for _, tokens in known) or self.most < 2:
            return False
        nested = len(bench.knobs.format.scopes) > 2 and not bench.knobs.keys
        if len({tuple(tokens) for _, tokens in known}) < 2 and not nested:
            return False
        checked = 0
        for _ in range(_TRIALS):
            parts = [bench.rng.choice(known) for _ in range(min(self.most - 1, 6))]
            parts.append(parts[0])
            if whole := bench.look(self.joined([single for single, _ in parts])):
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

    def pack(
        self, bench: Workbench, entries: Sequence[PoolEntry], files: int
    ) -> list[tuple[bytes, list[PoolEntry]]]:
        """As many of the entries as fit into so many valid files, the earlier ones first."""
        start = 0
        packed: list[tuple[bytes, list[PoolEntry]]] = []
        while len(packed) < files and start < len(entries):
            taken, items, steps = 0, 0, 0
            for entry in entries[start : start + self.most]:
                items, steps = items + entry.items, steps + entry.trace.steps
                if taken and (items > _MOST_ITEMS or steps > _MOST_STEPS):
                    break
                taken += 1
            while taken:  # a limit on the cases' total size may allow fewer
                part = list(entries[start : start + taken])
                if bench.valid(data := format_table(self.joined([entry.table for entry in part]))):
                    packed.append((data, part))
                    break
                taken = taken * 3 // 4
            start += max(1, taken)
        return packed
