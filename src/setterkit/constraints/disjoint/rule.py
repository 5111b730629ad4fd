"""`disjoint(l, r)`: no two of the closed ranges share a point. They may come in any order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Aggregate, Expr
from setterkit.model.rewrite import op
from setterkit.model.words import shown

if TYPE_CHECKING:
    from setterkit.columns.vector import Mask, Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


def _text(item: tuple[Any, Any]) -> str:
    return "..".join(map(shown, item))


@dataclass(frozen=True)
class Disjoint(ColumnRule):
    name = "disjoint"
    noun = "ranges"
    width = 2
    ordinal = False
    of_ranges = True

    def fault(self, items: Sequence[Any], count: int) -> Breach | None:
        for at, (first, last) in enumerate(items):
            if last < first:
                return Breach(at, f"{_text(items[at])} ends before it starts")
        order = sorted(range(len(items)), key=lambda at: items[at][0])
        for one, other in zip(order, order[1:]):  # noqa: B905, RUF007
            if items[other][0] <= items[one][1]:
                earlier, later = sorted((one, other))
                return Breach(later, f"{_text(items[later])} meets {_text(items[earlier])} on", earlier)
        return None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Mask:
        from setterkit.columns.groups import Groups
        from setterkit.columns.vector import aligned

        (firsts, lasts), groups = aligned(*columns)[0], Groups(counts)
        # Ranges that do not meet have their ends in the order of their starts, so each is sorted alone.
        bad = groups.any(lasts < firsts)
        meets = groups.position > 0
        meets[1:] &= groups.sorted(firsts)[1:] <= groups.sorted(lasts)[:-1]
        return ~(bad | groups.any(meets))

    def consequences(self, test: Aggregate, scope: int) -> Iterator[tuple[int, Expr]]:
        yield from ((part.scope, op("<=", *part.args)) for part in test.parts)

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> list[Expr]:
        return [op("<=", op("*", rows, sizes[1]), sizes[0])]

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.disjoint.build import laid_apart

        return laid_apart(room, *columns)
