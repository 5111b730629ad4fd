"""Two different strings with the same polynomial hashes, for given bases and moduli.

Their difference is a list of small numbers whose weighted sums vanish. Lattice reduction finds a short list,
if there are many letters. The tree attack needs only two letters, but up to 4,096 places for 60 bits.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from setterkit.generate.worst.texts import Pair

_MOST_DIMENSIONS, _MOST_PLACES = 40, 1 << 16


class Hash(NamedTuple):
    base: int
    modulus: int


def collision(hashes: Sequence[Hash], letters: int, longest: int) -> Pair | None:
    """The last letter has the weight 1, as in Horner's rule."""
    room = prod(each.modulus for each in hashes)
    size = min(next(n for n in range(1000) if letters**n >= room or n == 999) + 3, longest)
    found = _by_lattice(hashes, letters, size) if size <= _MOST_DIMENSIONS else None
    size = 64
    while not found and size <= min(longest, _MOST_PLACES):
        found, size = _by_tree(hashes, size), 2 * size
    return ([max(d, 0) for d in found[::-1]], [max(-d, 0) for d in found[::-1]]) if found else None


def _by_lattice(hashes: Sequence[Hash], letters: int, size: int) -> list[int] | None:
    heavy = 1 << 20  # so that a short vector has no remainder
    rows = [
        [int(i == j) for j in range(size)] + [heavy * pow(b, i, m) for b, m in hashes] for i in range(size)
    ]
    for at, (_, modulus) in enumerate(hashes):
        rows.append([heavy * modulus * (j == size + at) for j in range(len(rows[0]))])
    fitting = (row for row in _reduced(rows) if not any(row[size:]) and max(map(abs, row)) < letters)
    return next((row[:size] for row in fitting), None)


def _reduced(rows: list[list[int]]) -> list[list[int]]:
    """LLL in integers alone: `d` holds Gram determinants, and `mu` the coefficients times them."""
    n = len(rows)
    d, mu = [1] * (n + 1), [[0] * n for _ in rows]

    def shorten(k: int, j: int) -> None:
        if q := (2 * mu[k][j] + d[j + 1]) // (2 * d[j + 1]):
            rows[k] = [a - q * b for a, b in zip(rows[k], rows[j], strict=True)]
            mu[k][:j] = [a - q * b for a, b in zip(mu[k][:j], mu[j], strict=False)]
            mu[k][j] -= q * d[j + 1]

    k, known = 0, -1
    while k < n:
        for j in range(k + 1 if k > known else 0):
            u = sum(a * b for a, b in zip(rows[k], rows[j], strict=True))
            for i in range(j):
                u = (d[i + 1] * u - mu[k][i] * mu[j][i]) // d[i]
            mu[k][j], d[k + 1], known = u * (j < k), u, k
        if k:
            shorten(k, k - 1)
        if k and 100 * (below := d[k + 1] * d[k - 1] + (m := mu[k][k - 1]) ** 2) < 99 * d[k] ** 2:
            rows[k - 1], rows[k] = rows[k], rows[k - 1]
            mu[k - 1][: k - 1], mu[k][: k - 1] = mu[k][: k - 1], mu[k - 1][: k - 1]
            below //= d[k]
            for row in mu[k + 1 : known + 1]:
                old, row[k] = row[k], (d[k + 1] * row[k - 1] - m * row[k]) // d[k]
                row[k - 1] = (below * old + m * row[k]) // d[k + 1]
            d[k], k = below, k - 1
        else:
            for j in reversed(range(k - 1)):
                shorten(k, j)
            k += 1
    return rows


def _by_tree(hashes: Sequence[Hash], size: int) -> list[int] | None:
    """Sorts the weights and subtracts neighbours, again and again, until a difference is 0."""
    weights = [0] * size
    for base, modulus in hashes:  # side by side in one number, with room for a sum's carry
        weights = [weight * modulus * 4 + pow(base, at, modulus) for at, weight in enumerate(weights)]
    nodes = [(weight, [at], list[int]()) for at, weight in enumerate(weights)]
    while len(nodes) > 1:
        nodes.sort(key=lambda node: node[0])
        nodes = [
            (b[0] - a[0], b[1] + a[2], b[2] + a[1]) for a, b in zip(nodes[::2], nodes[1::2], strict=True)
        ]
        for _, added, taken in (node for node in nodes if not node[0]):
            signs = dict.fromkeys(added, 1) | dict.fromkeys(taken, -1)
            if not any(sum(sign * pow(b, at, m) for at, sign in signs.items()) % m for b, m in hashes):
                return [signs.get(at, 0) for at in range(size)]
    return None
