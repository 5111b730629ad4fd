"""A rule on a column, said of the characters of one string: `palindrome(s)`, `max_count(s)`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Expr

if TYPE_CHECKING:
    from setterkit.columns.vector import Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


def _inside(found: Breach | None) -> Breach | None:
    return found and Breach(0, found.message, inside=found.at or 0)


@dataclass(frozen=True)
class Letters(ColumnRule):
    """Each group is one string. The inner rule sees code points, or places in a room's alphabet."""

    inner: ColumnRule
    textual = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.inner.name

    @property
    def measure(self) -> bool:  # type: ignore[override]
        return self.inner.measure

    def fault(self, items: Sequence[str], count: int) -> Breach | None:
        text = "".join(items)
        return _inside(self.inner.fault(text, len(text)))

    def value(self, items: Sequence[str]) -> Any:
        return self.inner.value("".join(items))

    def peak(self, items: Sequence[str]) -> Breach | None:
        return _inside(self.inner.peak("".join(items)))

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.columns.vector import Vector
        from setterkit.model.table import Strings

        texts = columns[0].values
        if not isinstance(texts, Strings) or len(texts) != len(counts):
            return None
        return self.inner.fast_holds([Vector(texts.codes)], texts.lengths)

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterable[Expr]:
        return self.inner.capacity(rows, sizes, span)

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterable[Expr]:
        return self.inner.extent(rows, sizes, least, most)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        return self.inner.arranged(replace(room, groups=room.strings or room.groups), columns)
