"""Edits of strings. A string whose length is a value of the input takes that value along."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.generate.families.special import special_number
from setterkit.model.expr import Ref, fields_in
from setterkit.search.draft import Draft, NotApplicable
from setterkit.search.edits.rows import rearranged

_BRUSHES = ("block", "line", "scatter", "diagonal")


def _char(d: Draft, text: str, chars: str) -> str:
    return d.rng.choice(d.rng.choice((chars, chars, text or chars, chars[0] + chars[-1])))


def _other(d: Draft) -> str:
    return str(d.cell(d.knobs.strings)[2])


def _word(d: Draft, chars: str) -> str:
    return d.pick([word for word in d.vocabulary.words if not word.strip(chars)])


def _one_changed(d: Draft, text: str, chars: str) -> str:
    at = d.place(len(text))
    beside = chars[(chars.find(text[at]) + d.rng.choice((-1, 1))) % len(chars)]
    return text[:at] + d.rng.choice((_char(d, text, chars), beside)) + text[at + 1 :]


def _one_more(d: Draft, text: str, chars: str) -> str:
    at = d.place(len(text) + 1)
    return text[:at] + _char(d, text, chars) + text[at:]


def _one_less(d: Draft, text: str, chars: str) -> str:
    at = d.place(len(text))
    return text[:at] + text[at + 1 :]


def _part(d: Draft, text: str, chars: str) -> str:
    return text[slice(*d.span(len(text)))]


def _rearranged(d: Draft, text: str, chars: str) -> str:
    return "".join(rearranged(d, list(text)))


def _run(d: Draft, text: str, chars: str) -> str:
    first, end = d.span(len(text))
    return text[:first] + _char(d, text, chars) * (end - first) + text[end:]


def _redrawn(d: Draft, text: str, chars: str) -> str:
    few = [_char(d, text, chars) for _ in range(d.rng.integer(2, 4))]
    return "".join(d.rng.choice(few) for _ in text)


def _recased(d: Draft, text: str, chars: str) -> str:
    at = d.place(len(text))
    one = text[:at] + text[at].swapcase() + text[at + 1 :]
    return d.rng.choice((one, one, text.lower(), text.upper(), text.capitalize()))


def _spliced(d: Draft, text: str, chars: str) -> str:
    piece = _word(d, chars) if d.rng.chance(0.5) else _other(d)
    if d.rng.chance(0.3):
        piece = _part(d, piece, chars) if d.rng.chance(0.6) else piece * d.rng.integer(2, 3)
    at = d.place(max(1, len(text) - len(piece) + 1))
    over = text[:at] + piece + text[at + len(piece) :]
    return d.rng.choice((piece, over, over, text[:at] + piece + text[at:], text + piece))


def _copied(d: Draft, text: str, chars: str) -> str:
    other = _other(d)
    return d.rng.choice((_one_changed, _rearranged, _rearranged, lambda *_: other))(d, other, chars)


def _joined(d: Draft, text: str, chars: str) -> str:
    """The strings of another field, with a character that only this one allows between them."""
    pieces = d.values(d.pick(d.knobs.strings))
    gap = d.pick([char for char in chars if not char.isalnum()] or [""])
    joined = "".join(piece + gap * d.rng.integer(1, 2) for piece in d.rng.shuffled(pieces[:12]))
    return joined.removesuffix(gap).removesuffix(gap)


def _numeral(d: Draft, text: str, chars: str) -> str:
    """The digits at its end, as a number."""
    head = text.rstrip("0123456789")
    digits = text[len(head) :]
    d.pick(digits if len(digits) < 60 else "")
    base = d.rng.choice((int(digits), *d.vocabulary.numbers[:20]))
    number = d.rng.choice((special_number(d.rng, 0, 10 ** len(digits) - 1), base + d.rng.integer(-1, 1)))
    return head + str(abs(number)).zfill(len(digits))


_STRINGS: dict[Callable[[Draft, str, str], str], float] = {
    _one_changed: 6,
    _one_more: 2,
    _one_less: 2,
    _part: 0.7,
    _rearranged: 3,
    _run: 1.5,
    _redrawn: 1.5,
    _recased: 1,
    _spliced: 4,
    _copied: 2,
    _joined: 0.7,
    _numeral: 2,
}


def set_string(d: Draft, field: int, row: int, text: str) -> None:
    d.put(field, [row], [text])
    fields, size = d.knobs.fields, d.knobs.fields[field].rule.high
    measured = isinstance(size, Ref) and size == fields[field].rule.low
    if (
        measured
        and (own := max(fields_in(size))) in d.knobs.sizes
        and fields[own].scope == fields[field].scope
    ):
        d.put(own, [row], [len(text)])


def change_string(d: Draft) -> None:
    field, row, text = d.cell(d.knobs.strings)
    kind = d.knobs.fields[field].rule
    text = d.rng.choice(kind.words) if kind.words else d.rng.weighted(_STRINGS)(d, text, kind.chars)
    if not kind.words and text.lstrip("-").strip(kind.chars):
        raise NotApplicable
    set_string(d, field, row, text)


def paint(d: Draft) -> None:
    """Fills a rectangle or a diagonal of a grid, or scatters one character over it."""
    field, rows = d.column(d.knobs.strings)
    char, how = d.rng.choice(d.knobs.fields[field].rule.chars), d.rng.choice(_BRUSHES)
    first, end = d.span(len(d.values(field)[rows[0]]))
    slope = d.rng.choice((1, -1)) if how == "diagonal" else 0
    rows, lines = rows[slice(*d.span(len(rows)))], []
    for step, line in enumerate(d.values(field, rows)):
        places = range(first, end) if how in ("block", "scatter") else [(first + slope * step) % max(1, end)]
        painted = (at in places and (how != "scatter" or d.rng.chance(0.5)) for at in range(len(line)))
        lines.append("".join(char if paints else old for paints, old in zip(painted, line, strict=True)))
    d.put(field, rows, lines)
