import csv

import pytest
import yaml

from programs import DOUBLE, DOUBLER, doubling, needs_sandbox
from setterkit.report.wording import FILES

pytestmark = needs_sandbox

SMALL_ONLY = "print(2 * min(3, int(input())))\n"


@pytest.fixture
def contest(write):
    doubling(write, DOUBLE.replace("0.5s", "5s") + "scoring: sum\n", (1, 50, 2))
    write("validators/echo.yaml", DOUBLE)
    write("testsets/echo/1.in", "7\n")
    write("testsets/echo/1.out", "7\n")
    write("contest.yaml", "title: {en: <i>Round, kk: Сайыс}\nproblems: [double, echo]\n")


def test_the_best_attempt_counts_and_the_rest_is_listed(tk, write, contest):
    files = {"a1": SMALL_ONLY, "a2": DOUBLER, "a3": "(", "echo": "print(input())", "main": DOUBLER}
    for name, source in files.items():
        write(f"class/Әсел/{name}.py", source)
    write("class/bob/double.py", SMALL_ONLY)
    result = tk("contest", "run", "class", "--json")
    bob, asel = result.json["people"]
    assert (result.code, asel["name"], asel["total"]) == (0, "Әсел", 200)
    assert bob["scores"] == {"double": pytest.approx(200 / 3), "echo": 0}
    assert [(one["verdict"], one["passed"]) for one in asel["attempts"]["double"]] == [
        ("AC", 3),
        ("WA", 2),
        ("CE", 0),
    ]
    assert [(one["person"], one["why"]) for one in result.json["unmatched"]] == [("Әсел", "no-problem")]
    only = tk("contest", "run", "class", "--problem", "echo").out.splitlines()
    assert [line.split() for line in only[1:3]] == [["bob", "-", "0"], ["Әсел", "100", "AC", "1/1", "100"]]


@pytest.mark.parametrize(
    ("language", "separator", "row"),
    [("en", ",", ["'=Қ,=1;'@2", "66.6666"]), ("kk", ";", ["'=Қ,'=1;'@2", "66,6666"])],
)
def test_the_csv_suits_its_languages_excel(tk, write, tmp_path, contest, language, separator, row):
    write("class/=Қ,=1;@2/a.py", SMALL_ONLY)
    tk("contest", "run", "class", "--csv", "m.csv", "--language", language)
    data = (tmp_path / "m.csv").read_bytes()
    rows = list(csv.reader(data.decode("utf-8-sig").splitlines(), delimiter=separator))
    assert data.startswith(b"\xef\xbb\xbf") and rows[1] == [*row, "0", row[1], "2", ""]


def test_a_persons_page_has_a_shrunk_failure_and_nothing_of_anothers(tk, write, tmp_path, contest):
    for name in ("ann", "bob"):  # equal sources share a build
        write(f"class/{name}_B.py", "(")
    write("class/ann_A.py", SMALL_ONLY)
    write("class/bob_A.py", "raise ValueError('<script>secret')")
    write("class/Bob/notes.txt", "")
    assert tk("contest", "run", "class", "--html", "m.html", "--language", "kk").code == 0
    pages = {path.stem: path.read_text("utf-8") for path in (tmp_path / "m-pages").iterdir()}
    assert sorted(pages) == ["Bob", "ann", "bob (2)"] and "Сайыс" in pages["ann"]
    assert '"text">\n4</pre>' in pages["ann"] and "Қате жауап" in pages["ann"]
    assert not any(word in pages["ann"].lower() for word in ("bob", "secret", "notes.txt"))
    assert "ann" not in pages["bob (2)"].replace("banner", "") and "supervisor" not in pages["bob (2)"]
    whole = (tmp_path / "m.html").read_text("utf-8")
    assert "&lt;script&gt;secret" in whole and 'href="m-pages/bob%20%282%29.html"' in whole


def test_one_problem_needs_no_contest_and_no_naming(tk, write):
    doubling(write, DOUBLE.replace("0.5s", "250ms"), range(1, 7))
    write("class/ann.py", DOUBLER)
    write("class/bob/main.py", "while True: pass")
    ann, bob = tk("contest", "run", "class", "--json").json["people"]
    assert (ann["scores"], bob["attempts"]["double"][0]["skipped"]) == ({"double": 100}, 3)


def test_a_program_that_cannot_be_judged_leaves_no_mark(tk, write, contest):
    write("languages.yaml", "odd: {suffixes: [.odd], run: 'no-such-tool {source}'}\n")
    for name, source in {"ann": SMALL_ONLY, "bob": DOUBLER}.items():
        write(f"class/{name}/a.py", source)
        write(f"class/{name}/a.odd", "")
    result = tk("contest", "run", "class", "--json")
    assert (result.code, [one["total"] for one in result.json["people"]]) == (3, [None, 100])


def test_a_folder_of_outputs_is_an_attempt(tk, write, contest):
    write("validators/double.yaml", DOUBLE + "scoring: sum\nsubmit: outputs\n")
    for name, text in {
        "A/1.out": "2",
        "A2/1.out": "2",
        "A2/2.out": "100",
        "A2/3.out": "4",
        "b.txt": "7",
    }.items():
        write(f"class/ann/{name}", f"{text}\n")
    write("class/bob/b.py", "print(input())")
    result = tk("contest", "run", "class", "--json", "--html", "m.html").json
    assert [one["scores"] for one in result["people"]] == [
        {"double": 100, "echo": 0},
        {"double": 0, "echo": 100},
    ]
    assert [one["passed"] for one in result["people"][0]["attempts"]["double"]] == [3, 1]


def test_a_fault_of_form_gets_its_mend_and_the_workspace_is_no_class(tk, write, contest):
    write("class/ann/b.py", "print(input(), end='')")
    assert "missing-final-newline" in tk("contest", "run", "class").err
    assert "holds the problems' own files" in tk("contest", "run", ".").err


def test_a_run_of_several_programs_counts_past_the_first_failure(tk, write, contest):
    write("validators/double.yaml", DOUBLE.replace("0.5s", "5s"))
    result = tk("run", "double", write("a.py", SMALL_ONLY), write("b.py", "print(4)"), "--json")
    assert [one["passed"] for one in result.json["solutions"]] == [2, 1]


def test_every_language_has_every_word():
    def keys(table):
        return {key: keys(word) if isinstance(word, dict) else word.count("{") for key, word in table.items()}

    shapes = [keys(yaml.load(path.read_bytes(), yaml.BaseLoader)) for path in FILES.values()]
    assert list(FILES) == ["en", "kk", "ru", "uk"] and shapes == shapes[:1] * 4
