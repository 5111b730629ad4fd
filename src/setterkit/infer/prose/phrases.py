"""Limits in words: `from 1 to 100`, `at most 5 digits`, `a positive integer`.

Words rarely say which value they limit. A phrase is sure only right after the value's name, or after the
noun of a line that has nothing else for it to mean.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from setterkit.infer.prose.claims import Claim, quoting
from setterkit.infer.prose.formulas import raised, shifted, value_of
from setterkit.infer.prose.mentions import NOUNS, Sentence
from setterkit.infer.prose.values import NamedValues, Value
from setterkit.infer.prose.words import numeral, slots, words

LOW, HIGH = -1, 1
MEANING = "that these words mean it"


@dataclass(frozen=True)
class Phrase:
    ends: dict[int, Claim]  # by side
    noun: str  # what it counts: one of NOUNS, 'digits', or ''
    before: str  # the sentence up to it
    is_absolute: bool = False


def as_meant(claim: Claim, sentence: Sentence) -> Claim:
    """A sentence with no sign of typesetting may have lost its superscripts."""
    power = claim.text if sentence.is_typeset else raised(claim.text)
    return claim.saying(power).doubted(f"that {claim.text} is {power}", power != claim.text)


def phrases(sentence: Sentence) -> Iterator[Phrase]:
    text = sentence.text
    for found in words("between", "at_most", "below", "at_least", "above").finditer(text):
        claims = [as_meant(quoting(slot, sentence.index, found[0]), sentence) for slot in slots(found)]
        side = LOW if words("at_least", "above").fullmatch(found[0]) else HIGH
        ends = dict(zip((LOW, HIGH), claims, strict=True)) if claims[1:] else {side: claims[0]}
        if words("below", "above").fullmatch(found[0]):
            ends[side] = claims[0].saying(shifted(claims[0].text, -side))
        after = re.match(r"(?: [^\W\d][\w-]*){0,3}", text[found.end() :])
        ends_in_number = found.end(found.lastindex or 0) == found.end()
        nouns = [
            (word.start(), noun)
            for noun in ("digits", *NOUNS)
            if after and ends_in_number and (word := words(noun).search(after[0]))
        ]
        around = text[max(found.start() - 40, 0) : found.end() + 30]
        is_absolute = bool(words("absolute").search(around))
        noun = min(nouns, key=lambda each: each[0])[1] if nouns and not is_absolute else ""
        if [*ends] == [HIGH] and not noun and words("absolute").search(text):
            ends[HIGH] = ends[HIGH].doubted(MEANING, not is_absolute)
            least = shifted(f"-{claims[0].text}", bool(words("below").fullmatch(found[0])))
            ends[LOW] = ends[HIGH].saying(least).doubted(MEANING, re.search(r"[-+]", claims[0].text))
        yield Phrase(ends, noun, text[: found.start()], is_absolute)


def _sizes(sentence: Sentence) -> Iterator[Phrase]:
    """`A three-digit number`, `a 32-bit integer`."""
    for found in words("digit_count", "bits").finditer(sentence.text):
        size = numeral(slots(found)[0]) or int(slots(found)[0])
        if words("bits").fullmatch(found[0]):
            low, high = f"-2^{size - 1}", f"2^{size - 1}-1"
        else:
            high = "9" * size if size < 7 else f"10^{size}-1"
            low = f"-({high})" if size >= 7 else f"-{high}"
            low = low if words("negative").search(sentence.text) else str(10 ** (size - 1))
        claim = quoting("", sentence.index, found[0]).doubted(MEANING)
        yield Phrase({LOW: claim.saying(low), HIGH: claim.saying(high)}, "", "")


def said(value: Value, values: NamedValues, side: int, seen: int | Decimal) -> list[Claim]:
    """The bounds in words that the samples meet, the likeliest first."""
    found: list[tuple[int, Claim]] = []
    general = [each for each in values.reading.binding if words("all").search(each.text)]
    for sentence in (*value.near, *(each for each in general if each not in value.near)):
        text, is_near = sentence.text, sentence in value.near
        if words("sum", "total_length").search(text) and not value.is_string:
            continue
        sign = words("positive", "nonnegative").search(text)
        for phrase in (*phrases(sentence), *(() if value.is_string or value.is_count else _sizes(sentence))):
            claim = _of(value, phrase, text, side)
            if claim is None or (side == LOW and phrase.is_absolute and value.is_count):
                continue
            named = values.subjects(phrase.before)
            if named and value not in named and (named[0].item != value.item or value.is_string):
                continue
            is_sure = value in named or _is_alone(value, values, sentence, phrase)
            is_sure &= not words("condition", "denial").search(text) and bool(phrase.noun) <= value.is_string
            is_loose = side == LOW and sign and claim.text.startswith("-")
            rank = 0 if value in named else 4 if named or is_loose else 1 if is_near else 3
            rank += value.is_string and not words("long").search(text)
            found.append((rank, claim.doubted(MEANING, not is_sure or is_loose)))
        if side == LOW:
            found += ((2 if is_near else 3, claim) for claim in _signs(value, values, sentence))
    met = (
        (rank, claim.saying(bound))
        for rank, claim in found
        if (bound := values.translate(claim.text))
        and ((number := value_of(bound)) is None or side * number >= side * seen)
    )
    return [claim for _, claim in sorted(met, key=lambda each: each[0])]


def _of(value: Value, phrase: Phrase, text: str, side: int) -> Claim | None:
    """The phrase's end, if a phrase that counts such things can be about this value."""
    claim = phrase.ends.get(side)
    if claim and value.is_string:
        is_alphabet = [each.text for each in phrase.ends.values()] in (["0", "9"], ["1", "9"], ["0", "1"])
        is_length = phrase.noun in ("characters", "digits") or (
            not phrase.noun and words("long", "characters").search(text) and not is_alphabet
        )
        return claim if is_length and not claim.text.startswith("-") else None
    if claim and phrase.noun == "digits" and not value.is_count:
        is_whole = side == HIGH and not words("places").search(text)
        return claim.saying(f"10^{size}-1") if is_whole and (size := value_of(claim.text)) else None
    return claim if not phrase.noun or value.is_count else None


def _is_alone(value: Value, values: NamedValues, sentence: Sentence, phrase: Phrase) -> bool:
    """Of the one string's length; or as in `the next line has n integers, each at most 100`."""
    if value.is_string:
        is_the_string = [each for each in values.values() if each.is_string] == [value]
        return is_the_string and not value.is_many and bool(words("long").search(sentence.text))
    keys = value.item.keys
    counts = [each.expression for each in values.reading.counts if each.sentence == sentence.index]
    is_uniform = all(key[0] == "?" for key in keys) and str(len(keys)) in counts  # `three integers`
    nouns = list(words("number").finditer(phrase.before))
    return (
        values.told_by(sentence) == [value.item]
        and (len(keys) == 1 or (is_uniform and not value.item.rows[0].arrays))
        and len(nouns) == 1 == len(words("number").findall(sentence.text))
        and not values.trimmed(re.sub(r"^\w*", "", phrase.before[nouns[0].end() :]))
    )


def _signs(value: Value, values: NamedValues, sentence: Sentence) -> Iterator[Claim]:
    """`A positive integer`: sure in a sentence that speaks of one line, and of one kind of number."""
    is_sure = values.told_by(sentence) == [value.item] and value.column.integers != value.is_string
    is_sure &= len(words("values", "positive", "nonnegative").findall(sentence.text)) < 3
    is_sure |= value.is_string and len(values) == 1
    is_sure &= not words("negative", "at_least", "above", "denial").search(sentence.text)
    for key, least in ("nonnegative", "0"), ("positive", "1"):
        if word := words(key).search(sentence.text):
            yield quoting(least, sentence.index, word[0]).doubted(MEANING, not is_sure)
