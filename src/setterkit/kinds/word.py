"""One of some listed words. A string that is given a list becomes one, and so is the key of a `one_of`."""

from __future__ import annotations

from typing import Any

from setterkit.base.visible import visible
from setterkit.kinds.look_alikes import plain_characters
from setterkit.kinds.numerals import are_integers
from setterkit.kinds.string import String
from setterkit.model.expr import Const
from setterkit.model.kind import Flaw, Keys, Kind, Say
from setterkit.model.scalar import digits_of


class Word(String):
    usual = True

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        return None if are_integers(entry.get("one_of", ())) else cls(Const(1))

    @classmethod
    def among(cls, words: tuple[str, ...]) -> Word:
        low, high = Const(min(map(len, words))), Const(max(map(len, words)))
        return cls(low, high, chars="".join(dict.fromkeys("".join(words))), words=words)

    def describe(self, say: Say) -> str:
        return f"one of {', '.join(self.words)}"

    def read(self, text: str) -> str | None:
        return text if text in self.words else None

    def convert(self, value: Any) -> str:
        return digits_of(value) if isinstance(value, int) else super().convert(value)

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        expected = f"; expected one of: {', '.join(self.words[:30])}"
        flaws, clean = plain_characters(text, frozenset(self.chars + self.chars.swapcase()), expected)
        if clean in self.words:
            return flaws, clean
        near = [word for word in self.words if word.lower() == clean.lower()]
        if len(near) == 1:
            message = f"found '{visible(clean)}', in the wrong letter case{expected}"
            return [*flaws, Flaw("letter-case", 0, message, f"write {near[0]}")], near[0]
        return [Flaw("not-listed", 0, f"found '{visible(text, 40)}'{expected}")], None

    def admits(self, value: str) -> bool:
        return self.alphabet.issuperset(value) and super().admits(value)
