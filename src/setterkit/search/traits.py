"""What an input is like, as short phrases. Tests that differ in these tend to catch different faults."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from operator import eq
from typing import Any

from setterkit.columns.chance import Bound
from setterkit.columns.groups import at
from setterkit.model.table import Table
from setterkit.search.sketch import Knobs, values_in
from setterkit.shrink.numbers import bounds_of

_MAGNITUDES = ((4, "small"), (9, "of two or three digits"), (20, "in the thousands"), (31, "in the millions"))
_MOST_SINGLES = 7  # values that are compared in pairs
_FEW_CHARS = 4


def magnitude(value: int) -> str:
    bits = value.bit_length()
    for most, words in _MAGNITUDES:
        if bits <= most:
            return words
    return "past 32 bits" if bits <= 53 else "past a double's 53 bits" if bits <= 63 else "past 64 bits"


def relation(a: int, b: int) -> str:
    if abs(a - b) <= 1:
        return ("equal to", "one above", "one below")[a - b]
    return "above" if a > b else "below"


def _single(name: str, value: int, low: int, high: int, alone: bool) -> Iterator[str]:
    if value - low < 3 or high - value < 2 or -1 <= value <= 1:
        yield (
            f"{name} is {value}"
            if value - low < 3 or abs(value) < 2
            else f"{name} is {high - value} below its limit"
        )
    yield f"{name} is {'negative and ' if value < 0 else ''}{magnitude(value)}"
    yield f"{name} is {'odd' if value % 2 else 'even'}"
    if value == high:
        yield f"{name} is at its limit"
    if alone and 9 < value < 1 << 200:
        digits = str(value)
        yield f"{name} has {len(digits)} digits"
        for offset, words in ((0, ""), (1, "one below "), (-1, "one above ")):
            near = value + offset
            if math.isqrt(near) ** 2 == near:
                yield f"{name} is {words}a square {magnitude(near)}"
            if near & (near - 1) == 0:
                yield f"{name} is {words}a power of 2 {magnitude(near)}"
            if str(near).rstrip("0") == "1":
                yield f"{name} is {words}{near}"
        if digits[-1] in "09":
            yield f"{name} ends in {digits[-1]}"


def _column(name: str, values: list[Any], reached: list[int]) -> Iterator[str]:
    least, most, different = min(values), max(values), len(set(values))
    if len(values) > 1:
        variety = "all equal" if different == 1 else "distinct" if different == len(values) else "repetitive"
        yield f"{name} is {variety}"
    if len(values) > 2 and different > 1:
        ordered = sorted(values)
        order = "sorted" if values == ordered else "reversed" if values[::-1] == ordered else "unsorted"
        yield f"{name} is {order}"
        for end, value in (("first", values[0]), ("last", values[-1])):
            if value in (least, most) and values.count(value) == 1:
                yield f"the {end} {name} is the {'least' if value == least else 'greatest'}"
        if any(a == b for a, b in pairwise(values)):
            yield f"{name} has equal neighbours"
        if values.count(most) > 1:
            yield f"the greatest {name} is repeated"
    if type(least) is int:
        yield f"the greatest {name} is {magnitude(most)}"
        for count, words in zip(reached, ("least", "greatest"), strict=True):
            if count:
                yield f"{'every' if count == len(values) else 'some'} {name} is the {words} allowed"
        if least < 0:
            yield f"{'every' if most < 0 else 'some'} {name} is negative"
            if 0 in values:
                yield f"some {name} is 0"


def _string(name: str, text: str, chars: str, bounds: tuple[int, int]) -> Iterator[str]:
    if len(text) < bounds[0] + 3 and bounds[0] != bounds[1]:
        yield f"{name} has length {len(text)}"
    elif len(text) == bounds[1] != bounds[0]:
        yield f"{name} is as long as allowed"
    else:
        yield f"the length of {name} is {'odd' if len(text) % 2 else 'even'}"
    if len(text) > 1:
        if len(set(text)) == 1:
            yield f"{name} repeats one character"
        elif text == text[::-1]:
            yield f"{name} is a palindrome"
        elif text in (text + text)[1:-1]:
            yield f"{name} has a period"
    few = len(chars) <= _FEW_CHARS
    for char in chars if few else (chars[0], chars[-1]):
        count = text.count(char)
        if few or count:
            amount = "only" if count == len(text) else ("no", "one", "several")[min(count, 2)]
            yield f"{name} has {amount} {char!r}"
    for end, char in (("starts", text[:1]), ("ends", text[-1:])):
        if few or char in (chars[0], chars[-1]):
            yield f"{name} {end} with {char!r}"
    if few and len(text) > 2:
        yield f"{name} starts with {text[:2]!r}"
        yield f"{name} ends with {text[-2:]!r}"


def _likeness(a: Sequence[Any], b: Sequence[Any]) -> str | None:
    if a == b:
        return "equal to"
    if len(a) != len(b):
        short, long = sorted((a, b), key=len)
        ends = (long[: len(short)] == short) + 2 * (long[len(long) - len(short) :] == short)
        return (None, "alike at the start with", "alike at the end with", "alike at both ends with")[ends]
    if sorted(a) == sorted(b):
        return "a rearrangement of"
    if sum(x != y for x, y in zip(a, b, strict=True)) == 1:
        return "different in one place from"
    return "made of the same items as" if set(a) == set(b) else None


def single_numbers(knobs: Knobs, table: Table) -> list[tuple[str, int]]:
    """The numbers that occur once in the input, or in its one case."""
    fields = list(filter(knobs.is_single, sorted(knobs.sizes + knobs.numbers)))[:_MOST_SINGLES]
    return [(knobs.fields[field].name, values_in(table, field)[0]) for field in fields]


def column_ends(knobs: Knobs, table: Table) -> Iterator[tuple[str, int]]:
    for field in knobs.numbers[:_MOST_SINGLES]:
        if not knobs.is_single(field) and (values := values_in(table, field)):
            for end, value in (("least", min(values)), ("greatest", max(values))):
                limit = ", which is at its limit" if value in knobs.ranges[field] else ""
                yield f"the {end} {knobs.fields[field].name}{limit}", value


def _reached(values: list[Any], bound: Bound) -> int:
    return values.count(bound) if isinstance(bound, int) else sum(map(eq, values, bound.tolist()))


def traits_of(knobs: Knobs, table: Table) -> Iterator[str]:
    singles = single_numbers(knobs, table)
    sequences: list[tuple[str, Any]] = []
    corner: list[str] = []
    for field in knobs.sizes + knobs.numbers + knobs.strings:
        if not (values := values_in(table, field)):
            continue
        name, kind, (low, high) = knobs.fields[field].name, knobs.fields[field].rule, bounds_of(table, field)
        reached = [_reached(values, low), _reached(values, high)]
        if not kind.numeric:
            for row in (0, -1)[: len(values)]:
                yield from _string(name, values[row], kind.chars, (at(low, row), at(high, row)))
        elif field not in knobs.sizes:
            side = "least" if reached[0] == len(values) else "greatest" if reached[1] == len(values) else ""
            corner.append(side and f"{name} is {side}")
        if not knobs.is_single(field):
            yield from _column(name, values, reached)
            sequences.append((name, values))
        elif kind.numeric:
            yield from _single(name, values[0], low, high, alone=len(knobs.fields) <= 3)
        else:
            sequences.append((name, values[0]))
    if len(corner) > 1 and corner.count("") <= (len(corner) > 2):
        yield ", ".join(filter(None, corner))
    for key in knobs.keys:
        kind_of_line = (key.rule.words or key.rule.choices)[0]
        yield f"{'some' if len(table.columns[key.id]) else 'no'} line is of kind {kind_of_line}"
    for (first, a), (second, b) in combinations(singles, 2):
        yield f"{first} is {relation(a, b)} {second}"
        if a != b and min(abs(a), abs(b)) > 1 and (a % b == 0 or b % a == 0):
            yield f"{first} is a {'multiple' if a % b == 0 else 'divisor'} of {second}"
    if 2 < len(singles) < 6:
        ordered = sorted(singles, key=lambda single: single[1])
        yield ordered[0][0] + "".join(f" {'=' if a[1] == b[1] else '<'} {b[0]}" for a, b in pairwise(ordered))
    yield from _among_sequences(singles, sequences[:_MOST_SINGLES])


def _among_sequences(singles: list[tuple[str, int]], sequences: list[tuple[str, Any]]) -> Iterator[str]:
    for (first, a), (second, b) in combinations(sequences, 2):
        if type(a) is type(b) and a and b and type(a[0]) is type(b[0]):
            if likeness := _likeness(a, b):
                yield f"{first} is {likeness} {second}"
            elif type(a) is list and not set(a).isdisjoint(b):
                same_place = any(x == y for x, y in zip(a, b, strict=False))
                yield f"some {first} equals {'its' if same_place else 'another'} {second}"
    for name, values in sequences:
        if type(values) is list and type(values[0]) is int:
            for single, value in singles:
                side = (
                    "above every" if value > max(values) else "below every" if value < min(values) else None
                )
                if side or value in values:
                    yield f"{single} is {side or 'equal to some'} {name}"
