"""The example of each kind of task, through every command and through a package."""

import os
import shutil
from pathlib import Path

import pytest

from setterkit.execute.probe.records import ITSELF
from setterkit.execute.probe.table import open_probe
from setterkit.jury.jury import open_jury

TASKS = Path(__file__).parents[2] / "examples/tasks"


def install(tk, tmp_path, name, count=5):
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("testsets"))
    (tmp_path / "reference/peak/stream.java").unlink()  # javac is slow, and tests/jury runs it
    if name in ("peak", "triangle") and not shutil.which("g++"):
        pytest.skip("needs g++")
    done = tk("gen", name, "--count", count, "--effort", 0, "-j", 1)
    assert done.code == 0, done.err


def scores(tk, name):
    done = tk("run", name, "--json", "-j", 1)
    assert done.code == 0, done.out + done.err
    return sorted(round(one["score"], 6) for one in done.json["solutions"])


@pytest.mark.parametrize(
    ("name", "format", "wrong"),
    [("peak", "kattis-2025", 40), ("coins", "kattis-legacy", 47.5), ("coins", "kattis-2025", 47.5)],
)
def test_a_package_keeps_the_scores(tk, tmp_path, name, format, wrong):
    install(tk, tmp_path, name, 4)
    assert scores(tk, name) == [wrong, 100]
    for command in ("export", name, "--format", format, "--out", "x"), ("import", "x", "--name", "back"):
        done = tk(*command)
        assert done.code == 0, done.err
    assert scores(tk, "back") == [wrong, 100]


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("peak", ["dmoj"], "cannot build a grader"),
        ("cut", ["kattis-2025", "--pass-fail"], "cannot take outputs"),
        ("cut", ["dmoj"], "a score or take outputs in place of a program, as this problem needs"),
        ("cut", ["dmoj"], "these can: zip, cms\n"),
        ("postcard", ["domjudge"], "cannot run a solution in several passes"),
        ("coins", ["kattis-2025", "--pass-fail"], "a pass-fail package has none to tell it"),
    ],
)
def test_an_export_that_cannot_carry_a_kind_says_so(tk, tmp_path, name, options, said):
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True)
    done = tk("export", name, "--format", *options)
    assert done.code == 2 and said in done.err and not os.path.exists(tmp_path / "exports")


def test_a_zip_holds_the_grader(tk, tmp_path):
    install(tk, tmp_path, "peak", 4)
    assert tk("export", "peak", "--format", "zip", "--out", "x").code == 0
    assert sorted(os.listdir(tmp_path / "x/problem/grader")) == sorted(
        os.listdir(TASKS / "reference/peak/grader")
    )


def test_a_validator_sorts_generated_tests(tk, tmp_path):
    install(tk, tmp_path, "triangle")
    assert scores(tk, "triangle") == [30, 100]


def test_a_class_hands_in_outputs(tk, write, tmp_path):
    install(tk, tmp_path, "cut", 4)
    for test in tmp_path.glob("testsets/cut/*.out"):
        write(f"class/ann/output_{test.stem}.txt", test.read_bytes())
    write("bob/1.out", "1 0 1\n")
    write("bob/2.out", "7\n")
    shutil.make_archive(tmp_path / "class/bob", "zip", tmp_path / "bob")
    write("class/cat.zip", "damaged")
    rows = tk("run", "cut", "class", "--json").json["solutions"]
    assert [(Path(one["path"]).name, one["score"]) for one in rows] == [
        ("ann", 100),
        ("bob.zip", 25),
        ("cat.zip", 0),
    ]
    assert tk("run", "cut", "bob", "--json").json["solutions"][0]["score"] == 25
    assert tk("check", "cut", "testsets/cut", "bob", "--json").json["score"] == 25


def test_the_best_known_outputs_need_no_reference(tk, write, tmp_path):
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True)
    shutil.rmtree(tmp_path / "reference/cut")
    assert "this has no answer" in tk("gen", "cut").err
    write("seeds/cut/sample-1.out", "0 1 1\n")
    assert tk("gen", "cut").code == 0
    assert [path.read_text() for path in tmp_path.glob("testsets/cut/*.out")] == ["0 1 1\n"]


def test_check_scores_each_subtask_by_its_formula(tk, write, tmp_path):
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True)
    files = write("t/1.in", "6\n"), write("o/1.out", "3\n4 1 1\n"), write("t/1.out", "2\n3 3\n")
    assert tk("check", "coins", *files, "--json").json["subtask_scores"] == {"small": 1, "full": 2 / 3}
    assert tk("check", "coins", "t", "o", "--json").json["score"] == pytest.approx(30 + 70 * 2 / 3)
    told = [
        tk("check", "coins", "--protocol", "testlib", "--", *files, "--group", g) for g in ("small", "full")
    ]
    assert [done.code for done in told] == [0, 7]


def test_mutants_run_under_a_python_grader():
    jury = open_jury(TASKS, "peak")
    with open_probe(jury.solutions[-1].program, jury.spec) as probe:
        variants = [probe.add(mutant) for mutant in probe.layout.mutants]
        outputs = [result.output for result in probe.run(b"2\n-4 -7\n", 10_000, [ITSELF, *variants])]
    assert outputs[0] == b"0\n" and b"1\n" in outputs
