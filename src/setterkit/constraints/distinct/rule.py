"""`distinct(a)`, and `distinct(x, y)` of rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import combinations, permutations
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import ONE, any_of, op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Mask, Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class Distinct(ColumnRule):
    name = "distinct"
    width = None
    apart = only_apart = True

    def of_string(self, text: Expr) -> Expr:
        return op("==", op("count_distinct", text), op("len", text))

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        seen: dict[Any, int] = {}
        for at, item in enumerate(items):
            if seen.setdefault(item, at) != at:
                return Breach(at, f"{shown(item)} is repeated; it first stands on", seen[item])
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Mask:
        from setterkit.columns.aggregates import distinct_counts

        return distinct_counts([column.values for column in columns], counts) == counts  # type: ignore[no-any-return]

    def telling_rows(self, columns: Sequence[Vector]) -> Iterable[int]:
        from setterkit.columns.aggregates import first_repeat, row_keys
        from setterkit.model.table import ints

        return first_repeat(row_keys([c.values for c in columns], ints([len(columns[0].values)]))) or ()

    def consequences(self, test: Aggregate, scope: int) -> Iterator[tuple[int, Expr]]:
        """A few single values differ in pairs."""
        if len(test.parts) < 9 and all(part.scope == scope for part in test.parts):
            for one, other in combinations(test.parts, 2):
                yield scope, any_of(map(partial(op, "!="), one.args, other.args))

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> list[Expr]:
        return [op("<=", rows, reduce(partial(op, "*"), sizes, ONE))]

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.distinct.build import distinct_tuples, distinct_values

        return distinct_tuples(room, columns) if len(columns) > 1 else [distinct_values(room, columns[0])]

    def enumerated(self, values: range, count: int) -> Iterator[Sequence[int]]:
        return permutations(values, count)
