"""The space of recipes: what may be chosen for each field of a format, and the style that a choice makes.

An option never names a size, so a choice that was found on a scale model holds at the format's limits.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.attempts import shares_limit
from setterkit.generate.draw.echoes import ECHOES, sources_of
from setterkit.generate.draw.strings import marks_of
from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import GRIDS
from setterkit.generate.families.trees import TREES
from setterkit.generate.style import ARRAYS, KINDS, PICTURES, STRINGS, Look, Style
from setterkit.model.expr import fields_in
from setterkit.model.format import ROOT

Option = tuple[str, int | str]  # a size, a family or a shape, with 0; a window and its width; or labels
Gene = tuple[int, str]  # a field, and its `size`, `family` or `window`
Choice = Mapping[Gene, Option]

OPEN = ("", 0)  # the draw decides
_SHARES: Gene = (-1, "shares")  # of a limit that several sizes have in common
_SIZES = {"full": 14, "root": 1, "part": 1.5, "tiny": 0.7, "least": 0.3}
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
            sizes = {"least": 14, "root": 3, "tiny": 4} if own.id == blueprint.cases and sharing else {}
            sizes = sizes | {name: weight for name, weight in _SIZES.items() if name not in sizes}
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


def openings(blueprint: Blueprint) -> Iterator[tuple[str, Choice]]:
    """Choices that keep a search going, each with its purpose. They set too many genes to come by chance.

    Which character of a grid is a wall is not known, so that choice comes several times.
    """
    options = options_of(blueprint)
    plain = {gene: max(own, key=own.__getitem__) for gene, own in options.items()}
    if blueprint.bulk < 200:
        return
    plain |= {gene: ("uniform", 0) for gene, own in options.items() if gene[1] == "family"}
    networks = [net for net in blueprint.networks.values() if not net.optional]
    networks = networks or [
        net for net in blueprint.networks.values() if net.first not in blueprint.intervals
    ]
    ends = {end for net in networks for end in (net.first, net.second)}
    places = [
        own for own, what in options if what == "family" and own in blueprint.ranges and own not in ends
    ]
    places = [
        own for own in places if fields_in(blueprint.rule(own).high) & {*blueprint.sizes, *blueprint.reaches}
    ]
    far: dict[Gene, Option] = {}
    for scope, group in groupby(places, lambda own: blueprint.format.fields[own].scope):
        fields, single = list(group), scope in (ROOT, *blueprint.structure.case_loops)
        for at, own in enumerate(fields if single or len(fields) > 1 else ()):
            far[own, "window"] = "bottom" if 2 * at < len(fields) else "top", 0 if single else "tenth"

    def long(labels: str) -> dict[Gene, Option]:
        shapes = {(n.first, "family"): ("path" if n.traits.forest else "banded", 0) for n in networks}
        return plain | shapes | {(net.first, "window"): (labels, 0) for net in networks}

    if networks:
        yield "its graph is long, and is given in order", long("plain")
        yield "its graph is long, and its target far", long("anchored") | far
    for grid in sorted(own for own in blueprint.structure.grids if (own, "family") in options):
        apart = {(grid, "window"): ("apart", 1)} if ("apart", 1) in options[grid, "window"] else {}
        yield from [
            ("its grid is one long corridor", plain | far | apart | {(grid, "family"): ("snake", 0)})
        ] * 8
    for own in (own for own, what in options if what == "family" and blueprint.demands[own].totals):
        if ("one-large", 0) in options[own, "family"]:
            yield "one value takes nearly all of a sum", plain | {(own, "family"): ("one-large", 0)}
    echoes = {gene: ("earlier", 0) for gene, own in options.items() if own.get(("earlier", 0), 0) > 2}
    if any(blueprint.format.scopes[blueprint.format.fields[own].scope].kind != "array" for own, _ in echoes):
        yield from [("its values name earlier ones", plain | echoes)] * 2


def style_of(choice: Choice, most: str | int = "full") -> Style:
    """`most` is the scale of the sizes that are not chosen to be tiny."""
    sizes: dict[int, str | int] = {}
    looks = {-1: Look("")}  # so that each field has its own stream, whatever is left open
    for (field, what), (name, _) in choice.items():
        if what == "size" and name:
            sizes[field] = name if most == "full" or name in ("least", "tiny") else most
        elif what == "family" and name:
            look = Look(name, *choice.get((field, "window"), ()))
            look = (
                Look(name)
                if name in _CONTRASTS and look.width in (1, 3, 10, 100) and look.window != "apart"
                else look
            )
            looks[field] = look._replace(family="uniform", echo=name) if name in ECHOES else look
    return Style(most, sizes=sizes, looks=looks, balanced=choice.get(_SHARES) != ("first", 0), strict=True)
