"""What a solution says that it should get, in a comment such as `# expect: WA or TLE, score 7..20`."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.base.visible import visible

VERDICTS = ("AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE")
_LINE = r"(?i)^\W*?(?:#|//|/\*|\*|\{|--|;|%)\W*?expect\s*:(.*?)(?:\*/|\*\)|\})?\s*$"
_NUMBER = r"\d{1,18}(?:\.\d{1,18})?"
_SCORE = rf"(?i)(?:\bscore\s*)?({_NUMBER})(?:\s*\.\.\s*({_NUMBER}))?(?:\s*points?\b)?"
_VERDICT = f"(?:{'|'.join(VERDICTS)})"
_OF_SUBTASK = rf"(?i)\s*(\w[\w.+-]*)[\s:=]+({_VERDICT}(?:(?:\s+or\s+|\s*\|\s*){_VERDICT})*)\s*"
_TERM = rf"(?:(?:\w[\w.+-]*\s)?{_VERDICT}|score\s*\d[\d.]*)"
_LOOSE = rf"(?i)(?:#|//|/\*|\(\*|\{{|--|\"\"\")\W*(\w{{4,11}})[\s:=-]+{_TERM}(?:\W+(?:or\W+)?{_TERM})*\W*$"


@dataclass(frozen=True)
class Expected:
    verdicts: frozenset[str] = frozenset()  # empty: any
    score: tuple[Fraction, Fraction] | None = None
    subtasks: tuple[tuple[str, frozenset[str]], ...] = ()  # the verdicts that it may get in each of these

    @property
    def named(self) -> frozenset[str]:
        """Every verdict that it speaks of."""
        return self.verdicts.union(*(verdicts for _, verdicts in self.subtasks))

    def __str__(self) -> str:
        parts = [_either(self.verdicts), *(f"{name} {_either(own)}" for name, own in self.subtasks)]
        if self.score:
            parts.append("score " + "..".join(f"{float(bound):g}" for bound in dict.fromkeys(self.score)))
        return ", ".join(filter(None, parts))


def _either(verdicts: Collection[str]) -> str:
    return " or ".join(verdict for verdict in VERDICTS if verdict in verdicts)


def read_expectation(
    source: bytes, shown: str, strict: bool = True, subtasks: Sequence[str] = ()
) -> Expected | None:
    """From the first 20 lines. Several such lines add up. With `strict`, a near miss is refused."""
    verdicts: dict[str, frozenset[str]] = {}  # by subtask; the whole set's are under ''
    score = None
    for number, line in enumerate(source.splitlines(), 1):
        text = line[:2000].decode(errors="replace")
        if not (found := number <= 20 and re.match(_LINE, text)):
            if strict and _is_slip(text[:300]):
                hint = "write it as a comment of its own, in the first 20 lines: '# expect: WA or TLE'"
                raise SpecError("this looks like an expectation, but would not be read", shown, number, hint)
            continue
        try:
            said, scores = _parts(found[1], subtasks, strict)
        except ValueError as error:
            message = f"cannot read the expectation '{visible(found[1].strip(), 60)}'"
            raise SpecError(message, shown, number, str(error)) from None
        for name, words in said:
            verdicts[name] = verdicts.get(name, frozenset()) | words
        score = scores or score
    by_subtask = tuple((name, verdicts[name]) for name in subtasks if name in verdicts)
    whole = verdicts.get("", frozenset())
    return Expected(whole, score, by_subtask) if whole or score or by_subtask else None


def _parts(
    text: str, subtasks: Sequence[str], strict: bool
) -> tuple[list[tuple[str, frozenset[str]]], tuple[Fraction, Fraction] | None]:
    """Raises ValueError, with the mend. Unless `strict`, subtasks may be unknown: a package renames them."""
    said, rest = [], ""
    for part in re.split("[,;]", text):
        own = re.fullmatch(_OF_SUBTASK, part)
        named = own and not _words(re.sub(_SCORE, " ", own[1])).issubset(VERDICTS)
        if own and (own[1] in subtasks or (named and not strict)):
            said.append((own[1], _words(own[2])))
        elif own and named:
            hint = did_you_mean(own[1], subtasks) or f"the subtasks are: {', '.join(subtasks) or 'none'}"
            raise ValueError(f"there is no subtask '{visible(own[1], 40)}'; {hint}")
        else:
            rest += f" {part} |"
    scores = [(Fraction(low), Fraction(high or low)) for low, high in re.findall(_SCORE, rest)]
    words = _words(re.sub(_SCORE, " ", rest))
    said += [("", words)] if words else []
    if not words.issubset(VERDICTS) or not (said or scores) or scores[1:] or any(a > b for a, b in scores):
        raise ValueError(
            f"write verdicts ({', '.join(VERDICTS)}), a score, or both: 'expect: WA or TLE, score 7..20'; "
            "or verdicts by subtask: 'expect: small AC, full TLE'"
        )
    return said, scores[0] if scores else None


def _words(text: str) -> frozenset[str]:
    return frozenset(text.upper().replace("|", " ").split()) - {"OR"}


def _is_slip(line: str) -> bool:
    """A comment of verdicts or a score, after a word that is 'expect' or nearly so."""
    found = re.search(_LOOSE, line)
    return bool(found and did_you_mean(found[1], ["expect"]))
