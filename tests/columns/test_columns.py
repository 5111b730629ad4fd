"""Primes and strings by whole columns, against plain Python."""

import random

import numpy as np
import pytest

from setterkit.columns import padded, primes
from setterkit.columns.aggregates import distinct_counts
from setterkit.columns.primes import are_prime
from setterkit.model.scalar import is_prime
from setterkit.model.table import Strings

# Strong pseudoprimes to small bases, and Carmichael numbers.
LIARS = [561, 2047, 79381, 314821, 916327, 1373653, 25326001, 3215031751, 4759123141, 3825123056546413051]
# A witness that is a multiple of the number says nothing.
FACTORS = [73, 193, 407521, 299210837, 73 * 193, 28178 // 2, 1795265022 // 2]


@pytest.mark.parametrize(
    "top", [3, 1 << 16, (1 << 16) + 2, 1 << 25, (1 << 25) + 40, 1 << 32, 1 << 33, 10**18, 1 << 63]
)
def test_primes(top):
    rng = random.Random(top)
    values = [
        *range(-3, 200),
        *range(top - 300, top),
        *LIARS,
        *FACTORS,
        *(rng.randrange(top) for _ in range(2000)),
    ]
    values = [value for value in values if value < top]
    assert are_prime(np.array(values)).tolist() == [is_prime(value) for value in values]


def test_the_lucas_test_is_the_one_that_is_known_to_be_exact():
    """The composites that pass it are the published ones, and no prime fails."""
    odd = np.arange(101, 40000, 2)
    p = primes._lucas_parameter(odd)
    wrong = odd[(p > 0) & (primes._pass_lucas(odd, p) != are_prime(odd))]
    assert wrong.tolist() == [989, 3239, 5777, 10469, 10877, 27971, 29681, 30739, 31631, 39059]


def texts(rng, chars):
    longest = rng.choice([1, 7, 8, 9, 17, 40])
    return [
        ("a" * rng.choice([0, 8]) + "".join(rng.choices(chars, k=rng.randint(0, longest)))) for _ in range(60)
    ]


@pytest.mark.parametrize("seed", range(20))
def test_strings_compare_as_in_python(seed):
    rng = random.Random(seed)
    left, right = (texts(rng, rng.choice(["a ", "ab~", "aяā😀"])) for _ in range(2))
    a, b = padded.comparable(Strings.of(left), Strings.of(right))
    assert list(zip(a < b, a == b, strict=True)) == [
        (x < y, x == y) for x, y in zip(left, right, strict=True)
    ]


@pytest.mark.parametrize("mixer", [padded._MIXER, np.uint64(0)])
@pytest.mark.parametrize("seed", range(10))
def test_distinct_strings_are_counted_even_if_their_hashes_collide(seed, mixer, monkeypatch):
    monkeypatch.setattr(padded, "_MIXER", mixer)
    words = texts(random.Random(seed), "ab")
    assert distinct_counts([Strings.of(words)], np.array([20, 40])).tolist() == [
        len(set(words[:20])),
        len(set(words[20:])),
    ]
