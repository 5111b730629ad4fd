"""Reads whole examples along a structure: proves that it fits, and sums up each value."""

from __future__ import annotations

from collections import Counter, defaultdict

from setterkit.infer.columns import Column, Pairs
from setterkit.infer.examples import ExampleText, as_count
from setterkit.infer.shapes import (
    FreeText,
    KeyedRows,
    Known,
    LineWalk,
    Misfit,
    Outline,
    Place,
    RowShape,
    Span,
)


class ValueSurvey:
    def __init__(self, structure: Outline) -> None:
        self.structure = structure
        self.columns: defaultdict[Place, Column] = defaultdict(Column)
        self.pairs: defaultdict[Place, Pairs] = defaultdict(Pairs)  # by the first of the two
        self.rounds: defaultdict[int, set[int]] = defaultdict(set)
        self.greatest_sums: Counter[Place] = Counter()  # over one file
        self.files = 0
        self.first_lines: dict[int, tuple[str, int]] = {}  # where each slot was first seen
        self._sums: Counter[Place] = Counter()

    def read(self, text: ExampleText) -> None:
        """Raises `Misfit`, after which the survey is of no further use."""
        reading, misfits = LineWalk(), []
        self._sums.clear()
        try:
            end, _ = reading.walk(self.structure.skeleton, text, 0, {})
            if end < text.end:
                raise Misfit(text, end, "the input should have ended before this line")
        except Misfit as misfit:
            misfits.append(misfit)
        for node, spans in reading.spans.items():
            self.first_lines.setdefault(node, (text.shown, spans[0].start + 1))
            try:
                for span in spans:
                    self._span(node, span)
            except Misfit as misfit:
                misfits.insert(0, misfit)
        if misfits:
            raise min(misfits, key=lambda misfit: misfit.line)
        for loop, rounds in reading.rounds.items():
            self.rounds[loop].update(rounds)
        self.files += 1
        self.greatest_sums |= self._sums

    def _span(self, node: int, span: Span) -> None:
        layout, lines = self.structure.layouts[node], range(span.start, span.stop)
        if isinstance(layout, FreeText):
            texts = span.text.lines[span.start : span.stop]
            self.columns[Place(node, 0)].add([line.replace(" ", "_") for line in texts], span.known, False)
        elif isinstance(layout, KeyedRows):
            by_key: dict[str, list[int]] = {}
            for at in lines:
                by_key.setdefault(span.text.lines[at].partition(" ")[0], []).append(at)
            rows = dict(layout.rows)
            for key, group in by_key.items():
                if key not in rows:
                    raise Misfit(span.text, group[0], f"such lines start with {' or '.join(rows)}")
                self._rows(node, key, rows[key], span, group)
        else:
            self._rows(node, "", layout, span, lines)

    def _rows(self, node: int, key: str, row: RowShape, span: Span, lines: range | list[int]) -> None:
        text = span.text
        if not lines:
            return
        if row.plain:
            width = len(row.parts)
            for at in lines:
                if text.lines[at].count(" ") + bool(text.lines[at]) != width:
                    raise Misfit(text, at, f"{_values(len(text.lines[at].split()))}, where {width} would fit")
            tokens = " ".join([text.lines[at] for at in lines]).split()
            singles = {position: tokens[position::width] for position in range(width)}
        else:
            singles = self._arrays(node, key, row, span, lines)
        known: Known = span.known
        numbers: dict[int, list[int] | None] = {}
        for position, column in singles.items():
            place = Place(node, position, key)
            found = numbers[position] = self.columns[place].add(column, known, span.loop is not None)
            self._sums[place] += sum(found or ())
            if found and (before := numbers.get(position - 1)):
                self.pairs[place._replace(position=position - 1)].add(before, found)
            if span.loop is None and (count := as_count(column[0])) is not None:
                known = {**known, place: count}

    def _arrays(
        self, node: int, key: str, row: RowShape, span: Span, lines: range | list[int]
    ) -> dict[int, list[str]]:
        """Takes in the row's arrays, and returns its single values by position."""
        is_single = [part.length is None for part in row.parts for _ in range(part.width)]
        singles: dict[int, list[str]] = {position: [] for position, single in enumerate(is_single) if single}
        waiting: dict[int, list[str]] = defaultdict(list)
        head, rows = len(singles), [span.text.lines[at].split() for at in lines]
        last = row.parts[-1]
        counter = last.length.places[0] if last.length and last.length.formula == "{0}" else None
        # A million ragged rows are common, and need no more than this to be told right.
        if counter and counter.node == node and head == len(is_single) - 1 and _counted(rows, counter, head):
            singles = {position: [tokens[position] for tokens in rows] for position in singles}
            waiting[head], rows = [token for tokens in rows for token in tokens[head:]], []
        for at, tokens in zip(lines, rows, strict=False):
            columns = row.split(node, key, tokens, span.known_at(at))
            if columns is None:
                raise Misfit(
                    span.text, at, f"{_values(len(tokens))}, which is not what the counts before them give"
                )
            for position, column in enumerate(columns):
                (singles if is_single[position] else waiting)[position] += column
        # The arrays of a loop are taken in together, which is far quicker, and so are not a run.
        for position, column in waiting.items():
            summary = self.columns[Place(node, position, key)]
            summary.add(column, span.known, len(lines) == 1 and span.loop is None)
            if len(lines) > 1:
                summary.traits.clear()
        return singles

    def bits(self) -> float:
        return sum(column.bits() for column in self.columns.values())


def _counted(rows: list[list[str]], counter: Place, head: int) -> bool:
    return all(len(row) >= head and row[counter.position] == str(len(row) - head) for row in rows)


def _values(count: int) -> str:
    return "an empty line" if not count else "1 value" if count == 1 else f"{count} values"
