"""What the sandbox adds to a run, and `tk run` on a class beside BAPCtools' `bt run`.

Needs Linux, bubblewrap, gcc and g++. BAPCtools comes from PyPI at run time, into an environment of its own.
TK_BENCH_CLASS sets the number of submissions.
"""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from harness import TK, WORK, Command, Row, compare, report, wanted

from setterkit.execute import pool
from setterkit.execute.build import BINARY, Built, build
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run

CLASS, TESTS = int(os.environ.get("TK_BENCH_CLASS", "100")), 50
SOURCES = {
    "C++": (
        ".cpp",
        '// {}\n#include <cstdio>\nint main() {{ long n, x, s = 0; if (scanf("%ld", &n) != 1) return 1;\n'
        '  while (n-- && scanf("%ld", &x) == 1) s += x;\n  printf("%ld\\n", s); }}\n',
    ),
    "Python": (".py", "# {}\ninput()\nprint(sum(map(int, input().split())))\n"),
}
PACKAGE = """problem_format_version: 2025-09
name: Sum
limits: {time_limit: 2.0}
"""


def overhead() -> None:
    job = Job(program_from("empty.c", b"int main(void) { return 0; }", sandboxed=True))
    built = build(job.program)
    assert isinstance(built, Built)

    def measure(what: str, count: int, call: Callable[[], bool], fresh: bool = False) -> None:
        pool.close_all()  # a supervisor's CPU time is counted only once it has ended
        times, cpu = [], sum(os.times()[:4])
        for _ in range(count):
            start = time.perf_counter()
            if not call():
                raise SystemExit("the empty program failed")
            times.append(time.perf_counter() - start)
            if fresh:
                pool.close_all()
        pool.close_all()
        cpu = (sum(os.times()[:4]) - cpu) / count
        print(f"| {what} | {1000 * statistics.median(times):.1f} ms | {1000 * cpu:.1f} ms |")

    bare = [built.folder / BINARY]
    print("| An empty C program | Median on the clock | Mean CPU, of all processes |\n|---|---|---|")
    measure(
        "bare, by `subprocess.run`", 500, lambda: not subprocess.run(bare, capture_output=True).returncode
    )
    measure("a program's first run, which makes its sandbox", 30, lambda: run(job).ok, fresh=True)
    measure("each later run", 500, lambda: run(job).ok)
    print()


@cache
def bt() -> Path:
    folder = WORK / "bapctools"
    if not (folder / "bin" / "bt").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "BAPCtools"], check=True, capture_output=True)
    return folder / "bin" / "bt"


def lay_out(language: str) -> Path:
    """One folder that is both a workspace and a Kattis package."""
    suffix, source = SOURCES[language]
    folder = WORK / "judging" / f"sum{suffix[1:]}{CLASS}"
    # BAPCtools would choose PyPy, which starts more slowly; both get the same interpreter.
    python = f"""python3:
  name: Python 3
  priority: 850
  files: '*.py'
  compile: '{sys.executable} -m py_compile {{files}}'
  run: '{sys.executable} "{{mainfile}}"'
"""
    files = {
        "../languages.yaml": python,
        "problem.yaml": f"{PACKAGE}uuid: {uuid.uuid4()}\n",
        "statement/problem.en.tex": "\\problemname{Sum}\n",
        "validators/sum.yaml": "input: [n, 'a[n]']\nvalues: {n: 1..1000, a: 0..1e9}\n",
        **{f"submissions/accepted/s{index}{suffix}": source.format(index) for index in range(CLASS)},
    }
    rng = random.Random(1)
    for test in range(TESTS):
        numbers = [rng.randrange(10**9) for _ in range(20 * (test + 1))]
        files[f"data/secret/{test:02}.in"] = f"{len(numbers)}\n{' '.join(map(str, numbers))}\n"
        files[f"data/secret/{test:02}.ans"] = f"{sum(numbers)}\n"
    for name, text in files.items():
        if not (folder / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
    return folder


def rows() -> Iterator[Row]:
    jobs = str(os.cpu_count())
    for language in SOURCES:
        work = f"judge {CLASS} {language} submissions on {TESTS} tests"
        if wanted(work):
            folder = lay_out(language)
            peer = Command(
                [bt(), "run", "-B", "-G", "-j", jobs],
                verify=lambda printed: printed.count("AC") >= CLASS,
                cwd=folder,
            )
            ours = Command(
                [TK, "run", "sum", "submissions", "--tests", "data", "-j", jobs],
                verify=lambda printed: f"{CLASS} of {CLASS} accepted, on {TESTS} tests" in printed,
                cwd=folder,
            )
            yield compare(work, "`bt run`", peer, ours, 2)


if __name__ == "__main__":
    if wanted("sandbox overhead"):
        overhead()
    report(rows())
