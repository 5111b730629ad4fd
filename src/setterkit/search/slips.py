"""Misreadings of an input: a value off by one, a row left out, two values swapped.

Where the reference answers a misread input differently, the test catches every program that makes
the slip, however it is written. This needs only answers, so it serves any language.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from setterkit.search.edits.rows import splice
from setterkit.search.rows import Anatomy, Row

Slip = Callable[[Row], None]
_ENDS = (("first", 0), ("last", -1))


def slips_of(anatomy: Anatomy, top: int) -> Iterator[tuple[str, Slip]]:
    """`top` is the scope whose values occur once."""
    for size in anatomy.sizes:
        if top not in anatomy.counted.get(size, ()):
            for end, at in _ENDS:
                yield (
                    f"the {end} of the {anatomy.label(size)} items is left out",
                    partial(_drop, anatomy, size, at),
                )
    for field in anatomy.numbers + anatomy.strings:
        name, single = anatomy.label(field), anatomy.scope_of(field) in (0, top)
        for end, at in _ENDS:
            if field in anatomy.strings:
                yield f"the {end} character of {name} differs", partial(_retype, anatomy, field, at)
            elif at or not single:
                for word, step in (("more", 1), ("less", -1)):
                    which = name if single else f"the {end} {name}"
                    yield f"{which} is one {word}", partial(_nudge, anatomy, field, at, step)
        if not single or field in anatomy.strings:
            yield f"{name} is reversed", partial(_reverse, anatomy, field)
    for first, second in pairwise(anatomy.numbers):
        if anatomy.scope_of(first) == anatomy.scope_of(second):
            names = f"{anatomy.label(first)} and {anatomy.label(second)}"
            yield f"{names} change places", partial(_swap, anatomy, first, second)


def _end(anatomy: Anatomy, root: Row, field: int, at: int) -> list[Row]:
    rows = anatomy.holders(root, field)
    return [rows[at]] if rows else []


def _drop(anatomy: Anatomy, size: int, at: int, root: Row) -> None:
    for row in _end(anatomy, root, size, at):
        splice(anatomy, row, size, lambda items: items[:-1] if at else items[1:], -1)


def _nudge(anatomy: Anatomy, field: int, at: int, step: int, root: Row) -> None:
    for row in _end(anatomy, root, field, at):
        row.values[field] += step * anatomy.units.get(field, 1)


def _retype(anatomy: Anatomy, field: int, at: int, root: Row) -> None:
    rule = anatomy.format.fields[field].rule
    chars = rule.chars
    for row in _end(anatomy, root, field, at):
        if text := list(row.values[field]):
            text[at] = chars[chars.find(text[at]) - 1]
            row.values[field] = "".join(text)


def _reverse(anatomy: Anatomy, field: int, root: Row) -> None:
    rows = anatomy.holders(root, field)
    for row, value in zip(rows, [row.values[field] for row in reversed(rows)], strict=True):
        row.values[field] = value[::-1] if type(value) is str else value


def _swap(anatomy: Anatomy, first: int, second: int, root: Row) -> None:
    for row in anatomy.holders(root, first):
        row.values[first], row.values[second] = row.values[second], row.values[first]
