"""Alphabets, and the ways of writing one that surely mean something else.

`a..z` would be the three characters `a`, `.` and `z`, and nothing after the loader could tell. So a
text is refused where a common notation reads it as other characters. Each set of characters keeps a
spelling that no such notation fits, and the message gives it.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from setterkit.loader.parse import ExprError

MAX_ALPHABET = 4096

_ITEM = re.compile(r"(.)-(.)|.", re.DOTALL)
_SIGN = r"[^\W_]"  # a letter or a digit
_NAMES = {
    r"lower(case)?( letters)?": "a-z",
    r"(upper(case)?|capital)( letters)?|capitals": "A-Z",
    r"letters|alpha|latin": "a-zA-Z",
    r"digits?|numbers|numeric": "0-9",
    r"alnum|alphanumeric": "a-zA-Z0-9",
    r"ascii|printable": "!-~",
}


def alphabet(text: str, also: str = "") -> str:
    """`a-z0-9` are ranges; a `-` first or last is itself. It has the characters of `also` in any case."""
    if not text:
        raise ExprError("the alphabet is empty")
    refuse_slip(text, lambda text: "'" + text.replace("'", "''") + "'", also)
    return "".join(dict.fromkeys(_characters(text) + also))


def _characters(text: str) -> str:
    chars: dict[str, None] = {}
    for match in _ITEM.finditer(text):
        first, last = match[1] or match[0], match[2] or match[0]
        if first > last:
            raise ExprError(
                f"the range '{match[0]}' runs backwards", "a '-' that stands for itself goes first or last"
            )
        chars.update(dict.fromkeys(between(ord(first), ord(last))))
        if len(chars) > MAX_ALPHABET:
            raise ExprError(f"an alphabet may have {MAX_ALPHABET} characters at most")
    return "".join(chars)


def between(first: int, last: int) -> str:
    if last - first >= MAX_ALPHABET:
        raise ExprError(f"an alphabet may have {MAX_ALPHABET} characters at most")
    for code in (first, last):
        if not chr(code).isprintable():
            raise ExprError(f"the invisible character U+{code:04X} cannot be part of a value", "retype it")
    return "".join(char for char in map(chr, range(first, last + 1)) if char.isprintable())


def refuse_slip(text: str, show: Callable[[str], str], also: str = "") -> None:
    """`show` writes an alphabet as its place in the description needs it."""
    chars, meant = _characters(text), _meant(text)
    if set(_characters(meant) + also) != set(chars + also):
        raise ExprError(
            f"the alphabet {show(text)} looks like a slip for {show(meant)}",
            f"write {show(meant)} if that is meant; or {show(_spelt(chars))} for what it allows now",
        )


def _meant(text: str) -> str:
    """The text as the notations of statements and of regular expressions would have it."""
    for name, chars in _NAMES.items():
        if re.fullmatch(name, text, re.IGNORECASE):
            return chars
    if re.fullmatch(r"(\[[^][(){}<>]{2,}\]\|?)+([*+?]|\{[0-9,]+\})?", text):
        text = "".join(re.findall(r"\[(.*?)\]", text))
    if re.fullmatch(rf"({_SIGN}-{_SIGN}|\\[dw.]|[-_. ])+", text) and text != "\\.":
        text = text.replace(r"\d", "0-9").replace(r"\w", "a-zA-Z0-9_").replace(r"\.", ".")
    if re.fullmatch(r"[0-9]+-[0-9]+", text) and len(set(text)) < len(text):  # 1-10 is no range of digits
        return "0-9"
    text = re.sub(rf"(?<!-)({_SIGN})( ?(?:\.\.\.?|[…‐‑‒–—−~～]) ?| - | to )({_SIGN})(?!-.)", _range, text)
    return _without_stray_ranges(_without_separators(text))


def _family(char: str) -> str | None:
    """The same for the digits, for the small or the capital Latin letters, or for those of another script."""
    if char.isascii():
        return unicodedata.category(char) if char.isalnum() else None
    return unicodedata.name(char, "?").split()[0]


def _range(match: re.Match[str]) -> str:
    first, _, last = match.groups()
    return f"{first}-{last}" if first < last and _family(first) == _family(last) else match[0]


def _without_separators(text: str) -> str:
    """`L, R`, `{0,1}`, `'a' or 'b'`, `+ - *`."""
    inner = text[1:-1] if text[:1] + text[-1:] in ("{}", "()") else text
    for separator in (" or ", " and ", ", ", " | ", " / ", "; ", ",", "|", "/", ";", " "):
        items = [re.sub(r"""^(['"])(.+)\1$""", r"\2", item) for item in inner.split(separator)]
        if len(items) < 2 or not all(re.fullmatch(rf".|{_SIGN}-{_SIGN}", item) for item in items):
            continue
        # One character between two others may well stand for itself, as in `.,!`, `\|/` and `a-z A-Z`.
        alike = all(map(str.isalnum, items)) or (separator != " " and all(len(item) > 1 for item in items))
        if len(items) > 2 or len(separator) > 1 or alike:
            return _joined(items)
    return text


def _without_stray_ranges(text: str) -> str:
    """`A-z` and `*+-/` take in what happens to lie between their ends in ASCII."""
    if "-~" in text:  # it is cut out of ASCII on purpose
        return text
    items = []
    for match in _ITEM.finditer(text):
        first, last = match[0][0], match[0][-1]
        punctuation = first in " !:[" and last in "/@`"  # a whole block of it
        if not last.isascii():  # a Latin letter may stand for its Cyrillic twin
            items.append({"a-я": "а-я", "A-Я": "А-Я"}.get(match[0], match[0]))
        elif first == last or punctuation:
            items.append(match[0] if punctuation else first)
        elif (first + last).isalnum():
            items.append(_spelt("".join(filter(str.isalnum, _characters(match[0])))))
        else:
            items += match[0]
    return _joined(items)


def _joined(items: list[str]) -> str:
    return "".join(item for item in items if item != "-") + "-" * ("-" in items)


def _spelt(chars: str) -> str:
    """Letters and digits first, with runs as ranges, and `-` last."""
    ordered = sorted(chars, key=lambda char: (char == "-", not char.isalnum(), char))
    runs = groupby(enumerate(ordered), lambda pair: (ord(pair[1]) - pair[0], _family(pair[1]) or pair[1]))
    texts = ("".join(char for _, char in run) for _, run in runs)
    return "".join(f"{text[0]}-{text[-1]}" if len(text) > 3 else text for text in texts)
