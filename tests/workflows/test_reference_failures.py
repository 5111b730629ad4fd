"""Wherever the reference fails on a valid input, the command ends with exit code 3 and saves that input."""

import pytest

from programs import DOUBLER

CALLS = [
    ("gen", "p", "--count", "5", "--effort", "0"),
    ("solve", "p", "up/2.in"),
    ("validate", "p", "up"),
    ("check", "p", "up/2.in", "up/2.out"),
    ("run", "p", "--tests", "bare"),
    ("audit", "p", "--tests", "bare", "--effort", "0"),
    ("stress", "p", "mine.py", "--no-sandbox", "--seconds", "60"),
    ("shrink", "p", "mine.py", "up/2.in", "--no-sandbox"),
]


@pytest.fixture(autouse=True)
def problem(write):
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..5}\n")
    write("mine.py", DOUBLER)
    for n in 1, 2:
        write(f"up/{n}.in", f"{n}\n")
        write(f"up/{n}.out", f"{2 * n}\n")
        write(f"bare/{n}.in", f"{n}\n")


@pytest.mark.parametrize(
    "call", [*CALLS, ("run", "p", "--tests", "up"), ("audit", "p", "--tests", "up")], ids=str
)
def test_a_crash(tk, write, tmp_path, call):
    write("reference/p/solution.py", "n = int(input())\nassert n != 2\nprint(2 * n)")
    result = tk(*call)
    [saved] = tmp_path.glob("failures/*")
    assert (result.code, saved.read_text()) == (3, "2\n")
    assert "the reference crashed" in result.err and f"saved as failures/{saved.name}" in result.err


def test_a_crash_that_only_the_audits_search_meets(tk, write, tmp_path):
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..1e9}\n")
    write("reference/p/solution.py", "n = int(input())\nif n == 424242:\n    n //= 0\nprint(2 * n)")
    assert tk("audit", "p", "--tests", "up").code == 3
    assert [path.read_text() for path in tmp_path.glob("failures/*")] == ["424242\n"]


@pytest.mark.parametrize("call", CALLS, ids=str)
def test_silence(tk, write, call):
    write("reference/p/solution.py", "def main():\n    print(2 * int(input()))\n")
    result = tk(*call)
    assert result.code == 3 and "prints nothing on every test" in result.err


def test_nothing_may_be_the_answer_to_some_inputs(tk, write):
    write("reference/p/solution.py", "if input() == '4':\n    print('four')")
    assert tk(*CALLS[0]).code == tk(*CALLS[1]).code == tk(*CALLS[4]).code == tk("run", "p").code == 0
