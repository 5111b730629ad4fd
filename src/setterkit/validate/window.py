"""The rounds of a repeat, or the elements of an array, that one window of text holds, read as columns."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.spec.expr import Expr, fields_in
from setterkit.spec.model import Array, Choice, Format, IntRule, Line, Node, Repeat, Until
from setterkit.text.evaluate import equals_word, sparse
from setterkit.text.scan import Scan, Tokens
from setterkit.text.table import Indices, Table, spans
from setterkit.validate.fast_rules import all_fit, parse_column

_SPACE, _NEWLINE = ord(" "), ord("\n")


class Unclean(Exception):
    """Something in the window is not as the format has it."""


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


def counting_fields(fmt: Format, repeat: Repeat) -> set[int] | None:
    """The fields from which a round's number of lines follows; None if a glance at them is not enough."""
    needed: set[int] = set()
    in_sight: set[int] = set()
    for node in repeat.body:
        if isinstance(node, Line):
            ahead = next(
                (at for at, part in enumerate(node.parts) if isinstance(part, Array)), len(node.parts)
            )
            in_sight.update(
                p
                for p in node.parts[:ahead]
                if isinstance(p, int) and isinstance(fmt.fields[p].rule, IntRule)
            )
        elif isinstance(node, Repeat) and not isinstance(node.count, Until) and fixed_lines(node.body):
            needed.update(field for field in fields_in(node.count) if fmt.fields[field].scope == repeat.scope)
        elif fixed_lines((node,)) is None:
            return None
    return needed if needed <= in_sight else None


class Window:
    """`table` comes with the current row of each scope around the block."""

    def __init__(self, scan: Scan, table: Table) -> None:
        self.scan, self.table, self.format = scan, table, table.format
        self.tokens: dict[int, Tokens] = {}  # of each field read

    def read(self, field: int, tokens: Tokens) -> None:
        rule = self.format.fields[field].rule
        column = parse_column(self.scan, rule, tokens)
        if column is None or not all_fit(rule, column):
            raise Unclean
        self.table.columns[field], self.tokens[field] = column, tokens

    def counts(self, expr: Expr, scope: int, most: int) -> Indices:
        """A count in each row; `most + 1` for any greater than `most`."""
        vector = sparse(self.table, expr, scope)
        if vector.missing is not None:
            raise Unclean
        values = (
            vector.values if vector.values.dtype == object else vector.values.astype(np.int64, copy=False)
        )
        return np.broadcast_to(
            np.minimum(np.maximum(values, 0), most + 1).astype(np.int64), (self.table.rows(scope),)
        )

    def elements(self, array: Array, most: int) -> tuple[int, int]:
        """Reads up to `most` elements; returns how many, and the number of the last token."""
        width, endings = len(array.fields), self.scan.endings
        odd = endings != _SPACE
        tokens = int(odd.argmax()) + int(endings[odd.argmax()] == _NEWLINE) if odd.any() else len(endings)
        count = min(most, tokens // width)
        self.table.counts[array.scope] = np.array([count])
        for at, field in enumerate(array.fields if count else ()):
            self.read(field, slice(at, count * width, width))
        return count, count * width - 1

    def rounds(self, repeat: Repeat, counting: set[int], most: int) -> tuple[int, int]:
        """Reads up to `most` rounds; returns how many, and the number of the last token."""
        scan = self.scan
        self.last = np.flatnonzero(scan.endings != _SPACE)  # of each line, its last token
        if len(odd := np.flatnonzero(scan.endings.take(self.last) != _NEWLINE)):
            self.last = self.last[: odd[0]]
        lines = len(self.last)
        if not lines:
            return 0, -1
        self.first = np.concatenate(([0], self.last[:-1] + 1))
        size = fixed_lines(repeat.body)
        bounds = (
            np.arange(0, min(lines // size, most) * size + 1, size)
            if size
            else self.chase(repeat, counting, most)
        )
        self.table.counts[repeat.scope] = np.array([len(bounds) - 1])
        if len(bounds) > 1 and not np.array_equal(
            self.body(repeat.body, repeat.scope, bounds[:-1]), bounds[1:]
        ):
            raise Unclean
        return len(bounds) - 1, int(self.last[bounds[-1] - 1])

    def chase(self, repeat: Repeat, counting: set[int], most: int) -> Indices:
        """The lines at which rounds start, and where the last ends.

        Works out for every line where a round would end if it started there, and then follows that
        chain. It is only a guess, which reading the rounds confirms.
        """
        lines = len(self.last)
        self.table.counts[repeat.scope] = np.array([lines])
        ends = np.arange(lines)
        for node in repeat.body:
            for at, part in enumerate(node.parts) if isinstance(node, Line) else ():
                if isinstance(part, int) and part in counting:
                    self.table.columns[part] = self.guess(self.first.take(ends, mode="clip") + at)
            if isinstance(node, Repeat) and not isinstance(node.count, Until):
                ends = ends + self.counts(node.count, repeat.scope, lines) * (fixed_lines(node.body) or 0)
            else:
                ends = ends + (fixed_lines((node,)) or 0)
        following, bounds, at = ends.data, [0], 0
        for _ in range(min(most, lines)):
            if at >= lines or (at := following[at]) > lines:
                break
            bounds.append(at)
        return np.array(bounds)

    def guess(self, tokens: Indices) -> Indices:
        """The tokens as small integers, with nonsense where they are not."""
        ends = self.scan.ends.take(tokens, mode="clip")
        lengths = ends - self.scan.starts.take(tokens, mode="clip")
        values = np.zeros(len(tokens), dtype=np.int64)
        for k in range(min(int(lengths.max()), 7)):
            values += ((self.scan.bytes.take(ends - (k + 1)) & 15) * (lengths > k)).astype(np.int64) * 10**k
        return values

    def body(self, nodes: tuple[Node, ...], scope: int, lines: Indices) -> Indices:
        """Reads the nodes from each of these lines on; returns the lines after them."""
        total = len(self.last)
        for node in nodes:
            if isinstance(node, Line):
                self.line(node, scope, lines)
                lines = lines + 1
            elif isinstance(node, Choice):
                self.choice(node, lines)
                lines = lines + (fixed_lines((node,)) or 0)
            else:
                assert not isinstance(node.count, Until)
                counts, size = self.counts(node.count, scope, total), fixed_lines(node.body) or 0
                if counts.sum() > total:
                    raise Unclean
                self.table.counts[node.scope] = counts
                self.body(node.body, node.scope, spans(lines, counts * size)[::size])
                lines = lines + counts * size
        return lines

    def line_tokens(self, lines: Indices) -> tuple[Any, Any]:
        if len(lines) and lines[-1] >= len(self.last):
            raise Unclean
        return self.first.take(lines, mode="clip"), self.last.take(lines, mode="clip") + 1

    def line(self, line: Line, scope: int, lines: Indices) -> None:
        at, end = self.line_tokens(lines)
        if not any(isinstance(part, int) for part in line.parts):  # an empty line has one empty token
            end = end - ((end - at == 1) & (self.scan.starts.take(at) == self.scan.ends.take(at)))
        for part in line.parts:
            if isinstance(part, int):
                if (at >= end).any():
                    raise Unclean
                self.read(part, at)
                at = at + 1
                continue
            counts, width = self.counts(part.count, scope, len(self.scan.ends)), len(part.fields)
            if (at + counts * width > end).any():
                raise Unclean
            self.table.counts[part.scope], tokens = counts, spans(at, counts * width)
            for number, field in enumerate(part.fields):
                self.read(field, tokens[number::width])
            at = at + counts * width
        if (at != end).any():
            raise Unclean

    def choice(self, choice: Choice, lines: Indices) -> None:
        keys = self.scan.strings(self.line_tokens(lines)[0])
        if keys is None:
            raise Unclean
        found = 0
        for entry in choice.entries:
            chosen = np.logical_or.reduce([equals_word(keys, key) for key in entry.keys])
            self.table.counts[entry.scope] = chosen.astype(np.int64)
            self.body(entry.body, entry.scope, lines.take(np.flatnonzero(chosen)))
            found += int(np.count_nonzero(chosen))
        if found != len(lines):
            raise Unclean
