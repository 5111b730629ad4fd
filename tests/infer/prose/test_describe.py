import re

import pytest

from setterkit.infer.marks import guesses_in, unread_in
from setterkit.infer.prose.describe import describe
from setterkit.infer.prose.page import read_page


def drafted(text, *samples, output="Print it."):
    examples = "".join(f"Input\n{sample}\nOutput\n1\n" for sample in samples)
    return describe(read_page(f"Input\n{text}\nOutput\n{output}\nExamples\n{examples}"), "s.txt").text


def outline(text):
    """On one line, with `?` after a guess."""
    lines = (re.sub(r"  # (guess)?.*", lambda m: " ?" * bool(m[1]), line) for line in text.split("\n")[1:])
    kept = (re.sub(r"^ *(- )?(line: )?", "", line) for line in lines if line and line[0] != "#")
    return " / ".join(line for line in kept if line not in ("values:", "require:", "lines:"))


CASES = {
    # The sample alone cannot tell n from m, nor an array from three values.
    "n m / a[m] / repeat: n / x / n: 1..5 / m: 1..9 / a: -7..7 / x: 1..m": (
        "The first line has n and m (1 ≤ n ≤ 5, 1 ≤ m < 10).\nThen m integers a_i (|a_i| ≤ 7).\n"
        "Each of the next n lines has x (1 ≤ x ≤ m).",
        "3 3\n1 2 3\n1\n2\n3",
    ),
    "k n / k: 2..100 / n: k..100": ("Two integers k and n (2 ≤ k ≤ n ≤ 100).", "2 3"),
    "t / repeat: t / n / a[n] / t: 1..10^4 / n: 1..2*10^5 / a: 0..n / sum(n) <= 2*10^5": (
        r"The first line has the number of test cases $t$ ($1 \le t \le 10^4$). Each starts with $n$ "
        r"($1 \le n \le 2 \cdot 10^5$). The next line has $a_1, a_2, \ldots, a_n$ ($0 \le a_i \le n$). "
        r"The sum of $n$ over all cases does not exceed $2 \cdot 10^5$.",
        "1\n2\n0 1",
    ),
    "n / repeat: n-1 / u v / graph: tree / n: 2..99 / u: 1..n / v: 1..n / u != v": (
        "В первой строке число n (2 ≤ n ≤ 99). В следующих n − 1 строках числа u и v (1 ≤ u, v ≤ n, u ≠ v). "
        "Гарантируется, что это дерево.",
        "3\n1 2\n1 3",
    ),
    "n / p[i=2..n] / n: 1..50 / p: 1..i-1": (
        "An integer n (1 ≤ n ≤ 50).\nThen p_2, p_3, ..., p_n (1 ≤ p_i < i).",
        "3\n1 1",
        "1",
    ),
    "n / a[n] / n: 1..9 / a: 1..99 / increasing(a)": (
        "An integer n (1 ≤ n ≤ 9).\nThen n integers (1 ≤ a_1 < a_2 < ... < a_n ≤ 99).",
        "2\n3 4",
    ),
    'n m / repeat: n / s / n: 1..9 / m: 1..9 / s: {chars: "01", length: m}': (
        "Бірінші жолда n, m (1 ≤ n, m ≤ 9) берілген.\nКелесі n жолда m таңба бар: '0' немесе '1'.",
        "2 2\n10\n11",
    ),
    's / s: {chars: "a-z", length: 1..1000}': (
        "Рядок s (1 ≤ |s| ≤ 1000) складається з малих латинських літер.",
        "abc",
    ),
    "n / n: 1..1000": ("Одне натуральне число n не перевищує 1000.", "5"),
    # An `a` before a word of another script is a name, and so is a Cyrillic letter that looks like one.
    "H A B / H: 1..1000 / A: 1..100 / B: 1..A-1": (
        "Даны натуральные числа H, A и B. Ограничения: H ≤ 1000, B < A ≤ 100.",
        "10 3 2",
    ),
    "A B / A: 1..9 / B: 1..99": ("Жолда А және В сандары берілген (1 ≤ А ≤ 9, 1 ≤ В ≤ 99).", "2 3"),
    "N / a[N] / N: 1..100 / a: -1000..1000": (
        "Задано N (1 ≤ N ≤ 100). Далі записано N цілих чисел, що за модулем не перевищують 1000.",
        "2\n1 2",
    ),
    "N / N: 1..2000000000": ("Натуральне число N, не більше за 2 мільярди.", "15"),
    "a b / a: 1..9 / b: 1..9 / a != b": ("Two integers a and b (1 ≤ a ≠ b ≤ 9).", "2 3"),
    "x1 x2 / x1: -9..9 / x2: -9..9": ("Two integers x1, x2 (-9 ≤ x_i ≤ 9).", "2 3"),
    "n / repeat: n / x / repeat: n / x2 / n: 1..5 / x: 1..9 / x2: 0..70": (
        "An integer n (1 ≤ n ≤ 5).\nThe next n lines have x (1 ≤ x ≤ 9).\nThen n lines have x (0 ≤ x ≤ 70).",
        "2\n1\n2\n3\n4",
    ),
    # Guarantees.
    "n / a[n] / n: 1..9 / a: 1..99 / distinct(a)": (
        "Задано n (1 ≤ n ≤ 9).\nДалі n різних цілих чисел a_i (1 ≤ a_i ≤ 99).",
        "2\n4 3",
    ),
    "n / a[n] / n: 1..9 / a: 1..99": (
        "An integer n (1 ≤ n ≤ 9).\nThen n not necessarily distinct integers a_i (1 ≤ a_i ≤ 99).",
        "2\n4 3",
    ),
    "n / p[n] / n: 1..9 / p: 1..n / permutation(p)": (
        "Дано n (1 ≤ n ≤ 9).\nДалее перестановка p_1, ..., p_n (1 ≤ p_i ≤ n).",
        "3\n2 3 1",
    ),
    "n / a[n] / n: 1..9 / a: 1..99 / nondecreasing(a) ?": (
        "Жолда n (1 ≤ n ≤ 9) берілген.\nКелесі жолда өсу ретімен n сан a_i (1 ≤ a_i ≤ 99) берілген.",
        "3\n1 5 9",
    ),
    "t / repeat: t / n / repeat: n / x y / distinct(x, y) ? / t: 1..5 / n: 1..9 / x: 0..7 / y: 0..7": (
        "The number of tests t (1 ≤ t ≤ 5).\nEach starts with n (1 ≤ n ≤ 9).\n"
        "The next n lines have x and y (0 ≤ x, y ≤ 7). All the points are distinct.",
        "2\n2\n1 2\n1 3\n1\n1 2",
    ),
    "n m / repeat: m / x y / graph: simple connected / n: 2..9 / m: 1..20 / x: 1..n ? / y: 1..n ?": (
        "Задано n (2 ≤ n ≤ 9) та m (1 ≤ m ≤ 20).\nУ наступних m рядках записано ребра. "
        "Граф зв'язний, без петель і кратних ребер.",
        "4 3\n1 2\n2 3\n3 4",
    ),
    # Whatever is not plainly in the statement is a guess.
    "n / n: 1..10^5 ?": ("An integer n (1 ≤ n ≤ 105).", "5"),
    "N / N: {digits: 1..1000} ?": ("Число N (1 ≤ N ≤ 101000).", "5"),
    "h / h: {digits: 1..2000} ?": ("An integer h (1 ≤ h ≤ 10^2000).", "5"),
    "n / n: 1..10^100-1 ?": ("Натуральне число n, що складається не більш ніж зі 100 цифр.", "5"),
    "x / x: 100..999 ?": ("Бір үш таңбалы натурал сан берілген.", "123"),
    "k / k: 2..50 ?": ("2-ден кем емес және 50-ден артық емес k саны беріледі.", "7"),
    "n / p[n] / n: 2..9 / p: 0..n ?": (
        "Задано n (2 ≤ n ≤ 9).\nДалі n чисел p_i (1 ≤ p_i ≤ n) або 0, якщо батька немає.",
        "2\n1 1",
    ),
    "x v / x: 1..2 ? / v: 1..9": ("Integers x and v (1 ≤ v ≤ 9, sqrt(x*x + 1) ≤ v).", "2 7"),
    "m / repeat: m / x y z / m: 1..9 / x: -9..9 ? / y: -9..9 ? / z: -9..9 ?": (
        "An m (1 ≤ m ≤ 9).\nThe next m triples are two cities and a toll (an integer from -9 to 9).",
        "2\n1 2 5\n2 3 -1",
    ),
    "n / n: 1..100 ?": ("An integer n (n ≤ 100).", "5"),
    "n / p[n] / n: 1..5 / p: -1..n ?": (
        "An integer n (1 ≤ n ≤ 5).\nThen n integers (1 ≤ p_i ≤ n), or -1.",
        "2\n-1 1",
    ),
    "n / n: 1..900 ?": ("An integer n.\nSubtask 1: 1 ≤ n ≤ 10.\nSubtask 2: 1 ≤ n ≤ 900.", "5"),
    "t x / t: 1..2 / x: 1..3 ?": ("Integers t and x (1 ≤ t ≤ 2). If t = 1, then 1 ≤ x ≤ 5.", "1 3"),
    "p / p: {range: 0..1, decimals: 0..6} ?": ("A number p (0 ≤ p ≤ 1), with up to 6 decimal places.", "0.5"),
    "until: 0 0 / repeat: 1..2 ? / a b / a: 1..9 / b: 1..9": (
        "Each line has integers a and b (1 ≤ a, b ≤ 9). The input ends with 0 0.",
        "1 2\n3 4\n0 0",
    ),
    "q / repeat: q / one_of: ? / 1: x / 2: l r / q: 1..9 / x: 1..50 ? / l: 1..8 ? / r: l..8 ?": (
        "An integer q (1 ≤ q ≤ 9). Each of the next q lines is 1 x (1 ≤ x ≤ 50) or 2 l r (1 ≤ l ≤ r ≤ 8).",
        "3\n1 5\n2 1 4\n1 7",
    ),
}


@pytest.mark.parametrize("expected", CASES)
def test_what_is_drafted(expected):
    assert outline(drafted(*CASES[expected])) == expected


def test_each_line_names_its_source_and_the_rest_is_quoted():
    text = drafted(
        "An integer n (1 ≤ n ≤ 9).\nThen n integers a_i (1 ≤ a_i ≤ 99). Their sum is even.\nAlso a_i ≤ b_i.",
        "2\n3 4",
        output="If there are several answers, print any of them.",
    )
    assert "  - a[n]  # line 3\n" in text and "  a: 1..99  # line 3: 1 <= a_i <= 99\n" in text
    assert guesses_in(text) == []
    assert [mark.text for mark in unread_in(text)] == [
        "Their sum is even.",
        "Also a_i ≤ b_i.",
        "If there are several answers, print any of them.",
    ]
