import pytest

from setterkit.statement.from_latex import markdown_of, pictures_of


@pytest.mark.parametrize(
    ("latex", "markdown"),
    [
        ("a % $x\n\\begin{comment}\ny\n\\end{comment}\\iffalse z\\fi b", "a\nb"),
        (r"``a'' --- $a--b''$, 5\%, {\bf b}, 2*3*4", "\"a\" — $a--b''$, 5\\%, **b**, 2\\*3\\*4"),
        (r"\texttt{a\_b--} \verb|%$| $ x $2 $$$n$$$", r"`a_b--` `%$` \(x\)2 $n$"),
        ("    a\n\\begin{verbatim}\n  ~%\n\\end{verbatim}", "a\n\n```\n  ~%\n```"),
        (
            "\\begin{enumerate}\\item a\n\\begin{itemize}\\item b\\end{itemize}\\item c\\end{enumerate}",
            "1. a\n\n   - b\n1. c",
        ),
        (
            r"\begin{tabular}{|l|p{2cm}|}\hline a & $|s|$ \\ 1 & 2 \\ \hline\end{tabular}",
            "| a | $\\|s\\|$ |\n| - | - |\n| 1 | 2 |",
        ),
        ("\\newcommand{\\top}{10^4}\n$n \\le \\top$ {a}", r"$n \le 10^4$ a"),
        (r"\illustration{0.3}{a_1}{By \emph{me}}", "![](<a_1>)\n\nBy *me*"),
        (r"\begin{align*} a &= b \\ c \end{align*}", r"$$\begin{aligned} a &= b \\ c \end{aligned}$$"),
    ],
)
def test_latex_becomes_markdown(latex, markdown):
    assert markdown_of(latex) == markdown + "\n"


def test_a_picture_in_a_comment_is_none():
    assert pictures_of("%\\includegraphics{a}\n\\includegraphics[width=2cm]{b.png}") == ["b.png"]
