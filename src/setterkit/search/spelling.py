"""The nearest string that a rule allows."""

from __future__ import annotations

from setterkit.base.automaton import walker
from setterkit.columns.chance import Source
from setterkit.model.kind import Kind


def respell(rng: Source, rule: Kind, text: str, shortest: int, longest: int) -> str:
    if rule.numeral:
        sign = "-" if rule.signed and text.startswith("-") else ""
        digits = _fitted(rng, text.lstrip("-0") or "0", rule.chars, max(1, shortest), longest)
        digits = "1" + digits[1:] if digits[0] == "0" and len(digits) > 1 else digits
        return digits if digits == "0" else sign + digits
    if rule.words:
        return text if text in rule.words else rng.choice(rule.words)
    text = _fitted(rng, text, rule.chars, shortest, longest)
    if not rule.automaton or rule.automaton.mismatch(text) is None:
        return text
    longest = min(longest, len(text) + len(rule.automaton.moves))
    lengths = sorted(range(shortest, longest + 1), key=lambda length: abs(length - len(text)))
    return walker(rule.automaton, rule.chars, longest).nearest(text, lengths, rng.choice)


def _fitted(rng: Source, text: str, chars: str, shortest: int, longest: int) -> str:
    if text.strip(chars):
        text = "".join(char if char in chars else rng.choice(chars) for char in text)
    if len(text) > longest:
        return text[:longest] if rng.chance(0.7) else text[len(text) - longest :]
    if len(text) < shortest:
        pool = text if text and rng.chance(0.5) else chars
        text += "".join(rng.choice(pool) for _ in range(shortest - len(text)))
    return text
