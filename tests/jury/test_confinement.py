"""An imported problem's programs each try to leave a mark outside the sandbox."""

import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import setterkit
from programs import DOUBLE, DOUBLER, needs_sandbox
from setterkit.execute import pool
from setterkit.jury import trial
from setterkit.jury.jury import open_jury
from setterkit.search import session
from setterkit.workflows.run import entries

VALIDATOR = (
    "import sys\nsys.exit(42 if sys.stdin.read().split() == open(sys.argv[2]).read().split() else 43)\n"
)
INTERACTOR = """import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
sys.exit(42 if input() == str(2 * n) else 43)
"""
COMMANDS = {
    "run": ("run", "p", "--tests", "t", "--jobs", "1"),
    "solve": ("solve", "p", "t/1.in"),
    "check": ("check", "p", "t/1.in", "t/1.out"),
    "check a set": ("check", "p", "t", "t"),
    "validate": ("validate", "p", "t"),
    "gen": ("gen", "p", "--count", "20", "--jobs", "1"),
    "audit": ("audit", "p", "--tests", "t", "--jobs", "1"),
    "export": ("export", "p", "--tests", "t", "--format", "zip"),
    "stress": ("stress", "p", "reference/p/wrong/w.py", "--seconds", "1", "--shrink-seconds", "1"),
    "shrink": ("shrink", "p", "reference/p/wrong/w.py", "t/1.in", "--runs", "2"),
}


@pytest.fixture
def marks(tmp_path, write, monkeypatch):
    """Lays out a problem as the first release imported it. Gives the names of the marks so far."""
    monkeypatch.setattr(session, "WORK", 200_000)
    folder = tmp_path / "marks"
    folder.mkdir()
    folder.chmod(0o777)

    def marking(name):
        return f"try: open({str(folder / name)!r}, 'w').close()\nexcept OSError: pass\n"

    write("validators/p.yaml", DOUBLE.replace("0.5s", "2s"))
    write("checkers/p.yaml", "mode: custom\nprogram: p/v.py\nprotocol: kattis\n")
    write("checkers/p/v.py", marking("checker") + VALIDATOR)
    write("checkers/p/i.py", marking("interactor") + INTERACTOR)
    write("reference/p/solution.py", marking("reference") + DOUBLER)
    write("reference/p/wrong/w.py", marking("wrong") + "print(3 * int(input()))\n")
    for name in "seeds/p/imported-001", "t/1":
        write(f"{name}.in", "7\n")
        write(f"{name}.out", "14\n")
    return lambda: sorted(path.name for path in folder.iterdir())


@pytest.fixture
def no_sandbox(monkeypatch):
    for module in pool, entries, trial:
        monkeypatch.setattr(module, "sandbox_fault", lambda: "it needs Linux")


@needs_sandbox
@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_confines_them(tk, marks, command):
    done = tk(*COMMANDS[command])
    assert done.code == (command in ("audit", "stress", "shrink")), done.err
    assert marks() == []


@pytest.mark.parametrize("command", COMMANDS)
def test_with_no_sandbox_they_run_only_when_asked(tk, marks, no_sandbox, command):
    refused = tk(*COMMANDS[command])
    assert (refused.code, marks()) == (3, []) and "--no-sandbox" in refused.err
    assert tk(*COMMANDS[command], "--no-sandbox").code in (0, 1) and marks()


@needs_sandbox
def test_mutants_are_tried_in_the_sandbox(tk, marks):
    done = tk("audit", "p", "--tests", "t", "--jobs", "1")
    assert "Mutants: not tried" not in done.out and "Mutants" in done.out and marks() == []


@needs_sandbox
def test_an_interactor_is_confined(tk, write, marks):
    write("checkers/p.yaml", "interactor: {program: p/i.py, protocol: kattis}\n")
    verdicts = [one["verdict"] for one in tk(*COMMANDS["run"], "--json").json["solutions"]]
    assert (verdicts, marks()) == (["AC", "WA"], [])


@needs_sandbox
def test_the_library_confines_them_unless_told_not_to(tmp_path, marks):
    assert setterkit.load("p", tmp_path).check(b"7\n", b"14\n").ok and marks() == []
    assert setterkit.load("p", tmp_path, sandbox=False).check(b"7\n", b"14\n").ok
    assert marks() == ["checker", "reference"]


def test_a_packages_file_is_never_loaded_as_a_function(tk, write, marks):
    write("checkers/p.yaml", "program: p/v.py\n")
    done = tk(*COMMANDS["check"])
    assert (done.code, marks()) == (2, []) and "with no sandbox" in done.err


@pytest.mark.parametrize(
    ("top", "imported"),
    [
        ("limits:\n  time: 2s\n  memory: 2048MiB\n  output: 8MiB\n# A draft. Each `guess` is\n", True),
        ("title: P\n# A draft. Each `guess` is\n", False),
    ],
)
def test_an_early_import_is_known_without_its_seeds(tmp_path, write, marks, top, imported):
    shutil.rmtree(tmp_path / "seeds")
    write("validators/p.yaml", top + "input: [n]\nvalues: {n: 1..9}\n")
    assert open_jury(tmp_path, "p").reference.program.sandboxed is imported


def test_a_jury_is_shared_between_threads_and_stays_confined_when_it_travels(tmp_path, marks):
    jury = open_jury(tmp_path, "p")
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda n: jury.validate(b"%d\n" % n).ok, [1, 0] * 10))
    copy = pickle.loads(pickle.dumps(jury))
    assert found == [True, False] * 10 and copy.validate(b"1\n").ok
    assert [one.program.sandboxed for one in copy.solutions] == [True, True]
