import re

import pytest

from exchange.fixtures import ECHO, MEAN, PARTING, SPLIT, SPLIT_IN_C, STRICT_ECHO_IN_C

CASES = {
    "clouds": ("clouds",),
    "subtasks": ("minesweeper", "--pass-fail"),
    "tolerance": (MEAN,),
    "partial-scores": (SPLIT, "--pass-fail"),
    "checker-in-c": (SPLIT_IN_C,),
    "interactive": (ECHO | PARTING,),
    "interactor-in-c": (STRICT_ECHO_IN_C | PARTING,),
}


@pytest.mark.parametrize("case", CASES)
def test_verdicts_are_those_of_tk_run(judge, exported, case):
    bt = judge("bt")
    problem, *options = CASES[case]
    package, ours = exported(problem, "kattis-2025", *options)
    code, said = bt("validate", "-B", "-i", cwd=package)
    assert code == 0, said
    code, said = bt("run", "-B", "-G", "-t", 20, cwd=package)
    assert code == 0, said
    found = re.findall(
        r"(?m)^\w+/([\w-]+\.py):.*?\b(AC|WA|TLE|RTE)\b", re.sub(r"\x1b\[[0-9;]*[mK]", "", said)
    )
    accepted = {name: verdict == "AC" for name, verdict in found}
    assert accepted == {name: result["verdict"] == "AC" for name, result in ours.items()}, said
    assert accepted["solution.py"] and not all(accepted.values())
    assert case != "clouds" or not accepted["trailing-space.py"]
