"""Small programs and problems for the tests of running and judging."""

import os
import shutil
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from setterkit.execute.languages import LANGUAGES, PYTHON
from setterkit.execute.pool import sandbox_fault
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run
from setterkit.model.format import Limits

MIB = 1 << 20

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
needs_sandbox = pytest.mark.skipif(
    not os.environ.get("TK_REQUIRE_SANDBOX") and sandbox_fault() is not None, reason="there is no sandbox"
)
in_and_out = pytest.mark.parametrize(
    "sandboxed",
    [pytest.param(False, marks=linux), pytest.param(True, marks=needs_sandbox)],
    ids=["bare", "boxed"],
)

DOUBLE = "input: [n]\nvalues: {n: 1..100}\nlimits: {time: 0.5s}\n"
DOUBLER = "print(2 * int(input()))\n"


def needs(tool):
    return pytest.mark.skipif(shutil.which(tool) is None, reason=f"needs {tool}")


def ran(source, stdin=b"", *, name="a.py", sandboxed=False, limits=None, fresh=False, **options):
    """With `fresh`, Python is started as any other language is, and not forked."""
    languages = [replace(PYTHON, run=("{python}", "-B", "{source}"))] if fresh else LANGUAGES
    source = source if isinstance(source, bytes) else source.encode()
    program = program_from(name, source, languages=languages, sandboxed=sandboxed)
    return run(Job(program, stdin, limits or Limits(), **options))


def doubling(write, spec=DOUBLE, numbers=(1, 2, 3, 50)):
    """The problem `double`, with its reference and a test for each number."""
    write("validators/double.yaml", spec)
    write("reference/double/solution.py", DOUBLER)
    for index, number in enumerate(numbers, 1):
        write(f"testsets/double/{index}.in", f"{number}\n")
        write(f"testsets/double/{index}.out", f"{2 * number}\n")


def verdicts(result):
    return {Path(one["path"]).stem: one["verdict"] for one in result.json["solutions"]}


def marker():
    """A name for a process, and the line of Python with which it takes that name."""
    name = "tk" + os.urandom(5).hex()
    return name, f"import ctypes; ctypes.CDLL(None).prctl(15, b'{name}')\n"


def alive(name):
    def named(path):
        try:
            return f"({name}) " in (stat := path.read_text()) and f"({name}) Z" not in stat
        except OSError:
            return False

    return sum(map(named, Path("/proc").glob("[0-9]*/stat")))


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
