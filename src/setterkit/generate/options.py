"""The space of recipes: what may be chosen for each field of a format, and the style that a choice makes.

An option never names a size, so a choice that was found on a scale model holds at the format's limits.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.attempts import shares_limit
from setterkit.generate.draw.echoes import ECHOES, sources_of
from setterkit.generate.draw.strings import marks_of
from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import GRIDS
from setterkit.generate.families.trees import TREES
from setterkit.generate.style import ARRAYS, KINDS, PICTURES, STRINGS, Look, Style
from setterkit.model.expr import Position, fields_in, walk
from setterkit.model.format import ROOT

Option = tuple[str, int | str]  # a size, a family or a shape, with 0; a window and its width; or labels
Gene = tuple[int, str]  # a field, and its `size`, `family` or `window`
Choice = Mapping[Gene, Option]

OPEN = ("", 0)  # the draw decides
_SHARES: Gene = (-1, "shares")  # of a limit that several sizes have in common
_SIZES = {"full": 14, "root": 1, "part": 1.5, "middle": 0.7, "tiny": 0.7, "least": 0.3}
_CASES = {"least": 14, "full": 14, "root": 3, "part": 1.5, "tiny": 4}
_MIDDLE = 40  # at any scale
_INNER_SIZES = {"": 4, "full": 3, "root": 2, "part": 1, "tiny": 2, "uniform": 1, "large-last": 0.5}
_SINGLES = {"uniform": 5, "high": 4, "log": 2, "related": 1, "special": 1, "low": 0.5}
_COLUMNS = {
    **ARRAYS,
    "uniform": 24,
    "mixed": 1,
    "high": 3,
    "low": 2,
    "spikes": 4,
    "seesaw": 4,
    "dips": 1.5,
    "one-large": 2,
}
_COLUMNS |= {"consecutive": 3, "countdown": 2, "sorted": 4, "reversed": 3, "halves": 1.5, "mountain": 1.5}
_CONTRASTS = ("spikes", "seesaw", "one-large")  # a window of a few values would flatten them
_DEEP = {"path": 5, "caterpillar": 3, "deep": 4, "random": 4, "star": 2, "broom": 2, "binary": 2, "cycles": 2}
_LABELS = {"shuffled": 2, "anchored": 1, "plain": 3, "backwards": 1}
_WINDOWS: dict[Option, float] = {
    ("whole", 0): 14,
    **{("zero", width): 1 for width in (1, 3, 10, 100, "root", "rows", "middle", "hundredth", "tenth")},
    **{("top", width): 0.6 for width in (1, 10, "rows", "tenth", "half")},
    ("spot", "root"): 0.5,
}
_LETTERS: dict[Option, float] = {("whole", 0): 4, ("bottom", 1): 3, ("bottom", 2): 1, ("top", 5): 1}


def _plain(weights: Mapping[str, float]) -> dict[Option, float]:
    return {(name, 0): weight for name, weight in weights.items()}


def options_of(blueprint: Blueprint) -> dict[Gene, dict[Option, float]]:
    """Each option with its weight: how often a jury would try it."""
    restated, fields, structure = blueprint.restated, blueprint.format.fields, blueprint.structure
    found = {_SHARES: _plain({"even": 2, "first": 1})} if blueprint.depth > 1 else {}
    sharing = structure.case_loops or shares_limit(blueprint.source)  # then a lone case is the hardest
    built = {net.second for net in blueprint.networks.values() if not net.optional}
    for own in restated.integers():
        kind, single, network = restated.kinds[own.id], own.scope == ROOT, blueprint.networks.get(own.id)
        low, high = blueprint.ranges[own.id]
        if own.id in blueprint.free_sizes:
            sizes = _CASES if own.id == blueprint.cases and sharing else _SIZES
            found[own.id, "size"] = _plain(sizes if single else _INNER_SIZES)
        elif own.id in blueprint.sizes or own.id in built or low == high:
            continue
        elif kind == "entry":
            found[own.id, "family"] = _plain(KINDS)
        elif network and not network.optional:
            shapes = TREES if network.traits.forest or network.second is None else GRAPHS
            found[own.id, "family"] = _plain({name: _DEEP.get(name, 1) for name in shapes})
            found[own.id, "window"] = _plain(_LABELS)
        else:
            families = _SINGLES if single else _COLUMNS | PICTURES if own.id in structure.grids else _COLUMNS
            if network:
                families = families | {name: _DEEP.get(name, 1) / 2 for name in GRAPHS}
            if high - low > blueprint.bulk:
                families = families | _echoes(blueprint, own.id)
            found[own.id, "family"] = _plain(
                families | {"": 15} if own.id in blueprint.intervals else families
            )
            found[own.id, "window"] = _WINDOWS if high - low > 3 else {("whole", 0): 1}
    for text in (step.number for step in restated.steps if step.kind == "text"):
        families = STRINGS | {"low": 2, "high": 1, "spikes": 2, "dips": 2, "near-copy": 4}
        if text in structure.even_strings and fields[text].scope != ROOT:
            families = families | dict.fromkeys(GRIDS, 1) | PICTURES
        else:
            families = families | _echoes(blueprint, text)
        found[text, "family"] = _plain(families)
        found[text, "window"] = (
            _LETTERS | {("apart", 1): 2, ("apart", 2): 2} if marks_of(blueprint, text) else _LETTERS
        )
    return found


def _echoes(blueprint: Blueprint, field: int) -> dict[str, float]:
    sources = len(sources_of(blueprint, field))
    return {"earlier": 20, "latest": 4} if sources > 1 else {"earlier": 2, "latest": 1} if sources else {}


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


def style_of(choice: Choice, most: str | int = "full") -> Style:
    """`most` is the scale of the sizes that are not chosen to be tiny."""
    sizes: dict[int, str | int] = {}
    looks = {-1: Look("")}  # so that each field has its own stream, whatever is left open
    for (field, what), (name, _) in choice.items():
        if what == "size" and name:
            size = name if most == "full" or name in ("least", "tiny") else most
            sizes[field] = _MIDDLE if size == "middle" else size
        elif what == "family" and name:
            look = Look(name, *choice.get((field, "window"), ()))
            if name in _CONTRASTS and look.width in (1, 3, 10, 100) and look.window != "apart":
                look = Look(name)
            looks[field] = look._replace(family="uniform", echo=name) if name in ECHOES else look
    return Style(most, sizes=sizes, looks=looks, balanced=choice.get(_SHARES) != ("first", 0), strict=True)
