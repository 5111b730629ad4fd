import random
import zipfile

import pytest

from setterkit.store.workspace import shipped_root

SIGN = "n = int(input())\nprint('big' if n >= 40 else n)\n"
GOOD = [1, 2, 16, 25, 39, 40, 41, 99, 100]


def sign(n):
    return "big" if n >= 40 else n


@pytest.fixture
def problem(write):
    write("validators/p.yaml", "title: P\ninput: [n]\nvalues: {n: 1..100}\n")
    write("reference/p/solution.py", SIGN)

    def put(numbers, answer=sign):
        for k, n in enumerate(numbers, 1):
            write(f"up/{k}.in", f"{n}\n")
            if answer:
                write(f"up/{k}.out", f"{answer(n)}\n")

    return put


@pytest.fixture
def audit(tk):
    def call(*more, effort=0):
        result = tk("audit", "p", "--tests", "up", "--json", "--effort", effort, *more)
        report = result.json
        assert report["ok"] == (result.code == 0)
        report["weak"] = {f["code"] for f in report["findings"] if f["weak"]}
        report["notes"] = {f["code"] for f in report["findings"] if not f["weak"]}
        return report

    return call


def test_a_good_set_passes(problem, audit, tk):
    problem(GOOD)
    report = audit(effort=1)
    assert report["findings"] == []
    assert report["mutants"]["killed"] > 0
    assert tk("audit", "p", "--tests", "up", "--effort", 0).out.endswith("PASS: the tests pass the audit\n")


def test_a_weak_set_is_told_what_to_do(problem, tk):
    problem([1, 2, 16, 25, 99])
    result = tk("audit", "p", "--tests", "up", "--effort", 0)
    assert result.code == 1
    assert "weak: No test reaches n = 100 (the most is 99)\n    next: Add such tests: `tk gen p" in result.out


def test_an_archive_without_answers(problem, tk, tmp_path):
    with zipfile.ZipFile(tmp_path / "up.zip", "w") as archive:
        for n in GOOD:
            archive.writestr(f"task/{n}.in", f"{n}\n")
    result = tk("audit", "p", "--tests", "up.zip", "--effort", 0, "--json", "--html", "a.html")
    assert result.code == 0
    assert [f["code"] for f in result.json["findings"]] == ["no-answer"]
    assert "\nbig</pre>" in (tmp_path / "a.html").read_text("utf-8")


def test_duplicates_and_equal_answers(problem, audit):
    problem([1, *range(91, 101), 100])
    report = audit()
    assert report["duplicates"] == [["11", "12"]]
    assert "same-answers" in report["weak"]
    assert report["answers"]["commonest"] == "big"


def test_wrong_solutions(problem, audit, write):
    problem(GOOD)
    write("reference/p/wrong/one.py", SIGN.replace(">=", ">"))
    write("reference/p/wrong/none.py", SIGN.replace("n >= 40", "n >= 40 and n != 77"))
    report = audit()
    rejected = {s["path"].split("/")[-1]: s.get("rejected_by") for s in report["solutions"]}
    assert rejected == {"solution.py": None, "none.py": [], "one.py": ["6"]}
    assert (report["weak"], report["notes"]) == ({"wrong-passes"}, {"single-test"})


def test_a_test_with_a_wrong_answer_catches_nobody(problem, audit, write):
    problem(GOOD)
    write("up/2.out", "3\n")
    write("reference/p/wrong/same.py", SIGN)
    assert audit()["weak"] == {"disagreement", "wrong-passes"}


def test_right_solutions_must_agree(problem, audit, write):
    problem(GOOD)
    write("reference/p/other.py", SIGN.replace(">=", ">"))
    [finding] = audit()["findings"]
    assert finding["message"].startswith("reference/p/other.py disagrees with the answers on 6. WA on 6")


def test_a_right_solution_must_be_in_time_unless_it_says_otherwise(problem, audit, write):
    write("validators/p.yaml", "title: P\nlimits: {time: 0.4s}\ninput: [n]\nvalues: {n: 1..100}\n")
    problem([1, 100])
    slow = SIGN + "while n == 100: pass\n"
    write("reference/p/brute.py", slow)
    assert audit()["weak"] == {"too-slow"}
    write("reference/p/brute.py", "# expect: AC or TLE\n" + slow)
    assert audit()["ok"]


def test_an_invalid_test_is_named_and_reaches_nothing(problem, audit):
    problem([*GOOD[:-1], 101])
    report = audit()
    assert report["weak"] == {"invalid-test", "bound"}
    assert "up/9.in:1:1" in report["findings"][0]["message"]


def test_each_subtask_is_audited(problem, audit, write):
    subtasks = "subtasks: {low: {points: 1, values: {n: ..20}}, odd: {points: 1, values: {n: 50..60}}}"
    write("validators/p.yaml", f"title: P\ninput: [n]\nvalues: {{n: 1..100}}\n{subtasks}\n")
    problem(GOOD)
    assert [f["message"] for f in audit()["findings"]] == [
        "No test of subtask low reaches n = 20 (the most is 16)",
        "Subtask odd has no test",
    ]


def test_keep_saves_what_exposes_a_survivor(problem, audit, tk, tmp_path):
    problem([n for n in GOOD if n != 40])
    report = audit(effort=1)
    assert report["weak"] == {"mutant-survives"}
    assert not (tmp_path / "seeds").exists()
    change = {
        "line": 2,
        "before": SIGN.splitlines()[1],
        "after": "print('big' if n > 40 else n)",
        "input": "40\n",
    }
    assert change in report["mutants"]["survivors"]
    audit("--keep", "--html", "a.html", effort=1)
    assert "if n <b>&gt;</b> 40 else" in (tmp_path / "a.html").read_text("utf-8")
    assert [path.read_text() for path in (tmp_path / "seeds/p").glob("*.in")] == ["40\n"]
    assert tk("gen", "p", "--count", 20, "--effort", 0).code == 0
    assert change not in tk("audit", "p", "--json").json["mutants"]["survivors"]


def test_a_survivor_that_nothing_tells_apart_does_not_count(problem, audit, write):
    write("reference/p/solution.py", SIGN.replace("n >= 40", "40 <= n < 5000"))
    problem(GOOD)
    report = audit(effort=1)
    assert report["ok"]
    assert {one["input"] for one in report["mutants"]["survivors"]} == {None}


CHECKERS = {
    "a, b = output.ints(2, 0, 100); output.end(); return a + b == values.n": set(),
    "output.ints(2, -10**9, 10**9); output.end()": {"altered"},
    "return output.at_end() or sum(output.ints(2, 0, 100)) == values.n": {"empty"},
    "a = output.int(0, 0); return output.at_end() or output.int(0, 100) == values.n": {"cut-off"},
    "s = sum(output.ints(2))\n    while not output.at_end(): output.word()\n    return s == values.n": {
        "padded"
    },
}


@pytest.mark.parametrize(("body", "lenient"), CHECKERS.items())
def test_a_custom_checker_is_probed(problem, audit, write, body, lenient):
    write("reference/p/solution.py", "print(0, input())\n")
    write("checkers/p.yaml", "mode: custom\n")
    write("checkers/p.py", f"def check(values, output, answer):\n    {body}\n")
    problem([1, 2, 16, 99, 100], lambda n: f"0 {n}")
    report = audit()
    assert {probe["kind"] for probe in report["checker"]} == {"empty", "cut-off", "padded", "altered"}
    assert {probe["kind"] for probe in report["checker"] if probe["lenient"]} == lenient
    assert report["weak"] == ({"checker-accepts"} if lenient else set())


def test_a_checker_that_crashes_on_a_spoiled_answer(problem, audit, write):
    write("checkers/p.yaml", "mode: custom\n")
    write(
        "checkers/p.py",
        "def check(values, output, answer):\n    return {answer.word(): True}[output.word()]\n",
    )
    problem(GOOD)
    assert audit()["weak"] == {"checker-fails"}


def test_wrong_calls(problem, tk, tmp_path):
    assert "run 'tk gen p'" in tk("audit", "p").err
    (tmp_path / "empty").mkdir()
    assert tk("audit", "p", "--tests", "empty").code == 2
    assert "--html needs a file's name" in tk("audit", "p", "--html", "empty").err


@pytest.mark.parametrize("name", ["clouds", "world-tour", "minesweeper"])
def test_a_shipped_problem_passes_at_50_tests(tk, name):
    assert tk("gen", name, "--count", 50).code == 0
    result = tk("audit", name)
    assert result.code == 0, result.out


def test_samples_alone_are_weak(tk):
    result = tk("audit", "minesweeper", "--tests", shipped_root() / "seeds/minesweeper", "--json")
    assert result.code == 1
    assert {"bound", "wrong-passes"} <= {finding["code"] for finding in result.json["findings"]}


def test_uniformly_random_tests_are_weak(tk, write):
    write("validators/p.yaml", "title: P\ninput: [n, 'a[n]']\nvalues: {n: 1..500, a: 1..1e9}\n")
    rng = random.Random(1)
    for k in range(50):
        values = [rng.randint(1, 10**9) for _ in range(rng.randint(1, 500))]
        write(f"up/{k}.in", f"{len(values)}\n{' '.join(map(str, values))}\n")
    result = tk("audit", "p", "--tests", "up", "--json")
    assert result.code == 1
    assert {f["code"] for f in result.json["findings"] if f["weak"]} == {
        "bound",
        "few-families",
        "worst-case",
    }


@pytest.mark.parametrize(
    ("low", "numbers", "found"),
    [("..50", [41, 50], "weak"), ("40..50", [41, 50], "notes"), ("..50", [2, 50], None)],
)
def test_a_subtask_that_one_answer_earns(problem, audit, write, low, numbers, found):
    parts = f"subtasks:\n  low: {{points: 40, values: {{n: {low}}}}}\n"
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..100}\n" + parts)
    problem(numbers)
    report = audit()
    assert [kind for kind in ("weak", "notes") if "same-answers" in report[kind]] == [found] * bool(found)


def test_a_bound_that_two_kinds_of_line_miss_is_named_once(tk, write):
    write("validators/two.yaml", "input: [{repeat: 2, one_of: {add: x, del: x}}]\nvalues: {x: 1..9}\n")
    write("reference/two/solution.py", "print(input())\n")
    write("few/1.in", "add 1\ndel 1\n")
    said = tk("audit", "two", "--tests", "few", "--effort", 0).out
    assert said.count("not reached: x = 9") == 1 and "No test reaches x = 9 (the most is 1)\n" in said
