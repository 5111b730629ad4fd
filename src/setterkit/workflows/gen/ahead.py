"""Compiles what the search will run, on the cores that drawing the first tests leaves free."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from setterkit.base.interrupt import InterruptGroup
from setterkit.execute.executor import cores
from setterkit.jury.jury import Jury


@contextmanager
def building_ahead(jury: Jury, jobs: int) -> Iterator[None]:
    """Builds are cached, and whoever needs one waits for it. A failure is left for that caller to meet."""
    if (jobs := min(jobs, cores())) == 1 or jury.interactive or not jury.reference.program.language.build:
        yield
        return
    from concurrent.futures import ThreadPoolExecutor

    from setterkit.execute.build import build
    from setterkit.execute.probe.native.build import build_probed, is_native
    from setterkit.execute.probe.native.inside import build_inside

    group = InterruptGroup()
    threads = ThreadPoolExecutor(jobs - 1, initializer=group.join)
    try:
        if is_native(jury.reference.program):
            threads.submit(build_inside, jury.reference.program)
        for solution in reversed(jury.solutions[1:]):  # the search starts from the other end
            if is_native(solution.program):
                threads.submit(build_probed, solution.program)
                threads.submit(build, solution.program)
        yield
    finally:
        group.interrupt()
        threads.shutdown(cancel_futures=True)
