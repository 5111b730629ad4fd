"""One valid input of a format: built by construction, checked, and tried again within bounds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain

from setterkit.base.errors import UsageError, did_you_mean
from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.analyse.networks import graph_origin
from setterkit.generate.draw.echoes import echoed
from setterkit.generate.draw.repair.growth import grown
from setterkit.generate.draw.repair.guarantees import mended
from setterkit.generate.draw.steps import construct
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Origin, Starved
from setterkit.generate.style import FAMILIES, SCALES, Style, size_of
from setterkit.model.format import ROOT, Format, Spec
from setterkit.model.table import Table
from setterkit.model.words import number_text
from setterkit.validate.api import is_valid, validate
from setterkit.validate.guarantees import Hooks
from setterkit.validate.records import Fault

__all__ = ["FAMILIES", "SCALES", "Drawn", "Judge", "draw", "draw_style", "judge_of", "origin_of"]

Judge = Callable[[bytes], tuple[str, ...]]  # an input's subtasks; raises Starved if it is not wanted

# Where retries go when a scale starves, and how often each is tried.
_DOWN: tuple[tuple[str | int, int], ...] = (
    (30000, 1),
    (3000, 2),
    (300, 3),
    (60, 5),
    ("small", 10),
    ("tiny", 25),
    ("least", 3),
)
_MENDED = 3  # attempts, in each of which the rounds that a hook rejects are drawn again
_FIRST_STEP = {"full": 0, "uniform": 0, "large": 1, "medium": 3, "small": 5}


@dataclass(frozen=True)
class Drawn:
    data: bytes
    family: str
    why: str
    table: Table
    subtasks: tuple[str, ...] = ()
    starved: Origin | None = None  # the rule that kept the input from being as large as its style asks
    scale: str | int = "small"
    faithful: bool = True  # it has the family that its style asks for
    copied: Origin | None = None  # the rule that rejected most rounds, so that copies stand in for them
    cut: int | None = None  # the generator's own limit on an amount, if that is what bounds this input
    exact: bool = True  # it has the sizes that its style asks for, and not merely nearly


def origin_of(fmt: Format, fault: Fault) -> Origin:
    """The rule behind a fault, as well as the fault tells."""
    if fault.code == "check" and fmt.hooks:
        names = ", ".join(hook.shown for hook in fmt.hooks)
        return Origin(f"check: {names}", fmt.hooks[0].line)
    if fault.code.startswith("graph") and fmt.graphs:
        return graph_origin(fmt.graphs[0]) if len(fmt.graphs) == 1 else Origin("graph:", fmt.graphs[0].line)
    stated = [Origin(rule.text, rule.line) for rule in fmt.conditions if rule.text in fault.message]
    return stated[0] if stated else Origin(fault.message, None)


def _judged(fmt: Format, hooks: Hooks | None, data: bytes) -> tuple[str, ...]:
    if not is_valid(fmt, data, hooks):
        raise Starved(lambda: origin_of(fmt, validate(Spec("", "", fmt), data, hooks).problems[0]))
    return ()


def judge_of(fmt: Format, hooks: Hooks | None) -> Judge:
    return partial(_judged, fmt, hooks)


@lru_cache(maxsize=64)
def _steps(scale: str | int) -> tuple[tuple[str | int, int], ...]:
    if scale in ("least", "tiny"):
        return (scale, 8), ("tiny", 25), ("small", 15), ("least", 3), ("medium", 4)
    if isinstance(scale, int):
        return (scale, 8), *((to, tries) for to, tries in _DOWN if not isinstance(to, int) or to < scale)
    first = ((scale, 2), ("nearly-full", 3)) if scale == "full" else ((scale, 10 if scale == "small" else 4),)
    return *first, *_DOWN[_FIRST_STEP[scale] :], ("medium", 4)


def _retries(style: Style) -> Iterator[tuple[Style, bool]]:
    """The style, then looser ones; each with whether it is of a smaller scale than the first."""
    top = "full" if "full" in style.sizes.values() else style.scale
    steps = _steps(top) if style.ceiling is None else ((top, 1), *_steps(style.ceiling))
    if style.strict:
        yield from [(style, False)] * 2
        return
    for count, scale in enumerate(scale for scale, tries in steps for _ in range(tries)):
        sizes = {own: scale if size == "full" else size for own, size in style.sizes.items()}
        loose = replace(style, scale=scale if top == style.scale else style.scale, sizes=sizes)
        if count > 1:
            # A family may be what starves the rule; plain values suit rules that forbid coincidences.
            family = "uniform" if count % 2 == 0 or style.scale == "uniform" else None
            sizes = {own: "tiny" if size == "least" and count > 3 else size for own, size in sizes.items()}
            loose = replace(loose, family=family, window=None, families={}, sizes=sizes)
        if size_of(scale) < min(size_of(top), 100) or (count > 5 and size_of(top) < 1000):
            loose = replace(loose, scale=scale, sizes={})
        yield loose, size_of(scale) < size_of(top)


def shares_limit(fmt: Format) -> bool:
    """Whether a rule may bind a file's cases together, as `sum(n) <= 2e5` does, so that few can fill it."""
    return any(condition.scope == ROOT for condition in fmt.conditions)


def _described(work: Work, redrawn: bool, cut: bool) -> str:
    """Once rounds are `redrawn`, only the single values are known. A `cut` hides the true limits."""
    said = []
    for own in work.restated.integers():
        values, (low, high) = work.table.columns[own.id], work.blueprint.ranges[own.id]
        if own.id in work.blueprint.free_sizes and len(values) and (own.scope == ROOT or not redrawn):
            most = int(work.integers(own.id).max())
            mark = " (least)" if most == low else " (greatest)" if most == high and not cut else ""
            said.append(f"{own.name} {'=' if len(values) == 1 else 'up to'} {number_text(most)}{mark}")
        elif own.scope == ROOT and work.restated.kinds[own.id] == "value" and low < high:
            said.append(f"{own.name} = {number_text(int(work.integers(own.id)[0]))}")
    notes = (f"{work.format.fields[own].name}: {note}" for own, note in work.notes.items())
    return (
        "; ".join(filter(None, (", ".join(said[:8]), *list(dict.fromkeys(notes))[:8])))
        or "drawn from the limits"
    )


def _copied(work: Work) -> Origin | None:
    found = (origin for bad, origin in work.failed.values() if len(bad) >= 20 and bad.sum() > 0.9 * len(bad))
    return next(found, None)


def _cut(work: Work, size: int) -> int | None:
    for total, cut in work.blueprint.cuts:
        if 2 * size > cut and 2 * work.number(total, ROOT) > cut:
            return cut
    return None


def _attempt(work: Work, judge: Judge, hooks: Hooks | None) -> tuple[Table, bytes, tuple[str, ...], bool]:
    """An input, its subtasks, and whether it was repaired or grown for a guarantee."""
    table = echoed(work, construct(work))
    data = format_table(table)
    try:
        return table, data, judge(data), False
    except Starved:
        # Guarantees rely on all other rules, so they are shown no input that breaks one.
        if hooks is None or not table.format.hooks or not is_valid(replace(table.format, hooks=()), data):
            raise
        repaired = filter(None, [mended(work, table, data, hooks)])
        for better in chain(repaired, grown(work, table, partial(is_valid, table.format, hooks=hooks))):
            with suppress(Starved):
                subtasks = judge(data := format_table(better))
                work.notes.clear()
                work.table.columns.update(
                    (f.id, better.columns[f.id]) for f in table.format.fields if f.scope == ROOT
                )
                return better, data, subtasks, True
        raise


def draw_style(
    blueprint: Blueprint, style: Style, rng: Source, judge: Judge, hooks: Hooks | None = None
) -> Drawn:
    """Raises `Starved`, with the rule that failed most often, if every retry fails."""
    failures, jams = list[Starved](), list[int]()
    for number, (loose, smaller) in enumerate(_retries(style)):
        if (number, loose.scale) == (2, "nearly-full") and blueprint.relations:
            loose = replace(
                loose, scale="full"
            )  # rows jam for the other block's values, not for one row too many
        elif (number, loose.scale) == (2, "nearly-full") and len(blueprint.free_sizes) > 1:
            # A later size is the likelier to starve at its greatest, as k does where it must be below n.
            loose = replace(loose, sizes={blueprint.free_sizes[0]: "full", **loose.sizes})
        work = Work(blueprint, loose, rng.child(number) if number else rng)
        work.jams = jams
        try:
            table, data, subtasks, redrawn = _attempt(work, judge, hooks if number < _MENDED else None)
        except Starved as starved:
            failures.append(starved.with_traceback(None))  # which would keep the attempt's columns
            continue
        scale = {"nearly-full": "full"}.get(str(loose.scale), loose.scale)
        scale = f"many-{scale}" if scale in ("tiny", "small") and loose.sizes else scale
        cases = "full" if blueprint.cases is None else loose.sizes.get(blueprint.cases, "full")
        if scale == "full" and cases not in {"full", "nearly-full"} and not shares_limit(blueprint.format):
            scale = "large"  # a few cases do not fill such a file
        family = f"{scale if isinstance(scale, str) else 'random'}/{loose.family or 'random'}"
        faithful = loose.family == style.family and not smaller
        starved_by = failures[-1].origin if smaller else None
        cut = _cut(work, len(data))
        why, exact = (
            _described(work, redrawn, bool(cut)),
            (loose.scale, loose.sizes) == (style.scale, style.sizes),
        )
        return Drawn(
            data, family, why, table, subtasks, starved_by, loose.scale, faithful, _copied(work), cut, exact
        )
    raise Starved(lambda: max(origins := [each.origin for each in failures[-5:]], key=origins.count))


def draw(
    fmt: Format,
    seed: int | str,
    scale: str | int = "small",
    family: str | None = None,
    hooks: Hooks | None = None,
) -> Drawn | None:
    """A valid input, or None if the retries starve. It is smaller than `scale` only if that scale starves."""
    for word, known in ((scale, (*SCALES, "uniform")), (family, FAMILIES)):
        if isinstance(word, str) and word not in known:
            raise UsageError(f"no size or family is named '{word}'", hint=did_you_mean(word, known))
    try:
        return draw_style(
            blueprint_of(fmt),
            Style(scale, family),
            Source(seed, "draw", scale, family or ""),
            judge_of(fmt, hooks),
            hooks,
        )
    except Starved:
        return None
