"""Edits of numbers: one value, a column, or all of them together. The repair keeps them in bounds."""

from __future__ import annotations

from collections.abc import Callable

from setterkit.generate.families.special import special_number
from setterkit.search.sketch import Sketch

Bounds = tuple[int, int]
_NEAR = (-1, 0, 0, 0, 1)


def _nudged(s: Sketch, value: int, bounds: Bounds) -> int:
    return value + s.rng.choice((-1, 1)) * s.rng.choice(
        (1, 1, 1, 1, 2, 2, 3, s.rng.spread(1, abs(value) + 9))
    )


def _at_bound(s: Sketch, value: int, bounds: Bounds) -> int:
    return s.rng.choice((bounds[0], bounds[0], bounds[0] + 1, bounds[1] - 1, bounds[1], bounds[1], 0))


def _special(s: Sketch, value: int, bounds: Bounds) -> int:
    return special_number(s.rng, *bounds)


def _anywhere(s: Sketch, value: int, bounds: Bounds) -> int:
    return s.rng.choice((s.rng.integer, s.rng.spread))(*bounds)


def _small(s: Sketch, value: int, bounds: Bounds) -> int:
    return s.rng.integer(max(bounds[0], -6), max(bounds[0], -3) + 12)


def _copied(s: Sketch, value: int, bounds: Bounds) -> int:
    return s.some_number() + s.rng.choice(_NEAR)


def _derived(s: Sketch, value: int, bounds: Bounds) -> int:
    a, b, k = s.some_number(), s.some_number(), s.rng.integer(2, 5)
    rounded = value // a * a if a else 0
    return s.rng.choice(
        (a + b, a - b, a * b, a * k, a // k, a // (b or 1), a + b // 2, -a, rounded, a + b * k)
    )


def _total(s: Sketch, value: int, bounds: Bounds) -> int:
    field, rows = s.column(s.knobs.numbers)
    values = s.values(field, rows[slice(*s.span(len(rows)))])
    return s.rng.choice((sum(values), max(values), min(values), max(values) - min(values))) + s.rng.choice(
        _NEAR
    )


def _from_source(s: Sketch, value: int, bounds: Bounds) -> int:
    constant = s.pick(s.vocabulary.numbers)
    multiple = s.rng.choice((value, s.rng.integer(*bounds))) // constant * constant if constant else 0
    return s.rng.choice((constant, constant, multiple)) + s.rng.choice(_NEAR)


def _respelled(s: Sketch, value: int, bounds: Bounds) -> int:
    base = s.rng.choice((2, 10))
    unit = base ** s.rng.integer(0, value.bit_length() if base == 2 else value.bit_length() * 3 // 10)
    digit = s.rng.choice((0, base - 1, s.rng.integer(0, base - 1)))
    changed = value + (digit - value // unit % base) * unit
    return s.rng.choice((changed, changed, value * base, value // base, value // unit * unit))


_VALUES: dict[Callable[[Sketch, int, Bounds], int], float] = {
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


def change_number(s: Sketch) -> None:
    field, row, value = s.cell(s.knobs.numbers)
    (low, high), unit = s.bounds(field, row), s.knobs.fields[field].rule.unit
    unit = unit if unit > 1 and s.rng.chance(0.5) else 1  # a decimal, as a whole number
    s.put(field, [row], [s.rng.weighted(_VALUES)(s, value // unit, (low // unit, high // unit)) * unit])


def move_amount(s: Sketch) -> None:
    """Keeps the sum or the difference of two values."""
    amount = s.rng.choice((1, 1, 2, s.rng.spread(1, abs(s.some_number()) + 1)))
    for _ in range(2):
        field, row, value = s.cell(s.knobs.numbers)
        s.put(field, [row], [value + s.rng.choice((-amount, amount))])


def to_corner(s: Sketch) -> None:
    """Puts whole fields at a bound, or next to it. The repair brings them to the bound that holds by then."""
    for field in s.knobs.numbers:
        if s.rng.chance(0.6):
            side, slack, rows = s.rng.integer(0, 1), s.rng.choice((0, 0, 0, 1, 3)), s.rows(field)
            far, inward = s.knobs.ranges[field][side], -1 if side else 1
            s.put(field, rows, (far + inward * (slack and s.rng.integer(0, slack)) for _ in rows))


def _filled(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    return [s.rng.weighted(_VALUES)(s, values[0], bounds)] * len(values)


def _each(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    change = s.rng.weighted(_VALUES)
    return [change(s, value, bounds) for value in values[:40]] + values[40:]


def _few(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    few = [s.rng.weighted(_VALUES)(s, values[0], bounds) for _ in range(s.rng.integer(2, 3))]
    return [s.rng.choice(few) for _ in values]


def _dense(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    width = s.rng.spread(1, 2 * len(values))
    start = s.rng.choice((bounds[0], bounds[0], bounds[1] - width, -width // 2, values[0]))
    return [start + s.rng.integer(0, width) for _ in values]


def _stairs(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    start, step = s.rng.choice((values[0], bounds[0])), s.rng.choice((1, 1, 2, s.some_number()))
    peak = s.rng.choice((len(values), len(values) // 2))
    return [start + step * (peak - abs(peak - at)) for at in range(len(values))]


def _multiples(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    step = abs(s.rng.choice((2, 3, s.some_number(), s.rng.choice(s.vocabulary.numbers or (5,))))) or 1
    rest = s.rng.choice((0, 0, values[0] % step))
    return [value // step * step + rest for value in values]


def _clamped(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    edge = s.rng.choice((s.some_number(), s.rng.choice(s.vocabulary.numbers or (0,))))
    side = s.rng.choice((min, max))
    return [side(value, edge) for value in values]


def _shifted(s: Sketch, values: list[int], bounds: Bounds) -> list[int]:
    shift = s.rng.choice((1, -1, bounds[0] - min(values), bounds[1] - max(values), s.some_number()))
    return [value + shift for value in values]


_COLUMNS: tuple[Callable[[Sketch, list[int], Bounds], list[int]], ...] = (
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


def change_column(s: Sketch) -> None:
    field, rows = s.column(s.knobs.numbers)
    rows = rows[slice(*s.span(len(rows)))]
    s.put(field, rows, s.rng.choice(_COLUMNS)(s, s.values(field, rows), s.bounds(field, rows[0])))


def change_scale(s: Sketch) -> None:
    """Moves all the wide values together, so that their order and ties survive on another scale."""
    fields = [field for field in s.knobs.numbers if field not in s.knobs.pointers and s.rows(field)]
    if s.rng.chance(0.3):
        fields.remove(s.pick(fields))
    bottom, top = s.bounds(s.pick(fields), 0)[0], max(s.bounds(field, 0)[1] for field in fields)
    values = [value for field in fields for value in s.values(field)]
    factor = max(2, top // (max(map(abs, values)) or 1))
    ranks = {value: rank for rank, value in enumerate(sorted(set(values)), max(bottom, -1))}
    part, room = s.rng.spread(2, factor), top - max(values)
    moved: Callable[[int], int] = s.rng.choice(
        (
            lambda value: value * factor,
            lambda value: value * part,
            lambda value: value + room,
            lambda value: ranks[value],
            lambda value: value // 2,
        )
    )
    for field in fields:
        s.put(field, s.rows(field), map(moved, s.values(field)))
