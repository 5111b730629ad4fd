"""Where a set's tests come from, and what each source can give where a rule starves it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.recipes import Recipe, useful_families
from setterkit.generate.records import Case, Origin
from setterkit.generate.style import Style, size_of
from setterkit.model.format import Format
from setterkit.workflows.gen.orders import (
    Made,
    TestOrder,
)

Run = Callable[[Iterable[TestOrder]], list[Made]]

MISSES = 24  # repeats, less two for each new test, after which a stream is taken to be dry
_RESERVE = 0.4  # the weight of a generator that only named cases use, once it is needed


@dataclass
class Stream:
    """Where tests come from: the limits of the problem or of a subtask, or one of the problem's
    generators.
    """

    name: str
    format: Format
    weight: float
    recipes: Iterator[Recipe] | None = None
    generator: str | None = None
    taken: int = 0
    misses: int = 0
    starved: Origin | None = None
    ceiling: str | int | None = None  # the greatest scale that works, where full size does not
    families: tuple[str, ...] = ()  # those that a hook accepts where it starves the rest
    only_edges: bool = False  # the plan's mix leaves the random tests to generators
    copied: list[Origin] = field(default_factory=list)  # for each test that repeats a few rounds, why
    largest: Case | None = None  # of the tests that it gave
    full: list[str] = field(default_factory=list)  # the family of each test that it gave at full size
    shrunk: int = 0  # tests that would be large, if the set were not large enough already

    def record(self, case: Case, made: Made) -> None:
        """Notes speak of the tests that were taken, and not of what the probes expected."""
        self.copied += [made.copied] if made.copied else []
        self.largest = max(self.largest or case, case, key=lambda each: len(each.text))
        if made.scale in ("full", "nearly-full"):
            self.full.append(case.family.partition("/")[2])

    def order(self, small: bool) -> TestOrder:
        """With `small`, the set is large enough already: only tests that must be of full size are."""
        recipe = None if self.recipes is None else next(self.recipes)
        blueprint = blueprint_of(self.format)
        if recipe and recipe.keep and all(blueprint.ranges[own][1] <= 50 for own in blueprint.sizes):
            pass  # its retries are cheap, whatever starves
        elif recipe and recipe.style.looks:  # it is built to a shape, which the rule may well ask for
            recipe = replace(recipe, style=replace(recipe.style, ceiling=self.ceiling))
        elif recipe and self.families and size_of(recipe.style.scale) > 20 and not small:
            family = self.families[self.taken % len(self.families)]
            recipe = Recipe(
                recipe.name,
                Style(recipe.style.scale, family, "whole", ceiling=self.ceiling),
                keep=recipe.keep,
            )
        elif recipe and self.ceiling is not None and size_of(recipe.style.scale) > size_of(self.ceiling):
            hopeful = recipe.keep and size_of(self.ceiling) > 100
            style = (
                replace(recipe.style, ceiling=self.ceiling)
                if hopeful
                else Style(self.ceiling, recipe.style.family)
            )
            recipe = replace(recipe, style=style) if hopeful else Recipe(recipe.name, style)
        elif recipe and self.misses > MISSES // 3 and not self.starved and not small:
            recipe = Recipe(recipe.name, Style("uniform", "uniform"))  # families favour the same few inputs
        elif recipe and recipe.is_large and small and not recipe.keep:
            self.shrunk += 1
            recipe = Recipe(recipe.name, Style(20_000, recipe.style.family, recipe.style.window))
        if recipe and recipe.name.startswith("random") and self.only_edges:
            self.weight = 0
        self.taken += 1
        return TestOrder(self.name, self.taken - 1, self.format, recipe, self.generator)


def probe(run: Run, streams: list[Stream]) -> None:
    """Finds at small cost the limits that starve every draw."""
    waiting = [stream for stream in streams if stream.recipes is not None]
    helped = any(stream.generator for stream in streams)
    for style in (Style("tiny"), Style("full", ceiling=3000))[: 1 if helped else 2]:
        orders = [TestOrder(stream.name, 0, stream.format, Recipe("probe", style)) for stream in waiting]
        for stream, made in zip(waiting, run(orders), strict=True):
            stream.starved = None if made.case else stream.starved or made.starved
        waiting = [stream for stream in waiting if stream.starved]
    for stream in waiting:
        stream.misses = MISSES
    climbing = [stream for stream in streams if stream.recipes and stream.format.hooks and not stream.starved]
    for size in (
        60,
        2000,
    ):  # code is slow on large inputs, so find from below where it starts to reject them
        orders = [
            TestOrder(stream.name, 0, stream.format, Recipe("probe", Style(size))) for stream in climbing
        ]
        for stream, made in zip(climbing, run(orders), strict=True):
            if made.starved and (made.case or size > 60):  # with no case, it may want larger inputs
                stream.starved, stream.ceiling = made.starved, made.scale if made.case else "tiny"
        climbing = [stream for stream in climbing if not stream.starved]
    for stream in streams:
        if stream.ceiling is not None and helped:
            stream.weight /= 5
        elif stream.ceiling is not None:
            _find_families(run, stream)
    if streams[0].ceiling is not None:  # only the generators in reserve can give large tests
        for stream in streams:
            stream.weight = stream.weight or _RESERVE * bool(stream.generator)


def _find_families(run: Run, stream: Stream) -> None:
    """A hook often asks for just what some family gives: a path, balanced brackets, a palindrome."""
    heavy, light = useful_families(blueprint_of(stream.format))
    names = [*dict.fromkeys((*heavy, *light, "brackets", "symmetric"))]
    for size in (60, 300):
        styles = [Style(size, name, "whole", strict=True) for name in names]
        found = run(TestOrder(stream.name, 0, stream.format, Recipe(f"probe {s.family}", s)) for s in styles)
        names = [name for name, made in zip(names, found, strict=True) if made.case]
    stream.families = tuple(names)
