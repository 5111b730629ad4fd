"""What a solution says that it should get, in a comment such as `# expect: WA or TLE, score 7..20`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible

VERDICTS = ("AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE")
_LINE = r"(?i)^\W*?(?:#|//|/\*|\*|\{|--|;|%)\W*?expect\s*:(.*?)(?:\*/|\*\)|\})?\s*$"
_NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_SCORE = rf"(?i)(?:\bscore\s*)?({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?(?:\s*points?\b)?"


@dataclass(frozen=True)
class Expected:
    verdicts: frozenset[str] = frozenset()  # empty: any
    score: tuple[Fraction, Fraction] | None = None

    def __str__(self) -> str:
        parts = [" or ".join(verdict for verdict in VERDICTS if verdict in self.verdicts)]
        if self.score:
            parts.append("score " + "..".join(f"{float(bound):g}" for bound in dict.fromkeys(self.score)))
        return ", ".join(filter(None, parts))


def read_expectation(source: bytes, shown: str) -> Expected | None:
    """From the first 20 lines. Several such lines add up."""
    verdicts: set[str] = set()
    score = None
    for number, line in enumerate(source.splitlines()[:20], 1):
        if not (found := re.match(_LINE, line[:300].decode(errors="replace"))):
            continue
        scores = [(Fraction(low), Fraction(high or low)) for low, high in re.findall(_SCORE, found[1])]
        words = set(re.sub(_SCORE, " ", found[1]).upper().replace(",", " ").replace("|", " ").split()) - {
            "OR"
        }
        if (
            not words.issubset(VERDICTS)
            or not (words or scores)
            or scores[1:]
            or any(a > b for a, b in scores)
        ):
            raise SpecError(
                f"cannot read the expectation '{visible(found[1].strip(), 60)}'",
                shown,
                number,
                f"write verdicts ({', '.join(VERDICTS)}), a score, or both: 'expect: WA or TLE, score 7..20'",
            )
        verdicts |= words
        score = scores[0] if scores else score
    return Expected(frozenset(verdicts), score) if verdicts or score else None
