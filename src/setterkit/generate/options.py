"""The space of recipes: what may be chosen for each field of a format, and the style that a choice makes.

An option never names a size, so a choice that was found on a scale model holds at the format's limits.
"""

from __future__ import annotations

from collections.abc import Mapping

from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.attempts import shares_limit
from setterkit.generate.draw.echoes import ECHOES, sources_of
from setterkit.generate.draw.strings import marks_of
from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import GRIDS
from setterkit.generate.families.trees import TREES
from setterkit.generate.style import ARRAYS, KINDS, PICTURES, STRINGS, Look, Style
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
