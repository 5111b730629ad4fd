"""A small input under edit: its table, seen as Python lists, and what the edits draw on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, TypeVar

from setterkit.columns.groups import at
from setterkit.model.expr import Ref
from setterkit.model.format import ROOT
from setterkit.model.intervals import interval
from setterkit.model.structure import Structure
from setterkit.model.table import Decimals, Indices, Table, ints, offsets_of
from setterkit.shrink.numbers import bounds_of, with_numbers
from setterkit.shrink.repair import Repairer
from setterkit.shrink.strings import with_texts

T = TypeVar("T")
_FAR = 10**30


@dataclass(frozen=True)
class Vocabulary:
    """The constants in the reference's source."""

    numbers: tuple[int, ...] = ()
    words: tuple[str, ...] = ()


class NotApplicable(Exception):
    """The input has nothing for this edit to work on."""


class Knobs:
    """What the search may change. `top` is the scope of the cases, where each input is to hold just one."""

    def __init__(self, structure: Structure, top: int = ROOT) -> None:
        self.structure, self.format, self.top = structure, structure.format, top
        self.fields = fields = self.format.fields
        values = [f for f in fields if f.role == "value" and (top == ROOT or f.scope != ROOT)]
        self.sizes = [f.id for f in values if f.id in structure.counts]
        self.numbers = [f.id for f in values if f.rule.numeric and f.id not in structure.counts]
        self.strings = [f.id for f in values if not f.rule.numeric]
        self.lists = [series for series in structure.series if series.scope not in (None, top)]
        self.axes = [axis for axis in structure.axes if axis.size in self.sizes]
        self.pointers = {field for axis in self.axes for field, _ in axis.pointers}
        self.keys = [field for field in fields if field.role == "key"]
        self.ranges = {field: self._range(field) for field in self.numbers}

    def _range(self, field: int) -> tuple[int, int]:
        (low, high), unit = interval(self.format, Ref(field)), self.fields[field].rule.unit
        return int(-_FAR if low is None else low * unit), int(_FAR if high is None else high * unit)

    def is_single(self, field: int) -> bool:
        """Whether it is read once in the input, or in its one case."""
        return self.fields[field].scope in (ROOT, self.top)


def values_in(table: Table, field: int) -> list[Any]:
    """Strings, or whole numbers of the field's smallest unit."""
    column = table.columns[field]
    return (column.scaled if isinstance(column, Decimals) else column).tolist()


def with_values(table: Table, field: int, values: list[Any]) -> Table:
    numeric = table.format.fields[field].rule.numeric
    return with_numbers(table, field, ints(values)) if numeric else with_texts(table, field, values)


class Sketch:
    """Edits may leave `table` outside its rules; the repair follows the last of them."""

    def __init__(
        self, knobs: Knobs, repairer: Repairer, vocabulary: Vocabulary, table: Table, other: Table
    ) -> None:
        assert repairer.rng
        self.knobs, self.repairer, self.rng, self.vocabulary = knobs, repairer, repairer.rng, vocabulary
        self.table = self.repaired = table
        self.other = other  # another input, to borrow from

    def values(self, field: int, rows: Iterable[int] | None = None) -> list[Any]:
        values = values_in(self.table, field)
        return values if rows is None else [values[row] for row in rows]

    def put(self, field: int, rows: Iterable[int], values: Iterable[Any]) -> None:
        """As far as both go."""
        column = self.values(field)
        for row, value in zip(rows, values, strict=False):
            column[row] = value
        self.table = with_values(self.table, field, column)

    def rows(self, field: int) -> range:
        return range(len(self.table.columns[field]))

    def bounds(self, field: int, row: int) -> tuple[int, int]:
        low, high = (int(at(bound, row)) for bound in bounds_of(self.table, field))
        return low, max(low, high)

    def repair(self, table: Table, blank: dict[int, Indices] | None = None) -> None:
        """For an edit of the shape, which the next edit must find in order."""
        if table is not self.repaired:
            if (mended := self.repairer.repaired(table, blank)) is None:
                raise NotApplicable
            self.table = self.repaired = mended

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

    def cell(self, fields: Sequence[int]) -> tuple[int, int, Any]:
        """A field, one of its rows, and the value there."""
        values = self.values(field := self.pick(fields))
        return field, (row := self.place(len(values))), values[row]

    def column(self, fields: Sequence[int]) -> tuple[int, Sequence[int]]:
        """A field and its rows: all of them, or in a table sometimes one line or one column of it."""
        field = self.pick([field for field in fields if not self.knobs.is_single(field)])
        scope = self.knobs.format.scopes[self.knobs.fields[field].scope]
        rows: Sequence[int] = self.rows(field)
        if scope.parent and scope.kind != "entry" and self.rng.chance(0.7):
            lines = [range(*ends) for ends in pairwise(offsets_of(self.table.counts[scope.id]).tolist())]
            rows = self.pick(lines)
            if len(lines) > 1 and self.rng.chance(0.25):
                place = self.place(len(rows))
                rows = [line[place] for line in lines if place < len(line)]
        self.pick(rows)
        return field, rows

    def some_number(self) -> int:
        return int(self.cell(self.knobs.numbers + self.knobs.sizes)[2])
