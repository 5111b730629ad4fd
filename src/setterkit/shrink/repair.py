"""Brings an edited table back within its rules, changing as little as it can.

One pass in reading order fits each series to its length and each column to its kind, since a bound only
uses what was read before it. Then each broken rule on many values is mended, and the pass runs again.
It is a best effort: the validator has the last word.

The shrinker repairs without a random source, and then nothing is ever added: a row that cannot be mended
is dropped. The search has one, so rows are added, and values that clash are drawn again.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.convert import frame_of
from setterkit.columns.counters import by_rounds, fill_counters
from setterkit.columns.evaluate import bound_of, holds
from setterkit.columns.groups import Groups, Mask, clip, highest
from setterkit.model.axes import Series
from setterkit.model.by_rows import by_rows
from setterkit.model.expr import Expr, fields_in
from setterkit.model.format import Choice, Format
from setterkit.model.scalar import Frame, compile_expr
from setterkit.model.structure import Structure
from setterkit.model.table import BLANK, FEW, Indices, Table, select_rows
from setterkit.shrink.columns import lengths_of, select
from setterkit.shrink.cut import remove_rows
from setterkit.shrink.numbers import redraw_numbers, repair_numbers
from setterkit.shrink.repair_rules import repair_condition, repair_graph
from setterkit.shrink.strings import repair_texts

_ROUNDS = 24
_FEW = 6  # up to this many rounds that break a counter's rule go one by one: the first may explain the rest
_NEW_SIZE = 4  # how far above its least a size in a new row may be


class Unmendable(Exception):
    pass


def _plain_test(fmt: Format, test: Expr, scope: int) -> Callable[[Frame], bool]:
    """Whether it holds in every row. On the search's small inputs this is several times as quick as NumPy."""
    value, path, fields = compile_expr(fmt, test), fmt.path(scope), fields_in(test)
    return lambda frame: all(value(frame) != 0 for _ in frame.visit(path, fields))


class Repairer:
    def __init__(self, structure: Structure, rng: Source | None = None, room: int = 0) -> None:
        """No series grows past `room` rows or characters in all."""
        self.structure, self.rng, self.room = structure, rng, room
        self.format = fmt = structure.format
        self.counting = fmt.counting()
        self.tests = [each[::-1] for rule in fmt.conditions for each in by_rows(fmt, rule.scope, rule.test)]
        self.plain_tests = [_plain_test(fmt, test, scope) for test, scope in self.tests]
        # What opens before each field is read: series and choices, the outermost first.
        self.openings: dict[int, list[Series | Choice]] = {}
        blocks: list[tuple[int | None, Series | Choice]] = [(s.scope, s) for s in structure.series]
        blocks += [(node.entries[0].scope, node) for _, node in fmt.nodes() if isinstance(node, Choice)]
        for scope, block in sorted(blocks, key=lambda pair: pair[0] or len(fmt.scopes)):
            own = block.field if isinstance(block, Series) else None
            first = next(f.id for f in fmt.fields if f.id == own or scope in fmt.path(f.scope))
            self.openings.setdefault(first, []).append(block)

    def repaired(self, table: Table, blank: Mapping[int, Indices] | None = None) -> Table | None:
        """`blank` has the rows of each scope that were added as `BLANK`."""
        try:
            for _ in range(_ROUNDS):
                for repeat in self.counting:
                    table = Table(table.format, table.counts, dict(table.columns))
                    by_rounds(table, repeat) if table.rows(repeat.scope) < FEW else fill_counters(
                        table, [repeat]
                    )
                (mended, stuck), blank = self._pass(table, dict(blank or {})), None
                if mended is not table and (stuck or self.counting):
                    table = mended
                elif (table := self._without(mended, *stuck) if stuck else self._ruled(mended)) is mended:
                    return table
        except Unmendable:
            pass
        return None

    def _pass(self, table: Table, blank: dict[int, Indices]) -> tuple[Table, tuple[int, Mask] | None]:
        """Also gives the first scope with rows in which some field can have no value, and those rows."""
        stuck = None
        for field in self.format.fields:
            for block in self.openings.get(field.id, ()):
                table = (
                    self._fit(table, block, blank)
                    if isinstance(block, Series)
                    else self._choose(table, block, blank)
                )
            if not field.is_token:
                continue
            if not field.rule.numeric:
                table = repair_texts(table, field.id, self.rng)
                continue
            if self.rng and field.scope in blank:
                reach = _NEW_SIZE * (field.id in self.structure.counts)
                rows = blank[field.scope]
                rows = rows[rows < table.rows(field.scope)]  # the rows around them may have been cut
                table = redraw_numbers(table, field.id, rows, self.rng, reach, anew=True)
            table, bad = repair_numbers(table, field.id)
            stuck = stuck or (None if bad is None else (field.scope, bad))
        return table, stuck

    def _fit(self, table: Table, series: Series, blank: dict[int, Indices]) -> Table:
        """Cuts at the end; or adds there, either copies or blanks."""
        old, most = lengths_of(table, series), bound_of(table, series.most, series.owner)
        fewest = most if series.fixed else bound_of(table, series.fewest, series.owner, up=True)
        short = np.count_nonzero(old < fewest)
        if not short and not np.count_nonzero(old > most):
            return table
        lengths = clip(old, fewest, most)
        if lengths.min() < 0 or (
            short and (not self.rng or max(highest(lengths), lengths.sum()) > self.room)
        ):
            raise Unmendable
        before, after = Groups(old), Groups(lengths.astype(np.int64))
        places = after.position + after.each(before.offsets[:-1])
        if self.rng and short:
            had = old[after.owner]
            copies = before.offsets[after.owner] + self.rng.integers(0, np.maximum(had - 1, 0), after.size)
            copying = (had > 0) & self.rng.chance(0.4)
            places = np.where(after.position < had, places, np.where(copying, copies, BLANK))
        if series.scope is not None and (short or series.scope in blank):
            blank[series.scope] = np.flatnonzero(np.isin(places, [BLANK, *blank.get(series.scope, ())]))
        return select(table, series, places, after.counts)

    def _choose(self, table: Table, choice: Choice, blank: dict[int, Indices]) -> Table:
        """Gives each blank row one of the entries."""
        if not self.rng or (chosen := np.sum([table.counts[e.scope] for e in choice.entries], axis=0)).all():
            return table
        picks = np.where(chosen, -1, self.rng.integers(0, len(choice.entries) - 1, len(chosen)))
        for number, entry in enumerate(choice.entries):
            old = table.counts[entry.scope]
            counts = old + (picks == number)
            rows = np.where(old, np.cumsum(old) - 1, BLANK)[counts > 0]
            table = select_rows(table, entry.scope, rows, counts)
            blank[entry.scope] = np.flatnonzero(rows == BLANK)
        return table

    def _ruled(self, table: Table) -> Table:
        """Mends the first rule on many values that is broken. Gives the same table if none is."""
        small = self.tests and not any(repeat.sets for repeat in self.counting)
        small = small and sum(map(len, table.columns.values())) < 2 * FEW
        frame = frame_of(table) if small else None
        for (test, scope), plainly_holds in zip(self.tests, self.plain_tests, strict=True):
            if not (frame and plainly_holds(frame)) and not (good := holds(table, test, scope)).all():
                mended = repair_condition(self.structure, table, test, scope, ~good, self.rng)
                return mended or self._without(table, scope, ~good)
        for graph in self.format.graphs if self.rng else ():
            assert self.rng
            if (mended := repair_graph(table, graph, self.rng)) is not table:
                if mended is None:
                    raise Unmendable
                return mended
        return table

    def _without(self, table: Table, scope: int, bad: Mask) -> Table:
        if self.counting and bad.sum() <= _FEW:
            bad = np.arange(len(bad)) == np.argmax(bad)
        smaller = remove_rows(self.structure, table, {scope: bad})
        if smaller.rows(scope) >= table.rows(scope):
            raise Unmendable
        return smaller
