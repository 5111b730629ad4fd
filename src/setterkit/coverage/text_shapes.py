"""The edge families of strings and of grids of characters."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby, islice, pairwise

import numpy as np

from setterkit.model.format import Field
from setterkit.model.table import Indices, Strings, Table, offsets_of, take

# Each string, grid or graph costs some Python calls, so only this many of one input are looked at.
MOST_STRINGS = 500
MOST_GROUPS = 40
# With so few characters, each one's own uniform string or grid is a family.
SMALL_ALPHABET = 3


def some_groups(sizes: Indices, most: int) -> Indices:
    """All of them, or else the largest and an even spread of the rest; in file order."""
    if len(sizes) <= most:
        return np.arange(len(sizes))
    largest = np.argsort(-sizes, kind="stable")[: most // 2]
    return np.union1d(largest, np.linspace(0, len(sizes) - 1, most // 2).astype(np.int64))


def string_shapes(column: Strings, chars: str, enough: int) -> Iterator[str]:
    chosen = take(column, some_groups(column.lengths, MOST_STRINGS))
    texts = [text for text in chosen.tolist() if len(text) >= enough]  # type: ignore[union-attr]
    for text in set(texts):
        yield from _one_string(text, chars)
    for one, other in pairwise(texts):
        if one == other:
            yield "the same as the one before"
        elif len(one) == len(other) and _differ_once(one, other):
            yield "a near copy of the one before"


def _differ_once(one: str, other: str) -> bool:
    return len(list(islice((a for a, b in zip(one, other, strict=True) if a != b), 2))) == 1


def _one_string(text: str, chars: str) -> Iterator[str]:
    used, length = set(text), len(text)
    if len(used) == 1:
        yield _uniform(text[0], chars)
        return
    odd = len(used) == 2 and min(map(text.count, used)) == 1
    runs = sum(1 for _ in islice(groupby(text), 1000))
    tests = {
        "one odd character": odd,
        "a palindrome": text == text[::-1],
        "periodic": text.find(text[: length - length // 2], 1) > 0 and _has_period(text),
        "long runs": not odd and runs < 1000 and runs * 5 <= length,
        "a small alphabet": not odd and len(used) <= 3 and len(chars) > 5 and length >= 10,
        "a Fibonacci word": len(used) == 2 and length >= 13 and _is_fibonacci(text),
    }
    yield from (shape for shape, met in tests.items() if met)


def _uniform(char: str, chars: str) -> str:
    return f"only {char!r}" if len(chars) <= SMALL_ALPHABET else "only one character"


def _has_period(text: str) -> bool:
    period = text.find(text[: len(text) - len(text) // 2], 1)
    return text[period:] == text[:-period]


def _is_fibonacci(text: str) -> bool:
    shorter, word = text[0], text[:2]
    while len(word) < len(text):
        shorter, word = word, word + shorter
    return word.startswith(text)


def grids_in(table: Table, field: Field, most: int = MOST_GROUPS) -> Iterator[np.ndarray]:
    """Each grid of a string that is among `Structure.grids`, as a matrix of character codes."""
    column, counts = table.columns[field.id], table.counts[field.scope]
    assert isinstance(column, Strings)
    edges = column.offsets[offsets_of(counts)]
    for k in some_groups(np.diff(edges), most):
        if edges[k] < edges[k + 1]:
            yield column.codes[edges[k] : edges[k + 1]].reshape(counts[k], -1)


def grid_shapes(grid: np.ndarray, chars: str) -> Iterator[str]:
    height, width = grid.shape
    if grid.size < 4:
        return
    if min(height, width) == 1:
        yield "one row" if height == 1 else "one column"
    codes, counts = np.unique(grid, return_counts=True)
    if len(codes) == 1:
        yield _uniform(chr(codes[0]), chars)
        return
    if min(height, width) < 3:
        return
    if counts.max() >= 0.85 * grid.size:
        common = chr(codes[counts.argmax()])
        yield f"nearly all {common!r}" if len(chars) <= SMALL_ALPHABET else "nearly all one character"
    rim = np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
    tests = {
        "striped across": (grid == grid[:, :1]).all(),
        "striped down": (grid == grid[:1]).all(),
        "chequered": (grid[1:, 1:] == grid[:-1, :-1]).all() and (grid[1:, :-1] == grid[:-1, 1:]).all(),
        "bordered": (rim == rim[0]).all() and np.mean(grid[1:-1, 1:-1] == rim[0]) < 0.6,
    }
    yield from (shape for shape, met in tests.items() if met)
