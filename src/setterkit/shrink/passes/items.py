"""The passes that drop items."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from setterkit.columns.groups import Mask
from setterkit.model.axes import Axis, Series
from setterkit.model.expr import Ref
from setterkit.model.structure import Structure
from setterkit.model.table import Table, offsets_of
from setterkit.shrink.columns import integers_of, keep_places, strings_of
from setterkit.shrink.cut import Way, cut, extents_of, loose_numbers, member_texts, recount
from setterkit.shrink.graphs import forest_of, keep_connected
from setterkit.shrink.state import Effort, Fate, Search, Subsets, lower, sweep
from setterkit.shrink.strings import alphabet, bracket_pairs

Pass = Callable[[Search], None]

_MOST_NODES = 3_000_000  # nodes that no series lists cost the file nothing, so there may be 1e9 of them
_LONG = 16
_SHORT = 24


def dropping_passes(structure: Structure, effort: Effort) -> Iterator[Pass]:
    for series in structure.series:
        if series.field is not None and _has_brackets(alphabet(structure.format, series.field)):
            yield partial(sweep, subsets_of=partial(_bracket_subsets, series))
    for axis in structure.axes:
        if axis.pointers:
            yield partial(_drop_unused, axis=axis)
        for way in dict.fromkeys(_ways(structure, axis, effort)):
            subsets_of = partial(_subsets, structure, axis, way)
            if way.values != "fill":
                yield partial(sweep, subsets_of=subsets_of)
            if way.values != "add":
                yield partial(_trim, subsets_of=subsets_of)
            if effort is Effort.THOROUGH and way.values == "lose":
                yield partial(_drop_together, subsets_of=subsets_of)


def _ways(structure: Structure, axis: Axis, effort: Effort) -> Iterator[Way]:
    fmt = structure.format
    scopes = {fmt.fields[field].scope for field, _ in axis.pointers}
    ends = {end for graph in axis.graphs if graph.traits.tree for end in graph.ends}
    if axis.lists:
        yield Way(pointers="link")
    if not axis.graphs and (axis.owner in scopes or any(m.series.scope in scopes for m in axis.members)):
        yield Way(pointers="rank")
    yield Way()
    if scopes - {axis.owner} and any(Ref(field) not in ends for field, _ in axis.pointers):
        yield Way(pointers="link")
    if any(member.shift is None for member in axis.members):
        yield Way(places="stride")
    if effort is not Effort.ROUGH:
        if len(axis.members) > 1 and not axis.graphs:
            yield Way(places="mirror")
        numbers = any(loose_numbers(structure, axis, member) for member in axis.members)
        if numbers or member_texts(structure, axis):
            yield Way(values="fill")
        if numbers:
            yield Way(values="add")


def _subsets(structure: Structure, axis: Axis, way: Way, table: Table) -> Subsets:
    count = _count(table, axis)
    graphs = axis.graphs + axis.lists
    forest = forest_of(table, graphs[0], axis.owner, count) if graphs and count else None
    scopes = {member.series.scope for member in axis.members if member.shift == 0}
    spanning = [
        graph
        for graph in structure.format.graphs
        if graph.scope in scopes and graph.traits.connected and not graph.parents
    ]

    def edit(chosen: Mask) -> Table:
        keep = ~chosen
        if forest is not None:
            keep[forest.order] = ~chosen
        for graph in spanning:
            keep = keep_connected(table, graph, keep) if table.rows(graph.scope) == count else keep
        return cut(structure, table, axis, keep, way, forest if axis.graphs else None)

    return Subsets(count, edit)


def _count(table: Table, axis: Axis) -> int:
    count = int(extents_of(table, axis).sum())
    return count if axis.members or count <= _MOST_NODES else 0


def _drop_unused(search: Search, axis: Axis) -> None:
    """All the items that nothing points at, in one step."""
    table = search.table
    if not (count := _count(table, axis)):
        return
    extents, keep = extents_of(table, axis), np.zeros(count, dtype=bool)
    for field, base in axis.pointers:
        owners = table.owners(table.format.fields[field].scope, axis.owner)
        places = integers_of(table, field) - base
        keep[
            (offsets_of(extents)[owners] + places)[(places >= 0) & (places < extents[owners])].astype(int)
        ] = True
    if not keep.all() and not any(graph.traits.tree for graph in axis.graphs):
        search.attempt(cut(search.structure, table, axis, keep, Way()))


def _trim(search: Search, subsets_of: Callable[[Table], Subsets]) -> None:
    """For a failure that needs many items: bisects for the fewest at the start, then at the end."""
    for from_start in (True, False):
        subsets = subsets_of(search.table)
        if (count := subsets.count) < _LONG:
            return

        def keeping(left: int, subsets: Subsets = subsets, from_start: bool = from_start) -> Table:
            ends = (left, subsets.count) if from_start else (0, subsets.count - left)
            return subsets.edit(subsets.stretch(*ends))

        lower(search, count, keeping, (count // 2, count - 1, count - 2))


def _drop_together(search: Search, subsets_of: Callable[[Table], Subsets]) -> None:
    """Items that cannot go alone: two or three neighbours, and any two whose single removal breaks a rule."""
    subsets = subsets_of(search.table)
    if not 2 < subsets.count <= _SHORT:
        return
    items = range(subsets.count)
    fates = []
    for item in items:
        fates.append(search.attempt(subsets.edit(subsets.stretch(item, item + 1))))
        if fates[-1] is Fate.TAKEN:
            return
    bound = [item for item in items if fates[item] is Fate.INVALID]
    groups = [range(start, start + size) for size in (2, 3) for start in range(subsets.count - size + 1)]
    for group in (*groups, *combinations(bound, 2)):
        if search.take(subsets.edit(np.isin(items, group))):
            return


def _has_brackets(chars: str) -> bool:
    return len(chars) <= 40 and any(pair[0] in chars and pair[1] in chars for pair in ("()", "[]", "{}"))


def _bracket_subsets(series: Series, table: Table) -> Subsets:
    """Matching brackets go together, which keeps a balance that only a hook can ask for."""
    assert series.field is not None
    opening, closing = bracket_pairs(table, series.field)
    length = len(strings_of(table, series.field).codes)

    def edit(chosen: Mask) -> Table:
        keep = np.ones(length, dtype=bool)
        keep[opening[chosen]] = keep[closing[chosen]] = False
        return recount(keep_places(table, series, keep), series)

    return Subsets(len(opening), edit)
