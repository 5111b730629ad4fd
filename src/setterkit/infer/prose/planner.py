"""The lines of the input, and their names: the reading of the samples that the statement supports best.

One small sample fits many structures, so the statement decides. A beam search adds one item at a time.
An item costs what it leaves unexplained, and earns for each name and each count of the statement that it
uses in order. Only differences of cost matter.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from setterkit.infer.examples import NUMBER, as_count
from setterkit.infer.prose.formulas import raised, value_of
from setterkit.infer.prose.mentions import SYMBOL, Reading, StatedCount
from setterkit.infer.prose.plan import HowMany, Item, Known, LinePlan, Row, Sighting, Walk, evaluate
from setterkit.infer.prose.words import words
from setterkit.model.scalar import Number

BEAM, MOST_ITEMS, MOST_NAMES = 10, 14, 10
PROBED = 12  # lines of an item that the search looks at; a finished outline is held to all


@dataclass(frozen=True)
class _State:
    cost: float
    plan: LinePlan
    cursors: tuple[tuple[list[list[str]], int, Known], ...]  # in the first case of each sample
    named: int = 0  # the mentions before this one are used or passed
    sentence: int = -1
    used: frozenset[StatedCount] = frozenset()


def _cheapest(states: list[_State]) -> list[_State]:
    """Flat readings and readings as cases each keep their share of the beam."""
    states = sorted(states, key=lambda state: state.cost)
    return [s for s in states if s.plan.cases][:BEAM] + [s for s in states if not s.plan.cases][:BEAM]


def _best_of_each(options: Iterable[tuple[float, HowMany]]) -> list[tuple[float, HowMany]]:
    return list({option[1].text: option for option in sorted(options, key=lambda each: -each[0])}.values())


class Planner:
    def __init__(self, reading: Reading, samples: Sequence[str]) -> None:
        self.reading = reading
        self.samples = [[line.split() for line in sample.splitlines()] for sample in samples]
        told = (each for each in reading.counts if reading.sentences[each.sentence].section == "input")
        self.counts = [(each, HowMany(reading.keyed(each.expression), each)) for each in told]
        self.has_cases = any(words("cases").search(each.text) for each in reading.binding)
        self.has_text = any(words("text", "spaces").search(each.text) for each in reading.binding)
        self.bounds: dict[str, set[tuple[int, Number]]] = {}  # the constant ones, each with its side
        for c in (c for each in reading.binding for c in each.comparisons if c.sign != "!="):
            for name, side, other in (c.left, 1, raised(c.right)), (c.right, -1, c.left):
                if SYMBOL.fullmatch(name) and (bound := value_of(other)) is not None:
                    self.bounds.setdefault(reading.key(name), set()).add((side, bound))

    def best(self) -> LinePlan | None:
        beam = [_State(0.0, LinePlan(), tuple((lines, 0, {}) for lines in self.samples))]
        best: _State | None = None
        for _ in range(MOST_ITEMS):
            opened = [each for state in beam for each in (state, *self._with_cases(state))]
            opened = _cheapest(opened)
            grown = sorted(
                (each for state in opened for each in self._with_item(state)), key=lambda s: s.cost
            )
            for state in grown[: 20 * BEAM]:
                if best and state.cost >= best.cost - 1e-9:
                    break
                is_one_line = len(state.plan.body) == 1 and not state.plan.body[0].rounds
                if not is_one_line and all(Walk(lines).fits(state.plan) for lines in self.samples):
                    best = state
            unfinished = [s for s in grown if any(at < len(lines) for lines, at, _ in s.cursors)]
            beam = _cheapest([s for s in unfinished if not best or s.cost - self._hope(s) < best.cost])
        return best.plan if best else None

    def _hope(self, state: _State) -> float:
        """About what the rest of the statement can still earn."""
        names = sum(each.key in self.reading.limited for each in self.reading.mentions[state.named :])
        counts = {
            e.text for count, e in self.counts if count.sentence >= state.sentence and count not in state.used
        }
        return 1.5 * (names + sum("{" in text for text in counts)) + self.has_cases

    def _with_cases(self, state: _State) -> Iterator[_State]:
        for cost, extent in () if state.plan.cases else _best_of_each(self._rounds(state, "cases")):
            cursors = tuple(c for c in state.cursors if extent.until or evaluate(extent.text, c[2]) > 0)
            if cursors:
                plan = replace(state.plan, cases=extent)
                used = state.used.union(filter(None, [extent.stated]))
                yield replace(state, cost=state.cost + cost + 1.2, plan=plan, cursors=cursors, used=used)

    def _extents(self, state: _State, keys: Sequence[str], noun: str) -> Iterator[tuple[float, HowMany]]:
        """The counts that these values can make: the statement's, and then the usual ones."""
        for count, extent in self.counts:
            if count.sentence >= state.sentence - 1:
                fits = count.noun == noun or (noun == "lines" and count.noun == "cases")
                if "{" in extent.text:
                    gain = 1.5 if fits else 0.4
                else:  # `two integers` are rarely an array
                    names = sum(each.sentence == count.sentence for each in self.reading.mentions)
                    is_listed = extent.text == str(names) and words("one_each").search(
                        self.reading.sentences[count.sentence].text
                    )
                    gain = 0.3 if fits and noun == "lines" and not is_listed else -1.0
                yield 0.02 * (count.sentence - state.sentence) - gain + 2.0 * (count in state.used), extent
        for rank, key in enumerate(keys[-6:]):
            for cost, form in (0.8, "{%s}"), (1.4, "{%s}-1"), (2.2, "{%s}+1"), (2.2, "2*{%s}"):
                yield cost + 0.01 * rank, HowMany(form % key)

    def _rounds(self, state: _State, noun: str) -> Iterator[tuple[float, HowMany]]:
        keys = list(state.cursors[0][2])
        yield from self._extents(state, keys, noun)
        if self.has_cases and len(state.plan.items) == 1 == len(keys) and not state.plan.cases:
            told = next(each.index for each in self.reading.binding if words("cases").search(each.text))
            yield -1.5, HowMany(f"{{{keys[0]}}}", StatedCount("", "cases", told))
        if not state.plan.cases:
            last = {" ".join(lines[-1]) for lines in self.samples}
            if len(last) == 1 and set(min(last).split()) <= {"0", "-1", "#", "END", "*"}:
                is_told = any(words("ending").search(each.text) for each in self.reading.binding)
                yield 1.0 - 2.5 * is_told, HowMany(min(last), until=True)
            told_so = any(words("end_of_file").search(each.text) for each in self.reading.binding)
            yield 3.0 - 1.0 * self.has_cases - 2.0 * told_so, HowMany("eof", until=True)

    def _with_item(self, state: _State) -> Iterator[_State]:
        for cost, rounds in ((0.0, None), *_best_of_each(self._rounds(state, "lines"))):
            lines: list[Sighting] = []
            walks = [Walk(text, at) for text, at, _ in state.cursors]
            try:
                for walk, (_, _, known) in zip(walks, state.cursors, strict=True):
                    lines += [(walk.line(), known) for _ in walk.repeat(rounds, known)][:PROBED]
            except LookupError:
                continue
            if not lines or any(walk.at > len(walk.lines) + 1 for walk in walks):
                continue
            within = replace(state, used=state.used | {rounds.stated}) if rounds and rounds.stated else state
            for more, rows, named in sorted(self._rows(within, lines, rounds), key=lambda row: row[0])[:6]:
                yield self._after(state, cost + more, Item(rows, rounds, state.sentence), named, walks)

    def _after(self, state: _State, cost: float, item: Item, named: range, walks: list[Walk]) -> _State:
        counts = [extent.stated for extent in (item.rounds, item.rows[0].length) if extent and extent.stated]
        places = [self.reading.mentions[at].sentence for at in named]
        places = [at for at in places if self.reading.sentences[at].section == "input"]
        told = [count.sentence for count in counts if count.expression]
        if places and told:  # a count stands beside its names, or before them
            cost += sum(0.6 * max(places[0] - at - 1, 0) + 1.2 * max(at - places[-1], 0) for at in told)
        sentence = max(places or told or [state.sentence])
        cost += 0.4 * (sentence == state.sentence and bool(places))
        item = replace(item, sentence=min(places or [sentence]))
        cursors = []
        for walk, (lines, at, known) in zip(walks, state.cursors, strict=True):
            found = None if item.rounds else item.rows[0].read(Walk(lines, at).line(), known)
            cursors.append((lines, walk.at, found[1] if found else known))
        plan = state.plan
        plan = replace(plan, body=(*plan.body, item)) if plan.cases else LinePlan((*plan.head, item))
        used = state.used | set(counts)
        return _State(
            state.cost + cost + 0.3, plan, tuple(cursors), max(named.stop, state.named), sentence, used
        )

    def _rows(
        self, state: _State, lines: list[Sighting], rounds: HowMany | None
    ) -> Iterator[tuple[float, tuple[Row, ...], range]]:
        widths = sorted({len(tokens) for tokens, _ in lines})
        shapes = [(widths[0], 0)] if len(widths) == 1 and widths[0] <= MOST_NAMES else []
        shapes += [(head, width) for head in range(min(widths[0], 3) + 1) for width in (1, 2)]
        visible = [key for key in lines[0][1] if all(key in known for _, known in lines)]
        earlier = sorted(self._extents(state, visible, "values"), key=lambda option: option[0])
        earlier += [(3.0, HowMany(str(widths[0])))] * (widths[0] > 3)
        for head, width in shapes:
            fitting = [
                (cost, extent)
                for cost, extent in (earlier if width else ())
                if all(head + width * evaluate(extent.text, known) == len(tokens) for tokens, known in lines)
            ]
            own = [
                at
                for at in range(head if width else 0)
                if all(tokens[at] == str((len(tokens) - head) // width) for tokens, _ in lines)
            ]
            for cost, keys, named in (
                self._namings(state, head + width) if fitting or own or not width else ()
            ):
                row = Row(keys[:head], keys[head:])
                lengths: list[tuple[float, HowMany | None]] = [(0.0 if head else 1.0, None)]
                if width:
                    cost += 0.2 + 0.6 * (head > 0) + 0.8 * (width - 1)
                    mine = [keys[at] for at in own]
                    offered = self._extents(state, mine, "values") if mine else ()
                    lengths = [*fitting[:1], *(each for each in offered if each[1].text[1:-1] in mine)]
                for more, length in sorted(lengths, key=lambda option: option[0]):
                    if (
                        misfit := self._misfit(whole := replace(row, length=length), lines, rounds)
                    ) is not None:
                        yield cost + more + misfit, (whole,), named
                        break
        if any(not NUMBER.fullmatch(token) for tokens, _ in lines for token in tokens) and widths[-1] > 1:
            for cost, keys, named in self._namings(state, 1) if widths[0] else ():
                yield cost + 1.5 - self.has_text, (Row(keys, is_text=True),), named
        if rounds and widths[0] and (typed := self._typed(state, lines)):
            yield typed

    def _namings(self, state: _State, size: int) -> Iterator[tuple[float, tuple[str, ...], range]]:
        """The next few names, perhaps after some that name nothing in the input; or fewer; or none."""
        mentions = self.reading.mentions
        unnamed = tuple(f"?{len(state.plan.items)}-{at}" for at in range(size))
        due = max(state.sentence + 1, self.reading.binding[0].index) if mentions else 0
        is_due = any(
            each.sentence <= due and each.key in self.reading.limited for each in mentions[state.named :][:1]
        )
        is_uncounted = size > 2 and all(count.expression != str(size) for count, _ in self.counts)
        yield 0.35 * size + 0.8 * is_due + 0.5 * is_uncounted, unnamed, range(0)
        for start in range(state.named, min(state.named + 4, len(mentions)) if size else 0):
            run = mentions[start : start + size]
            first = len(list(next(groupby(run, lambda each: each.sentence))[1]))
            for taken in {len(run), first}:
                cost = sum(
                    0.6 if each.key in self.reading.limited else 0.15
                    for each in mentions[state.named : start]
                )
                cost += 0.95 * (size - taken)
                cost += 1.0 * (len({each.sentence for each in run[:taken]}) - 1)
                cost -= sum(1.5 if each.key in self.reading.limited else 0.5 for each in run[:taken])
                yield (
                    cost,
                    (*(each.key for each in run[:taken]), *unnamed[taken:]),
                    range(start, start + taken),
                )

    def _misfit(self, row: Row, lines: list[Sighting], rounds: HowMany | None) -> float | None:
        """What speaks against a row's names. None if it cannot read the lines."""
        columns: dict[str, list[str]] = {}
        for tokens, known in lines:
            if not (found := row.read(tokens, known)):
                return None
            for key, values in found[0].items():
                columns.setdefault(key, []).extend(values[:PROBED])
        cost = 0.0
        for key, tokens in columns.items():
            numbers = [float(token) for token in tokens if NUMBER.fullmatch(token)]
            is_many = bool(rounds) or key in row.arrays
            broken = (
                len(numbers) < len(tokens) or any(sign * number > sign * bound for number in numbers)
                for sign, bound in self.bounds.get(key, ())
            )
            cost += 2.0 * any(broken) + 0.5 * (0 < len(numbers) < len(tokens)) + 2.0 * (not tokens)
            cost += 1.5 * ("[" in key and not is_many and len(numbers) == len(tokens))
            cost += 1.0 * (key in self.reading.runs and key in row.singles and len(numbers) == len(tokens))
            cost += 0.4 * (key in row.arrays and key[0] != "?" and "[" not in key)
        return cost

    def _typed(self, state: _State, lines: list[Sighting]) -> tuple[float, tuple[Row, ...], range] | None:
        """Lines whose first token chooses the rest. The statement spells each out, as in `2 l r`."""
        widths = {(tokens[0], len(tokens) - 1) for tokens, _ in lines}
        kinds = dict(widths)
        if not len(widths) == len(kinds) <= 8 or any((as_count(kind) or 0) > 9 for kind in kinds):
            return None
        text = " ".join(each.text for each in self.reading.sentences if each.section in ("input", "story"))
        taken = {key for item in state.plan.items for key in item.keys}
        rows, cost = list[Row](), 1.5
        for kind, width in sorted(kinds.items()):
            spelt = re.search(rf"(?<![\w^-]){re.escape(kind)}((?: [A-Za-z](?:_?\w)?\b){{{width}}})", text)
            keys = [self.reading.key(symbol) for symbol in spelt[1].split()] if spelt and width else []
            if len(set(keys) - taken) < width:
                keys = [f"?{len(state.plan.items)}-{len(rows)}-{at}" for at in range(width)]
            rows.append(Row(tuple(keys), kind=kind))
        keys = list({key: None for row in rows for key in row.singles})
        if (len(set(kinds.values())) == 1 and any(key[0] == "?" for key in keys)) or not keys:
            return None
        cost += sum(0.35 if key[0] == "?" else -1.5 if key in self.reading.limited else -0.5 for key in keys)
        return cost, tuple(rows), range(0)
