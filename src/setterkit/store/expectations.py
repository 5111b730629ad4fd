"""What a solution says that it should get, in a comment such as `# expect: WA or TLE, score 7..20`."""

from __future__ import annotations

import re
from dataclasses import dataclass
from fractions import Fraction

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.base.visible import visible

VERDICTS = ("AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE")
_LINE = r"(?i)^\W*?(?:#|//|/\*|\*|\{|--|;|%)\W*?expect\s*:(.*?)(?:\*/|\*\)|\})?\s*$"
_NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_SCORE = rf"(?i)(?:\bscore\s*)?({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?(?:\s*points?\b)?"
_TERM = rf"(?:{'|'.join(VERDICTS)}|score\s*\d[\d.]*)"
_LOOSE = rf"(?i)(?:#|//|/\*|\(\*|\{{|--|\"\"\")\W*(\w{{4,11}})[\s:=-]+{_TERM}(?:\W+(?:or\W+)?{_TERM})*\W*$"


@dataclass(frozen=True)
class Expected:
    verdicts: frozenset[str] = frozenset()  # empty: any
    score: tuple[Fraction, Fraction] | None = None

    def __str__(self) -> str:
        parts = [" or ".join(verdict for verdict in VERDICTS if verdict in self.verdicts)]
        if self.score:
            parts.append("score " + "..".join(f"{float(bound):g}" for bound in dict.fromkeys(self.score)))
        return ", ".join(filter(None, parts))


def read_expectation(source: bytes, shown: str, strict: bool = True) -> Expected | None:
    """From the first 20 lines. Several such lines add up. With `strict`, a near miss is refused."""
    verdicts: set[str] = set()
    score = None
    for number, line in enumerate(source.splitlines(), 1):
        text = line[:300].decode(errors="replace")
        if not (found := number <= 20 and re.match(_LINE, text)):
            if strict and _is_slip(text):
                hint = "write it as a comment of its own, in the first 20 lines: '# expect: WA or TLE'"
                raise SpecError("this looks like an expectation, but would not be read", shown, number, hint)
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


def _is_slip(line: str) -> bool:
    """A comment of verdicts or a score, after a word that is 'expect' or nearly so."""
    found = re.search(_LOOSE, line)
    return bool(found and did_you_mean(found[1], ["expect"]))
