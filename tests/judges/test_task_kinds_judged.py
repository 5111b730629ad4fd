"""Graders, passes and a formula for each subtask, as Kattis's tools judge them."""

import re
import shutil
from pathlib import Path

import pytest

TASKS = Path(__file__).parents[2] / "examples/tasks"


@pytest.fixture
def package(tk, tmp_path):
    """problemtools wants a newer Java than many systems have, and BAPCtools keeps files between passes."""
    left_out = shutil.ignore_patterns("testsets", "stream.java", "keeps_a_file.py")
    shutil.copytree(TASKS, tmp_path, dirs_exist_ok=True, ignore=left_out)

    def export(name, format, count):
        assert tk("gen", name, "--count", count, "--effort", 0).code == 0
        assert tk("export", name, "--format", format).code == 0
        return tmp_path / "exports" / format / name

    return export


@pytest.mark.parametrize(("name", "scores"), [("peak", ["100", "40"]), ("coins", ["100", "48"])])
def test_problemtools_gives_the_scores(judge, package, name, scores):
    verify = judge("verifyproblem")
    code, said = verify(package(name, "kattis-legacy", 4), "-t", 5, "-p", "submissions")
    assert code == 0 and re.findall(r"OK: AC \((\d+)\)", said) == scores, said


def test_bapctools_runs_both_passes(judge, package, write):
    bt = judge("bt")
    write("reference/postcard/wrong/forgets.py", "print('a' if input() == 'write' else 0)\n")
    code, said = bt("run", "-B", "-G", "-t", 20, cwd=package("postcard", "kattis-2025", 2))
    said = re.sub(r"\x1b\[[0-9;]*[mK]", "", said)
    assert code == 0 and re.search(r"solution.py: +AC", said) and re.search(r"forgets.py: +WA", said), said
