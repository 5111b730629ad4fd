"""The structure of a set of examples: searched for in a few of them, and then held to all."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from setterkit.infer.examples import Example, ExampleText
from setterkit.infer.search import BUDGET, OutlineSearch
from setterkit.infer.shapes import (
    Ending,
    KeyedRows,
    LineLoop,
    Misfit,
    Outline,
    Place,
    RowPart,
    RowShape,
    nodes_of,
)
from setterkit.infer.survey import ValueSurvey

FIRST_EXAMPLES = 10
SMALL = 8000  # bytes; larger examples join the search only if they refute its result
FINALISTS = 5
BIT = 0.04  # what one bit of `ValueSurvey.bits` weighs against the cost of a structure


@dataclass(frozen=True)
class Fit:
    """`survey` is None if no structure fits. `misfit` is then the line that defeats the best attempt;
    beside a survey, it is the line that keeps a much better structure from fitting.
    """

    survey: ValueSurvey | None
    misfit: Misfit | None = None
    attempt: ValueSurvey | None = None  # the structure that `misfit` departs from
    fitting: int = 0  # the examples that fit `attempt`


def find_structure(examples: Sequence[Example]) -> Fit:
    examples = sorted(examples, key=lambda example: example.size)
    small = [example for example in examples if example.size <= SMALL]
    small = small if len(small) >= 3 else examples[:3]
    step = max(1, -(-len(small) // FIRST_EXAMPLES))
    texts = {example.shown: ExampleText(example) for example in small[::-step]}
    for _ in range(12):
        structure = _best(list(texts.values()))
        if structure is None:
            break
        survey = ValueSurvey(_with_typed_lines(structure, list(texts.values())))
        misfit = _first_misfit(survey, map(ExampleText, examples))
        if misfit is None:
            return _doubted(survey, examples)
        if misfit.shown not in texts:
            texts[misfit.shown] = ExampleText(
                next(example for example in examples if example.shown == misfit.shown)
            )
        texts[misfit.shown].pinned.append(misfit.line)
    return _best_attempt(examples)


def _doubted(survey: ValueSurvey, examples: Sequence[Example]) -> Fit:
    """`until: eof` fits nearly anything, so it may hide one miscounted example."""
    if _is_uncounted(survey.structure) and len(examples) > 2:
        doubt = _best_attempt(examples)
        if doubt.attempt and 2 * doubt.fitting > len(examples) and not _is_uncounted(doubt.attempt.structure):
            return replace(doubt, survey=survey)
    return Fit(survey)


def _first_misfit(survey: ValueSurvey, texts: Iterable[ExampleText]) -> Misfit | None:
    try:
        for text in texts:
            survey.read(text)
    except Misfit as misfit:
        return misfit
    return None


def _surveyed(structure: Outline, texts: Sequence[ExampleText]) -> ValueSurvey | None:
    return None if _first_misfit(survey := ValueSurvey(structure), texts) else survey


def _best(texts: Sequence[ExampleText], budget: int = BUDGET) -> Outline | None:
    def score(finalist: tuple[float, Outline]) -> float:
        survey = _surveyed(finalist[1], texts)
        return finalist[0] + (BIT * survey.bits() if survey else 1e18)

    found = OutlineSearch(texts, budget).run()[:FINALISTS]
    return min(found, key=score)[1] if found[1:] else found[0][1] if found else None


def _is_uncounted(structure: Outline) -> bool:
    return any(
        isinstance(node, LineLoop) and node.rounds == Ending(None) for node in nodes_of(structure.skeleton)
    )


def _with_typed_lines(structure: Outline, texts: Sequence[ExampleText]) -> Outline:
    """Two cases that the widths of lines cannot tell, and their values can: `1 x` and `2 l r` also
    read as `k a[k]`, and `1 p x` and `2 l r` as `t a b`.
    """
    survey = _surveyed(structure, texts)
    loops = [
        node for node in nodes_of(structure.skeleton) if isinstance(node, LineLoop) and len(node.body) == 1
    ]
    for slot in (loop.body[0].id for loop in loops):
        row = structure.layouts.get(slot)
        if survey is None or not isinstance(row, RowShape) or len(row.parts) < 2 or row.parts[0].length:
            continue
        first = survey.columns[Place(slot, 0)]
        keys = sorted(first.few)
        keylike = not first.integers or set(keys) <= set("01234")
        if not (2 <= len(keys) <= 4 and first.count >= 2 * len(keys) and keylike):
            continue
        if row.plain:
            rows = tuple((key, row) for key in keys)
        elif keys == ["1", "2"] and len(row.parts) == 2 and row.parts[1].width == 1:
            rows = ("1", RowShape((RowPart(),) * 2)), ("2", RowShape((RowPart(),) * 3))
        else:
            continue
        typed = Outline(structure.skeleton, {**structure.layouts, slot: KeyedRows(rows)})
        split = _surveyed(typed, texts)
        if split and (not row.plain or _keys_matter(split, slot, keys, len(row.parts))):
            structure = typed
    return structure


def _keys_matter(survey: ValueSurvey, slot: int, keys: list[str], width: int) -> bool:
    """Some column has far larger values under one key, or is ordered under only one."""
    for position in range(1, width):
        columns = [survey.columns[Place(slot, position, key)] for key in keys]
        highs = [abs(int(column.high)) for column in columns if column.high is not None and column.count >= 4]
        pairs = [survey.pairs[Place(slot, position, key)] for key in keys]
        if highs and max(highs) > 20 * (min(highs) + 1):
            return True
        if len({pair.ordered for pair in pairs if pair.count >= 10}) == 2:
            return True
    return False


def _best_attempt(examples: Sequence[Example]) -> Fit:
    """The structure of some examples that fits most of the others, and the first line that it does
    not fit.
    """
    texts = [
        ExampleText(example)
        for example in examples[:: -(-len(examples) // 12)]
        if example.size <= 200 * SMALL
    ]
    groups = [texts[start::3] for start in range(3) if len(texts) > 4] + [[text] for text in texts[:8]]
    best = None
    for group in groups:
        structure = _best(group, 600)
        attempt = structure and _surveyed(structure, group)
        if structure and attempt:
            misfits = [
                m
                for example in examples
                if (m := _first_misfit(ValueSurvey(structure), [ExampleText(example)]))
            ]
            fitting = len(examples) - len(misfits)
            if misfits and (best is None or fitting > best.fitting):
                best = Fit(None, misfits[0], attempt, fitting)
                if len(misfits) == 1:
                    break
    return best or _defeat_within(texts[0] if texts else ExampleText(examples[0]))


def _defeat_within(text: ExampleText) -> Fit:
    """Where no example has a structure even alone: the first line past the longest start that has one."""

    def fits(size: int) -> bool:
        head = "\n".join(text.lines[:size])
        return bool(OutlineSearch([ExampleText(Example(text.shown, len(head), head.__str__))], 150).run())

    low = next(filter(fits, range(min(text.end, 60), 0, -1)), 0)
    why = "no number before it tells how many values or lines there are"
    return Fit(None, Misfit(text, min(low, text.end - 1), why))
