"""What `tk gen` says about sizes, against the tests that it made."""

import re

import pytest

import setterkit

ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..3000, a: 1..1000}\ncheck: p.py:f\n"
LINES = "input: [n, {repeat: n, line: s}]\nvalues: {n: 1..300, s: {chars: a-z, length: 1..40}}\n"
CASES = "input: [t, {repeat: t, lines: [n, 'a[n]']}]\nvalues: {t: 1..20, n: 1..40, a: 1..100}\n"
REJECTS_ROUNDS = "for i, a in enumerate(v['a']):\n        if len(a) % 4 == 0: v.reject('no', 'a', i)"


@pytest.fixture
def generate(write, tmp_path):
    def call(description, guarantee=None):
        write("validators/p.yaml", description)
        if guarantee:
            write("validators/p.py", f"def f(v):\n    {guarantee}\n")
        problem = setterkit.load("p", tmp_path)
        suite = problem.generate(24, answers=False, jobs=1)
        return suite.notes, [(test, problem.parse(test.input)) for test in suite.tests]

    return call


@pytest.mark.parametrize(
    ("description", "guarantee"),
    [
        (LINES, None),
        (LINES + "require: total_length(s) <= 500", None),
        (CASES + "require: sum(n) <= 100", None),
        (CASES + "check: p.py:f", REJECTS_ROUNDS),
        (ARRAY, "assert v['n'] % 2"),
    ],
)
def test_each_size_in_a_description_is_the_tests_own(generate, description, guarantee):
    for test, values in generate(description, guarantee)[1]:
        for length, name, number in re.findall(r"(len\()?(\w)\)? (?:=|up to) (\d+)", test.why):
            every = values[name] if isinstance(values[name], list) else [values[name]]
            assert max(map(len, every) if length else every) == int(number), test.why
        if "at full size" in test.why:
            assert all(size.endswith("(greatest)") for size in test.why.split(";")[0].split(", ")), test.why


def test_lines_that_share_no_limit_are_all_there_at_full_size(generate):
    full = {test.family: values for test, values in generate(LINES)[1] if test.family.startswith("full/")}
    assert len(set(full["full/uniform"]["s"])) == 300
    assert {values["n"] for values in full.values()} == {300}


def test_a_note_names_the_largest_test_where_none_is_of_full_size(generate):
    [note], tests = generate(ARRAY, "assert v['n'] <= 100")
    assert f"(largest: n = {max(tests, key=lambda pair: len(pair[0].input))[1]['n']};" in note


def test_a_note_names_just_the_families_that_reached_full_size(generate):
    [note], tests = generate(ARRAY, "assert v['n'] <= 100 or v['a'] == sorted(v['a'])")
    reached = {test.family.partition("/")[2] for test, values in tests if values["n"] == 3000}
    assert set(re.search("are only: (.*?);", note)[1].split(", ")) == reached


def test_a_guarantee_against_small_inputs_keeps_the_large_ones(generate):
    notes, tests = generate(ARRAY, "assert v['n'] >= 100")
    assert not notes and max(values["n"] for _, values in tests) == 3000
