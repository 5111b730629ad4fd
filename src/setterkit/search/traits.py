"""What an input is like, as short phrases. Tests that differ in these tend to catch different faults."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from setterkit.model.format import ROOT
from setterkit.search.rows import Anatomy, Row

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


def _column(name: str, values: list[Any], rows: list[Row], field: int) -> Iterator[str]:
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
        for side, words in enumerate(("least", "greatest")):
            if reached := sum(row.values[field] == row.bounds[field][side] for row in rows):
                yield f"{'every' if reached == len(rows) else 'some'} {name} is the {words} allowed"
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


def single_numbers(anatomy: Anatomy, root: Row, top: int = ROOT) -> list[tuple[str, int]]:
    """The numbers that occur once in the input, or in its one case."""
    rows = [root] if top == ROOT else [root, root.below[top][0]]
    found = [(field, value) for row in rows for field, value in row.values.items() if type(value) is int]
    return [(anatomy.label(field), value) for field, value in found[top != ROOT :][:_MOST_SINGLES]]


def column_ends(anatomy: Anatomy, root: Row, top: int) -> Iterator[tuple[str, int]]:
    for field in anatomy.numbers[:_MOST_SINGLES]:
        if anatomy.scope_of(field) not in (ROOT, top) and (rows := anatomy.holders(root, field)):
            values = [row.values[field] for row in rows]
            for end, value in (("least", min(values)), ("greatest", max(values))):
                limit = ", which is at its limit" if value in anatomy.ranges[field] else ""
                yield f"the {end} {anatomy.label(field)}{limit}", value


def _side(value: int, low: int, high: int) -> str | None:
    return "least" if value == low else "greatest" if value == high else None


def traits_of(anatomy: Anatomy, root: Row, top: int = ROOT) -> Iterator[str]:
    """`top` is the scope of the cases, where the input has just one."""
    singles = single_numbers(anatomy, root, top)
    sequences: list[tuple[str, Any]] = []
    corner: list[str] = []
    for field in anatomy.sizes + anatomy.numbers + anatomy.strings:
        rows, name, spec = anatomy.holders(root, field), anatomy.label(field), anatomy.format.fields[field]
        if not rows:
            continue
        values = [row.values[field] for row in rows]
        if not spec.rule.numeric:
            for row in (rows[0], rows[-1])[: len(rows)]:
                yield from _string(name, row.values[field], spec.rule.chars, row.bounds[field])
        elif field not in anatomy.sizes:
            sides = {_side(row.values[field], *row.bounds[field]) for row in rows}
            corner.append(f"{name} is {sides.pop()}" if len(sides) == 1 and None not in sides else "")
        if spec.scope not in (ROOT, top):
            yield from _column(name, values, rows, field)
            sequences.append((name, values))
        elif type(values[0]) is str:
            sequences.append((name, values[0]))
        else:
            yield from _single(name, values[0], *rows[0].bounds[field], alone=len(anatomy.format.fields) <= 3)
    if len(corner) > 1 and corner.count("") <= (len(corner) > 2):
        yield ", ".join(filter(None, corner))
    for scope, entry in anatomy.entries.items():
        yield f"{'some' if anatomy.rows(root, scope) else 'no'} line is of kind {entry.keys[0]}"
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
