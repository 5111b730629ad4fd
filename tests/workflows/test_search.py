"""Small problems whose telling inputs the limits alone do not reach."""

import shutil

import pytest

from setterkit.base.errors import JuryError
from setterkit.execute.executor import LocalExecutor
from setterkit.jury.jury import open_jury
from setterkit.search import bench, rivals, session
from setterkit.workflows.gen.build import make_tests
from setterkit.workflows.search.mutants import judge_mutants

ONE_NUMBER = "input: [n]\nvalues: {n: 1..1e12}"
ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..1000, a: 1..1e9}"
READ_ARRAY = "n = int(input())\na = list(map(int, input().split()))\n"


@pytest.fixture(autouse=True)
def short_search(monkeypatch):
    monkeypatch.setattr(session, "WORK", 900_000)


@pytest.fixture
def problem(tmp_path, write):
    def make(description, solution, suffix="py"):
        write("validators/p.yaml", description)
        write(f"reference/p/solution.{suffix}", solution)
        return open_jury(tmp_path, "p")

    return make


def suite(problem, jobs=1, **options):
    return make_tests(problem, LocalExecutor(jobs), **{"count": 25, "seed": 1, "answers": False, **options})


def numbers(problem, **options):
    return [list(map(int, test.input.split())) for test in suite(problem, **options).tests]


def test_finds_a_number_that_only_the_arithmetic_knows(problem):
    p = problem(ONE_NUMBER, "n = int(input())\nprint('Yes' if 7 * n + 11 == 864197534 else 'No')\n")
    assert [123456789] not in numbers(p, effort=0)
    found = numbers(p)
    assert all([n] in found for n in (123456788, 123456789, 123456790))


def test_climbs_to_the_only_input_with_the_greatest_answer(problem, monkeypatch):
    monkeypatch.setattr(session, "WORK", 6_000_000)
    description = "input: [n, s]\nvalues: {n: 1..60, s: {chars: ab, length: n}}"
    p = problem(description, "input()\ns = input()\nprint(len(s) - 1 - s.rfind('b') if 'b' in s else 0)\n")
    assert b"60\nb" + b"a" * 59 + b"\n" in [test.input for test in suite(p, count=40).tests]


def test_keeps_short_inputs_that_take_every_branch(problem):
    counting = (
        "t = 0\nfor x in a:\n    if x % 3 == 0: t += 1\n    elif x % 3 == 1: t *= 2\n    else: t += 5\n"
    )
    tests = suite(problem(ARRAY, READ_ARRAY + counting + "print(t)\n"), count=40).tests
    busy = [list(map(int, test.input.split()[1:])) for test in tests if test.family == "search/busy"]
    assert len(busy) > 1 and all(len(a) < 80 and {x % 3 for x in a} == {0, 1, 2} for a in busy)


def test_finds_a_multiple_of_the_modulus(problem):
    p = problem(ONE_NUMBER, "print((int(input()) + 5) % 99824431)\n")
    assert any((n + 5) % 99824431 == 0 for [n] in numbers(p))


def test_finds_a_word_and_its_near_miss(problem):
    p = problem(
        "input: [s]\nvalues: {s: {chars: a-z, length: 1..9}}", "print(int(input()[::-1] == 'kitten'))\n"
    )
    words = [test.input.strip() for test in suite(p).tests]
    assert b"nettik" in words
    assert any(
        len(word) == 6 and sum(a != b for a, b in zip(word, b"nettik", strict=True)) == 1 for word in words
    )


def test_gives_a_rare_answer_its_share(problem):
    solution = READ_ARRAY + "print('Yes' if n > 3 and 2 * max(a) == sum(a) else 'No')\n"
    found = numbers(problem(ARRAY, solution))
    assert sum(n > 3 and 2 * max(a) == sum(a) for n, *a in found) >= 4


@pytest.mark.skipif(not shutil.which("gcc"), reason="needs a C compiler")
def test_answers_alone_lead_to_a_boundary(problem, monkeypatch):
    monkeypatch.setattr(session, "WORK", 4_000_000)
    source = "#include <stdio.h>\nint main(void) { long long n;"
    source += ' scanf("%lld", &n); puts(n < 31415926 ? "a" : "b"); }'
    found = numbers(problem(ONE_NUMBER, source, "c"))
    assert [31415925] in found and [31415926] in found


def test_keeps_a_test_for_a_known_wrong_solution(problem, write):
    write("reference/p/wrong/odd.py", READ_ARRAY + "print(sum(a) + (n == 5 and a[1] == a[3] != a[2]))\n")
    tests = suite(problem(ARRAY, READ_ARRAY + "print(sum(a))\n")).tests
    found = [list(map(int, test.input.split())) for test in tests]
    assert any(n == 5 and a[1] == a[3] != a[2] for n, *a in found)


def test_packs_independent_cases(problem):
    description = "input: [t, {repeat: t, line: a b}]\nvalues: {t: 1..40, a b: 1..1e9}"
    solution = "for k in range(int(input())):\n    a, b = map(int, input().split())\n"
    tests = suite(problem(description, solution + "    print(f'Case #{k + 1}:', a % b)\n")).tests
    assert sum(test.family == "search/cases" and test.input.startswith(b"40\n") for test in tests) >= 5


def test_does_not_take_related_rounds_for_cases(problem):
    description = "input: [t, {repeat: t, line: a}]\nvalues: {t: 1..40, a: 1..1e9}"
    solution = "top = 0\nfor _ in range(int(input())):\n    print(top := max(top, int(input())))\n"
    families = {test.family for test in suite(problem(description, solution)).tests}
    assert "search/cases" not in families and any(family.startswith("search/") for family in families)


def test_keeps_the_edges_and_subtasks_and_is_the_same_for_any_jobs(problem):
    subtasks = "\nsubtasks:\n  ones: {points: 10, values: {a: 1}}\n  full: {points: 90}"
    p = problem(ARRAY + subtasks, READ_ARRAY + "print(len({str(x) for x in a}))\n")
    tests = suite(p, answers=True).tests
    assert tests == suite(p, jobs=3, answers=True).tests != suite(p, seed=2).tests
    assert len({test.input for test in tests}) == 25
    assert all(test.why and int(test.answer) == len(set(test.input.split()[1:])) for test in tests)
    assert sum(test.input.startswith(b"1000\n") for test in tests) >= 3
    assert sum("ones" in test.subtasks for test in tests) >= 3


def test_reports_an_input_that_the_reference_fails_on(problem):
    p = problem(ONE_NUMBER, "n = int(input())\nprint(10**15 // (n - 271828))\n")
    with pytest.raises(JuryError, match="crashed on a valid input that the search found") as caught:
        suite(p, answers=True)
    assert caught.value.input == b"271828\n"


def test_mutants_are_killed_exposed_or_left(problem):
    p = problem(ONE_NUMBER, "n = int(input())\nprint(max(n, 0) if n < 5000 else 7)\n")
    report = judge_mutants(p, [("low", b"3\n"), ("high", b"90000\n")])
    results = {result.mutant.after: (result.killed_by, result.witness) for result in report.results}
    assert results["print(max(n, 0) if n < 5000 else 8)"] == ("high", None)
    assert results["print(max(n, 0) if n <= 5000 else 7)"] == (None, b"5000\n")
    assert results["print((n) if n < 5000 else 7)"] == (None, None)


def test_a_large_test_counts_against_a_mutant(problem):
    p = problem(
        "input: [n]\nvalues: {n: 1..1e5}", "n = int(input())\nprint(sum(1 for _ in range(min(n, 70000))))\n"
    )
    report = judge_mutants(p, [("small", b"3\n"), ("large", b"100000\n")])
    assert [result.killed_by for result in report.results if "70001" in result.mutant.after] == ["large"]


def test_a_mutant_with_another_right_output_is_not_killed(problem, write):
    write("checkers/p.yaml", "mode: unordered\nunordered: tokens\n")
    report = judge_mutants(problem(ARRAY, READ_ARRAY + "print(*sorted(a))\n"), [("1", b"3\n3 1 2\n")])
    assert [(r.killed_by, r.witness) for r in report.results if "*list(a)" in r.mutant.after] == [
        (None, None)
    ]


def test_searches_past_a_large_table(problem):
    table = "f = [1] * (2 * 10**5 + 5)\nfor i in range(1, 200005): f[i] = f[i - 1] * i % 998244353\n"
    solution = READ_ARRAY + table + "print(f[n] if n > 2 and a[0] * 3 == a[-1] + 41 else -1)\n"
    assert any(n > 2 and a[0] * 3 == a[-1] + 41 for n, *a in numbers(problem(ARRAY, solution)))


def test_goes_on_when_the_rivals_have_used_up_their_share(problem, monkeypatch):
    monkeypatch.setattr(bench, "_RIVALS_HEAD_START", -(10**9))
    p = problem(ONE_NUMBER, "print(input())\n")
    monkeypatch.setattr(rivals.Rivals, "affordable", lambda *_: [])
    assert len({test.input for test in suite(p).tests}) == 25
