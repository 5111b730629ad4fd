"""The tests that a format's limits alone call for."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from setterkit.base.spool import Held
from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import Drawn, Judge, draw_style, judge_of
from setterkit.generate.exhaust import Enumeration
from setterkit.generate.recipes import Recipe, recipes
from setterkit.generate.records import Case, Starved
from setterkit.model.format import Format
from setterkit.validate.guarantees import Hooks

_BARREN = 3000  # invalid candidates in a row, after which listing gives up
_MISSES = 40  # in a row, after which drawing gives way to listing


def case_of(recipe: Recipe, drawn: Drawn, rank: int) -> Case:
    """`rank` is the recipe's place in its plan. A test that had to give up its style is only a random one."""
    family, why = drawn.family, drawn.why
    if drawn.faithful and recipe.purpose:
        fmt, family = drawn.table.format, recipe.family or family
        bound = (
            "tk's limit on size allows"
            if drawn.cut
            else "the rules allow" * bool(fmt.conditions or fmt.graphs)
        )
        why = f"{recipe.purpose}{bound and f', as far as {bound}'}: {why}" if drawn.exact else why
    return Case(drawn.data, family, why, drawn.subtasks, recipe.keep, 1 / (1 + rank))


def listed(enumeration: Enumeration, judge: Judge) -> Iterator[Case]:
    barren = 0
    for data in enumeration:
        try:
            subtasks, barren = judge(data), 0
        except Starved:
            if (barren := barren + 1) > _BARREN:
                enumeration.complete = False
                return
            continue
        yield Case(data, "exhaustive", "the limits allow few inputs, so they are taken in turn", subtasks)


def cases(fmt: Format, seed: int | str = 1, hooks: Hooks | None = None) -> Iterator[Case]:
    """Valid and all different, the most valuable first.

    Ends only where few inputs exist, or few can be found.
    """
    blueprint, judge = blueprint_of(fmt), judge_of(fmt, hooks)
    seen: set[Held] = set()
    misses = 0
    for rank, recipe in zip(count(), recipes(blueprint, seed)):
        try:
            case = case_of(
                recipe, draw_style(blueprint, recipe.style, Source(seed, "", recipe.name), judge, hooks), rank
            )
            misses += 1
            if case.text not in seen:
                misses = 0
                seen.add(case.text)
                yield case
        except Starved:
            misses += 8
        if misses > _MISSES:
            break
    for case in listed(Enumeration(blueprint, 5000), judge):
        if case.text not in seen:
            seen.add(case.text)
            yield case
