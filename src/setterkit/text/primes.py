"""Which values of a column are prime. `spec.scalar.is_prime` is the plain twin."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from setterkit.text.table import Indices

LIMIT = 1 << 32  # a product of two values below it fits in 64 bits
_SIEVE_BITS = 25
_WITNESSES = (2, 7, 61)  # make Miller-Rabin exact below 4,759,123,141 (Jaeschke)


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
    """Of values below `LIMIT`."""
    odd = np.flatnonzero((values > 1) & (values & 1 == 1))
    found: NDArray[np.bool_] = values == 2
    candidates = values.take(odd)
    bits = max(int(candidates.max(initial=0)).bit_length(), 16)
    if bits <= _SIEVE_BITS:
        found[odd] = _odd_primes(bits).take(candidates >> 1)
    else:
        found[odd] = _pass_miller_rabin(candidates.astype(np.uint64))
    return found


def _pass_miller_rabin(n: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """Raises each witness to n - 1 from the top bit down, and watches the squarings at the end."""
    below, passed = n - 1, np.ones(len(n), dtype=bool)
    twos = np.bitwise_count((below & -below) - 1)
    for witness in _WITNESSES:
        power, fits = np.ones_like(n), n == witness
        for bit in range(int(n.max()).bit_length() - 1, 0, -1):
            power = power * power % n * (1 + (below >> bit & 1) * (witness - 1)) % n
            fits |= ((twos >= bit) & (power == below)) | ((twos == bit) & (power == 1))
        passed &= fits
    return passed
