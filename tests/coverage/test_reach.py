import pytest

from setterkit.coverage.proofs import find_proofs
from setterkit.coverage.reach import coverage_of
from setterkit.coverage.survey import Surveyor
from setterkit.execute.executor import LocalExecutor
from setterkit.jury.jury import open_jury


@pytest.fixture
def states(write, tmp_path):
    """Each bound's state, for a description and a set whose lines are parted by '/'."""

    def of(description, *tests, subtask=None):
        write("validators/p.yaml", f"title: P\n{description}\n")
        problem = open_jury(tmp_path, "p")
        surveyor = Surveyor(problem.spec, problem.guarantees)
        surveys = [surveyor.survey((test.replace("/", "\n") + "\n").encode()) for test in tests]
        assert all(one.validation.ok for one in surveys)
        proofs = find_proofs(surveyor, surveys, LocalExecutor(1))
        coverage = coverage_of(next(t for t in surveyor.targets if t.subtask == subtask), surveys, proofs)
        return {f"{bound.subject}={bound.limit}": bound.state for bound in coverage.bounds}

    return of


def test_one_short_of_a_bound_misses_it(states):
    assert states("input: [n]\nvalues: {n: 1..1000}", "1", "999") == {"n=1": "reached", "n=1000": "missed"}


def test_a_bound_moves_to_the_nearest_allowed_value(states):
    found = states(
        "input: [n k]\nvalues: {n: {range: 1..99, multiple_of: 10}, k: {range: 0..5, not: 0}}", "10 1", "90 5"
    )
    assert found == dict.fromkeys(["n=10", "n=90", "k=1", "k=5"], "reached")


def test_a_bound_that_no_valid_input_reaches_does_not_count(states):
    found = states("input: [a b]\nvalues: {a b: 1..50}\nrequire: [a < b]", "1 2", "49 50", "1 50")
    assert found == {
        "a=1": "reached",
        "a=50": "unproven",
        "b=1": "unproven",
        "b=50": "reached",
        "a=b-1": "reached",
    }


def test_a_set_far_from_the_real_bound_misses_it(states):
    description = "input: [p]\nvalues: {p: 1..1000}\nrequire: [prime(p)]"
    assert states(description, "2", "97")["p=1000"] == "missed"
    assert states(description, "2", "997") == {"p=1": "unproven", "p=1000": "unproven"}


def test_a_hook_can_make_a_bound_impossible(states, write):
    write("validators/p.py", "def odd(values):\n    return values.n % 2 == 1\n")
    assert states("input: [n]\nvalues: {n: 1..100}\ncheck: p.py:odd", "1", "99")["n=100"] == "unproven"


def test_a_moving_bound_needs_a_real_choice(states):
    description = "input: [n k]\nvalues: {n: 1..9, k: 1..n}"
    assert states(description, "1 1", "9 5")["k=n"] == "missed"
    assert states(description, "1 1", "9 5", "4 4")["k=n"] == "reached"


def test_a_sum_over_cases(states):
    description = "input: [T, {repeat: T, line: n}]\nvalues: {T: 1..9, n: 1..100}\nrequire: [sum(n) <= 200]"
    assert states(description, "1/100")["sum(n)=200"] == "missed"
    assert states(description, "2/100/99")["sum(n)=200"] == "near"
    assert states(description, "2/100/100")["sum(n)=200"] == "reached"


def test_decimals_lengths_digits_and_rounds(states):
    description = """
input: [x s big, {until: eof, repeat: 1..3, line: y}]
values:
  x: {range: -1.5..2.5, decimals: 0..2}
  s: {chars: ab, length: 1..4}
  big: {digits: 1..30}
  y: 7
"""
    found = states(description, "-1.50 a 5/7", "2.49 abab 12/7/7/7")
    assert [bound for bound, state in found.items() if state != "reached"] == ["x=2.5", "digits of big=30"]
    assert found["rounds until the end=3"] == found["length of s=4"] == found["x=-1.5"] == "reached"


def test_a_subtask_has_its_own_bounds(states):
    description = "input: [n]\nvalues: {n: 1..1000}\nsubtasks: {small: {points: 1, values: {n: ..10}}}"
    assert states(description, "1", "9", "1000", subtask="small") == {"n=1": "reached", "n=10": "missed"}


def test_the_extreme_of_an_empty_array_is_no_value(states):
    found = states("input: [n, 'a[n]']\nvalues: {n: 0..5, a: 1..9}\nrequire: ['max(a) - min(a) >= 0']", "0/")
    assert found["max(a)-min(a)=0"] == "missed"
