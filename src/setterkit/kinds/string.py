"""A string over an alphabet, which may have to match a pattern, or be free text with spaces."""

from __future__ import annotations

from typing import Any

from setterkit.base.characters import describe_char, plain_form
from setterkit.base.visible import visible
from setterkit.kinds.look_alikes import plain_characters
from setterkit.model.expr import Const
from setterkit.model.kind import Flaw, Keys, Kind, Say
from setterkit.model.words import chars_text

# Up to this many letters are symbols, whose case can be mended; more are text, where it is the value.
_SYMBOLS = 8


class String(Kind):
    sort, noun, usual = "text", "a string", True
    keys = ("chars", "length", "pattern", "one_of", "text")

    @classmethod
    def widest(cls, entry: Keys) -> Kind | None:
        return cls(Const(0)) if entry.keys() & {"chars", "pattern", "text", "length"} else None

    def describe(self, say: Say) -> str:
        length = say(self.low, self.high)
        if self.automaton:
            return f"a string of length {length} that matches {self.automaton.pattern}"
        return (
            f"{'text' if self.trimmed else 'a string'} of length {length}, made of {chars_text(self.chars)}"
        )

    def read(self, text: str) -> str | None:
        if len(text) > 100 and text.isascii():
            return None if text.encode().translate(None, self.chars.encode("ascii", "ignore")) else text
        return text if self.alphabet.issuperset(text) else None

    def convert(self, value: Any) -> str:
        return str.__str__(value)  # takes only a string, and makes NumPy's a plain one

    def diagnose(self, text: str) -> tuple[list[Flaw], str | None]:
        allowed, expected = self.alphabet, f"; allowed: {chars_text(self.chars)}"
        flaws, clean = plain_characters(text, allowed, expected)
        symbols = sum(map(str.isalpha, allowed)) <= _SYMBOLS
        odd = set(clean) - allowed
        for char in list(dict.fromkeys(char for char in clean if char in odd))[: 2 * _SYMBOLS]:
            at, other = text.index(char), (plain_form(char) or char).swapcase()
            found = f"found {describe_char(char)}"
            if other in allowed:
                fix = f"replace it with '{other}'" if symbols else None
                flaws.append(Flaw("letter-case", at, f"{found}, in the wrong letter case{expected}", fix))
                clean = clean.replace(char, other) if symbols else clean
            else:
                flaws.append(Flaw("bad-character", at, found + expected))
        return flaws, clean if allowed.issuperset(clean) else None

    def misfit(self, value: str) -> Flaw | None:
        if not self.automaton or (at := self.automaton.mismatch(value)) is None:
            return None
        where = f"at {describe_char(value[at])}" if at < len(value) else "where it ends"
        return Flaw("pattern", at, f"it leaves the pattern {visible(self.automaton.pattern, 80)} {where}")

    def admits(self, value: str) -> bool:
        padded = self.trimmed and value != value.strip(" ")
        return not padded and self.read(value) is not None and self.misfit(value) is None
