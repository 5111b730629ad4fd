"""Strings with one polynomial hash.

Given two such blocks, any two strings of equally many blocks collide. So every string is made of two blocks,
and every place in it that the input names is at the end of one. That serves a list of words, a text with a
pattern, and queries on one string alike.
"""

from __future__ import annotations

import numpy as np

from setterkit.columns.groups import lowest
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.work import Work
from setterkit.generate.style import Style
from setterkit.generate.worst.planting import Family, Planting, case_scope, same, size_fields
from setterkit.model.expr import fields_in
from setterkit.model.table import Ints, Strings, Table

Pair = tuple[list[int], list[int]]  # two blocks, each letter as its place in a run of letters

_ROWS, _QUERIES = 4, 3000


def text_fields(blueprint: Blueprint) -> dict[int, int]:
    """The strings that have two letters to choose from, each with its greatest length."""
    texts = (step.number for step in blueprint.restated.steps if step.kind == "text")
    lengths = blueprint.restated.stand_in
    return {own: blueprint.ranges[lengths[own]][1] for own in texts if len(letters_of(blueprint, own)) > 1}


def letters_of(blueprint: Blueprint, field: int) -> str:
    """The longest run of evenly spaced characters, which a hash takes for evenly spaced numbers."""
    rule = blueprint.rule(field)
    chars = "".join(sorted(rule.alphabet - {" ", *"0" * rule.numeral}))
    best = chars[:2]
    for start in range(min(len(chars), 200)):
        end = start
        while end < min(len(chars), start + 64) and ord(chars[end]) - ord(chars[start]) == end - start:
            end += 1
        best = max(best, chars[start:end], key=len)
    return best


def colliding(blueprint: Blueprint, pair: Pair) -> Planting | None:
    block = len(pair[0])
    texts = {
        own: min(most // block, 2) * block for own, most in text_fields(blueprint).items() if most >= block
    }
    # Two names share no string, or a word that is truly in a list would hide the one that only collides.
    shares = (("00", "01"), ("11", "10")) if len(texts) > 1 else (("01", "10", "00", "11"),)
    sizes: dict[int, int] = {}
    for own, wanted in texts.items():
        scope, length = blueprint.format.fields[own].scope, blueprint.restated.stand_in[own]
        sizes |= dict.fromkeys(size_fields(blueprint, scope), len(shares[0]))
        if fields_in(blueprint.rule(length).low) or scope in blueprint.structure.case_loops:
            sizes |= dict.fromkeys(size_fields(blueprint, case_scope(blueprint, scope)), 1)
        sizes |= dict.fromkeys((length, *fields_in(blueprint.rule(length).high)), wanted)
    long = {*texts, *(own for own, size in sizes.items() if size >= block)}

    def plant(work: Work, field: int) -> Ints | Strings | None:
        own = work.format.fields[field]
        if field in sizes:
            return same(work, field, sizes[field])
        if field in texts:
            letters, turn = letters_of(blueprint, field), list(texts).index(field)
            blocks = ["".join(letters[at % len(letters)] for at in each) for each in pair]
            doubles = ["".join(blocks[int(which)] for which in order) for order in shares[turn % 2]]
            lengths = work.integers(blueprint.restated.stand_in[field]).tolist()
            return Strings.of(
                [
                    doubles[row % len(doubles)][: size // block * block].ljust(size, letters[0])
                    for row, size in enumerate(lengths)
                ]
            )
        if field in blueprint.sizes or not fields_in(own.rule.high) & long or not work.rows(own.scope):
            return None
        first = min(lowest(space_of(work, field, blueprint.demands[field]).low), 1)
        ends = np.array([first + block - 1, first, first + block, first + 2 * block - 1])
        return ends[work.rng.integers(0, 3 * (work.rows(own.scope) > _ROWS), work.rows(own.scope))]

    return Planting(Style(_QUERIES, "uniform", "whole"), plant) if texts else None


class ThueMorse(Family):
    """With any odd base, 1024 letters collide with their opposite modulo 2^64, and 128 modulo 2^32."""

    @staticmethod
    def _word(blueprint: Blueprint) -> list[int]:
        longest = max(text_fields(blueprint).values(), default=0)
        return [at.bit_count() % 2 for at in range(1024 if longest >= 1024 else 128)]

    def planting(self, blueprint: Blueprint) -> Planting | None:
        word = self._word(blueprint)
        return colliding(blueprint, (word, [1 - letter for letter in word]))

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        columns = [table.columns[own] for own in text_fields(blueprint)]
        word = np.array(self._word(blueprint))
        parts = [each.codes.astype(np.uint8) for each in columns if isinstance(each, Strings)]
        codes = np.concatenate([*parts, np.zeros(1, np.uint8)])
        at = (codes[1:] != codes[:-1]).tobytes().find((word[1:] != word[:-1]).tobytes())
        letters = codes[at : at + 2]
        return at >= 0 and all(letters[each].tobytes() in codes.tobytes() for each in (word, 1 - word))


THUE_MORSE = ThueMorse("thue-morse", "different strings with one polynomial hash modulo a power of two")
