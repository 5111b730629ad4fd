"""A decimal with a limited number of digits after the point. It is compared exactly."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from setterkit.kinds.numerals import LONGEST_NUMBER, bounds_text, diagnose_number
from setterkit.model.expr import Const
from setterkit.model.kind import Flaw, Keys, Kind, Say
from setterkit.model.scalar import digits_of

MAX_PLACES = 100
# `-0.000` is allowed, since printf writes it for a small negative number.
_DECIMAL = re.compile(r"(?!-0\Z)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")


class DecimalNumber(Kind):
    sort, noun, usual = "decimal", "a decimal number", True
    keys = ("range", "decimals", "not")

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        return cls(max_places=MAX_PLACES) if "decimals" in entry else None

    def describe(self, say: Say) -> str:
        places = say(Const(self.min_places), Const(self.max_places))
        text = f"a decimal{bounds_text(self, say)}, with {places} digits after the point"
        return ", ".join([text, *(f"not {say(value, value)}" for value in self.excluded)])

    def read(self, text: str) -> Decimal | None:
        return Decimal(text) if _DECIMAL.fullmatch(text) and len(text) <= LONGEST_NUMBER else None

    def write(self, value: Decimal) -> str:
        return format(value, "f")

    def convert(self, value: Any) -> Decimal:
        """A `Decimal` or a string keeps its digits; another number is rounded to the rule's."""
        exact = Fraction(value)
        if isinstance(value, (str, Decimal)):
            places = -int(Decimal(value).as_tuple().exponent)
        else:
            exact, places = round(exact, self.max_places), self.max_places
            while places and (exact * 10 ** (places - 1)).denominator == 1:
                places -= 1
        places = max(places, self.min_places)
        return Decimal(f"{digits_of(int(exact * 10**places))}e-{places}")

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        return diagnose_number(self, text, self.noun)

    def misfit(self, value: Any) -> Flaw | None:
        places, fewest, most = -value.as_tuple().exponent, self.min_places, self.max_places
        if fewest <= places <= most:
            return None
        found = f"it has {places} digit{'s' * (places != 1)} after the point"
        return Flaw("decimals", 0, f"{found}; expected {most if fewest == most else f'{fewest}..{most}'}")
