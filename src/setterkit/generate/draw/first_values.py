"""A column's first values, as its style asks, before any rule on the whole column is met."""

from __future__ import annotations

from collections.abc import Mapping
from math import isqrt

import numpy as np

from setterkit.columns.chance import Bound
from setterkit.columns.groups import (
    Groups,
    clip,
    column,
    highest,
    lowest,
    plus,
    quotient,
    smaller,
    times,
    where,
)
from setterkit.generate.draw.space import Space, narrowed
from setterkit.generate.draw.work import Work
from setterkit.generate.families.grids import COLUMNS, GRIDS
from setterkit.generate.families.sequences import Slots, fill, in_parts, single, windowed
from setterkit.generate.families.special import special_number
from setterkit.generate.style import ARRAYS, CASES, KINDS, PICTURES, RANGES, WIDTHS, WINDOWS
from setterkit.model.expr import fields_in
from setterkit.model.format import ROOT
from setterkit.model.table import Ints

_CAPS = {"tiny": 4, "small": 12}
_MEDIUM = (300, 60, 20)  # by how many sizes multiply
_WHOLE = ("uniform", "low", "high")  # families that every value of the input takes, in its whole range
_EVERYWHERE = (*_WHOLE, "equal", "alternating", "odd-one")
_PARTS = {"hundredth": 100, "tenth": 10, "half": 2}
_WINDOW_WORDS = {
    "zero": "small",
    "top": "near the top",
    "bottom": "near the bottom",
    "spot": "close together",
}


def scale_of(work: Work, field: int) -> str | int | None:
    """None if the field is drawn as a value, not as a size."""
    style, blueprint = work.style, work.blueprint
    if field in style.sizes:
        return style.sizes[field]
    if field in style.families or field in style.looks or field not in blueprint.sizes + blueprint.reaches:
        return None
    if field in blueprint.sizes or style.scale in ("least", "uniform"):
        return style.scale
    return (
        style.scale
        if work.rng.chance(0.85 if style.scale == "full" else 0.6) and style.family not in ("low", "high")
        else None
    )


def size_values(work: Work, field: int, space: Space, scale: str | int) -> Ints:
    work.begin(field)
    rng, blueprint, scope = work.rng, work.blueprint, work.format.fields[field].scope
    rows, low, high = work.rows(scope), space.low, space.high
    if scale == "snug" or work.balanced:
        wishes = (blueprint.reach if scale == "snug" else blueprint.balance).demands[field].limits
        least, most = narrowed(work, field, wishes, space.values(low), space.values(high), strict=False)
        low, high = (
            clip(bound, space.low, space.high) for bound in (space.numbers(least, True), space.numbers(most))
        )
        low = smaller(low, high)
    if scale in ("least", "snug") or lowest(plus(low, -high)) == 0:
        return column(low, rows)
    if scale == "full" and rows == 1 and work.style.family not in _WHOLE and field in blueprint.cactus_edges:
        scale = rng.choice(("full", "full", "root", "root", "part"))  # only fewer cycles can be long ones
    if scale in ("root", "part"):
        span = highest(plus(high, -low))
        above = isqrt(span) if scale == "root" else span // rng.integer(2, 5)
        return column(smaller(plus(low, above), high), rows)
    medium = _MEDIUM[min(blueprint.depth, 3) - 1]
    if scale in ("large-first", "large-last"):
        return column(high, rows) if rows == 1 else _many_sizes(work, scope, low, high, scale)
    if scale in ("full", "nearly-full"):
        if scale != "full":
            high = clip(
                plus(high, -rng.integers(int("full" in work.style.sizes.values()), 3, rows)), low, high
            )
        return (
            column(high, rows)
            if rows == 1 or field in work.style.sizes
            else _many_sizes(work, scope, low, high)
        )
    if scale == "large":
        start = min(lowest(low) + medium, highest(high))
        cap = (
            rng.spread(start, highest(high)) if rng.chance(0.5) else special_number(rng, start, highest(high))
        )
        return (
            column(clip(cap, low, high), rows)
            if rows == 1
            else _many_sizes(work, scope, low, clip(cap, low, high))
        )
    if scale != "uniform":
        cap = scale if isinstance(scale, int) else _CAPS.get(scale, medium)
        if fields_in(blueprint.rule(field).high) or any(
            blueprint.reach.demands[f].limits for f in blueprint.sizes if f < field
        ):
            cap *= rng.choice((1, 1, 2, 4))  # so that small graphs are dense at times
        high = smaller(high, plus(low, blueprint.growth(field, cap)))
        if scale != "tiny" and rows == 1:
            low = plus(low, quotient(plus(high, -low), 4))
    return rng.integers(low, high, rows)


def _many_sizes(work: Work, scope: int, low: Bound, high: Bound, kind: str | None = None) -> Ints:
    """Equal sizes, uneven ones, or one large case before or after small ones."""
    slots = Slots(work.rng, work.siblings(scope), low, high)
    kinds = ("high", "high", "uniform", "log", "large-first", "large-last")
    kind = kind or ("high" if work.style.family == "high" else work.rng.choice(kinds))
    if not kind.startswith("large"):
        return fill(slots, kind)
    large = slots.groups.position == (0 if kind == "large-first" else slots.groups.length - 1)
    return column(
        where(large, high, work.rng.integers(low, smaller(high, plus(low, 4)), slots.groups.size)),
        slots.groups.size,
    )


def beside(work: Work, field: int, space: Space) -> list[Bound]:
    """The latest earlier values, one for each row: of the same row or place if there is one, or else of
    the same case.
    """
    own, kinds, found = work.format.fields[field], work.restated.kinds, []
    alike = [f for f in work.spaces if f != field and (kinds[f] == "decimal") == (kinds[field] == "decimal")]
    for other in [f for f in alike if kinds[f] not in ("word", "entry") and f in work.table.columns][-5:]:
        scope, values = work.format.fields[other].scope, work.integers(other)
        meeting = max(set(work.format.path(scope)) & set(work.format.path(own.scope)))
        theirs, ours = work.groups(scope, meeting), work.groups(own.scope, meeting)
        if len(values) == 1:
            found.append(space.numbers(int(values[0])))
        elif len(values):
            aligned = np.array_equal(theirs.counts, ours.counts)
            places = (
                ours.position
                if aligned
                else work.rng.integers(0, ours.each(np.maximum(theirs.counts - 1, 0)), ours.size)
            )
            found.append(
                space.numbers(values[np.minimum(ours.each(theirs.offsets[:-1]) + places, len(values) - 1)])
            )
    return found


def family_for(
    work: Work, field: int, weights: Mapping[str, float], known: Mapping[str, object] = COLUMNS
) -> str:
    """The style's family goes to the first column that has it, and to most of the later ones."""
    style = work.style
    if field in style.looks and style.looks[field].family in known:
        return style.looks[field].family
    if field in style.families:
        return style.families[field]
    if style.family in known and (style.family in _EVERYWHERE or not work.themed or work.rng.chance(0.5)):
        work.themed = True
        return str(style.family)
    return work.rng.weighted(weights)


def window_for(work: Work, field: int, family: str) -> tuple[str, int]:
    rng, style = work.rng, work.style
    if (look := style.looks.get(field)) and look.family == family:
        return look.window, look.width if isinstance(look.width, int) else _width(work, field, look.width)
    if field in style.families or (style.window is None and style.family in _WHOLE):
        return "whole", 0
    if family in ("special", "log", "related", "powers") and style.window is None and rng.chance(0.8):
        return "whole", 0
    if field in work.restated.kinds and fields_in(work.blueprint.rule(field).high) and rng.chance(0.75):
        return "whole", 0  # most likely a place in an array, or a node
    if style.window is not None or rng.chance(0.8):
        return work.window, work.width * rng.choice((1, 1, 1, 2, 5))
    return rng.weighted(WINDOWS), rng.choice(WIDTHS)


def _width(work: Work, field: int, word: str) -> int:
    if word in ("rows", "root"):
        sizes = [work.frame.values[own] or 0 for own in work.blueprint.sizes]
        rows = max(work.rows(work.format.fields[field].scope), *sizes, 1)
        return rows if word == "rows" else isqrt(rows)
    span = highest(plus(work.spaces[field].high, -work.spaces[field].low))
    return isqrt(span) if word == "middle" else span // _PARTS[word]


def note(work: Work, field: int, family: str, window: str) -> None:
    said = f"{family} and {_WINDOW_WORDS[window]}" if window in _WINDOW_WORDS else family
    work.notes[field] = said if work.notes.get(field, said) == said else "varied from case to case"


def first_values(work: Work, field: int, space: Space) -> Ints:
    work.begin(field)
    rng, blueprint, own, kind = (
        work.rng,
        work.blueprint,
        work.format.fields[field],
        work.restated.kinds[field],
    )
    groups = work.siblings(own.scope)
    if kind == "entry":
        family = "uniform" if work.style.family in _WHOLE else rng.weighted(KINDS)
        family = work.style.looks[field].family if field in work.style.looks else family
        note(work, field, family, "whole")
        return fill(Slots(rng, groups, space.low, space.high), family)
    if field in blueprint.intervals and field not in (*work.style.families, *work.style.looks):
        name = work.style.family if work.style.family in RANGES else rng.choice((*RANGES, *[None] * 10))
        if name is not None and work.style.family not in _WHOLE:
            work.plans[field], work.plans[blueprint.intervals[field]] = RANGES[name]
    unit = (
        10 ** rng.choice((0, own_places(work, field), rng.integer(0, own_places(work, field))))
        if kind == "decimal"
        else 1
    )
    if unit > 1 and work.style.family not in _WHOLE:  # so that whole numbers and short decimals turn up
        coarse = Space(-quotient(-space.low, unit), quotient(space.high, unit), step=unit)
        if np.all(coarse.low <= coarse.high):
            return column(times(_drawn(work, field, coarse, groups), unit), groups.size)
    return _drawn(work, field, space, groups)


def own_places(work: Work, field: int) -> int:
    decimal = next(own for own, other in work.restated.stand_in.items() if other == field)
    return work.format.fields[decimal].rule.max_places


def _drawn(work: Work, field: int, space: Space, groups: Groups) -> Ints:
    rng, scope = work.rng, work.format.scopes[work.format.fields[field].scope]
    row = work.blueprint.rows_of_singles.get(field, ())
    if scope.id == ROOT and (look := work.style.looks.get(field)):
        others = [lowest(other) for other in beside(work, field, space)]
        low, high = windowed(rng, space.low, space.high, *window_for(work, field, look.family), others)
        return column(single(rng, int(low), int(high), look.family, others), 1)
    if row and not work.style.families and work.style.family not in _WHOLE and rng.chance(0.4):
        pattern = family_for(work, field, ARRAYS)
        low, high = windowed(rng, space.low, space.high, *window_for(work, field, pattern))
        numbers = fill(Slots(rng, Groups.one(len(row)), low, high), pattern, COLUMNS)
        work.presets.update({own: space.values(numbers[at : at + 1]) for at, own in enumerate(row)})
        return numbers[:1]
    if scope.id == ROOT:
        family = work.style.families.get(field) or (
            work.style.family if work.style.family in _WHOLE or rng.chance(0.7) else None
        )
        others = [lowest(other) for other in beside(work, field, space)]
        window = (
            window_for(work, field, family or "") if rng.chance(0.85) or work.style.window else ("whole", 0)
        )
        low, high = windowed(rng, space.low, space.high, *window, others)
        return column(single(rng, int(low), int(high), family, others), 1)
    parent = work.format.scopes[scope.parent]
    rounds = scope.kind != "array" and work.blueprint.cases is not None and parent.id == ROOT
    is_grid = parent.kind == "repeat" and scope.id in work.blueprint.structure.even_arrays

    def draw(slots: Slots) -> Ints:
        if field in work.plans and field not in work.style.looks:
            family, window, width = *work.plans[field], rng.choice((1, 2, 5, 20))
        else:
            family = family_for(
                work,
                field,
                PICTURES
                if slots.grid and rng.chance(0.3)
                else CASES
                if rounds and rng.chance(0.7)
                else ARRAYS,
            )
            window, width = window_for(work, field, family)
        note(work, field, family, window)
        if window == "bottom-up":
            return column(
                plus(slots.low, rng.spreads(plus(slots.high, -slots.low), slots.groups.size)),
                slots.groups.size,
            )
        others = slots.beside or (
            beside(work, field, space)
            if slots.groups is groups and (family in ("related", "mixed") or window == "spot")
            else ()
        )
        low, high = windowed(rng, slots.low, slots.high, window, width, others)
        if slots.grid and family not in GRIDS and family != "alternating" and rng.chance(0.7):
            return fill(
                Slots(rng, Groups(slots.grid.sums(slots.groups.counts)), low, high, None, others), family
            )
        return fill(Slots(rng, slots.groups, low, high, slots.grid, others), family, COLUMNS)

    grid = work.siblings(parent.id) if is_grid else None
    units = (grid or groups).number
    if units > 1 and work.style.family not in _WHOLE and rng.chance(0.8):
        return in_parts(Slots(rng, groups, space.low, space.high, grid, beside(work, field, space)), draw)
    return draw(Slots(rng, groups, space.low, space.high, grid))
