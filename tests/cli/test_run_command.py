import csv
import shutil
import zipfile

import pytest

from programs import DOUBLE, DOUBLER, doubling, needs, needs_sandbox, verdicts
from setterkit.store.workspace import shipped_root
from setterkit.workflows.run import entries as judge_entries

pytestmark = needs_sandbox

SUBTASKS = DOUBLE + "subtasks:\n  small: {points: 30, values: {n: ..3}}\n  full: {points: 70}\n"
SMALL_ONLY = "print(2 * min(3, int(input())))\n"

BY_FILES = "print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))"


def test_a_class_gets_a_table_json_csv_and_html(tk, write, tmp_path):
    doubling(write, SUBTASKS)
    sources = {"ok": DOUBLER, "part": SMALL_ONLY, "crash": "1 / 0", "broken": "(", "spaces": "print(2, '')"}
    for name, source in sources.items():
        write(f"class/{name}/{name}.py", source)
    write("class/notes.docx", "")
    write("class/__MACOSX/._ok.py", "")
    result = tk("run", "double", "class", "--json", "--csv", "t.csv", "--html", "t.html")
    assert result.code == 1 and result.json["notes"] == [
        "class/notes.docx: skipped: no language has its suffix"
    ]
    assert verdicts(result) == {"broken": "CE", "crash": "RE", "ok": "AC", "part": "WA", "spaces": "PE"}
    assert [one["score"] for one in result.json["solutions"]] == [0, 0, 100, 30, 0]
    assert {"name", "verdict", "seconds", "memory_mib"} <= result.json["solutions"][2]["tests"][0].keys()
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0][:5] == ["solution", "verdict", "score", "small", "full"]
    assert rows[4][:5] + rows[4][6:8] == ["class/part/part.py", "WA", "30", "30", "0", "0.5", "4"]
    assert "class/part/part.py" in (tmp_path / "t.html").read_text("utf-8")
    row = tk("run", "double", "class").out.splitlines()[4]
    assert row.split()[:5] == ["class/part/part.py", "WA", "30", "30", "0"]
    assert row.split()[5] == rows[4][-2] == "3" and result.json["solutions"][2]["passed"] == 4
    assert "of 0.5 s  4: line 1: " in row


def test_names_and_messages_stay_text(tk, write, tmp_path):
    doubling(write)
    names = ["=1+1.py", "@a;=b.py", "\x1b[2J[red].py"]
    for name in names:
        write(name, "raise SystemExit('\\x1b[2J')")
    result = tk("run", "double", *names, "--csv", "t.csv")
    assert "\x1b" not in result.out and "\\x1b[2J[red].py" in result.out
    rows = list(csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [row[0] for row in rows[1:3]] == ["'=1+1.py", "'@a;'=b.py"]


def test_an_archive_of_submissions_and_no_link_out_of_a_folder(tk, write, tmp_path):
    doubling(write)
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("ann/a.py", DOUBLER)
    write("class/b.py", DOUBLER)
    (tmp_path / "class/copy.py").symlink_to(tmp_path / "reference/double/solution.py")
    result = tk("run", "double", "class.zip", "class", "--json")
    assert (result.code, verdicts(result)) == (0, {"a": "AC", "b": "AC"})
    assert "class/copy.py: skipped" in result.err


@pytest.mark.parametrize("jobs", [1, 3])
def test_tests_that_cannot_change_the_score_are_skipped(tk, write, jobs):
    doubling(write, SUBTASKS, (50, 60, 1, 70, 2))
    write("a.py", SMALL_ONLY)
    one = tk("run", "double", "a.py", "--json", "--jobs", jobs).json["solutions"][0]
    assert ([test["name"] for test in one["tests"]], one["skipped"], one["score"]) == (
        ["1", "3", "5"],
        ["2", "4"],
        30,
    )
    one = tk("run", "double", "a.py", "--json", "--jobs", jobs, "--all").json["solutions"][0]
    assert ([test["verdict"] for test in one["tests"]], one["score"]) == (["WA", "WA", "AC", "WA", "AC"], 30)


def test_minesweeper_scores(tk, write, tmp_path):
    shutil.copytree(
        shipped_root() / "seeds/minesweeper", tmp_path / "t", ignore=shutil.ignore_patterns("*.md")
    )
    for name, field in {"a": "...", "b": "***", "c": "*.*"}.items():
        write(f"t/{name}.in", f"3\n{field}\n")
    write("zeros.py", "print('0' * int(input()))")
    write("echo.py", "input(); print(input())")
    result = tk("run", "minesweeper", "zeros.py", "echo.py", "--tests", "t", "--json")
    assert [(one["score"], one["maximum"]) for one in result.json["solutions"]] == [(7, 100), (11, 100)]


def test_a_checkers_partial_scores_count_and_its_crash_is_no_verdict(tk, write):
    doubling(write, SUBTASKS)
    write("checkers/double.yaml", "mode: custom\n")
    write(
        "checkers/double.py",
        "def check(values, output, answer):\n    return 1 / (1 + (6 // output.int() == 1))",
    )
    write("a.py", "print(6 if input() == '50' else 1)")
    write("b.py", "print(0)")
    result = tk("run", "double", "a.py", "b.py", "--json")
    assert (result.code, verdicts(result), result.json["solutions"][0]["score"]) == (
        3,
        {"a": "WA", "b": "FAIL"},
        65,
    )


def test_named_files(tk, write):
    doubling(write, DOUBLE.replace("0.5s", "5s") + "files: {input: input.txt, output: output.txt}\n")
    write("reference/double/solution.py", BY_FILES)
    write(
        "files.py", "print('noise'); print(2 * int(open('input.txt').read()), file=open('output.txt', 'w'))"
    )
    write("screen.py", "print(2 * int(open('input.txt').read()))")
    write("huge.py", "open('output.txt', 'w').write('z' * 70_000_000)")
    result = tk("run", "double", "files.py", "screen.py", "huge.py", "--json")
    assert verdicts(result) == {"files": "AC", "screen": "WA", "huge": "OLE"}
    assert result.json["solutions"][1]["message"] == "it wrote no file output.txt"


def test_the_problems_own_solutions_must_behave_as_they_say(tk, write):
    doubling(write, SUBTASKS)
    cases = {
        "wrong/plain": (SMALL_ONLY, None),
        "wrong/stated": ("# expect: WA or TLE, score 30\n" + SMALL_ONLY, None),
        "slow": ("# expect: AC or TLE\nn = int(input())\nwhile n > 9: pass\nprint(2 * n)", None),
        "wrong/passes": (DOUBLER, "a wrong solution passes every test"),
        "wrong/typo": ("(", "it does not compile"),
        "wrong/verdict": ("# expect: TLE\n" + SMALL_ONLY, "it should get TLE, but gets WA"),
        "wrong/score": ("# expect: 40..60\n" + SMALL_ONLY, "it should get score 40..60, but scores 30"),
        "mistaken": (SMALL_ONLY, "a right solution gets WA"),
    }
    write("reference/double/wrong/plain.py", SMALL_ONLY)
    assert tk("run", "double").code == 0
    for name, (source, _) in cases.items():
        write(f"reference/double/{name}.py", source)
    result = tk("run", "double", "--json")
    surprises = {
        one["path"][len("reference/double/") : -3]: one["surprise"] for one in result.json["solutions"]
    }
    assert (result.code, surprises) == (
        1,
        {"solution": None} | {name: case[1] for name, case in cases.items()},
    )


def test_with_no_sandbox_only_the_problems_own_solutions_run(tk, write, monkeypatch, tmp_path):
    doubling(write)
    write("a.py", f"open({str(tmp_path / 'ran')!r}, 'w')\n" + DOUBLER)
    monkeypatch.setattr(judge_entries, "sandbox_fault", lambda: "it needs Linux")
    own, refused = tk("run", "double"), tk("run", "double", "a.py")
    assert own.code == 0 and "without a sandbox" in own.err
    assert refused.code == 3 and "--no-sandbox" in refused.err and not (tmp_path / "ran").exists()
    assert tk("run", "double", "a.py", "--no-sandbox").code == 0


def test_a_workspace_adds_a_language_and_changes_one(tk, write):
    doubling(write)
    write("languages.yaml", "shell:\n  suffixes: [.sh]\n  run: sh {source}\npython:\n  time_factor: 3\n")
    write("a.sh", "read n; echo $((2 * n))")
    solutions = tk("run", "double", "a.sh", "reference/double/solution.py", "--json").json["solutions"]
    assert [(one["verdict"], one["time_limit"]) for one in solutions] == [("AC", 0.5), ("AC", 1.5)]


@pytest.mark.parametrize(
    ("files", "args", "code", "said"),
    [
        ({}, ["absent.py"], 2, "absent.py: no such file"),
        ({"a.txt": "x"}, ["a.txt"], 2, "a.txt: no language has the suffix"),
        ({"class/a.txt": ""}, ["class"], 2, "class: there is no program here"),
        ({}, ["--csv", "testsets"], 2, "testsets: this is a folder"),
        ({"t/1.in": "101\n"}, ["--tests", "t"], 3, "t/1.in:1: the test is invalid"),
        (
            {"reference/double/wrong/a.py": "\n# expect: WRONG"},
            [],
            2,
            "wrong/a.py:2: cannot read the expectation",
        ),
        ({"languages.yaml": "go:\n  suffixes: [.go]\n"}, [], 2, "languages.yaml:1: 'go' has no 'run'"),
        ({"languages.yaml": "c:\n  run: x {exe}\n"}, [], 2, "languages.yaml:2: unknown placeholder {exe}"),
        ({"languages.yaml": "python:\n  run: absent {source}\n"}, [], 3, "need 'absent'"),
        ({}, ["--cluster", ""], 2, "not a scheduler's address"),
    ],
)
def test_a_mistake_gets_one_message(tk, write, files, args, code, said):
    doubling(write)
    for name, content in files.items():
        write(name, content)
    result = tk("run", "double", *args)
    assert (result.code, result.out) == (code, "") and said in result.err


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (DOUBLER.encode("utf-16"), "the source is in UTF-16"),
        (f"{DOUBLER}\n# сума\n".encode("cp1251"), "of the source is not UTF-8"),
        (b"{\\rtf1 print(2)", "RTF"),
    ],
)
def test_a_source_that_is_not_plain_text_is_named(tk, write, source, words):
    doubling(write)
    (solution,) = tk("run", "double", write("a.py", source), "--json").json["solutions"]
    assert solution["verdict"] == "CE" and words in solution["message"]


def test_a_program_that_overlooks_the_input_file_is_told(tk, write):
    doubling(write, DOUBLE + "files: {input: input.txt, output: output.txt}\n")
    write("reference/double/solution.py", BY_FILES)
    assert "the input is in the file input.txt" in tk("run", "double", write("a.py", DOUBLER)).out


def test_each_students_archive_is_opened_and_a_bad_one_stops_nobody(tk, write, tmp_path):
    doubling(write)
    write("class/bob.rar", b"Rar!\x1a\x07\x00")
    write("class/cy.py", SMALL_ONLY)
    with zipfile.ZipFile(tmp_path / "class/ann.zip", "w") as archive:
        archive.writestr("task/ann.py", DOUBLER)
    result = tk("run", "double", "class", "--json").json
    assert [(one["path"], one["verdict"]) for one in result["solutions"]] == [
        ("class/ann.zip/task/ann.py", "AC"),
        ("class/cy.py", "WA"),
    ]
    assert result["notes"][0].startswith("class/bob.rar: skipped: this is a RAR")


@needs("g++")
def test_a_program_that_builds_only_as_cpp17_is_accepted_and_named_once(tk, write):
    doubling(write)
    write(
        "old.cpp",
        '#include <cstdio>\nint main() { int concept; scanf("%d", &concept);\n'
        'printf("%d\\n", 2 * concept); }',
    )
    result = tk("run", "double", "old.cpp", "--no-sandbox", "--jobs", "2")
    assert (result.code, result.err.count("old.cpp: builds only with -std=gnu++17")) == (0, 1)
