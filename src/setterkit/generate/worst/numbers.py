"""Numbers that fool tests of primality, or that are the dearest to factor or to list the divisors of."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import gcd, isqrt, prod

import numpy as np

from setterkit.columns.primes import are_prime
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.work import Work
from setterkit.generate.families.special import prime_below
from setterkit.generate.worst.planting import (
    Family,
    Planting,
    free_values,
    in_each_case,
    is_apart,
    is_place,
    most_rows,
    one_case,
)
from setterkit.model.scalar import is_prime
from setterkit.model.table import Ints, Table, ints

_LEAST, _MOST = 10**5, 10**24  # of a field's upper bound; a greater one counts as this
_LOOKED_AT = 200  # values of a column
_PRIMES = [n for n in range(2, 1000) if is_prime(n)]
# The least that pass Miller-Rabin with the first 1, 2, 3, ... primes as bases, the greatest first; and then
# some that pass with other popular bases.
_STRONG = (
    *(318665857834031151167461, 3825123056546413051, 341550071728321, 3474749660383, 2152302898747),
    *(3215031751, 25326001, 1373653, 2047, 46856248255981, 1122004669633, 4759123141, 9080191),
)


def _all_prime(ks: Ints, *forms: tuple[int, int]) -> list[int]:
    """The products of `a * k + b` over the forms, for each k that makes them all prime."""
    for prime in _PRIMES[:12]:  # far cheaper than the full test
        for a, b in forms:
            ks = ks[((a * ks + b) % prime > 0) | (a * ks + b == prime)]
    for a, b in forms:
        ks = ks[are_prime(a * ks + b)]
    return [prod(a * k + b for a, b in forms) for k in ks.tolist()]


def _downwards(top: int, count: int) -> Ints:
    return np.arange(top, max(top - count, 0), -1)


def _carmichael(high: int) -> list[int]:
    """Chernick's, whose three factors are too large for trial division to find."""
    top = 1 << -(-(high // 1296).bit_length() // 3)
    found = _all_prime(_downwards(top, 200_000), (6, 1), (12, 1), (18, 1))
    return [*found, 75361, 62745, 41041, 29341, 15841, 8911, 6601, 2821, 2465, 1105, 561]


def _pseudoprimes(high: int) -> list[int]:
    """A quarter of all bases pass p(2p - 1), if p is 3 modulo 4. So among many, one passes any few bases."""
    liars = _all_prime(_downwards(isqrt(high // 32), 200_000), (4, 3), (8, 5))
    return [*_STRONG, *[n for n in _carmichael(high) if n <= high][:30], *liars]


def _composite(high: int) -> list[int]:
    def grown(value: int, divisors: int, at: int, most: int) -> Iterator[tuple[int, int]]:
        yield divisors, value
        for power in range(1, most + 1):
            if (value := value * _PRIMES[at]) > high:
                return
            yield from grown(value, divisors * (power + 1), at + 1, power)

    richest = [value for _, value in sorted(grown(1, 1, 0, 10), reverse=True)[:30]]
    primorial = max(value for count in range(20) if (value := prod(_PRIMES[:count])) <= high)
    return [*richest, primorial]


def _two_primes(high: int) -> list[int]:
    root = isqrt(high)
    primes = list(islice(filter(is_prime, range(root, root // 2, -1)), 60))
    products = [p * q for at, p in enumerate(primes) for q in primes[at + 1 :]]
    return [products[0], primes[0] ** 2, prime_below(high), *products[1:]]


def _is_pseudoprime(n: int, high: int) -> bool:
    return n % 2 == 1 and pow(2, n - 1, n) == 1 and not is_prime(n)


def _is_carmichael(n: int, high: int) -> bool:
    return _is_pseudoprime(n, high) and all(pow(base, n, n) == base % n for base in _PRIMES[:20])


def _is_rough(n: int, high: int) -> bool:
    small = prod(prime for prime in _PRIMES if prime**3 <= high)
    return 100 * n > high and gcd(n, small) == 1 and not is_prime(n)


@lru_cache(maxsize=64)
def _within(listed: Callable[[int], list[int]], low: int, high: int) -> list[int]:
    every = listed(min(high, _MOST)) if high >= _LEAST else ()
    return [n for n in dict.fromkeys(every) if low <= n <= high]


@dataclass(frozen=True)
class Numbers(Family):
    listed: Callable[[int], list[int]]  # the best first, for an upper bound
    is_one: Callable[[int, int], bool]
    enough: int = 1 << 62  # rows, past which a column gains nothing
    rows: int = 1 << 62  # a column of more has these numbers from another family

    def _fields(self, blueprint: Blueprint) -> list[int]:
        free = free_values(blueprint)
        return [own for own in free if blueprint.ranges[own][1] >= _LEAST and not is_place(blueprint, own)]

    def planting(self, blueprint: Blueprint) -> Planting | None:
        def make(work: Work, field: int, count: int, low: int, high: int) -> Ints:
            if not (numbers := _within(self.listed, low, high)):
                return work.rng.integers(low, high, count)
            turned = np.roll(ints(numbers), -fields.index(field) * (count < 3))
            if is_apart(blueprint, field) and count > len(numbers):
                return np.concatenate((turned, work.rng.integers(low, high, count - len(numbers))))
            return np.resize(turned, count)

        fields = self._fields(blueprint)
        rows = [most_rows(blueprint, blueprint.format.fields[own].scope) for own in fields]
        if not fields or max(rows) > self.rows:
            return None
        return Planting(
            one_case(blueprint, "full" if max(rows) < self.enough else self.enough),
            in_each_case(fields, make),
        )

    def shown(self, blueprint: Blueprint, table: Table) -> bool:
        for field in self._fields(blueprint):
            values, high = table.columns[field], min(blueprint.ranges[field][1], _MOST)
            assert isinstance(values, np.ndarray)
            some = {*values[:_LOOKED_AT].tolist(), *values[-_LOOKED_AT:].tolist()}
            if any(self.is_one(n, high) for n in some if 500 < n <= high):
                return True
        return False


PSEUDOPRIMES = Numbers(
    "pseudoprimes",
    "composite numbers that pass quick tests of primality",
    _pseudoprimes,
    _is_pseudoprime,
    5000,
)
CARMICHAEL = Numbers(
    "carmichael", "a composite number that passes Fermat's test", _carmichael, _is_carmichael, rows=15
)
COMPOSITE = Numbers(
    "highly-composite",
    "numbers with the most divisors",
    _composite,
    lambda n, high: n in _within(_composite, 1, high)[:10],
)
TWO_PRIMES = Numbers("two-primes", "products of two large primes", _two_primes, _is_rough)
