"""The passes that simplify characters, digits and words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from setterkit.columns.groups import Mask
from setterkit.model.structure import Structure
from setterkit.model.table import Table
from setterkit.shrink.columns import strings_of
from setterkit.shrink.passes.items import Pass
from setterkit.shrink.state import Effort, Search, Subsets, lower, sweep
from setterkit.shrink.strings import (
    alphabet,
    char_ranks,
    text_fields,
    with_char_ranks,
    with_texts,
    word_lists,
)

_FEW = 32


def spelling_passes(structure: Structure, effort: Effort) -> Iterator[Pass]:
    fmt = structure.format
    kin: dict[str, list[int]] = {}
    for field in text_fields(fmt):
        kin.setdefault(alphabet(fmt, field), []).append(field)
        if fmt.fields[field].rule.signed:
            yield partial(sweep, subsets_of=partial(_word_subsets, field, None))
        yield partial(sweep, subsets_of=partial(_char_subsets, field))
    for field, words in word_lists(fmt).items():
        for word in words[:-1][: 1 if effort is Effort.ROUGH else 8]:
            yield partial(sweep, subsets_of=partial(_word_subsets, field, word))
    if effort is not Effort.ROUGH:
        for fields in kin.values():
            yield partial(_rename_chars, fields=fields)
            for field in fields:
                yield partial(_lower_chars, field=field)


def _char_subsets(field: int, table: Table) -> Subsets:
    places = np.flatnonzero(char_ranks(table, field) > 0)
    return Subsets(len(places), lambda chosen: with_char_ranks(table, field, places[chosen], 0))


def _word_subsets(field: int, word: str | None, table: Table) -> Subsets:
    """Later words become this one. Without a word, long integers lose their signs."""
    texts, words = strings_of(table, field).tolist(), word_lists(table.format).get(field, ())
    later = set(words[words.index(word) + 1 :] if word else ())
    rows = np.flatnonzero([text in later if word else text.startswith("-") for text in texts])

    def edit(chosen: Mask) -> Table:
        new = list(texts)
        for row in rows[chosen].tolist():
            new[row] = word or new[row][1:]
        return with_texts(table, field, new)

    return Subsets(len(rows), edit)


def _rename_chars(search: Search, fields: list[int]) -> None:
    """Each character everywhere at once, since the failure may need equal ones to stay equal."""
    for rank in np.unique(np.concatenate([char_ranks(search.table, field) for field in fields])).tolist():
        table = search.table
        ranks = [char_ranks(table, field) for field in fields]
        used = np.unique(np.concatenate(ranks)).tolist()
        if len(used) > _FEW:
            return
        unused = next(other for other in range(len(used) + 1) if other not in used)

        def edit(new: int, table: Table = table, rank: int = rank) -> Table:
            for field in fields:
                table = with_char_ranks(table, field, np.flatnonzero(char_ranks(table, field) == rank), new)
            return table

        if rank > 0 and not (unused < rank and search.take(edit(unused))):
            lower(search, rank, edit, (0, 1, rank - 1))


def _lower_chars(search: Search, field: int) -> None:
    places = np.flatnonzero(char_ranks(search.table, field) > 1)
    if len(places) > _FEW:
        search.sampled = True
        return
    for place in places.tolist():
        table = search.table
        if place < len(ranks := char_ranks(table, field)):
            rank = int(ranks[place])
            lower(search, rank, partial(with_char_ranks, table, field, np.array([place])), (1, rank - 1))
