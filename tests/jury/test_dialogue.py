"""The interactor sends n and wants 2n back. Each protocol must give each way of parting the same verdict."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from programs import DOUBLE, DOUBLER, doubling, needs_sandbox, verdicts
from setterkit.execute import dialogue, run
from setterkit.execute.pool import sandbox_fault

SCRIPT = """import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
said = sys.stdin.readline().strip()
print("bye", flush=True)
"""
INTERACTORS = {
    "python": "def interact(values, solution):\n    solution.send(values.n)\n"
    "    right = solution.int() == 2 * values.n\n    solution.send('bye')\n    return right\n",
    "testlib": SCRIPT
    + "if not said: sys.stderr.write('wrong output format Unexpected end of file'); sys.exit(2)\n"
    "sys.exit(said != str(2 * n))",
    "kattis": SCRIPT
    + "open(sys.argv[3] + 'judgemessage.txt', 'w').write(said)\nsys.exit(42 + (said != str(2 * n)))",
}
SOLUTIONS = {
    "right": (DOUBLER, "AC"),
    "wrong": ("print(0)", "WA"),
    "silent": ("", "WA"),
    "crash": ("input(); 1 / 0", "RE"),
    "deadlock": ("input(); input()", "TLE"),
    "wrong_then_crash": ("print(0)\nwhile True: input()", "WA"),
    "wrong_then_spin": ("input(); print(0, flush=True)\nwhile True: pass", "WA"),
    "right_then_crash": ("print(2 * int(input()), flush=True); input(); input()", "RE"),
    "broken": ("(", "CE"),
}


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    if sys.platform == "win32":  # where a process takes longer to start
        return
    monkeypatch.setattr(dialogue, "_JURY_SHARE", 0.5)
    monkeypatch.setattr(dialogue, "_JURY_GRACE", 1)
    monkeypatch.setattr(run, "wall_limit", lambda limits: 1)


def interactive(write, source, protocol="python", more=""):
    doubling(write, DOUBLE.replace("0.5s", "3s") if sys.platform == "win32" else DOUBLE, (7,))
    write("checkers/talk.py", source)
    write("checkers/double.yaml", f"interactor: {{program: talk.py, protocol: {protocol}}}\n{more}")


@pytest.mark.parametrize("protocol", INTERACTORS)
def test_each_way_of_parting(tk, write, protocol):
    interactive(write, INTERACTORS[protocol], protocol)
    for name, (source, _) in SOLUTIONS.items():
        write(f"class/{name}.py", source)
    result = tk("run", "double", "class", "--json", *["--no-sandbox"] * bool(sandbox_fault()))
    assert verdicts(result) == {name: verdict for name, (_, verdict) in SOLUTIONS.items()}


@needs_sandbox
@pytest.mark.parametrize(
    ("body", "verdict", "score"),
    [
        ("1 / 0", "FAIL", 0),
        ("import time; time.sleep(60)", "FAIL", 0),
        ("import os; os._exit(0)", "FAIL", 0),
        ("solution.send(1)", "WA", 0),
        ("solution.send(1); print('noise'); solution.int(); return 0.25", "WA", 25),
        ("solution.send(1); solution.int(); solution.send('x' * 10**6)", "AC", 100),
    ],
)
def test_what_the_interactor_does(tk, write, body, verdict, score):
    interactive(write, f"def interact(values, solution):\n    {body}\n")
    result = tk("run", "double", "reference/double/solution.py", "--tests", "testsets/double", "--json")
    one = result.json["solutions"][0]
    assert (one["verdict"], one["score"], result.code) == (
        verdict,
        score,
        {"FAIL": 3, "WA": 1, "AC": 0}[verdict],
    )


@needs_sandbox
def test_a_checker_may_judge_what_a_testlib_interactor_wrote(tk, write, tmp_path):
    interactive(write, SCRIPT + "open(sys.argv[2], 'w').write(said)", "testlib", "mode: tokens\n")
    (tmp_path / "testsets/double/1.out").unlink()
    write("reference/double/wrong/zero.py", "print(0)")
    assert verdicts(tk("run", "double", "--json")) == {"solution": "AC", "zero": "WA"}


@needs_sandbox
def test_the_example(tk, tmp_path):
    example = Path(__file__).parents[2] / "examples/interactive"
    shutil.copytree(example, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("testsets"))
    assert tk("gen", "guess", "--count", 12).code == 0
    result = tk("run", "guess", "--json")
    assert (result.code, verdicts(result)) == (0, {"solution": "AC", "no_flush": "TLE", "one_by_one": "WA"})


@needs_sandbox
def test_a_solution_that_leaves_early_is_wrong_here_and_in_an_export(tk, write, tmp_path):
    """testlib calls that a fault of format, with exit code 2."""
    interactive(write, INTERACTORS["testlib"], "testlib")
    assert verdicts(tk("run", "double", write("silent.py", ""), "--json")) == {"silent": "WA"}
    assert tk("export", "double", "--format", "zip", "--out", "e").code == 0
    command = sys.executable, "e/problem/interactor.py", "e/001.in", "tout", "e/001.out"
    done = subprocess.run(command, input=b"", capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stderr[:12]) == (1, b"wrong answer")
