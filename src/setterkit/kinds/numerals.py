"""For the kinds that are written in decimal digits: the usual faults, and what they must have meant."""

from __future__ import annotations

import re
from collections.abc import Iterable

from setterkit.base.characters import describe_char
from setterkit.base.visible import visible
from setterkit.kinds.look_alikes import plain_characters
from setterkit.model.kind import Flaw, Kind, Say
from setterkit.model.scalar import MAX_BITS

INTEGER = re.compile(r"0|-?[1-9][0-9]*")
LONGEST_NUMBER = MAX_BITS // 3  # digits; no bound is longer, and converting takes quadratic time


def are_integers(words: Iterable[str]) -> bool:
    return all(INTEGER.fullmatch(word) and len(word.lstrip("-")) <= 100 for word in words)


def bounds_text(rule: Kind, say: Say) -> str:
    span = say(rule.low, rule.high)
    return "" if span == ".." else f" equal to {span}" if rule.low == rule.high else f" in {span}"


def diagnose_number(rule: Kind, text: str, kind: str) -> tuple[list[Flaw], str | None]:
    flaws, text = plain_characters(text, frozenset("0123456789-.+,"))
    shown = f"'{visible(text, 40)}'"
    if len(text) > LONGEST_NUMBER and rule.numeric:
        return [Flaw("range", 0, f"found a token of {len(text):,} characters; expected {kind}")], None
    if rule.fractional and re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text):
        if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text):
            message = f"found {shown}: a decimal comma, or a thousands separator; write a point or nothing"
            return [*flaws, Flaw("decimal-comma", text.index(","), message)], None
        message = f"found a decimal comma in {shown}; expected a point"
        flaws.append(Flaw("decimal-comma", text.index(","), message, "write a point"))
        text = text.replace(",", ".")
    form = r"([-+]?)([0-9]*)(\.[0-9]*)?" if rule.fractional else r"([-+]?)([0-9]+)()"
    match = re.fullmatch(form, text)
    if not match or not text.strip("+-."):
        return [*flaws, _not_a_number(text, shown, kind)], None
    whole, fraction = match[2].lstrip("0") or "0", (match[3] or "").rstrip(".")
    clean = ("-" if match[1] == "-" and whole + fraction != "0" else "") + whole + fraction
    if clean != text:
        code, what = "number-form", "a point needs a digit on each side"
        if match[1] == "+" or (match[1] and not clean.startswith("-")):
            what = "no plus sign is allowed" if match[1] == "+" else "zero has no sign"
        elif len(match[2]) > len(whole):
            code, what = "leading-zero", "no leading zero is allowed"
        flaws.append(Flaw(code, 0, f"found {shown}: {what}", f"write {visible(clean, 40)}"))
    return flaws, clean


def _not_a_number(text: str, shown: str, kind: str) -> Flaw:
    odd = next((at for at, char in enumerate(text) if not "!" <= char <= "~"), None)
    if odd is not None:
        return Flaw("not-a-number", odd, f"found {shown}, with {describe_char(text[odd])}; expected {kind}")
    why = ""
    if re.fullmatch(r"[-+]?[0-9.,]+[eE][-+]?[0-9]+", text):
        why = ", with no exponent"
    elif re.fullmatch(r"-?[0-9]{1,3}([,_'][0-9]{3})+(\.[0-9]+)?", text):
        why = ", with no thousands separators"
    elif re.fullmatch(r"-?[0-9]+,[0-9]+", text):
        why = ", with no decimal comma; values are separated by one space"
    elif re.search(r"[0-9][,;]", text):
        why = "; values are separated by one space"
    return Flaw("not-a-number", 0, f"found {shown}; expected {kind}{why}")
