import pytest

from setterkit.base.errors import SpecError
from setterkit.statement.latex import latex_of
from setterkit.statement.markdown import with_brackets, without_comments


@pytest.mark.parametrize(
    ("markdown", "latex"),
    [
        (r"so \(1 \le a_i * b_i\) and $c_1 * d_1$", r"so $1 \le a_i * b_i$ and $c_1 * d_1$"),
        (r"so \[ \sum_i a_i \] or $$ x_1 $$ holds", r"so \[ \sum_i a_i \] or \[ x_1 \] holds"),
        (r"\[a_1\] is not lost", r"\[a_1\] is not lost"),
        ("so\n\\[\na\n- b\n\\]\nholds", "so\n\n\\[\na\n- b\n\\]\n\nholds"),
        ("so\n$$\na\n+ b\n$$", "so\n\n\\[\na\n+ b\n\\]"),
        (r"a\[i\] and `\(x\)`", r"a[i] and \texttt{\textbackslash{}(x\textbackslash{})}"),
        ("$5 or $10, $5-$10", r"\$5 or \$10, \$5-\$10"),
        ("3$ or 4$", r"3\$ or 4\$"),
        ("$5 ($n$ times)", r"\$5 ($n$ times)"),
        ("$5 for each of US$ and $2 n$", r"\$5 for each of US\$ and $2 n$"),
        (r"\$x\$ and $a % b$", r"\$x\$ and $a \% b$"),
    ],
)
def test_formulas_survive_and_prices_stay_text(markdown, latex):
    assert latex_of(markdown, {})[0] == latex + "\n"


@pytest.mark.parametrize(
    ("source", "public"),
    [
        ("a <!-- x --> b <!--> c", "a  b  c"),
        ("a\n\n<!-- x\n\n```\n<!-- y\n-->\nb <!-- z -->", "a\n\n\nb "),
        ("a <!-- x\n\n# y --> b", "a  b"),
        ("<!-- `x --> a <!-- y` -->", " a "),
        ("a\n\n    <!-- x -->\n", "a\n\n    \n"),
        ("| a |\n|---|\n| b | <!-- x --> |\n", "| a |\n|---|\n| b |  |\n"),
        ("[a][b]\n\n[//]: # (x)\n[//]: # (y)\n[b]: c.html\n", "[a][b]\n\n[b]: c.html\n"),
        ("$$\na % x\n+ 5\\% b\n$$\n", "$$\na \n+ 5\\% b\n$$\n"),
        *((kept, kept) for kept in ("`<!-- a -->`", "```\n<!-- a\n```\n", "\\<!-- a -->")),
    ],
)
def test_comments_go(source, public):
    assert without_comments(source, "s.md") == public


def test_a_comment_with_no_end_is_a_mistake():
    with pytest.raises(SpecError, match=r"s\.md:3: this comment never ends"):
        without_comments("<!-- a\n-->\n<!-- b", "s.md")


def test_single_dollars_become_brackets():
    assert with_brackets("`$n$` $n$, $5, $$n$$ $n$") == r"`$n$` \(n\), $5, $$n$$ \(n\)"
