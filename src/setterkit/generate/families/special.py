"""Numbers at which programs go wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd, isqrt

from setterkit.columns.chance import Source
from setterkit.model.scalar import is_prime

# Where a signed or unsigned integer, or a float's exact range, ends; where a square passes those; the
# usual moduli.
_EDGES = (
    *(1 << bits for bits in (7, 8, 15, 16, 24, 31, 31, 32, 32, 53, 53, 63, 64)),
    *(46341, 65536, 94906266, 3037000500, 998244353, 10**9 + 7, 10**9),
)
# Each has more divisors than any smaller number.
_RICH = (
    12,
    60,
    360,
    840,
    5040,
    83160,
    720720,
    8648640,
    73513440,
    735134400,
    963761198400,
    897612484786617600,
)


def _size(rng: Source, top: int) -> int:
    """In `1..top`: at the top, as often as anywhere else."""
    return top if rng.chance(0.35) else rng.integer(1, top) if rng.chance(0.4) else rng.spread(1, top)


def _power_of(base: int) -> Callable[[Source, int], int]:
    def power(rng: Source, top: int) -> int:
        value, limit = 1, _size(rng, top) + 1
        while value * base <= limit:
            value *= base
        return value

    return power


def _perfect_power(rng: Source, top: int) -> int:
    exponent, limit = rng.choice((2, 2, 2, 3)), _size(rng, top)
    low, high = 1, isqrt(limit)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if middle**exponent <= limit else (low, middle - 1)
    return int(low**exponent)


def prime_below(limit: int) -> int:
    """The greatest prime up to `limit`, or 2."""
    return next((n for n in range(min(limit, 10**24), 2, -1) if is_prime(n)), 2)


def _two_primes(rng: Source, top: int) -> int:
    limit = _size(rng, top)
    first = prime_below(isqrt(limit) if rng.chance(0.6) else rng.spread(1, isqrt(limit)))
    return first * (first if rng.chance(0.4) else prime_below(limit // first))


def _smooth(rng: Source, top: int) -> int:
    value, limit, primes = (
        1,
        _size(rng, top),
        rng.choice(((2, 3), (2, 5), (2, 3, 5, 7), (3,), (2, 3, 5, 7, 11, 13))),
    )
    while value * (factor := rng.choice(primes)) <= limit:
        value *= factor
    return value


def _round(rng: Source, top: int) -> int:
    limit = min(_size(rng, top), 10**100)
    unit = int(10 ** rng.integer(0, len(str(limit)) - 1))
    return limit // unit * unit + rng.choice((0, 0, unit // 2 - unit))


def _digits(rng: Source, top: int) -> int:
    """One repeated digit, a palindrome, or only two kinds of digit."""
    text = str(min(_size(rng, top), 10**100) * 9 // 10 + 1)
    few = str(rng.integer(0, 9)) + rng.choice("019")
    mirrored = text[: (len(text) + 1) // 2] + text[: len(text) // 2][::-1]
    return int(
        rng.choice((text[0] * len(text), mirrored, text[0] + "".join(rng.choice(few) for _ in text[1:])))
    )


def _triangular(rng: Source, top: int) -> int:
    side = (isqrt(8 * _size(rng, top) + 1) - 1) // 2
    return side * (side + 1) // 2


def _among(numbers: Sequence[int]) -> Callable[[Source, int], int]:
    return lambda rng, top: rng.choice(sorted(n for n in (1, *numbers) if n <= top + 1)[-8:])


_KINDS: dict[Callable[[Source, int], int], float] = {
    _power_of(2): 4,
    _power_of(10): 3,
    _perfect_power: 3,
    lambda rng, top: prime_below(_size(rng, top)): 2,
    _two_primes: 1,
    _smooth: 1,
    _round: 2,
    _digits: 1.5,
    _triangular: 0.5,
    _among(_EDGES): 2,
    _among(_RICH): 0.7,
}


def special_number(rng: Source, low: int, high: int) -> int:
    """In `low..high`: a bound, zero, a power, a square, a prime or a machine word's edge, or a
    neighbour of one.
    """
    top = max(abs(low), abs(high), 1)
    for _ in range(4):
        if rng.chance(0.2):
            value = rng.choice((low, high, high, 0, (low + high) // 2))
        else:
            value = rng.weighted(_KINDS)(rng, top)
        value += rng.choice((0, 0, 0, -1, -1, 1))
        if low < 0 and (high <= 0 or rng.chance(0.4)):
            value = -value
        if low <= value <= high:
            return value
    return rng.choice((low, min(low + 1, high), max(high - 1, low), high))


def related_number(rng: Source, low: int, high: int, others: Sequence[int]) -> int | None:
    """In `low..high`: equal or next to an earlier value, or to a sum, multiple or divisor of such values."""
    for _ in range(6 if others else 0):
        a, b = others[-1] if rng.chance(0.4) else rng.choice(others), rng.choice(others)
        factor = rng.spread(2, max(2, high // max(abs(a), 1)))
        divisor = gcd(a, _smooth(rng, max(abs(a), 1)))
        forms = (a, a, a, a, b, -a, a + b, abs(a - b), a * b, 2 * a, a // 2, a * factor, a * factor)
        value = rng.choice(
            (*forms, divisor, a // divisor, a // (b or 1), high + low - a, isqrt(abs(a)), a * a)
        )
        value += rng.choice((0, 0, 0, 0, -1, 1))
        if low <= value <= high:
            return value
    return None
