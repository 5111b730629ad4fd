"""One token's value, or what is wrong with it and what it must have meant."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from setterkit.base.characters import MINUSES, ODD_SPACES, ZERO_WIDTH, describe_char, plain_form
from setterkit.base.visible import visible
from setterkit.model.format import DecimalRule, DigitsRule, IntRule, Rule, TextRule
from setterkit.model.scalar import MAX_BITS, int_of
from setterkit.model.words import chars_text

INTEGER = re.compile(r"0|-?[1-9][0-9]*")
# `-0.000` is allowed, since printf writes it for a small negative number.
DECIMAL = re.compile(r"(?!-0\Z)-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_LONGEST_NUMBER = MAX_BITS // 3  # digits; no bound is longer, and converting takes quadratic time
_SYMBOLS = (
    8  # up to this many letters are symbols, whose case can be mended; more are text, where it is the value
)


@dataclass(frozen=True)
class Flaw:
    code: str
    at: int  # characters into the token
    message: str
    fix: str | None = None


def value_of(rule: Rule, allowed: frozenset[str], text: str) -> Any:
    """The value of a token that is written correctly; else None."""
    if isinstance(rule, IntRule):
        return int_of(text) if INTEGER.fullmatch(text) and len(text) <= _LONGEST_NUMBER else None
    if isinstance(rule, TextRule):
        return (
            text if (text in rule.words if rule.words else _is_made_of(text, rule.chars, allowed)) else None
        )
    if isinstance(rule, DecimalRule):
        return Decimal(text) if DECIMAL.fullmatch(text) and len(text) <= _LONGEST_NUMBER else None
    return text if INTEGER.fullmatch(text) else None


def _is_made_of(text: str, chars: str, allowed: frozenset[str]) -> bool:
    if len(text) > 100 and text.isascii():
        return not text.encode().translate(None, chars.encode("ascii", "ignore"))
    return allowed.issuperset(text)


def misfit(rule: Rule, value: Any) -> Flaw | None:
    """The parts of a rule that need no other value and are not bounds."""
    if isinstance(rule, IntRule):
        if rule.choices and value not in rule.choices:
            return Flaw("not-listed", 0, f"expected one of {', '.join(map(str, rule.choices[:30]))}")
    elif isinstance(rule, DecimalRule):
        places = -value.as_tuple().exponent
        if not rule.min_places <= places <= rule.max_places:
            wanted = (
                rule.max_places
                if rule.min_places == rule.max_places
                else f"{rule.min_places}..{rule.max_places}"
            )
            return Flaw(
                "decimals",
                0,
                f"it has {places} digit{'s' * (places != 1)} after the point; expected {wanted}",
            )
    elif isinstance(rule, DigitsRule):
        if value.startswith("-") and not rule.signed:
            return Flaw("range", 0, "expected a number that is not negative")
    elif rule.automaton and (at := rule.automaton.mismatch(value)) is not None:
        where = f"at {describe_char(value[at])}" if at < len(value) else "where it ends"
        return Flaw("pattern", at, f"it leaves the pattern {visible(rule.automaton.pattern, 80)} {where}")
    return None


def fits_narrower(rule: Rule, value: Any) -> bool:
    """Whether a value of the problem also meets a subtask's rule, bounds apart."""
    if isinstance(rule, TextRule):
        if (rule.words and value not in rule.words) or not _is_made_of(
            value, rule.chars, frozenset(rule.chars)
        ):
            return False
        if rule.trimmed and value != value.strip(" "):
            return False
    return misfit(rule, value) is None


def diagnose(rule: Rule, allowed: frozenset[str], text: str) -> tuple[list[Flaw], str | None]:
    """What is wrong with a token that `value_of` refused, and its one reading, if it has just one."""
    if isinstance(rule, TextRule):
        return _word(rule, text) if rule.words else _characters(rule, allowed, text)
    flaws, text = _plain_characters(text, frozenset("0123456789-.+,"))
    kind = "a decimal number" if isinstance(rule, DecimalRule) else "an integer"
    shown = f"'{visible(text, 40)}'"
    if len(text) > _LONGEST_NUMBER and not isinstance(rule, DigitsRule):
        return [Flaw("range", 0, f"found a token of {len(text):,} characters; expected {kind}")], None
    if isinstance(rule, DecimalRule) and re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text):
        if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text):
            message = f"found {shown}: a decimal comma, or a thousands separator; write a point or nothing"
            return [*flaws, Flaw("decimal-comma", text.index(","), message)], None
        flaws.append(
            Flaw(
                "decimal-comma",
                text.index(","),
                f"found a decimal comma in {shown}; expected a point",
                "write a point",
            )
        )
        text = text.replace(",", ".")
    form = r"([-+]?)([0-9]*)(\.[0-9]*)?" if isinstance(rule, DecimalRule) else r"([-+]?)([0-9]+)()"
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


def _odd_code(char: str) -> str:
    if char in MINUSES or char in "…‘’“”":
        return "typographic"
    return (
        "zero-width"
        if char in ZERO_WIDTH
        else "tab"
        if char == "\t"
        else "odd-space"
        if char in ODD_SPACES
        else "look-alike"
    )


def _plain_characters(text: str, allowed: frozenset[str], expected: str = "") -> tuple[list[Flaw], str]:
    """Replaces each character that is a foreign or typographic form of allowed ones."""
    flaws, changes = [], {}
    for char in sorted(set(text) - allowed, key=text.index) if not text.isascii() or "\t" in text else ():
        plain = plain_form(char)
        if plain is not None and allowed.issuperset(plain):
            changes[ord(char)] = plain
            fix = f"replace it with '{plain}'" if plain else "remove it"
            flaws.append(
                Flaw(_odd_code(char), text.index(char), f"found {describe_char(char)}{expected}", fix)
            )
    return flaws, text.translate(changes)


def _characters(rule: TextRule, allowed: frozenset[str], text: str) -> tuple[list[Flaw], str | None]:
    expected = f"; allowed: {chars_text(rule.chars)}"
    flaws, clean = _plain_characters(text, allowed, expected)
    symbols = sum(map(str.isalpha, allowed)) <= _SYMBOLS
    odd = set(clean) - allowed
    for char in list(dict.fromkeys(char for char in clean if char in odd))[: 2 * _SYMBOLS]:
        at, other = text.index(char), (plain_form(char) or char).swapcase()
        if other in allowed:
            fix = f"replace it with '{other}'" if symbols else None
            flaws.append(
                Flaw(
                    "letter-case", at, f"found {describe_char(char)}, in the wrong letter case{expected}", fix
                )
            )
            clean = clean.replace(char, other) if symbols else clean
        else:
            flaws.append(Flaw("bad-character", at, f"found {describe_char(char)}{expected}"))
    return flaws, clean if allowed.issuperset(clean) else None


def _word(rule: TextRule, text: str) -> tuple[list[Flaw], str | None]:
    words = rule.words or ()
    expected = f"; expected one of: {', '.join(words[:30])}"
    flaws, clean = _plain_characters(text, frozenset(rule.chars + rule.chars.swapcase()), expected)
    if clean in words:
        return flaws, clean
    near = [word for word in words if word.lower() == clean.lower()]
    if len(near) == 1:
        message = f"found '{visible(clean)}', in the wrong letter case{expected}"
        return [*flaws, Flaw("letter-case", 0, message, f"write {near[0]}")], near[0]
    return [Flaw("not-listed", 0, f"found '{visible(text, 40)}'{expected}")], None
