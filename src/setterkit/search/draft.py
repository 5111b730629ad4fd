"""An input under edit, with what the edits draw on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from setterkit.columns.chance import Source
from setterkit.search.rows import Anatomy, Row

T = TypeVar("T")


@dataclass(frozen=True)
class Vocabulary:
    """The constants in the reference's source."""

    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class NotApplicable(Exception):
    """The input has nothing for this edit to work on."""


@dataclass(frozen=True)
class Draft:
    anatomy: Anatomy
    rng: Source
    vocabulary: Vocabulary
    root: Row
    other: Row  # another input, to borrow from

    def pick(self, items: Sequence[T]) -> T:
        if not items:
            raise NotApplicable
        return self.rng.choice(items)

    def place(self, count: int) -> int:
        """An index, often the first or the last."""
        if count < 1:
            raise NotApplicable
        return self.rng.choice((0, count - 1)) if self.rng.chance(0.3) else self.rng.integer(0, count - 1)

    def span(self, count: int) -> tuple[int, int]:
        """A slice's ends, often those of the whole."""
        first, last = (
            (0, count - 1) if self.rng.chance(0.4) else sorted((self.place(count), self.place(count)))
        )
        return first, last + 1

    def cell(self, fields: Sequence[int]) -> tuple[Row, int]:
        field = self.pick(fields)
        rows = self.anatomy.holders(self.root, field)
        return rows[self.place(len(rows))], field

    def column(self, fields: Sequence[int]) -> tuple[list[Row], int]:
        """A field's rows: all of them, or in a table sometimes one line or one column of it."""
        field = self.pick([field for field in fields if self.anatomy.scope_of(field)])
        scope = self.anatomy.format.scopes[self.anatomy.scope_of(field)]
        rows = self.anatomy.holders(self.root, field)
        if scope.parent and scope.kind != "entry" and self.rng.chance(0.7):
            lines = [row.below.get(scope.id, []) for row in self.anatomy.rows(self.root, scope.parent)]
            rows = self.pick(lines)
            if len(lines) > 1 and self.rng.chance(0.25):
                at = self.place(len(rows))
                rows = [line[at] for line in lines if at < len(line)]
        rows = [row for row in rows if field in row.values and field in row.bounds]
        self.pick(rows)
        return rows, field

    def some_number(self) -> int:
        row, field = self.cell(self.anatomy.numbers + self.anatomy.sizes)
        return int(row.values[field])
