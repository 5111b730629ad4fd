import pytest
from hypothesis import given
from hypothesis import strategies as st

from setterkit.store.pairing import distinct_names, natural_key, pair_names

NAMINGS = [
    ("{}.in", "{}.out"),
    ("x{}.in", "x{}.ans"),
    ("{:02}", "{:02}.a"),
    ("{:03}.dat", "{:03}.ans"),
    ("input{}.txt", "output{}.txt"),
    ("input/input{}.txt", "output/output{}.txt"),
    ("a.in{}", "a.ou{}"),
    ("1-{}.in", "1-{}.out"),
    ("test.{}.in", "test.{}.out"),
    ("{:03}.dat", "{:03}.sol"),
    ("{}.in", "{}.sol"),
    ("{}.in.txt", "{}.out.txt"),
    ("in/{}.txt", "out/{}.txt"),
    ("{}/input.txt", "{}/output.txt"),
    ("task.in.{}", "task.out.{}"),
    ("input.{:03}", "answer.{:03}"),
    ("{}_in.txt", "{}_out.txt"),
    ("tests/{:02}.in", "answers/{}.out"),
    ("inputs.zip/{}.txt", "outputs.zip/{}.txt"),
    ("{}.txt", "{}.ans"),
    ("input{}.in", "output{}.out"),
    ("input{}.dat", "output{}.dat"),
    ("in-out{}.in", "in-out{}.out"),
    ("сынақ{}.in", "Сынақ{}.OUT"),
]


def paired(names, **options):
    pairs = pair_names(names, **options).pairs
    return [(names[pair.input], None if pair.answer is None else names[pair.answer]) for pair in pairs]


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("wrapper", ["", "round in may/task/"])
@pytest.mark.parametrize(("input", "answer"), NAMINGS)
def test_every_naming_pairs_in_natural_order(input, answer, wrapper, case):
    expected = [(case(wrapper + input.format(n)), case(wrapper + answer.format(n))) for n in (0, 1, 2, 10)]
    lonely = case(wrapper + input.format(11))
    names = sorted([lonely, "README.txt", "solution.cpp", *(name for pair in expected for name in pair)])
    assert paired(names) == [*expected, (lonely, None)]
    assert [names[place] for place in pair_names(names).others] == ["README.txt", "solution.cpp"]


def test_an_answer_never_crosses_to_another_group():
    names = ["g1/1.in", "g2/1.out"]
    assert paired(names) == [("g1/1.in", None)]
    assert pair_names(names).orphans == (1,)


def test_the_exact_name_wins():
    names = ["01.in", "1.in", "1.out", "A.in", "a.in", "a.out"]
    assert paired(names) == [("01.in", None), ("1.in", "1.out"), ("A.in", None), ("a.in", "a.out")]


def test_a_second_answer_is_spare_and_serves_no_other_input():
    names = ["1.in", "1.out", "1.ans", "01.in"]
    assert paired(names) == [("01.in", None), ("1.in", "1.ans")]
    assert pair_names(names).spare == (1,)


def test_plain_text_files_are_tests_only_where_nothing_else_is():
    assert paired(["big.txt", "readme.txt"]) == [("big.txt", None)]
    assert paired(["big.txt", "1.in"]) == [("1.in", None)]


def test_files_named_one_by_one_are_all_tests():
    assert paired(["1.in", "1.out", "2.out", "x.doc"], all_are_tests=True) == [
        ("1.in", "1.out"),
        ("2.out", None),
        ("x.doc", None),
    ]


pieces = st.sampled_from(["1", "01", "a", ".in", ".OUT", ".a", ".txt", "input", "/", "ans", ".", "İN", "ſol"])


@given(st.lists(st.lists(pieces, min_size=1, max_size=4).map("".join), max_size=8), st.booleans())
def test_each_file_is_accounted_for_once(names, all_are_tests):
    pairing = pair_names(names, all_are_tests)
    used = [place for pair in pairing.pairs for place in (pair.input, pair.answer) if place is not None]
    assert sorted([*used, *pairing.orphans, *pairing.spare, *pairing.others]) == list(range(len(names)))


def test_natural_order_takes_numbers_of_any_length():
    names = ["0", "2", "10", "9" * 5000, "a/2", "a/10", "a1", "B"]
    assert sorted(set(names), key=natural_key) == names


def test_repeated_names_become_distinct():
    assert distinct_names(["a", "A", "a~2", "a"]) == ["a", "A~2", "a~2~2", "a~3"]
