import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

SKY, MINUTES = "3 4\nc..c\n..c.\n....\n", "0 1 2 0\n-1 -1 0 1\n-1 -1 -1 -1\n"
WRONG = MINUTES.replace("0 1\n", "0 2\n")


@pytest.fixture
def files(write):
    for name, text in {
        "in": SKY,
        "ans": MINUTES,
        "wrong": WRONG,
        "spaced": MINUTES.replace("\n", " \n"),
    }.items():
        write(name, text)


def test_a_wrong_answer_is_shown_beside_the_right_one(tk, files):
    result = tk("check", "clouds", "in", "wrong")
    assert result.code == 1
    assert result.out == (
        "WA wrong:2:9: expected '1', found '2'\n"
        "    expected -1·-1·0·1⏎\n"
        "    found    -1·-1·0·2⏎\n"
        "                     ^\n"
    )


def test_verdicts_exit_codes_and_json(tk, files, write):
    assert tk("check", "clouds", "in", "-", "ans", stdin=MINUTES.encode()).code == 0
    result = tk("check", "clouds", "in", "spaced", "ans", "--json")
    assert (result.code, result.json["verdict"], result.json["line"], result.json["column"]) == (
        1,
        "PE",
        1,
        8,
    )
    assert "trailing-spaces" in result.json["message"]
    assert tk("check", "clouds", "in", "spaced", "ans", "--allow", "trailing-spaces").code == 0
    assert tk("check", "clouds", "in", "spaced", "ans", "--mode", "tokens").code == 0
    write("bad", SKY.replace("c..c", "c..x"))
    for answer in ["ans"], []:
        result = tk("check", "clouds", "bad", "ans", *answer)
        assert (result.code, result.out[:14]) == (3, "FAIL bad:2:4: ")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["in", "none"], "none: no such file"),
        (["in", "."], "this is a folder"),
        ([".", "in"], "a file is needed"),
        (["in"], "INPUT OUTPUT"),
        (["-", "-"], "only one file"),
        (["in", "ans", "--mode", "token"], "did you mean 'tokens'?"),
        (["in", "ans", "--allow", "cr"], "crlf"),
        (["in", "ans", "ans", "--protocol", "dmoj"], "testlib, kattis or cms"),
    ],
)
def test_a_wrong_call(tk, files, args, words):
    result = tk("check", "clouds", *args)
    assert result.code == 2
    assert words in result.err


@pytest.mark.parametrize(
    "data", [b"\x1b]0;x\x07\x1b[2J", b"0 1\xc2\x9b2", b"0 1\xc3(\n", b"\0" * 999, b"0\r\x08"]
)
def test_no_output_reaches_the_terminal_as_control_codes(tk, files, write, data):
    write("out", data)
    result = tk("check", "clouds", "in", "out", "ans")
    assert result.code == 1
    assert result.out.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("output", "testlib", "kattis", "cms"),
    [
        ("ans", (0, "ok "), 42, "1\n"),
        ("wrong", (1, "wrong answer line 2"), 43, "0\n"),
        ("spaced", (2, "wrong output format"), 43, "0\n"),
    ],
)
def test_as_a_judges_checker(tk, files, tmp_path, output, testlib, kattis, cms):
    result = tk("check", "clouds", "--protocol", "testlib", "--", "in", output, "ans", "report", "-appes")
    assert (result.code, result.err[: len(testlib[1])], result.out) == (*testlib, "")
    assert "<result outcome" in Path("report").read_text()
    (tmp_path / "feedback").mkdir()
    args = "check", "clouds", "--protocol", "kattis", "in", "ans", "feedback/", "case_sensitive"
    assert tk(*args, stdin=Path(output).read_bytes()).code == kattis
    assert Path("feedback/judgemessage.txt").read_text().strip()
    result = tk("check", "clouds", "--protocol", "cms", "in", "ans", output)
    assert (result.code, result.out) == (0, cms)
    assert "expected" not in result.err.splitlines()[0]
    args = (
        "check",
        "clouds",
        "--protocol",
        "testlib",
        "--",
        "--testset",
        "tests",
        "in",
        output,
        "ans",
        "--group",
        "1",
    )
    assert tk(*args).code == testlib[0]


@pytest.mark.parametrize("protocol", ["testlib", "kattis", "cms"])
@pytest.mark.parametrize(
    "args", [["clouds", "none", "ans", "."], ["nothing", "in", "ans", "."], ["clouds", "in"]]
)
def test_a_mistake_never_reads_as_a_verdict_to_a_judge(tk, files, protocol, args):
    result = tk("check", "--protocol", protocol, *args)
    assert (result.code, result.out) == (3, "")


def test_what_a_checker_prints_stays_out_of_the_result(tk, write):
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..9}\n")
    write(
        "checkers/p.py",
        "print('loaded')\ndef check(values, output, answer):\n    print(1)\n    return output.int() / 4\n",
    )
    write("in", "1\n")
    assert tk("check", "p", "in", "in", "in", "--json").json["score"] == 0.25
    assert tk("check", "p", "in", "in", "in").out == "WA (score 0.25) partly right\n"
    result = tk("check", "p", "in", "in", "in", "--protocol", "cms")
    assert (result.out, result.err) == ("0.25\n", "partly right\n")
    assert tk("check", "p", "in", "in", "in", "--protocol", "testlib", "--full-score", "100").err.startswith(
        "points 25 "
    )


FIELDS = {".*.*...": "1*2*100", ".***...**.*.*": "1***101**2*2*", "....": "0000", "****": "****"}
FIELDS |= {".": "0", "**": "**", "*.": "*1"}


@pytest.fixture
def fields(write):
    for number, (field, hints) in enumerate(FIELDS.items(), 1):
        write(f"tests/{number:03}.in", f"{len(field)}\n{field}\n")
        write(f"tests/{number:03}.ans", f"{hints}\n")


@pytest.mark.parametrize(
    ("solve", "score"), [(lambda field: "0" * len(field), 7), (str, 11), (FIELDS.get, 100)]
)
def test_an_archive_of_outputs_is_scored_by_subtask(tk, fields, solve, score):
    with zipfile.ZipFile("mine.zip", "w") as archive:
        for number, field in enumerate(FIELDS, 1):
            archive.writestr(f"mine/{number}.out", solve(field) + "\n")
    result = tk("check", "minesweeper", "tests", "mine.zip", "--json")
    assert (result.code, result.json["score"], result.json["maximum"]) == (int(score < 100), score, 100)
    assert (result.json["verdict"], len(result.json["tests"])) == ("AC" if score == 100 else "WA", 7)
    assert tk("check", "minesweeper", "tests", "mine.zip").out.endswith(f"score: {score} of 100\n")


def test_a_missing_output_loses_and_a_stray_one_is_named(tk, fields, write):
    write("mine/005.out", "0\n")
    write("mine/099.out", "0\n")
    result = tk("check", "minesweeper", "tests", "mine", "--json")
    assert [test["code"] for test in result.json["tests"]].count("no-output") == 6
    assert result.json["score"] == 0
    assert "099.out: matches no test" in result.err


def test_an_output_beside_its_input_is_not_its_own_answer(tk, write):
    write("both/1.in", "2\n*.\n")
    write("both/1.out", "*2\n")
    assert tk("check", "minesweeper", "both", "both", "--json").json["verdict"] == "WA"


def test_an_invalid_test_in_a_set_is_the_jurys_failure(tk, fields, write):
    write("tests/006.in", "3\n**\n")
    write("mine/001.out", "wrong\n")
    result = tk("check", "minesweeper", "tests", "mine")
    assert result.code == 3
    assert "FAIL tests/006.in:2:" in result.out


def test_a_small_check_loads_nothing_heavy_and_nothing_posix(tk, files, tmp_path):
    script = (
        "import sys; from setterkit.cli.main import run\n"
        "assert run(['check', 'clouds', 'in', 'spaced', 'ans']) == 1\n"
        "assert not {'numpy', 'yaml', 'jsonschema', 'rich', 'resource', 'pty'} & set(sys.modules)"
    )
    tk("check", "clouds", "in", "ans", "ans")  # fills the cache
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True).stderr == b""


def test_a_letters_twin_is_named_only_where_it_is_expected(tk, write):
    write("validators/p.yaml", "input: [n]\nvalues: {n: 1..9}\n")
    files = write("i", "1\n"), write("o", "Введіть\n")
    assert "looks like" not in tk("check", "p", *files, write("a", "1\n")).out
    assert "looks like Latin 'B'" in tk("check", "p", *files, write("a", "Bob\n")).out
