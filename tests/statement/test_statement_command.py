import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exchange.fixtures import put

ROOT = Path(__file__).parents[2]
SHOWCASE = Path(__file__).with_name("showcase")
SUM = {
    "validators/sum.yaml": "input: [n, 'a[n]']\nvalues: {n: 1..2e5, a: -1e9..1e9}\nlimits: {time: 1.5s}\n",
    "reference/sum/solution.py": "input()\nprint(sum(map(int, input().split())))\n",
    "seeds/sum/sample-1.in": "2\n40 2\n",
}


@pytest.fixture
def set_as(tk, tmp_path):
    def call(text, *options, out="sum.html", file="statement.md"):
        put(tmp_path, {**SUM, f"seeds/sum/{file}": text})
        return tk("statement", "sum", "--out", out, *options)

    return call


def words_of(path):
    """Without the markup, and without spaces, which a formula has none of."""
    if path.suffix == ".html":
        return re.sub(r"(?s)<style>.*</style>|<[^>]*>|\s", "", path.read_text("utf-8"))
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    return re.sub(r"\s", "", subprocess.check_output(["pdftotext", "-raw", path, "-"]).decode())


@pytest.mark.parametrize("suffix", [".html", ".pdf"])
@pytest.mark.parametrize(
    ("name", "language", "parts"),
    [
        ("clouds", "kk", ["Бұлттар", "Уақытшектеуі", "Мысалдар", "c..c", "model-written"]),
        (
            "minesweeper",
            "uk",
            ["Сапер", "256МіБ", "заміновановсіклітинки", "4×1", "1*2*100", "model-written"],
        ),
        ("world-tour", "uk", ["Приклади", "від500до2500", "model-written"]),
        ("world-tour", "en", ["Examples", "from500to2500", "model-written"]),
    ],
)
def test_the_shipped_statements(tk, tmp_path, name, language, parts, suffix):
    done = tk("statement", name, "--language", language, "--out", f"s{suffix}")
    assert (done.code, done.err) == (0, "")
    text = words_of(tmp_path / f"s{suffix}")
    assert [part for part in parts if part not in text] == []


def test_every_construct_is_set_and_gives_the_same_bytes(tk, tmp_path):
    for out in "a.pdf", "b.pdf", "a.html":
        done = tk("-C", SHOWCASE, "statement", "roads", "--out", out)
        assert (done.code, done.err) == (0, "")
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    assert 'src="data:image/svg+xml;base64,' in (tmp_path / "a.html").read_text("utf-8")
    for text in words_of(tmp_path / "a.html"), words_of(tmp_path / "a.pdf"):
        assert "Threetownsinarow" in text and "$x${{n.max}}" in text and "gives12points" in text
        assert "notforcontestants" not in text


def test_the_description_and_the_reference_fill_the_page(set_as, tmp_path):
    assert set_as("# Сума\n\nДодайте.\n\n## Вхідні дані\n\nЧисла.\n\n## Примітки\n\nТак.\n").code == 0
    text = words_of(tmp_path / "sum.html")
    assert "Обмеженнячасу1,5с" in text
    assert text.endswith(
        "Числа.Обмеження1≤n≤2·105−109≤ai≤109ПрикладиВхіднідані1Вихіднідані1240242ПриміткиТак."
    )


@pytest.mark.parametrize("text", ["At most {{n.max}}.", r"So $n \le 200000$.", "## Limits\n\nSmall.\n"])
def test_a_text_that_states_limits_gets_no_second_list(set_as, tmp_path, text):
    assert set_as(text).code == 0
    assert "109" not in words_of(tmp_path / "sum.html")


def test_a_quote_in_a_formula_keeps_its_meaning(set_as, tmp_path):
    assert set_as(r"$x - {{a.min}} \le {{n.max}}^2 - {{n.max}}$").code == 0
    assert "x−(−109)≤(2·105)2−2·105" in words_of(tmp_path / "sum.html")


def test_a_guess_is_not_printed_as_a_limit(tk, tmp_path):
    draft = "input: [n, 'a[n]']\nvalues:\n  n: 1..77  # guess\n  a: 0..99\n"
    put(tmp_path, {**SUM, "validators/sum.yaml": draft, "seeds/sum/statement.md": "Add."})
    assert tk("statement", "sum", "--out", "s.html").code == 0
    assert "77" not in words_of(tmp_path / "s.html")
    put(tmp_path, {"seeds/sum/statement.md": "Add {{n.max}}."})
    assert "still has guesses" in tk("statement", "sum", "--out", "s.html").err


def test_a_missing_language_is_an_error(set_as, tk, tmp_path):
    done = set_as("Add.", "--language", "kk")
    assert done.code == 2 and "no statement in 'kk'; it has en" in done.err and "statement.kk.md" in done.err
    assert not (tmp_path / "sum.html").exists()
    assert "as is seeds/sum/statement.en.md" in set_as("Add.", file="statement.en.md").err


def test_the_only_language_is_the_main_one(set_as, tmp_path):
    assert set_as("Қосыңыз.", file="statement.kk.md").code == 0
    assert "Мысалдар" in words_of(tmp_path / "sum.html")


@pytest.mark.parametrize("out", ["s.html", "s.pdf"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("<!-- $\\foo$\n\n-->\na\nb $\\foo$", "md:5: the formula \\foo cannot be set: \\foo is not a known"),
        ("$x^2$\n\n> a\n> $x^$", "md:4: the formula x^ cannot be set"),
        ("a\n\n$$\n\\frac{a\n+ {{n.max}}\n$$", "md:3: the formula"),
        ("a\n\n{{n.mx}}", "md:3: the description has no {{n.mx}}\n    did you mean 'n.max'?"),
        ("a\n{{n}}", "md:2: the description has no {{n}}"),
        ("{{subtasks}}\n\n- tiny: small\n", "md:3: there is no subtask named 'tiny'"),
        ("a\n\n![](../secret.png)", "md:3: there is no picture ../secret.png"),
        ("![](link.png)", "md:1: there is no picture link.png"),
        ("![](https://example.org/a.png)", "md:1: there is no picture"),
        (b"\xcf\xf0\xe8", "md:1: this is not UTF-8"),
        ("\n", "sum has no statement"),
        ("a" * 200_001, "at most 200,000 bytes"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_mistake_is_named_with_its_line(set_as, tmp_path, text, said, out):
    put(tmp_path, {**SUM, "seeds/secret.png": b"secret"})
    if "link" in str(text):
        (tmp_path / "seeds/sum/link.png").symlink_to(tmp_path / "seeds/secret.png")
        said = "link.png"
    done = set_as(text, out=out)
    assert done.code == 2 and said in done.err
    assert not (tmp_path / out).exists()


def test_text_runs_no_typst_and_no_html(set_as, tmp_path):
    typst = '#panic("x") ")#panic(1) @a <b>c</b> // d'
    text = f"# {typst}\n\n{typst}\n\n`{typst}`\n\n" + r'$\text{") + panic("<script>} "$ [a](javascript:b)'
    for out in "s.pdf", "s.html":
        assert set_as(text, out=out).code == 0
    page = (tmp_path / "s.html").read_text("utf-8")
    assert not re.search("<script|<b>|href", page)
    assert words_of(tmp_path / "s.pdf").count(typst.replace(" ", "")) == 3


def test_a_picture_reads_no_other_file(set_as, tmp_path):
    shape = '<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99">{}</svg>'
    other = tmp_path / "other.svg"
    outer = shape.format(f'<image href="{other}" width="99" height="99"/>')
    put(tmp_path, {"other.svg": shape.format('<circle r="9"/>'), "seeds/sum/a.svg": outer})
    done = set_as("![](a.svg)", out="s.pdf")
    assert done.code == 2 and "the picture a.svg cannot be set" in done.err


def test_what_a_pdf_cannot_show_is_an_error(set_as, tmp_path):
    assert "the PDF's fonts have no '雲'" in set_as("a 雲", out="s.pdf").err
    put(tmp_path, {"seeds/sum/a.png": b"not one"})
    assert "statement.md: the picture a.png cannot be set" in set_as("![](a.png)", out="s.pdf").err


def test_without_typst_the_extra_is_named(set_as, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    assert "setterkit[pdf]" in set_as("Add.", out="s.pdf").err
    assert set_as("Add.").code == 0
    assert "ends in .pdf or .html" in set_as("Add.", out="s.doc").err


def test_an_interactive_sample_shows_the_dialogue_and_not_the_secret(tk, tmp_path):
    assert tk("-C", ROOT / "examples/interactive", "statement", "guess", "--out", "s.html").code == 0
    assert words_of(tmp_path / "s.html").endswith("reads1Theprogramwrites1105&gt;8&lt;6&gt;7=")
