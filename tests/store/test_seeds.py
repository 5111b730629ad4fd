from concurrent.futures import ThreadPoolExecutor

import pytest

from setterkit.base.errors import SpecError
from setterkit.store.seeds import add_seed, seed_tests, statement
from setterkit.store.workspace import open_problem


@pytest.fixture
def problem(write, tmp_path):
    write("validators/one.yaml", "input: [n]\nvalues: {n: 1..100}\n")
    return open_problem(tmp_path, "one")


def test_samples_come_first_in_natural_order(problem, write):
    for name in ("counterexample-1.in", "sample-10.in", "sample-2.in", "sample-2.out", "statement.md"):
        write(f"seeds/one/{name}", "1\n")
    assert [(test.name, test.family, test.answer_shown) for test in seed_tests(problem)] == [
        ("sample-2", "sample", "seeds/one/sample-2.out"),
        ("sample-10", "sample", None),
        ("counterexample-1", "seed", None),
    ]
    assert statement(problem) == "1\n"


def test_an_answer_with_no_input_is_a_mistake(problem, write):
    write("seeds/one/sample-1.out", "1\n")
    with pytest.raises(SpecError, match=r"sample-1\.out: this answer has no input"):
        seed_tests(problem)


def test_seeds_added_at_once_are_all_kept_and_none_twice(problem):
    inputs = [b"%d\n" % number for number in range(1, 13)]
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda data: add_seed(problem, data, data), inputs))
    assert [path.read_bytes() for path in paths] == inputs
    assert add_seed(problem, inputs[3]) == paths[3]
    assert [test.answer.read_bytes() == test.input.read_bytes() for test in seed_tests(problem)] == [
        True
    ] * 12


def test_a_shipped_problem_keeps_its_new_seeds_in_the_workspace(tmp_path):
    problem = open_problem(tmp_path, "clouds")
    path = add_seed(problem, b"1 1\nc\n")
    assert path == tmp_path / "seeds/clouds/counterexample-1.in"
    assert seed_tests(problem)[-1].input == path
    assert sum(test.sample for test in seed_tests(problem)) == 2
