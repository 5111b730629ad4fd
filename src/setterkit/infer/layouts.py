"""What stands on a slot's lines: the cheapest layout that fits them all.

A cost is about the number of words needed to explain something; only differences matter.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from setterkit.infer import shapes
from setterkit.infer.examples import NUMBER, as_count
from setterkit.infer.shapes import CountFormula, KeyedRows, Known, Layout, Place, RowPart, RowShape

Sighting = tuple[list[str], Known]  # a line's tokens, and the values read before it

MOST_NAMES = 8  # on a line; more of them are an array of constant length
MOST_KEYS = 10
MIXED = 2.5  # the cost of a column that holds both numbers and words


@dataclass(frozen=True)
class SlotPlace:
    """Where a slot stands."""

    node: int
    visible: tuple[Place, ...]
    used: frozenset[Place]  # values that already count something
    fixed: int  # so many first tokens must be single values, since later counts name them
    repeated: bool
    counted: bool  # no loop around it runs merely until the end of the file
    cases: Place | None  # the value that counts the file's cases
    key: str = ""


def best_layout(lines: Sequence[Sighting], setting: SlotPlace) -> tuple[float, Layout] | None:
    options: list[tuple[float, Layout]] = []
    if row := _best_row(lines, setting):
        if row[0] < MIXED:
            return row
        options.append(row)
    if setting.repeated and not setting.fixed and (typed := _typed(lines, setting)):
        options.append(typed)
    wordy = sum(not all(map(NUMBER.fullmatch, tokens[:3])) for tokens, _ in lines)
    is_ascii = all(" ".join(tokens).isascii() for tokens, _ in lines)
    if not setting.fixed and 2 * wordy > len(lines) and is_ascii:
        options.append((4.0, shapes.FreeText()))
    return min(options, key=lambda option: option[0], default=None)


def count_cost(
    count: CountFormula, values: Sequence[int], node: int, visible: Sequence[Place], used: frozenset[Place]
) -> float:
    """What speaks against a count beside its formula: it proves little, or its value has another use.

    Between equal values, the first goes to the first block.
    """
    cost = 0.0
    if len(set(values)) == 1:
        cost += 0.3 * (values[0] <= 2) + 0.6 * (shapes.FORMULAS[count.formula][0] > 1)
    for place in count.places:
        cost += 0.12 * (place in used) + 0.3 * (place.position < 0) + 0.04 * abs(place.position) / (1 + node)
        cost += 0.01 * len({other.node for other in visible if other.node > place.node})
    return cost


def _best_row(lines: Sequence[Sighting], setting: SlotPlace) -> tuple[float, RowShape] | None:
    best: tuple[float, RowShape] | None = None
    for cost, row in _rows(lines, setting):
        if best is None or cost < best[0]:
            split = [row.split(setting.node, setting.key, tokens, known) for tokens, known in lines]
            fitting = [columns for columns in split if columns is not None]
            if len(fitting) == len(lines):
                cost += MIXED * sum(map(_is_mixed, zip(*fitting, strict=True)))
                if len(row.parts) == 1 and row.plain and _is_measured(lines, setting):
                    cost -= 0.8 if setting.repeated else 0.2
                if best is None or cost < best[0]:
                    best = cost, row
    return best


def _is_mixed(column: Sequence[list[str]]) -> bool:
    tokens = [token for tokens in column for token in tokens[:8]]
    numbers = sum(NUMBER.fullmatch(token) is not None for token in tokens)
    is_grid = all(len(token) > 2 for token in tokens) and len(set(map(len, tokens))) < len(tokens)
    return 0 < numbers < len(tokens) and not is_grid


def _is_measured(lines: Sequence[Sighting], setting: SlotPlace) -> bool:
    """An earlier value gives the length of each line's one token."""
    lengths = [len(tokens[0]) for tokens, _ in lines]
    telling = len(set(lengths)) > 1 or lengths[0] > 2
    return telling and any(lengths == [known.get(place) for _, known in lines] for place in setting.visible)


def _rows(lines: Sequence[Sighting], setting: SlotPlace) -> Iterator[tuple[float, RowShape]]:
    widths = [len(tokens) for tokens, _ in lines]
    least, even = min(widths), min(widths) == max(widths)
    if even and setting.fixed <= least <= MOST_NAMES:
        yield 0.75 + 0.25 * least if least else 1.5, RowShape((RowPart(),) * least)
    if even and least > 5 and not setting.fixed:
        yield 2.3 + 0.5 * (least <= MOST_NAMES), RowShape((RowPart(CountFormula(str(least))),))
    if even and max(1, setting.fixed) <= least <= 2:
        return
    # The narrowest and the widest line refute most counts at once.
    probes = [lines[widths.index(least)], lines[widths.index(max(widths))], *lines[:6]]
    for head in range(setting.fixed, min(least, 5) + 1):
        own = tuple(Place(setting.node, position, setting.key) for position in range(head))
        knowns = [{**known, **_counts_at(own, tokens)} for tokens, known in probes]
        rests = [len(tokens) - head for tokens, _ in probes]
        visible = (*setting.visible, *own)[-8:]
        most = max(rests) + 2
        usable = [place for place in visible if all(known.get(place, math.inf) <= most for known in knowns)]
        if even:
            usable = [place for place in usable if len({known[place] for known in knowns}) == 1]
        for cost, count in shapes.counts_over(
            tuple(usable), odd=head <= 1 and len(usable) <= 4 and not setting.key
        ):
            first = count.value(knowns[0])
            if not 0 <= first <= rests[0]:
                continue
            values = [count.value(known) for known in knowns]
            for width in (1, 2, 3):
                tail = rests[0] - first * width
                if 0 <= tail <= 2 and max(values) > 0 and rests == [n * width + tail for n in values]:
                    extra = 0.3 * head + 0.9 * (width - 1) + 0.8 * tail + 0.3 * (max(values) == 1)
                    extra += count_cost(count, values, setting.node, visible, setting.used)
                    extra += 0.9 * (setting.cases in count.places)
                    yield (
                        1.1 + cost + extra,
                        RowShape((*[RowPart()] * head, RowPart(count, width), *[RowPart()] * tail)),
                    )
    if not even and setting.fixed <= 1:
        first_size, second_size = (
            CountFormula("{0}", (Place(setting.node, i, setting.key),)) for i in (0, 2)
        )
        yield 2.8, RowShape((RowPart(), RowPart(first_size), RowPart(), RowPart(second_size)))


def _counts_at(places: Sequence[Place], tokens: list[str]) -> Known:
    return {p: n for p, token in zip(places, tokens, strict=False) if (n := as_count(token)) is not None}


def _typed(lines: Sequence[Sighting], setting: SlotPlace) -> tuple[float, KeyedRows] | None:
    by_key: dict[str, list[Sighting]] = {}
    for line in lines:
        if not line[0] or len(line[0][0]) > 20 or line[0][0] == "|" or len(by_key) > MOST_KEYS:
            return None
        by_key.setdefault(line[0][0], []).append(line)
    numbered = [key for key in by_key if NUMBER.fullmatch(key)]
    if len(by_key) < 2 or any(as_count(key) not in range(len(by_key) + 2) for key in numbered):
        return None
    if numbered and not setting.counted and len(lines) < 3 * len(by_key):
        return None
    # Words that never come again are more likely a sentence than a command.
    cost = 1.6 + (0.25 * len(by_key) if len(lines) == len(by_key) else 0.0)
    rows = []
    for key, group in sorted(by_key.items()):
        found = _best_row(group, replace(setting, fixed=1, key=key))
        if found is None:
            return None
        cost += 0.2 if found[1].plain and found[0] < MIXED else found[0] - 0.6
        rows.append((key, found[1]))
    if len({row for _, row in rows}) == 1:
        cost += 0.8
    return cost, KeyedRows(tuple(rows))
