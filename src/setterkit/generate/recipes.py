"""Which tests to draw for a format, the most valuable first: any number of them makes a fair set."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, count, cycle, islice
from math import isqrt

from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.draw.attempts import shares_limit
from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import GRIDS
from setterkit.generate.families.trees import TREES
from setterkit.generate.style import RANGES, SCALES, Look, Style
from setterkit.model.expr import fields_in
from setterkit.model.format import ROOT

HEAD = 3  # the first recipes, which a problem and each of its subtasks get before any others
_CORNERS = 16  # more than this many are spread among the other tests
_SCALES = (
    "small",
    "tiny",
    "medium",
    "small",
    "small",
    "large",
    "tiny",
    "small",
    "medium",
    "small",
    "tiny",
    "full",
)


@dataclass(frozen=True)
class Recipe:
    name: str  # unique; it seeds the test
    style: Style
    family: str | None = None  # for the manifest; else the style's own
    purpose: str = ""
    keep: bool = False
    plain: bool = False  # as in `Case`

    @property
    def is_large(self) -> bool:
        return self.style.scale in ("full", "large") or "full" in self.style.sizes.values()


def missing_for(blueprint: Blueprint, family: str) -> str | None:
    """What the family shapes, if the format has no such thing."""
    if family in RANGES and not blueprint.intervals:
        return "pairs with l <= r"
    if family in GRAPHS and not blueprint.networks:
        return "tree or graph"
    gridded = family in GRIDS and family != "copies"  # any lines can be copies
    return "grid" if gridded and family not in useful_families(blueprint)[1] else None


def useful_families(blueprint: Blueprint) -> tuple[list[str], list[str]]:
    """The families that the format has a use for: those that need full size to bite, and the rest."""
    restated, heavy, light = blueprint.restated, [], []
    deep = [own for own in restated.integers() if own.scope != ROOT and own.id not in blueprint.sizes]
    ends = {end for net in blueprint.networks.values() if not net.optional for end in (net.first, net.second)}
    ends |= {*blueprint.intervals, *blueprint.intervals.values()}
    for network in blueprint.networks.values():
        forest = network.graph.traits.forest
        heavy += (
            ["path", "star", "caterpillar", "binary", "broom"]
            if forest
            else ["path", "clique", "star", "cycle"]
        )
        light += [] if network.optional else list(TREES if forest else GRAPHS)
    if blueprint.intervals:
        heavy, light = [*heavy, "long-ranges"], [*light, *RANGES]
    if any(restated.kinds[own.id] != "entry" and own.id not in ends for own in deep):
        heavy += ["sorted", "reversed", "distinct"]
        light += [
            "few",
            "ends",
            "distinct",
            "special",
            "consecutive",
            "sorted",
            "reversed",
            "related",
            "log",
            "runs",
        ]
        light += ["nearly-sorted", "odd-first", "odd-last", "mountain", "zigzag", "periodic"]
    texts = [step.number for step in restated.steps if step.kind == "text"]
    if texts:
        heavy += ["periodic", "runs", "fibonacci"]
        light += [
            "skewed",
            "runs",
            "palindrome",
            "few",
            "periodic",
            "odd-last",
            "odd-first",
            "nearly-palindrome",
            "halves",
        ]
        light += ["near-copy"] * 3 * (len(texts) > 1) + ["copies"] * any(
            restated.fields[own].scope != ROOT for own in texts
        )
    if blueprint.structure.even_arrays or blueprint.structure.even_strings.intersection(texts):
        heavy, light = ["spiral", *heavy], [*light, *GRIDS]
    return list(dict.fromkeys(heavy)), light


def _corners(blueprint: Blueprint) -> Iterator[Recipe]:
    """Each size at its least or greatest. Where there are no sizes, each single value at either bound."""
    sizes = blueprint.free_sizes
    single = [own.id for own in blueprint.restated.integers() if len(set(blueprint.ranges[own.id])) > 1]
    dims = sizes or tuple(single if all(blueprint.format.fields[own].scope == ROOT for own in single) else ())
    contents = cycle(("uniform", None, "high", None))
    for taken in sorted(range(1, len(dims)), key=lambda taken: min(taken, len(dims) - taken)):
        for great in combinations(dims, taken):
            name = "corner " + " ".join(blueprint.format.fields[own].name for own in great) + f" {great}"
            if sizes:
                style = Style(
                    "full",
                    next(contents),
                    sizes={own: "full" if own in great else "least" for own in dims},
                    balanced=False,
                )
            else:
                style = Style("small", families={own: "high" if own in great else "low" for own in dims})
            yield Recipe(
                name,
                style,
                "edge/corner",
                "each size at its least or greatest" if sizes else "each value at a bound",
                bool(sizes),
            )


def _one_case(blueprint: Blueprint) -> dict[int, str | int]:
    return {} if blueprint.cases is None or blueprint.depth < 2 else {blueprint.cases: "least"}


def _complete(blueprint: Blueprint, sizes: dict[int, str | int]) -> Iterator[Recipe]:
    """Where the limit on edges binds, no other test has as many nodes as suit it."""
    for net in blueprint.networks.values():
        traits, nodes = net.traits, [*fields_in(net.graph.high) & {*blueprint.free_sizes}]
        if traits.simple and len(nodes) == 1 and not (traits.forest or traits.two_sided or traits.rigid):
            pairs = blueprint.algebra.span(blueprint.restated.counts[net.graph.scope])[1] or 0
            count, (low, high) = (
                (1 + isqrt(1 + (4 if traits.two_way else 8) * int(pairs))) // 2,
                blueprint.ranges[nodes[0]],
            )
            if max(low, 4) < count < high:
                style = Style(
                    "full", "uniform", sizes=sizes, looks={nodes[0]: Look("high", "bottom", count - low)}
                )
                yield Recipe(f"complete {net.first}", style, "edge/dense", "a complete graph", True)


def _edges(blueprint: Blueprint) -> Iterator[Recipe]:
    whole, bare = _one_case(blueprint), {*blueprint.sizes, *blueprint.structure.ends}
    # Where the rows are edges and no more, these are only further random graphs.
    shapeless = all(
        own.id in bare or (own.scope == ROOT and own.rule.numeric) for own in blueprint.source.fields
    )
    if any(step.kind == "text" for step in blueprint.restated.steps) or len(blueprint.format.scopes) > 1:
        yield Recipe(
            "alternating",
            Style("full", "alternating", sizes=whole),
            "edge/alternating",
            "two values take turns",
        )
        lowest = Style("full", "low", sizes=whole)
        yield Recipe("lowest", lowest, "edge/all-equal", "every value at its least", True, shapeless)
        yield Recipe(
            "odd-one", Style("full", "odd-one", sizes=whole), "edge/odd-one", "all values equal but one"
        )
        yield Recipe(
            "near the top",
            Style("full", "uniform", "top", whole),
            "edge/overflow",
            "large values, whose sums overflow",
            True,
            shapeless,
        )
        yield Recipe("equal", Style("small", "equal"), "edge/all-equal", "all values equal")
    if blueprint.free_sizes:
        yield Recipe(
            "least high", Style("least", "high"), "edge/extremes", "the least sizes with the greatest values"
        )
    if any(blueprint.reach.demands[own].limits for own in blueprint.sizes):
        snug = {own: "snug" for own in blueprint.sizes if blueprint.reach.demands[own].limits}
        yield Recipe(
            "dense",
            Style("full", None, sizes={**whole, **snug}),
            "edge/dense",
            "as tight as the limits allow",
            True,
        )
    yield from _complete(blueprint, whole)
    if any(each.limits or each.totals for each in blueprint.balance.demands.values()):
        yield Recipe(
            "balanced",
            Style("full", None, sizes=whole, balanced=True),
            "edge/balanced",
            "sizes that share a limit are even",
            True,
        )
    for batch in blueprint.batches if len(blueprint.free_sizes) > 1 else ():
        yield Recipe(
            f"many {batch}",
            Style("tiny", sizes={batch: "full"}),
            "edge/many",
            "many rounds, all else tiny",
            True,
        )
    if whole:
        for name in ("first", "last"):
            sizes = dict.fromkeys(blueprint.free_sizes, f"large-{name}") | {blueprint.cases or 0: "small"}
            yield Recipe(
                f"large {name}",
                Style("full", sizes=sizes),
                "edge/uneven",
                f"the {name} case is large and the rest are tiny",
            )


def _batched(blueprint: Blueprint, rng: Source, style: Style) -> Style:
    """Small cases come by the hundred, since each is another chance; a full-size file mostly holds one
    or a few.
    """
    cases, sizes = blueprint.cases, dict(style.sizes)
    if style.scale in ("tiny", "small", "medium"):
        for batch in blueprint.batches:
            if rng.chance(0.85 if batch == cases else 0.4) and (
                batch == cases or len(blueprint.free_sizes) > 1
            ):
                sizes[batch] = (
                    (30 if style.scale == "medium" and blueprint.depth > 1 else 1000)
                    if batch == cases
                    else 100
                )
    elif cases is not None and blueprint.depth > 1:
        sizes[cases] = rng.choice(("least", "least", "tiny", "small", "medium"))
    return replace(style, sizes=sizes)


def _heavy(blueprint: Blueprint, seed: int | str) -> Iterator[Recipe]:
    for family in useful_families(blueprint)[0] if blueprint.free_sizes else ():
        window = (
            "top" if family == "path" else "whole" if family in ("sorted", "reversed", "distinct") else None
        )
        style = _batched(blueprint, Source(seed, family), Style("full", family, window))
        keep = family in ("path", "star", "sorted", "long-ranges")
        yield Recipe(f"full {family}", style, keep=keep, plain=family == "path")


def _random(blueprint: Blueprint, seed: int | str, mix: Mapping[str, float]) -> Iterator[Recipe]:
    rng, light = Source(seed, "recipes"), useful_families(blueprint)[1]
    scales = {name: weight for name, weight in mix.items() if name in SCALES and weight}
    families = {name: weight for name, weight in mix.items() if name not in SCALES and weight}
    pool = cycle(rng.shuffled(light) or [None, "special", "related"])
    for number, scale in enumerate(cycle(_SCALES)):
        family = rng.weighted(families) if families else next(pool) if rng.chance(0.45) else None
        style = Style(rng.weighted(scales) if scales else scale, None if family == "random" else family)
        if not blueprint.free_sizes and style.scale in ("full", "large") and style.family is None:
            style = replace(style, window="whole")
        yield Recipe(f"random {number}", _batched(blueprint, rng, style))


def recipes(
    blueprint: Blueprint, seed: int | str, mix: Mapping[str, float] | None = None
) -> Iterator[Recipe]:
    """Never ends.

    `mix` weighs the scales and the families of the random tests, which then follow all the edges.
    """
    sizes, purpose = _one_case(blueprint), "uniform values at full size"
    if sizes and shares_limit(blueprint.format):
        purpose = "uniform values in one case, as large as a case may be"
    elif sizes:
        sizes = dict.fromkeys(blueprint.free_sizes, "full")
    yield Recipe(
        "greatest",
        Style("full", "high", balanced=False),
        "edge/greatest",
        "every size and value at its greatest",
        True,
    )
    yield Recipe("least", Style("least", "low"), "edge/least", "every size and value at its least", True)
    yield Recipe("full", Style("full", "uniform", sizes=sizes), None, purpose, True)
    corners, randoms = _corners(blueprint), _random(blueprint, seed, mix or {})
    first = list(islice(corners, _CORNERS - 2 if blueprint.free_sizes else 6))
    heavy = [] if mix else list(_heavy(blueprint, seed))
    edges = [*(each for each in heavy if each.style.family == "path"), *_edges(blueprint)]
    rest = iter([each for each in heavy if each not in edges])
    for at in range(max(len(first), len(edges))):
        yield from (*first[at : at + 1], *edges[at : at + 1])
        if at % 2 and not mix:
            yield next(randoms)
    for number in count():
        yield from islice(randoms, 3)
        yield from islice(rest, 1)
        yield from islice(corners, number % 2)
