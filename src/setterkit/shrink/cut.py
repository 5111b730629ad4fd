"""Drops items of an axis from every series that holds them, recomputes sizes and renumbers pointers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from setterkit.columns.chance import magnitude
from setterkit.columns.evaluate import ceil_of, floor_of
from setterkit.columns.groups import Groups, Mask, column, held
from setterkit.model.axes import Axis, Member, Series, is_integer
from setterkit.model.expr import Ref, fields_in
from setterkit.model.format import ROOT, Graph
from setterkit.model.structure import Structure
from setterkit.model.table import Indices, Table, offsets_of
from setterkit.shrink.columns import integers_of, keep_places, lengths_of, ranks_in_groups, with_column
from setterkit.shrink.graphs import RootedForest, edges_of, follow, merged_into, repeated_edges
from setterkit.shrink.numbers import allowed, number_fields, numbers_of, with_numbers
from setterkit.shrink.strings import char_ranks, text_fields, with_char_ranks


@dataclass(frozen=True)
class Way:
    """One reading of what the items mean. A description does not tell which is right, so each is tried.

    `pointers` to a dropped item: `near` go to a kept neighbour, which contracts a graph's edge; `link`
    are dropped with their rows, or follow a cycle on; `rank` are plain values, which only keep their order.
    `places`: an item is a `block` of neighbours, or every n-th place (`stride`); with `mirror`, the
    members after the first lose the items from the other end.
    `values`: those of dropped rows are lost, `add`ed to a kept row, or all `fill`ed with the largest.
    """

    pointers: Literal["near", "link", "rank"] = "near"
    places: Literal["block", "stride", "mirror"] = "block"
    values: Literal["lose", "add", "fill"] = "lose"


def extents_of(table: Table, axis: Axis) -> Indices:
    """The number of items in each row of the axis's owner."""
    if axis.size is None:
        return lengths_of(table, axis.members[0].series)
    return np.clip(integers_of(table, axis.size), 0, 1 << 40).astype(np.int64)


def loose_numbers(structure: Structure, axis: Axis, member: Member) -> list[int]:
    """The numbers in the member's rows that are neither sizes nor pointers."""
    fmt, taken = structure.format, structure.counts | dict(axis.pointers).keys()
    return [f for f in number_fields(fmt) if fmt.fields[f].scope == member.series.scope and f not in taken]


def member_texts(structure: Structure, axis: Axis) -> list[int]:
    """The strings whose characters, or whose rows, are the axis's items."""
    fmt, series = structure.format, [member.series for member in axis.members]
    return [
        f for f in text_fields(fmt) if any(f == s.field or fmt.fields[f].scope == s.scope for s in series)
    ]


def cut(
    structure: Structure, table: Table, axis: Axis, keep: Mask, way: Way, forest: RootedForest | None = None
) -> Table:
    """Keeps more than `keep` where a size would fall below its bound. Other rules are left to the repair."""
    extents = extents_of(table, axis)
    lacking = np.minimum(ceil_of(table, axis.fewest, axis.owner), extents) - Groups(extents).sums(keep)
    if (lacking > 0).any():
        keep = keep | (Groups(extents).before(~keep) < np.repeat(lacking, extents))
    items = _Items(
        extents, offsets_of(extents), keep, offsets_of(keep.astype(np.int64)), Groups(extents).sums(keep)
    )
    result, dangling = _repoint(table, axis, items, way, forest)
    tied = []
    for graph in axis.graphs if forest is not None else ():
        spare = _spare_edges(table, result, graph, axis, keep) if not graph.parents else None
        if spare is not None and structure.axis_of(graph.scope) is None:
            tied.append((next(s for s in structure.series if s.scope == graph.scope), ~spare))
        elif spare is not None:
            dangling[graph.scope] = spare | dangling.get(graph.scope, False)
    kept = [(member.series, _kept_places(table, axis, member, items, way)) for member in axis.members]
    if way.values != "lose":
        for member, (series, places) in zip(axis.members, kept, strict=True):
            for field in loose_numbers(structure, axis, member):
                result = _gather(result, field, lengths_of(table, series), places, way)
    for field in member_texts(structure, axis) if way.values == "fill" else ():
        ranks = char_ranks(result, field)
        result = with_char_ranks(result, field, np.flatnonzero(ranks >= 0), int(ranks.max(initial=0)))
    if listed := {g.scope: dangling.pop(g.scope) for g in axis.lists if g.scope in dangling}:
        result = remove_rows(
            structure, result, {s: rows for s, rows in listed.items() if structure.axis_of(s)}
        )
    # Inner series go first, while the masks of the outer ones still fit.
    for series, places in sorted(kept + tied, key=lambda pair: -pair[0].owner):
        result = keep_places(result, series, places)
    if axis.size is not None:
        result = with_column(result, axis.size, integers_of(table, axis.size) - (extents - items.left))
    else:
        result = recount(result, axis.members[0].series)
    return remove_rows(
        structure, result, {s: rows for s, rows in dangling.items() if len(rows) == result.rows(s)}
    )


@dataclass(frozen=True)
class _Items:
    """An axis's items, numbered through all the rows of its owner."""

    extents: Indices
    starts: Indices
    keep: Mask
    kept_before: Indices
    left: Indices  # the extents afterwards

    def find(self, owners: Indices, places: Indices) -> tuple[Indices, Mask]:
        """The items at these places, and whether there is one."""
        inside = (places >= 0) & (places < self.extents[owners])
        return np.where(inside, places + self.starts[owners], 0).astype(np.int64), inside

    def renumbered(self, owners: Indices, items: Indices) -> Indices:
        """The new place of each item, or for a dropped one that of the next kept item."""
        return self.kept_before[items] - self.kept_before[self.starts[owners]]


def _kept_places(table: Table, axis: Axis, member: Member, items: _Items, way: Way) -> Mask:
    lengths = lengths_of(table, member.series)
    lines = Groups(lengths)
    groups, places = lines.owner, lines.position
    owners = table.owners(member.series.owner, axis.owner)[groups]
    extents = items.extents[owners]
    if member.shift is not None:
        places = places + member.shift
    else:
        width = np.maximum(floor_of(table, member.width, member.series.owner), 1).astype(np.int64)[groups]
        if way.places == "stride":
            places = np.where(places < width * extents, places % np.maximum(extents, 1), -1)
        else:
            places = (places - lengths[groups]) // width + extents
    if way.places == "mirror" and member != axis.members[0]:
        places = extents - 1 - places
    found, inside = items.find(owners, places)
    keep = items.keep[found]
    if member.shift and way.places != "mirror":  # p[2..N] has no place for the node that becomes the first
        keep &= items.renumbered(owners, found) >= member.shift
    return keep | ~inside


def _repoint(
    table: Table, axis: Axis, items: _Items, way: Way, forest: RootedForest | None
) -> tuple[Table, dict[int, Mask]]:
    """The table with new pointers, and the rows that point at dropped items and should go."""
    if way.pointers == "rank":
        return _by_rank(table, axis, items), {}
    fmt, result = table.format, table
    dangling: dict[int, Mask] = {}
    members = {member.series.scope: member for member in axis.members}
    merged = None if forest is None else merged_into(forest, items.keep)
    for field, base in axis.pointers:
        scope, values = fmt.fields[field].scope, numbers_of(table, field)
        owners = table.owners(scope, axis.owner)
        found, inside = items.find(owners, values - base)
        graph = next((g for g in axis.graphs if Ref(field) in g.ends), None)
        tied = scope == axis.owner or not members.keys().isdisjoint(fmt.path(scope))
        tied &= all(listing.scope != scope for listing in axis.lists)
        if way.pointers == "link" and not tied and not (graph and graph.traits.tree):
            dangling[scope] = (inside & ~items.keep[found]) | dangling.get(scope, False)
        if merged is not None:
            found = merged[found]
        elif way.pointers == "link" and scope in members and len(found) == len(items.keep):
            found = follow(np.where(inside, found, np.arange(len(found))), items.keep)[found]
        # The first of two pointers opens a range, so it moves right; any other moves left.
        beside = [other for other, _ in axis.pointers if fmt.fields[other].scope == scope]
        back = ~items.keep[found] & (len(beside) == 1 or field != beside[0])
        places = np.clip(items.renumbered(owners, found) - back, 0, np.maximum(items.left[owners] - 1, 0))
        beyond = values - np.where(values < base, 0, (items.extents - items.left)[owners])
        renumbered = np.where(inside, places + base, beyond)
        if (
            graph is not None and graph.parents and not inside.all()
        ):  # a node that becomes a root takes the mark
            own = edges_of(table, graph, axis.owner)[0]
            renumbered = np.where(inside & (found == own), beyond[~inside][0], renumbered)
        result = with_column(result, field, renumbered)
    return result, dangling


def _by_rank(table: Table, axis: Axis, items: _Items) -> Table:
    """Where the values that stay no longer fit, they become their ranks."""
    for field, base in axis.pointers:
        scope = table.format.fields[field].scope
        member = next((m for m in axis.members if m.series.scope == scope), None)
        if member is not None:
            values, owners = integers_of(table, field).copy(), table.owners(scope, axis.owner)
            stay = _kept_places(table, axis, member, items, Way()) & (values >= base)
            rows = np.flatnonzero(
                stay & np.isin(owners, owners[stay & (values - base >= items.left[owners])])
            )
            values[rows] = ranks_in_groups(values[rows], owners[rows]) + base
            table = with_column(table, field, values)
    return table


def _spare_edges(before: Table, after: Table, graph: Graph, axis: Axis, keep: Mask) -> Mask:
    """The edges that contraction has closed into loops, or laid on others where that is not allowed."""
    old_u, old_v, _ = edges_of(before, graph, axis.owner)
    u, v = (floor_of(after, end, graph.scope).astype(np.int64) for end in graph.ends)
    spare: Mask = (u == v) & ((old_u != old_v) | ~keep[old_u])
    if graph.traits.simple and not graph.traits.tree:
        groups = Groups(before.counts[graph.scope]).owner
        order = np.argsort(~(keep[old_u] & keep[old_v]), kind="stable")  # an edge that was not moved stays
        spare[order] |= repeated_edges(u[order], v[order], groups[order], directed=graph.traits.two_way)
    return spare


def _gather(table: Table, field: int, lengths: Indices, keep: Mask, way: Way) -> Table:
    values, groups = numbers_of(table, field), Groups(lengths).owner
    if not keep.any():
        return table
    if way.values == "fill":
        return with_numbers(table, field, np.repeat(values[[np.argmax(abs(values))]], len(values)))
    rows = np.flatnonzero(keep)
    after = np.searchsorted(rows, np.arange(len(keep)))
    previous, following = rows[np.maximum(after - 1, 0)], rows[np.minimum(after, len(rows) - 1)]
    targets = np.where(groups[previous] == groups, previous, following)
    moved = ~keep & (groups[targets] == groups)
    sums = held(values, magnitude(values) * len(values)).copy()
    np.add.at(sums, targets[moved], values[moved])
    return with_numbers(table, field, sums)


def recount(table: Table, series: Series) -> Table:
    """Lowers a value in a count such as `2*n` or `2^k` to fit the series. The repair cuts the excess."""
    fmt, lengths = table.format, lengths_of(table, series)
    if series.fewest != series.most:
        return table

    def fits(field: int, values: Indices) -> Mask:
        short = floor_of(with_column(table, field, values), series.most, series.owner) > lengths
        return ~Groups(table.counts_within(series.owner, fmt.fields[field].scope)).any(short)

    for field in sorted(fields_in(series.most)):
        if is_integer(fmt, field) and fmt.fields[field].scope in fmt.path(series.owner):
            high = numbers_of(table, field)
            low = column(allowed(table, field).low, len(high))
            if fits(field, low).all():
                while (low < high).any():
                    middle = (low + high + 1) // 2
                    good = fits(field, middle)
                    low, high = np.where(good, middle, low), np.where(good, high, middle - 1)
                return with_column(table, field, low)
    return table


def remove_rows(structure: Structure, table: Table, bad: dict[int, Mask]) -> Table:
    """Removes these rows of each scope; where a row cannot go alone, the row around it."""
    keeps: dict[Axis, Mask] = {}
    for scope, mask in bad.items():
        rows = np.flatnonzero(mask)
        while scope != ROOT and structure.axis_of(scope) is None:
            rows, scope = Groups(table.counts[scope]).owner[rows], structure.format.scopes[scope].parent
        if len(rows) and (home := structure.axis_of(scope)) is not None:
            axis, member = home
            extents, owners = extents_of(table, axis), Groups(table.counts[scope]).owner[rows]
            places = table.positions(scope)[rows] + (member.shift or 0)
            keep = keeps.setdefault(axis, np.ones(int(extents.sum()), dtype=bool))
            keep[(offsets_of(extents)[owners] + places)[(places >= 0) & (places < extents[owners])]] = False
    for axis in sorted(keeps, key=lambda axis: -axis.owner):
        if not keeps[axis].all() and len(keeps[axis]) == extents_of(table, axis).sum():
            table = cut(structure, table, axis, keeps[axis], Way())
    return table
