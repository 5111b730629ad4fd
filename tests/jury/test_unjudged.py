"""A language whose tools are missing costs only its own programs their verdicts."""

import csv

import pytest

from programs import DOUBLE, DOUBLER

PASCAL = "begin end.\n"


@pytest.fixture(autouse=True)
def problem(write):
    write(
        "validators/p.yaml", DOUBLE + "subtasks: {small: {points: 40, values: {n: ..9}}, all: {points: 60}}\n"
    )
    write("languages.yaml", "pascal:\n  build: no-such-compiler {source}\n")
    write("reference/p/solution.py", DOUBLER)
    for number in 1, 2:
        write(f"t/{number}.in", f"{number}\n")
        write(f"t/{number}.out", f"{2 * number}\n")


@pytest.mark.parametrize(
    "language",
    ["build: no-such-compiler {source}", "build: 'false'", "build: []\n  run: no-such-tool {source}"],
)
def test_the_others_get_their_marks_in_every_form(tk, write, tmp_path, language):
    write("languages.yaml", f"pascal:\n  {language}\n")
    write("class/a.py", DOUBLER)
    write("class/b.pas", PASCAL)
    call = "run", "p", "class", "--tests", "t", "--no-sandbox"
    done = tk(*call, "--csv", "marks.csv", "--html", "marks.html")
    assert done.code == 3 and "1 of 2 could not be judged" in done.err
    assert [line.split()[1:5] for line in done.out.splitlines()[1:3]] == [
        ["AC", "100", "40", "60"],
        ["UNJUDGED", "-", "-", "-"],
    ]
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["verdict"], row["score"], row["all"]) for row in rows] == [
        ("AC", "100", "60"),
        ("UNJUDGED", "", ""),
    ]
    assert "fp-compiler" in rows[1]["message"]
    page = (tmp_path / "marks.html").read_text()
    assert "1 of 2 solutions could not be judged" in page and ">UNJUDGED<" in page
    record = tk(*call, "--json", "--jobs", "4").json
    assert not record["ok"] and [one["score"] for one in record["solutions"]] == [100, None]
    assert [block["score"] for block in record["solutions"][1]["subtasks"]] == [None, None]


def test_an_unjudged_wrong_solution_is_neither_rejected_nor_passed(tk, write):
    write("reference/p/wrong/b.pas", PASCAL)
    ran = tk("run", "p", "--tests", "t")
    assert ran.code == 3 and "1 of 2 as expected" in ran.out
    audited = tk("audit", "p", "--tests", "t", "--effort", "0")
    assert audited.code == 3 and "b.pas is not judged" in audited.out and "No test rejects" not in audited.out
    exported = tk("export", "p", "--tests", "t", "--format", "kattis-2025")
    assert exported.code == 3 and "no-such-compiler" in exported.err


def test_the_search_goes_on_without_it(tk, write, monkeypatch):
    monkeypatch.setattr("setterkit.search.session.WORK", 100_000)
    write("reference/p/wrong/b.pas", PASCAL)
    done = tk("gen", "p", "--count", "30")
    assert done.code == 0 and "the search did not try reference/p/wrong/b.pas" in done.err


def test_a_packages_solution_in_an_unknown_language_is_unjudged(tk, write):
    write("seeds/p/imported-001.in", "1\n")
    write("reference/p/other.kt", "fun main() {}\n")
    done = tk("run", "p", "--tests", "t", "--json", "--no-sandbox")
    assert (done.code, [one["verdict"] for one in done.json["solutions"]]) == (3, ["AC", "UNJUDGED"])
