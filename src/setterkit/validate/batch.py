"""The fast path of reading: takes clean stretches off the plain reader, a window at a time.

A window is accepted whole or not at all. After a refusal the windows shrink towards the fault, so a
fault late in a huge file costs about one window more than a valid file does.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit._dataclasses import dataclass
from setterkit.spec.expr import fields_in
from setterkit.spec.model import Array, DecimalRule, Repeat, Until
from setterkit.text.convert import column_of, list_of
from setterkit.text.evaluate import holds
from setterkit.text.scan import PAD, Scan
from setterkit.text.table import Column, Table, ints, join, offsets_of
from setterkit.validate.checks import PROBLEM, is_local
from setterkit.validate.fast_rules import all_fit
from setterkit.validate.fast_whole import FastColumns
from setterkit.validate.reader import Reader
from setterkit.validate.window import Unclean, Window, counting_fields

WINDOW = 1 << 18  # bytes; the arrays made from one stay in the processor's cache
_FEW = 40  # rows that the plain reader takes sooner than a window is set up


@dataclass
class _Block:
    """What a block needs for a window, and how the last ones went."""

    scopes: list[int]  # its own and those inside it
    fields: list[int]
    outer_fields: set[int]
    counting: set[int]
    row_bytes: float = 32
    most: int = 1 << 40
    rest: int = 0  # rows to leave to the plain reader
    penalty: int = 1


class Batcher:
    """If `eager`, even one row is worth a window; tests use that."""

    def __init__(self, reader: Reader, eager: bool) -> None:
        self.reader, self.format, self.plan = reader, reader.format, reader.plan
        self.few = 1 if eager else _FEW
        self.blocks: dict[int, _Block | None] = {}
        self.used = eager
        # Counts that use whole columns, and an output's given values, are worked out on the reader's lists.
        self.into_lists = self.plan.counts_need_columns or bool(self.format.given)
        self.pieces: dict[int, list[Column]] = {}
        self.places: dict[int, list[Any]] = {}
        self.offsets: dict[int, list[Any]] = {}

    def _describe(self, block: Repeat | Array) -> _Block | None:
        fmt = self.format
        scopes = [scope.id for scope in fmt.scopes if block.scope in fmt.path(scope.id)]
        fields = [field for field in fmt.fields if field.scope in scopes and field.role != "counter"]
        counts = [
            getattr(inner, "count", None) for scope, inner in fmt.blocks().items() if scope in scopes[1:]
        ]
        exprs = [count for count in counts if count is not None and not isinstance(count, Until)]
        counting = counting_fields(fmt, block) if isinstance(block, Repeat) else set()
        if counting is None or not all(is_local(fmt, count) for count in exprs):
            return None
        exprs += [check.test for field in fields for check in self.plan.inline[field.id]]
        outer = [
            fmt.fields[used]
            for expr in exprs
            for used in fields_in(expr)
            if fmt.fields[used].scope not in scopes
        ]
        if any(field.role == "given" or getattr(field.rule, "spaced", False) for field in fields):
            return None
        if any(field.role == "given" and isinstance(field.rule, DecimalRule) for field in outer):
            return None
        return _Block(scopes, [field.id for field in fields], {field.id for field in outer}, counting)

    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        if most < self.few:
            return 0
        if block.scope not in self.blocks:
            self.blocks[block.scope] = self._describe(block)
        state = self.blocks[block.scope]
        if state is None or any(self.reader.frame.values[field] is None for field in state.outer_fields):
            return 0
        if state.rest:
            state.rest -= 1
            return 0
        while state.most >= self.few:
            tried = min(most, state.most)
            try:
                taken = self._window(block, state, done, tried)
            except Unclean:
                state.most = min(tried, int(WINDOW / state.row_bytes) + 1) // 4
                continue
            if not taken:
                break
            state.most, state.penalty = min(2 * state.most, 1 << 40), 1
            return taken
        state.most, state.rest, state.penalty = 4 * self.few, state.penalty - 1, min(2 * state.penalty, 256)
        return 0

    def _window(self, block: Repeat | Array, state: _Block, done: int, most: int) -> int:
        cursor = self.reader.cursor
        size = int(min(most * state.row_bytes * 1.25 + 64, WINDOW))
        while True:
            more = cursor.fill(size + 1)
            start = cursor.at + isinstance(block, Array)
            end = start + size
            if isinstance(block, Array):
                if cursor.after(b"") != b" ":
                    return 0
            elif isinstance(block.count, Until) and block.count.sentinel:
                # Only the plain reader ends the block: stop before any line that starts like its closing one.
                found = cursor.buffer.find(
                    b"\n%s\n" % block.count.sentinel.encode(), start, end + len(block.count.sentinel) * 4 + 2
                )
                end, more = (min(end, found + 1), False) if found >= 0 else (end, more)
            window = Window(
                Scan(memoryview(cursor.buffer)[start:end]), self._surroundings(block.scope, state, done)
            )
            count, last = (
                window.elements(block, most)
                if isinstance(block, Array)
                else window.rounds(block, state.counting, most)
            )
            if count or not more or size >= WINDOW:
                break
            size = min(8 * size, WINDOW)
        if count:
            self._check(window, state)
            self._keep(window, state, cursor.base + start - PAD)
            used = int(window.scan.ends[last]) - PAD + 1
            cursor.at += used
            state.row_bytes, self.used = used / count, True
        return count

    def _surroundings(self, scope: int, state: _Block, done: int) -> Table:
        fmt, frame = self.format, self.reader.frame
        table = Table(fmt, skipped={scope: done})
        for outer in fmt.path(scope)[1:-1]:
            table.counts[outer], table.skipped[outer] = np.ones(1, dtype=np.int64), frame.positions[outer]
        for field in state.outer_fields:
            table.columns[field] = column_of(fmt.fields[field].rule, [frame.values[field]])
        return table

    def _check(self, window: Window, state: _Block) -> None:
        table, members = window.table, self.reader.members
        checks = [check for field in state.fields for check in self.plan.inline[field]]
        if not all(holds(table, check.test, check.scope).all() for check in checks if check.owner == PROBLEM):
            raise Unclean
        for check in checks:
            if check.owner != PROBLEM and members[check.owner]:
                members[check.owner] = bool(holds(table, check.test, check.scope).all())
        for field in state.fields:
            for owner, rule in self.plan.narrower[field]:
                members[owner] = members[owner] and all_fit(rule, table.columns[field])

    def _keep(self, window: Window, state: _Block, base: int) -> None:
        reader, table = self.reader, window.table
        for field in state.fields:
            if reader.kept[field]:
                places = window.scan.starts[window.tokens[field]] + base
                if self.into_lists or not reader.whole:
                    reader.frame.columns[field] += list_of(table.columns[field]) if reader.whole else []
                    reader.places[field] += places.tolist() if reader.whole else []
                else:
                    self._gather(field).append(table.columns[field])
                    self.places[field].append(places)
        for scope in state.scopes:
            if scope != state.scopes[0] and scope in reader.sized:
                offsets = offsets_of(table.counts[scope])[1:] + reader.totals[scope]
                if self.into_lists:
                    reader.frame.offsets[scope] += offsets.tolist()
                else:
                    self._gather_offsets(scope).append(offsets)
            reader.totals[scope] += table.rows(scope)

    def _gather(self, field: int) -> list[Column]:
        """The field's pieces, with what the plain reader has read since the last one."""
        pieces, places = self.pieces.setdefault(field, []), self.places.setdefault(field, [])
        values, offsets = self.reader.frame.columns[field], self.reader.places[field]
        if values or not pieces:
            pieces.append(column_of(self.format.fields[field].rule, values))
            places.append(ints(offsets))
            values.clear()
            offsets.clear()
        return pieces

    def _gather_offsets(self, scope: int) -> list[Any]:
        pieces, offsets = self.offsets.setdefault(scope, []), self.reader.frame.offsets[scope]
        pieces.append(ints(offsets))
        offsets.clear()
        return pieces

    def columns(self) -> FastColumns | None:
        """All that was kept; None if the plain reader's lists are the better form."""
        fmt, reader = self.format, self.reader
        if not self.used or fmt.given:
            return None
        table, places = Table(fmt), {}
        for scope in reader.sized:
            table.counts[scope] = np.diff(np.concatenate(self._gather_offsets(scope)))
        for field in fmt.fields:
            if reader.kept[field.id] and field.is_token:
                table.columns[field.id] = join(self._gather(field.id))
                del self.pieces[field.id]
                places[field.id] = self.places.pop(field.id)
        return FastColumns(table, places)
