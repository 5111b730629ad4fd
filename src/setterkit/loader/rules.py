"""An entry of `values:` becomes a rule, and a subtask's entry narrows it."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from setterkit.loader.alphabet import alphabet
from setterkit.loader.draft import Draft
from setterkit.loader.parse import ExprError, constant, fold, parse, parse_range
from setterkit.loader.pattern import VISIBLE, automaton, match_lengths, simple_pattern
from setterkit.loader.resolve import resolve_number
from setterkit.model.expr import Const, Expr
from setterkit.model.format import UNBOUNDED, DecimalRule, DigitsRule, IntRule, Rule, TextRule
from setterkit.model.words import number_text

MAX_PLACES = 100

Entry = dict[str, Any]
_OPEN = Const(-UNBOUNDED), Const(UNBOUNDED)
_KEYS: dict[type, tuple[str, ...]] = {
    IntRule: ("range", "multiple_of", "not", "one_of"),
    DecimalRule: ("range", "decimals", "not"),
    DigitsRule: ("digits", "signed"),
    TextRule: ("chars", "length", "pattern", "one_of", "text"),
}
_WORDS = {IntRule: "an integer", DecimalRule: "a decimal", DigitsRule: "a long integer", TextRule: "a string"}


@dataclass(frozen=True)
class Site:
    """Where a value is read."""

    draft: Draft
    name: str
    scope: int
    last: bool  # it ends its line, and is not in an array
    alone: bool  # it is its whole line
    optional: bool = False  # a subtask may leave it no value, by giving its block no rounds


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def build_rule(site: Site, written: Any) -> Rule:
    """The widest rule of the entry's kind, narrowed by the entry."""
    entry = written if isinstance(written, dict) else {"range": written}
    widest: Rule
    if "decimals" in entry:
        widest = DecimalRule(*_OPEN, 0, MAX_PLACES)
    elif "digits" in entry or "signed" in entry:
        widest = DigitsRule(Const(1), _OPEN[1], entry.get("signed", "false").lower() in ("true", "yes"))
    elif entry.keys() & {"chars", "pattern", "text", "length"} or not all(
        map(_is_integer, entry.get("one_of", ()))
    ):
        if not entry.keys() & {"chars", "pattern", "text", "one_of"}:
            raise ExprError(
                f"'{site.name}' has a length but no alphabet", 'add one: {chars: "a-z", length: ...}'
            )
        widest = TextRule("", Const(0 if site.alone else 1), _OPEN[1])
    else:
        widest = IntRule(*_OPEN)
    rule = narrow_rule(site, widest, entry, None)
    if site.draft.inputs is None:
        if isinstance(rule, TextRule | DigitsRule) and rule.longest == _OPEN[1]:
            key = "digits" if isinstance(rule, DigitsRule) else "length"
            raise ExprError(
                f"'{site.name}' needs a greatest length",
                f"add `{key}: 1..100`, or `{key}: 1` for one character",
            )
        if isinstance(rule, IntRule | DecimalRule) and (rule.low == _OPEN[0] or rule.high == _OPEN[1]):
            raise ExprError(f"'{site.name}' needs both of its bounds", "write a range such as 1..100")
    return rule


def narrow_rule(site: Site, rule: Rule, written: Any, problem: Draft | None) -> Rule:
    """`problem` has the fields as the whole problem describes them; the entry may not go beyond those."""
    entry = written if isinstance(written, dict) else {"range": written}
    for key in entry:
        if key not in _KEYS[type(rule)]:
            keys = ", ".join(_KEYS[type(rule)])
            raise ExprError(
                f"'{site.name}' is {_WORDS[type(rule)]}, so it takes no '{key}'", f"its keys are: {keys}"
            )
    narrow: Callable[[_Narrowing, Any, Entry], Rule] = _NARROWERS[type(rule)]
    return narrow(_Narrowing(site, problem), rule, entry)


def _is_integer(word: str) -> bool:
    return bool(re.fullmatch(r"0|-?[1-9][0-9]{0,99}", word))


@dataclass(frozen=True)
class _Narrowing:
    site: Site
    problem: Draft | None

    def wider(self, what: str) -> ExprError:
        return ExprError(
            f"'{self.site.name}' is wider here than in the problem: {what}",
            "widen the problem's rule, or narrow this one",
        )

    def value(self, text: str, whole: bool) -> Expr:
        return resolve_number(self.site.draft, parse(text), self.site.scope, whole=whole)

    def bounds(self, text: str, low: Expr, high: Expr, whole: bool = False) -> tuple[Expr, Expr]:
        draft = self.site.draft
        new = [
            resolve_number(draft, side, self.site.scope, whole=whole) if side else None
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
        return self.meet(low, high, new[0], new[1], text)

    def is_negative(self, value: Expr) -> bool:
        """Whether a difference is never above zero, like `1-100` and `1-n`, which are meant as ranges."""
        least, most = self.site.draft.intervals.of(value)
        return least is not None and most is not None and least < 0 and most <= 0

    def meet(
        self, low: Expr, high: Expr, new_low: Expr | None, new_high: Expr | None, text: str
    ) -> tuple[Expr, Expr]:
        low, high = self.tighter("max", low, new_low), self.tighter("min", high, new_high)
        least, most = self.site.draft.intervals.of(low)[0], self.site.draft.intervals.of(high)[1]
        if least is not None and most is not None and least > most and not self.site.optional:
            raise ExprError(
                f"'{self.site.name}' has an empty range: {text} leaves at "
                f"least {number_text(least)} and at most {number_text(most)}",
                "the lower bound comes first; check both, and the bounds of the values that they use",
            )
        return low, high

    def tighter(self, pick: str, old: Expr, new: Expr | None) -> Expr:
        if new is None or old in _OPEN or old == new:
            return new or old
        for small, large in ((old, new), (new, old)):
            top, bottom = self.site.draft.intervals.of(small)[1], self.site.draft.intervals.of(large)[0]
            if top is not None and bottom is not None and top <= bottom:
                return small if pick == "min" else large
        return fold(pick, old, new)

    def excluded(self, entry: Entry) -> tuple[Expr, ...]:
        return tuple(self.value(text, whole=False) for text in listed(entry.get("not", [])))

    def integer(self, rule: IntRule, entry: Entry) -> Rule:
        sides = entry.get("range", "").split("..")
        if any(re.fullmatch(r" *-?[0-9]+\.[0-9]+ *", side) for side in sides):
            raise ExprError(
                f"'{self.site.name}' is an integer, but {entry['range']} has a decimal bound",
                f"say how many digits follow the point: {{range: {entry['range']}, decimals: 0..6}}",
            )
        low, high = (
            self.bounds(entry["range"], rule.low, rule.high) if "range" in entry else (rule.low, rule.high)
        )
        step, choices = rule.multiple_of, rule.choices
        if "one_of" in entry:
            if not all(map(_is_integer, entry["one_of"])):
                raise ExprError(f"'{self.site.name}' is an integer, so `one_of` must list integers")
            choices = tuple(sorted(set(map(int, entry["one_of"]))))
            if extra := set(choices) - set(rule.choices or choices):
                raise self.wider(f"it cannot be {min(extra)}")
            low, high = self.bounds(f"{choices[0]}..{choices[-1]}", low, high)
        if "multiple_of" in entry:
            step = self.value(entry["multiple_of"], whole=True)
            if (self.site.draft.intervals.of(step)[0] or 0) < 1:
                raise ExprError("`multiple_of` must be at least 1")
            if rule.multiple_of is not None:
                step = fold("//", fold("*", step, rule.multiple_of), fold("gcd", step, rule.multiple_of))
        rule = IntRule(
            _rounded(low, math.ceil),
            _rounded(high, math.floor),
            step,
            rule.excluded + self.excluded(entry),
            choices,
        )
        first, last, stride = _integer(rule.low), _integer(rule.high), _integer(step or Const(1))
        if first is not None and last is not None and stride is not None:
            first += -first % stride
            few = choices or range(first, min(last, first + stride * len(rule.excluded)) + 1, stride)
            if not any(first <= v <= last and v % stride == 0 and Const(v) not in rule.excluded for v in few):
                raise ExprError(f"'{self.site.name}' has an empty range: no integer meets its rule")
        return rule

    def decimal(self, rule: DecimalRule, entry: Entry) -> Rule:
        low, high = (
            self.bounds(entry["range"], rule.low, rule.high) if "range" in entry else (rule.low, rule.high)
        )
        fewest, most = rule.min_places, rule.max_places
        if "decimals" in entry:
            first, dots, last = entry["decimals"].partition("..")
            a, b = constant(first) if first else fewest, constant(last or first) if last or not dots else most
            if not (isinstance(a, int) and isinstance(b, int) and 0 <= a <= b <= MAX_PLACES):
                raise ExprError(
                    f"`decimals` is a number of digits, or a range of them, within 0..{MAX_PLACES}"
                )
            if a < fewest or b > most:
                raise self.wider(f"it has {fewest}..{most} decimals")
            fewest, most = a, b
        if isinstance(low, Const) and isinstance(high, Const):
            first_step, last_step = (fold("*", bound, Const(10**most)) for bound in (low, high))
            if (_integer(_rounded(first_step, math.ceil)) or 0) > (
                _integer(_rounded(last_step, math.floor)) or 0
            ):
                raise ExprError(
                    f"'{self.site.name}' has an empty range: no value in it has {most} decimals or fewer"
                )
        return DecimalRule(low, high, fewest, most, rule.excluded + self.excluded(entry))

    def digits(self, rule: DigitsRule, entry: Entry) -> Rule:
        signed = entry["signed"].lower() in ("true", "yes") if "signed" in entry else rule.signed
        if signed and not rule.signed:
            raise self.wider("it has no sign")
        return DigitsRule(
            *self.bounds(entry.get("digits", ".."), rule.shortest, rule.longest, whole=True), signed
        )

    def text(self, rule: TextRule, entry: Entry) -> Rule:
        site, old = self.site, rule.chars
        universe = old or VISIBLE + " " * site.last
        if "text" in entry:
            rule = replace(rule, chars=old or VISIBLE + " ", trimmed=True)
        if "chars" in entry:
            rule = replace(
                rule, chars=alphabet(entry["chars"]) + " " * ("text" in entry and " " not in entry["chars"])
            )
            universe = rule.chars
        if "pattern" in entry:
            rule = self.pattern(rule, entry["pattern"], universe, limited="chars" in entry)
        if "one_of" in entry:
            rule = self.words(rule, tuple(dict.fromkeys(entry["one_of"])))
        if old and (extra := [char for char in rule.chars if char not in old]):
            raise self.wider(f"it cannot hold '{extra[0]}'")
        for key in ("text", "length"):
            if key in entry:
                if not site.alone and parse_range(entry[key])[0] == Const(0):
                    raise ExprError(
                        f"'{site.name}' can be empty only if it is alone on its line", "start its length at 1"
                    )
                shortest, longest = self.bounds(entry[key], rule.shortest, rule.longest, whole=True)
                rule = replace(rule, shortest=shortest, longest=longest)
        if " " in rule.chars and not site.last:
            raise ExprError(f"'{site.name}' may hold spaces, so it must end its line and cannot be an array")
        return replace(rule, spaced=rule.spaced or " " in rule.chars)

    def pattern(self, rule: TextRule, pattern: str, universe: str, limited: bool) -> TextRule:
        if len(pattern) > 2000:
            raise ExprError("a pattern may have 2000 characters at most")
        machine = rule.automaton
        if simple := simple_pattern(pattern, universe):
            chars, shortest, longest = simple
        else:
            machine = automaton(pattern, universe)
            chars = "".join(sorted({char for out in machine.moves for some, _ in out for char in some}))
            shortest, longest = match_lengths(machine)
        if limited and (extra := [char for char in chars if char not in universe]):
            raise ExprError(f"the pattern allows '{extra[0]}', and `chars` does not", "keep one of the two")
        bounds = self.meet(
            rule.shortest, rule.longest, Const(shortest), None if longest is None else Const(longest), pattern
        )
        return replace(rule, chars=chars, shortest=bounds[0], longest=bounds[1], automaton=machine)

    def words(self, rule: TextRule, words: tuple[str, ...]) -> TextRule:
        for word in words:
            if not word or not word.isprintable() or word != word.strip():
                raise ExprError(
                    f"{word!r} cannot be a word", "a word is visible text with no space at either end"
                )
            if rule.words and word not in rule.words:
                raise self.wider(f"it cannot be '{word}'")
        lengths = Const(min(map(len, words))), Const(max(map(len, words)))
        shortest, longest = self.meet(rule.shortest, rule.longest, *lengths, "its words")
        return replace(
            rule,
            chars="".join(dict.fromkeys("".join(words))),
            shortest=shortest,
            longest=longest,
            words=words,
        )


def _integer(expr: Expr) -> int | None:
    return expr.value if isinstance(expr, Const) and isinstance(expr.value, int) else None


def _rounded(bound: Expr, way: Callable[[Any], int]) -> Expr:
    return Const(way(bound.value)) if isinstance(bound, Const) else bound


_NARROWERS: dict[type, Callable[[_Narrowing, Any, Entry], Rule]] = {
    IntRule: _Narrowing.integer,
    DecimalRule: _Narrowing.decimal,
    DigitsRule: _Narrowing.digits,
    TextRule: _Narrowing.text,
}
