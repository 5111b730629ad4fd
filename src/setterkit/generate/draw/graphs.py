"""Builds a described graph, or parent array, whole; its columns then take the values as they come."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

import numpy as np

from setterkit.columns.evaluate import holds
from setterkit.columns.groups import Groups, column, larger, plus, smaller, where
from setterkit.constraints.room import Room
from setterkit.constraints.table import turn_of
from setterkit.generate.analyse.networks import Network, graph_origin
from setterkit.generate.draw.first_values import note
from setterkit.generate.draw.space import space_of
from setterkit.generate.draw.work import Work
from setterkit.generate.families.graphs import GRAPHS, edges, labels
from setterkit.generate.families.trees import TREES, parents
from setterkit.model.expr import Aggregate, Ref, fields_in, walk
from setterkit.model.rewrite import op
from setterkit.model.table import Ints

_RULED = ("path", "star", "binary", "shallow", "cycle")
_LABELS = {"shuffled": 7, "plain": 2, "backwards": 1}


def _family(work: Work, network: Network) -> str | None:
    look = work.style.looks.get(network.first)
    return look.family if look else work.style.family


def _labels(work: Work, network: Network) -> str | None:
    look = work.style.looks.get(network.first)
    return look.window if look and look.window in (*_LABELS, "anchored") else None


def _shape(work: Work, network: Network, forest: bool) -> str:
    family, known = _family(work, network), TREES if forest else GRAPHS
    if family in known or family == "uniform":
        return str(family) if family in known else "random"
    return "random" if work.rng.chance(0.4) else work.rng.choice(tuple(known))


def preset_graph(work: Work, network: Network) -> None:
    work.begin(network.first)
    graph, rng, family = network.graph, work.rng, _family(work, network)
    parent = work.format.scopes[graph.scope].parent
    rows = work.groups(graph.scope, parent)
    if not rows.size:
        return
    if network.optional and family not in GRAPHS and (family is not None or rng.chance(0.6)):
        return
    low = column(work.number(graph.low, parent), rows.number)
    n = larger(plus(plus(work.number(graph.high, parent), 1), -low), 1)
    if network.second is None:
        # A limit on the degree, or on the number of children, rules out some shapes.
        tests = (walk(rule.test) for rule in work.blueprint.demands[network.first].checks)
        rules = [e.rule for e in chain(*tests) if isinstance(e, Aggregate) and e.rule]
        ruled = any(rule.of_edges or rule.counts_copies for rule in rules)
        for shape in (None, "bushy", "deep", "binary", "path", "star"):
            _preset_parents(work, network, rows, low, n, shape)
            if not ruled or _fits(work, {network.first: work.presets.get(network.first, rows.position)}):
                break
        return None
    traits, m = network.traits, rows.counts
    wrong = (n < 2) & (m > 0) & traits.loopless
    for limit in network.limits:
        wrong |= np.logical_not(work.truth(limit, parent))
    work.fail(parent, wrong, graph_origin(graph))
    n, first = where(wrong, m + 1, n), _shape(work, network, traits.forest or traits.rigid)
    how = _labels(work, network) or ("shuffled" if family == "uniform" else rng.weighted(_LABELS))
    # A rule on the ends, as in a subtask where the tree is a path, rules out most shapes and labellings.
    others = (
        (shape, plain)
        for shape in dict.fromkeys((first, *_RULED))
        for plain in ("mixed", "plain", "backwards")
    )
    for at, (shape, relabel) in enumerate(((first, how), *(others if network.ruled else ()))):
        names = [shape]
        u, v = edges(rng, graph.constraints, traits, n, m, shape, relabel, names)
        ends = [u, v] if not network.order else [np.minimum(u, v), np.maximum(u, v)][:: network.order]
        ends = [plus(end, rows.each(low)) for end in ends]
        for u, v in (
            (ends, ends[::-1]) if graph.ends[0] == Ref(network.first) or network.order else (ends[::-1], ends)
        ):
            room = Room(rng, rows, [rows.each(low)], [rows.each(plus(low, n - 1))], side=network.order)
            u, v = _ordered(work, network, rows, *_arranged(work, network, room, u, v))
            fits = not network.ruled or _fits(work, {network.first: u, network.second: v})
            if fits or (network.spanning and not at and network.first not in work.presets):
                work.presets[network.first], work.presets[network.second] = u, v
                noun = names[1:] or ["tree" if traits.tree else "graph"]
                said = " ".join((*sorted(room.shapes), names[0], *noun))
                work.notes[network.first] = f"{said}, {relabel} labels"
                work.notes.pop(network.second, None)
            if fits:
                return None
            if traits.directed and not traits.forest:
                break
    return None


def _arranged(work: Work, network: Network, room: Room, u: Ints, v: Ints) -> tuple[Ints, Ints]:
    """Meets the functions of the edges, such as `max_degree`. `u` and `v` are in drawing order."""
    shapes, ends = work.blueprint.demands[network.second or 0].shapes, (network.first, network.second)
    for shape in sorted((own for own in shapes if own.rule.of_edges), key=lambda own: turn_of(own.rule)):
        for way in (way for way in (1, -1) if shape.parts == (ends[::way],)):
            if shape.within == work.format.scopes[network.graph.scope].parent:
                both = replace(room, lows=room.lows * 2, highs=room.highs * 2, backwards=way < 0)
                u, v = work.arranged(shape, both, [u, v][::way])[::way]
    return u, v


def _ordered(work: Work, network: Network, rows: Groups, u: Ints, v: Ints) -> tuple[Ints, Ints]:
    """Sorts whole edges, where the first ends must be sorted."""
    if direction := work.blueprint.demands[network.first].direction:
        order = rows.order(u * direction)
        return u[order], v[order]
    return u, v


def _fits(work: Work, ends: dict[int, Ints]) -> bool:
    scope = work.format.fields[next(iter(ends))].scope
    for own, values in ends.items():
        work.put(own, values)
    known = work.table.columns.keys()
    demands = [work.blueprint.demands[own] for own in ends]
    tests = [
        (scope, op("or", limit.unless, op(">=", limit.slack, 0))) for each in demands for limit in each.limits
    ]
    tests += [(rule.scope, rule.test) for each in demands for rule in each.checks]
    fits = all(holds(work.table, test, home).all() for home, test in tests if fields_in(test) <= known)
    for own in ends:
        del work.table.columns[own]
    return fits


def _preset_parents(
    work: Work, network: Network, rows: Groups, low: np.ndarray, n: np.ndarray, shape: str | None
) -> None:
    """Tries labellings in turn, since a parent's bounds may ask for one below its child, or above."""
    graph, rng = network.graph, work.rng
    if not (graph.traits.connected or graph.traits.loopless) or np.any(n > rows.counts + 1):
        return
    space = space_of(work, network.first, work.blueprint.demands[network.first])
    least, most = (column(space.values(bound), rows.size) for bound in (space.low, space.high))
    index = column(work.number(graph.ends[0], graph.scope), rows.size) - rows.each(low)
    nodes, shape = Groups(n.astype(np.int64)), shape or _shape(work, network, forest=True)
    above, base = (
        parents(rng, nodes, None if rows.number > 1 and shape == "random" else shape),
        rows.each(nodes.offsets[:-1]),
    )
    marker = np.where(least < rows.each(low), least, most)
    may_be_root = (marker < rows.each(low)) | (marker >= rows.each(low + n))
    cut = may_be_root & rng.chances(rng.choice((0, 0.05, 0.4)), rows.size) & (not graph.traits.connected)
    found, settled = least, np.zeros(rows.size, dtype=bool)
    first = _labels(work, network) or ("shuffled" if rng.chance(0.8) else None)
    for how in filter(None, (first, "rooted", "plain", "backwards")):
        named = (
            labels(rng, nodes, nodes.counts, how) if how != "rooted" else nodes.position[_rooted(work, nodes)]
        )
        node = np.empty_like(named)
        node[nodes.start + named] = nodes.position
        up = above[base + node[base + smaller(larger(index, 0), rows.each(n) - 1)]]
        values = np.where((up < 0) | cut, marker, named[base + np.maximum(up, 0)] + rows.each(low))
        stray = (values < least) | (values > most) | ((up < 0) & ~may_be_root)
        stray |= rows.each(rows.sums((up < 0) * 1) + n - 1 != rows.counts)
        fits = ~np.repeat(rows.any(stray), rows.counts) & ~settled
        found, settled = np.where(fits, values, found), settled | fits
        if settled.all():
            break
    if settled.any():
        work.presets[network.first] = found
        note(work, network.first, f"{shape} tree", "whole")


def _rooted(work: Work, nodes: Groups) -> np.ndarray:
    """A shuffle that leaves node 0 of each tree where it is."""
    order = nodes.shuffle(work.rng)
    return order[nodes.order((nodes.position[order] > 0) * 1)]
