"""Edits of numbers: one value, a column, or all of them together. The repair keeps them in bounds."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.generate.families.special import special_number
from setterkit.search.draft import Draft

Bounds = tuple[int, int]
_NEAR = (-1, 0, 0, 0, 1)


def _nudged(d: Draft, value: int, bounds: Bounds) -> int:
    return value + d.rng.choice((-1, 1)) * d.rng.choice(
        (1, 1, 1, 1, 2, 2, 3, d.rng.spread(1, abs(value) + 9))
    )


def _at_bound(d: Draft, value: int, bounds: Bounds) -> int:
    return d.rng.choice((bounds[0], bounds[0], bounds[0] + 1, bounds[1] - 1, bounds[1], bounds[1], 0))


def _special(d: Draft, value: int, bounds: Bounds) -> int:
    return special_number(d.rng, *bounds)


def _anywhere(d: Draft, value: int, bounds: Bounds) -> int:
    return d.rng.choice((d.rng.integer, d.rng.spread))(*bounds)


def _small(d: Draft, value: int, bounds: Bounds) -> int:
    return d.rng.integer(max(bounds[0], -6), max(bounds[0], -3) + 12)


def _copied(d: Draft, value: int, bounds: Bounds) -> int:
    return d.some_number() + d.rng.choice(_NEAR)


def _derived(d: Draft, value: int, bounds: Bounds) -> int:
    a, b, k = d.some_number(), d.some_number(), d.rng.integer(2, 5)
    rounded = value // a * a if a else 0
    return d.rng.choice(
        (a + b, a - b, a * b, a * k, a // k, a // (b or 1), a + b // 2, -a, rounded, a + b * k)
    )


def _total(d: Draft, value: int, bounds: Bounds) -> int:
    field, rows = d.column(d.knobs.numbers)
    values = d.values(field, rows[slice(*d.span(len(rows)))])
    return d.rng.choice((sum(values), max(values), min(values), max(values) - min(values))) + d.rng.choice(
        _NEAR
    )


def _from_source(d: Draft, value: int, bounds: Bounds) -> int:
    constant = d.pick(d.vocabulary.numbers)
    multiple = d.rng.choice((value, d.rng.integer(*bounds))) // constant * constant if constant else 0
    return d.rng.choice((constant, constant, multiple)) + d.rng.choice(_NEAR)


def _respelled(d: Draft, value: int, bounds: Bounds) -> int:
    base = d.rng.choice((2, 10))
    unit = base ** d.rng.integer(0, value.bit_length() if base == 2 else value.bit_length() * 3 // 10)
    digit = d.rng.choice((0, base - 1, d.rng.integer(0, base - 1)))
    changed = value + (digit - value // unit % base) * unit
    return d.rng.choice((changed, changed, value * base, value // base, value // unit * unit))


_VALUES: dict[Callable[[Draft, int, Bounds], int], float] = {
    _nudged: 5,
    _at_bound: 2,
    _special: 2,
    _anywhere: 2,
    _small: 2,
    _copied: 3,
    _derived: 2.5,
    _total: 1,
    _from_source: 2,
    _respelled: 1,
}


def change_number(d: Draft) -> None:
    field, row, value = d.cell(d.knobs.numbers)
    (low, high), unit = d.bounds(field, row), d.knobs.fields[field].rule.unit
    unit = unit if unit > 1 and d.rng.chance(0.5) else 1  # a decimal, as a whole number
    d.put(field, [row], [d.rng.weighted(_VALUES)(d, value // unit, (low // unit, high // unit)) * unit])


def move_amount(d: Draft) -> None:
    """Keeps the sum or the difference of two values."""
    amount = d.rng.choice((1, 1, 2, d.rng.spread(1, abs(d.some_number()) + 1)))
    for _ in range(2):
        field, row, value = d.cell(d.knobs.numbers)
        d.put(field, [row], [value + d.rng.choice((-amount, amount))])


def to_corner(d: Draft) -> None:
    """Puts whole fields at a bound, or next to it. The repair brings them to the bound that holds by then."""
    for field in d.knobs.numbers:
        if d.rng.chance(0.6):
            side, slack, rows = d.rng.integer(0, 1), d.rng.choice((0, 0, 0, 1, 3)), d.rows(field)
            far, inward = d.knobs.ranges[field][side], -1 if side else 1
            d.put(field, rows, (far + inward * (slack and d.rng.integer(0, slack)) for _ in rows))


def _filled(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    return [d.rng.weighted(_VALUES)(d, values[0], bounds)] * len(values)


def _each(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    change = d.rng.weighted(_VALUES)
    return [change(d, value, bounds) for value in values[:40]] + values[40:]


def _few(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    few = [d.rng.weighted(_VALUES)(d, values[0], bounds) for _ in range(d.rng.integer(2, 3))]
    return [d.rng.choice(few) for _ in values]


def _dense(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    width = d.rng.spread(1, 2 * len(values))
    start = d.rng.choice((bounds[0], bounds[0], bounds[1] - width, -width // 2, values[0]))
    return [start + d.rng.integer(0, width) for _ in values]


def _stairs(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    start, step = d.rng.choice((values[0], bounds[0])), d.rng.choice((1, 1, 2, d.some_number()))
    peak = d.rng.choice((len(values), len(values) // 2))
    return [start + step * (peak - abs(peak - at)) for at in range(len(values))]


def _multiples(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    step = abs(d.rng.choice((2, 3, d.some_number(), d.rng.choice(d.vocabulary.numbers or (5,))))) or 1
    rest = d.rng.choice((0, 0, values[0] % step))
    return [value // step * step + rest for value in values]


def _clamped(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    edge = d.rng.choice((d.some_number(), d.rng.choice(d.vocabulary.numbers or (0,))))
    side = d.rng.choice((min, max))
    return [side(value, edge) for value in values]


def _shifted(d: Draft, values: list[int], bounds: Bounds) -> list[int]:
    shift = d.rng.choice((1, -1, bounds[0] - min(values), bounds[1] - max(values), d.some_number()))
    return [value + shift for value in values]


_COLUMNS: tuple[Callable[[Draft, list[int], Bounds], list[int]], ...] = (
    _filled,
    _each,
    _each,
    _few,
    _dense,
    _dense,
    _stairs,
    _multiples,
    _clamped,
    _shifted,
)


def change_column(d: Draft) -> None:
    field, rows = d.column(d.knobs.numbers)
    rows = rows[slice(*d.span(len(rows)))]
    d.put(field, rows, d.rng.choice(_COLUMNS)(d, d.values(field, rows), d.bounds(field, rows[0])))


def change_scale(d: Draft) -> None:
    """Moves all the wide values together, so that their order and ties survive on another scale."""
    fields = [field for field in d.knobs.numbers if field not in d.knobs.pointers and d.rows(field)]
    if d.rng.chance(0.3):
        fields.remove(d.pick(fields))
    bottom, top = d.bounds(d.pick(fields), 0)[0], max(d.bounds(field, 0)[1] for field in fields)
    values = [value for field in fields for value in d.values(field)]
    factor = max(2, top // (max(map(abs, values)) or 1))
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)), max(bottom, -1))}
    part, room = d.rng.spread(2, factor), top - max(values)
    moved: Callable[[int], int] = d.rng.choice(
        (
            lambda value: value * factor,
            lambda value: value * part,
            lambda value: value + room,
            lambda value: ranks[value],
            lambda value: value // 2,
        )
    )
    for field in fields:
        d.put(field, d.rows(field), map(moved, d.values(field)))
