"""For any kind: characters that an editor or another keyboard put in place of allowed ones."""

from __future__ import annotations

from setterkit.base.characters import MINUSES, ODD_SPACES, ZERO_WIDTH, describe_char, plain_form
from setterkit.model.kind import Flaw

_CODES = {
    **dict.fromkeys(ODD_SPACES, "odd-space"),
    "\t": "tab",
    **dict.fromkeys(ZERO_WIDTH, "zero-width"),
    **dict.fromkeys((*MINUSES, *"…‘’“”"), "typographic"),
}


def plain_characters(text: str, allowed: frozenset[str], expected: str = "") -> tuple[list[Flaw], str]:
    """Replaces each character that is a foreign or typographic form of allowed ones."""
    flaws, changes = [], {}
    for char in sorted(set(text) - allowed, key=text.index) if not text.isascii() or "\t" in text else ():
        plain = plain_form(char)
        if plain is not None and allowed.issuperset(plain):
            changes[ord(char)] = plain
            code, fix = _CODES.get(char, "look-alike"), f"replace it with '{plain}'" if plain else "remove it"
            flaws.append(Flaw(code, text.index(char), f"found {describe_char(char)}{expected}", fix))
    return flaws, text.translate(changes)
