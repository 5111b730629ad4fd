"""The inputs that `stress` tries, and the strategy that the library offers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING

from setterkit.errors import UsageError, did_you_mean
from setterkit.execute.folders import cache_dir
from setterkit.spec.model import Format
from setterkit.store.workspace import ProblemFiles
from setterkit.workflows.inputs import hooks_of

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_BATCH = 24


def formats_of(problem: ProblemFiles, subtask: str | None) -> list[Format]:
    """The problem's input; or the subtask's, and then those of the subtasks that it includes."""
    if subtask is None:
        return [problem.spec.input]
    known = {one.name: one for one in problem.spec.subtasks}
    if subtask not in known:
        hint = f"the subtasks are: {', '.join(known)}" if known else "this problem has no subtasks"
        raise UsageError(f"no subtask named '{subtask}'", hint=did_you_mean(subtask, known) or hint)
    return [known[name].input for name in (subtask, *known[subtask].includes)]


def strategy(problem: ProblemFiles, *, size: int = 8, subtask: str | None = None) -> SearchStrategy[bytes]:
    from hypothesis.strategies import one_of

    from setterkit.shrink.strategies import inputs

    return one_of([inputs(fmt, hooks_of(problem), size) for fmt in formats_of(problem, subtask)])


def small_inputs(problem: ProblemFiles, subtask: str | None, seed: int) -> Iterator[bytes]:
    """From Hypothesis, growing slowly. Ends when it has little new to offer."""
    seen: set[bytes] = set()
    for size, batches in (2, 1), (4, 3), (8, 8), (12, 30):
        examples = strategy(problem, size=size, subtask=subtask)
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


def large_inputs(problem: ProblemFiles, subtask: str | None, seed: int) -> Iterator[bytes]:
    """A test set's cases, which reach every limit, and between them random inputs of middling size."""
    from setterkit.generate.draw import draw
    from setterkit.generate.suite import cases

    formats, hooks = formats_of(problem, subtask), hooks_of(problem)
    for number, case in zip(count(), cases(formats[0], seed, hooks)):
        yield case.data
        scale = "large" if number % 4 == 3 else "medium"
        if drawn := draw(formats[number % len(formats)], f"stress {seed} {number}", scale, hooks=hooks):
            yield drawn.data
