"""Which values of a column are prime. `model.scalar.is_prime` is the plain twin.

Small values are sieved. The rest take the Baillie-PSW test, which no composite below 2^64 passes:
Miller-Rabin to base 2, and the almost extra strong Lucas test.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from setterkit.model.scalar import is_prime
from setterkit.model.table import Indices, Ints

_SIEVE_BITS = 25
_BLOCK = 1 << 13  # values whose work stays in the processor's cache
_TOP = (1 << 63) - (1 << 50)  # a residue may be a little larger than its modulus, and must still fit
_MOST_P = 60  # of the Lucas sequence. No P suits a square, so the search must end


@lru_cache(maxsize=4)
def _odd_primes(bits: int) -> NDArray[np.bool_]:
    """At k, whether 2k + 1 is prime."""
    sieve = np.ones(1 << bits - 1, dtype=bool)
    sieve[0] = False
    for p in range(3, math.isqrt(1 << bits) + 1, 2):
        if sieve[p // 2]:
            sieve[p * p // 2 :: p] = False
    return sieve


def are_prime(values: Indices) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = values == 2
    odd = (values > 1) & (values & 1 == 1)
    bits = max(int(values.max(initial=0)).bit_length(), 16)
    bits = bits if bits <= _SIEVE_BITS else 16
    small = np.flatnonzero(odd & (values < 1 << bits))
    found[small] = _odd_primes(bits).take(values.take(small) >> 1)
    large = np.flatnonzero(odd & (values >= 1 << bits))
    for at in range(0, len(large), _BLOCK):
        rows = large[at : at + _BLOCK]
        p = _lucas_parameter(values[rows]) * (values[rows] < _TOP)
        found[rows[p == 0]] = list(map(is_prime, values[rows[p == 0]].tolist()))
        rows, p = rows[p > 0], p[p > 0]
        likely = _pass_base_two(values[rows])
        found[rows[likely]] = _pass_lucas(values[rows[likely]], p[likely])
    return found


def _times(n: Ints, inverse: NDArray[np.float64], high: Ints, low: Ints) -> Callable[[Ints], Ints]:
    """Multiplies by `high * 2^31 + low` mod n, to a residue within about n of zero.

    NumPy has no 128-bit product. But each half's quotient is small enough for a float to find, and then the
    remainder comes out right in arithmetic that wraps round.
    """
    high_share, low_share, shift = high * inverse, low * inverse, inverse * 2.0**31

    def times(value: Ints) -> Ints:
        rough = value.astype(float)
        rest = value * high
        rest -= (rough * high_share).astype(np.int64) * n
        rough *= low_share
        rough += rest * shift
        rest <<= 31
        rest += value * low
        rest -= rough.astype(np.int64) * n
        return rest

    return times


def _among(values: Ints, n: Ints, rows: NDArray[np.bool_], residue: int) -> Indices:
    """Those of the rows whose value has this residue."""
    places = np.flatnonzero(rows)
    return np.compress((values[places] - residue) % n[places] == 0, places)


def _pass_base_two(n: Ints) -> NDArray[np.bool_]:
    """Raises 2 to n - 1 from the top bit down, and watches the squarings at the end."""
    twos, inverse = np.bitwise_count(((n - 1) & (1 - n)) - 1), 1 / n
    power, fits, most = np.ones_like(n), np.zeros(len(n), dtype=bool), twos.max(initial=0)
    for bit in range(int(n.max(initial=0)).bit_length() - 1, 0, -1):
        ones = n >> bit & 1
        power = _times(n, inverse, power >> 31 << ones, (power & 0x7FFFFFFF) << ones)(power)
        if bit <= most:
            fits[_among(power, n, twos >= bit, -1)] = fits[_among(power, n, twos == bit, 1)] = True
    return fits


@lru_cache(maxsize=2 * _MOST_P)
def _symbols(d: int) -> Ints:
    """At each odd n mod 4d, the Jacobi symbol (d / n)."""

    def jacobi(a: int, n: int) -> int:
        if (a := a % n) < 2:
            return 1 if n == 1 else a
        if a % 2 == 0:
            return jacobi(a // 2, n) * (-1 if n % 8 in (3, 5) else 1)
        return jacobi(n, a) * (-1 if a % 4 == n % 4 == 3 else 1)

    return np.array([n % 2 and jacobi(d, n) for n in range(4 * d)])


def _lucas_parameter(n: Ints) -> Ints:
    """The least P from 3 on for which (P^2 - 4 / n) is not 1, if it is -1; else 0."""
    found, rows = np.zeros_like(n), np.arange(len(n))
    for p in range(3, _MOST_P):
        if len(rows):
            symbols = _symbols(p - 2)[n[rows] % (4 * p - 8)] * _symbols(p + 2)[n[rows] % (4 * p + 8)]
            found[rows[symbols < 0]], rows = p, rows[symbols > 0]
    return found


def _pass_lucas(n: Ints, p: Ints) -> NDArray[np.bool_]:
    """Takes V(k) and V(k + 1) to k = n + 1 from the top bit down. The one of even index is `even`."""
    steps, inverse = n + 1, 1 / n
    twos, turns = np.bitwise_count((steps & -steps) - 1), steps ^ steps >> 1
    even, odd, fits = np.full_like(n, 2), p, np.zeros(len(n), dtype=bool)
    for bit in range(int(steps.max(initial=0)).bit_length() - 1, 0, -1):
        swap = (even ^ odd) * (turns >> bit & 1)
        even, odd = even ^ swap, odd ^ swap
        times = _times(n, inverse, even >> 31, even & 0x7FFFFFFF)
        even, odd = times(even) - 2, times(odd) - p
        if (twos >= bit).any():
            for residue in (2, -2, 0) if bit > 1 else (2, -2):
                fits[_among(odd, n, twos == bit, residue)] = True
            fits[_among(even, n, (twos > bit) & (bit > 1), 0)] = True
    return fits
