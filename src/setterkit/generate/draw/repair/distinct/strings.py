"""Strings that must differ: first lengths that have enough strings, then the strings themselves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from setterkit.base.automaton import walker
from setterkit.columns import arrange
from setterkit.columns.groups import Groups, column, highest, larger, lowest, smaller
from setterkit.constraints.sum_limit import from_the_first
from setterkit.generate.analyse.demands import Shape
from setterkit.generate.analyse.lookahead.strings import is_halved, string_counts
from setterkit.generate.draw.repair.column import repair_column
from setterkit.generate.draw.work import Work
from setterkit.model.kind import Kind
from setterkit.model.table import Ints, Strings


def copies_allowed(work: Work, shape: Shape) -> Ints | None:
    """How often one string may stand in each group, if the rule limits that."""
    if shape.rule.apart or (shape.rule.counts_copies and shape.most):
        most = work.number(shape.most, shape.within) if shape.most else 1
        return column(smaller(larger(most, 1), 1 << 30), work.rows(shape.within))
    return None


def rivals(work: Work, field: int, shape: Shape) -> list[tuple[Groups, Strings]] | None:
    """The columns that `distinct(concat(...))` joins to this one; None for another rule on several."""
    if (field,) not in shape.parts or (shape.parts[1:] and not shape.rule.only_apart):
        return None
    drawn = ((own, work.table.columns.get(own)) for (own,) in shape.parts if own != field)
    return [
        (work.groups(work.format.fields[own].scope, shape.within), texts)
        for own, texts in drawn
        if isinstance(texts, Strings)
    ]


def make_room(
    work: Work, field: int, within: int, copies: Ints, others: Sequence[tuple[Groups, Strings]]
) -> None:
    """Strings may be too many for their length; the rest grow, or else shrink. A limited total is kept."""
    own, length = work.format.fields[field], work.restated.stand_in[field]
    groups, space, demands = (
        work.groups(own.scope, within),
        work.spaces[length],
        work.blueprint.demands[length],
    )
    lengths, each = work.integers(length).copy(), groups.each(copies)
    if len(own.rule.chars) == 1:
        return work.put(length, arrange.distinct(groups, lengths, space.low, space.high, run=each))
    needed, shortest = groups.size + sum(rows.size for rows, _ in others), lowest(space.low)
    halved = is_halved(work.blueprint.solver, field)
    longest = min(highest(space.high), 64 if own.rule.automaton else needed.bit_length() << halved)
    room = [min(count, needed) for count in string_counts(work.blueprint.solver, field, longest)]
    moves = [(step, size) for step in (1, -1) for size in range(longest + 1)[::step]]
    if tight := any(total.side == -1 for total in demands.totals) and shortest < longest:
        # No string is shorter than it would be if all were as short as they can be; the others give way.
        ranks = np.empty_like(lengths)
        ranks[groups.order(lengths)] = groups.position // each
        floors = smaller(
            larger(np.cumsum(room[shortest:]).searchsorted(ranks, "right") + shortest, space.low), space.high
        )
        work.spaces[length] = replace(space, low=floors)
        lengths = repair_column(
            work, length, replace(demands, shapes=[]), larger(lengths, floors), lambda _: floors, False
        )
        work.spaces[length], moves = space, moves[longest + 1 :] + moves
    total = groups.sums(lengths)
    for step, size in moves:
        alike = lengths == size
        used = sum(groups.each(rows.sums((texts.lengths == size) * 1)) for rows, texts in others)
        extra = alike & (groups.before(alike * 1) + used >= room[size] * each)
        lengths += step * (extra & (size < space.high if step > 0 else size > space.low))
    if tight and room[-1] == needed:
        rows = groups.order(-lengths)
        lengths[rows] += from_the_first(groups, (space.high - lengths)[rows], total - groups.sums(lengths))
    return work.put(length, lengths)


def _counting_on(rule: Kind, chars: str) -> Callable[[str], str]:
    def following(text: str) -> str:
        head = text.rstrip(chars[-1])
        raised = head[:-1] + chars[chars.index(head[-1]) + 1] if head and head[-1] in chars else head
        text = raised + chars[0] * (len(text) - len(head))
        if (rule.numeral and len(text) > 1 and text[0] == "0") or (rule.trimmed and text[:1] == " "):
            text = chars[(chars.index(text[0]) + 1) % len(chars)] + text[1:]
        return following(text) if rule.trimmed and text[-1:] == " " and len(chars) > 1 else text

    return following


def _mirrored(following: Callable[[str], str], text: str) -> str:
    half = following(text[: (len(text) + 1) // 2])
    return half + half[: len(text) // 2][::-1]


def different(
    rule: Kind,
    chars: str,
    texts: list[str],
    groups: Groups,
    copies: Ints,
    others: Sequence[tuple[Groups, Strings]],
    halved: bool = False,
) -> list[str]:
    """A string that is used up counts on, as a number would, to the next free one of its length."""
    longest = max(map(len, texts), default=0)
    following = (
        walker(rule.automaton, chars, longest).following
        if rule.automaton and longest
        else _counting_on(rule, chars)
    )
    following = partial(_mirrored, following) if halved else following
    listed = [(rows.offsets, strings.tolist()) for rows, strings in others]
    for at, (start, end) in enumerate(pairwise(groups.offsets.tolist())):
        most = int(copies[at])
        taken = {text: most for ends, words in listed for text in words[ends[at] : ends[at + 1]]}
        onward: dict[str, str] = {}  # a used-up string -> a later one, with none free between them
        for row in range(start, end):
            text, passed = texts[row], set[str]()
            while taken.get(text) == most and text not in passed:
                passed.add(text)
                text = onward.get(text) or following(text)
            onward.update(dict.fromkeys(passed, text))
            taken[text] = min(taken.get(text, 0) + 1, most)
            texts[row] = text
    return texts
