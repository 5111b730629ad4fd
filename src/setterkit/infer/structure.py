"""The structure of a set of examples: searched for in a few of them, and then held to all."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from setterkit.infer.examples import Example, Text
from setterkit.infer.search import Search
from setterkit.infer.shapes import Loop, Misfit, Part, Place, Row, Structure, Typed, Until, nodes_of
from setterkit.infer.survey import Survey

FIRST_EXAMPLES = 10
SMALL = 8000  # bytes; larger examples join the search only if they refute its result
FINALISTS = 5
BIT = 0.04  # what one bit of `Survey.bits` weighs against the cost of a structure


@dataclass(frozen=True)
class Finding:
    """`survey` is None if no structure fits. `misfit` is then the line that defeats the best attempt;
    beside a survey, it is the line that keeps a much better structure from fitting.
    """

    survey: Survey | None
    misfit: Misfit | None = None
    attempt: Survey | None = None  # the structure that `misfit` departs from
    fitting: int = 0  # the examples that fit `attempt`


def find_structure(examples: Sequence[Example]) -> Finding:
    examples = sorted(examples, key=lambda example: example.size)
    small = [example for example in examples if example.size <= SMALL]
    small = small if len(small) >= 3 else examples[:3]
    step = max(1, -(-len(small) // FIRST_EXAMPLES))
    texts = {example.shown: Text(example) for example in small[::-step]}
    for _ in range(12):
        structure = _best(list(texts.values()))
        if structure is None:
            break
        survey = Survey(_with_typed_lines(structure, list(texts.values())))
        misfit = _first_misfit(survey, examples)
        if misfit is None:
            doubt = _best_attempt(examples) if _is_uncounted(structure) and len(examples) > 2 else None
            if (
                doubt
                and doubt.attempt
                and 2 * doubt.fitting > len(examples)
                and not _is_uncounted(doubt.attempt.structure)
            ):
                return Finding(survey, doubt.misfit, doubt.attempt, doubt.fitting)
            return Finding(survey)
        if misfit.shown not in texts:
            texts[misfit.shown] = Text(next(example for example in examples if example.shown == misfit.shown))
        texts[misfit.shown].pinned.append(misfit.line)
    return _best_attempt(examples)


def _first_misfit(survey: Survey, examples: Sequence[Example]) -> Misfit | None:
    try:
        for example in examples:
            survey.read(Text(example))
    except Misfit as misfit:
        return misfit
    return None


def _surveyed(structure: Structure, texts: Sequence[Text]) -> Survey | None:
    survey = Survey(structure)
    try:
        for text in texts:
            survey.read(text)
    except Misfit:
        return None
    return survey


def _best(texts: Sequence[Text], budget: int | None = None) -> Structure | None:
    found = (Search(texts) if budget is None else Search(texts, budget)).run()[:FINALISTS]
    if len(found) < 2:
        return found[0][1] if found else None
    surveys = [_surveyed(structure, texts) for _, structure in found]
    scores = [
        cost + (BIT * survey.bits() if survey else 1e18)
        for (cost, _), survey in zip(found, surveys, strict=True)
    ]
    return found[scores.index(min(scores))][1]


def _is_uncounted(structure: Structure) -> bool:
    return any(isinstance(node, Loop) and node.rounds == Until(None) for node in nodes_of(structure.skeleton))


def _with_typed_lines(structure: Structure, texts: Sequence[Text]) -> Structure:
    """Two cases that the widths of lines cannot tell, and their values can: `1 x` and `2 l r` also
    read as `k a[k]`, and `1 p x` and `2 l r` as `t a b`.
    """
    survey = _surveyed(structure, texts)
    loops = [node for node in nodes_of(structure.skeleton) if isinstance(node, Loop) and len(node.body) == 1]
    for slot in (loop.body[0].id for loop in loops):
        row = structure.layouts.get(slot)
        if survey is None or not isinstance(row, Row) or len(row.parts) < 2 or row.parts[0].length:
            continue
        first = survey.columns[Place(slot, 0)]
        keys = sorted(first.few)
        if (
            not 2 <= len(keys) <= 4
            or first.count < 2 * len(keys)
            or (first.integers and not set(keys) <= set("01234"))
        ):
            continue
        if row.plain:
            rows = tuple((key, row) for key in keys)
        elif keys == ["1", "2"] and len(row.parts) == 2 and row.parts[1].width == 1:
            rows = ("1", Row((Part(),) * 2)), ("2", Row((Part(),) * 3))
        else:
            continue
        typed = Structure(structure.skeleton, {**structure.layouts, slot: Typed(rows)})
        split = _surveyed(typed, texts)
        if split and (not row.plain or _keys_matter(split, slot, keys, len(row.parts))):
            structure = typed
    return structure


def _keys_matter(survey: Survey, slot: int, keys: list[str], width: int) -> bool:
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


def _best_attempt(examples: Sequence[Example]) -> Finding:
    """The structure of some examples that fits most of the others, and the first line that it does
    not fit.
    """
    texts = [Text(example) for example in examples[:: -(-len(examples) // 12)] if example.size <= 200 * SMALL]
    groups = [texts[start::3] for start in range(3) if len(texts) > 4] + [[text] for text in texts[:8]]
    best = None
    for group in groups:
        structure = _best(group, 600)
        attempt = structure and _surveyed(structure, group)
        if structure and attempt:
            misfits = [m for example in examples if (m := _first_misfit(Survey(structure), [example]))]
            fitting = len(examples) - len(misfits)
            if misfits and (best is None or fitting > best.fitting):
                best = Finding(None, misfits[0], attempt, fitting)
                if len(misfits) == 1:
                    break
    return best or _defeat_within(texts[0] if texts else Text(examples[0]))


def _defeat_within(text: Text) -> Finding:
    """Where no example has a structure even alone: the first line past the longest start that has one."""
    low, high = 0, min(text.end, 60)
    for size in range(high, 0, -1):
        head = "\n".join(text.lines[:size])
        if Search([Text(Example(text.shown, len(head), head.__str__))], 150).run():
            low = size
            break
    why = "no number before it tells how many values or lines there are"
    return Finding(None, Misfit(text, min(low, text.end - 1), why))
