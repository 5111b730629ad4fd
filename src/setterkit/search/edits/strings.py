"""Edits of strings. A string whose length is a value of the input takes that value along."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.generate.families.special import special_number
from setterkit.model.expr import Ref, fields_in
from setterkit.search.edits.rows import rearranged
from setterkit.search.sketch import NotApplicable, Sketch

_BRUSHES = ("block", "line", "scatter", "diagonal")


def _char(s: Sketch, text: str, chars: str) -> str:
    return s.rng.choice(s.rng.choice((chars, chars, text or chars, chars[0] + chars[-1])))


def _other(s: Sketch) -> str:
    return str(s.cell(s.knobs.strings)[2])


def _word(s: Sketch, chars: str) -> str:
    return s.pick([word for word in s.vocabulary.words if not word.strip(chars)])


def _one_changed(s: Sketch, text: str, chars: str) -> str:
    at = s.place(len(text))
    beside = chars[(chars.find(text[at]) + s.rng.choice((-1, 1))) % len(chars)]
    return text[:at] + s.rng.choice((_char(s, text, chars), beside)) + text[at + 1 :]


def _one_more(s: Sketch, text: str, chars: str) -> str:
    at = s.place(len(text) + 1)
    return text[:at] + _char(s, text, chars) + text[at:]


def _one_less(s: Sketch, text: str, chars: str) -> str:
    at = s.place(len(text))
    return text[:at] + text[at + 1 :]


def _part(s: Sketch, text: str, chars: str) -> str:
    return text[slice(*s.span(len(text)))]


def _rearranged(s: Sketch, text: str, chars: str) -> str:
    return "".join(rearranged(s, list(text)))


def _run(s: Sketch, text: str, chars: str) -> str:
    first, end = s.span(len(text))
    return text[:first] + _char(s, text, chars) * (end - first) + text[end:]


def _odd_one(s: Sketch, text: str, chars: str) -> str:
    """All alike, but for the first or the last."""
    rest = _char(s, text, chars) * (len(text) - 1)
    return s.rng.choice((text[:1] + rest, rest + text[-1:], _char(s, "", chars) + rest))


def _redrawn(s: Sketch, text: str, chars: str) -> str:
    few = [_char(s, text, chars) for _ in range(s.rng.integer(2, 4))]
    return "".join(s.rng.choice(few) for _ in text)


def _recased(s: Sketch, text: str, chars: str) -> str:
    at = s.place(len(text))
    one = text[:at] + text[at].swapcase() + text[at + 1 :]
    return s.rng.choice((one, one, text.lower(), text.upper(), text.capitalize()))


def _spliced(s: Sketch, text: str, chars: str) -> str:
    piece = _word(s, chars) if s.rng.chance(0.5) else _other(s)
    if s.rng.chance(0.3):
        piece = _part(s, piece, chars) if s.rng.chance(0.6) else piece * s.rng.integer(2, 3)
    at = s.place(max(1, len(text) - len(piece) + 1))
    over = text[:at] + piece + text[at + len(piece) :]
    return s.rng.choice((piece, over, over, text[:at] + piece + text[at:], text + piece))


def _copied(s: Sketch, text: str, chars: str) -> str:
    other = _other(s)
    return s.rng.choice((_one_changed, _rearranged, _rearranged, lambda *_: other))(s, other, chars)


def _joined(s: Sketch, text: str, chars: str) -> str:
    """The strings of another field, with a character that only this one allows between them."""
    pieces = s.values(s.pick(s.knobs.strings))
    gap = s.pick([char for char in chars if not char.isalnum()] or [""])
    joined = "".join(piece + gap * s.rng.integer(1, 2) for piece in s.rng.shuffled(pieces[:12]))
    return joined.removesuffix(gap).removesuffix(gap)


def _numeral(s: Sketch, text: str, chars: str) -> str:
    """The digits at its end, as a number."""
    head = text.rstrip("0123456789")
    digits = text[len(head) :]
    s.pick(digits if len(digits) < 60 else "")
    base = s.rng.choice((int(digits), *s.vocabulary.numbers[:20]))
    number = s.rng.choice((special_number(s.rng, 0, 10 ** len(digits) - 1), base + s.rng.integer(-1, 1)))
    return head + str(abs(number)).zfill(len(digits))


_STRINGS: dict[Callable[[Sketch, str, str], str], float] = {
    _one_changed: 6,
    _one_more: 2,
    _one_less: 2,
    _part: 0.7,
    _rearranged: 3,
    _run: 1.5,
    _odd_one: 1,
    _redrawn: 1.5,
    _recased: 1,
    _spliced: 4,
    _copied: 2,
    _joined: 0.7,
    _numeral: 2,
}


def set_string(s: Sketch, field: int, row: int, text: str) -> None:
    s.put(field, [row], [text])
    fields, size = s.knobs.fields, s.knobs.fields[field].rule.high
    measured = isinstance(size, Ref) and size == fields[field].rule.low
    if (
        measured
        and (own := max(fields_in(size))) in s.knobs.sizes
        and fields[own].scope == fields[field].scope
    ):
        s.put(own, [row], [len(text)])


def change_string(s: Sketch) -> None:
    field, row, text = s.cell(s.knobs.strings)
    kind = s.knobs.fields[field].rule
    text = s.rng.choice(kind.words) if kind.words else s.rng.weighted(_STRINGS)(s, text, kind.chars)
    if not kind.words and text.lstrip("-").strip(kind.chars):
        raise NotApplicable
    set_string(s, field, row, text)


def paint(s: Sketch) -> None:
    """Fills a rectangle or a diagonal of a grid, or scatters one character over it."""
    field, rows = s.column(s.knobs.strings)
    char, how = s.rng.choice(s.knobs.fields[field].rule.chars), s.rng.choice(_BRUSHES)
    first, end = s.span(len(s.values(field)[rows[0]]))
    slope = s.rng.choice((1, -1)) if how == "diagonal" else 0
    rows, lines = rows[slice(*s.span(len(rows)))], []
    for step, line in enumerate(s.values(field, rows)):
        places = range(first, end) if how in ("block", "scatter") else [(first + slope * step) % max(1, end)]
        painted = (at in places and (how != "scatter" or s.rng.chance(0.5)) for at in range(len(line)))
        lines.append("".join(char if paints else old for paints, old in zip(painted, line, strict=True)))
    s.put(field, rows, lines)
