from fractions import Fraction

from setterkit.jury.scoring import Outcome, score_tests, still_matters
from setterkit.loader.problem import parse_spec

PLAIN = b"input: [n]\nvalues: {n: 1..100}\n"
SPEC = parse_spec(
    PLAIN + b"sample_points: 2\nsubtasks:\n  small: {points: 30, values: {n: ..9}}\n  full: {points: 66}\n"
)


def outcomes(*scores):
    tests = [("s1", True, ("small", "full")), ("s2", True, ("full",)), ("3", False, ("small", "full"))]
    tests.append(("4", False, ("full",)))
    return [
        Outcome(name, subtasks, score, sample)
        for (name, sample, subtasks), score in zip(tests, scores, strict=True)
    ]


def test_a_block_needs_all_of_its_tests():
    assert (
        score_tests(SPEC, outcomes(1, 1, 1, 1)).total
        == score_tests(SPEC, outcomes(0, 0, 0, 0)).maximum
        == 100
    )
    assert score_tests(SPEC, outcomes(1, 1, 1, 0)).total == 34
    assert score_tests(SPEC, outcomes(0, 1, 1, 1)).total == 2


def test_the_least_partial_score_counts():
    score = score_tests(SPEC, outcomes(1, 1, Fraction(1, 2), Fraction(1, 3)))
    assert [(block.name, block.score, block.failed) for block in score.blocks[2:]] == [
        ("small", 15, "3"),
        ("full", 22, "3"),
    ]


def test_a_test_that_was_not_run_and_an_empty_subtask_earn_nothing():
    assert score_tests(SPEC, outcomes(1, None, 1, 0)).blocks[-1].failed == "4"
    assert score_tests(SPEC, outcomes(1, 1, 1, None)).total == 34
    assert score_tests(SPEC, [Outcome("4", ("full",), 1)]).total == 66


def test_a_problem_with_no_subtasks_is_one_block():
    spec = parse_spec(PLAIN)
    assert [score_tests(spec, outcomes(1, 1, 1, last)).total for last in (1, Fraction(1, 4), 0)] == [
        100,
        25,
        0,
    ]


def test_which_tests_still_matter():
    first, second, small, large = outcomes(0, 0, None, None)
    assert still_matters(SPEC, small, [second])
    assert not still_matters(SPEC, large, [second])
    assert not still_matters(SPEC, small, [first])
    assert still_matters(SPEC, second, [first])
    assert still_matters(SPEC, large, outcomes(1, Fraction(1, 2), None, None))
