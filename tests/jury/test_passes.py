"""Several passes and a formula for each subtask, under each way to write the judge."""

import pytest

from setterkit.execute.pool import sandbox_fault

PLUS_ONE = "print(int(input()) + 1, flush=True)\n"
JUDGES = {
    "interactor: j.py": """def interact(values, solution):
    solution.send(solution.kept or values.n)
    said = solution.int()
    if solution.pass_number == 1:
        solution.next_pass(keep=10 * said)
    return said == 10 * values.n + 11
""",
    "interactor: {program: j.py, protocol: testlib}": """import sys
n, *first = map(int, open(sys.argv[1]).read().split())
print(n, flush=True)
said = int(input())
print(10 * said, n, file=open(sys.argv[2], "w"))
sys.exit(bool(first) and said != 10 * first[0] + 11)
""",
    "program: j.py\nprotocol: kattis": """import sys, pathlib
n, said, folder = int(open(sys.argv[1]).read()), int(input()), pathlib.Path(sys.argv[3])
if (folder / "first").exists():
    sys.exit(42 if said == n + 1 == 10 * int((folder / "first").read_text()) + 11 else 43)
(folder / "first").write_text(str(n))
(folder / "nextpass.in").write_text(f"{10 * said}\\n")
sys.exit(42)
""",
}


@pytest.fixture
def problem(write):
    def make(rules, judge, more=""):
        write("validators/p.yaml", f"input: [n]\nvalues: {{n: 1..9}}\n{more}")
        write("checkers/p.yaml", rules)
        write("checkers/j.py", judge)
        write("reference/p/solution.py", PLUS_ONE)
        write("t/1.in", "3\n")

    return make


def judged(tk, *paths, name="p", tests=("--tests", "t")):
    return tk("run", name, *paths, *tests, "--json", "-j", 1).json["solutions"]


@pytest.mark.parametrize("rules", JUDGES)
def test_the_second_pass_runs_on_what_the_judge_made(tk, write, problem, rules):
    problem(f"{rules}\npasses: 2", JUDGES[rules])
    write("reference/p/wrong/late.py", "print(4, flush=True)")
    write("reference/p/wrong/crash.py", "n = int(input())\nassert n < 10\nprint(n + 1, flush=True)")
    results = judged(tk)
    assert [(one["verdict"], one["message"].count("pass 2: ")) for one in results] == [
        ("AC", 0),
        ("RE", 1),
        ("WA", 1),
    ]
    if "testlib" not in rules:  # one way through a package is enough, at a second for each
        return
    assert tk("export", "p", "--format", "kattis-2025", "--tests", "t", "--out", "x").code == 0
    assert tk("import", "x", "--name", "q").code == 0
    assert sorted(one["verdict"] for one in judged(tk, name="q", tests=())) == ["AC", "RE", "WA"]


@pytest.mark.skipif(bool(sandbox_fault()), reason="needs the sandbox")
def test_a_solution_leaves_no_mark_for_its_next_pass(tk, write, problem):
    problem(
        "program: j.py\npasses: 2",
        "def check(values, output, answer):\n"
        "    said = output.int()\n"
        "    output.pass_number == 2 or output.next_pass('0\\n')\n"
        "    return said == 1\n",
    )
    marks = "import os\nprint(1 if not os.listdir() and os.getpid() < 3 else 2)\nopen('note', 'w')\n"
    assert judged(tk, write("a.py", marks))[0]["verdict"] == "AC"


def test_one_pass_too_many_is_the_jurys_failure(tk, problem):
    problem("program: j.py\npasses: 2", "def check(v, output, a):\n    output.next_pass(output.line())\n")
    done = tk("run", "p", "--tests", "t")
    assert done.code == 3 and "a pass 3 is asked for" in done.err


SUBTASKS = "subtasks: {a: {points: 10}, b: {points: 20}, c: {points: 70, values: {n: ..2}}}"


@pytest.mark.parametrize(
    ("rules", "judge"),
    [
        (
            "program: j.py\nprotocol: testlib",
            "import sys\nhalf = int(open(sys.argv[2]).read()) != 4 and sys.argv[4:] == ['--group', 'b']\n"
            "print('points 0.5' * half, file=sys.stderr)\nsys.exit(7 * half)",
        ),
        (
            "interactor: j.py",
            "def interact(values, s):\n    s.send(3)\n"
            "    return 1 if s.int() == 4 or s.subtask == 'a' else 0.5",
        ),
    ],
)
def test_the_judge_is_told_each_subtask(tk, write, problem, rules, judge):
    problem(f"{rules}\nper_subtask: true", judge, SUBTASKS)
    blocks = judged(tk, write("a.py", "print(5)"))[0]["subtasks"]
    assert [(block["verdict"], block["score"]) for block in blocks] == [("AC", 10), ("WA", 10), (None, 0)]


@pytest.mark.parametrize(
    ("rules", "more", "said"),
    [
        ("program: j.py\npasses: 0", "", "'passes' cannot be"),
        ("passes: 2", "", "needs a checker or an interactor"),
        ("program: j.py\nprotocol: testlib\npasses: 2", "", "cannot make the next pass's input"),
        ("program: j.py\nper_subtask: true", "", "has no subtasks"),
        ("interactor: j.py", "submit: outputs", "needs a program"),
    ],
)
def test_mistakes_name_their_line(tk, problem, rules, more, said):
    problem(rules, "", more)
    done = tk("run", "p", "--tests", "t")
    assert done.code == 2 and said in done.err and "checkers/p.yaml:" in done.err


@pytest.mark.parametrize(
    ("outputs", "said"),
    [
        ([41], "AC pass 2, after the reference's: "),
        ([4], "WA pass 2, after the reference's: "),
        ([4, 41], "AC pass 2: "),
        ([5, 51], "WA pass 2: "),
        ([4, 41, 41], "WA pass 2: the checker asks for no other pass"),
    ],
)
def test_check_takes_the_last_pass_and_any_before_it(tk, write, problem, outputs, said):
    problem(f"{(rules := list(JUDGES)[-1])}\npasses: 2", JUDGES[rules])
    *earlier, last = (write(f"o/{at}.out", f"{value}\n") for at, value in enumerate(outputs))
    done = tk("check", "p", "t/1.in", last, *(word for path in earlier for word in ("--earlier", path)))
    assert (done.code, done.out[: len(said)]) == (said.startswith("WA"), said)


def test_a_pass_that_is_not_the_last_earns_nothing(tk, write, problem):
    judge = "def check(v, output, a):\n    output.int() > 5 or output.next_pass('8\\n')\n"
    problem("program: j.py\npasses: 3", judge)
    assert tk("solve", "p", "t/1.in").out == "9\n"
    low = write("o/1.out", "1\n")
    assert "WA pass 2: the checker asks for another" in tk("check", "p", "t/1.in", low, "--earlier", low).out
    assert tk("check", "p", "t", "o", "--json").json["score"] == 0
    assert tk("check", "p", "t", "o", "--earlier", low).code == 2
    assert tk("check", "p", "--protocol", "testlib", "t/1.in", low, low).code == 3


def test_the_search_finds_what_only_a_later_pass_shows(tk, write, problem):
    judge = (
        "def check(v, out, a):\n    if out.pass_number == 1:\n        out.next_pass(f'{out.int()} 0\\n')\n"
        "    return out.int() == v.n + 2\n"
    )
    problem("program: j.py\npasses: 2", judge)
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..1e6}")
    write("reference/p/solution.py", "n = int(input().split()[0])\nprint(73520 if n == 73519 else n + 1)")
    write(
        "reference/p/wrong/late.py",
        "n, *last = map(int, input().split())\nprint(n + (not last or n != 73519))",
    )
    done = tk("gen", "p", "--count", 6, "-j", 1)
    assert done.code == 0, done.err
    assert [one["verdict"] for one in judged(tk, tests=())] == ["AC", "WA"]
