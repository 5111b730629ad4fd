"""Which values of a column are prime. `model.scalar.is_prime` is the plain twin."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.model.table import Indices

_SIEVE_BITS = 25
_BLOCK = 1 << 13  # values whose work stays in the processor's cache
# These make Miller-Rabin exact below 4,759,123,141 (Jaeschke), and below 2^64 (Sinclair).
_WITNESSES_32, _WITNESSES_64 = (2, 7, 61), (2, 325, 9375, 28178, 450775, 9780504, 1795265022)

Words = Any  # arrays of uint64, whose products wrap round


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
    odd = np.flatnonzero((values > 1) & (values & 1 == 1))
    found: NDArray[np.bool_] = values == 2
    candidates = values.take(odd)
    bits = max(int(candidates.max(initial=0)).bit_length(), 16)
    if bits <= _SIEVE_BITS:
        found[odd] = _odd_primes(bits).take(candidates >> 1)
        return found
    for at in range(0, len(odd), _BLOCK):
        rows = odd[at : at + _BLOCK]
        for witness in _WITNESSES_32 if bits <= 32 else _WITNESSES_64:
            rows = rows[_pass_miller_rabin(values.take(rows).astype(np.uint64), witness)]
        found[rows] = True
    return found


def _high_word(a: Words, b: Words) -> Words:
    """Of the 128-bit product; `a` is below 2^63."""
    a0, a1, b0, b1 = a & 0xFFFFFFFF, a >> 32, b & 0xFFFFFFFF, b >> 32
    middle = a0 * b1 + (a0 * b0 >> 32)
    return a1 * b1 + (middle >> 32) + (a1 * b0 + (middle & 0xFFFFFFFF) >> 32)


def _montgomery(n: Words, witness: int) -> tuple[Callable[[Words, Words], Words], Words, Words]:
    """A product mod n that needs no division, and 1 and the witness in the form it takes: x * 2^64 mod n."""
    inverse = n.copy()  # of n, mod 2^64; each step doubles the bits that are right
    for _ in range(5):
        inverse *= 2 - n * inverse

    def times(a: Words, b: Words) -> Words:
        product = _high_word(a, b) - _high_word(n, a * b * inverse)
        return np.minimum(product, product + n)

    base = witness % n
    for _ in range(64):
        base = np.minimum(2 * base, 2 * base - n)
    return times, -n % n, base


def _pass_miller_rabin(n: Words, witness: int) -> NDArray[np.bool_]:
    """Raises the witness to n - 1 from the top bit down, and watches the squarings at the end."""
    bits = int(n.max(initial=0)).bit_length()
    times, one, base = _montgomery(n, witness) if bits > 32 else (lambda a, b: a * b % n, 1, witness % n)
    twos = np.bitwise_count(((n - 1) & (1 - n)) - 1)
    power, fits, surplus = np.zeros_like(n) + one, base == 0, base - one
    for bit in range(bits - 1, 0, -1):
        power, ones = times(power, power), n >> bit & 1
        power = times(power, one + ones * surplus) if ones.any() else power
        fits |= ((twos >= bit) & (power == n - one)) | ((twos == bit) & (power == one))
    return np.asarray(fits)
