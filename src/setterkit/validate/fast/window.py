"""The rounds of a repeat, or the elements of an array, that one window of text holds, read as columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.columns.lines import Lines
from setterkit.columns.scan import Scan, Tokens
from setterkit.model.format import Array, Choice, Line, Node, Repeat, Until
from setterkit.model.table import Indices, Table, between, spans
from setterkit.validate.checks import CheckPlan
from setterkit.validate.fast.chase import Chase, counts_of, fixed_lines
from setterkit.validate.fast.rules import all_fit, parse_column, read_each

_SPACE, _NEWLINE = ord(" "), ord("\n")


class Unclean(Exception):
    """Something in the window is not as the format has it."""


class Window:
    """`table` comes with the current row of each scope around the block, and an output's given values."""

    def __init__(self, plan: CheckPlan, scan: Scan, table: Table) -> None:
        self.plan, self.scan, self.table, self.format = plan, scan, table, table.format
        self.tokens: dict[int, Tokens] = {}  # of each field read: where its values start
        self.closing_tokens: list[Indices] = []

    def read(self, field: int, tokens: Tokens, last: Tokens | None = None, alone: bool = False) -> None:
        """Each value runs to the end of its token, or of the one in `last`."""
        rule, starts = self.format.fields[field].rule, self.scan.starts[tokens]
        if rule.textual or not rule.usual:
            ends = self.scan.ends[tokens if last is None else last]
            filled = (alone and field in self.plan.may_be_empty) or (starts < ends).all()
            column: Any = self.scan.strings(starts, ends) if filled else None
            column = column if rule.usual or column is None else read_each(rule, column)
        else:
            column = parse_column(self.scan, rule, tokens)
        self.put(field, column, tokens)

    def put(self, field: int, column: Any, tokens: Tokens) -> None:
        if column is None or not all_fit(self.format.fields[field].rule, column):
            raise Unclean
        self.table.columns[field], self.tokens[field] = column, tokens

    def elements(self, array: Array, most: int) -> tuple[int, int]:
        """Reads up to `most` elements; returns how many, and the number of the last token."""
        width, endings = len(array.fields), self.scan.endings
        odd = endings != _SPACE
        tokens = int(odd.argmax()) + int(endings[odd.argmax()] == _NEWLINE) if odd.any() else len(endings)
        return self.in_turn(array.scope, array.fields, min(most, tokens // width))

    def start(self, scope: int, count: int) -> None:
        self.table.counts[scope] = np.array([count])
        for field in self.format.fields:
            if field.role == "given" and field.scope == scope:
                given: Any = self.table.columns[field.id]
                if len(given) < count:
                    raise Unclean
                self.table.columns[field.id] = between(given, 0, count)

    def in_turn(self, scope: int, fields: tuple[Any, ...], count: int) -> tuple[int, int]:
        self.start(scope, count)
        width = len(fields)
        together = None  # one pass over all the tokens is quicker than one for each field
        if count and all(self.format.fields[field].rule.plain_integer for field in fields):
            together = self.scan.integers(slice(count * width))
        for at, field in enumerate(fields if count else ()):
            tokens = slice(at, count * width, width)
            if together is None or together.dtype == object:
                self.read(field, tokens)
            else:
                self.put(field, np.ascontiguousarray(together[tokens]), tokens)
        return count, count * width - 1

    def rounds(self, repeat: Repeat, counting: set[int], most: int) -> tuple[int, int]:
        """Reads up to `most` rounds; returns how many, and the number of the last token."""
        sentinel = repeat.count.sentinel if isinstance(repeat.count, Until) else None
        lines = [node.parts for node in repeat.body if isinstance(node, Line) and self.is_regular(node)]
        if len(lines) == len(repeat.body):
            endings = b"".join(b" " * (len(parts) - 1) + b"\n" for parts in lines)
            count = min(most, len(self.scan.endings) // len(endings))
            if sentinel:
                firsts = np.arange(count) * len(endings)
                count = self.before_closing(sentinel, firsts, firsts + len(lines[0]) - 1)
            if self.scan.endings.tobytes().startswith(endings * count):
                return self.in_turn(repeat.scope, sum(lines, ()), count)
        self.lines = Lines(self.scan)
        if not len(self.lines):
            return 0, -1
        self.chase = Chase(self.lines, self.table, repeat, counting)
        size = fixed_lines(repeat.body)
        bounds = (
            np.arange(0, min(len(self.lines) // size, most) * size + 1, size)
            if size
            else self.chase.starts(most)
        )
        if sentinel:
            firsts, lasts = (
                side.take(bounds[:-1], mode="clip") for side in (self.lines.first, self.lines.last)
            )
            bounds = bounds[: self.before_closing(sentinel, firsts, lasts) + 1]
        if not bounds[-1]:
            return 0, -1
        self.start(repeat.scope, len(bounds) - 1)
        self.confirm(repeat, bounds[:-1], bounds[1:])
        return len(bounds) - 1, int(self.lines.last[bounds[-1] - 1])

    def before_closing(self, sentinel: str, firsts: Indices, lasts: Indices) -> int:
        """How many lines, given by their first and last tokens, come before a closing one."""
        closing = self.scan.spell(self.scan.starts.take(firsts), self.scan.ends.take(lasts), (sentinel,))
        return int(closing.argmax()) if closing.any() else len(closing)

    def is_regular(self, line: Line) -> bool:
        """Whether it has a token for each part."""
        return bool(line.parts) and all(
            isinstance(part, int) and part not in self.plan.may_be_empty and not self.is_spaced(part)
            for part in line.parts
        )

    def is_spaced(self, field: int) -> bool:
        return self.format.fields[field].rule.spaced

    def confirm(self, repeat: Repeat, starts: Indices, ends: Indices) -> None:
        """Reads the rounds that start at these lines."""
        if not np.array_equal(self.body(repeat.body, repeat.scope, starts), ends):
            raise Unclean
        if isinstance(repeat.count, Until) and len(starts):
            # The plain reader looks past blank lines and spaces for the end, so it must judge those.
            first = repeat.body[0]
            parts = first.parts if isinstance(first, Line) else ()
            doubtful = (starts == ends) | self.lines.start_with(starts, ("",))
            if parts and all(part in self.plan.may_be_empty for part in parts):
                doubtful &= ~self.lines.equal("").take(starts)
            if repeat.count.sentinel and any(map(self.is_spaced, self.tokens)):
                closing = repeat.count.sentinel.split()
                doubtful |= self.lines.start_with(starts, closing[:1])
            if doubtful.any():
                raise Unclean

    def body(self, nodes: tuple[Node, ...], scope: int, lines: Indices) -> Indices:
        """Reads the nodes from each of these lines on; returns the lines after them."""
        for node in nodes:
            if isinstance(node, Line):
                self.line(node, scope, lines)
                lines = lines + 1
            elif isinstance(node, Choice):
                lines = self.choice(node, lines)
            else:
                lines = self.repeat(node, scope, lines)
        return lines

    def repeat(self, repeat: Repeat, scope: int, lines: Indices) -> Indices:
        total, until = len(self.lines), repeat.count
        if isinstance(until, Until):
            counts, after = (found.take(lines) for found in self.chase.closing(repeat, until.sentinel or ""))
            fewest = counts_of(self.table, until.fewest, scope, total)
            most = counts_of(self.table, until.most, scope, total, missing=-1)
            if ((counts < fewest) | (counts > most)).any():
                raise Unclean
        else:
            counts = counts_of(self.table, until, scope, total)
            after = self.chase.hop(repeat, lines, counts)
        if counts.sum() > total or after.max(initial=0) > total:
            raise Unclean
        if isinstance(until, Until):
            first, end = self.line_tokens(after - 1)
            self.closing_tokens.append(spans(first, end - first))
        self.table.counts[repeat.scope] = counts
        if size := fixed_lines(repeat.body):
            starts = spans(lines, counts * size)[::size]
            self.confirm(repeat, starts, starts + size)
        else:
            starts = self.chase.hop(repeat, np.repeat(lines, counts), self.table.positions(repeat.scope))
            self.confirm(repeat, starts, self.chase.jump(repeat, 0).take(starts))
        return after

    def line_tokens(self, lines: Indices) -> tuple[Any, Any]:
        if lines.max(initial=-1) >= len(self.lines):
            raise Unclean
        return self.lines.first.take(lines), self.lines.last.take(lines) + 1

    def line(self, line: Line, scope: int, lines: Indices) -> None:
        at, end = self.line_tokens(lines)
        if not any(isinstance(part, int) for part in line.parts):  # an empty line has one empty token
            end = end - ((end - at == 1) & (self.scan.starts.take(at) == self.scan.ends.take(at)))
        for part in line.parts:
            if isinstance(part, int):
                if (at >= end).any():
                    raise Unclean
                spaced = self.is_spaced(part)
                self.read(part, at, end - 1 if spaced else None, len(line.parts) == 1)
                at = end if spaced else at + 1
                continue
            width, count = len(part.fields), part.count
            counts = (
                (end - at) // width
                if isinstance(count, Until)
                else counts_of(self.table, count, scope, len(self.scan.ends))
            )
            if (at + counts * width > end).any():
                raise Unclean
            self.table.counts[part.scope], tokens = counts, spans(at, counts * width)
            for number, field in enumerate(part.fields):
                self.read(field, tokens[number::width])
            at = at + counts * width
        if (at != end).any():
            raise Unclean

    def choice(self, choice: Choice, lines: Indices) -> Indices:
        after = np.full(len(lines), -1)
        for entry in choice.entries:
            chosen = self.lines.start_with(lines, entry.keys)
            self.table.counts[entry.scope], rows = chosen.astype(np.int64), np.flatnonzero(chosen)
            after[rows] = self.body(entry.body, entry.scope, lines.take(rows))
        if after.min(initial=0) < 0:
            raise Unclean
        return after
