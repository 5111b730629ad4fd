"""The commonest guarantees: distinct values, a permutation, an order, and a graph's kind.

One is read only where its words can hardly mean anything else; the rest stay quoted as unread. The samples
then have to meet it.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from setterkit.infer.prose.claims import FROM_SAMPLES, Claim, quoting
from setterkit.infer.prose.mentions import Sentence
from setterkit.infer.prose.phrases import MEANING
from setterkit.infer.prose.plan import Item
from setterkit.infer.prose.values import NamedValues, Value
from setterkit.infer.prose.words import words

# Each entry of the words, and its function. `In ascending order` often allows equal values.
_FUNCTIONS = {
    "permutation": "permutation",
    "distinct": "distinct",
    "nondecreasing": "nondecreasing",
    "nonincreasing": "nonincreasing",
    "increasing": "increasing",
    "decreasing": "decreasing",
    "ascending": "nondecreasing",
    "descending": "nonincreasing",
}


def _plain(values: NamedValues) -> list[Sentence]:
    return [each for each in values.reading.binding if not words("denial", "condition").search(each.text)]


def guarantees(values: NamedValues) -> Iterator[tuple[Item | None, Claim]]:
    """Each with the item in whose rounds it holds."""
    plan = values.plan
    for sentence in _plain(values):
        for found in words(*_FUNCTIONS).finditer(sentence.text):
            key = next(key for key in _FUNCTIONS if words(key).fullmatch(found[0]))
            about, is_sure = _about(values, sentence, found, key)
            if not about:
                continue
            item, names = about[0].item, [each.name for each in about]
            claim = quoting("", sentence.index, found[0])
            claim = claim.doubted(MEANING, not is_sure or key.endswith("scending"))
            is_pair = len(about) == 2 and words("two").search(sentence.text[: found.start()])
            if is_pair and key == "distinct":
                yield item, claim.saying(" != ".join(sorted(names)))
            elif all(each.is_many for each in about) and (key == "distinct" or len(about) == 1):
                # A column over the rounds belongs to what is around them.
                around = next((each for each in plan.body if not each.rounds and item in plan.body), None)
                scope = item if about[0].is_array else around
                claim = claim.doubted(MEANING, about[0].is_array and item.rounds)
                if scope or item not in plan.body:
                    yield scope, claim.saying(f"{_FUNCTIONS[key]}({', '.join(names)})")


def _about(
    values: NamedValues, sentence: Sentence, found: re.Match[str], key: str
) -> tuple[list[Value], bool]:
    """The values that the word is about, and whether that is sure."""
    before, after = sentence.text[: found.start()], sentence.text[found.end() :]
    named = values.subjects(before)
    if len(named) == 1 and named[0].is_many and words("is", "all").search(before):
        return named, not words("number").search(after[:20]) or key == "permutation"
    told = values.told_by(sentence)
    items = told or [v.item for v in values.values() if sentence in v.near and v.is_many][-1:]
    if len(items) != 1 or items[0].rows[0].kind:
        return [], False
    about = [values[each] for each in items[0].rows[0].arrays or items[0].keys]
    if key != "distinct":
        return about, bool(told) and about[0].column.count > 2
    if told and re.match(rf"\w*(?: [\w-]+){{0,2}} {words('number').pattern}", after):
        is_pair = words("two").search(before[-25:])
        fits = len(about) == 2 if is_pair else len(about) == 1 and not words("number").search(before)
        return about * fits, bool(is_pair) or about[0].is_array
    is_all = re.search(rf"{words('all').pattern}(?: [\w-]+){{1,5}} $", before) and not named
    return about * bool(is_all and len(before.split()) < 12 and len(about) < 3 and not told), False


def graphs(values: NamedValues, unequal: set[Item]) -> Iterator[tuple[Item, Claim]]:
    """`unequal` are the items whose first two values are known to differ."""
    edges = [item for item in values.plan.items if values.nodes(item)]
    for item in values.plan.items:
        if item.rounds and item.rounds.text.endswith("-1") and len(item.rows[0].singles) > 1:
            near = sorted(values[item.keys[0]].near, key=lambda each: not words("promise").search(each.text))
            yield item, _first(near, "tree") or Claim("tree").doubted(FROM_SAMPLES)
        elif [item] == edges[:1]:
            plain = _plain(values)
            is_directed = any(words("directed").search(each.text) for each in values.reading.sentences)
            loops, twice = _first(plain, "no_loops"), _first(plain, "no_repeats")
            parts = [twice.saying("simple", loops or twice)] if twice and (loops or item in unequal) else []
            if is_directed:
                parts += [Claim("directed").doubted("that the edges have a direction")] * len(parts)
            elif connected := _first(plain, "connected"):
                parts.append(connected)
            if parts:
                claim = parts[0].saying(" ".join(part.text for part in parts), *parts)
                yield item, claim.doubted("which lines are the edges", edges[1:])


def _first(sentences: list[Sentence], key: str) -> Claim | None:
    found = ((each, words(key).search(each.text)) for each in sentences)
    return next((quoting(key, each.index, word[0]) for each, word in found if word), None)
