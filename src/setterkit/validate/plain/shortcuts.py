"""Two common stretches that the standard library can take at once, where NumPy is not worth its start."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import Any

from setterkit.model.format import Array, Line, Repeat
from setterkit.model.kind import Kind, Sort
from setterkit.validate.checks import PROBLEM, is_fixed_range
from setterkit.validate.plain.reader import PlainReader

_INTEGERS = re.compile(rb"(?: (?:0|-?[1-9][0-9]{0,99}))+")
_STRETCH = 1 << 18  # bytes


def _has_only_bounds(rule: Kind) -> bool:
    return (
        rule.usual
        and rule.chars.isascii()
        and not (rule.choices or rule.words or rule.automaton or rule.spaced)
    )


class Shortcuts:
    """Each takes what it is offered only if that is clean, and returns how many rows it took."""

    def __init__(self, reader: PlainReader) -> None:
        self.reader = reader
        self.fields: dict[int, int | None] = {}  # for each block: its one field, if that suits

    def _field(self, scope: int, parts: tuple[Any, ...], sort: Sort) -> int | None:
        if scope not in self.fields:
            plan, field = self.reader.plan, parts[0] if len(parts) == 1 else None
            self.fields[scope] = None
            if isinstance(field, int) and not self.reader.given[scope]:
                rules = [plan.format.fields[field].rule, *(rule for _, rule in plan.narrower[field])]
                plain = all(rule.sort == sort and _has_only_bounds(rule) for rule in rules)
                if plain and all(is_fixed_range(plan.format, check, [scope]) for check in plan.inline[field]):
                    self.fields[scope] = field
        return self.fields[scope]

    def integers(self, array: Array, count: int) -> int:
        """The rest of a line of integers."""
        cursor, field = self.reader.cursor, self._field(array.scope, array.fields, "integer")
        match = field is not None and _INTEGERS.match(cursor.buffer, cursor.at, cursor.at + 102 * count)
        if field is None or not match or cursor.buffer[match.end() : match.end() + 1] != b"\n":
            return 0
        tokens = match[0].split()
        values = list(map(int, tokens))
        if len(tokens) != count or not self._within_bounds(field, min(values), max(values)):
            return 0
        self._take(field, tokens, values, cursor.offset + 1)
        cursor.at = match.end()
        return count

    def grid(self, repeat: Repeat, most: int) -> int:
        """Lines that are one string each."""
        reader, cursor, line = self.reader, self.reader.cursor, repeat.body[0]
        parts = line.parts if isinstance(line, Line) and len(repeat.body) == 1 else ()
        if (field := self._field(repeat.scope, parts, "text")) is None:
            return 0
        cursor.fill(_STRETCH)
        rows = cursor.buffer[cursor.at : cursor.at + _STRETCH].split(b"\n", most)[:-1]
        text = b"".join(rows)
        if not (rows and all(rows) and _is_made_of(text, reader.format.fields[field].rule)) or (
            not self._within_bounds(field, *(pick(rows, key=len).decode() for pick in (min, max)))
        ):
            self.fields[repeat.scope] = None  # or each row up to the fault would scan the stretch again
            return 0
        for owner, rule in reader.plan.narrower[field]:
            reader.members[owner] = reader.members[owner] and _is_made_of(text, rule)
        self._take(field, rows, map(bytes.decode, rows), cursor.offset)
        cursor.at += len(text) + len(rows)
        return len(rows)

    def _within_bounds(self, field: int, *extremes: Any) -> bool:
        reader, failed = self.reader, set()
        for reader.frame.values[field] in extremes:
            failed |= {c.owner for c in reader.plan.inline[field] if c.evaluate(reader.frame) is False}
        for owner in () if PROBLEM in failed else failed:
            reader.members[owner] = False
        return PROBLEM not in failed

    def _take(self, field: int, tokens: list[bytes], values: Any, offset: int) -> None:
        reader = self.reader
        if reader.kept[field]:
            reader.frame.columns[field] += values
            reader.places[field] += accumulate((len(token) + 1 for token in tokens[:-1]), initial=offset)
        reader.totals[reader.format.fields[field].scope] += len(tokens)


def _is_made_of(text: bytes, rule: Kind) -> bool:
    return not text.translate(None, rule.chars.encode())
