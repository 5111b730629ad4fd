from xml.etree.ElementTree import tostring

import pytest

from setterkit.statement.formulas import FormulaError, mathml
from setterkit.statement.latex import latex_of


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"a \not= b \not\in c", "a≠b∉c"),
        (r"5 % 2", "5%2"),
        (r"\text{a\_b\} $x \le 1$}", "a_b}\u00a0x≤1"),
        (r"\begin{aligned} a &= b \\[2pt] c &= d \end{aligned}", "a=bc=d"),
    ],
)
def test_nothing_of_a_formula_is_lost(tex, text):
    assert "".join(mathml(tex).itertext()) == text


@pytest.mark.parametrize(
    "tex",
    [
        *(
            r"\input{x}",
            r"\text{\input{x}}",
            r"\hspace{\input{x}}",
            "^^5cinput",
            r"\def\a{1}\a",
            r"\href{a}{b}",
        ),
        *("{a", "a}", r"\frac{a}", "a_b_c", r"\left( a", "a & b", r"\begin{document}\end{document}", "#a"),
        *("{" * 500 + "}" * 500, "a" * 4001),
    ],
    ids=lambda tex: tex[:20],
)
def test_a_bad_formula_is_refused_and_is_text_in_latex(tex):
    with pytest.raises(FormulaError):
        mathml(tex)
    assert latex_of(rf"\({tex}\)", {})[0].startswith(r"\texttt{")


def test_no_attribute_carries_a_style():
    assert b"red" not in tostring(mathml(r"\color{red} x"))
