import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from setterkit.cli.text.stress import _quoted
from setterkit.workflows.stress.trial import fails_alike

READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(sum(a))\n"
WRONG = READ + "print(sum(x for x in a if x < 50))\n"
GIVEN = "6\n3 14 15 92 65 35\n"
SPEC = """
limits: {time: 300ms}
input: [n, 'a[n]']
values: {n: 1..2000, a: 1..100}
subtasks:
  small: {points: 30, values: {a: ..9}}
  long: {points: 70, values: {n: 3..}}
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the printed commands are a POSIX shell's")


@pytest.fixture(autouse=True)
def problem(write):
    write("validators/total.yaml", SPEC)
    write("reference/total/solution.py", RIGHT)
    write("given.in", GIVEN)


@pytest.fixture
def shrink(tk, write):
    def call(source, *options, path="given.in", **more):
        write("mine.py", source)
        return tk("shrink", "total", "mine.py", path, "--no-sandbox", *options, **more)

    return call


@pytest.fixture
def stress(tk, write):
    def call(source, *options):
        write("mine.py", source)
        return tk("stress", "total", "mine.py", "--no-sandbox", "--json", *options)

    return call


def test_shrink_shows_the_input_both_outputs_and_the_difference(shrink):
    result = shrink(WRONG)
    assert result.code == 1
    assert (
        "Input:\n    1\n    50\nThe reference's output:\n    50\nThe solution's output:\n    0\n"
        in result.out
    )
    assert "WA output:1:1:" in result.out


def test_json_out_and_keep(shrink, tk, tmp_path):
    record = shrink(WRONG, "--json", "--out", "small/1.in", "--keep").json
    assert (record["found"], record["input"], record["verdict"]) == (True, "1\n50\n", "WA")
    assert (record["output"], record["answer"], record["ending"]) == ("0\n", "50\n", "minimal")
    assert 5 < record["runs"] < 40
    assert (tmp_path / "small/1.in").read_text() == (tmp_path / record["kept"]).read_text() == "1\n50\n"
    assert tk("gen", "total", "--count", "5", "--effort", "0").code == 0
    assert "1\n50\n" in [path.read_text() for path in tmp_path.glob("testsets/total/*.in")]


@pytest.mark.parametrize(("name", "fault"), [("it's $(mine); .py", "max(a) >= 50"), ("-mine.py", "n >= 100")])
def test_the_printed_command_repeats_the_failure(tk, write, tmp_path, name, fault):
    write(name, f"{READ}print(0 if {fault} else sum(a))")
    write("given.in", "128\n" + " ".join(["77"] * 128) + "\n")
    found = tk("shrink", "total", "--json", "--no-sandbox", "--runs", "15", "--", name, "given.in").json
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    again = subprocess.run(
        ["sh", "-c", found["command"]],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert again.returncode == 1, again.stderr
    assert f"Input:\n    {found['input'].split()[0]}\n" in again.stdout


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_control_characters_in_a_name_are_quoted_as_escapes():
    name = "a\n\x1b[31m'é.py"
    assert _quoted(name).isprintable()
    assert (
        subprocess.run(["bash", "-c", f"printf %s {_quoted(name)}"], capture_output=True).stdout
        == name.encode()
    )


def test_a_crash_keeps_its_kind(shrink):
    record = shrink(READ + "a[2]\nprint(1 // (max(a) < 50))", "--json").json
    assert (record["verdict"], sorted(record["input"].split())) == ("RE", ["1", "1", "3", "50"])
    assert "ZeroDivisionError" in record["message"]


def test_a_wrong_answer_does_not_turn_into_a_crash(shrink):
    record = shrink(READ + "a[1]\nprint(0)", "--json").json
    assert (record["verdict"], record["input"]) == ("WA", "2\n1 1\n")


def test_an_endless_loop(shrink):
    record = shrink(READ + "while n > 1: pass\nprint(sum(a))", "--json").json
    assert (record["verdict"], record["input"], record["repeats"]) == ("TLE", "2\n1 1\n", True)


def test_a_slow_solution_still_times_out_on_the_result(shrink):
    source = READ + "import time\nwhile time.process_time() < 0.12 * (n - 1): pass\nprint(sum(a))"
    record = shrink(source, "--json", "--runs", "8").json
    assert record["verdict"] == "TLE"
    assert int(record["input"].split()[0]) >= 4


def test_the_problems_checker_decides(shrink, write):
    write("checkers/total.yaml", "mode: floats\ntolerance: {absolute: 10}\n")
    assert shrink(READ + "print(sum(a) + max(a) // 2)", "--json").json["input"] == "1\n22\n"


def test_a_hook_holds_at_each_step(shrink, write):
    write("validators/total.yaml", SPEC + "check: total.py:has_three\n")
    write("validators/total.py", "def has_three(values):\n    return 3 in values.a\n")
    assert shrink(WRONG, "--json").json["input"] == "2\n3 50\n"


def test_a_subtask_holds_at_each_step(shrink):
    assert shrink(WRONG, "--json", "--subtask", "long").json["input"].startswith("3\n")


def test_an_interrupt_keeps_what_was_reached(shrink, monkeypatch):
    calls = iter((3, 2, 1))

    def interrupt_on_third(bench, data, kind):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return fails_alike(bench, data, kind)

    monkeypatch.setattr("setterkit.workflows.stress.shrink.fails_alike", interrupt_on_third)
    record = shrink(WRONG, "--json").json
    assert (record["ending"], record["verdict"]) == ("interrupted", "WA")
    assert len(record["input"]) < len(GIVEN)


def test_an_input_that_passes(shrink):
    result = shrink(RIGHT, "--json")
    assert (result.code, result.json) == (0, {"found": False, "input": None, "runs": 1})


def test_faults_of_form_are_mended_and_named(shrink):
    result = shrink(WRONG, "--json", path="-", stdin=b"2\r\n3 77")
    assert result.json["input"] == "1\n50\n"
    assert "mended" in result.err


@pytest.mark.parametrize(
    ("text", "source", "options", "message"),
    [
        ("2\n3 101\n", WRONG, (), "given.in:2: the input is invalid"),
        (GIVEN, WRONG, ("--subtask", "small"), "not in the subtask 'small'"),
        (GIVEN, WRONG, ("--subtask", "smal"), "did you mean 'small'?"),
        (GIVEN, WRONG, ("--out", "given.in"), "would overwrite the input"),
        (GIVEN, WRONG, ("--out", "mine.py"), "would overwrite the solution"),
        (GIVEN, WRONG, ("--out", "given.in/x"), "cannot be written"),
        (GIVEN, WRONG, ("--seconds", "nan"), "number of seconds"),
        (GIVEN, "def (", (), "mine.py: does not compile"),
    ],
)
def test_wrong_calls(shrink, write, text, source, options, message):
    given = write("given.in", text)
    result = shrink(source, *options)
    assert (result.code, given.read_text()) == (2, text)
    assert message in result.err


def test_a_failing_reference_is_never_blamed_on_the_solution(shrink, stress, write, tmp_path):
    write("reference/total/solution.py", READ + "a[1]\nprint(sum(a))")
    result = shrink(WRONG, "--json")
    assert result.code == 3 and "the reference crashed" in result.err
    [saved] = tmp_path.glob("failures/*.in")
    assert saved.read_text().startswith("1\n") and saved.name in result.err
    assert stress(RIGHT).code == 3


def test_stress_finds_and_shrinks(stress, tmp_path):
    result = stress(WRONG, "--seconds", "60")
    assert (result.code, result.json["input"]) == (1, "1\n50\n")
    assert not (tmp_path / ".hypothesis").exists()


def test_stress_goes_on_to_large_inputs(stress, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.stress.hunt._SHARES", (0, 0.9, 1))
    record = stress(READ + "print(sum(a[:100]))", "--seconds", "60").json
    assert record["input"] == "101\n" + " ".join(["1"] * 101) + "\n"


def test_stress_tries_the_problems_own_generators(stress, write, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.stress.hunt._SHARES", (0, 0.9, 1))
    write("gen/total.py", "def trap(rng):\n    return {'n': 5, 'a': [7, 31, 41, 59, 7]}\n")
    record = stress(
        READ + "print(sum(a) + (' 31 41 59' in ' '.join(map(str, [0, *a]))))", "--seconds", "60"
    ).json
    assert record["input"] == "3\n31 41 59\n"


def test_stress_does_not_pass_a_solution_on_no_inputs(stress, write):
    write("validators/total.yaml", "input: [n]\nvalues: {n: 1..2}\ncheck: total.py:never")
    write("validators/total.py", "def never(values):\n    return False\n")
    result = stress(RIGHT, "--seconds", "1")
    assert (result.code, "no input that meets the rules" in result.err) == (2, True)


def test_stress_finds_nothing_where_nothing_is(stress):
    result = stress(WRONG, "--seconds", "0.5", "--subtask", "small")
    assert (result.code, result.json["found"]) == (0, False)
    assert result.json["runs"] >= 2


def test_an_interactive_problem(tk, write):
    write("validators/echo.yaml", "input: [n]\nvalues: {n: 1..1000}")
    write("checkers/echo.yaml", "interactor: {program: echo-jury.py, protocol: kattis}")
    write(
        "checkers/echo-jury.py",
        "import sys\nn = open(sys.argv[1]).read().strip()\nprint(n, flush=True)\n"
        "sys.exit(42 if input() == n else 43)",
    )
    write("reference/echo/solution.py", "print(input())")
    write("mine.py", "print(min(int(input()), 1))")
    write("given.in", "900\n")
    assert tk("shrink", "echo", "mine.py", "given.in", "--json", "--no-sandbox").json["input"] == "2\n"


def test_a_strangers_solution_is_sandboxed(tk, write):
    secret = write("secret.txt", "7")
    write("mine.py", f"{READ}open({str(secret)!r})\nprint(sum(a))")
    assert tk("shrink", "total", "mine.py", "given.in", "--no-sandbox").code == 0
    result = tk("shrink", "total", "mine.py", "given.in", "--runs", "0")
    if result.code == 3 and "sandbox" in result.err:
        pytest.skip("this machine has no sandbox")
    assert (result.code, "FileNotFoundError" in result.out) == (1, True)
