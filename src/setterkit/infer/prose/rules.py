"""A value's whole rule: the statement's, and the samples' guess that stands in where that fails."""

from __future__ import annotations

import re
import string
from dataclasses import replace

from setterkit.infer import rules
from setterkit.infer.prose.bounds import Bounds, may_be_misnamed
from setterkit.infer.prose.claims import FROM_SAMPLES, Claim, quoting
from setterkit.infer.prose.formulas import value_of
from setterkit.infer.prose.mentions import Reading
from setterkit.infer.prose.values import NamedValues, Value
from setterkit.infer.prose.words import QUOTED, slots, words
from setterkit.infer.shapes import Place

# A character between quotes, in typewriter type, in brackets, or bare before its explanation.
_CHARACTER = re.compile(
    rf"{QUOTED}|\\text(?:tt|bf)\{{\\?(\S)\}}|\(([^\w\s])\)|(?<=[\w:] )([.*#?@])(?= \(|,| [—–-])"
)
_CHARACTERS = "the characters"
_WORD = re.compile(r"""['"`‘“«{]([A-Za-z]{2,})['"`’”»}]|\b([A-Z]{2,})\b""")
_HUGE = re.compile(r"\.\.10\^([\d^*()]+)(?:-1)?$")
_SETS = {**rules.FAMILIES, "binary": "01", "letters": string.ascii_letters}
LONGEST_RANGE = 1000  # digits


def _names(value: Value, values: NamedValues) -> rules.Names:
    return {Place(0, 0, key): values[key].name for key in value.visible if not values[key].is_string}


def guessed_rule(value: Value, values: NamedValues) -> Claim:
    column, names = value.column, _names(value, values)
    if not column.count:
        text = "0..0"
    elif value.item.rows[0].is_text:
        text = f"{{text: {rules.span_text(min(column.lengths), max(column.lengths))}}}"
    elif value.is_string or not column.integers:
        text = rules.other_rule(replace(column, decimals=column.decimals and not value.is_string), names)
    else:
        low = str(min(column.low or 0, 1))
        nodes = value.key in value.item.keys[:2] and values.nodes(value.item)
        text = (
            f"{low}..{nodes.name}"
            if nodes
            else rules.integer_rule(column, names, value.is_many, low * (column.low == column.high))
        )
    return Claim(text).doubted(FROM_SAMPLES)


def stated_rule(value: Value, bounds: Bounds) -> Claim | None:
    claim = _string(value, bounds) if value.is_string else _number(value, bounds)
    return (
        claim.doubted("which value has this name", may_be_misnamed(value, bounds)) if claim.quotes else None
    )


def _number(value: Value, bounds: Bounds) -> Claim:
    column = value.column
    span = bounds.span(value, column.low or 0, column.high or 0)
    if huge := _HUGE.search(span.text):  # a range cannot hold it
        digits = value_of(huge[1]) or 0
        signed = ", signed: true" * span.text.startswith("-")
        if digits >= LONGEST_RANGE:
            return span.saying(f"{{digits: 1..{digits}{signed}}}").doubted("its least and its greatest value")
    is_real = not value.is_count and any(
        words("real").search(each.text)
        for each in value.near
        if each.index <= value.item.sentence + 1 or words("all").search(each.text)
    )
    # `Six numbers`, of which the samples show one with a point.
    line = [bounds.values[key] for key in value.item.keys]
    is_mixed = not value.is_count and any(not each.column.integers and not each.is_string for each in line)
    is_mixed &= not any(words("integer").search(each.text) for each in value.near)
    if (
        not column.integers
        or is_mixed
        or (is_real and value.key[0] == "?")
        or re.search(r"\d\.\d+(?![\d*e])", span.text)
    ):
        told = (
            slots(found)[0]
            for each in bounds.reading.binding
            for found in words("places").finditer(each.text)
        )
        places = max(column.places | {next((int(each) for each in told if each.isdigit()), 2)})
        text = f"{{range: {_flow(span.text)}, decimals: 0..{places}}}"
        return span.saying(text).doubted("the digits after the point")
    for step in bounds.values.phrases(value, "multiple"):
        return span.saying(f"{{range: {_flow(span.text)}, multiple_of: {step.text}}}", step)
    return span.doubted("that it is an integer", is_real)


def _string(value: Value, bounds: Bounds) -> Claim:
    lengths = value.column.lengths
    length = value.length or bounds.span(value, min(lengths, default=1), max(lengths, default=1))
    if (
        length.doubts
        and not length.quotes
        and (tie := rules.length_tie(value.column, _names(value, bounds.values)))
    ):
        length = Claim(tie).doubted("the length")
    for sentence in value.near:
        listed = dict.fromkeys("".join(found) for found in _WORD.findall(sentence.raw))
        if len(listed) > 1 and value.column.few <= listed.keys():
            return quoting(f"{{one_of: [{', '.join(listed)}]}}", sentence.index).doubted("the words")
    is_alone = len(value.item.keys) == 1 and not value.is_array
    if value.item.rows[0].is_text or (is_alone and any(words("spaces").search(s.text) for s in value.near)):
        return length.saying(f"{{text: {_flow(length.text)}}}").doubted(_CHARACTERS)
    chars = _alphabet(value, bounds.reading)
    return chars.saying(f"{{chars: {rules.quoted(chars.text)}, length: {_flow(length.text)}}}", length)


def _alphabet(value: Value, reading: Reading) -> Claim:
    """The characters that the nearest sentences list, if the samples have no others."""
    seen = value.column.chars
    story = [each for each in reading.sentences if each.section == "story"]
    for distance, scope in enumerate((value.near, reading.binding, reading.binding + story)):
        listed = {"".join(found): each for each in scope[::-1] for found in _CHARACTER.findall(each.raw)}
        families = {key: each for each in scope[::-1] for key in _SETS if words(key).search(each.text)}
        for wide, narrow in ("letters", {"a-z", "A-Z"}), ("0-9", {"binary"}):
            if narrow & families.keys() or (wide == "letters" and seen <= listed.keys()):
                families.pop(wide, None)
        for told in listed, families, families | listed:
            chars = {char for part in told for char in _SETS.get(part, part)}
            if seen <= chars and told:
                whole = [key for key, members in rules.FAMILIES.items() if set(members) <= chars]
                rest = chars.difference(*(rules.FAMILIES[key] for key in whole))
                text = "".join(
                    [*whole, *sorted(rest, key=lambda char: (char == "-", not char.isalnum(), char))]
                )
                is_its = not distance or chars == seen or (distance == 1 and [*told] == whole[:1])
                is_whole = chars >= listed.keys() and not any(words("narrowed").search(s.text) for s in scope)
                is_whole &= bool(whole) or not any(set(_SETS[key]).isdisjoint(chars) for key in families)
                is_whole &= "letters" not in told  # of either case, or only of the samples' case
                return quoting(text, min(s.index for s in told.values())).doubted(
                    _CHARACTERS, not (is_its and is_whole)
                )
    return Claim(rules.alphabet_text(seen)).doubted(_CHARACTERS)


def _flow(text: str) -> str:
    return rules.quoted(text) if "," in text else text
