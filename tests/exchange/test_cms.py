"""CMS's tasks, both ways. The packages here are written after its loader's documented layout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from exchange.fixtures import ECHO, SPLIT, contents, install, put

TASKS = Path(__file__).parents[2] / "examples/tasks"
HEAD = "name: t\ntitle: T\ntime_limit: 1\nmemory_limit: 64\ninfile: ''\noutfile: ''\n"
TASK = {
    "task.yaml": HEAD + "n_input: 3\n",
    "sol/soluzione.py": "print(2 * int(input()))\n",
    "sol/small.py": "print(min(4, 2 * int(input())))\n",
    **{f"input/input{at}.txt": f"{at + 1}\n" for at in range(3)},
    **{f"output/output{at}.txt": f"{2 * at + 2}\n" for at in range(3)},
}


def scores(tk, name):
    done = tk("run", name, "--json", "-j", 1)
    assert done.code == 0, done.out + done.err
    return {Path(one["path"]).name: one["score"] for one in done.json["solutions"]}


def exported(tk, tmp_path, name):
    done = tk("export", name, "--format", "cms", "--out", "x", "-j", 1)
    assert done.code == 0, done.err
    return yaml.safe_load((tmp_path / "x/task.yaml").read_text())


def imported(tk, tmp_path, files):
    put(tmp_path / "t", {name: text for name, text in (TASK | files).items() if text is not None})
    return tk("import", "t")


def test_subtasks_overlap_and_the_bytes_repeat(tk, tmp_path):
    install(tmp_path, SPLIT)
    put(tmp_path, {"seeds/split/attachments/tools/try it.py": "pass\n"})
    task = exported(tk, tmp_path, "split")
    assert task["score_type_parameters"] == [[30, "(000)$"], [70, "(000|001)$"]]
    files = contents(tmp_path / "x")
    assert files["statement/statement.pdf"].startswith(b"%PDF") and "att/tools_try_it.py" in files
    exported(tk, tmp_path, "split")  # which refuses a folder that differs
    assert tk("import", "x", "--name", "back").code == 0
    assert scores(tk, "back") == {
        "solution.py": 100,
        "other.py": 100,
        "too-much.py": 0,
        "zero-if-large.py": 65,
    }


@pytest.mark.parametrize("name", ["coins", "cut", "postcard"])
def test_a_round_trip_keeps_each_kind_of_task(tk, tmp_path, name):
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("testsets"))
    for file in tmp_path.glob("reference/coins/wrong/*"):  # its score is for the whole set
        file.write_text(file.read_text().partition("\n")[2])
    assert tk("gen", name, "--count", 2, "--effort", 0, "-j", 1).code == 0
    exported(tk, tmp_path, name)
    assert tk("import", "x", "--name", "back").code == 0
    assert scores(tk, "back") == scores(tk, name)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(("solution", "outcome"), [("solution.py", b"1\n"), ("wrong/square.py", b"0\n")])
def test_the_manager_talks_through_named_pipes(tk, tmp_path, solution, outcome):
    install(tmp_path, ECHO)
    assert exported(tk, tmp_path, "echo")["user_io"] == "std_io"
    for name in "from", "to":
        os.mkfifo(tmp_path / name)
    command = (
        f'"$0" reference/echo/{solution} <to >from & "$0" -I -S x/check/manager from to <x/input/input1.txt'
    )
    assert (
        subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, timeout=60).stdout
        == outcome
    )


@pytest.mark.parametrize(
    ("files", "small"),
    [
        ({}, 67),
        ({"task.yaml": HEAD + "n_input: 3\nscore_precision: 1\ntotal_value: 10\n"}, 6.7),
        ({"gen/GEN": "# n\n#ST: 40\n1\n2 # more\n#ST: 60\n3\n"}, 40),
        *(
            (
                {"task.yaml": f"{HEAD}n_input: 3\nscore_type: GroupMin\nscore_type_parameters: {groups}\n"},
                score,
            )
            for groups, score in [
                ("[[30, 1], [70, 2]]", 30),
                ("[[10, '00[01]'], [20, '001'], [70, '.*']]", 30),
                ("[{max_score: 5, testcases: ['001']}, {max_score: 95, testcases: ['000', '002']}]", 5),
            ]
        ),
    ],
)
def test_each_way_to_score(tk, tmp_path, files, small):
    assert imported(tk, tmp_path, files).code == 0
    assert scores(tk, "t")["small.py"] == small


def test_missing_tests_are_generated_and_files_are_the_default(tk, tmp_path):
    gone = {name: None for name in TASK if name.startswith(("input", "output"))}
    files = {
        "task.yaml": "nome: T\nmemlimit: 64\n",
        "gen/GEN": "#ST: 0\n#COPY: att/in.txt\n#ST: 100\n2 4\n",
        "gen/generatore.py": "import sys\nprint(int(sys.argv[1]) * int(sys.argv[2]))\n",
        "att/in.txt": "1\n",
        "sol/soluzione.py": "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))\n",
    }
    assert imported(tk, tmp_path, gone | files).code == 0
    assert [(tmp_path / "seeds/t" / name).read_text() for name in ("sample-1.in", "imported-002.in")] == [
        "1\n",
        "8\n",
    ]
    assert scores(tk, "t") == {"solution.py": 100, "small.py": 0}


def test_a_manager_and_a_stub_run_here(tk, tmp_path):
    files = {
        "check/manager": "#!/usr/bin/python3\nimport sys\nn = int(input())\n"
        "told, heard = open(sys.argv[2], 'w'), open(sys.argv[1])\nprint(n, file=told)\ntold.close()\n"
        "print(1 if heard.read() == f'{2 * n}\\n' else 0.25)\n",
        "sol/stub.py": "import sys, t\n"
        "print(t.f(int(open(sys.argv[1]).read())), file=open(sys.argv[2], 'w'))\n",
        "sol/soluzione.py": "def f(n): return 2 * n\n",
        "sol/small.py": "def f(n): return 2\n",
    }
    assert imported(tk, tmp_path, files).code == 0
    assert scores(tk, "t") == {"solution.py": 100, "small.py": 50}
    assert exported(tk, tmp_path, "t")["user_io"] == "fifo_io"
    assert contents(tmp_path / "x")["check/manager"] == files["check/manager"].encode()
    assert "cannot run a manager of CMS" in tk("export", "t", "--format", "zip").err


GROUPS = HEAD + "n_input: 3\nscore_type: GroupMin\nscore_type_parameters: "


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"task.yaml": HEAD + "n_input: 1000000000\n"}, "1 to 10,000 tests"),
        ({"task.yaml": "n_input: 3\ntime_limit: soon\n"}, "'time_limit' must be a number"),
        ({"input/input2.txt": None}, "input2.txt: this test is missing"),
        ({"output/output1.txt": None, "sol/soluzione.py": None}, "has no answer"),
        ({"gen/GEN": "1\n2\n"}, "'n_input' must be 2"),
        ({"input/input0.txt": None, "gen/GEN": "#COPY: ../t.txt\n2\n3\n"}, "GEN:1: .* no such file"),
        ({"task.yaml": GROUPS + "[[100, '9']]"}, "group 1 needs points, and tests"),
        ({"task.yaml": GROUPS + "[[100, '(']]"}, "a pattern cannot be matched"),
        ({"task.yaml": GROUPS + "7"}, "must be a list"),
        ({"task.yaml": GROUPS.replace("Min", "Threshold") + "[[100, 3, 1]]"}, "'score_type' must be one of"),
        ({"check/checker": "\x7fELF"}, "cannot build this checker"),
        ({"task.yaml": HEAD + "num_processes: 2", "check/manager": "#!python"}, "several processes"),
    ],
)
def test_a_task_that_cannot_be_scored_is_refused_whole(tk, tmp_path, files, said):
    done = imported(tk, tmp_path, files)
    assert done.code == 2 and re.search(said, done.err) and not (tmp_path / "validators").exists()


def test_rounding_that_cms_cannot_do_is_refused(tk, tmp_path):
    install(tmp_path, SPLIT | {"validators/split.yaml": SPLIT["validators/split.yaml"] + "round: 0\n"})
    assert "CMS rounds only a task's total" in tk("export", "split", "--format", "cms").err


def test_a_contest_lists_its_tasks(tk, tmp_path):
    install(tmp_path, SPLIT)
    put(tmp_path, {"contest.yaml": "title: Day 1\nproblems: [split]\n"})
    done = tk("contest", "export", "--format", "cms", "--out", "x")
    contest = yaml.safe_load((tmp_path / "x/contest.yaml").read_text())
    assert done.code == 0 and contest["tasks"] == ["split"] and contest["stop"] - contest["start"] == 5 * 3600
    assert (tmp_path / "x/split/task.yaml").exists()
