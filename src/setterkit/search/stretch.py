"""Full-size tests in the manner of the small inputs that gave the greatest answers.

They catch an infinity that is too small, where that needs some values high and others low.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import draw_style, judge_of
from setterkit.generate.records import Case, Starved
from setterkit.generate.style import Style
from setterkit.search.answers import number_in
from setterkit.search.bench import Workbench
from setterkit.search.pool import PoolEntry
from setterkit.validate.guarantees import Hooks

_TRIAL_SIZE = 12
_TRIALS = 40
_DRAW_WORK = 2500
_WAYS = ("low", "high", "high", "ends")
_LARGE_ANSWER = 1 << 24


def _greatest(entry: PoolEntry | None) -> int:
    return max((abs(number_in(token) or 0) for token in entry.output.split()[:20]), default=0) if entry else 0


def stretched(
    bench: Workbench, hooks: Hooks | None, tried: Callable[[bytes], PoolEntry | None]
) -> Iterator[Case]:
    """Tries fields low, high or at both ends in small inputs, and draws the best mix at full size."""
    knobs, rng = bench.knobs, bench.rng
    blueprint, judge = blueprint_of(knobs.format), judge_of(knobs.format, hooks)
    extreme = max((abs(value) for value, _ in bench.extremes.values()), default=0)
    if not knobs.sizes or len(knobs.numbers) < 2 or extreme < _LARGE_ANSWER or knobs.top:
        return
    fields = [field for field in knobs.numbers if field not in blueprint.structure.ends]

    def style(scale: str | int, families: dict[int, str]) -> Style:
        sizes = dict.fromkeys(blueprint.free_sizes, scale)
        return Style("full", "high", "whole", sizes=sizes, families=families, strict=True)

    def worth(families: dict[int, str]) -> int:
        bench.reference.work += _DRAW_WORK
        with suppress(Starved):
            return _greatest(
                tried(draw_style(blueprint, style(_TRIAL_SIZE, families), rng.child("trial"), judge).data)
            )
        return 0

    best = plain = dict.fromkeys(fields, "high")
    most, seen = worth(best), [plain]
    for number in range(_TRIALS if fields else 0):
        changed = fields if number < _TRIALS // 4 else [rng.choice(fields)]
        families = best | {field: rng.choice(_WAYS) for field in changed}
        if families not in seen:
            seen.append(families)
            if (value := worth(families)) > most:
                best, most = families, value
    if best is not plain:
        with suppress(Starved):
            drawn = draw_style(blueprint, style("full", best), rng.child("full"), judge)
            yield Case(
                drawn.data,
                "search/extreme-answer",
                f"at full size, what gave the greatest answer: {drawn.why}",
            )
