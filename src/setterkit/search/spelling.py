"""The nearest string that a rule allows."""

from __future__ import annotations

from functools import lru_cache

from setterkit.columns.chance import Source
from setterkit.model.format import Automaton, DigitsRule, TextRule

DIGITS = "0123456789"


def alphabet_of(rule: TextRule | DigitsRule) -> str:
    return rule.chars if isinstance(rule, TextRule) else DIGITS


def respell(rng: Source, rule: TextRule | DigitsRule, text: str, shortest: int, longest: int) -> str:
    if isinstance(rule, DigitsRule):
        sign = "-" if rule.signed and text.startswith("-") else ""
        digits = _fitted(rng, text.lstrip("-0") or "0", DIGITS, max(1, shortest), longest)
        digits = "1" + digits[1:] if digits[0] == "0" and len(digits) > 1 else digits
        return digits if digits == "0" else sign + digits
    if rule.words is not None:
        return text if text in rule.words else rng.choice(rule.words)
    text = _fitted(rng, text, rule.chars, shortest, longest)
    return _matched(rng, rule.automaton, text, shortest, longest) if rule.automaton else text


def _fitted(rng: Source, text: str, chars: str, shortest: int, longest: int) -> str:
    if text.strip(chars):
        text = "".join(char if char in chars else rng.choice(chars) for char in text)
    if len(text) > longest:
        return text[:longest] if rng.chance(0.7) else text[len(text) - longest :]
    if len(text) < shortest:
        pool = text if text and rng.chance(0.5) else chars
        text += "".join(rng.choice(pool) for _ in range(shortest - len(text)))
    return text


@lru_cache(maxsize=16)
def _finishing(machine: Automaton) -> list[frozenset[int]]:
    """For each length, the states from which that many characters can end a match. The caller extends it."""
    return [machine.accepting]


def _matched(rng: Source, machine: Automaton, text: str, shortest: int, longest: int) -> str:
    finishing = _finishing(machine)
    longest = min(longest, len(text) + len(machine.moves))
    while len(finishing) <= longest:
        able = (at for at, moves in enumerate(machine.moves) if any(to in finishing[-1] for _, to in moves))
        finishing.append(frozenset(able))
    lengths = [length for length in range(shortest, longest + 1) if 0 in finishing[length]]
    if not lengths:
        return text
    length, state, chars = min(lengths, key=lambda length: abs(length - len(text))), 0, []
    for at in range(length):
        moves = [move for move in machine.moves[state] if move[1] in finishing[length - at - 1]]
        kept = [move for move in moves if at < len(text) and text[at] in move[0]]
        allowed, state = kept[0] if kept else rng.choice(moves)
        chars.append(text[at] if kept else rng.choice(allowed))
    return "".join(chars)
