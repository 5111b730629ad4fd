"""`balanced(s)`, of the brackets `()`, `[]` and `{}`. Other characters may stand anywhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from setterkit.constraints.balanced.pairs import PAIRS
from setterkit.model.constraint import Breach, ColumnRule
from setterkit.model.expr import Expr
from setterkit.model.rewrite import op

if TYPE_CHECKING:
    from setterkit.columns.vector import Mask, Vector
    from setterkit.constraints.room import Room
    from setterkit.model.table import Indices, Ints


@dataclass(frozen=True)
class Balanced(ColumnRule):
    even: bool = False  # the string holds only brackets
    name = "balanced"
    noun = "brackets"
    slowness = 2
    of_letters = textual = True

    def for_letters(self, chars: str) -> ColumnRule:
        if not any(opener in chars and closer in chars for opener, closer in PAIRS.items()):
            raise ValueError("its alphabet has no pair of brackets: (), [] or {}")
        return Balanced(not chars.strip("()[]{}"))

    def fault(self, items: Sequence[str], count: int) -> Breach | None:
        opened = []
        for at, char in enumerate(items):
            if char in PAIRS:
                opened.append(at)
            elif char in ")]}":
                if not opened:
                    return Breach(at, f"this '{char}' closes nothing")
                if PAIRS[items[first := opened.pop()]] != char:
                    return Breach(at, f"this '{char}' closes the '{items[first]}' at place {first + 1}")
        return Breach(opened[-1], f"this '{items[opened[-1]]}' is never closed") if opened else None

    def fast_holds(self, columns: Sequence[Vector], counts: Indices) -> Mask:
        from setterkit.constraints.balanced.fast import are_balanced

        return are_balanced(columns[0].values, counts)

    def capacity(self, rows: Expr, sizes: Sequence[Expr], span: Callable[[Expr], Any]) -> list[Expr]:
        return [op("==", op("%", rows, 2), 0)] * self.even

    def arranged(self, room: Room, columns: list[Ints]) -> list[Ints]:
        from setterkit.constraints.balanced.fast import balance

        return [balance(room, columns[0])]
