"""A value's range, from the statement's comparisons, or else from its words; and the conditions left over."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product, takewhile

from setterkit.infer.prose.claims import Claim, quoting
from setterkit.infer.prose.formulas import Comparison, raised, shifted, value_of
from setterkit.infer.prose.mentions import Sentence
from setterkit.infer.prose.phrases import HIGH, LOW, as_meant, said
from setterkit.infer.prose.plan import Item
from setterkit.infer.prose.values import NamedValues, Value
from setterkit.infer.prose.words import slots, words
from setterkit.infer.rules import number_text

LENDERS = 3  # names that a bound may pass through

_ORDERS = {"<": "increasing", "<=": "nondecreasing", ">": "decreasing", ">=": "nonincreasing"}
_NAMES = re.compile(r"(?<![\w.])[A-Za-z]\w*(?![\w(])")


@dataclass(frozen=True)
class Relation:
    left: str
    sign: str
    right: str
    claim: Claim


class Bounds:
    def __init__(self, values: NamedValues) -> None:
        self.values, self.reading = values, values.reading
        self.unread: set[int] = set()  # sentences with a comparison that says nothing of the values
        self.indexed: set[str] = set()  # the values whose range uses the index `i`
        self._spent: set[Relation] = set()
        told = (each for each in self.reading.sentences if each.section not in ("output", "notes"))
        plain = (each for each in self.reading.binding if not each.is_typeset)
        self._is_flat = any(raised(c.right) != c.right for each in plain for c in each.comparisons)
        self.relations = [
            relation
            for each in told
            for c in each.comparisons
            for left, right in product(values.family(c.left), values.family(c.right))
            for relation in self._relations(each, replace(c, left=left, right=right))
        ]

    def _relations(self, sentence: Sentence, found: Comparison) -> Iterator[Relation]:
        typed = found.left, found.right
        is_of_index = any(side in ("i", "j") and side not in self.values for side in typed)
        if is_of_index and not any("[" in self.reading.key(side) for side in typed):
            return
        claim = quoting("", sentence.index, sentence.text[found.start : found.end])
        claims = [as_meant(claim.saying(side), sentence) for side in typed]
        if not sentence.is_typeset:
            claims[1] = self._with_powers(claims[1])
        claim = claim.saying("", *claims).doubted("that this holds for every test", not sentence.is_binding)
        left, right = (self.values.translate(each.text) for each in claims)
        condition = words("condition").search(sentence.text)
        is_of_neighbours = (
            left and right and set(_NAMES.findall(left)) & set(_NAMES.findall(right))
        )  # `ti < ti+1`
        if not (left and right) or is_of_neighbours or (condition and condition.start() < found.end + 4):
            self.unread.add(sentence.index)
        elif absolute := re.fullmatch(r"abs\((\w+)\)", left):
            least = f"-{right}" if re.fullmatch(r"[\w^*.]+", right) else f"-({right})"
            yield Relation(least, found.sign, absolute[1], claim)
            yield Relation(absolute[1], found.sign, right, claim)
        elif _NAMES.search(f"{left} {right}"):
            yield Relation(left, found.sign, right, claim)

    def _with_powers(self, bound: Claim) -> Claim:
        """`n2` is n², if the input has no such name; and beside a flattened 10⁵, `2n` may be 2ⁿ."""
        square = re.fullmatch(r"([A-Za-z])([23])", bound.text)
        if square and not self.values.find(square[0]) and self.values.find(square[1]):
            return bound.saying(f"{square[1]}^{square[2]}").doubted(f"that {square[0]} is a power")
        double = re.match(r"(?:2|10)\*[A-Za-z]", bound.text)
        return bound.doubted(f"that {bound.text} is no power", double and self._is_flat)

    def span(self, value: Value, least: int | Decimal, most: int | Decimal) -> Claim:
        """`least` and `most` are the samples'."""
        ends = []
        for side, seen, end in (LOW, least, "least"), (HIGH, most, "greatest"):
            worded = (c for c in said(value, self.values, side, seen) if self._is_usable(value, c.text))
            found = self._compared(value, value.term, side, ()) or [*worded][:1]
            if broken := [c for c in found if (n := value_of(c.text)) is not None and side * n < side * seen]:
                self.unread.update(quote.sentence for claim in broken for quote in claim.quotes)
                found = []
            nodes = value.key in value.item.keys[:2] and self.values.nodes(value.item)
            usual = Claim(
                number_text(min(seen, 1)) if side == LOW else nodes.name if nodes else number_text(seen)
            )
            missing = f"the {end} {'length' if value.is_string else 'value'}"
            ends.append(_tightest(found, side) if found else usual.doubted(missing))
        ends[0] = self._with_exceptions(value, ends[0])
        span = ends[0].saying(f"{ends[0].text}..{ends[1].text}", ends[1])
        if "i" in _NAMES.findall(span.text.replace("..", " ")) and "i" not in self.values:
            self.indexed.add(value.key)
        return span

    def _with_exceptions(self, value: Value, low: Claim) -> Claim:
        """`Or -1 if there is none` lies outside the formula, and the samples may not show it."""
        least = value_of(low.text)
        is_end = any(extent.until for extent in self.values.plan.extents())
        for sentence in () if value.is_string or is_end else value.near:
            for found in words("exception").finditer(sentence.text):
                *names, number = slots(found)
                named = names and self.values.find(names[0])
                is_its = named is value or (not named and (value.is_many or not value.is_count))
                if is_its and (least is None or int(number) < least):
                    told = quoting("", sentence.index, found[0])
                    text = number if words("or").match(found[0]) else low.text
                    return low.saying(text, told).doubted(f"whether it can be {number}")
        return low

    def _is_usable(self, value: Value, bound: str) -> bool:
        usable = {self.values[key].name for key in value.visible}
        return set(_NAMES.findall(bound)) <= usable | ({"i"} - self.values.keys() if value.is_many else set())

    def _compared(self, value: Value, term: str, side: int, passed: tuple[str, ...]) -> list[Claim]:
        """The most direct bounds of `term` that `value` may use. A name that is read later lends its own."""
        found: dict[int, list[Claim]] = {}
        for each in self.relations if len(passed) <= LENDERS else ():
            own, other = (each.left, each.right)[::side]
            if each.sign == "!=" or other in passed:
                continue
            if own == term and self._is_usable(value, other):
                rank, claims = 0, [each.claim.saying(other)]
            elif own == term:
                lenders = (v for v in self.values.values() if v.name == other and v.item != value.item)
                if not value.is_array and any(lender.is_many for lender in lenders):
                    continue  # `0 <= a_i <= n` does not say that n can be 0
                lent = self._compared(value, other, side, (*passed, term))
                rank, claims = 1, [claim.saying(claim.text, each.claim) for claim in lent]
            elif side == HIGH and term in re.split(r"[*+]", own) and value_of(other) is not None:
                rank, claims = 2, [each.claim.saying(other)]  # no part is above the whole
            else:
                continue
            step = -side * (each.sign == "<" and (value.column.integers or value.is_string))
            if not rank and not passed and bool(step) == (each.sign == "<"):
                self._spent.add(each)
            for claim in claims:
                is_partial = not all(
                    self.reading.sentences[quote.sentence].is_binding for quote in claim.quotes
                )
                found.setdefault(rank + 3 * is_partial, []).append(claim.saying(shifted(claim.text, step)))
        if not found or min(found) < 3:
            return found[min(found)] if found else []
        return [
            max(found[min(found)], key=lambda claim: side * (value_of(claim.text) or 0))
        ]  # the widest subtask

    def conditions(self) -> Iterator[tuple[Item | None, Claim]]:
        """Once every range is made. A condition with an item holds in each of its rounds."""
        in_cases = [value.name for value in self.values.values() if value.is_many and self.values.plan.cases]
        for each in self.relations:
            sides = sorted((each.left, each.right)) if each.sign == "!=" else (each.left, each.right)
            claim = each.claim.saying(f" {each.sign} ".join(sides))
            if each not in self._spent and self.reading.sentences[claim.quotes[0].sentence].is_binding:
                yield None, claim.doubted("what is summed", any(f"sum({n})" in claim.text for n in in_cases))
        for value in self.values.values():
            for sentence in self.reading.binding:
                if (run := sentence.runs.get(value.key)) and run.order:
                    yield value.item, quoting(f"{_ORDERS[run.order]}({value.name})", sentence.index)
            for letter in self.values.phrases(value, "contains"):
                yield value.item, letter.saying(f"count({value.name}, {letter.text!r}) >= 1")
        for sentence in self.reading.binding:
            start = 0
            for found in words("at_most").finditer(sentence.text):
                most = as_meant(quoting(slots(found)[0], sentence.index, found[0]), sentence)
                for total in self._totals(sentence.text[start : found.start()], in_cases):
                    yield None, most.saying(f"{total.text} <= {most.text}", total)
                start = found.end()

    def _totals(self, text: str, in_cases: list[str]) -> Iterator[Claim]:
        """`The sum of n`, `the total length`."""
        for found in words("sum").finditer(text):
            value, after = self.values.find(slots(found)[0]), text[found.end() :]
            if value and not value.is_string and not re.match(r" ?[-+*^]", after):
                is_listed = re.match(r"(?:,|,? \w+) ([b-zB-Z])\b", after)
                if is_listed and (other := self.values.find(is_listed[1])):
                    yield Claim(f"sum({other.name})").doubted("what is summed")
                yield Claim(f"sum({value.name})").doubted(
                    "what is summed", is_listed or value.name in in_cases
                )
        strings = [each for each in self.values.values() if each.is_string]
        if strings and words("total_length").search(text):
            is_unclear = strings[1:] or strings[-1].name in in_cases
            yield Claim(f"total_length({strings[-1].name})").doubted("what is summed", is_unclear)


def _tightest(claims: Sequence[Claim], side: int) -> Claim:
    numbers = {claim.text: number for claim in claims if (number := value_of(claim.text)) is not None}
    texts = list(dict.fromkeys(claim.text for claim in claims if claim.text not in numbers))
    text, *others = texts + sorted(numbers, key=lambda each: side * numbers[each])[:1]
    for other in others:
        text = f"{'min' if side == HIGH else 'max'}({text}, {other})"
    # Two sentences that give one name two limits may speak of two values.
    differ = len({c.text for c in claims}) > 1 and len({c.quotes[0].sentence for c in claims}) > 1
    return claims[0].saying(text, *claims).doubted("which of its limits holds", differ)


def may_be_misnamed(value: Value, bounds: Bounds) -> bool:
    """An unnamed value before it may be the one that the name means; and formulas list names in any order."""
    values = bounds.values
    counted = {extent.text for extent in values.plan.extents() if extent.stated}
    before = [
        each
        for at, each in enumerate(values.values())
        if at < [*values].index(value.key) or each.item == value.item
    ]
    unnamed = (each for each in before if each.key[0] == "?" and not each.is_string)
    if value.key[0] != "?" and any(f"{{{each.key}}}" not in counted for each in unnamed):
        return True
    # So may one after it, where the outline is unsure or has passed over a name with limits.
    mentions = bounds.reading.mentions
    passed = takewhile(lambda each: each.key != value.key, mentions)
    is_unsure = any(each.key in bounds.reading.limited and each.key not in values for each in passed)
    is_unsure |= not all(extent.stated for extent in values.plan.extents())
    if is_unsure and value.key[0] != "?" and any(key[0] == "?" for key in values):
        return True
    line = {values[key].name for key in value.item.keys if not values[key].is_array}
    limits = [r for r in bounds.relations if {r.left, r.right} & line and r.sign != "!="]
    differ = len({r.claim.quotes for r in limits}) > 1 or any({r.left, r.right} <= line for r in limits)
    is_listed = any(m.in_formula and m.key in value.item.keys for m in mentions)
    return bool(value.item.rows[0].kind) or (is_listed and value.name in line and len(line) > 1 and differ)
