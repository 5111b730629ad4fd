"""An outline of the input, and reading a sample along it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from setterkit.infer.examples import as_count
from setterkit.infer.prose.formulas import value_of
from setterkit.infer.prose.mentions import Mention, Reading, StatedCount
from setterkit.infer.prose.words import words

_KEY = re.compile(r"{(.*?)}")

Known = Mapping[str, int]
Sighting = tuple[list[str], Known]


@dataclass(frozen=True)
class HowMany:
    """How many: an expression over `{key}`s, or, with `until`, the line that ends them."""

    text: str
    stated: StatedCount | None = None
    until: bool = False


@dataclass(frozen=True)
class Row:
    """Single values, then perhaps arrays in turn. A key that starts with `?` is not the statement's."""

    singles: tuple[str, ...] = ()
    arrays: tuple[str, ...] = ()
    length: HowMany | None = None
    kind: str = ""  # the first token, where it chooses the row
    is_text: bool = False

    def read(self, tokens: list[str], known: Known) -> tuple[dict[str, list[str]], Known] | None:
        tokens = [" ".join(tokens)] if self.is_text else tokens[bool(self.kind) :]
        found = {key: [token] for key, token in zip(self.singles, tokens, strict=False)}
        known = {**known, **{k: n for k, (token,) in found.items() if (n := as_count(token)) is not None}}
        size = evaluate(self.length.text, known) if self.length else 0
        if size < 0 or len(tokens) != len(self.singles) + size * len(self.arrays):
            return None
        rest = tokens[len(self.singles) :]
        return found | {key: rest[turn :: len(self.arrays)] for turn, key in enumerate(self.arrays)}, known


@dataclass(frozen=True)
class Item:
    rows: tuple[Row, ...]  # several for typed lines
    rounds: HowMany | None
    sentence: int  # where the statement speaks of it, or of the item before

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for row in self.rows for key in (*row.singles, *row.arrays)))


@dataclass(frozen=True)
class LinePlan:
    """`head`, then `cases` rounds of `body`."""

    head: tuple[Item, ...] = ()
    cases: HowMany | None = None
    body: tuple[Item, ...] = ()

    @property
    def items(self) -> tuple[Item, ...]:
        return self.head + self.body

    def extents(self) -> list[HowMany]:
        found = (each for item in self.items for each in (item.rounds, *(row.length for row in item.rows)))
        return [each for each in (self.cases, *found) if each]


Seen = dict[str, list[Sighting]]


def evaluate(text: str, known: Known) -> int:
    """Negative where it is no count."""
    if text[1:-1] in known:
        return known[text[1:-1]]
    return _count(_KEY.sub(lambda key: str(known.get(key[1], "?")), text))


@lru_cache(maxsize=4096)
def _count(text: str) -> int:
    value = value_of(text)
    return value if isinstance(value, int) else -1


class Walk:
    """Reads one sample. Past its end there are empty lines, for the empty arrays that copying lost."""

    def __init__(self, lines: list[list[str]], at: int = 0) -> None:
        self.lines, self.at = lines, at
        self.seen: Seen = {}
        self.rounds: list[tuple[HowMany, int]] = []

    def line(self) -> list[str]:
        self.at += 1
        return self.lines[self.at - 1] if self.at <= len(self.lines) else []

    def repeat(self, extent: HowMany | None, known: Known) -> Iterator[None]:
        """Raises `LookupError` where the lines run out."""
        size = (
            len(self.lines) + 1 if extent and extent.until else evaluate(extent.text, known) if extent else 1
        )
        if not 0 <= size <= len(self.lines) + 1:
            raise LookupError
        for done in range(size):
            if extent and extent.until:
                ending = extent.text != "eof" and " ".join(self.lines[self.at]) == extent.text
                if ending or self.at >= len(self.lines):
                    self.at += ending
                    return self.rounds.append((extent, done))
            yield

    def items(self, items: Sequence[Item], known: Known) -> Known:
        for item in items:
            for _ in self.repeat(item.rounds, known):
                tokens = self.line()
                rows = [row for row in item.rows if not row.kind or tokens[:1] == [row.kind]]
                if not (found := rows[0].read(tokens, known)):
                    raise LookupError
                for key, values in found[0].items():
                    self.seen.setdefault(key, []).append((values, found[1]))
                known = known if item.rounds else found[1]
        return known

    def fits(self, plan: LinePlan) -> bool:
        try:
            known = self.items(plan.head, {})
            for _ in self.repeat(plan.cases, known) if plan.cases else ():
                self.items(plan.body, known)
        except LookupError:
            return False
        return 0 <= self.at - len(self.lines) <= 2


def with_line_breaks(reading: Reading, sample: str) -> str | None:
    """A sample that copying put on one line, broken where the statement starts a line. None unless that
    uses up its tokens exactly.
    """
    tokens, lines, known = sample.split(), list[str](), dict[str, int]()
    for sentence in (each for each in reading.binding if words("next").search(each.text)):
        mentions: list[Mention] = [each for each in reading.mentions if each.sentence == sentence.index]
        sizes = {
            count.noun: size
            for count in reading.counts
            if count.sentence == sentence.index
            and (size := evaluate(reading.keyed(count.expression), known)) >= 0
        }
        width = sizes.get("values", len(mentions) or int("characters" in sizes))
        for _ in range(min(sizes.get("lines", 1), len(tokens)) if width else 0):
            line, tokens = tokens[:width], tokens[width:]
            counts = zip(mentions, map(as_count, line), strict=False)
            known |= {each.key: count for each, count in counts if count is not None}
            lines.append(" ".join(line) if len(line) == width else "")
    return None if tokens or not all(lines) else "\n".join(lines) + "\n"
