"""An integer of any size."""

from __future__ import annotations

import operator
from typing import Any

from setterkit.kinds.numerals import INTEGER, LONGEST_NUMBER, bounds_text, diagnose_number
from setterkit.model.kind import Flaw, Keys, Kind, Say
from setterkit.model.scalar import digits_of, int_of


class Integer(Kind):
    sort, noun, usual = "integer", "an integer", True
    keys = ("range", "multiple_of", "not", "one_of")

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        return cls()

    def describe(self, say: Say) -> str:
        listed = f"one of {', '.join(map(str, self.choices))}"
        words = [listed if self.choices else f"an integer{bounds_text(self, say)}"]
        if self.multiple_of is not None:
            words.append(f"a multiple of {say(self.multiple_of, self.multiple_of)}")
        return ", ".join([*words, *(f"not {say(value, value)}" for value in self.excluded)])

    def read(self, text: str) -> int | None:
        return int_of(text) if INTEGER.fullmatch(text) and len(text) <= LONGEST_NUMBER else None

    def write(self, value: int) -> str:
        return digits_of(value)

    def convert(self, value: Any) -> int:
        return int(operator.index(value))

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        return diagnose_number(self, text, self.noun)

    def misfit(self, value: int) -> Flaw | None:
        if self.choices and value not in self.choices:
            return Flaw("not-listed", 0, f"expected one of {', '.join(map(str, self.choices[:30]))}")
        return None
