"""What a task costs on a Dask cluster: a scheduler and two one-thread workers on 127.0.0.1. Needs Linux."""

from __future__ import annotations

import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from loopback_cluster import cluster
from setterkit.execute import cluster as dask_executor
from setterkit.workflows.executors import open_executor


def cpu_seconds(pid: int) -> float:
    row = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(row[11]) + int(row[12])) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    with tempfile.TemporaryDirectory() as name, cluster(Path(name), workers=2) as made:
        pids = [os.getpid(), *(process.pid for process in made.processes)]

        def measure(what: str, count: int, work: Callable[[], bool]) -> None:
            samples = []
            for _ in range(3):
                before = [time.perf_counter(), *map(cpu_seconds, pids)]
                if not work():
                    raise SystemExit(f"wrong results for {what}")
                after = [time.perf_counter(), *map(cpu_seconds, pids)]
                wall, ours, scheduler, *workers = (b - a for a, b in zip(before, after, strict=True))
                samples.append((wall, ours, scheduler, sum(workers)))
            cells = (
                f"{1000 * statistics.median(column) / count:.3g} ms" for column in zip(*samples, strict=True)
            )
            print(f"| {what} | {' | '.join(cells)} |", flush=True)

        def absolute(count: int) -> bool:
            with open_executor(cluster=made.address) as executor:
                return list(executor.map(abs, range(count))) == list(range(count))

        def send(size: int) -> bool:
            with open_executor(cluster=made.address) as executor:
                path = Path(name, "test.in")
                path.write_bytes(os.urandom(size))
                return list(executor.map(os.path.getsize, [path, path])) == [size, size]

        absolute(10)
        print("| Cost of | Clock | CPU of `tk` | CPU of the scheduler | CPU of the workers |")
        print("|---|---|---|---|---|")
        measure("connecting, one empty task, and leaving", 1, partial(absolute, 1))
        measure("an empty item, of 20,000 in batches", 20_000, partial(absolute, 20_000))
        dask_executor.TASK_SECONDS = 0
        measure("an empty task, of 500 with batching off", 500, partial(absolute, 500))
        measure("1 MiB of tests, of 64 sent to both workers", 64, partial(send, 64 << 20))


if __name__ == "__main__":
    main()
