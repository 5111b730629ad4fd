"""Checks a long block a stretch of rounds at a time and forgets them, where the rules allow it."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

import numpy as np

from setterkit.model.expr import Const, fields_in
from setterkit.model.format import ROOT
from setterkit.validate.checks import MOST_BREACHES, PROBLEM
from setterkit.validate.fast.kept import Kept
from setterkit.validate.fast.running import Running
from setterkit.validate.fast.uses import Uses
from setterkit.validate.fast.whole import FastColumns, Settled
from setterkit.validate.plain.whole import graph_fields


class Stretches:
    """What it finds goes into `settled`, and is reported when the file has been read."""

    def __init__(self, kept: Kept, block: int, uses: Uses, settled: Settled) -> None:
        self.kept, self.reader, self.block, self.uses, self.settled = kept, kept.reader, block, uses, settled
        self.counting = uses.counting
        self.done = 0  # rounds
        self.offset = self.reader.cursor.offset  # where they end

    def settle(self) -> None:
        """Takes the rounds that have been read since the last call; none may be half read."""
        reader, uses, settled = self.reader, self.uses, self.settled
        table, places = self.kept.table({ROOT, *uses.scopes})
        table.counts[self.block] = np.array([reader.totals[self.block] - self.done])
        table.skipped[self.block] = self.done
        columns, faulty = FastColumns(table, places, self.counting), set(reader.faulty)
        for check in uses.checks:
            found = settled.breaches.setdefault(id(check), [])
            if check.owner != PROBLEM:
                members = reader.members
                members[check.owner] = members[check.owner] and not faulty and columns.passes(check)
            elif len(found) < MOST_BREACHES and not faulty & fields_in(check.test):
                found += islice(columns.breaches(check), MOST_BREACHES - len(found))
        for graph in uses.graphs:
            if settled.graphs.setdefault(graph, None) is None and not faulty & graph_fields(graph):
                settled.graphs[graph] = columns.graph_breach(graph)
        for aggregate in uses.running:
            running = settled.running.setdefault(aggregate, Running(aggregate))
            if not faulty & fields_in(aggregate):
                columns.run_on(aggregate, running)
        self.counting = [
            replace(repeat, counters=tuple((f, Const(columns.counters[f])) for f, _ in repeat.counters))
            if repeat.scope == self.block
            else repeat
            for repeat in self.counting
        ]
        self.kept.forget(uses.scopes)
        self.done, self.offset = reader.totals[self.block], reader.cursor.offset
