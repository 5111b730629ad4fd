import pytest

GARDEN = """\
Грядка

Обмеження: 3 сек., 128 МіБ

На грядці з \\(n\\) лунок порахуй квіти.

Вхідні дані

У першому рядку записано число \\(n\\).

Далі задано рядок з \\(n\\) символів: . (крапка) — порожня лунка, а *, наприклад у 1*2*3, — квітка.

Вихідні дані

Виведи кількість квітів.

Обмеження

\\(1 \\le n \\le 10^3\\).

• 20 балів: квітів немає.

Приклади

Вхідні дані (stdin) копіювати\tВихідні дані (stdout) копіювати
4 *.*.\t2
"""
LATEX = r"""\begin{problem}{Half}{standard input}{standard output}{1 second}{64 megabytes}
Halve a \emph{number}. % 1 \le n \le 3
\InputFile
One integer $n$ ($1 \le n \le
10^9$).
\OutputFile
Print $n/2$ with an error of at most $10^{-6}$.
\Examples
\begin{example}
\exmp{5
}{2.5
}%
\end{example}
\end{problem}
"""


def read(path):
    return path.read_text(encoding="utf-8")


def test_a_pasted_statement_becomes_a_problem_that_marks_a_class(tk, write, tmp_path):
    saved = write("умова 1.txt", GARDEN.replace("\n", "\r\n").encode("cp1251"))
    made = tk("new", "garden", "--statement", saved, "--encoding", "cp1251", "--json")
    assert "unread: 20 балів: квітів немає." in made.err and "guess" not in made.json["description"]
    assert "time: 3s" in made.json["description"] and "n: 1..10^3" in made.json["description"]
    assert read(tmp_path / "seeds/garden/sample-1.in") == "4\n*.*.\n"
    assert tk("statement", "garden", "--out", "s.html").code == 0
    page = read(tmp_path / "s.html")
    assert [page.count(each) for each in ("*.*.", "1*2*3", "128", "3 сек")] == [1, 1, 1, 0]

    write("reference/garden/solution.py", "input()\nprint(input().count('*'))\n")
    made = tk("gen", "garden", "--count", 6, "--effort", 0)
    assert made.code == 0 and "квітів немає" in made.err
    write("class/Ann/a.py", "input()\nprint(input().count('*'), end='')\n")
    write("class/Bob/a.py", "input('n: ')\nprint(input().count('*'))\n")
    assert [each["total"] for each in tk("contest", "run", "class", "--json").json["people"]] == [100, 0]
    assert "looks like a prompt" in tk("run", "garden", "class/Bob/a.py").out


def test_latex(tk, write, tmp_path):
    made = tk("new", "half", "--statement", write("half.tex", LATEX), "--json")
    assert "  n: 1..10^9  # line 4" in made.json["description"] and made.json["notes"] == []
    assert "mode: floats\ntolerance: 1e-6\n" in read(tmp_path / "checkers/half.yaml")
    assert read(tmp_path / "seeds/half/statement.md").startswith("# Half\n\nHalve a *number*.\n\n## Input\n")
    assert read(tmp_path / "seeds/half/sample-1.out") == "2.5\n"


def test_a_guess_is_named_until_it_is_deleted(tk, write, tmp_path):
    text = "Input\nAn integer n (n ≤ 4).\nOutput\nPrint it.\nInput\n2\nOutput\n2\n"
    assert "guess: n: 1..4" in tk("new", "echo", "--statement", write("s.txt", text)).err
    write("reference/echo/solution.py", "print(input())\n")
    assert "still has guesses" in tk("gen", "echo", "--effort", 0).err
    audit = tk("audit", "echo")
    assert audit.code == 1 and "still has guesses" in audit.out
    write("validators/echo.yaml", read(tmp_path / "validators/echo.yaml").replace("# guess", "#"))
    assert "guess" not in tk("gen", "echo", "--effort", 0).err + tk("audit", "echo").out


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "found no sample"),
        ("Input\nAn integer n.\nOutput\nPrint it.\n", "a line 'Input example'"),
        ("Input\nText.\nOutput\nIt.\nInput\n\x07\nOutput\n1\n", "found no structure"),
        (b"%PDF-1.4\n", "not plain text"),
        (GARDEN.encode("cp1251"), "s.txt:1: this is not UTF-8"),
        ("word\n" * 20000, "64 KiB at most"),
        ("1 < " * 2000, "s.txt:1: this is not a line of text"),
    ],
    ids=range(7),
)
def test_a_refusal_says_why_and_writes_nothing(tk, write, tmp_path, content, message):
    refused = tk("new", "p", "--statement", write("s.txt", content))
    assert refused.code == 2 and message in refused.err
    assert [path.name for path in tmp_path.iterdir()] == ["s.txt"]


def test_nothing_is_overwritten(tk, write, tmp_path):
    mine = write("seeds/garden/sample-1.in", "mine")
    assert tk("new", "garden", "--statement", write("s.txt", GARDEN)).code == 2
    assert read(mine) == "mine" and not (tmp_path / "validators").exists()
