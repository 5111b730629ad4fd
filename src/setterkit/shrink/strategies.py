"""Hypothesis strategies for a format.

The generator gives a valid input to start from, so every construct works. Hypothesis then chooses
the values and the items to keep, so its own shrinking has something to hold on to.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from setterkit.base.errors import UsageError
from setterkit.columns.evaluate import ceil_of
from setterkit.columns.format import format_table
from setterkit.columns.groups import Groups, column, larger, plus, smaller
from setterkit.generate.draw.attempts import draw as generate
from setterkit.model.axes import Axis
from setterkit.model.format import Format
from setterkit.model.structure import Structure, structure_of
from setterkit.model.table import Table, ints
from setterkit.shrink.columns import strings_of
from setterkit.shrink.cut import Way, cut, extents_of
from setterkit.shrink.graphs import forest_of
from setterkit.shrink.numbers import allowed, number_fields, simplest, with_numbers
from setterkit.shrink.repair import Repairer
from setterkit.shrink.strings import (
    alphabet,
    char_ranks,
    text_fields,
    with_char_ranks,
    with_texts,
    word_lists,
)
from setterkit.validate.api import is_valid, read_table

if TYPE_CHECKING:
    from setterkit.validate.guarantees import Hooks

MAX_SIZE = 200
_CHOICES = 300  # for the values of one input; Hypothesis has room for about 8 KB
_PROBES = 4
_SEEDS = st.integers(0, (1 << 24) - 1)
_STYLES = st.sampled_from(("any", "close", "generated"))
_KEEP = st.integers(0, 4)  # 0 drops an item, so that dropping is the simpler choice


def inputs(
    fmt: Format, hooks: Hooks | None = None, size: int = 8, samples: Sequence[bytes] = ()
) -> st.SearchStrategy[bytes]:
    """Valid inputs whose lengths are at most `size` above their least, as far as the rules allow.

    The `samples`, which must be valid, stand in where a hook rejects nearly all that is generated.
    """
    if not 0 <= size <= MAX_SIZE:
        raise UsageError(f"size must lie in 0..{MAX_SIZE}", hint="larger inputs come from the generator")
    structure = structure_of(fmt)
    repairer = Repairer(structure)
    scales: list[int | str] = [size + 2, "tiny"]

    # A starved draw is slow, and Hypothesis would ask for hundreds before it gave up.
    generates = any(generate(fmt, seed, "tiny", hooks=hooks) for seed in range(_PROBES))
    if not generates and not samples:
        return st.nothing()

    @st.composite
    def valid_inputs(draw: st.DrawFn) -> bytes:
        seed, scale = draw(_SEEDS), draw(st.sampled_from(scales))
        if generates and (start := generate(fmt, seed, scale, hooks=hooks)) is not None:
            table, data = start.table, start.data
        elif samples:
            data = samples[seed % len(samples)]
            table = read_table(fmt, data)
        else:
            reject()
        for edit in _edits(structure, table, size):
            edited = edit(draw, table)
            mended = None if edited is table else repairer.repaired(edited)
            if mended is not None and is_valid(fmt, text := format_table(mended), hooks):
                table, data = mended, text
        return data

    return valid_inputs()


def _edits(structure: Structure, table: Table, size: int) -> Iterator[Callable[[st.DrawFn, Table], Table]]:
    fmt, room = structure.format, _CHOICES
    shaped = structure.sizes | structure.ends
    ways = dict.fromkeys(set(number_fields(fmt)) - shaped, _numbers) | dict.fromkeys(text_fields(fmt), _chars)
    ways |= {field: _words for field, words in word_lists(fmt).items() if len(words) > 1}
    for field, way in sorted(ways.items()):
        count = len(strings_of(table, field).codes if way is _chars else table.columns[field])
        if 0 < count <= room:
            room -= count
            yield partial(way, field)
    for axis in structure.axes:
        yield partial(_items, structure, axis, size)


def _numbers(field: int, draw: st.DrawFn, table: Table) -> Table:
    """`close` values lie near the simplest one, so many are equal."""
    style, rule = draw(_STYLES), allowed(table, field)
    low, high, near = rule.low, rule.high, simplest(table, field)
    if style == "close":
        low, high = larger(low, plus(near, -3 * rule.stride)), smaller(high, plus(near, 3 * rule.stride))
    low, high = column(low, len(near)), column(high, len(near))
    if rule.choices is not None:
        values = [draw(st.sampled_from(rule.choices.tolist())) for _ in low]
    else:
        values = [draw(st.integers(a, b)) for a, b in zip(low.tolist(), high.tolist(), strict=True)]
    return table if style == "generated" else with_numbers(table, field, rule.nearest(ints(values)))


def _chars(field: int, draw: st.DrawFn, table: Table) -> Table:
    style, last = draw(_STYLES), len(alphabet(table.format, field)) - 1
    places = np.flatnonzero(char_ranks(table, field) >= 0)
    ranks = st.integers(0, min(last, 2) if style == "close" else last)
    chosen = ints([draw(ranks) for _ in places])
    return table if style == "generated" else with_char_ranks(table, field, places, chosen)


def _words(field: int, draw: st.DrawFn, table: Table) -> Table:
    words = st.sampled_from(word_lists(table.format)[field])
    return with_texts(table, field, [draw(words) for _ in range(len(table.columns[field]))])


def _items(structure: Structure, axis: Axis, size: int, draw: st.DrawFn, table: Table) -> Table:
    extents = extents_of(table, axis)
    if not 0 < (count := int(extents.sum())) <= 1_000_000:
        return table
    keep = np.ones(count, dtype=bool)
    keep[:_CHOICES] = [draw(_KEEP) > 0 for _ in range(min(count, _CHOICES))]
    keep &= Groups(extents).before(keep) < np.repeat(ceil_of(table, axis.fewest, axis.owner) + size, extents)
    if keep.all():
        return table
    forest = forest_of(table, axis.graphs[0], axis.owner, count) if axis.graphs else None
    return cut(structure, table, axis, keep, Way(), forest)
