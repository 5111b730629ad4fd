"""Misreadings of an input: a value off by one, a row left out, two values swapped.

Where the reference answers a misread input differently, the test catches every program that makes
the slip, however it is written. This needs only answers, so it serves any language.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from setterkit.model.axes import Axis
from setterkit.search.edits.rows import dropped
from setterkit.search.sketch import Knobs, Sketch
from setterkit.shrink.cut import Way

_ENDS = {"first": slice(1), "last": slice(-1, None)}


def slips_of(knobs: Knobs) -> Iterator[tuple[str, Callable[[Sketch], None]]]:
    for axis in knobs.axes:
        name = knobs.fields[axis.size or 0].name
        for word, end in _ENDS.items():
            yield f"the {word} of the {name} items is left out", partial(_drop, axis, end)
    for field in knobs.numbers + knobs.strings:
        name, single = knobs.fields[field].name, knobs.is_single(field)
        for word, end in _ENDS.items():
            if field in knobs.strings:
                yield f"the {word} character of {name} differs", partial(_retype, field, end)
            elif word == "last" or not single:
                for way, step in (("more", 1), ("less", -1)):
                    which = name if single else f"the {word} {name}"
                    yield f"{which} is one {way}", partial(_nudge, field, end, step)
        if not single or field in knobs.strings:
            yield f"{name} is reversed", partial(_reverse, field)
    for first, second in pairwise(knobs.fields[field] for field in knobs.numbers):
        if first.scope == second.scope:
            yield f"{first.name} and {second.name} change places", partial(_swap, first.id, second.id)


def _drop(axis: Axis, end: slice, s: Sketch) -> None:
    s.table = dropped(s, axis, end, Way())


def _nudge(field: int, end: slice, step: int, s: Sketch) -> None:
    unit = s.knobs.fields[field].rule.unit
    s.put(field, s.rows(field)[end], [value + step * unit for value in s.values(field)[end]])


def _retype(field: int, end: slice, s: Sketch) -> None:
    chars = s.knobs.fields[field].rule.chars
    for text in map(list, s.values(field)[end]):
        text[end] = [chars[chars.find(char) - 1] for char in text[end]]
        s.put(field, s.rows(field)[end], ["".join(text)])


def _reverse(field: int, s: Sketch) -> None:
    s.put(field, s.rows(field), [v[::-1] if type(v) is str else v for v in reversed(s.values(field))])


def _swap(first: int, second: int, s: Sketch) -> None:
    for field, values in ((first, s.values(second)), (second, s.values(first))):
        s.put(field, s.rows(field), values)
