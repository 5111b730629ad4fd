import subprocess
import sys
import time

import pytest

from programs import MIB, eventually, ran
from setterkit.model.format import Limits

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

WORK = "import time\nwhile time.process_time() < 0.6: pass\n"


def child(source):
    return f"import subprocess, sys\nchild = subprocess.Popen([sys.executable, '-c', {source!r}])\n"


@pytest.mark.parametrize("source", [WORK, child(WORK) + "child.wait()"], ids=["itself", "child"])
def test_cpu_time_is_counted_and_limited(source):
    done = ran(source, limits=Limits(10))
    assert done.ok and 0.5 < done.seconds < 1.5
    done = ran(source, limits=Limits(0.3))
    assert done.status == "TLE" and "of CPU; the limit" in done.message


def test_sleep_is_free_until_the_clock_runs_out():
    done = ran("import time; time.sleep(1)", limits=Limits(5))
    assert done.ok and done.seconds < done.wall_seconds - 0.8
    done = ran("import time; time.sleep(60)", limits=Limits(0.5))
    assert done.status == "TLE" and "on the clock" in done.message


def test_memory_is_what_it_touches_with_its_children():
    fill = "import time\nheld = b'1' * (100 << 20)\ntime.sleep(1)\n"
    done = ran(fill, limits=Limits(10))
    assert done.ok and 100 * MIB < done.memory_bytes < 140 * MIB
    both = "held = b'1' * (100 << 20)\n" + child(fill) + "child.wait()"
    assert ran(both, limits=Limits(10, memory_bytes=180 * MIB)).status == "MLE"


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        ("while True: print('x' * 9999)", "OLE", "wrote more"),
        ("print('x' * (1 << 20))", "OLE", "wrote more"),
        ("print('\\n' * ((1 << 20) - 1))", "OK", ""),
        ("import sys; sys.stderr.write('x' * (3 << 20))", "OK", ""),
        ("import ctypes; ctypes.windll.kernel32.ExitProcess(0xC00000FD)", "RE", "stack overflow"),
    ],
)
def test_endings(source, status, said):
    done = ran(source, limits=Limits(10, output_bytes=MIB))
    assert (done.status, said in done.message) == (status, True)


def beating(path):
    """A program that starts a child, which adds to a file for as long as it lives."""
    beat = f"import time\nwhile True:\n  with open({str(path)!r}, 'a') as f: f.write('.')\n  time.sleep(0.01)"
    return child(beat) + f"import os\nwhile not os.path.exists({str(path)!r}): pass\n"


def is_still(path):
    before = path.stat().st_size
    time.sleep(0.5)
    return path.stat().st_size == before


def test_a_child_ends_with_the_program(tmp_path):
    assert ran(beating(tmp_path / "beat"), limits=Limits(10)).ok
    assert is_still(tmp_path / "beat")


def test_a_child_ends_when_tk_is_killed(tmp_path):
    source = beating(tmp_path / "beat") + "child.wait()"
    call = (
        f"import sys; sys.path = {sys.path!r}; import programs as p; p.ran({source!r}, limits=p.Limits(99))"
    )
    with subprocess.Popen([sys.executable, "-c", call]) as tk:
        eventually((tmp_path / "beat").exists)
        tk.kill()
    eventually(lambda: is_still(tmp_path / "beat"))
