"""Kattis's default output validator, verdict for verdict: bytes, the case of A-Z only, and doubles.

It forgives no byte-order mark and knows no encoding, so it shares no reading with the other modes.
"""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import zip_longest
from typing import NamedTuple

from setterkit.base.visible import visible
from setterkit.check.compare import Task
from setterkit.check.modes.tokens import Difference, explain
from setterkit.check.places import fault
from setterkit.check.records import ACCEPTED, CheckResult
from setterkit.check.source import open_raw

# What glibc's scanf takes for a number: hexadecimal too, an exponent that has no digits, and `0x.`.
_DECIMAL = re.compile(rb"([-+]?(?:\d+(?:\.\d*)?|\.\d+))(?:(e[-+]?\d+)|e[-+]?)?", re.IGNORECASE)
_HEX = re.compile(rb"([-+]?0x(?:[\da-f]+(?:\.[\da-f]*)?|\.[\da-f]+))(?:(p[-+]?\d+)|p[-+]?)?", re.IGNORECASE)


class Flags(NamedTuple):
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    float_absolute_tolerance: float = -1  # below 0: none
    float_relative_tolerance: float = -1


def flags_of(args: Sequence[str]) -> Flags:
    """Raises ValueError."""
    flags, words = Flags(), iter(args)
    for word in words:
        if word in Flags._fields[:2]:
            flags = flags._replace(**{word: True})
        elif word in (*Flags._fields[2:], "float_tolerance"):
            if (value := _number(next(words, "").encode())) is None:
                raise ValueError(f"{word} needs a number after it")
            names = Flags._fields[2:] if word == "float_tolerance" else [word]
            flags = flags._replace(**dict.fromkeys(names, value))  # type: ignore[arg-type]
        else:
            raise ValueError(f"the default output validator has no flag '{visible(word, 40)}'")
    return flags


def _number(token: bytes) -> float | None:
    found = _DECIMAL.fullmatch(token) or _HEX.fullmatch(token)
    if not found:
        return 0.0 if re.fullmatch(rb"[-+]?0[xX]\.", token) else None
    text = (found[1] + (found[2] or b"")).decode()
    try:
        value = float(text) if found.re is _DECIMAL else float.fromhex(text)
    except OverflowError:
        return None
    return value if math.isfinite(value) else None


def _same(flags: Flags, found: bytes, wanted: bytes) -> bool:
    found, wanted = found.partition(b"\0")[0], wanted.partition(b"\0")[0]  # C's strings end there
    absolute, relative = flags[2:]
    if max(absolute, relative) >= 0 and (right := _number(wanted)) is not None:
        value = _number(found)
        return value is not None and abs(right - value) <= max(absolute, relative * abs(right))
    return found == wanted if flags.case_sensitive else found.lower() == wanted.lower()


def compare_as_kattis(task: Task) -> CheckResult:
    """Holds both files in memory."""
    flags = flags_of(task.rules.args)
    with ExitStack() as stack:
        texts = open_raw(task.output, stack), open_raw(task.answer, stack)
        found, wanted = (text.read(0, text.end) for text in texts)
        if found == wanted or (not flags.space_change_sensitive and found.split() == wanted.split()):
            return ACCEPTED
        for one, other in zip_longest(re.finditer(rb"\S+", found), re.finditer(rb"\S+", wanted)):
            if not (one and other and (one[0] == other[0] or _same(flags, one[0], other[0]))):
                places = one.start() if one else len(found), other.start() if other else len(wanted)
                return task.words(explain(Difference(*places), *texts), *texts)
        if flags.space_change_sensitive:
            gaps = (re.finditer(rb"(?:\A|(?<=\S)(?!\S))\s*", data) for data in (found, wanted))
            for one, other in zip_longest(*gaps):
                if one[0] != other[0]:
                    message = "the whitespace differs from the answer's"
                    return fault("WA", "spacing", message, (texts[0], one.start()), (texts[1], other.start()))
    return ACCEPTED
