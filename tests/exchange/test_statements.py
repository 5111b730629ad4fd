import pytest
import yaml

from exchange.fixtures import contents, install, put
from setterkit.exchange.formats.table import FORMATS
from setterkit.jury.jury import open_jury
from setterkit.statement.latex import latex_sections

TWICE = {
    "validators/twice.yaml": "title: Twice\ninput: [n]\nvalues: {n: 1..9}\n",
    "seeds/twice/sample-1.in": "4\n",
    "seeds/twice/sample-1.out": "8\n",
    "seeds/twice/large.in": "9\n",
    "seeds/twice/large.out": "18\n",
}
TEXTS = {
    "seeds/twice/statement.md": "Double {{n.range}}.\n\n## Input\n\nA number.\n",
    "seeds/twice/statement.uk.md": "# Удвічі\n\nПодвойте $n \\le {{n.max}}$.\n",
}
LATEX = (
    "\\problemname{Udda}\n\\illustration{0.3}{fig}{Bild} % SECRET\n\\input{more}\n\\section*{Indata}\n$n$.\n"
)
PACKAGE = {
    "problem.yaml": "author: A. Setter\n",
    "problem_statement/problem.sv.tex": LATEX,
    "problem_statement/more.tex": "\\textsf{Mer}",
    "problem_statement/problem.en.md": "# Odd\n\nText.\n",
    "problem_statement/fig.png": b"png",
    "attachments/1.in": "a tool's input\n",
    "data/sample/1.in": "1\n",
    "data/sample/1.ans": "1\n",
    "data/secret/1.in": "2\n",
    "data/secret/1.ans": "0\n",
}


@pytest.mark.parametrize("format", FORMATS)
def test_attachments_travel_and_are_no_tests(tk, tmp_path, format):
    attachments = {"seeds/twice/attachments/1.in": "FIRST", "seeds/twice/attachments/cpp/a.zip": "SECOND"}
    install(tmp_path, {**TWICE, **TEXTS})
    put(tmp_path, attachments)
    assert len(open_jury(tmp_path, "twice").seeds) == 2
    assert tk("export", "twice", "--format", format, "--out", "twice").code == 0
    assert {b"FIRST", b"SECOND"} <= set(contents(tmp_path / "twice").values())


def test_every_language_is_exported_with_its_quotes_filled(tk, tmp_path):
    install(tmp_path, {**TWICE, **TEXTS})
    assert tk("export", "twice", "--format", "kattis-2025", "--out", "twice").code == 0
    files = contents(tmp_path / "twice")
    assert yaml.safe_load(files["problem.yaml"])["name"] == {"en": "Twice", "uk": "Удвічі"}
    assert files["statement/problem.uk.tex"].decode() == "\\problemname{Удвічі}\n\nПодвойте $n \\le {9}$.\n"
    assert rb"Double $1 \le n \le 9$" in files["statement/problem.en.tex"]
    assert tk("export", "twice", "--format", "dmoj", "--language", "uk", "--out", "d").code == 0
    assert "**Вихідні дані 1**\n\n```\n8\n```" in (tmp_path / "d/statement.md").read_text("utf-8")
    done = tk("export", "twice", "--format", "domjudge", "--language", "kk")
    assert done.code == 2 and "no statement in 'kk'; it has en, uk" in done.err


def test_the_option_names_the_language_of_a_plain_statement(tk, tmp_path):
    install(tmp_path, {**TWICE, "seeds/twice/statement.md": "Dubbla {{n.max}}."})
    assert tk("export", "twice", "--format", "kattis-legacy", "--language", "sv", "--out", "twice").code == 0
    assert list(contents(tmp_path / "twice/problem_statement")) == ["problem.sv.tex"]


def test_imported_latex_is_kept_until_its_markdown_is_edited(tk, tmp_path):
    put(tmp_path / "odd", PACKAGE)
    assert tk("import", "odd").code == 0
    assert tk("export", "odd", "--format", "kattis-legacy", "--out", "a").code == 0
    files = contents(tmp_path / "a")
    text = files["problem_statement/problem.sv.tex"].decode()
    assert text.startswith("\\problemname{Udda}\n\n\\illustration{0.3}{fig}{Bild} %\n\\textsf{Mer}\n")
    assert "A. Setter" in text and "problem_statement/problem.en.tex" in files
    assert (files["problem_statement/fig.png"], files["attachments/1.in"]) == (b"png", b"a tool's input\n")

    markdown = tmp_path / "seeds/odd/statement.sv.md"
    markdown.write_text(markdown.read_text().replace("Bild", "Ny"))
    done = tk("export", "odd", "--format", "kattis-legacy", "--out", "b")
    assert "the .tex is not used" in done.err
    assert "Ny" in (tmp_path / "b/problem_statement/problem.sv.tex").read_text()


def test_a_statement_in_polygon_s_parts():
    parts = "a\n", "\\section*{Вхідні дані}b\\section*{Limits}c", "\\section{Notes}d\\section*{Source}e"
    assert latex_sections("".join(parts)) == {
        "legend": "a\n",
        "input": "b\\section*{Limits}c\n",
        "notes": "d\\section*{Source}e\n",
    }
