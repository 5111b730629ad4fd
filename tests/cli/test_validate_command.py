import subprocess
import sys
import tarfile

import pytest

from packing import tar_of, zip_of

INPUT, ANSWER = b"2 3\n.c.\n..c\n", b"-1 0 1\n-1 -1 0\n"
OTHER, OTHER_ANSWER = b"1 1\nc\n", b"0\n"
SUM = "input: [a b]\nvalues: {a b: 1..9}\n"


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def warnings_of(result):
    return [(warning["code"], warning["path"]) for warning in result.json["warnings"]]


def test_a_fault_has_its_place_cause_and_line(tk, write):
    write("upload/7.in", "2 4\n....\n..с.\n")
    result = tk("validate", "clouds", "upload/7.in")
    first, excerpt, caret, mend = result.out.splitlines()
    assert first.startswith("upload/7.in:3:3: row: found Cyrillic 'с' (U+0441), which looks like Latin 'c'")
    assert (excerpt, caret) == ("    ..с.", "      ^")
    assert mend.startswith("    --fix can replace")
    assert result.code == 1


@pytest.mark.parametrize("pack", [zip_of, lambda files: tar_of(files, "gz")])
@pytest.mark.parametrize("path", ["upload", "-"])
def test_an_archive_is_taken_whole(tk, write, pack, path):
    files = {"10.in": INPUT, "10.out": ANSWER, "2.in": OTHER, "2.out": b"1\n", "3.in": b"0 0\n", "3.out": b""}
    packed = pack({f"task/{name}": data for name, data in files.items()} | {"__MACOSX/._2.in": b"\0"})
    write("upload", packed)
    result = tk("validate", "clouds", path, "--json", stdin=packed)
    rows = [(f["path"], f["ok"], f["valid"], f["answer"]["verdict"]) for f in result.json["files"]]
    assert rows == [
        (f"{path}/task/2.in", False, True, "WA"),
        (f"{path}/task/3.in", False, False, None),
        (f"{path}/task/10.in", True, True, "AC"),
    ]
    (fault,) = result.json["files"][0]["problems"]
    assert (fault["code"], fault["path"], fault["line"]) == ("wrong-answer", f"{path}/task/2.out", 1)
    assert result.json["skipped"] == [{"path": f"{path}/__MACOSX/._2.in", "reason": "system litter"}]
    assert (result.code, result.json["ok"]) == (1, False)


def test_warnings_fail_only_a_strict_run(tk, write):
    files = {"1.in": "1\n.\n", "1.out": "0\n", "2.in": "1\n.\n", "3.out": "0\n", "notes.docx": ""}
    for name, data in files.items():
        write(f"up/{name}", data)
    result = tk("validate", "minesweeper", "up", "--json")
    assert warnings_of(result) == [
        ("missing-input", "up/3.out"),
        ("skipped", "up/notes.docx"),
        ("missing-answer", "up/2.in"),
        ("duplicate", "up/2.in"),
        ("empty-subtask", None),
    ]
    assert result.json["files"][0]["subtasks"] == ["no-mines", "full"]
    assert result.json["subtasks"] == {"no-mines": 2, "all-mines": 0, "full": 2}
    assert result.code == 0
    strict = tk("validate", "minesweeper", "up", "--strict")
    assert strict.code == 1
    assert "subtask 'all-mines' has no valid test" in strict.out


def test_one_file_gets_one_line(tk):
    assert tk("validate", "minesweeper", "-", stdin=b"1\n*\n").out == "-: valid; subtasks: all-mines, full\n"


@pytest.mark.parametrize("files", [{}, {"readme.txt": b"", ".DS_Store": b""}, {"1.out": b"0\n"}])
def test_an_upload_with_no_tests_fails(tk, write, files):
    result = tk("validate", "clouds", write("a.zip", zip_of(files)))
    assert result.code == 1
    assert "no tests found" in result.out


def test_the_problems_checker_judges_the_answers(tk, write, tmp_path):
    write("validators/sum.yaml", SUM)
    write("up/1.in", "1 2\n")
    write("up/1.out", "0.50001 \r\n")
    assert warnings_of(tk("validate", "sum", "up", "--json")) == [("answers-unchecked", None)]
    write("reference/sum/solution.py", "a, b = map(int, input().split())\nprint(a / b)\n")
    assert tk("validate", "sum", "up").code == 1
    assert tk("validate", "sum", "up", "--no-answers").code == 0
    write("checkers/sum.yaml", "mode: floats\ntolerance: 1e-3\n")
    assert tk("validate", "sum", "up", "--fix", "--out", "clean").code == 0
    assert (tmp_path / "clean" / "1.out").read_bytes() == b"0.50001 \n"
    write("reference/sum/solution.py", "raise SystemExit(5)\n")
    result = tk("validate", "sum", "up")
    assert result.code == 3
    assert "up/1.in" in result.err


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_swapped_files_are_named_and_put_right(tk, write, tmp_path, newline):
    write("up/1.in", ANSWER.replace(b"\n", newline))
    write("up/1.out", INPUT.replace(b"\n", newline))
    assert [p["code"] for p in tk("validate", "clouds", "up", "--json").json["files"][0]["problems"]] == [
        "swapped"
    ]
    assert warnings_of(tk("validate", "clouds", "up", "--json", "--no-answers")) == [
        ("maybe-swapped", "up/1.out")
    ]
    assert tk("validate", "clouds", "up", "--fix", "--out", "clean").code == 0
    assert files_in(tmp_path / "clean") == {"1.in": INPUT, "1.out": ANSWER}


def test_an_answer_that_only_reads_as_an_input_is_not_a_swap(tk, write):
    write("validators/double.yaml", "input: [n]\nvalues: {n: 1..9}\n")
    write("reference/double/solution.py", "print(2 * int(input()))\n")
    write("up/1.in", "10\n")
    write("up/1.out", "3\n")
    result = tk("validate", "double", "up", "--json")
    assert result.json["files"][0]["problems"][0]["name"] == "n"
    assert warnings_of(result) == []


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "word": lambda text: text.replace("c", "с").replace("-", "−").replace(" ", "\u00a0").encode(),
    "spaces": lambda text: text.replace(" ", "  ").replace("\n", " \n").encode(),
    "blank lines": lambda text: (text + "\n\n").encode(),
    "no newline": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_fix_writes_clean_copies_and_lists_the_changes(tk, write, tmp_path, save):
    originals = {"1.in": save(INPUT.decode()), "1.out": save(ANSWER.decode()), "2.in": OTHER}
    for name, data in originals.items():
        write(f"up/{name}", data)
    result = tk("validate", "clouds", "up", "--fix", "--out", "clean", "--json")
    assert files_in(tmp_path / "clean") == {"1.in": INPUT, "1.out": ANSWER, "2.in": OTHER}
    assert files_in(tmp_path / "up") == originals
    assert [{change["path"] for change in f["changes"]} for f in result.json["files"]] == [
        {"up/1.in", "up/1.out"},
        set(),
    ]
    assert result.code == 0


def test_fix_never_changes_a_value(tk, write, tmp_path):
    write("up/1.in", "2 3\r\n.c.\r\n..\r\n")
    write("up/1.out", ANSWER)
    write("up/2.in", OTHER)
    write("up/2.out", "1\r\n")
    result = tk("validate", "clouds", "up", "--fix", "--out", "clean")
    assert files_in(tmp_path / "clean") == {"2.in": OTHER}
    assert "up/1.in: not copied" in result.out
    assert "up/2.out: not copied" in result.out
    assert result.code == 1


def test_fix_overwrites_nothing(tk, write, tmp_path):
    write("up/1.in", OTHER)
    write("up/2.in", INPUT.replace(b"\n", b"\r\n"))
    write("taken/2.in", "mine")
    before = files_in(tmp_path)
    for out in ("up", "taken", "taken/2.in"):
        result = tk("validate", "clouds", "up", "--fix", "--out", out)
        assert result.code == 2
        assert f"{out.split('/')[0]}/2.in" in result.err
    assert files_in(tmp_path) == before
    assert [tk("validate", "clouds", "up", "--fix", "--out", "clean").code for _ in range(2)] == [0, 0]


def test_no_name_or_link_leads_outside_out(tk, write, tmp_path):
    link = tarfile.TarInfo("door")
    link.type, link.linkname = tarfile.SYMTYPE, "../.."
    names = ["../../1.in", f"{tmp_path}/2.in", "..\\..\\3.in", "door/4.in", "5.in", "./5.in", "5.in/6.in"]
    write("a.tar", tar_of({link: b""} | dict.fromkeys(names, OTHER)))
    assert tk("validate", "clouds", "a.tar", "--fix", "--out", "deep/er/clean").code == 0
    written = set(files_in(tmp_path)) - {"a.tar"}
    assert len(written) == len(names)
    assert all(name.startswith("deep/er/clean/") for name in written)
    (tmp_path / "linked").mkdir()
    (tmp_path / "linked" / "door").symlink_to(tmp_path / "deep")
    assert "outside --out" in tk("validate", "clouds", "a.tar", "--fix", "--out", "linked").err
    assert set(files_in(tmp_path)) - {"a.tar"} == written


def test_names_cannot_steer_the_terminal(tk, write):
    result = tk("validate", "clouds", write("a.zip", zip_of({"\x1b[2J\n1.in": OTHER})))
    assert "\\x1b[2J\\n1.in: valid" in result.out


@pytest.mark.parametrize(
    ("protocol", "valid", "invalid"), [("testlib", 0, 3), ("kattis", 42, 43), ("cms", 0, 1)]
)
def test_as_a_judges_validator(tk, write, protocol, valid, invalid):
    def call(data, *more):
        return tk("validate", "minesweeper", "--protocol", protocol, *more, stdin=data)

    assert (call(b"1\n.\n").code, call(b"1\n.\n").out) == (valid, "")
    assert call(b"", write("1.in", "1\n.\n")).code == valid
    assert call(b"1\n.\r\n").code == invalid
    assert call(b"1\nx\n").err.startswith("FAIL -:2:1: " if protocol == "testlib" else "-:2:1: ")
    assert call(zip_of({"1.in": b"1\n.\n"})).code == invalid
    assert call(b"1\n.\n", "--subtask", "no-mines").code == valid
    assert call(b"1\n.\n", "--testset", "tests", "--group", "2").code == invalid
    assert call(b"1\n.\n", "--group", "mines").code == 2


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ((), "give a file"),
        (("nowhere",), "nowhere: no such file"),
        (("a.zip",), "a.zip: this is a RAR archive, not a ZIP archive"),
        (("a.zip", "--fix"), "--out"),
        (("a.zip", "--out", "x"), "--fix"),
        (("--protocol", "dmoj"), "testlib, kattis, cms"),
        ((".", "--protocol", "kattis"), "this is a folder"),
    ],
)
def test_a_wrong_call(tk, write, args, cause):
    write("a.zip", b"Rar!\x1a\x07\x00")
    result = tk("validate", "clouds", *args)
    assert (result.code, result.out) == (2, "")
    assert cause in result.err


def test_the_html_report_shows_each_test(tk, write, tmp_path):
    write("a.zip", zip_of({"<b>1.in": INPUT, "<b>1.out": ANSWER, "second.in": b"1 1\nx\n"}))
    page = tmp_path / "report.html"
    assert tk("validate", "clouds", "a.zip", "--html", page).code == 1
    text = page.read_text(encoding="utf-8")
    assert "&lt;b&gt;1" in text
    assert "second" in text


def test_small_inputs_load_nothing_heavy_and_nothing_of_posix(tk, write, tmp_path):
    write("up/1.in", INPUT)
    tk("validate", "clouds", "up")  # the description is cached now
    barred = "numpy rich yaml jsonschema tarfile fcntl resource setterkit.execute.run"
    script = f"import sys; sys.modules.update(dict.fromkeys({barred.split()}))\n"
    script += "from setterkit.cli.main import main; main()"
    command = [sys.executable, "-c", script, "validate", "clouds", "up"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "1.in: valid" in done.stdout


@pytest.mark.parametrize("group", ["", "0", "samples"])
def test_testlibs_options_are_taken(tk, write, tmp_path, group):
    write("validators/sum.yaml", SUM)
    options = "--testset", "tests", "--group", group, "--testOverviewLogFileName", "log"
    options += "--testMarkupFileName", "markup", "--testCase", "1", "--testCaseFileName", "case"
    assert tk("validate", "sum", "--protocol", "testlib", *options, stdin=b"1 2\n").code == 0
    assert tk("validate", "sum", "--protocol", "testlib", *options, stdin=b"1 0\n").code == 3
    assert (tmp_path / "log").read_bytes() == b""


@pytest.mark.parametrize(
    ("answer", "mended"),
    [
        ("1  200\r\n\r\n−3\t4 ", True),
        ("Output:\n1 200\n-3 4\n", False),
        ("1 200 -3\n4\n", False),
        ("1\xa0200\n-3 4\n", False),
    ],
)
def test_fix_keeps_each_value_of_an_answer_on_its_line(tk, write, tmp_path, answer, mended):
    write("validators/sum.yaml", SUM)
    write("reference/sum/solution.py", "print('1 200\\n-3 4')\n")
    write("up/1.in", "1 2 \n")
    write("up/1.out", answer.encode())
    assert tk("validate", "sum", "up", "--json").json["files"][0]["fixable"] == mended
    result = tk("validate", "sum", "up", "--fix", "--out", "clean")
    assert "the line ends with a space; mend: remove it" in result.out
    assert files_in(tmp_path / "clean").get("1.out") == (b"1 200\n-3 4\n" if mended else None)


@pytest.mark.parametrize(("last", "fixable"), [(b"a", True), (b"b", False)])
def test_fixable_agrees_with_fix_on_a_large_file(tk, write, tmp_path, last, fixable):
    write("validators/p.yaml", "input: [{repeat: 6001, line: s}]\nvalues: {s: {chars: a, length: 1..999}}\n")
    write("up/1.in", (b"a" * 800 + b" \r\n") * 6000 + last)
    assert tk("validate", "p", "up", "--json").json["files"][0]["fixable"] == fixable
    tk("validate", "p", "up", "--fix", "--out", "clean")
    assert (tmp_path / "clean/1.in").exists() == fixable


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
@pytest.mark.parametrize("judge", ["reference", "nothing", "--no-answers"])
def test_fix_converts_from_a_named_encoding_only(tk, write, tmp_path, encoding, judge):
    write("validators/p.yaml", "input: [s]\nvalues: {s: {chars: а-я, length: 1..9}}\n")
    if judge == "reference":
        write("reference/p/solution.py", "print(input())\n")
    texts = {"1.in": "да\n", "1.out": "да\n", "2.in": "нет\n", "2.out": "нет\n"}
    for name, text in texts.items():
        write(f"up/{name}", text.encode("utf-8" if name == "2.in" else encoding))
    call = "validate", "p", "up", *[judge] * judge.startswith("--")
    result = tk(*call, "--fix", "--out", "guessed")
    assert result.code == 1 and not (tmp_path / "guessed/1.in").exists()
    assert result.out.count("--fix --encoding") == (1 if judge == "--no-answers" else 2)
    assert tk(*call, "--fix", "--out", "clean", "--encoding", encoding).code == 0
    assert files_in(tmp_path / "clean") == {name: text.encode() for name, text in texts.items()}
    assert tk(*call, "--fix", "--out", "clean", "--encoding", "klingon").code == 2


def test_each_command_names_an_archives_files_in_the_encoding_given(tk, write):
    write("validators/sum.yaml", SUM)
    write("reference/sum/solution.py", "print(sum(map(int, input().split())))\n")
    write("t.zip", zip_of({"学生.in".encode("gbk"): b"1 2\n", "学生.out".encode("gbk"): b"4\n"}))
    write("out.zip", zip_of({"学生.out".encode("gbk"): b"5\n"}))
    write("class.zip", zip_of({f"{name}.py".encode("gbk"): b"print(4)" for name in ("学生", "老师")}))
    for call in (
        ("validate", "sum", "t.zip"),
        ("check", "sum", "t.zip", "out.zip"),
        ("run", "sum", "class.zip", "--tests", "t.zip", "--no-sandbox"),
    ):
        plain, named = tk(*call), tk(*call, "--name-encoding", "gbk")
        assert r"\xd1\xa7\xc9\xfa" in plain.out and "--name-encoding" in plain.out + plain.err
        assert "学生" in named.out and "--name-encoding" not in named.out + named.err
    for call in (
        ("audit", "sum", "--tests"),
        ("export", "sum", "--format", "zip", "--tests"),
        ("new", "other", "--from"),
        ("import",),
    ):
        assert "no encoding is named" in tk(*call, "t.zip", "--name-encoding", "klingon").err
