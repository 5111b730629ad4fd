"""Marks per test, rounding, verdicts by subtask, graders, and a validator's program."""

import shutil
import subprocess
import sys

import pytest

from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.jury.jury import open_jury
from setterkit.workflows.gen.narrowing import narrowed

ECHO = "print(input())\n"
UP_TO_5 = "print(min(5, int(input())))\n"
SUBTASKS = "subtasks:\n  small: {points: 30, values: {n: ..5}}\n  full: {points: 70}\n"


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


@pytest.fixture
def problem(write):
    def make(more="", reference=ECHO):
        write("validators/p.yaml", f"input: [n]\nvalues: {{n: 1..100}}\n{more}")
        write("reference/p/solution.py", reference)
        for name, n in enumerate((9, 2, 7), 1):
            write(f"t/{name}.in", f"{n}\n")
            write(f"t/{name}.out", f"{n}\n")

    return make


def judged(tk, *paths):
    return tk("run", "p", *paths, "--tests", "t", "--json", "-j", "1").json["solutions"]


@pytest.mark.parametrize(
    ("more", "score"),
    [
        ("", 0),
        ("scoring: sum", 100 / 3),
        ("scoring: sum\nround: 1", 33.3),
        (f"scoring: sum\nround: 0\n{SUBTASKS}", 30 + 23),
        ("subtasks:\n  a: {points: 2, scoring: sum, round: 0}\n  b: {points: 9}", 1),
        ("scoring: sum\nsubtasks:\n  a: {points: 1.5, round: 1}\n  b: {points: 9, scoring: min}", 0.5),
    ],
)
def test_run_and_check_give_each_test_its_share(tk, write, problem, more, score):
    problem(more)
    assert judged(tk, write("a.py", UP_TO_5))[0]["score"] == score
    write("mine/2.out", "2\n")
    assert tk("check", "p", "t", "mine", "--json").json["score"] == score


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("round: -1", "'round' cannot be"),
        ("scoring: max", "'scoring' cannot be"),
        ("round: 0\nsubtasks: {a: {points: 2.5}}", "cannot give 2.5 points"),
        ("check: {program: ../v.cpp}", "not a source file"),
        ("check: [{protocol: kattis}]", "needs 'program'"),
        ("check: v.cpp", "there is no validators/v.cpp"),
    ],
)
def test_mistakes_name_their_line(tk, problem, more, said):
    problem(more)
    done = tk("validate", "p", "t")
    assert done.code == 2 and said in done.err and "validators/p.yaml:" in done.err


@pytest.mark.parametrize(
    ("file", "expect", "surprise"),
    [
        ("wrong/a.py", "small AC, full WA or TLE", None),
        ("wrong/a.py", "small: AC; score 30", None),
        ("wrong/a.py", "small AC, full TLE", "gets WA in full"),
        ("wrong/a.py", "small WA", "gets AC in small"),
        ("a.py", "small AC, full WA", None),
        ("a.py", "small AC", "gets WA on test 1"),
    ],
)
def test_a_verdict_for_each_subtask(tk, write, problem, file, expect, surprise):
    problem(SUBTASKS)
    write(f"reference/p/{file}", f"# expect: {expect}\n{UP_TO_5}")
    result = judged(tk)[1]
    assert [block["verdict"] for block in result["subtasks"]] == ["AC", "WA"]
    assert result["surprise"].endswith(surprise) if surprise else result["surprise"] is None


def test_an_expectation_names_a_subtask_of_the_problem(tk, write, problem):
    problem(SUBTASKS)
    write("reference/p/wrong/a.py", f"# expect: smal AC\n{UP_TO_5}")
    done = tk("run", "p", "--tests", "t")
    assert done.code == 2 and "there is no subtask 'smal'" in done.err


GRADERS = {
    "py": ({"grader.py": "import task\nprint(task.f(int(input())))\n"}, "def f(n): return %s\n"),
    "cpp": (
        {
            "grader.cpp": '#include <cstdio>\n#include "p.h"\n'
            'int main() { int n; scanf("%d", &n); printf("%d\\n", f(n)); }',
            "p.h": "int f(int);",
        },
        '#include "p.h"\nint f(int n) { return %s; }',
    ),
    "java": (
        {
            "Main.java": "public class Main { public static void main(String[] a) {"
            " System.out.println(P.f(new java.util.Scanner(System.in).nextInt())); } }"
        },
        "class P { static int f(int n) { return %s; } public static void main(String[] a) {} }",
    ),
}


@pytest.mark.parametrize(
    "suffix", ["py", pytest.param("cpp", marks=needs("g++")), pytest.param("java", marks=needs("javac"))]
)
def test_a_grader_is_built_with_each_solution_in_its_language(tk, write, problem, tmp_path, suffix):
    problem()
    (tmp_path / "reference/p/solution.py").unlink()
    files, solution = GRADERS[suffix]
    for name, source in files.items():
        write(f"reference/p/grader/{name}", source)
    write(f"reference/p/solution.{suffix}", solution % "n")
    assert tk("solve", "p", "t/1.in").out == "9\n"
    results = judged(tk, write(f"a.{suffix}", solution % "9"), write("alone.c", "int main() {}"))
    assert [(one["verdict"], one["failed_test"]) for one in results] == [("WA", "2"), ("CE", None)]
    assert "a grader only for" in results[1]["message"]


VALIDATOR = """import sys
n = int(sys.stdin.buffer.read().decode().removesuffix("\\n").replace("\\r", "x"))
if n % 10 == 3 or (sys.argv[1:] == ["--group", "small"] and n > 5):
    sys.exit("FAIL n is bad (stdin, line 1)")
"""


def test_a_validator_sorts_tests_into_its_groups_here_and_in_an_export(tk, write, problem, tmp_path):
    problem("check: {program: v.py}\nsubtasks: {small: {points: 30}, full: {points: 70}}")
    write("validators/v.py", VALIDATOR)
    assert [b["tests"] for b in judged(tk)[0]["subtasks"]] == [["2"], ["1", "2", "3"]]
    assert "v.py rejects this input: n is bad" in tk("validate", "p", write("bad.in", "13\n")).out
    assert tk("validate", "p", write("odd/1.in", "4 \r\n"), "--fix", "--out", "fixed").code == 0
    assert tk("export", "p", "--format", "zip", "--tests", "t", "--out", "x").code == 0

    def exported(text, *args):
        command = [sys.executable, "-I", "-S", tmp_path / "x/problem/validator.py", *args]
        return subprocess.run(command, input=text, capture_output=True).returncode

    assert [exported(b"13\n"), exported(b"7\n"), exported(b"7\n", "small")] == [1, 0, 1]


def test_a_validator_of_the_other_protocol_is_a_failure_and_no_verdict(tk, write, problem):
    problem("check: {program: v.py}")
    write("validators/v.py", "raise SystemExit(42)")
    done = tk("validate", "p", "t")
    assert done.code == 3 and "protocol: kattis" in done.err
    problem("check: {program: v.py, protocol: kattis}")
    assert tk("validate", "p", "t").code == 0


@needs("gcc")
def test_limits_that_only_a_validator_holds_are_reached(write, tmp_path):
    groups = "subtasks: {few: {points: 1}, low: {points: 1}, odd: {points: 1}}"
    write(
        "validators/p.yaml", f"input: [n, 'a[n]']\nvalues: {{n: 1..500, a: -1e4..1e4}}\ncheck: v.c\n{groups}"
    )
    write(
        "validators/v.c",
        '#include <stdio.h>\nint main(int c, char **v) { int n, a, g = c > 2 ? *v[2] : 0; scanf("%d", &n);\n'
        "while (scanf(\"%d\", &a) == 1) if (g == 'l' && (a < -64 || a > 250)) return 1;\n"
        "return g == 'f' ? n > 120 : g == 'o' && n % 2 == 0; }",
    )
    jury = open_jury(tmp_path, "p")
    found = [blueprint_of(narrowed(jury, subtask.input)).ranges for subtask in jury.spec.subtasks]
    wide = -(10**4), 10**4
    assert [(own[0], own[1]) for own in found] == [((1, 120), wide), ((1, 500), (-64, 250)), ((1, 500), wide)]
