import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from operator import truediv
from pathlib import Path

import pytest

from loopback_cluster import cluster
from programs import DOUBLER, alive, doubling, eventually, linux, marker, needs, needs_sandbox, verdicts
from setterkit.base.errors import JuryError
from setterkit.execute import cluster as dask_executor
from setterkit.execute import parcels
from setterkit.execute.cluster import ClusterExecutor
from setterkit.execute.languages import language_of
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run
from setterkit.search import scouts
from setterkit.workflows.executors import open_executor
from setterkit.workflows.search import strengthen

distributed = pytest.importorskip("distributed")
pytestmark = linux


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    with cluster(tmp_path_factory.mktemp("cluster"), workers=2) as made:
        yield made


def without_figures(result):
    for one in result.json["solutions"]:
        one.pop("seconds")
        yield one | {"tests": [(test["name"], test["verdict"], test["message"]) for test in one["tests"]]}


def test_results_come_in_order_up_to_the_first_error_and_in_batches(pair, monkeypatch):
    with open_executor(cluster=pair.address) as executor:
        seen, tasks, submit = [], [], executor._submit
        monkeypatch.setattr(executor, "_submit", lambda *args: tasks.append(args) or submit(*args))
        with pytest.raises(ZeroDivisionError):
            seen.extend(executor.map(partial(truediv, 1), range(-2000, 5)))
    assert seen == [1 / n for n in range(-2000, 0)] and len(tasks) < 100


def test_a_file_travels_once_and_arrives_as_a_copy(pair, write, monkeypatch):
    content, sent, seal = os.urandom(5000), [], parcels.seal
    paths = [write("a.in", content), write("b.in", content)] * 4
    monkeypatch.setattr(parcels, "seal", lambda blobs: sent.extend(blobs.values()) or seal(blobs))
    with open_executor(cluster=pair.address) as executor:
        assert list(executor.map(Path.read_bytes, paths)) == [content] * 8
        places = [Path(place).relative_to(pair.folder) for place in executor.map(str, paths)]
    assert sent.count(content) == 1 and [place.name for place in places] == ["a.in", "b.in"] * 4


@needs("gcc")
def test_a_program_is_built_once_for_all_workers(pair, write):
    log = write("builds.log", "")
    language = replace(
        language_of("a.c"), build=("sh", "-c", f"echo >> '{log}'; gcc -o {{binary}} {{source}}")
    )
    source = (
        b'#include <stdio.h>\n#include <unistd.h>\nint main() { usleep(50000); printf("%d", getppid()); }'
    )
    with open_executor(cluster=pair.address) as executor:
        runs = list(executor.map(run, [Job(program_from("a.c", source, languages=[language]))] * 8))
    assert len({done.stdout for done in runs}) == 2 and log.read_text() == "\n"


def test_gen_gives_the_local_bytes(pair, tk, tmp_path):
    for out, more in ("here", ()), ("there", ("--cluster", pair.address)):
        assert tk("gen", "world-tour", "--count", 12, "--effort", 0, "--out", out, *more).code == 0
    here, there = ({p.name: p.read_bytes() for p in (tmp_path / out).iterdir()} for out in ("here", "there"))
    assert len(here) == 25 and here == there


@needs("gcc")
def test_the_search_gives_the_same_bytes_with_any_jobs_and_on_a_cluster(pair, tk, write, monkeypatch):
    budgets = {"WORK": 2_400_000, "_RECIPE_WORK": 150_000, "_BROOD_WORK": 60_000, "_AIMING_WORK": 100_000}
    for name, work in budgets.items():
        monkeypatch.setattr(strengthen, name, work)
    monkeypatch.setattr(scouts, "_LEAST_WORK", 5000)
    monkeypatch.setattr(scouts, "_CARRIED", 2)
    write("validators/p.yaml", 'input: [n, "a[n]"]\nvalues: {n: 1..3000, a: 1..99}')
    source = """#include <stdio.h>
    int main(void) {
      int n, a, best = 0, now = 0;
      for (scanf("%%d", &n); scanf("%%d", &a) == 1; best = now > best ? now : best)
        now = a %% 7 ? now + a : 0;
      printf("%%d\\n", best + (%s));
    }"""
    write("reference/p/solution.c", source % "0")
    write("reference/p/wrong/middle.c", source % "n > 590 && n < 1600")
    write("reference/p/wrong/never.c", source % "n < 0")
    tasks, plain = [], ClusterExecutor.map

    def noted(self, function, items):
        tasks.extend([function.func.__name__] * len(items := list(items)))
        return plain(self, function, items)

    monkeypatch.setattr(ClusterExecutor, "map", noted)
    ways = ("-j", 1), ("-j", 2), ("--cluster", pair.address)
    one, two, far = (tk("gen", "p", "--count", 16, "--json", *way).json for way in ways)
    assert one == two == far and any(test["family"] == "search/recipe" for test in one["tests"])
    assert [tasks.count(name) for name in ("_scouted", "run_brood", "run_errand")] == [4, 2, 2]


@needs_sandbox
def test_run_gives_the_local_results_when_a_worker_is_killed(pair, tk, write, tmp_path):
    doubling(write, numbers=(1, 2))
    write("checkers/double.yaml", "mode: custom\n")
    write(
        "checkers/double.py", "def check(values, output, answer):\n    return output.int() == 2 * values.n\n"
    )
    name, naming = marker()
    for index in range(4):
        write(f"class/slow{index}.py", f"{naming}import time; time.sleep(0.4)\n" + DOUBLER)
    write("class/spy.py", f"input(); print(open({str(tmp_path / 'testsets/double/1.out')!r}).read())")
    write("class/wrong.py", "print(2)")
    local = tk("run", "double", "class", "--json")

    def kill_one():
        eventually(lambda: alive(name) == 2)
        pair.processes[1].kill()

    with ThreadPoolExecutor() as threads:
        killed = threads.submit(kill_one)
        remote = tk("run", "double", "class", "--json", "--cluster", pair.address)
        killed.result()
    pair.add_worker()
    assert list(without_figures(remote)) == list(without_figures(local))
    assert list(verdicts(remote).values()) == ["AC"] * 4 + ["RE", "WA"]


def test_a_worker_of_another_version_is_refused(pair, monkeypatch):
    monkeypatch.setattr(parcels, "engine_hash", lambda: "other")
    with open_executor(cluster=pair.address) as executor, pytest.raises(JuryError, match="another version"):
        list(executor.map(abs, [1]))


def test_a_scheduler_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(dask_executor, "CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        with (
            pytest.raises(JuryError, match=f"cannot reach the cluster at {address}"),
            open_executor(cluster=address),
        ):
            pass


@needs("openssl")
def test_tls_a_cluster_with_no_worker_and_a_scheduler_that_dies(tmp_path, monkeypatch):
    import dask

    key, certificate = str(tmp_path / "key.pem"), str(tmp_path / "cert.pem")
    make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=tk -keyout key.pem -out cert.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    options = "--protocol", "tls", "--tls-ca-file", certificate, "--tls-cert", certificate, "--tls-key", key
    settings = {"ca-file": certificate, "client.cert": certificate, "client.key": key}
    monkeypatch.setattr(dask_executor, "FIRST_WORKER_SECONDS", 0.1)
    monkeypatch.setattr(dask_executor, "CONNECT_SECONDS", 2)
    with cluster(tmp_path, 0, options) as made:
        with pytest.raises(JuryError, match="cannot reach"), open_executor(cluster=made.address):
            pass
        with dask.config.set({f"distributed.comm.tls.{name}": value for name, value in settings.items()}):
            with pytest.raises(JuryError, match="no worker"), open_executor(cluster=made.address):
                pass
            made.add_worker()
            with open_executor(cluster=made.address) as executor:
                assert list(executor.map(abs, [-1, -2])) == [1, 2]
                made.processes[0].kill()
                with pytest.raises(JuryError, match="the cluster failed"):
                    list(executor.map(abs, [-3]))


def test_a_program_travels_whole():
    program = replace(program_from("a.py", b"pass"), grader=("grader.py",), barred="no grader for it")
    packed = parcels.pack(program, lambda _: NotImplemented)
    parcels._receive(parcels.engine_hash(), [parcels.seal(packed.blobs)[1]])
    assert parcels._unpack(packed.data) == program
