"""The times are made up, so that nothing here depends on the machine; one test runs real programs."""

import re
from collections import Counter
from fractions import Fraction

import pytest

from programs import DOUBLE, DOUBLER, doubling
from setterkit.jury.records import TestResult
from setterkit.workflows.limits import timing

SUBTASKS = """subtasks:
  small: {points: 20, values: {n: ..2}}
  mid: {points: 30, values: {n: ..3}}
  full: {points: 50}
"""


@pytest.fixture
def limits(tk, write, monkeypatch):
    """A solution's comment gives its time on each of four tests; `a/b` differs by run, and `!` is wrong."""
    runs = Counter()

    def judge_test(jury, program, input, answer, *, name, limits, listed):
        words = re.search("times (.*)", program.source.decode())[1].split()[int(name) - 1].split("/")
        word = words[min(runs[program.name, name], len(words) - 1)]
        runs[program.name, name] += 1
        seconds, limit = float(word.rstrip("!")), limits.seconds * program.language.time_factor
        verdict = "TLE" if seconds > limit else "WA" if "!" in word else "AC"
        return TestResult(name, verdict, Fraction(verdict == "AC"), min(seconds, limit))

    def call(right, *others, options=(), spec=DOUBLE + SUBTASKS):
        doubling(write, spec)
        write("reference/double/solution.py", f"{DOUBLER}# times {right}\n")
        for index, (expect, times) in enumerate(others):
            said = f"# expect: {expect}\n" * bool(expect)
            write(
                f"reference/double/{'' if expect == 'AC or TLE' else 'wrong/'}{index}.py",
                f"{said}# times {times}\n",
            )
        return tk("limits", "double", "--json", *options)

    monkeypatch.setattr(timing, "judge_test", judge_test)
    return call


@pytest.mark.parametrize(
    ("right", "others", "found"),
    [
        ("0 0 0 .01", [], (1, 0.01, None)),
        ("0 0 .2 .6", [("TLE", "0 0 1 99")], (2, 0.6, 6)),
        ("0 0 0 .6", [("TLE", "0 0 1 2.5")], (1.5, 0.6, 2.5)),
        ("0 0 0 .1", [("", "0 0 0 .4")], (0.2, 0.1, 0.4)),
        ("0 0 0 .1", [("AC or TLE", "0 .7 .9 99"), ("WA", "0 0 .9! 0")], (1, 0.1, None)),
        ("0 0 0 .1", [("small AC, mid TLE, full TLE", "0 .1 1.2 99")], (0.5, 0.1, 1.2)),
        ("0 0 0 .1", [("mid AC, full TLE", "0 0 4.2 99")], (9, 4.2, 27)),
        ("0 0 0 .1", [("score 20", "0 .8 3.5 99")], (2, 0.8, 3.5)),
        ("0 0 0 3/.4", [("TLE", "0 0 0 .2/1.6")], (1, 0.4, 1.6)),
    ],
)
def test_the_roundest_limit_with_room_on_both_sides(limits, right, others, found):
    result = limits(right, *others)
    assert result.code == 0
    assert tuple(result.json[key] for key in ("time", "slowest_right", "fastest_slow")) == found


def test_a_time_factor_is_taken_out(limits, write):
    write("languages.yaml", "python: {time_factor: 3}\n")
    assert limits("0 0 0 3").json["time"] == 2


def test_a_conflict_names_both_runs_and_writes_nothing(limits, tk, tmp_path):
    result = limits("0 0 0 .5", ("mid TLE", "0 0 1.2 99"), options=["--write", "--html", "t.html"])
    assert (result.code, result.json["ok"], result.json["time"]) == (1, False, None)
    assert (tmp_path / "validators/double.yaml").read_text() == DOUBLE + SUBTASKS
    for text in tk("limits", "double").out, (tmp_path / "t.html").read_text("utf-8"):
        assert "solution.py takes 0.50 s on test 4, so the limit must be at least 1.00 s" in text
        assert "wrong/0.py takes 1.20 s on test 3, so the limit must be at most 0.80 s" in text


def test_a_right_solution_that_is_wrong_leaves_no_limit(limits):
    result = limits("0 0 .1! 0")
    assert result.code == 1 and "a right solution gets WA" in result.json["faults"][0]


REST = "input: [n]\nvalues: {n: 1..100}\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("limits: {memory: 64MiB, time: 2s}  # why\n", "limits: {memory: 64MiB, time: 1s}  # why\n"),
        ("\ufeff# é\r\nlimits:\r\n  time: '500 ms' # a\r\n", "\ufeff# é\r\nlimits:\r\n  time: 1s # a\r\n"),
        ("limits:\n  # m\n  memory: 64MiB\n", "limits:\n  # m\n  time: 1s\n  memory: 64MiB\n"),
        ("limits: {memory: 64MiB}\n", "limits: {time: 1s, memory: 64MiB}\n"),
        ("title: 'time: 2s' # a\r\n# b\n", "title: 'time: 2s' # a\r\nlimits: {time: 1s}\r\n# b\n"),
        ("# time: 2s\n", "# time: 2s\nlimits: {time: 1s}\n"),
    ],
)
def test_write_changes_one_value(limits, tmp_path, before, after):
    assert limits("0 0 0 .1", options=["--write"], spec=before + REST).json["written"]
    assert (tmp_path / "validators/double.yaml").read_bytes() == (after + REST).encode()


def test_real_programs_and_a_set_that_stays_fresh(tk, write):
    write("validators/double.yaml", DOUBLE)
    write("reference/double/solution.py", DOUBLER)
    assert tk("gen", "double", "-n", 3, "--effort", 0).code == 0
    assert "time limit: 1 s, written to validators/double.yaml" in tk("limits", "double", "--write").out
    assert tk("run", "double", "--json").json["limits"]["seconds"] == 1
    assert "shipped problem" in tk("limits", "clouds", "--write").err
