import pytest

from setterkit.infer.prose.formulas import comparisons, plain, raised, stated_bounds


def read(text):
    return " ".join(f"{each.left}{each.sign}{each.right}" for each in comparisons(plain(text)))


@pytest.mark.parametrize(
    "text",
    [
        r"$1 \le n \le 2 \cdot 10^5$",
        r"\(1\leq n\leqslant 2\times10^{5}\).",
        r"$$$1 \le n \le 200\,000$$$",
        "(1 ≤ n ≤ 2·10⁵) — the size",
        "1 ⩽ n ⩽ 200 000",
        "1\u2009≤\u2009*n*\u2009≤\u2009200,000",
        "`1 <= n <= 2e5` - the size",
        "1 <= n <= 2*10**5 - a size",
        "2x10^5 ≥ n ≥ 1",
        "1 &le; <i>n</i> &le; 2∙10<sup>5</sup>",
        r"$n \in [1, 200{,}000]$",
        "1 ≤ 𝑛 ≤ 200000-нан",
        "розмір - 1 ≤ n ≤ 200000 – ціле",
    ],
)
def test_every_spelling_gives_the_same_bounds(text):
    assert {(b.name, b.side, b.value, b.line) for b in stated_bounds("\n" + text)} == {
        ("n", "low", 1, 2),
        ("n", "high", 200000, 2),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 ≤ x, y ≤ n, x ≠ y, 0 < w", "1<=x 1<=y x<=n y<=n x!=y 0<w"),
        ("n - 1 ≤ m, 0 ≤ k ≤ m", "n-1<=m 0<=k k<=m"),
        ("1 ≤ l ≤ n, l ≤ r", "1<=l l<=n l<=r"),
        ("1≤n≤5,100≤m", "1<=n n<=5 100<=m"),
        ("(|x|, |y| ≤ 10⁹)", "abs(x)<=10^9 abs(y)<=10^9"),
        (
            r"-10^9 \le a_{i, j}, bᵢ, c[i] \le 2k",
            "-10^9<=a_ij -10^9<=b_i -10^9<=c_i a_ij<=2*k b_i<=2*k c_i<=2*k",
        ),
        (r"m \le \min(\frac{n(n-1)}{2}, 10)", "m<=min((n*(n-1))/2, 10)"),
        (r"\sum n \le 5, t \in \{0, 1\}", "sum(n)<=5 0<=t t<=1"),
        ("0,5 ≤ х ≤ 7", "0.5<=x x<=7"),
        (r"1 \le k \le 2 \sqrt{n}", "1<=k"),
        ("1 ≤ k ≤ n!", "1<=k"),
        ("m ≤ n (n - 1) / 2", "m<=n*(n-1)/2"),
        ("an integer -10 ≤ x", "-10<=x"),
        ("1 ≤ x ≤ 2,5", "1<=x"),
        (r"\log n \le 5", ""),
    ],
)
def test_chains(text, expected):
    assert read(text) == expected


def test_a_flattened_power_has_another_reading():
    assert [raised(each) for each in ("2*105", "231-1", "1018", "100", "1000", "10^105")] == [
        *("2*10^5", "2^31-1", "10^18", "100", "1000", "10^105")
    ]
