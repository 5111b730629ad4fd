import inspect
import json

import pytest

from setterkit.workflows.search import strengthen

DESCRIPTION = """
limits: {time: 0.2s}
input: [n k, "a[n]"]
values: {n: 1..20000, k: 1..1e9, a: 1..1e9}
subtasks:
  low: {points: 20, values: {a: ..50}}
  short: {points: 20, values: {n: ..8}}
  full: {points: 60}
"""
READ = "n, k = map(int, input().split())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(sum(a) % k)\n"
# Quadratic only where k is neither small nor large, and the values are mixed but nearly all small.
SLOW = (
    READ
    + """if 1000 < k < 10**8 and 0 < 8 * sum(x > 20 for x in a) < n:
    for i in range(n):
        for j in range(i):
            pass
print(sum(a) % k)
"""
)


@pytest.fixture
def problem(write, monkeypatch):
    monkeypatch.setattr(strengthen, "WORK", 300_000)
    monkeypatch.setattr(strengthen, "_AIMING_WORK", 15_000_000)
    write("validators/p.yaml", DESCRIPTION)
    write("reference/p/solution.py", RIGHT)


def test_a_solution_is_made_to_fail_each_subtask_that_it_should(problem, write, tk):
    write("reference/p/wrong/slow.py", "# expect: low TLE, short AC, full TLE\n" + SLOW)
    assert tk("gen", "p", "--count", 20, "--effort", 0).code == 0
    assert tk("run", "p", "reference/p/wrong", "--json").json["solutions"][0]["score"] == 100
    made = tk("gen", "p", "--count", 20, "--json", "-j", 2).json
    assert made["notes"] == []
    assert tk("run", "p", "reference/p/wrong", "--json").json["solutions"][0]["score"] == 20
    assert tk("gen", "p", "--count", 20, "--json", "-j", 1).json["tests"] == made["tests"]


def test_an_expectation_that_no_input_meets_is_named(problem, write, tk, monkeypatch):
    monkeypatch.setattr(strengthen, "_AIMING_WORK", 1_000_000)
    source = "# expect: low WA, short WA\n" + READ + "print(sum(a[:8]) % k)\n"
    write("reference/p/wrong/eight.py", source)
    [note] = tk("gen", "p", "--count", 20, "--json").json["notes"]
    assert "eight.py should fail, but passes every test of the subtask short;" in note


def test_bred_recipes_reach_the_limits_of_each_subtask(problem, tk, monkeypatch, tmp_path):
    monkeypatch.setattr(strengthen, "_EASY_WORK", 0)
    monkeypatch.setattr(strengthen, "_RECIPE_WORK", 900_000)
    assert tk("gen", "p", "--count", 30).code == 0
    tests = json.loads((tmp_path / "testsets/p/manifest.json").read_text())["tests"]
    bred = [test["why"] for test in tests if test["family"] == "search/recipe"]
    for start, size in (("it", 20000), ("for the subtask low", 20000), ("for the subtask short", 8)):
        assert any(why.startswith(start) and f"n = {size} (greatest)" in why for why in bred)
    assert len(tests) == 30 and any(test["family"] == "search/answer" for test in tests)


def test_the_audit_fails_a_set_that_spares_a_right_solution(problem, write, tk, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.search.mutants._witnesses", lambda *_: {})
    monkeypatch.setattr("setterkit.workflows.audit.effort._WORK", 300_000)
    write(
        "validators/p.yaml",
        'input: [n k, "a[n]"]\nvalues: {n: 1..3000, k: 1..9, a: 1..9}\nlimits: {time: 1s}',
    )
    write("reference/p/other.py", RIGHT + "for _ in range(n * 300 * (k > 7)): pass\n")
    write("seeds/p/plain.in", "3000 2\n" + "5 " * 2999 + "5\n")

    def found(count, *options):
        tk("gen", "p", "--count", count, "--effort", 0)
        findings = tk("audit", "p", "--json", *options).json["findings"]
        return [each["message"] for each in findings if each["code"] == "harder-input"]

    [message] = found(1, "--keep")
    assert message.startswith("reference/p/other.py takes ")
    assert found(2) == []


def test_stress_breeds_an_input_that_is_too_slow(problem, write, tk, monkeypatch):
    monkeypatch.setattr("setterkit.workflows.stress.hunt._SHARES", (0, 0, 1))
    write("slow.py", SLOW)
    done = tk("stress", "p", "slow.py", "--seconds", 200, "--shrink-seconds", 0.01, "--json", "--no-sandbox")
    assert (done.code, done.json["verdict"]) == (1, "TLE")


def test_nothing_is_bred_against_a_solution_that_a_seed_rejects(problem, write, tk, monkeypatch):
    monkeypatch.setattr(strengthen, "run_errand", lambda *_: pytest.fail("it bred"))
    write("seeds/p/long.in", "15001 7\n" + "5 " * 15000 + "5\n")
    write("reference/p/wrong/odd.py", READ + "print(sum(a) % k + (n == 100 * 150 + 1))\n")
    assert tk("gen", "p", "--count", 20, "--json").json["notes"] == []


def nesting_fault(values):
    """Where the values stop being pairs that nest, and which condition they break."""
    stack, seen = [], set()
    for at, value in enumerate(values):
        if stack and stack[-1] == value:
            stack.pop()
        elif value in seen:
            return at, "again"
        else:
            stack.append(value), seen.add(value)
    return (len(values), "open") if stack else None


def test_a_rare_answer_gets_large_inputs_and_near_misses(problem, write, tk, monkeypatch, tmp_path):
    monkeypatch.setattr(strengthen, "_EASY_WORK", 0)
    monkeypatch.setattr(strengthen, "_RECIPE_WORK", 2_000_000)
    write("validators/p.yaml", 'input: [n, "a[2*n]"]\nvalues: {n: 1..5000, a: 1..1e9}')
    main = "input()\nprint('No' if nesting_fault(input().split()) else 'Yes')\n"
    write("reference/p/solution.py", inspect.getsource(nesting_fault) + main)
    write("gen/p.yaml", "without: [all]")
    assert tk("gen", "p", "--count", 30).code == 0
    tests = [path.read_text().split()[1:] for path in (tmp_path / "testsets/p").glob("*.in")]
    faults = [nesting_fault(values) for values in tests if len(values) == 10000 and len(set(values)) > 4000]
    assert faults.count(None) >= 3
    assert {fault[1] for fault in faults if fault and fault[0] > 9000} == {"again", "open"}
