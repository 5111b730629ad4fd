"""The values of an outline: their names, what the samples hold for them, and the sentences about them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count

from setterkit.infer import rules
from setterkit.infer.columns import Column
from setterkit.infer.prose.claims import Claim, quoting
from setterkit.infer.prose.mentions import SYMBOL, Reading, Sentence
from setterkit.infer.prose.plan import Item, LinePlan, Seen, evaluate
from setterkit.infer.prose.words import slots, words
from setterkit.infer.shapes import Place
from setterkit.loader.parse import KEYWORDS


@dataclass(eq=False)
class Value:
    key: str
    item: Item
    is_array: bool
    is_count: bool
    visible: list[str]  # the keys of the earlier single values, which its rule may use
    name: str = ""
    near: list[Sentence] = field(default_factory=list)
    column: Column = field(default_factory=Column)
    length: Claim | None = None  # as in `a row of m characters`
    is_string: bool = False

    @property
    def is_many(self) -> bool:
        return self.is_array or bool(self.item.rounds)

    @property
    def term(self) -> str:
        """What its bounds bound."""
        return f"len({self.name})" if self.is_string else self.name


class NamedValues(dict[str, Value]):
    """By key, in the order of the input."""

    def __init__(self, reading: Reading, plan: LinePlan, seen: Seen) -> None:
        self.reading, self.plan, self.seen = reading, plan, seen
        self._lengths: dict[str, str] = {}  # `a string s of length n`, where the input has no n
        self.update((value.key, value) for value in self._listed())
        for value in self.values():
            for tokens, known in seen[value.key]:
                visible = {Place(0, 0, key): known[key] for key in value.visible if key in known}
                value.column.add([token.replace(" ", "_") for token in tokens], visible, False)
            value.near = self._near(value)
            value.length = self._length(value)
            value.is_string = self._is_string(value)
            value.name = self._name(value)
            self._note_length(value)

    def _listed(self) -> Iterator[Value]:
        counts, visible = " ".join(extent.text for extent in self.plan.extents()), list[str]()
        for item in self.plan.items:
            for row in item.rows:
                for at, key in enumerate((*row.singles, *row.arrays)):
                    yield Value(
                        key, item, key in row.arrays, f"{{{key}}}" in counts, [*visible, *row.singles[:at]]
                    )
            visible += () if item.rounds else item.rows[0].singles

    def _name(self, value: Value) -> str:
        """The statement's, unless that is taken; else a letter that the statement does not use."""
        taken = {*KEYWORDS, "kind", *(each.name for each in self.values()), *(self.keys() - {value.key})}
        options = [value.key.strip("[]"), value.key.replace("[]", "i")]
        if value.key[0] == "?":
            taken |= {
                key.strip("[]")
                for key in (*(each.key for each in self.reading.mentions), *self.reading.limited)
            }
            usual = "st" if value.is_string else "abcd" if value.is_array else "xyzuvw"
            options = list("nmkqt" if value.is_count else usual)
        return next(name for name in chain(options, (f"x{n}" for n in count(1))) if name not in taken)

    def _near(self, value: Value) -> list[Sentence]:
        """The sentences from its own up to the next item's, and those that name it."""
        items, start = self.plan.items, value.item.sentence
        stop = min(
            (item.sentence for item in items if item.sentence > start), default=len(self.reading.sentences)
        )
        is_borrowed = any(item.sentence == start for item in items[: items.index(value.item)])
        start += value.key[0] == "?" and is_borrowed and start + 1 < stop
        return [
            each
            for each in self.reading.binding
            if (each.section == "input" and start <= each.index < stop)
            or value.key in self.reading.keys_in(each)
        ]

    def _length(self, value: Value) -> Claim | None:
        near = {each.index for each in value.near}
        sightings = [(len(token), known) for tokens, known in self.seen[value.key] for token in tokens]
        for each in sorted(self.reading.counts, key=lambda each: each.sentence not in near):
            text, sentence = self.reading.keyed(each.expression), self.reading.sentences[each.sentence]
            bounds = (slots(found) for found in words("at_most", "between").finditer(sentence.text))
            is_exact = (each.noun == "characters" or sentence.runs) and each.expression not in chain(*bounds)
            may_be_its = each.sentence in near or "{" in text
            if is_exact and may_be_its and all(size == evaluate(text, known) for size, known in sightings):
                return quoting(self.spell(text), each.sentence).doubted(
                    "the length", each.sentence not in near
                )
        return None

    def _is_string(self, value: Value) -> bool:
        """Digits are a string where the statement calls them one, or gives their length."""
        column, text = value.column, " ".join(each.text for each in value.near)
        symbol = rf"{re.escape(value.key.strip('[]'))}(?:_?i)?\b"
        is_called = re.search(rf"{words('string').pattern} {symbol}|\d <=? \|{symbol}\|", text)
        is_measured = value.length and not value.length.text.isdigit() and max(column.lengths, default=0) > 1
        is_bounded = column.decimals and re.search(rf"(?<![\w|]){symbol} ?<", text)
        is_number = rules.is_integer(column, {}) if column.integers else column.decimals
        return not is_bounded and bool(not is_number or is_called or is_measured)

    def _note_length(self, value: Value) -> None:
        for each in self.reading.counts if value.is_string else ():
            is_its = each.sentence == value.item.sentence and each.noun in ("characters", "values")
            if is_its and self.reading.key(each.expression) not in self:
                self._lengths.setdefault(each.expression, value.term)

    def spell(self, count: str) -> str:
        return re.sub(r"{(.*?)}", lambda key: self[key[1]].name, count)

    def find(self, symbol: str) -> Value | None:
        key = self.reading.key(symbol)
        bare = self.get(key.strip("[]"))
        return self.get(key) or self.get(f"{key}[]") or (bare if bare and bare.is_many else None)

    def family(self, symbol: str) -> list[str]:
        """`x_i` stands for `x1`, `x2` and `x3` where the input has only those."""
        stem = self.reading.key(symbol).strip("[]")
        is_known = not SYMBOL.fullmatch(symbol) or self.find(symbol)
        return [key for key in self if not is_known and re.fullmatch(rf"{stem}\d", key)] or [symbol]

    def translate(self, expression: str) -> str | None:
        """In the description's names. None if it has a name that the input has not."""

        def name(symbol: re.Match[str]) -> str:
            value = self.find(symbol[0])
            return value.term if value else self._lengths.get(symbol[0], "i" if symbol[0] == "i" else "?")

        text = re.sub(r"(?:abs|len)\((len\(\w+\))\)", r"\1", SYMBOL.sub(name, expression))
        return None if "?" in text else re.sub(r"sum\(len\((\w+)\)\)", r"total_length(\1)", text)

    def trimmed(self, before: str) -> str:
        """Without the small words at its end, such as `, each of which is`."""
        small = rf"(?:^|[\s,(—–-]+)(?:{words('is', 'small').pattern}\b)?[\s,(—–-]*$"
        while (shorter := re.sub(small, "", before)) != before:
            before = shorter
        return before

    def subjects(self, before: str) -> list[Value]:
        """The values that these words end with, as in `n and m are`; but not `the sum of n`."""
        before = re.sub(r" ?\([^()]*[<>][^()]*\)", "", before[-200:])
        names = rf"(?<![-+*/^|])\b\w+(?:(?:,? {words('and').pattern} |, ?)\w+)*"
        found = re.search(rf"(?:({words('of').pattern}) )?({names})$", self.trimmed(before))
        listed = [self.find(name) for name in re.findall(r"\w+", found[2])] if found and not found[1] else []
        return [each for each in listed if each] if listed and listed[-1] else []

    def told_by(self, sentence: Sentence) -> list[Item]:
        return [item for item in self.plan.items if item.sentence == sentence.index]

    def nodes(self, item: Item) -> Value | None:
        """If the item's lines look like a graph's edges, the number of its nodes."""
        ends = [self[key] for key in item.rows[0].singles[:2]]
        if len(ends) < 2 or not item.rounds or item.rows[0].kind or not all(v.column.integers for v in ends):
            return None
        if not any(words("edge").search(each.text) for value in ends for each in value.near):
            return None
        others = {extent.text for extent in (self.plan.cases, item.rounds) if extent}
        for key in ends[0].visible:
            gaps = [dict(each.column.value_gaps.items()).get(Place(0, 0, key)) for each in ends]
            if f"{{{key}}}" not in others and all(gap and gap.most <= 0 for gap in gaps):
                return self[key]
        return None

    def phrases(self, value: Value, key: str) -> Iterator[Claim]:
        """The slot of each such phrase that follows the value's name."""
        for sentence in self.reading.binding:
            for found in (
                () if words("condition").search(sentence.text) else words(key).finditer(sentence.text)
            ):
                if value in self.subjects(sentence.text[: found.start()]):
                    yield quoting(slots(found)[0], sentence.index, found[0])
