"""Exact arithmetic on whole columns: int64 where no result can overflow, else Python integers."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.columns import primes
from setterkit.model.scalar import COMPARISONS, OPERATIONS
from setterkit.model.table import Decimals, Ints, Strings, Table

INT64_MAX = (1 << 63) - 1
_FEW = 200  # values that are sooner tested one by one than sieved

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Vector:
    """Row k is `values[k] / denominator`, unless it is `missing`. A single value stands for every row."""

    values: Any  # numbers or truth values; for text, `Strings` or an array of `str`
    denominator: int = 1
    missing: Mask | None = None


def column_vector(table: Table, field: int) -> Vector:
    column = table.columns[field]
    return Vector(column.scaled, 10**column.scale) if isinstance(column, Decimals) else Vector(column)


def magnitude(values: Ints) -> int:
    return max(-int(values.min()), int(values.max())) if len(values) else 0


def compact(values: Ints) -> Ints:
    """As int64, if every value fits."""
    if values.dtype == object and magnitude(values) > INT64_MAX:
        return values
    return values.astype(np.int64, copy=False)


def wide_enough(values: Ints, largest_result: int) -> Ints:
    return values.astype(object if largest_result > INT64_MAX else np.int64, copy=False)


def times(values: Ints, factor: int) -> Ints:
    if factor == 1:
        return values.astype(np.int64) if values.dtype == bool else values
    return wide_enough(values, max(magnitude(values), 1) * abs(factor)) * factor


def floor_divided(values: Ints, divisor: int) -> Ints:
    return (
        times(values, 1)
        if divisor == 1
        else compact(wide_enough(values, max(magnitude(values), divisor)) // divisor)
    )


def negated(values: Ints) -> Ints:
    return -wide_enough(values, magnitude(values))


def aligned(*vectors: Vector) -> tuple[list[Ints], int]:
    """The numerators over one common denominator."""
    common = math.lcm(*(vector.denominator for vector in vectors))
    return [times(vector.values, common // vector.denominator) for vector in vectors], common


def texts(values: Any) -> NDArray[Any]:
    return np.array(values.tolist(), dtype=object) if isinstance(values, Strings) else values


def either_missing(*vectors: Vector) -> Mask | None:
    masks = [vector.missing for vector in vectors if vector.missing is not None]
    return None if not masks else masks[0] if len(masks) == 1 else masks[0] | masks[1]


def one_by_one(name: str, *args: Vector) -> Vector:
    """The plain operation on each row: for strings, and for the rare functions."""
    columns = np.broadcast_arrays(*(texts(arg.values) for arg in args))
    missing = either_missing(*args)
    if name in COMPARISONS:
        return Vector(COMPARISONS[name](*columns), 1, missing)
    skip = np.broadcast_to(False if missing is None else missing, columns[0].shape).tolist()
    rows = zip(skip, zip(*(column.tolist() for column in columns), strict=True), strict=True)
    results = [None if skipped else OPERATIONS[name](*row) for skipped, row in rows]
    absent = np.array([result is None for result in results], dtype=bool)
    filler = "" if name == "char" else 0
    values = np.array([filler if result is None else result for result in results], dtype=object)
    return Vector(values if name == "char" else compact(values), 1, absent if absent.any() else None)


def _sum_or_difference(function: Callable[[Any, Any], Any]) -> Callable[[Vector, Vector], tuple[Any, int]]:
    def apply(a: Vector, b: Vector) -> tuple[Any, int]:
        (x, y), denominator = aligned(a, b)
        largest = magnitude(x) + magnitude(y)
        return function(wide_enough(x, largest), wide_enough(y, largest)), denominator

    return apply


def _product(a: Vector, b: Vector) -> tuple[Any, int]:
    largest = max(magnitude(a.values), 1) * max(magnitude(b.values), 1)
    return wide_enough(a.values, largest) * wide_enough(b.values, largest), a.denominator * b.denominator


def _division(remainder: bool) -> Callable[[Vector, Vector], tuple[Any, int]]:
    def apply(a: Vector, b: Vector) -> tuple[Any, int]:
        (x, y), denominator = aligned(a, b)
        largest = max(magnitude(x), magnitude(y))
        x, y = wide_enough(x, largest), wide_enough(y, largest)
        zero = y == 0
        if zero.any():
            y = np.where(zero, 1, y)
            return (np.where(zero, x, x % y), denominator) if remainder else (np.where(zero, 0, x // y), 1)
        return (x % y, denominator) if remainder else (x // y, 1)

    return apply


def _on_aligned(
    function: Callable[[Any, Any], Any], truth: bool
) -> Callable[[Vector, Vector], tuple[Any, int]]:
    def apply(a: Vector, b: Vector) -> tuple[Any, int]:
        (x, y), denominator = aligned(a, b)
        return function(x, y), 1 if truth else denominator

    return apply


def _of_integers(function: Callable[[Any, Any], Any]) -> Callable[[Vector, Vector], tuple[Any, int]]:
    def apply(a: Vector, b: Vector) -> tuple[Any, int]:
        largest = max(magnitude(a.values), magnitude(b.values))
        return function(wide_enough(a.values, largest), wide_enough(b.values, largest)), 1

    return apply


_NUMERIC: dict[str, Callable[..., tuple[Any, int]]] = {
    "+": _sum_or_difference(operator.add),
    "-": _sum_or_difference(operator.sub),
    "*": _product,
    "//": _division(remainder=False),
    "%": _division(remainder=True),
    "min": _on_aligned(np.minimum, truth=False),
    "max": _on_aligned(np.maximum, truth=False),
    "gcd": _of_integers(np.gcd),
    **{name: _of_integers(OPERATIONS[name]) for name in ("&", "|", "xor")},
    "neg": lambda a: (negated(a.values), a.denominator),
    "abs": lambda a: (np.abs(wide_enough(a.values, magnitude(a.values))), a.denominator),
    "not": lambda a: (a.values == 0, 1),
    **{sign: _on_aligned(function, truth=True) for sign, function in COMPARISONS.items()},
}
ELEMENTWISE = frozenset((*_NUMERIC, "and", "or"))  # these take arrays of any shape


def _logic(name: str, a: Vector, b: Vector) -> Vector:
    x, y = a.values.astype(bool, copy=False), b.values.astype(bool, copy=False)
    missing = either_missing(a, b)
    if missing is None:
        return Vector(x & y if name == "and" else x | y)
    deciding = [
        (v == (name == "or")) & (True if side.missing is None else ~side.missing)
        for v, side in ((x, a), (y, b))
    ]
    decided = deciding[0] | deciding[1]
    return Vector(decided if name == "or" else ~decided, 1, missing & ~decided)


def _power(base: Vector, exponent: Vector) -> Vector:
    top = magnitude(exponent.values)
    if (
        len(exponent.values)
        and exponent.values.min() >= 0
        and magnitude(base.values).bit_length() * top < 63
        and top < 63
    ):
        values = base.values.astype(np.int64) ** exponent.values.astype(np.int64)
        return Vector(values, base.denominator**top, either_missing(base, exponent))
    result = one_by_one("^", base, exponent)
    return Vector(result.values, base.denominator**top if base.denominator > 1 else 1, result.missing)


def operate(name: str, *args: Vector) -> Vector:
    """An operation on numbers or truth values, row by row."""
    if name in ("and", "or"):
        return _logic(name, *args)
    if name == "^":
        return _power(*args)
    if name == "prime" and len(args[0].values) > _FEW and args[0].values.dtype != object:
        return Vector(primes.are_prime(args[0].values.astype(np.int64)), 1, args[0].missing)
    if name == "popcount" and args[0].values.dtype != object:
        return Vector(np.bitwise_count(args[0].values).astype(np.int64), 1, args[0].missing)
    if name not in _NUMERIC:
        return one_by_one(name, *args)
    values, denominator = _NUMERIC[name](*args)
    return Vector(values, denominator, either_missing(*args))
