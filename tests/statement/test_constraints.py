from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from setterkit.infer.prose.formulas import stated_bounds
from setterkit.loader.problem import parse_spec
from setterkit.statement.constraints import Wording, number_tex
from setterkit.statement.formulas import mathml
from setterkit.statement.markdown import formulas_in
from setterkit.statement.words import all_words, words_in

ROOT = Path(__file__).parents[2]
ROUND = st.builds(
    lambda k, base, e, d: k * base**e + d,
    *map(st.sampled_from, ([1, -1, 5], [2, 10], range(40), range(-2, 10))),
)


@given(ROUND | st.integers())
@example(-(2**31) + 1)
def test_a_number_reads_back_as_itself(value):
    assert [bound.value for bound in stated_bounds(rf"$n \le {number_tex(value)}$")] == [value]


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("n - (m - 1) < 2 * (n + m)", r"$n - (m - 1) < 2 \cdot (n + m)$"),
        ("n % 2 == 0 or (m == 1 and n > 3)", r"$n \bmod 2 = 0$ or ($m = 1$ and $n > 3$)"),
        ("a[1] <= n // 2", r"$a_{1} \le \lfloor n / 2 \rfloor$"),
        ("sum(a) <= (n + 1)^2", r"$\sum a_{i} \le (n + 1)^{2}$"),
        ("nondecreasing(a)", "the values $a_{i}$ do not decrease"),
        ("count_distinct(a) <= 2", "`count_distinct(a) <= 2`"),
    ],
)
def test_a_rule_in_words(rule, said):
    text = f"input: [n m, 'a[n]']\nvalues: {{n m a: 1..9}}\nrequire: ['{rule}']\n"
    assert Wording(words_in("en")).phrases(parse_spec(text.encode()).input)[2:] == [said]


def test_a_rule_says_where_it_holds():
    text = """
    input: [t, {repeat: t, lines: [q, {repeat: q, one_of: {add: x, ask: y}}]}]
    values: {t q x y: 1..9}
    require: [sum(q) <= 20]
    """
    said = Wording(words_in("en")).phrases(parse_spec(text.encode()).input)
    assert said[2:] == [
        r"$1 \le x \le 9$ (`add`)",
        r"$1 \le y \le 9$ (`ask`)",
        r"$\sum q \le 20$ over the whole input",
    ]


def test_the_table_has_only_what_a_subtask_adds():
    spec = parse_spec(Path(__file__).with_name("showcase").joinpath("validators/roads.yaml").read_bytes())
    assert Wording(words_in("en")).subtask_table(spec, {"path": "a |path|"}, 2).split("\n")[2:] == [
        r"| 1 | 12 | $2 \le n \le 20\,000$; $0 \le a_{i} \le 1$ |  |",
        r"| 2 | 23 | a \|path\| |  |",
        "| 3 | 30 | all $a_{i}$ are different; $k = 1$ or $k = n$ | 1 |",
        "| 4 | 35 | none; each test is scored on its own |  |",
    ]


def test_the_rules_of_real_problems_can_all_be_set():
    formulas = set()
    for path in ROOT.glob("examples/contests/validators/*.yaml"):
        spec, wording = parse_spec(path.read_bytes()), Wording(words_in("kk"))
        text = "\n\n".join([*wording.phrases(spec.input), wording.subtask_table(spec, {}, 1)])
        formulas.update(formulas_in(text))
    assert len([mathml(*formula) for formula in formulas]) > 100


def test_each_language_has_every_word():
    keys = {name: (*words, *words["headings"], *words["rules"]) for name, words in all_words().items()}
    assert keys == dict.fromkeys(("en", "uk", "kk", "ru"), keys["en"])


@pytest.mark.parametrize("array", ["d[n]", "d[j=1..n]"])
@pytest.mark.parametrize(
    ("rule", "said"), [("d[i][i] == 0", "$d_{i,i} = 0$"), ("d[1][n] == 0", "$d_{1,n} = 0$")]
)
def test_a_cell_of_a_matrix_has_both_indices(array, rule, said):
    text = f"input: [n, {{repeat: i=1..n, line: '{array}'}}]\nvalues: {{n: 1..5, d: 0..9}}\nrequire: {rule}\n"
    phrases = Wording(words_in("en")).phrases(parse_spec(text.encode()).input)
    assert phrases[1:] == [r"$0 \le d_{i,j} \le 9$", said]


def test_a_rule_on_the_kind_of_line_is_said_once():
    text = "input: [{repeat: 3, one_of: {add: x, del: x}}]\nvalues: {x: 1..9}\nrequire: kind != 'del'\n"
    phrases = Wording(words_in("en")).phrases(parse_spec(text.encode()).input)
    assert phrases[2:] == [r"$\mathit{kind} \ne \texttt{del}$"]


def test_a_condition_on_a_kind_of_line_is_stated():
    entries = "{add: {line: x, when: x < q, then: size += 1}, pop: {when: size > 0, then: size -= 1}}"
    text = f"input: [q, {{repeat: q, state: {{size: 0}}, one_of: {entries}}}]\nvalues: {{q x: 1..9}}"
    wording = Wording(words_in("en"))
    assert wording.phrases(parse_spec(text.encode()).input)[2:] == ["$x < q$ (`add`)", "`size > 0` (`pop`)"]
    assert wording.unsaid == ["`size > 0`"]
