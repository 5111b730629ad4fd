"""A rule on a column, said of the characters of a string or a grid: `palindrome(s)`, `symmetric(row)`."""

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


def _inside(found: Breach | None, texts: Sequence[str]) -> Breach | None:
    """A group's strings are all of one length."""
    at, inside = divmod(found.at or 0, len(texts[0])) if found else (0, 0)
    return found and Breach(at, found.message, inside=inside)


@dataclass(frozen=True)
class Letters(ColumnRule):
    """A group's strings are joined. The inner rule sees code points, or places in a room's alphabet."""

    inner: ColumnRule
    textual = True

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.inner.name

    @property
    def measure(self) -> bool:  # type: ignore[override]
        return self.inner.measure

    @property
    def halved(self) -> bool:  # type: ignore[override]
        return self.inner.halved

    @property
    def noun(self) -> str:  # type: ignore[override]
        return self.inner.noun

    @property
    def slowness(self) -> int:  # type: ignore[override]
        return self.inner.slowness

    def fault(self, items: Sequence[str], count: int) -> Breach | None:
        text = "".join(items)
        return _inside(self.inner.fault(text, len(text)), items)

    def value(self, items: Sequence[str]) -> Any:
        return self.inner.value("".join(items))

    def peak(self, items: Sequence[str]) -> Breach | None:
        return _inside(self.inner.peak("".join(items)), items)

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Any:
        from setterkit.columns.aggregates import sums
        from setterkit.columns.vector import Vector
        from setterkit.model.table import Strings

        texts = columns[0].values
        if not isinstance(texts, Strings):
            return None
        return self.inner.fast_holds([Vector(texts.codes)], sums(texts.lengths, counts))

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> Iterable[Expr]:
        return self.inner.capacity(rows, sizes, span)

    def extent(self, rows: Expr, sizes: Sequence[Expr], least: Any, most: Any) -> Iterable[Expr]:
        return self.inner.extent(rows, sizes, least, most)

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.columns.groups import Groups

        assert room.strings is not None
        return self.inner.arranged(
            replace(room, groups=Groups(room.groups.sums(room.strings.counts))), columns
        )
