"""A piece of a description, with the words that it rests on.

A claim is *doubted* unless every part of it stands in the statement and can mean only one thing. A doubt
becomes a `# guess`.
"""

from __future__ import annotations

from dataclasses import dataclass

FROM_SAMPLES = "only what the samples show"


@dataclass(frozen=True)
class Quote:
    sentence: int
    text: str = ""


@dataclass(frozen=True)
class Claim:
    text: str
    quotes: tuple[Quote, ...] = ()
    doubts: tuple[str, ...] = ()

    def saying(self, text: str, *others: Claim) -> Claim:
        """Another text, which rests on this claim and on the others."""
        quotes = dict.fromkeys(quote for each in (self, *others) for quote in each.quotes)
        doubts = dict.fromkeys(doubt for each in (self, *others) for doubt in each.doubts)
        return Claim(text, tuple(quotes), tuple(doubts))

    def doubted(self, what: str, when: object = True) -> Claim:
        return self.saying(self.text, Claim("", (), (what,))) if when else self


def quoting(text: str, sentence: int, words: str = "") -> Claim:
    return Claim(text, (Quote(sentence, words),))
