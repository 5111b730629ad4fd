"""The recipes that breeding starts from: inputs on which a program cannot end early."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.options import Choice, Gene, Option, options_of
from setterkit.model.expr import Position, fields_in, walk
from setterkit.model.format import ROOT


def _far(blueprint: Blueprint, places: list[int]) -> dict[Gene, Option]:
    """Of the nodes or places that a row names, the first half lie at the start and the rest at the end."""
    found: dict[Gene, Option] = {}
    for scope, group in groupby(places, lambda own: blueprint.format.fields[own].scope):
        fields, single = list(group), scope in (ROOT, *blueprint.structure.case_loops)
        for at, own in enumerate(fields if single or len(fields) > 1 else ()):
            found[own, "window"] = "bottom" if 2 * at < len(fields) else "top", 0 if single else "tenth"
    return found


def openings(blueprint: Blueprint) -> Iterator[tuple[str, Choice]]:
    """What a jury always tries, each with its purpose. They set too many genes to come by chance.

    Which character of a grid is a wall is not known, so that choice comes several times.
    """
    if blueprint.bulk < 200:
        return
    options, fmt = options_of(blueprint), blueprint.format
    plain = {gene: max(own, key=own.__getitem__) for gene, own in options.items()}
    plain |= {gene: ("uniform", 0) for gene in options if gene[1] == "family"}

    def having(fields: Iterable[int], family: str, *window: Option) -> dict[Gene, Option]:
        genes = list(zip(("family", "window"), ((family, 0), *window), strict=False))
        return {(own, what): option for own in fields for what, option in genes}

    nets = [net for net in blueprint.networks.values() if not net.optional]
    nets = nets or [net for net in blueprint.networks.values() if net.first not in blueprint.intervals]
    ends = {end for net in nets for end in (net.first, net.second)}
    drawn = [own for own, what in options if what == "family" and own not in ends]
    tops = {own: blueprint.rule(own).high for own in drawn if own in blueprint.ranges}
    far = _far(
        blueprint, [own for own in tops if fields_in(tops[own]) & {*blueprint.sizes, *blueprint.reaches}]
    )
    trees, others = ([net.first for net in nets if net.traits.forest is is_tree] for is_tree in (True, False))
    for how, labels, more in ("is given in order", "plain", {}), ("its target far", "anchored", far):
        if shapes := having(trees, "path", (labels, 0)) | having(others, "banded", (labels, 0)):
            yield f"its graph is long, and {how}", plain | shapes | more
    if nodes := {own for net in nets if net.first in others for own in fields_in(net.graph.high)}:
        sizes = {gene: ("middle" if gene[0] in nodes else "part", 0) for gene in options if gene[1] == "size"}
        yield "its graph is small and dense", plain | sizes
    if backs := [own for own in tops if any(isinstance(node, Position) for node in walk(tops[own]))]:
        for chains in (1, 2):
            yield f"its rows point back in {chains} chains", plain | having(backs, "low", ("top", chains - 1))
    for grid in blueprint.structure.grids.intersection(drawn):
        marks = [("apart", 1)] * (("apart", 1) in options[grid, "window"])
        yield from [("its grid is one long corridor", plain | far | having([grid], "snake", *marks))] * 8
    if summed := [own for own in tops if blueprint.demands[own].totals and fmt.fields[own].scope != ROOT]:
        yield "one value takes nearly all of a sum", plain | having(summed, "one-large")
    tight = [
        own
        for own in tops
        if 0 < 4 * (blueprint.ranges[own][1] - blueprint.ranges[own][0]) // blueprint.bulk < 16
    ]
    if tight := [own for own in tight if fmt.scopes[fmt.fields[own].scope].kind == "array"]:
        yield "its values differ, in a range with little room", plain | having(tight, "distinct")
    echoes = [own for own in drawn if options[own, "family"].get(("earlier", 0), 0) > 2]
    if any(fmt.scopes[fmt.fields[own].scope].kind != "array" for own in echoes):
        yield from [("its values name earlier ones", plain | having(echoes, "earlier"))] * 2
