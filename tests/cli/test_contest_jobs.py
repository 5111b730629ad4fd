from importlib.util import find_spec

import pytest
import yaml

from programs import DOUBLE, DOUBLER

needs_pdf = pytest.mark.skipif(not find_spec("typst"), reason="needs typst")


@pytest.fixture
def contest(write):
    for name in ("two", "подвій"):
        write(f"validators/{name}.yaml", f"title: Task {name}\n{DOUBLE.replace('0.5s', '5s')}")
        write(f"gen/{name}.yaml", "count: 4\neffort: 0\n")
        write(f"reference/{name}/solution.py", DOUBLER)
        write(f"seeds/{name}/sample-1.in", "7\n")
        write(f"seeds/{name}/statement.en.md", f"Double the number, says {name}.\n")
    write("contest.yaml", "title: 'Spring: <b>'\nproblems: [two, подвій]\n")


def column(result, key):
    return [problem.get(key) for problem in result.json["problems"]]


def test_gen_makes_only_what_is_stale_and_goes_on_after_a_failure(tk, write, contest):
    assert column(tk("contest", "gen", "--json"), "skipped") == [False, False]
    write("reference/two/solution.py", "print(3 * int(input()))")
    assert column(tk("contest", "gen", "--json"), "skipped") == [False, True]
    write("validators/two.yaml", "input: [n]\nvalue: {}\n")
    result = tk("contest", "gen", "--count", 5, "--json")
    assert (result.code, column(result, "ok"), column(result, "count")) == (2, [False, True], [None, 5])
    assert "A two, description: validators/two.yaml:2: unknown key 'value'" in tk("contest", "gen").out


def test_audit_lists_what_is_left_until_nothing_is(tk, write, tmp_path, contest):
    def left():
        result = tk("contest", "audit", "--effort", 0, "--json")
        return result.code, [[one["about"] for one in todo] for todo in column(result, "todo")]

    assert left() == (1, [["tests"], ["tests"]])
    tk("contest", "gen", "--count", 10)
    assert left() == (0, [[], []])
    write("reference/two/wrong/same.py", DOUBLER)
    write("seeds/two/statement.uk.md", "Подвойте число.\n")
    write("contest.yaml", "title: Spring\nproblems: [two, подвій]\nlanguages: [uk, en]\n")
    assert left() == (1, [["tests", "time limit"], ["statement"]])


def test_the_booklet_has_every_problem_in_one_language_or_is_not_written(tk, write, tmp_path, contest):
    assert tk("contest", "statement", "--out", "b.html").code == 0
    page = (tmp_path / "b.html").read_text("utf-8")
    assert page.index("Spring: &lt;b&gt;") < page.index("says two") < page.index("says подвій")
    write("seeds/two/statement.uk.md", "Подвойте число.\n")
    result = tk("contest", "statement", "--out", "uk.html", "--language", "uk")
    assert result.code == 2 and "write seeds/подвій/statement.uk.md" in result.out
    assert not (tmp_path / "uk.html").exists()


@needs_pdf
def test_domjudge_gets_what_its_importer_reads_and_the_same_bytes_again(tk, write, tmp_path, contest):
    times = "name: spring\nstart: 2027-03-14 10:00+02:00\nduration: 2h 30m\nfreeze: 30m\n"
    write("contest.yaml", f"title: Spring\nproblems: [two, подвій]\n{times}")
    tk("contest", "gen")
    assert [tk("contest", "export", "--format", "domjudge").code for _ in range(2)] == [0, 0]
    folder = tmp_path / "exports/domjudge/spring"
    assert yaml.safe_load((folder / "contest.yaml").read_bytes()) == {
        "id": "spring",
        "name": "Spring",
        "start_time": "2027-03-14T10:00:00+02:00",
        "duration": "2:30:00",
        "scoreboard_freeze_duration": "0:30:00",
    }
    problems = yaml.safe_load((folder / "problems.yaml").read_bytes())
    assert [(one["id"], one["label"]) for one in problems] == [("two", "A"), ("spring-B", "B")]
    assert all((folder / one["id"] / "problem.yaml").is_file() for one in problems)
    assert (folder / "problemset.pdf").read_bytes().startswith(b"%PDF")


def test_an_export_is_all_or_nothing(tk, write, tmp_path, contest):
    tk("contest", "gen")
    wrong = write("reference/подвій/wrong/same.py", DOUBLER)
    result = tk("contest", "export", "--format", "zip", "--out", "out/all", "--json")
    assert (result.code, column(result, "ok"), list((tmp_path / "out").iterdir())) == (3, [True, False], [])
    wrong.unlink()
    assert tk("contest", "export", "--format", "zip", "--out", "out/all").code == 0
    assert sorted(path.name for path in (tmp_path / "out/all").iterdir()) == ["two.zip", "подвій.zip"]
