import pytest

from programs import MIB, alive, in_and_out, linux, marker, needs, ran
from setterkit.execute.outcome import Figures, outcome
from setterkit.model.format import Limits

SHORT = Limits(seconds=0.2, memory_bytes=64 * MIB, output_bytes=8 * MIB)

# It burns CPU and fills memory as told, then prints what the kernel says that it has used.
KNOWN_USE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(void) {
    double seconds; long mib; char line[200];
    scanf("%lf %ld", &seconds, &mib);
    volatile char *block = malloc((mib << 20) + 1);
    for (long i = 0; i < mib << 20; i += 4096) block[i] = 1;
    FILE *status = fopen("/proc/self/status", "r");
    while (fgets(line, 200, status)) if (!strncmp(line, "VmHWM:", 6)) printf("%ld ", atol(line + 6));
    free((void *) block);
    while (clock() < seconds * CLOCKS_PER_SEC) {}
    printf("%f", (double) clock() / CLOCKS_PER_SEC);
}
"""


@needs("gcc")
@in_and_out
@pytest.mark.parametrize(("seconds", "mib"), [(0, 0), (0.3, 0), (0, 100)])
def test_figures_are_true_under_a_large_parent(sandboxed, seconds, mib):
    ballast = b"x" * (150 * MIB)
    done = ran(KNOWN_USE, f"{seconds} {mib}".encode(), name="a.c", sandboxed=sandboxed)
    del ballast
    true_kib, true_seconds = map(float, done.stdout.split())
    assert true_seconds >= seconds and true_kib >= mib * 1024
    assert done.seconds == pytest.approx(true_seconds, rel=0.05, abs=0.01)
    assert done.memory_bytes == pytest.approx(true_kib * 1024, abs=2 * MIB)


@pytest.mark.parametrize(
    ("figures", "status"),
    [
        (Figures(0, 0.2, 0.2, 64 * MIB, ""), "OK"),
        (Figures(0, 0.201, 0.201, MIB, ""), "TLE"),
        (Figures(0, 0.1, 0.1, 64 * MIB + 1, ""), "MLE"),
        (Figures(1, 0.3, 0.3, MIB, ""), "TLE"),
        (Figures(-9, 0.1, 0.1, MIB, ""), "RE"),
    ],
)
def test_the_status_follows_the_figures(figures, status):
    assert outcome(SHORT, figures, b"", b"", {}).status == status


@in_and_out
def test_a_sleeper_is_stopped_by_the_clock(sandboxed):
    done = ran("import time\ntime.sleep(60)\n", sandboxed=sandboxed, wall_seconds=0.3)
    assert done.status == "TLE" and "on the clock" in done.message and done.seconds < 0.3


@in_and_out
@pytest.mark.parametrize(("ending", "status"), [("while True: pass", "TLE"), ("", "OK")])
def test_no_process_is_left(sandboxed, ending, status):
    name, naming = marker()
    source = f"""{naming}import os, time
ready, told = os.pipe()
for leave in (False, True):
    if not os.fork():
        if leave: os.setsid()
        if leave and os.fork(): os._exit(0)
        os.write(told, b"x"); time.sleep(60); os._exit(0)
    os.read(ready, 1)
print("started", flush=True)
{ending}"""
    done = ran(source, sandboxed=sandboxed, limits=Limits(seconds=0.4))
    assert (done.status, done.stdout, alive(name)) == (status, b"started\n", 0)


@needs("g++")
@in_and_out
def test_deep_recursion_and_threads_both_work(sandboxed):
    source = """#include <cstdio>
    #include <pthread.h>
    int down(int n) { volatile char pad[64]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }
    int n;
    void *go(void *) { printf("%d ", down(n)); return nullptr; }
    int main() {
        scanf("%d", &n); go(nullptr);
        pthread_t threads[8];
        for (auto &t : threads) {
            if (pthread_create(&t, nullptr, go, nullptr)) return 1;
            pthread_join(t, nullptr); n = 1;
        }
    }"""
    done = ran(source, b"1000000\n", name="a.cpp", sandboxed=sandboxed)
    assert (done.status, done.stdout) == ("OK", b"1000000 " * 2 + b"1 " * 7)
    assert (
        ran(source, b"100000000\n", name="a.cpp", sandboxed=sandboxed, limits=Limits(2, 32 * MIB)).status
        == "MLE"
    )


@in_and_out
@pytest.mark.parametrize(
    ("source", "status"),
    [
        ('print("z"*9000000)', "OLE"),
        ('print("z" * (8 * 2**20 - 1))', "OK"),
        ('print("z" * (8 * 2**20))', "OLE"),
        ('import sys; sys.stderr.write("z" * 9000000)', "OK"),
        ('x = b"x" * (80 << 20)', "MLE"),
        ('x = b"x" * (40 << 20)', "OK"),
        ("x = [0] * 10**15", "MLE"),
        ("import mmap; mmap.mmap(-1, 1 << 29)", "OK"),
        ("import os; os.abort()", "RE"),
    ],
)
def test_output_and_memory(sandboxed, source, status):
    assert ran(source, sandboxed=sandboxed, limits=Limits(5, 64 * MIB, 8 * MIB)).status == status


@in_and_out
def test_children_count_towards_time_and_memory(sandboxed):
    children = (
        "import os, time\nfor _ in range(3):\n  if not os.fork():\n    {}\n    os._exit(0)\ntime.sleep(20)"
    )
    burning = ran(children.format("while time.process_time() < 0.1: pass"), sandboxed=sandboxed, limits=SHORT)
    assert burning.status == "TLE" and burning.seconds > 0.2
    filling = children.format("x = b'x' * (30 << 20); time.sleep(20)")
    assert ran(filling, sandboxed=sandboxed, limits=Limits(5, 64 * MIB)).status == "MLE"


@in_and_out
@pytest.mark.parametrize(("count", "status"), [(3, "OK"), (4, "RE")])
def test_the_limit_on_processes_is_exact(sandboxed, count, status):
    source = f"import os, time\nfor _ in range({count}):\n  if not os.fork(): time.sleep(20)\ntime.sleep(0.3)"
    assert ran(source, sandboxed=sandboxed, limits=Limits(processes=4)).status == status


@in_and_out
def test_a_crash_is_put_in_one_line(sandboxed):
    done = ran("x = 0\nprint(1 // x)", sandboxed=sandboxed)
    assert done.message == "exit code 1: ZeroDivisionError: integer division or modulo by zero (line 2)"


@linux
def test_files_go_in_and_come_out_and_do_not_stay():
    source = "import os; print(sorted(os.listdir())); os.rename('a', 'd/b'); os.symlink('b', 'd/c')"
    for _ in range(2):
        done = ran(source, files=(("a", b"text"), ("d/", b"")), keep=("d/", "absent"))
        assert (done.stdout, done.files) == (b"['a', 'd']\n", {"d/b": b"text"})


@in_and_out
def test_a_forked_python_is_measured_truly_and_runs_afresh_near_a_limit(sandboxed):
    source = """import sys, time
x = b"x" * (30 << 20); del x
while time.process_time() < 0.2: pass
print(time.process_time(), open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
print(sys.flags.safe_path)"""
    done = ran(source, sandboxed=sandboxed)
    seconds, kib, forked = done.stdout.split()
    assert forked == b"True" and done.seconds == pytest.approx(float(seconds), abs=0.01)
    assert done.memory_bytes == pytest.approx(int(kib) * 1024, abs=2 * MIB)
    afresh = ran(source, sandboxed=sandboxed, fresh=True)
    assert done.memory_bytes == pytest.approx(afresh.memory_bytes, abs=5 * MIB)
    assert ran(source, sandboxed=sandboxed, limits=Limits(0.245)).stdout.endswith(b"False\n")
