"""The inputs that `stress` tries, and the strategy that the library offers."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from itertools import cycle, zip_longest
from typing import TYPE_CHECKING

from setterkit.base.errors import SpecError, UsageError, did_you_mean
from setterkit.base.folders import cache_dir
from setterkit.jury.jury import Jury
from setterkit.model.format import Format
from setterkit.store.files import read_bytes
from setterkit.store.solutions import Solution
from setterkit.validate.api import is_valid

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_BATCH = 24
_BREEDING = 500_000  # work between two full-size inputs
_SMALL_SEED = 2000  # bytes


def formats_of(jury: Jury, subtask: str | None) -> list[Format]:
    """The problem's input; or the subtask's, and then those of the subtasks that it includes."""
    if subtask is None:
        return [jury.spec.input]
    known = {one.name: one for one in jury.spec.subtasks}
    if subtask not in known:
        hint = f"the subtasks are: {', '.join(known)}" if known else "this problem has no subtasks"
        raise UsageError(f"no subtask named '{subtask}'", hint=did_you_mean(subtask, known) or hint)
    return [known[name].input for name in (subtask, *known[subtask].includes)]


def strategy(jury: Jury, *, size: int = 8, subtask: str | None = None) -> SearchStrategy[bytes]:
    examples = _strategy(jury, size, subtask)
    if examples.is_empty:
        raise no_inputs(jury)
    return examples


def no_inputs(jury: Jury) -> SpecError:
    hint = f"if inputs can meet them, put a small sample in seeds/{jury.name}/"
    return SpecError("no input that meets the rules could be generated", jury.spec.input.source, hint=hint)


def _strategy(jury: Jury, size: int, subtask: str | None) -> SearchStrategy[bytes]:
    from hypothesis.strategies import one_of

    from setterkit.shrink.strategies import inputs

    hooks = jury.guarantees
    seeds = [read_bytes(test.input) for test in jury.seeds if test.input.stat().st_size <= _SMALL_SEED]
    formats = formats_of(jury, subtask)
    return one_of(
        [inputs(fmt, hooks, size, [s for s in seeds if is_valid(fmt, s, hooks)]) for fmt in formats]
    )


def small_inputs(jury: Jury, subtask: str | None, seed: int) -> Iterator[bytes]:
    """From Hypothesis, growing slowly. Ends when it has little new to offer."""
    seen: set[bytes] = set()
    for size, batches in (2, 1), (4, 3), (8, 8), (12, 30):
        examples = _strategy(jury, size, subtask)
        if examples.is_empty:
            return
        for batch in range(batches):
            fresh = [data for data in _examples(examples, f"{seed} {size} {batch}") if data not in seen]
            if not fresh:
                break
            seen.update(fresh)
            yield from fresh


def _examples(examples: SearchStrategy[bytes], seed: str) -> list[bytes]:
    import hypothesis
    from hypothesis.configuration import set_hypothesis_home_dir
    from hypothesis.errors import Unsatisfiable

    found: dict[bytes, None] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_BATCH,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(examples)
    def collect(data: bytes) -> None:
        found[data] = None

    set_hypothesis_home_dir(cache_dir() / "hypothesis")  # or it would leave a folder in the current one
    try:
        collect()
    except Unsatisfiable:
        pass  # the generator's larger inputs may still meet the rules
    finally:
        set_hypothesis_home_dir(None)
    return list(found)


def format_for(jury: Jury, subtask: str | None, data: bytes) -> Format | None:
    """The rules that the input meets, if it is in the problem or the subtask."""
    hooks = jury.guarantees
    return next((fmt for fmt in formats_of(jury, subtask) if is_valid(fmt, data, hooks)), None)


def large_inputs(jury: Jury, subtask: str | None, seed: int) -> Iterator[bytes]:
    """Generated inputs and the problem's own, in turns."""
    for generated, own in zip_longest(_generated(jury, subtask, seed), _own_inputs(jury, seed)):
        if generated is not None:
            yield generated
        if own is not None and format_for(jury, subtask, own):
            yield own
        elif generated is None and subtask is not None:  # the problem's generators may never meet the subtask
            return


def bred_inputs(
    jury: Jury, solution: Solution, subtask: str | None, seed: int
) -> Generator[bytes, None, None]:
    """Full-size draws of the recipes that make the solution work hardest, or the trial that it fails."""
    from setterkit.workflows.gen.orders import judge_for
    from setterkit.workflows.search.recipes import Errand, open_breeder

    if jury.interactive:
        return
    errand = Errand(f"stress {seed}", subtask, formats_of(jury, subtask)[0], 0, _BREEDING, doomed=(solution,))
    with open_breeder(jury, errand, inside=False) as breeder:
        [subject] = breeder.subjects
        while True:
            breeder.breed(errand.work)
            if not (trial := breeder.hope(subject)):
                return
            drawn = None if subject.failure else breeder.scaled(trial, judge_for(jury, errand.format))
            subject.failure = None
            yield (drawn or trial.drawn).data


def _generated(jury: Jury, subtask: str | None, seed: int) -> Iterator[bytes]:
    """A test set's cases, which reach every limit, and between them cheaper random inputs."""
    from setterkit.generate.draw.attempts import draw
    from setterkit.generate.suite import cases

    formats, hooks = formats_of(jury, subtask), jury.guarantees
    for number, case in enumerate(cases(formats[0], seed, hooks)):
        yield case.data
        for scale in "small", 40, "medium":
            if drawn := draw(formats[number % len(formats)], f"stress {seed} {number}", scale, hooks=hooks):
                yield drawn.data


def _own_inputs(jury: Jury, seed: int) -> Iterator[bytes]:
    """The seeds, the plan's named cases, and then the functions of gen/NAME.py without end."""
    from setterkit.jury.plan import needs_arguments
    from setterkit.workflows.gen import orders

    yield from (read_bytes(test.input) for test in jury.seeds if jury.validate(test.input).readable)
    plan = jury.plan
    for case in plan.cases:
        made = orders.fulfil_case(jury, plan.source, seed, (case, orders.program_of(jury, plan, case)))
        yield from (one.case.data for one in made if one.case)
    functions = jury.generators
    names = [name for name, function in functions.items() if not needs_arguments(function, {})]
    for rank, name in enumerate(cycle(names)):
        if drawn := orders.fulfil(jury, seed, orders.TestOrder(name, rank, jury.spec.input, None, name)).case:
            yield drawn.data
