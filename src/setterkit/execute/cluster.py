"""Dask behind the Executor. Workers share no files with us or with each other."""

from __future__ import annotations

import logging
import pickle
import re
import threading
import time
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import islice
from typing import Any, TypeVar

from setterkit.base.errors import JuryError, TkError, UsageError
from setterkit.execute import parcels
from setterkit.execute.parcels import Carry, Packed
from setterkit.execute.records import bytes_of

T = TypeVar("T")
R = TypeVar("R")

TASK_SECONDS = 0.5  # batches grow until they take this long, which hides the cost of a task
PARCEL_BYTES = 8 << 20
CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 10
NO_WORKER_SECONDS = 60


@contextmanager
def connect(address: str, jobs: int | None, carry: Carry) -> Iterator[ClusterExecutor]:
    # Given no address, or an odd one, Dask would start a cluster of its own.
    if not re.fullmatch(r"((tcp|tls)://)?(\[[\w:.%]+\]|[\w.-]+):\d{1,5}", address):
        raise UsageError(
            f"{address!r} is not a scheduler's address", hint="give tls://HOST:PORT or tcp://HOST:PORT"
        )
    try:
        import distributed
    except ImportError:
        hint = "install setterkit with its 'cluster' extra, or: pip install 'dask[distributed]'"
        raise JuryError("--cluster needs Dask, which is not installed", hint=hint) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    start: Any = distributed.Client
    try:
        client = start(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        hint = "is the scheduler running? With tls://, Dask's configuration must name the certificates"
        raise JuryError(f"cannot reach the cluster at {address}: {_reason(error)}", hint=hint) from None
    try:
        yield ClusterExecutor(client, jobs, carry)
    finally:
        with suppress(Exception):
            client.close(timeout=5)


def _reason(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0][:300] or type(error).__name__


class ClusterExecutor:
    def __init__(self, client: Any, jobs: int | None, carry: Carry) -> None:
        self._client, self._carry, self._most = client, carry, jobs
        self._parcels: dict[str, Any] = {}  # by the hash of each blob in them
        self._builds: dict[str, Any] = {}
        self._threads: dict[str, int] = {}
        self._asked = 0.0
        self._news = threading.Event()
        with self._failures():
            self._find_workers(FIRST_WORKER_SECONDS)

    @property
    def jobs(self) -> int:
        threads = sum(self._threads.values())
        return min(threads, self._most or threads)

    def map(self, function: Callable[[T], R], items: Iterable[T], batch: int = 1) -> Iterator[R]:
        shared = parcels.pack(function, self._carry)
        name = sha256(shared.data).hexdigest()
        shared.blobs[name] = shared.data
        largest = max(batch, len(items) // (4 * self.jobs)) if isinstance(items, Sized) else max(batch, 64)
        rest, size = iter(items), batch
        waiting: deque[tuple[Any, str]] = deque()  # each task, and the worker that it was meant for
        try:
            while True:
                busy = Counter(worker for future, worker in waiting if not future.done())
                room = min((self._most or 2 * self.jobs) - busy.total(), 16 * self.jobs - len(waiting))
                while room > 0 and (part := list(islice(rest, size))):
                    worker = min(self._threads, key=lambda worker: busy[worker] / self._threads[worker])
                    waiting.append((self._submit(name, shared, part, worker), worker))
                    waiting[-1][0].add_done_callback(lambda _: self._news.set())
                    busy[worker] += 1
                    room -= 1
                if not waiting:
                    return
                for results, error, seconds in self._collect(waiting):
                    yield from results
                    if error:
                        raise error
                    size = max(
                        batch, min(largest, 8 * size, int(TASK_SECONDS * len(results) / max(seconds, 1e-6)))
                    )
        finally:
            for future, _ in waiting:
                future.release()

    def _submit(self, function: str, shared: Packed, items: list[T], worker: str) -> Any:
        """Dask would keep all work beside the first copy of the tests, so a task suggests a worker."""
        own, engine = parcels.pack(items, self._carry), parcels.engine_hash()
        place = {"workers": [worker], "allow_other_workers": True}
        with self._failures():
            needed = {future.key: future for part in (shared, own) for future in self._send(part, place)}
            programs = shared.programs | own.programs
            for key in programs.keys() - self._builds.keys():
                alone = parcels.pack(programs[key], self._carry)
                call = parcels.build_once, engine, alone.data, self._send(alone, place)
                self._builds[key] = self._client.submit(*call, pure=False, **place)
            builds = [self._builds[key] for key in programs]
            return self._client.submit(
                parcels.work, engine, function, own.data, list(needed.values()), builds, pure=False, **place
            )

    def _send(self, packed: Packed, place: dict[str, Any]) -> list[Any]:
        """The parcels that hold its blobs. Each blob is sent once; workers fetch parcels from each other."""
        new = deque(name for name in packed.blobs if name not in self._parcels)
        while new:
            blobs, size = {}, 0
            while new and size < PARCEL_BYTES:
                name = new.popleft()
                blobs[name] = bytes_of(packed.blobs[name])
                size += len(blobs[name])
            key, content = parcels.seal(blobs)
            future = self._client.submit(parcels.hold, content, key=f"parcel-{key}", **place)
            self._parcels.update(dict.fromkeys(blobs, future))
        return list({self._parcels[name].key: self._parcels[name] for name in packed.blobs}.values())

    def _collect(self, waiting: deque[tuple[Any, str]]) -> list[Any]:
        """Waits until some task ends, and takes the finished ones from the front."""
        if not waiting[0][0].done():
            self._news.wait(1)
        self._news.clear()
        with self._failures():
            if time.monotonic() - self._asked > 1:
                self._find_workers(NO_WORKER_SECONDS)
            done = []
            while waiting and waiting[0][0].done():
                done.append(waiting.popleft()[0])
            return [pickle.loads(reply) for reply in self._client.gather(done)]

    def _find_workers(self, patience: float) -> None:
        deadline = time.monotonic() + patience
        while not (threads := self._client.nthreads()):
            if time.monotonic() > deadline:
                raise JuryError(
                    f"the cluster has had no worker for {patience:g} s", hint="start one with 'dask worker'"
                )
            time.sleep(0.1)
        self._threads, self._asked = threads, time.monotonic()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except TkError:
            raise
        except (Exception, CancelledError) as error:
            hint = "the scheduler and each worker must be running, with the same version of setterkit"
            raise JuryError(f"the cluster failed: {_reason(error)}", hint=hint) from None
