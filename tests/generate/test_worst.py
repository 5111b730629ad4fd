from collections import Counter
from hashlib import sha256
from math import gcd

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from setterkit.columns.chance import Source
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.draw.attempts import draw, judge_of
from setterkit.generate.worst.collisions import Hash, collision
from setterkit.generate.worst.table import WORST
from setterkit.loader.problem import parse_spec
from setterkit.model.scalar import is_prime
from setterkit.validate.api import read_values

ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..30000, a: %s}\n"
CASES = """input: [t, {repeat: t, lines: [k n, {repeat: n, line: a}]}]
values: {t: 1..100, k: 1..5, n: 1..30000, a: -1e12..1e12}
require: [sum(n) <= 30000]
"""
GRAPH = """input: [m n, {repeat: m, line: w u v, edge: u v, graph: %s}]
values: {m: 1..24000, n: 2..16000, w: 1..1e6, %s}
"""


def format_of(text):
    return parse_spec(text.encode(), "p", "p.yaml").input


def made(name, text):
    fmt = format_of(text)
    found = WORST[name].made(blueprint_of(fmt), Source(1), judge_of(fmt, None))
    return found and read_values(fmt, found.data)


def digest(text, base, modulus):
    return sum(ord(char) * pow(base, at, modulus) for at, char in enumerate(text[::-1])) % modulus


@pytest.mark.parametrize("rule", ["", "require: [distinct(a)]"])
@pytest.mark.parametrize(("name", "size"), [("gcc-buckets", 42043), ("old-gcc-buckets", 53201)])
def test_keys_share_a_bucket(name, size, rule):
    keys = made(name, ARRAY % "1..1e18" + rule).a
    assert (
        max(max(Counter(key % each for key in set(keys)).values()) for each in (size, 20753, 26267)) > 15000
    )


def test_keys_of_a_narrow_range_attack_a_smaller_table():
    keys = made("gcc-buckets", ARRAY % "5..1e8").a
    assert max(Counter(key % 10273 for key in keys).values()) > 29000 and 5087 < len(set(keys)) <= 10273


def test_a_file_of_cases_gets_one_large_case():
    assert [len(case) for case in made("low-bits", CASES).a] == [30000]


@pytest.mark.parametrize(("name", "table"), [("python-dict", dict.fromkeys), ("python-set", set)])
def test_python_compares_thousands_of_keys_to_find_one(name, table):
    """A key that is met on the way is compared only if its hash is equal, so the test reads the places."""
    *keys, target = dict.fromkeys(made(name, ARRAY % "1..1e9").a)
    size = 32768
    assert len(keys) > 10000 and len({key % size for key in keys}) == len(keys)
    if table is set:  # which lists its keys by place: the last comer was pushed off its own
        listed = list(table([*keys, target]))
        assert [key for key in listed if key != target] == sorted(keys, key=lambda key: key % size)
    place, stir, steps, taken = target % size, target, 0, {key % size for key in keys}
    while place in taken and steps < size:
        stir >>= 5
        place, steps = (5 * place + stir + 1) % size, steps + 1
    assert steps > 1000


def test_pseudoprimes_pass_any_few_bases():
    def passes(n, base):
        twos = ((n - 1) & (1 - n)).bit_length() - 1
        powers = [pow(base, (n - 1) >> shift, n) for shift in range(twos, 0, -1)]
        return powers[0] == 1 or n - 1 in powers

    numbers = set(made("pseudoprimes", ARRAY % "1..1e18").a)
    assert not any(map(is_prime, numbers))
    for bases in ((2, 3, 5, 7, 11, 13, 17), (2, 7, 61), (1234, 56789, 1011121)):
        assert any(all(passes(n, base) for base in bases) for n in numbers)


def test_a_single_number_gets_the_worst_of_each_kind():
    names = ("pseudoprimes", "carmichael", "highly-composite", "two-primes")
    strong, carmichael, rich, hard = (made(name, "input: [x]\nvalues: {x: 2..1e12}").x for name in names)
    assert (strong, rich, hard) == (3215031751, 963761198400, 999983 * 999979)
    assert not is_prime(carmichael) and carmichael > 10**11
    assert all(pow(a, carmichael - 1, carmichael) == 1 for a in range(2, 999) if gcd(a, carmichael) == 1)


@pytest.mark.parametrize(
    "text",
    [
        "input: [n, 's[n]']\nvalues: {n: 1..1e4, s: {chars: xq, length: 1..1e5}}\nrequire: [distinct(s)]",
        "input: [n k, {repeat: k, line: s}]\nvalues: {n: 1..1500, k: 1..9, s: {chars: A-Z, length: n}}",
    ],
)
def test_thue_morse_words_collide(text):
    first, second, *_ = made("thue-morse", text).s
    pair = (first, second) if first != second else ()
    assert len(pair) == 2 and digest(first, 12345, 1 << 64) == digest(second, 12345, 1 << 64)


@pytest.mark.parametrize("rule", ["", "require: [distinct(s), distinct(t)]"])
def test_a_word_that_is_asked_for_collides_but_is_not_listed(rule):
    lists = "input: [n, {repeat: n, line: s}, m, {repeat: m, line: t}]\n"
    found = made("thue-morse", lists + "values: {n m: 1..100, s t: {chars: a-z, length: 1..5000}}\n" + rule)
    assert not set(found.s) & set(found.t)
    assert digest(found.t[0], 131, 2**64) in {digest(word, 131, 2**64) for word in found.s}


@settings(max_examples=12)
@given(
    st.integers(30, 10**6), st.sampled_from([10**9 + 7, 10**13 + 37, 2**61 - 1]), st.sampled_from([2, 10, 26])
)
def test_any_hash_gets_a_collision(base, modulus, letters):
    a, b = ("".join(chr(97 + at) for at in each) for each in collision([Hash(base, modulus)], letters, 10**5))
    assert a != b and len(a) == len(b) and ord(max(a + b)) < 97 + letters
    assert digest(a, base, modulus) == digest(b, base, modulus)


def test_no_collision_is_claimed_where_none_fits():
    assert collision([Hash(131, 2**61 - 1)], 26, 5) is None


@pytest.mark.parametrize("name", ["shortcuts", "long-grid", "union-chain"])
@pytest.mark.parametrize(
    ("words", "ends"),
    [("simple connected", "u v: 0..n-1"), ("simple directed", "u v: 1..n"), ("simple", "u: 2..n, v: 1..u-1")],
)
def test_graphs_fit_their_words_and_numbering(name, words, ends):
    """`made` gives one only if it is valid, and a simulated victim suffers on it."""
    assert len(made(name, GRAPH % (words, ends)).u) == 24000


@pytest.mark.parametrize("text", [ARRAY % "1..1e12", GRAPH % ("simple connected", "u v: 1..n")])
def test_a_uniform_input_shows_no_case_that_chance_would_miss(text):
    fmt = format_of(text)
    table = draw(fmt, 1, "full", "uniform").table
    assert {name for name, each in WORST.items() if each.shown(blueprint_of(fmt), table)} <= {"two-primes"}


def test_narrow_limits_and_other_rules_leave_no_case():
    assert [name for name in WORST if made(name, ARRAY % "1..100")] == []
    assert made("gcc-buckets", ARRAY % "1..1e9" + "require: [sum(a) <= 1e9]") is None


def test_the_bytes_are_pinned():
    """A change here needs a new `columns.chance.VERSION`."""
    texts = ARRAY % "1..1e12", GRAPH % ("simple", "u v: 1..n")
    found = [made(name, text) for text in texts for name in WORST]
    columns = [list(values.get("a") or values["u"]) for values in found if values]
    assert (len(columns), sha256(repr(columns).encode()).hexdigest()[:16]) == (11, "aaecdae89b71415e")


def test_weights_may_stand_in_an_array_before_the_edges():
    text = """input: [n m, 'w[m]', {repeat: m, line: u v, graph: simple}]
values: {n: 2..16000, m: 1..24000, w: 1..1e6, u v: 1..n}"""
    assert made("shortcuts", text)


def test_a_lone_string_holds_both_words():
    text = made("thue-morse", "input: [n, s]\nvalues: {n: 1..1e5, s: {chars: a-z, length: n}}").s
    assert text != text[::-1] and digest(text, 131, 1 << 64) == digest(text[::-1], 131, 1 << 64)
