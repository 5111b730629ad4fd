"""The fast path of reading: takes clean stretches off the plain reader, a window at a time.

A window is accepted whole or not at all. After a refusal the windows shrink towards the fault, so a
fault late in a huge file costs about one window more than a valid file does.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from setterkit.base.heap import prepare_heap
from setterkit.columns.convert import list_of
from setterkit.columns.evaluate import holds
from setterkit.columns.scan import PAD, Scan
from setterkit.model.format import ROOT, Array, Repeat, Until
from setterkit.model.table import Table, offsets_of
from setterkit.validate.checks import PROBLEM, Check
from setterkit.validate.fast.blocks import Needs, needs_of
from setterkit.validate.fast.kept import Kept
from setterkit.validate.fast.rules import all_fit
from setterkit.validate.fast.stretches import Stretches
from setterkit.validate.fast.uses import uses_by_stretch
from setterkit.validate.fast.whole import FastColumns, Settled
from setterkit.validate.fast.window import Unclean, Window
from setterkit.validate.plain.reader import PlainReader

WINDOW = 1 << 18  # bytes; the arrays made from one stay in the processor's cache


@dataclass
class _Block:
    """What a block needs for a window, and how the last ones went."""

    needs: Needs
    row_bytes: float = 32
    most: int = 1 << 40
    rest: int = 0  # rows to leave to the plain reader
    penalty: int = 1


class Batcher:
    """`few` rows are not worth a window. If `eager`, even one is; tests use that."""

    def __init__(self, reader: PlainReader, eager: bool, few: int) -> None:
        self.reader, self.format, self.plan = reader, reader.format, reader.plan
        if not eager:
            prepare_heap()
        self.few = 1 if eager else few
        self.blocks: dict[int, _Block | None] = {}
        self.used = eager
        # Counts that use whole columns, and an output's given values, are worked out on the reader's lists.
        self.into_lists = self.plan.counts_need_columns or bool(self.format.given)
        self.kept, self.settled = Kept(reader), Settled()
        self.stretches: dict[int, Stretches | None] = {}

    def is_outermost(self, block: Repeat | Array) -> bool:
        return self.format.scopes[block.scope].parent == ROOT

    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        if self.is_outermost(block):
            self._settle(block.scope)
        if most < self.few or (self.plan.counts_need_columns and not self.reader.whole):
            return 0
        if block.scope not in self.blocks:
            needs = needs_of(self.plan, self.reader.frame, block)
            self.blocks[block.scope] = _Block(needs) if needs else None
        state = self.blocks[block.scope]
        if state is None or any(
            self.reader.frame.values[field] is None for field in state.needs.outer_fields
        ):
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
            elif isinstance(block.count, Until) and block.count.sentinel and not self.is_outermost(block):
                # It may be one of many short blocks, and scanning far past each one's end would be slow.
                found = cursor.buffer.find(
                    b"\n%s\n" % block.count.sentinel.encode(), start, end + len(block.count.sentinel) * 4 + 2
                )
                end, more = (min(end, found + 1), False) if found >= 0 else (end, more)
            first = self.reader.totals[block.scope]
            rows = slice(first, first + min(most, size))
            window = Window(
                self.plan,
                Scan(memoryview(cursor.buffer)[start:end]),
                state.needs.surroundings(self.reader.frame, done, rows),
            )
            count, last = (
                window.elements(block, most)
                if isinstance(block, Array)
                else window.rounds(block, state.needs.counting, most)
            )
            if count or not more or size >= WINDOW:
                break
            size = min(8 * size, WINDOW)
        if count:
            self._check(window, state.needs)
            self._keep(window, state.needs, cursor.base + start - PAD)
            used = int(window.scan.ends[last]) - PAD + 1
            cursor.at += used
            state.row_bytes, self.used = used / count, True
        return count

    def _check(self, window: Window, needs: Needs) -> None:
        table, members = window.table, self.reader.members
        if not all(self._holds(table, *each) for each in needs.checks if each[0].owner == PROBLEM):
            raise Unclean
        for check, fixed in needs.checks:
            if check.owner != PROBLEM and members[check.owner]:
                members[check.owner] = self._holds(table, check, fixed)
        for field in needs.fields:
            for owner, rule in self.plan.narrower[field]:
                members[owner] = members[owner] and all_fit(rule, table.columns[field])

    def _holds(self, table: Table, check: Check, fixed_range: bool) -> bool:
        column, frame = table.columns[check.field], self.reader.frame
        if not (fixed_range and isinstance(column, np.ndarray) and len(column)):
            return bool(holds(table, check.test, check.scope).all())
        for frame.values[check.field] in (int(column.min()), int(column.max())):
            if check.evaluate(frame) is False:
                return False
        return True

    def _keep(self, window: Window, needs: Needs, base: int) -> None:
        reader, table = self.reader, window.table
        for field in needs.fields:
            if reader.kept[field] and reader.whole:
                places = window.scan.starts[window.tokens[field]] + base
                if self.into_lists:
                    reader.frame.columns[field] += list_of(table.columns[field])
                    reader.places[field] += places.tolist()
                else:
                    self.kept.add(field, table.columns[field], places)
        for tokens in window.closing_tokens if all(reader.kept) else ():
            reader.loose_tokens += (window.scan.starts[tokens] + base).tolist()
        for scope in needs.scopes:
            if scope != needs.scopes[0] and scope in reader.sized:
                if self.into_lists:
                    offsets = offsets_of(table.counts[scope])[1:] + reader.totals[scope]
                    reader.frame.offsets[scope] += offsets.tolist()
                else:
                    self.kept.add_sizes(scope, table.counts[scope])
            reader.totals[scope] += table.rows(scope)

    def _settle(self, scope: int) -> None:
        """Between two rounds of a block that stands right in the file."""
        reader = self.reader
        if scope not in self.stretches:
            may = scope in reader.sized - reader.held_scopes and not self.into_lists
            uses = uses_by_stretch(self.plan, scope) if may else None
            self.stretches[scope] = Stretches(self.kept, scope, uses, self.settled) if uses else None
        if (own := self.stretches[scope]) and reader.whole and reader.cursor.offset - own.offset > 2 * WINDOW:
            own.settle()
            self.used = True

    def columns(self) -> FastColumns | None:
        """All that was kept; None if the plain reader's lists are the better form."""
        fmt = self.format
        if not self.used or fmt.given:
            return None
        scopes = {scope.id for scope in fmt.scopes}
        for own in self.stretches.values():
            if own and own.done:
                own.settle()
                scopes -= own.uses.scopes
        counting = [repeat for repeat in fmt.counting() if repeat.scope in scopes]
        return FastColumns(*self.kept.table(scopes), counting, self.settled)
