import re

import pytest

from exchange.fixtures import ECHO, ECHO_IN_C, MEAN, PARTING, SPLIT, SPLIT_IN_C

PARTS = ("-p", "config", "data", "graders", "submissions")


def verified(judge, exported, problem, junk=False):
    """Each solution's verdict and score on the judge, beside tk's results. A warning fails the test.

    `junk` also feeds junk to the validator and the checker, which starts them about 80 times.
    """
    verify = judge("verifyproblem")
    package, ours = exported(problem, "kattis-legacy")
    code, said = verify(package, "-e", "-j", 2, "-t", 5, *PARTS, *["validators"] * junk)
    assert code == 0 and "0 errors, 0 warnings" in said, said
    found = re.findall(r"([\w-]+\.py) \(.*?\) OK: (\w+)(?: \(([\d.]+)\))?", said)
    return {name: (verdict, float(score) if score else None) for name, verdict, score in found}, ours


def test_clouds(judge, exported):
    theirs, ours = verified(judge, exported, "clouds", junk=True)
    assert theirs["solution.py"] == ("AC", None)
    assert theirs["trailing-space.py"] == ("WA", None)
    assert {name for name in theirs if theirs[name][0] == "AC"} == {"solution.py", "brute.py"}
    assert theirs.keys() == ours.keys()


@pytest.mark.parametrize("problem", ["minesweeper", SPLIT], ids=["subtasks", "partial-scores"])
def test_scores_are_those_of_tk_run(judge, exported, problem):
    theirs, ours = verified(judge, exported, problem)
    scores = {name: score or 0 for name, (_, score) in theirs.items()}
    assert scores == {name: ours[name]["score"] for name in scores}
    assert scores["solution.py"] == 100 and any(0 < score < 100 for score in scores.values())
    assert {name for name in ours if ours[name]["verdict"] != "AC"} <= scores.keys()


@pytest.mark.parametrize(
    "problem",
    [MEAN, SPLIT_IN_C, ECHO | PARTING, ECHO_IN_C | PARTING],
    ids=["tolerance", "checker-in-c", "interactive", "interactor-in-c"],
)
def test_verdicts_are_those_of_tk_run(judge, exported, problem):
    theirs, ours = verified(judge, exported, problem, junk=problem is MEAN)
    assert {name: verdict for name, (verdict, _) in theirs.items()} == {
        name: ours[name]["verdict"] for name in ours
    }
    assert {verdict for verdict, _ in theirs.values()} == {"AC", "WA"}
