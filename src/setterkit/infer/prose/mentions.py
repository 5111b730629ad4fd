"""What a statement's sentences mention: names, in order, and counts such as `n - 1 lines`.

A name's *key* is its letters, with `[]` after them if it has an index: `t` and `t_i` may be two values.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from setterkit.infer.prose.formulas import (
    FUNCTIONS,
    LONGEST_LINE,
    NAME,
    Comparison,
    comparisons,
    plain,
    terms,
)
from setterkit.infer.prose.page import BULLET, PageLine, paragraphs
from setterkit.infer.prose.words import numeral, slots, words

SYMBOL = re.compile(rf"(?<![\w.])(?!(?:{'|'.join(FUNCTIONS)})\(){NAME}")
NOUNS = ("lines", "values", "characters", "cases")

_SENTENCE_END = re.compile(r"(?<=[^. ][.!?])(?<!\b[a-z]\.[a-z]\.)\s+(?=[^\W\da-zа-яіїє]|\$|\\\()")
_ENUMERATION = re.compile(
    r"\b([A-Za-z]+)_?(?:i_?)?([0-2])(?: ?(,|[<>]=?|) ?\1_?i?\d)* ?(,|[<>]=?|) ?\.\.\. ?(?:,|[<>]=?)? ?"
    r"\1_?(\d*[A-Za-z]|\d+)(?:(?:_| ?- ?)(\d)\b)?\b"
)


@dataclass(frozen=True)
class IndexedRun:
    """`a_2, ..., a_n` has the start 2, the count `n-1`, and no order."""

    start: int
    count: str
    order: str


@dataclass
class Sentence:
    index: int
    line: int
    section: str
    raw: str
    text: str  # plain, with each run as its `a_i`
    runs: dict[str, IndexedRun] = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)
    is_binding: bool = False  # what it says holds for every test

    @property
    def is_typeset(self) -> bool:
        return bool(re.search(r"[$\\]", self.raw)) or "^" in self.text


@dataclass(frozen=True)
class Mention:
    key: str
    sentence: int
    in_formula: bool  # nothing else names it, so its place on the line is not sure


@dataclass(frozen=True)
class StatedCount:
    expression: str  # over names as they are written
    noun: str  # one of NOUNS, or ''
    sentence: int


class Reading:
    def __init__(self, lines: Sequence[PageLine]) -> None:
        self.sentences = list(_sentences(lines))
        self.binding = [each for each in self.sentences if each.section in ("input", "limits")]
        self.runs = {key: run for each in self.binding for key, run in each.runs.items()}
        sides = (side for each in self.binding for c in each.comparisons for side in (c.left, c.right))
        self._compared = {symbol for side in sides for symbol in SYMBOL.findall(side)}
        self._compared -= {each for each in self._compared if words("common").fullmatch(each)}
        self.limited = set(map(self._key, self._compared))
        symbols = (symbol for each in self.binding for symbol in SYMBOL.findall(each.text))
        self._indexed = {key for key in map(self._key, filter(self._may_be_name, symbols)) if "[" in key}
        self.counts = [count for each in self.sentences for count in self._counts(each)]
        self.mentions = self._mentions()

    def key(self, symbol: str) -> str:
        """`the array a` is `a_i`, unless `a` has limits of its own."""
        key = self._key(symbol)
        return f"{key}[]" if f"{key}[]" in self._indexed and key not in self.limited else key

    def keys_in(self, sentence: Sentence) -> set[str]:
        return set(map(self.key, SYMBOL.findall(words("article").sub("", sentence.text))))

    def keyed(self, count: str) -> str:
        """A count over `{key}`s."""
        return SYMBOL.sub(lambda name: f"{{{self.key(name[0])}}}", count).replace("/", "//")

    @staticmethod
    def _key(symbol: str) -> str:
        indexed = re.fullmatch(r"([A-Za-z]+\d?)_(?:[ijk]{1,2}|\d?i\d?)|([A-Za-z]\d?)(?:i|ij|j)", symbol)
        if indexed:
            return (indexed[1] or indexed[2]) + "".join(re.findall(r"\d", symbol.partition("_")[2])) + "[]"
        return symbol.replace("_", "", 1)

    def _may_be_name(self, symbol: str) -> bool:
        return symbol in self._compared or bool(re.fullmatch(r"[A-Za-z](?:\d|i|ij)?|\w+_\w+", symbol))

    def _counts(self, sentence: Sentence) -> Iterator[StatedCount]:
        for run in sentence.runs.values():
            yield StatedCount(run.count, "values", sentence.index)
        for found in words("length").finditer(sentence.text):
            yield StatedCount(slots(found)[0], "characters", sentence.index)
        text = re.sub(r"[^\W\d][\w']+", lambda word: str(numeral(word[0]) or word[0]), sentence.text)
        text = words("sum").sub("", text)
        if words("grid").search(text) and (size := re.search(r"\b([A-Za-z])\*([A-Za-z])\b(?! ?[<>])", text)):
            yield StatedCount(size[1], "lines", sentence.index)
            yield from (StatedCount(size[2], noun, sentence.index) for noun in ("values", "characters"))
        for term in terms(text):
            after = re.match(r"(?: \([^()]*[<>][^()]*\))?((?: [^\W\d][\w-]+,?){1,4})", text[term.end :])
            is_article = words("article").match(text, term.start) or text[: term.start].endswith(("'", "’"))
            if after and not is_article and all(map(self._may_be_name, SYMBOL.findall(term.text))):
                nouns = [(word.start(), noun) for noun in NOUNS if (word := words(noun).search(after[1]))]
                if nouns or len(after[1].split()[0]) > 4:
                    yield StatedCount(term.text, min(nouns)[1] if nouns else "", sentence.index)

    def _mentions(self) -> list[Mention]:
        """Each name once: in the first paragraph that has it, and outside a formula if it can be."""
        everything = " ".join(each.text for each in self.binding)
        indices = set(re.findall(rf"{words('ordinal').pattern}|[A-Za-z]_\w?([ij])\b", everything))
        unwanted = {letter for found in indices for letter in found if letter != "k"}
        unwanted |= set(words("pronoun").findall(everything)) - self._compared
        unwanted |= {"i", "j"} if self._indexed else set()
        ranks: dict[str, tuple[bool, int, bool, int, int]] = {}
        for each in self.binding:
            named = {symbol for c in each.comparisons for symbol in SYMBOL.findall(f"{c.left} {c.right}")}
            marked = set(re.findall(rf"(?:\$|\\\(|`)({NAME})(?:\$|\\\)|`)", each.raw))
            for term in terms(each.text):
                symbol, after = term.text, each.text[term.end :]
                if found := re.fullmatch(rf"abs\(({NAME})\)", symbol):
                    symbol = found[1]
                if not SYMBOL.fullmatch(symbol) or symbol in unwanted or re.match(r"['\"’”»]", after):
                    continue
                is_character = f"texttt{{{symbol}}}" in each.raw and symbol not in self._compared
                if is_character or words("rank").match(each.text, term.start):
                    continue
                is_article = words("article").match(each.text, term.start)
                is_ending = each.text[: term.start].endswith(("'", "’", ".")) or re.match(
                    r"\.\s?[a-z]", after
                )
                if self.key(symbol) != self._key(symbol) or re.search(r"{[^}]*$", each.text[: term.start]):
                    continue
                if symbol in marked or (self._may_be_name(symbol) and not is_article and not is_ending):
                    inside = symbol in named and any(c.start <= term.start < c.end for c in each.comparisons)
                    rank = each.section != "input", each.line, inside, each.index, term.start
                    ranks[self.key(symbol)] = min(rank, ranks.get(self.key(symbol), rank))
        ordered = sorted(ranks.items(), key=lambda item: (item[1][0], *item[1][3:]))
        return [Mention(key, rank[3], rank[2]) for key, rank in ordered]


def _sentences(lines: Sequence[PageLine]) -> Iterator[Sentence]:
    index, names = 0, dict[str, int]()
    has_input = any(line.section == "input" for line in lines)
    for section, group in groupby(lines, lambda line: line.section):
        section = "input" if section == "story" and not has_input else section
        is_scored = False
        for number, paragraph in paragraphs(list(group)):
            for raw in _SENTENCE_END.split(paragraph):
                line = number + paragraph[: paragraph.find(raw)].count("\n")
                raw = " ".join(re.sub(f"^{BULLET}", "", raw).split())[:LONGEST_LINE]
                # What follows a word about points is about some of the tests.
                is_scored |= section in ("input", "limits") and bool(words("points").search(raw))
                sentence = Sentence(index, line, "scoring" if is_scored else section, raw, plain(raw))
                _fold_runs(sentence)
                sentence.comparisons = list(comparisons(sentence.text))
                if sentence.section == "input":
                    _tell_apart(sentence, names)
                sentence.is_binding = sentence.section in ("input", "limits")
                index += 1
                yield sentence


def _tell_apart(sentence: Sentence, names: dict[str, int]) -> None:
    """A later line may have an `x` of its own, with limits of its own: it becomes `x2`."""
    lefts, rights = ({getattr(c, side) for c in sentence.comparisons} for side in ("left", "right"))
    bounded = lefts & rights | {each[4:-1] for each in lefts if each.startswith("abs(")}
    prose = sentence.text
    for each in sentence.comparisons:
        prose = prose.replace(sentence.text[each.start : each.end], "")
    is_new_line = words("lines").search(prose) and words("later").search(prose)
    for name in bounded:
        is_listed = re.search(rf"\b{re.escape(name)}\b(?! \w+s\b| {words(*NOUNS).pattern})", prose)
        if re.fullmatch(r"[A-Za-hk-z](?:_?[ij])?", name) and is_listed and (is_new_line or name not in names):
            names[name] = names.get(name, 0) + 1
    for name, times in names.items():
        if 1 < times < 10 and f"{name[0]}[]" not in sentence.runs:
            article = rf"(?!{words('article').pattern})"
            sentence.text = re.sub(rf"\b{article}{name}\b", f"{name[0]}{times}{name[1:]}", sentence.text)
            sentence.comparisons = list(comparisons(sentence.text))


def _fold_runs(sentence: Sentence) -> None:
    def fold(found: re.Match[str]) -> str:
        start, last = int(found[2]), re.sub(r"(?<=\d)(?=[A-Za-z])", "*", found[5])
        shift = 1 - start - int(found[6] or 0)
        order = (found[3] or found[4]).strip(",")
        if order or f"{found[1]}[]" not in sentence.runs:
            sentence.runs[f"{found[1]}[]"] = IndexedRun(start, f"{last}{shift:+}" if shift else last, order)
        return f"{found[1]}_i"

    sentence.text = _ENUMERATION.sub(fold, sentence.text)
