import os
import re
import sys

import pytest
import yaml

from exchange.fixtures import ECHO, ECHO_IN_C, MEAN, PARTING, SPLIT, SPLIT_IN_C

CASES = {
    "clouds": "clouds",
    "subtasks": "minesweeper",
    "tolerance": MEAN,
    "partial-scores": SPLIT,
    "checker-in-c": SPLIT_IN_C,
    "interactive": ECHO | PARTING,
    "interactor-in-c": ECHO_IN_C | PARTING,
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_blocks_pass_as_under_tk_run(judge, exported, tmp_path, case):
    """dmoj-cli prints a verdict for each test, but no points: those of the batches that pass are
    added up here.
    """
    cli = judge("dmoj-cli")
    package, ours = exported(CASES[case], "dmoj")
    python = "/usr/bin/python3" if os.path.exists("/usr/bin/python3") else os.path.realpath(sys.executable)
    settings = {
        "id": "test",
        "key": "test",
        "problem_storage_globs": [f"{package.parent}/*"],
        "runtime": {"python3": python},
    }
    (tmp_path / "judge.yml").write_text(yaml.safe_dump(settings))
    points = [batch["points"] for batch in yaml.safe_load((package / "init.yml").read_text())["test_cases"]]
    for path in sorted(package.glob("solutions/**/*.py")):
        _, said = cli(
            "-c",
            "judge.yml",
            "-e",
            "PY3",
            "--no-ansi",
            "--skip-self-test",
            "--",
            "submit",
            package.name,
            "PY3",
            path,
            "-tl",
            10,
            "-ml",
            262144,
        )
        batches = [re.findall(r"Test case +\d+ (\S+)", batch) for batch in re.split(r"Batch #\d+", said)[1:]]
        assert len(batches) == len(points) and all(batches), said
        assert "InternalError" not in said, said
        passed = [set(batch) == {"AC"} for batch in batches]
        assert passed == [block["score"] > 0 for block in ours[path.name]["subtasks"]], (path.name, said)
        if case != "partial-scores":
            assert (
                sum(worth for worth, ok in zip(points, passed, strict=True) if ok) == ours[path.name]["score"]
            )
    assert ours["solution.py"]["score"] == 100
    assert case != "clouds" or ours["trailing-space.py"]["score"] == 0


def test_partial_scores_are_out_of_the_batch_s_points(judge, exported):
    judge("dmoj-cli")
    python = judge("python")
    package, _ = exported(SPLIT, "dmoj")
    script = (
        "from dmoj.utils.module import load_module_from_file as load\n"
        "result = load('checker.py').check(b'0 90\\n', b'1 89\\n', "
        "judge_input=b'90\\n', point_value=70, batch=2)\n"
        "print(result.passed, result.points)"
    )
    assert python("-c", script, cwd=package)[1].endswith("True 35.0\n")
