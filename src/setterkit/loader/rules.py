"""An entry of `values:` becomes a rule, and a subtask's entry narrows it.

The entry's kind gives its widest rule, and each key then narrows one of the terms that all kinds share.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from setterkit.kinds.decimals import MAX_PLACES
from setterkit.kinds.numerals import are_integers
from setterkit.kinds.table import KINDS
from setterkit.kinds.word import Word
from setterkit.loader.alphabet import alphabet
from setterkit.loader.draft import Draft
from setterkit.loader.parse import ExprError, constant, fold, parse, parse_range
from setterkit.loader.pattern import VISIBLE, automaton, match_lengths, simple_pattern
from setterkit.loader.resolve import resolve_number
from setterkit.model.expr import Const, Expr
from setterkit.model.kind import OPEN, Keys, Kind
from setterkit.model.words import number_text


@dataclass(frozen=True)
class ValueSite:
    """Where a value is read."""

    draft: Draft
    name: str
    scope: int
    last: bool  # it ends its line, and is not in an array
    alone: bool  # it is its whole line
    optional: bool = False  # a subtask may leave it no value, by giving its block no rounds


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def build_rule(site: ValueSite, written: Any) -> Kind:
    entry = written if isinstance(written, dict) else {"range": written}
    rule = next(filter(None, (kind.widest(entry) for kind in KINDS)))
    if not rule.numeric and not site.alone and rule.low == Const(0):
        rule = replace(rule, low=Const(1))
    rule = narrow_rule(site, rule, entry, None)
    if not rule.numeric and not rule.chars:
        raise ExprError(f"'{site.name}' has a length but no alphabet", 'add one: {chars: "a-z", length: ...}')
    if site.draft.inputs is None and (rule.low in OPEN or rule.high in OPEN):
        if rule.numeric:
            raise ExprError(f"'{site.name}' needs both of its bounds", "write a range such as 1..100")
        key = "digits" if rule.numeral else "length"
        raise ExprError(
            f"'{site.name}' needs a greatest length", f"add `{key}: 1..100`, or `{key}: 1` for one character"
        )
    return rule


def narrow_rule(site: ValueSite, rule: Kind, written: Any, problem: Draft | None) -> Kind:
    """`problem` has the fields as the whole problem describes them; the entry may not go beyond those."""
    entry = written if isinstance(written, dict) else {"range": written}
    for key in entry:
        if key not in rule.keys:
            raise ExprError(
                f"'{site.name}' is {rule.noun}, so it takes no '{key}'",
                f"its keys are: {', '.join(rule.keys)}",
            )
    try:
        entry = rule.restated(entry)
    except ValueError as error:
        raise ExprError(f"'{site.name}' is {rule.noun}: {error}") from None
    narrowing = _Narrowing(site, problem)
    return narrowing.number(rule, entry) if rule.numeric else narrowing.string(rule, entry)


@dataclass(frozen=True)
class _Narrowing:
    site: ValueSite
    problem: Draft | None

    def wider(self, what: str) -> ExprError:
        return ExprError(
            f"'{self.site.name}' is wider here than in the problem: {what}",
            "widen the problem's rule, or narrow this one",
        )

    def value(self, text: str, whole: bool) -> Expr:
        return resolve_number(self.site.draft, parse(text), self.site.scope, whole=whole)

    def bounds(self, rule: Kind, text: str) -> Kind:
        draft = self.site.draft
        new = [
            resolve_number(draft, side, self.site.scope, whole=not rule.numeric) if side else None
            for side in parse_range(text)
        ]
        if (dash := re.fullmatch(r"([0-9]+) *- *([^.]+)", text)) and new[0] and self.is_negative(new[0]):
            raise ExprError(
                f"'{text}' is a subtraction, not a range",
                f"write {dash[1]}..{dash[2]}; or ({text}) if the difference is meant",
            )
        if self.problem is not None:
            least, most = self.problem.intervals.field(len(draft.fields))
            for side in new:
                value = side.value if isinstance(side, Const) and not isinstance(side.value, str) else None
                if value is not None and least is not None and value < least:
                    raise self.wider(f"{number_text(value)} is below {number_text(least)}")
                if value is not None and most is not None and value > most:
                    raise self.wider(f"{number_text(value)} is above {number_text(most)}")
        return self.meet(rule, new[0], new[1], text)

    def is_negative(self, value: Expr) -> bool:
        """Whether a difference is never above zero, like `1-100` and `1-n`, which are meant as ranges."""
        least, most = self.site.draft.intervals.of(value)
        return least is not None and most is not None and least < 0 and most <= 0

    def meet(self, rule: Kind, new_low: Expr | None, new_high: Expr | None, text: str) -> Kind:
        low, high = self.tighter("max", rule.low, new_low), self.tighter("min", rule.high, new_high)
        least, most = self.site.draft.intervals.of(low)[0], self.site.draft.intervals.of(high)[1]
        if least is not None and most is not None and least > most and not self.site.optional:
            raise ExprError(
                f"'{self.site.name}' has an empty range: {text} leaves at "
                f"least {number_text(least)} and at most {number_text(most)}",
                "the lower bound comes first; check both, and the bounds of the values that they use",
            )
        return replace(rule, low=low, high=high)

    def tighter(self, pick: str, old: Expr, new: Expr | None) -> Expr:
        if new is None or old in OPEN or old == new:
            return new or old
        for small, large in ((old, new), (new, old)):
            top, bottom = self.site.draft.intervals.of(small)[1], self.site.draft.intervals.of(large)[0]
            if top is not None and bottom is not None and top <= bottom:
                return small if pick == "min" else large
        return fold(pick, old, new)

    def number(self, rule: Kind, entry: Keys) -> Kind:
        name, text = self.site.name, entry.get("range", "")
        if rule.whole and any(re.fullmatch(r" *-?[0-9]+\.[0-9]+ *", side) for side in text.split("..")):
            raise ExprError(
                f"'{name}' is an integer, but {text} has a decimal bound",
                f"say how many digits follow the point: {{range: {text}, decimals: 0..6}}",
            )
        if "range" in entry:
            rule = self.bounds(rule, text)
        if "decimals" in entry:
            rule = self.places(rule, entry["decimals"])
        if "one_of" in entry:
            if not are_integers(entry["one_of"]):
                raise ExprError(f"'{name}' is an integer, so `one_of` must list integers")
            choices = tuple(sorted(set(map(int, entry["one_of"]))))
            if extra := set(choices) - set(rule.choices or choices):
                raise self.wider(f"it cannot be {min(extra)}")
            rule = self.bounds(replace(rule, choices=choices), f"{choices[0]}..{choices[-1]}")
        if "multiple_of" in entry:
            step = self.value(entry["multiple_of"], whole=True)
            if (self.site.draft.intervals.of(step)[0] or 0) < 1:
                raise ExprError("`multiple_of` must be at least 1")
            if rule.multiple_of is not None:
                step = fold("//", fold("*", step, rule.multiple_of), fold("gcd", step, rule.multiple_of))
            rule = replace(rule, multiple_of=step)
        excluded = tuple(self.value(text, whole=False) for text in listed(entry.get("not", [])))
        rule = replace(rule, excluded=rule.excluded + excluded)
        if rule.whole:
            rule = replace(rule, low=_rounded(rule.low, math.ceil), high=_rounded(rule.high, math.floor))
        if _is_empty(rule):
            why = (
                "integer meets its rule"
                if rule.whole
                else f"value in it has {rule.max_places} decimals or fewer"
            )
            raise ExprError(f"'{name}' has an empty range: no {why}")
        return rule

    def places(self, rule: Kind, text: str) -> Kind:
        first, dots, last = text.partition("..")
        fewest = constant(first) if first else rule.min_places
        most = constant(last or first) if last or not dots else rule.max_places
        if not (isinstance(fewest, int) and isinstance(most, int) and 0 <= fewest <= most <= MAX_PLACES):
            raise ExprError(f"`decimals` is a number of digits, or a range of them, within 0..{MAX_PLACES}")
        if fewest < rule.min_places or most > rule.max_places:
            raise self.wider(f"it has {rule.min_places}..{rule.max_places} decimals")
        return replace(rule, min_places=fewest, max_places=most)

    def string(self, rule: Kind, entry: Keys) -> Kind:
        site, old = self.site, rule.chars
        universe = old or VISIBLE + " " * site.last
        if "signed" in entry:
            if (signed := entry["signed"].lower() in ("true", "yes")) and not rule.signed:
                raise self.wider("it has no sign")
            rule = replace(rule, signed=signed)
        if "text" in entry:
            rule = replace(rule, chars=old or VISIBLE + " ", trimmed=True)
        if "chars" in entry:
            universe = alphabet(entry["chars"], also=" " * ("text" in entry))
            rule = replace(rule, chars=universe)
        if "pattern" in entry:
            rule = self.pattern(rule, entry["pattern"], universe, limited="chars" in entry)
        if "one_of" in entry:
            rule = self.words(rule, tuple(dict.fromkeys(entry["one_of"])))
        if old and (extra := [char for char in rule.chars if char not in old]):
            raise self.wider(f"it cannot hold '{extra[0]}'")
        for text in (entry[key] for key in ("text", "length") if key in entry):
            if rule.textual and not site.alone and parse_range(text)[0] == Const(0):
                raise ExprError(
                    f"'{site.name}' can be empty only if it is alone on its line", "start its length at 1"
                )
            rule = self.bounds(rule, text)
        if " " in rule.chars and not site.last:
            raise ExprError(f"'{site.name}' may hold spaces, so it must end its line and cannot be an array")
        return replace(rule, spaced=rule.spaced or " " in rule.chars)

    def pattern(self, rule: Kind, pattern: str, universe: str, limited: bool) -> Kind:
        if len(pattern) > 2000:
            raise ExprError("a pattern may have 2000 characters at most")
        machine = rule.automaton
        if simple := simple_pattern(pattern, universe):
            chars, shortest, longest = simple
        else:
            machine = automaton(pattern, universe, machine)
            chars = "".join(sorted({char for out in machine.moves for some, _ in out for char in some}))
            shortest, longest = match_lengths(machine)
        if limited and (extra := [char for char in chars if char not in universe]):
            raise ExprError(f"the pattern allows '{extra[0]}', and `chars` does not", "keep one of the two")
        rule = replace(rule, chars=chars, automaton=machine)
        return self.meet(rule, Const(shortest), None if longest is None else Const(longest), pattern)

    def words(self, rule: Kind, words: tuple[str, ...]) -> Kind:
        for word in words:
            if not word or not word.isprintable() or word != word.strip():
                raise ExprError(
                    f"{word!r} cannot be a word", "a word is visible text with no space at either end"
                )
            if rule.words and word not in rule.words:
                raise self.wider(f"it cannot be '{word}'")
            if self.problem and rule.automaton and rule.automaton.mismatch(word) is not None:
                raise self.wider(f"'{word}' does not match {rule.automaton.pattern}")
        new = replace(Word.among(words), automaton=rule.automaton, spaced=rule.spaced, trimmed=rule.trimmed)
        return self.meet(replace(new, low=rule.low, high=rule.high), new.low, new.high, "its words")


def _is_empty(rule: Kind) -> bool:
    """Whether a number's constant terms leave it no value."""
    terms: list[Any] = [rule.low, rule.high, rule.multiple_of or Const(1)]
    if not all(isinstance(term, Const) for term in terms):
        return False
    first, last, step = (
        math.ceil(terms[0].value * rule.unit),
        math.floor(terms[1].value * rule.unit),
        terms[2].value,
    )
    first += -first % step
    few = rule.choices or range(first, min(last, first + step * len(rule.excluded)) + 1, step)
    left = (units for units in few if Const(Fraction(units, rule.unit)) not in rule.excluded)
    return not any(first <= units <= last and units % step == 0 for units in left)


def _rounded(bound: Expr, way: Callable[[Any], int]) -> Expr:
    return Const(way(bound.value)) if isinstance(bound, Const) else bound
