"""Each guarantee, against files and a loopback server that the test sets up. Where it can be, each is
paired with the same program outside the sandbox, to show that the program does what it tries to."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

import setterkit
from programs import MIB, alive, doubling, eventually, marker, needs, needs_sandbox, ran
from setterkit.execute.languages import PYTHON
from setterkit.execute.pool import sandbox_fault
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run
from setterkit.model.format import Limits

pytestmark = needs_sandbox
both_ways = pytest.mark.parametrize("fresh", [True, False], ids=["started", "forked"])


@both_ways
def test_no_network(fresh):
    with socket.create_server(("127.0.0.1", 0)) as server:
        source = f"import socket; socket.create_connection({server.getsockname()!r}, 5)"
        assert ran(source, sandboxed=True, fresh=fresh).status == "RE"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
        assert ran(source).ok


@both_ways
def test_files_and_environment_are_out_of_reach(write, monkeypatch, fresh):
    answer = write("1.out", "42")
    monkeypatch.setenv("PRIVATE", "x")
    source = f"import os; print(os.path.exists({str(answer)!r}), 'PRIVATE' in os.environ, os.getuid() == 0)"
    assert ran(source, sandboxed=True, fresh=fresh).stdout == b"False False False\n"
    assert ran(source).stdout.startswith(b"True")


@needs("gcc")
def test_the_compiler_is_in_the_sandbox_too(write):
    source = f'int main(void) {{ return\n#include "{write("1.out", "42")}"\n; }}'
    assert ran(source, name="a.c").exit_code == 42
    assert ran(source, name="a.c", sandboxed=True).status == "CE"


def test_a_private_folder_among_the_shown_ones_is_masked(write, tmp_path):
    files = write("shown/library", "x"), write("shown/work/1.out", "42")
    language = replace(PYTHON, reads=(str(tmp_path / "shown"),))
    source = f"import os; print(*map(os.path.exists, {list(map(str, files))}))"
    program = program_from("a.py", source.encode(), languages=[language], sandboxed=True)
    assert run(Job(program)).stdout == b"True True\n"
    assert run(Job(replace(program, hidden=(str(tmp_path / "shown/work"),)))).stdout == b"True False\n"


@both_ways
def test_only_the_scratch_folder_is_writable_and_it_is_emptied(fresh):
    source = """import os
mounts = [line.split()[1] for line in open("/proc/mounts")]
print(os.listdir(), [m for m in mounts + ["/dev"] if os.path.isdir(m) and os.access(m, os.W_OK)])
os.makedirs("a/b"); open("a/b/c", "w").close(); os.chmod("a", 0)"""
    for _ in range(2):
        done = ran(source, sandboxed=True, fresh=fresh)
        assert (done.status, done.stdout) == ("OK", b"[] ['/scratch']\n")


def test_the_scratch_folder_has_a_size():
    source = "import os; info = os.statvfs('.'); print(info.f_blocks * info.f_frsize)"
    assert int(ran(source, sandboxed=True).stdout) == 128 * MIB


@both_ways
def test_the_test_file_can_be_read_by_name_but_not_changed(write, fresh):
    test = write("1.in", "5\n")
    source = "open('/dev/stdout', 'w').write(open('/dev/stdin').read()); open('/dev/stdin', 'w').write('6')"
    done = ran(source, test, sandboxed=True, fresh=fresh)
    assert (done.status, done.stdout, test.read_bytes()) == ("RE", b"5\n", b"5\n")


def test_a_link_is_not_taken_for_the_output_file():
    done = ran("import os; os.symlink(__file__, 'output.txt')", sandboxed=True, output_file="output.txt")
    assert (done.status, done.stdout) == ("OK", b"")


@both_ways
def test_the_supervisor_is_out_of_reach(fresh):
    source = """import os, resource, signal, time
print(sorted(int(name) for name in os.listdir("/proc") if name.isdigit()) == [1, os.getpid()])
print([fd for fd in range(3, 300) if os.path.exists(f"/proc/self/fd/{fd}")])
for attempt in (
    lambda: os.listdir("/proc/1/fd"),
    lambda: open("/proc/1/mem", "r+b"),
    lambda: resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)),
    lambda: os.setpriority(os.PRIO_PROCESS, 1, 19),
    lambda: resource.setrlimit(resource.RLIMIT_CPU, (99, 99)),
):
    try: attempt(); print("done")
    except (OSError, ValueError): pass
for number in signal.SIGKILL, signal.SIGSTOP, signal.SIGINT: os.kill(1, number)
while time.process_time() < 0.1: pass"""
    done = ran(source, sandboxed=True, fresh=fresh)
    assert (done.status, done.stdout) == ("OK", b"True\n[]\n") and done.seconds >= 0.1


def test_the_time_of_ignored_children_counts():
    source = """import os, signal, time
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
for _ in range(30):
    if not os.fork():
        while time.process_time() < 0.005: pass
        os._exit(0)
    try: os.wait()
    except ChildProcessError: pass"""
    assert ran(source, sandboxed=True).seconds >= 0.15


def test_a_program_that_spoils_its_folder_spoils_no_other_run():
    source = "import os\nprint(os.listdir())\nfor _ in range(2500): os.mkdir('d'); os.chdir('d')"
    assert [ran(source, sandboxed=True, limits=Limits(20)).stdout for _ in range(2)] == [b"[]\n"] * 2


@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (9, -9)])
def test_no_process_outlives_tk(write, tmp_path, number, code):
    doubling(write, "input: [n]\nvalues: {n: 1..100}\nlimits: {time: 40s}\n")
    name, naming = marker()
    write("a.py", naming + "import os, time\nif not os.fork(): os.setsid()\ntime.sleep(60)")
    command = [sys.executable, "-m", "setterkit", "run", "double", "a.py", "--jobs", "2"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env={**os.environ, "TMPDIR": str(tmp_path)},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        try:
            eventually(lambda: alive(name) == 4)
        finally:
            process.send_signal(number)
        assert (process.wait(30), process.stderr.read()) == (code, b"")
    eventually(lambda: not alive(name), 10)


def test_the_same_holds_for_an_ordinary_user():
    """Under root, runs this file again as `nobody`, with Python and the tests bound into a home folder."""
    if os.getuid() != 0:
        pytest.skip("the other tests are already an ordinary user's")
    tests, source = Path(__file__).parent.parent, Path(setterkit.__file__).parent.parent
    closed = {top for path in (tests, source, sys.prefix, sys.base_prefix) for top in _closed(Path(path))}
    with tempfile.TemporaryDirectory() as home:
        shutil.chown(home, 65534, 65534)
        command = ["bwrap", "--dev-bind", "/", "/", "--cap-add", "ALL"]
        for top in sorted(closed):
            command += ["--perms", "0755", "--tmpfs", str(top)]
        for path in sorted(map(Path, {tests, source, sys.prefix, sys.base_prefix})):
            for parent in reversed(path.parents):
                command += ["--perms", "0755", "--dir", str(parent)] * any(map(parent.is_relative_to, closed))
            command += ["--ro-bind", str(path), str(path)]
        command += ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "--inh-caps=-all"]
        environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": home,
            "TMPDIR": home,
            "PYTHONPATH": f"{source}:{tests}",
        }
        options = {"env": environment, "cwd": home, "capture_output": True, "text": True}
        if subprocess.run(
            [*command, "bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"], **options
        ).returncode:
            pytest.skip("this machine gives ordinary users no namespaces")
        chosen = [
            __file__,
            f"{tests}/execute/test_limits.py",
            "-k",
            "sandbox and not forked or exact and boxed",
        ]
        command += [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-c", os.devnull, *chosen]
        environment["TK_REQUIRE_SANDBOX"] = "1"
        done = subprocess.run([*command, "--rootdir", str(tests), "--confcutdir", str(tests)], **options)
    assert done.returncode == 0, done.stdout + done.stderr


def _closed(path):
    return [folder for folder in reversed(path.parents) if not folder.stat().st_mode & 1][:1]


@pytest.mark.parametrize(
    ("said", "restricted", "mend"),
    [
        ("Unknown option --perms", 0, "0.5 or later"),
        ("setting up uid map: Permission denied", 1, "apparmor_parser"),
        ("loopback: Failed RTM_NEWADDR: Operation not permitted", 1, "apparmor_parser"),
        ("No permissions to create new namespace", 0, "user namespaces"),
    ],
)
def test_a_sandbox_that_cannot_start_names_the_mend(write, tmp_path, monkeypatch, said, restricted, mend):
    write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {said}' >&2; exit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr("setterkit.execute.sandbox._APPARMOR", write("setting", f"{restricted}\n"))
    monkeypatch.setattr("setterkit.execute.sandbox._has_size", lambda: True)
    fault = sandbox_fault.__wrapped__()
    assert said in fault and mend in fault
