"""A real Dask scheduler and workers, as processes that can use no address but 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

# Left to itself, Dask looks up a route to a public address and listens on every interface.
_GUARDED_DASK = """import sys
def guard(event, args):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(args[1], tuple):
        if args[1][0] != "127.0.0.1":
            raise RuntimeError(f"{event} to {args[1]}")
sys.addaudithook(guard)
from importlib import import_module
import_module("distributed.cli.dask_" + sys.argv.pop(1)).main()
"""
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@dataclass
class Cluster:
    folder: Path
    options: tuple
    address: str = ""
    processes: list = field(default_factory=list)

    def start(self, role, *args):
        """Each process has a folder and a cache of its own."""
        home = self.folder / f"{role}-{len(self.processes)}"
        home.mkdir()
        command = [sys.executable, "-c", _GUARDED_DASK, role, *args, *_LOOPBACK, *self.options]
        environment = {**os.environ, "TK_CACHE": str(home / "cache"), "TMPDIR": str(home)}
        with (home / "log").open("wb") as log:
            self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stderr=log))
        return home

    def add_worker(self):
        home = self.start("worker", self.address, "--no-nanny", "--nthreads", "1")
        self.wait(lambda: "Registered to" in (home / "log").read_text(), home)
        return self.processes[-1]

    def wait(self, ready, home):
        deadline = time.monotonic() + 120
        while not ready():
            if self.processes[-1].poll() is not None or time.monotonic() > deadline:
                raise RuntimeError((home / "log").read_text())
            time.sleep(0.05)


@contextmanager
def cluster(folder, workers, options=()):
    made, file = Cluster(folder, options), folder / "scheduler.json"
    try:
        home = made.start("scheduler", "--port", "0", "--scheduler-file", str(file))
        made.wait(lambda: file.exists() and file.read_text().endswith("}"), home)
        made.address = json.loads(file.read_text())["address"]
        for _ in range(workers):
            made.add_worker()
        yield made
    finally:
        for process in made.processes:
            process.kill()
            process.wait()
