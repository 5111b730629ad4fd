"""An integer that is limited by its number of digits. It is held as a string, which costs no conversion."""

from __future__ import annotations

from typing import Any

from setterkit.kinds.numerals import INTEGER, diagnose_number
from setterkit.model.expr import Const
from setterkit.model.kind import Flaw, Keys, Kind, Say
from setterkit.model.scalar import digits_of


class LongInteger(Kind):
    sort, noun, usual = "long integer", "a long integer", True
    keys = ("digits", "signed")

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        signed = "signed" in entry  # its value then narrows this
        return cls(Const(1), chars="0123456789", signed=signed) if signed or "digits" in entry else None

    def restated(self, entry: Keys) -> Keys:
        return {"length" if key == "digits" else key: value for key, value in entry.items()}

    def describe(self, say: Say) -> str:
        return f"{'an' if self.signed else 'a non-negative'} integer of {say(self.low, self.high)} digits"

    def read(self, text: str) -> str | None:
        return text if INTEGER.fullmatch(text) else None

    def convert(self, value: Any) -> str:
        return digits_of(value) if isinstance(value, int) else str.__str__(value)

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        return diagnose_number(self, text, "an integer")

    def misfit(self, value: str) -> Flaw | None:
        if value.startswith("-") and not self.signed:
            return Flaw("range", 0, "expected a number that is not negative")
        return None
