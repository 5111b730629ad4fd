import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from fractions import Fraction

import pytest

from setterkit.base.deadline import Overdue, within
from setterkit.check.modes.custom import result_of
from setterkit.check.protocols import read_cms, read_testlib
from setterkit.execute.executor import LocalExecutor
from setterkit.jury import own_checker as checking_custom

SCRIPT = """import sys
said = open(sys.argv[2]).read()
sys.stderr.write(said)
sys.exit({"ok": 0, "points": 7, "partially": 40}[said.split()[0]])
"""


@pytest.fixture
def check(tk, write):
    def call(checker, output, answer, *options):
        write("validators/p.yaml", "input: [n]\nvalues: {n: 1..9}\n")
        write("checkers/p.py", checker)
        write("checkers/p.yaml", "protocol: testlib\n" if checker == SCRIPT else "")
        return tk("check", "p", write("i", "1\n"), write("o", output), write("a", answer), "--json", *options)

    return call


@pytest.mark.parametrize(
    ("output", "answer", "verdict", "score", "points"),
    [
        ("points 7 nearly there", "points 10", "WA", 0.7, 7),
        ("points 1 nearly there", "points 100", "WA", 0.01, 1),
        ("points 100 nearly there", "points 100", "AC", 1, 100),
        ("partially correct (40) nearly there", "points 80", "WA", 0.5, 40),
        ("points 0.5 nearly there", "ok", "WA", 0.5, 0.5),
        ("points 0.5 nearly there", "points 0.5", "WA", 0.5, 0.5),
        ("points 7 nearly there", "ok", "WA", 0, 7),
        ("points 7 nearly there", "points 1", "FAIL", 0, 7),
    ],
)
def test_the_answers_points_are_the_scale(check, output, answer, verdict, score, points):
    result = check(SCRIPT, output, answer).json
    assert (result["verdict"], result["score"], result["points"]) == (verdict, score, points)
    assert "nearly there" in result["message"]


def test_no_judge_gets_a_score_of_unknown_scale(check):
    assert check(SCRIPT, "points 7", "ok", "--protocol", "testlib").code == 3
    assert check(SCRIPT, "points 11", "points 10").code == 3


@pytest.mark.parametrize(
    ("returned", "score"),
    [(1 / 3, "1/3"), (sum([0.1] * 10), 1), (0.1 * 3 / 0.3, 1), (0.3 - 0.1 * 3, 0), (0.999999, "0.999999")],
)
def test_rounding_errors_move_no_score(returned, score):
    result = result_of(returned)
    assert result.verdict != "FAIL" and result.score == Fraction(score)


def test_a_printed_third_is_a_third_but_nearly_full_is_not_full():
    assert read_testlib(7, b"points 0.3333333333").score == Fraction(1, 3)
    assert read_cms(0, b"0.9999999999\n", b"").verdict == "WA"


@pytest.mark.parametrize(
    "body", ["while True: pass", "try:\n        while True: pass\n    except: return False"]
)
def test_a_checker_that_never_ends_is_the_jurys_failure(check, monkeypatch, body):
    monkeypatch.setattr(
        checking_custom, "PROGRAM_LIMITS", replace(checking_custom.PROGRAM_LIMITS, seconds=0.1)
    )
    result = check(f"def check(values, output, answer):\n    {body}\n", "1\n", "1\n")
    assert result.code == 3
    assert result.json["message"].startswith("checkers/p.py:") and "limit of 0.1 s" in result.json["message"]


def test_leaving_early_ends_a_function_in_another_thread():
    started, stopped = threading.Event(), []

    def spin():
        started.set()
        while True:
            pass

    def task(first):
        try:
            return started.wait() if first else within(1000, spin)
        except Overdue:
            stopped.append(True)

    results = LocalExecutor(2).map(task, [True, False])
    next(results)
    results.close()
    assert stopped


def test_python_imports_the_modules_beside_it_also_in_an_export(tk, write, tmp_path):
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..9}\ncheck: p.py:odd\n")
    write("validators/p.py", "from helper import is_odd\ndef odd(values): return is_odd(values.n)\n")
    write("validators/helper.py", "def is_odd(n): return n % 2 == 1\n")
    write("gen/p.py", "import helper as h\ndef seven(rng): return {'n': h.SEVEN}\n")
    write("gen/helper.py", "SEVEN = 7\n")
    write(
        "checkers/p.py", "def check(v, o, a):\n    import helper\n    return helper.near(o.int(), a.int())\n"
    )
    write(
        "checkers/helper.py",
        "import math\nfrom gap import GAP\nnear = lambda a, b: math.fabs(a - b) <= GAP\n",
    )
    write("checkers/gap.py", "GAP = 1\n")
    write("checkers/math.py", "raise SystemExit\n")
    write("reference/p/solution.py", "print(input())\n")
    files = [write("i", "3\n"), write("o", "4\n"), write("a", "3\n")]
    assert tk("check", "p", *files).code == 0 and tk("validate", "p", files[1]).code == 1
    assert tk("gen", "p", "--count", "5", "--effort", "0").code == 0
    exported = tk("export", "p", "--format", "zip", "--out", "e")
    assert exported.code == 0 and "Python package" not in exported.err
    write("gen/helper.py", "SEVEN = 5\n")
    assert "gen/p.py: this has changed" in tk("run", "p").err
    write("checkers/gap.py", "GAP = 0\n")
    assert tk("check", "p", *files).code == 1
    for python in filter(None, (sys.executable, shutil.which("pypy3"))):
        done = subprocess.run([python, "-I", tmp_path / "e/problem/checker.py", *files], capture_output=True)
        assert done.returncode == 0, done.stderr
    write("checkers/gap.py", "\nGAP = (\n")
    assert "checkers/gap.py:2: SyntaxError" in tk("check", "p", *files).err
