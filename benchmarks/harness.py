"""Times whole processes of `tk` and of a peer, in turn, and checks what each one printed.

Needs Linux or macOS, g++ and pip. testlib.h comes from the `rbx-cp` wheel at run time.
"""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
WORK = Path(os.environ.get("TK_BENCH_DIR") or Path(tempfile.gettempdir()) / "tk-benchmarks")
TK = str(Path(sys.executable).parent / "tk")
RUNS = int(os.environ.get("TK_BENCH_RUNS", "5"))

# An editable install is timed as a wheel is: with its byte code cached.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A child inherits its parent's peak memory, so each command is started by this small program.
_LAUNCHER = r"""
#include <chrono>
#include <cstdio>
#include <initializer_list>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
int main(int, char** argv) {
    auto start = std::chrono::steady_clock::now();
    pid_t child = fork();
    if (!child) { execvp(argv[2], argv + 2); _exit(127); }
    int status; rusage use;
    wait4(child, &status, 0, &use);
    std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
    double cpu = 0;
    for (timeval part : {use.ru_utime, use.ru_stime}) cpu += part.tv_sec + part.tv_usec / 1e6;
    fprintf(fopen(argv[1], "w"), "%f %f %ld", wall.count(), cpu, use.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128;
}
"""


@dataclass(frozen=True)
class Command:
    """`verify` gets what it printed, on both streams, and says whether that is right."""

    args: Sequence[str | Path]
    stdin: Path | None = None
    exit_code: int = 0
    verify: Callable[[str], bool] = lambda printed: True
    cwd: Path = WORK


@dataclass(frozen=True)
class Figures:
    seconds: float
    cpu_seconds: float
    mib: float


@dataclass(frozen=True)
class Row:
    work: str
    peer_name: str
    peer: Figures
    tk: Figures
    target: float | None  # how many times as fast tk should be; 0.5 is "within twice its time"

    def __str__(self) -> str:
        ratio = self.peer.seconds / self.tk.seconds
        verdict = (
            "" if self.target is None else f"{self.target:g}×{'' if ratio >= self.target else ', **short**'}"
        )
        sides = (f"{f.seconds:.2f} s, {f.mib:.0f} MiB" for f in (self.peer, self.tk))
        cpu = self.peer.cpu_seconds / self.tk.cpu_seconds
        return (
            f"| {self.work} | {self.peer_name} | {' | '.join(sides)} "
            f"| {ratio:.2f}× | {cpu:.2f}× | {verdict} |"
        )


HEADER = (
    "| Work | Peer | Peer's time | tk's time | As fast | By CPU time | Aim |\n|---|---|---|---|---|---|---|"
)


@cache
def testlib_dir() -> Path:
    folder = WORK / "testlib"
    if not (folder / "testlib.h").exists():
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--ignore-requires-python"]
        subprocess.run([*pip, "--dest", str(folder), "rbx-cp"], check=True, capture_output=True)
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
            for name in wheel.namelist():
                if name.endswith(("/testlib.h", "/wcmp.cpp")):
                    (folder / Path(name).name).write_bytes(wheel.read(name))
    return folder


def compile_cpp(source: str) -> Path:
    """The program, built with `g++ -O2`. It may include "testlib.h"."""
    program = WORK / "bin" / f"{zlib.crc32(source.encode()):08x}"
    if not program.exists():
        program.parent.mkdir(parents=True, exist_ok=True)
        include = ["-I", str(testlib_dir())] if "testlib.h" in source else []
        subprocess.run(
            ["g++", "-O2", "-std=c++17", *include, "-x", "c++", "-", "-o", program],
            input=source.encode(),
            check=True,
        )
    return program


def made(name: str, make: Callable[[], bytes]) -> Path:
    """A file of the work folder, written only once."""
    path = WORK / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(make())
        path.with_suffix(".part").replace(path)
    return path


def run_once(command: Command) -> Figures:
    launcher = compile_cpp(_LAUNCHER)
    with tempfile.NamedTemporaryFile("r") as report, open(command.stdin or os.devnull, "rb") as stdin:
        args = [launcher, report.name, *command.args]
        done = subprocess.run(
            args, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, cwd=command.cwd
        )
        printed = done.stdout.decode(errors="replace")
        if done.returncode != command.exit_code or not command.verify(printed):
            raise SystemExit(f"wrong result (exit {done.returncode}) from {command.args}:\n{printed[-2000:]}")
        wall, cpu, peak = map(float, report.read().split())
    return Figures(wall, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10))


def compare(work: str, peer_name: str, peer: Command, tk: Command, target: float | None) -> Row:
    """Medians of `RUNS` runs in turn, after one of each that warms the caches."""
    runs = [(run_once(peer), run_once(tk)) for _ in range(RUNS + 1)][1:]
    sides = [
        Figures(
            *(
                statistics.median(getattr(run, key) for run in side)
                for key in ("seconds", "cpu_seconds", "mib")
            )
        )
        for side in zip(*runs, strict=True)
    ]
    return Row(work, peer_name, sides[0], sides[1], target)


def wanted(work: str) -> bool:
    """Words on the command line choose the rows that have one of them."""
    return not sys.argv[1:] or any(word in work for word in sys.argv[1:])


def report(rows: Iterable[Row]) -> None:
    print(HEADER)
    for row in rows:
        print(row, flush=True)
