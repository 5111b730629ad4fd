from concurrent.futures import ThreadPoolExecutor

import pytest

from setterkit.base.errors import SpecError
from setterkit.store.seeds import add_seed, seed_tests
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


@pytest.mark.parametrize("saved", [b"7\r\n", b"7", b"\xef\xbb\xbf7\n", b"\xef\xbb\xbf7\r\n"])
def test_what_an_editor_adds_is_taken_off(problem, write, saved):
    given = write("seeds/one/sample.in", saved), write("seeds/one/sample.out", saved)
    [test] = seed_tests(problem)
    assert test.input.read_bytes() == test.answer.read_bytes() == b"7\n"
    assert [path.read_bytes() for path in given] == [saved] * 2
    assert add_seed(problem, b"7\n") == given[0]


@pytest.mark.parametrize(
    ("name", "mend"),
    [
        ("big.case", r"end its name in \.in"),
        ("tricky", r"\.in"),
        ("1.ans", "keep one"),
        ("more.zip", "unpack"),
    ],
)
def test_a_file_that_would_go_unused_is_named(problem, write, name, mend):
    for each in ("1.in", "1.out", name):
        write(f"seeds/one/{each}", "7\r\n")
    with pytest.raises(SpecError, match=mend):
        seed_tests(problem)


def test_notes_and_litter_may_lie_among_the_seeds(problem, write):
    for name in ("notes.txt", "README", "1.in~", ".DS_Store"):
        write(f"seeds/one/{name}", "7\n")
    write("seeds/one/ideas.txt", "try a power of two\n")
    write("seeds/one/figure.png", b"\x89PNG\0")
    assert seed_tests(problem) == ()


@pytest.mark.parametrize(("saved", "read"), [("1 \n7\n\n \n", b"1\n7\n"), ("0\n\n", b"0\n\n")])
def test_blanks_at_the_ends_stay_only_where_the_format_has_them(write, tmp_path, saved, read):
    write("validators/p.yaml", "input: [n, 'a[n]']\nvalues: {n a: 0..9}\n")
    write("seeds/p/sample.in", saved)
    assert seed_tests(open_problem(tmp_path, "p"))[0].input.read_bytes() == read


def test_the_list_of_groups_is_no_seed_where_any_text_is_an_input(write, tmp_path):
    write("validators/any.yaml", "input: [{until: eof, repeat: 0..9, line: s}]\nvalues: {s: {text: 1..99}}\n")
    problem = open_problem(tmp_path, "any")
    assert problem.spec
    write("seeds/any/groups.json", "{}\n")
    assert seed_tests(problem) == ()
