"""A statement becomes a description in which each line says where it came from.

Every claim is held to the samples by the validator itself. One that they break is not written: its
sentence is listed as unread.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from setterkit.base.errors import TkError, UsageError
from setterkit.base.visible import visible
from setterkit.infer.api import draft
from setterkit.infer.examples import Example
from setterkit.infer.marks import UNREAD
from setterkit.infer.prose.bounds import Bounds
from setterkit.infer.prose.claims import FROM_SAMPLES, Claim, Quote
from setterkit.infer.prose.formulas import shifted, value_of
from setterkit.infer.prose.guarantees import graphs, guarantees
from setterkit.infer.prose.mentions import Reading, Sentence
from setterkit.infer.prose.page import Page, Sample
from setterkit.infer.prose.phrases import HIGH, MEANING, phrases
from setterkit.infer.prose.plan import HowMany, Item, LinePlan, Row, Seen, Walk, with_line_breaks
from setterkit.infer.prose.planner import Planner
from setterkit.infer.prose.rules import guessed_rule, stated_rule
from setterkit.infer.prose.values import NamedValues, Value
from setterkit.infer.prose.words import words
from setterkit.infer.rules import plain_or_quoted, quoted, span_text
from setterkit.loader.problem import parse_spec
from setterkit.validate.api import validate

LONGEST_PROMISE = 16  # words beside those that were read; a longer sentence may promise a second thing


@dataclass(frozen=True)
class Described:
    text: str  # all of the description but its title
    samples: tuple[Sample, ...]
    tolerance: str | None
    notes: tuple[str, ...]


def describe(page: Page, shown: str) -> Described:
    if not page.samples:
        hint = "add one at the end: a line 'Input example', the input, a line 'Output example', the output"
        raise UsageError("found no sample in this statement", shown, hint=hint)
    reading, notes = Reading(page.lines), list[str]()
    samples = _mended(reading, page.samples, notes)
    plan = Planner(reading, [sample.input for sample in samples]).best()
    writer = plan and _Writer(reading, plan, samples)
    if writer and writer.settle():
        text, samples, unread = writer.text(), writer.samples, writer.unread()
    else:
        text, unread = (
            _from_samples(samples, shown),
            [each for each in reading.binding if _says_more(each, [])],
        )
        notes.append("the samples do not fit the statement's names, so the draft has only what they show")
    tolerance, judging = _judging(reading, samples)
    limits = []
    for key, each in sorted(page.resources.items(), reverse=True):
        if _accepts(f"limits: {{{key}: {each.value}}}\n{text}", []):
            limits.append(f"  {key}: {each.value}  # line {each.line}\n")
        else:
            text += f"{UNREAD}, line {each.line}: the {key} limit, {each.value}\n"
    if "time" not in page.resources:
        notes.append("found no time limit, so it is 2s; 'limits: {time: 1s}' in the description sets one")
    left = sorted({each.index: each for each in unread + judging}.items())
    comments = [f"{UNREAD}, line {each.line}: {visible(each.raw, 300)}\n" for _, each in left]
    return Described(
        "".join(["limits:\n"] * bool(limits) + limits + [text, *comments]),
        tuple(samples),
        tolerance,
        tuple(notes),
    )


def _mended(reading: Reading, samples: list[Sample], notes: list[str]) -> list[Sample]:
    if not all(sample.in_cell for sample in samples):
        return samples
    broken = [with_line_breaks(reading, sample.input) or "" for sample in samples]
    if not all(broken) or broken == [sample.input for sample in samples]:
        return samples
    notes.append(
        "the samples had lost their line breaks, and got them back where the statement starts a line"
    )
    if any(" " in (sample.output or "") for sample in samples):
        notes.append("their outputs may have lost theirs too, so they are left to the reference solution")
        samples = [replace(sample, output=None) for sample in samples]
    return [replace(sample, input=text) for sample, text in zip(samples, broken, strict=True)]


def _from_samples(samples: list[Sample], shown: str) -> str:
    try:
        text = draft([Example(str(each.line), len(each.input), each.input.__str__) for each in samples]).text
        if _accepts(text, samples):
            return text
    except UsageError:
        pass
    hint = (
        "give each sample its line breaks, with nothing else under its heading; or start from 'tk new NAME'"
    )
    raise UsageError("found no structure that fits the samples", shown, samples[0].line, hint)


def _accepts(text: str, samples: list[Sample]) -> bool:
    try:
        spec = parse_spec(text.encode())
        return all(validate(spec, sample.input.encode()).ok for sample in samples)
    except TkError:
        return False


def _judging(reading: Reading, samples: list[Sample]) -> tuple[str | None, list[Sentence]]:
    """The tolerance, and the sentences by which an exact comparison would give wrong verdicts."""
    tolerance, unread = None, []
    cues = {"output": words("any_answer"), "story": words("promise"), "scoring": re.compile(r"\d")}
    has_decimals = any(re.search(r"\d\.\d", sample.output or "") for sample in samples)
    for each in reading.sentences:
        is_error = each.section == "output" and words("error").search(each.text)
        if is_error and has_decimals and (power := re.search(r"(?:10 ?\^? ?\(?|1e)- ?(\d\d?)\b", each.text)):
            tolerance = f"1e-{power[1]}"
        elif is_error or (each.section in cues and cues[each.section].search(each.text)):
            unread.append(each)
    files = (each for each in reading.binding if re.search(r"(?i)\binput\.txt|\w\.in\b", each.text))
    return tolerance, [*unread, *list(files)[:1]]


def _says_more(sentence: Sentence, quotes: list[Quote]) -> bool:
    """It promises something that these quotes of it do not cover."""
    rest = sentence.text
    for quote in quotes:
        rest = rest.replace(quote.text, " ") if quote.text else rest
    for each in sentence.comparisons:
        chain = sentence.text[each.start : each.end]
        rest = rest.replace(chain, " ") if re.search(r"\b[ij]\b", chain) else rest
    if words("property", "multiple", "distinct", "nondecreasing", "nonincreasing").search(rest) or re.search(
        r"[<>∈]|!=|\d\^|\d{4}|\| = \d", rest
    ):
        return True
    is_listed = sentence.section == "limits" and not words("integers_only").search(rest)
    is_covered = quotes and len(rest.split()) < LONGEST_PROMISE
    is_promise = words("promise").search(rest) and not is_covered
    return bool((is_listed and not quotes) or is_promise) and not rest.endswith(":")


class _Writer:
    def __init__(self, reading: Reading, plan: LinePlan, samples: list[Sample]) -> None:
        self.reading, self.plan = reading, plan
        self.samples, self.rounds = list[Sample](), dict[HowMany, list[int]]()
        seen: Seen = {}
        for sample in samples:
            walk = Walk([line.split() for line in sample.input.splitlines()])
            walk.fits(plan)
            self.samples.append(replace(sample, input=sample.input + "\n" * (walk.at - len(walk.lines))))
            for key, sightings in walk.seen.items():
                seen.setdefault(key, []).extend(sightings)
            for extent, done in walk.rounds:
                self.rounds.setdefault(extent, []).append(done)
        self.values = NamedValues(reading, plan, seen)
        self.bounds = Bounds(self.values)
        self.stated = {
            key: rule for key, value in self.values.items() if (rule := stated_rule(value, self.bounds))
        }
        self.rules = {key: guessed_rule(value, self.values) for key, value in self.values.items()}
        self.conditions: list[tuple[Item | None, Claim]] = []
        self.graphs: dict[Item, Claim] = {}
        self.refused: list[Quote] = []

    def settle(self) -> bool:
        """Takes each claim that the samples meet. False if they do not even meet the guesses."""
        if not self._holds():
            return False
        for key, claim in self.stated.items():
            guess, self.rules[key] = self.rules[key], claim
            if not self._holds():
                self.rules[key] = replace(guess, doubts=(f"{claim.text} could not be used",))
                self.refused += claim.quotes
        for condition in (*self.bounds.conditions(), *guarantees(self.values)):
            if condition[1].text not in (claim.text for _, claim in self.conditions):
                self.conditions.append(condition)
                if not self._holds():
                    self.refused += self.conditions.pop()[1].quotes
        told = {claim.text for _, claim in self.conditions}
        ends = {item: sorted(self.values[key].name for key in item.keys[:2]) for item in self.plan.items}
        for item, claim in graphs(self.values, {item for item in ends if " != ".join(ends[item]) in told}):
            self.graphs[item] = claim
            if not self._holds():
                del self.graphs[item]
        return True

    def _holds(self) -> bool:
        return _accepts(self.text(), self.samples)

    def unread(self) -> list[Sentence]:
        claims = [*self.rules.values(), *(claim for _, claim in self.conditions), *self.graphs.values()]
        quotes = [quote for claim in claims for quote in claim.quotes]
        quotes += (Quote(each.sentence, "") for each in self.reading.counts if each.noun == "characters")
        failed = {quote.sentence for quote in self.refused} | self.bounds.unread
        return [
            each
            for each in self.reading.binding
            if each.index in failed
            or _says_more(each, [quote for quote in quotes if quote.sentence == each.index])
        ]

    def _comment(self, claim: Claim) -> str:
        by_line: dict[int, dict[str, None]] = {}
        for quote in claim.quotes:
            by_line.setdefault(self.reading.sentences[quote.sentence].line, {})[quote.text] = None
        sources = [
            f"line {line}: {', '.join(filter(None, texts))}".removesuffix(": ")
            for line, texts in by_line.items()
        ]
        doubts = [f"guess: {', '.join(claim.doubts)}"] * bool(claim.doubts)
        return f"  # {visible('; '.join(doubts + sources), 200)}"

    def _noted(self, key: str, claim: Claim) -> str:
        return f"{key}{claim.text}{self._comment(claim)}"

    def text(self) -> str:
        lines = [line for item in self.plan.head for line in self._item(item)]
        if self.plan.cases:
            inner = [f"  {line}" for item in self.plan.body for line in self._item(item)]
            required = self._required([item for item in self.plan.body if not item.rounds])
            lines += _listed([*self._head(self.plan.cases, ""), "lines:", *inner, *required])
        rules = (self._noted(f"  {self.values[key].name}: ", rule) for key, rule in self.rules.items())
        required = self._required([None, *(item for item in self.plan.head if not item.rounds)])
        return "\n".join(["input:", *(f"  {line}" for line in lines), "values:", *rules, *required, ""])

    def _required(self, items: list[Item] | list[Item | None]) -> list[str]:
        claims = [claim for item, claim in self.conditions if item in items]
        safe = (
            replace(claim, text=quoted(claim.text)) if re.search(r"[#:]", claim.text) else claim
            for claim in claims
        )
        return ["require:"] * bool(claims) + [self._noted("  - ", claim) for claim in safe]

    def _source(self, text: str, extent: HowMany | None, sentence: int = -1) -> Claim:
        doubts = ("the statement does not give this count",) if extent and not extent.stated else ()
        sentence = extent.stated.sentence if extent and extent.stated else sentence
        if sentence < 0 and not doubts:
            return Claim(text, (), ("the statement does not name this line",))
        return Claim(text, (Quote(sentence, ""),) * (sentence >= 0), doubts)

    def _head(self, rounds: HowMany, counted: str) -> list[str]:
        if not rounds.until:
            claim = self._source(counted or self.values.spell(rounds.text), rounds)
            # One sample fits many a fixed number of lines.
            is_unsure = rounds.text.isdigit() and rounds.stated and len(self.plan.items) > 1
            return [self._noted("repeat: ", claim.doubted("what this number counts", is_unsure))]
        least, most = min(1, *self.rounds[rounds]), max(self.rounds[rounds])
        told = (
            p.ends.get(HIGH) for s in self.reading.binding for p in phrases(s) if p.noun in ("lines", "cases")
        )
        spans = (c.saying(f"{least}..{c.text}") for c in told if c and (value_of(c.text) or 0) >= most)
        span = next(
            (each.doubted(MEANING) for each in spans), Claim(span_text(least, most)).doubted(FROM_SAMPLES)
        )
        return [f"until: {plain_or_quoted(rounds.text)}", self._noted("repeat: ", span)]

    def _counted(self, extent: HowMany, values: list[Value]) -> str:
        """With the index, where a rule uses it."""
        text = self.values.spell(extent.text)
        key = next((value.key for value in values if value.key in self.bounds.indexed), None)
        if key is None:
            return text
        start = self.reading.runs[key].start if key in self.reading.runs else 1
        return f"i={start}..{shifted(text, start - 1)}"

    def _row(self, row: Row) -> str:
        singles, arrays = ([self.values[key] for key in keys] for keys in (row.singles, row.arrays))
        parts = [value.name for value in singles]
        if row.length:
            names = " ".join(value.name for value in arrays)
            parts.append(f"{f'({names})' if arrays[1:] else names}[{self._counted(row.length, arrays)}]")
        return " ".join(parts) or '""'

    def _item(self, item: Item) -> list[str]:
        row = item.rows[0]
        is_named = any(key[0] != "?" for key in item.keys)
        near = [each.index for key in item.keys[:1] for each in self.values[key].near]
        line = self._source(self._row(row), row.length, item.sentence if is_named else next(iter(near), -1))
        if not item.rounds:
            return [self._noted("- ", line)]
        singles = [self.values[key] for row in item.rows for key in row.singles]
        lines = self._head(item.rounds, "" if item.rounds.until else self._counted(item.rounds, singles))
        if row.kind:
            lines += ["one_of:  # guess: only the kinds of line that the samples show"]
            lines += (f"  {plain_or_quoted(row.kind)}: {self._row(row)}" for row in item.rows)
        else:
            lines.append(self._noted("line: ", line))
        lines += [self._noted("graph: ", self.graphs[item])] if item in self.graphs else []
        return _listed(lines + self._required([item]))


def _listed(lines: list[str]) -> list[str]:
    return [f"{'  ' if at else '- '}{line}" for at, line in enumerate(lines)]
