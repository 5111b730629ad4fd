"""The executor that `--jobs` and `--cluster` ask for."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from setterkit.execute.executor import Executor, LocalExecutor


@contextmanager
def open_executor(jobs: int | None = None, cluster: str | None = None) -> Iterator[Executor]:
    if cluster is None:
        yield LocalExecutor(jobs)
        return
    from setterkit.execute.cluster import connect
    from setterkit.store.travel import carry_problem

    with connect(cluster, jobs, carry_problem) as executor:
        yield executor
