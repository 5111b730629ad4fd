"""`x in a`: the values of an earlier column are listed in order, and `x` is drawn as a place in that list."""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.columns.evaluate import items_of
from setterkit.columns.groups import Groups
from setterkit.columns.vector import texts
from setterkit.generate.draw.work import Work
from setterkit.model.expr import Aggregate


def members_of(work: Work, source: Aggregate) -> tuple[Any, Groups]:
    """The column's different values, sorted, in a group for each row of its `within`."""
    items = items_of(work.table, source)
    values, ranks = np.unique(texts(items.columns[0].values), return_inverse=True)
    size = max(len(values), 1)
    keys = np.unique(Groups(items.counts).owner * size + ranks)
    return values[keys % size], Groups(np.bincount(keys // size, minlength=len(items.counts)))


def members_at(work: Work, scope: int, source: Aggregate, places: Any = None) -> tuple[Any, Any]:
    """The members, and each row's: at its place in its own list, or at any. An empty list lends any value."""
    (values, lists), rows = members_of(work, source), work.groups(scope, source.within)
    if places is None:
        places = work.rng.integers(0, rows.each(np.maximum(lists.counts - 1, 0)), rows.size)
    return values, np.minimum(rows.each(lists.offsets[:-1]) + places, len(values) - 1).astype(np.int64)
