import json
import shutil
import subprocess
import zipfile

import pytest
import yaml

from exchange.fixtures import ECHO, MEAN, SPLIT, contents, install, put
from setterkit.exchange.formats.table import FORMATS
from setterkit.statement.latex import latex_of

TWICE = {
    "validators/twice.yaml": "input: [n]\nvalues: {n: 1..9}\n",
    "reference/twice/solution.py": "print(2 * int(input()))\n",
    "seeds/twice/sample-1.in": "4\n",
    "seeds/twice/sample-1.out": "8\n",
    "seeds/twice/large.in": "9\n",
    "seeds/twice/large.out": "18\n",
}


def described(more):
    return {**TWICE, "validators/twice.yaml": TWICE["validators/twice.yaml"] + more}


def loaded(path):
    return yaml.safe_load(path.read_text())


@pytest.mark.parametrize(("format", "out"), [("zip", "a.zip"), ("kattis-legacy", "a")])
def test_the_same_set_gives_the_same_bytes_in_any_workspace(tk_process, tmp_path, monkeypatch, format, out):
    files = {**TWICE, "checkers/twice.yaml": "allow: [crlf, bom, trailing-spaces, missing-final-newline]\n"}
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        install(tmp_path / seed, files)
        assert (
            tk_process("-C", seed, "export", "twice", "--format", format, "--out", f"out{seed}/{out}").code
            == 0
        )
    assert contents(tmp_path / "out1") == contents(tmp_path / "out2") != {}


@pytest.mark.parametrize(
    ("naming", "names"),
    [
        ("01,01.a", ["01", "01.a", "02", "02.a"]),
        ("1.in/1.out", ["1.in", "1.out", "2.in", "2.out"]),
        (
            "input/input0.txt,output/output0.txt",
            ["input/input0.txt", "output/output0.txt", "input/input1.txt", "output/output1.txt"],
        ),
    ],
)
def test_naming(tk, tmp_path, naming, names):
    install(tmp_path, TWICE)
    assert (
        tk("export", "twice", "--format", "zip", "--out", "a.zip", "--naming", naming, "--tests-only").code
        == 0
    )
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.namelist() == names
        assert [archive.read(name) for name in names] == [b"4\n", b"8\n", b"9\n", b"18\n"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--format", "katis-legacy"], "did you mean 'kattis-legacy'"),
        (["--format", "zip", "--naming", "1.in,1.IN"], "--naming cannot be"),
        (["--format", "zip", "--naming", "../1.in,1.out"], "--naming cannot be"),
        (["--format", "dmoj", "--naming", "1,1.a"], "--naming means nothing"),
        (["--format", "dmoj", "--tests", "nowhere"], "no such file or folder"),
    ],
)
def test_wrong_calls(tk, tmp_path, options, said):
    install(tmp_path, TWICE)
    done = tk("export", "twice", *options)
    assert done.code == 2 and said in done.err


def test_nothing_is_overwritten(tk, write, tmp_path):
    install(tmp_path, TWICE)
    call = "export", "twice", "--format", "dmoj", "--out", "out/twice"
    assert tk(*call).code == tk(*call).code == 0
    write("out/twice/init.yml", "edited")
    before = contents(tmp_path / "out")
    assert tk(*call).code == 2
    assert contents(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("name", "text", "said"), [("large.out", "17\n", "contradicts"), ("large.in", "10\n", "invalid")]
)
def test_a_stale_or_invalid_set_is_not_exported(tk, write, tmp_path, name, text, said):
    install(tmp_path, TWICE)
    write(f"testsets/twice/{name}", text)
    done = tk("export", "twice", "--format", "zip", "--out", "a.zip")
    assert done.code == 3 and said in done.err
    assert not (tmp_path / "a.zip").exists()


@pytest.mark.parametrize(
    ("rules", "flags", "on_dmoj"),
    [
        ("mode: exact", "case_sensitive space_change_sensitive", "identical"),
        ("mode: tokens", "case_sensitive", "checker.py"),
        ("allow: [trailing-spaces]", None, "checker.py"),
        ("mode: floats\ntolerance: 1e-6", None, "checker.py"),
    ],
)
def test_a_checker_is_carried_only_where_the_judge_compares_otherwise(tk, tmp_path, rules, flags, on_dmoj):
    install(tmp_path, {**TWICE, "checkers/twice.yaml": rules})
    for format in ("kattis-legacy", "dmoj"):
        assert tk("export", "twice", "--format", format, "--out", format).code == 0
    assert loaded(tmp_path / "kattis-legacy/problem.yaml").get("validator_flags") == flags
    assert (tmp_path / "kattis-legacy/output_validators").exists() == (flags is None)
    assert loaded(tmp_path / "dmoj/init.yml")["checker"] == on_dmoj


@pytest.mark.parametrize(
    ("more", "options", "said"),
    [
        ("limits: {memory: 100000KiB}", ["kattis-legacy"], "rounded up to whole MiB: memory 98"),
        ("limits: {processes: 1}", ["dmoj"], "no limit on processes"),
        ("limits: {time: 1500ms}", ["dmoj"], "set 1.5 s"),
        ("subtasks: {a: {points: 0.5}, b: {points: 2}}", ["kattis-2025"], "multiplied by 2"),
        ("subtasks: {a: {points: 5, values: {n: 1}}, b: {points: 2}}", ["dmoj"], "'a' has no test"),
        ("subtasks: {a: {points: 5}}", ["kattis-2025", "--pass-fail"], "the points are left out"),
        ("", ["zip", "--tests-only"], "the judge has neither the limits"),
    ],
)
def test_what_a_format_cannot_express_is_said(tk, tmp_path, more, options, said):
    install(tmp_path, described(more))
    assert any(said in note for note in tk("export", "twice", "--json", "--format", *options).json["notes"])


@pytest.mark.parametrize("format", ["kattis-legacy", "dmoj"])
def test_named_files_are_said_to_be_lost(tk, tmp_path, format):
    files = described("files: {input: input.txt}")
    install(tmp_path, {**files, "reference/twice/solution.py": "print(2 * int(open('input.txt').read()))\n"})
    assert "only the standard streams, not input.txt" in tk("export", "twice", "--format", format).err


def test_a_hook_s_needs_are_said(tk, tmp_path):
    install(tmp_path, {**MEAN, "validators/mean.py": "import numpy\n" + MEAN["validators/mean.py"]})
    assert (
        "mean.py:1: the judge needs the Python package 'numpy'" in tk("export", "mean", "--format", "zip").err
    )


def test_scores_in_the_2025_format(tk, tmp_path):
    """BAPCtools reads no scores, so these are held to the format's specification here."""
    install(
        tmp_path,
        {
            **SPLIT,
            "validators/split.yaml": SPLIT["validators/split.yaml"]
            + "sample_points: 2\nlimits: {time: 1500ms}\n",
        },
    )
    assert tk("export", "split", "--format", "kattis-2025", "--out", "split").code == 0
    problem = loaded(tmp_path / "split/problem.yaml")
    assert (problem["type"], problem["limits"]["time_limit"], problem["limits"]["time_resolution"]) == (
        "scoring",
        1.5,
        0.5,
    )
    secret = tmp_path / "split/data/secret"
    assert loaded(secret / "test_group.yaml") == {"max_score": 102, "score_aggregation": "sum"}
    groups = {
        folder.name: (loaded(folder / "test_group.yaml"), sorted(p.name for p in folder.glob("*.in")))
        for folder in secret.iterdir()
        if folder.is_dir()
    }
    assert {name: (keys["max_score"], tests) for name, (keys, tests) in groups.items()} == {
        "1-sample-001": (2, ["001.in"]),
        "2-small": (30, ["001.in"]),
        "3-full": (70, ["001.in", "002.in"]),
    }
    assert groups["2-small"][0]["input_validator_args"] == ["subtask=small"]
    assert groups["3-full"][0]["score_aggregation"] == "min"


def test_the_zip_lists_limits_and_blocks(tk, tmp_path):
    install(tmp_path, SPLIT)
    assert tk("export", "split", "--format", "zip", "--naming", "1.dat,1.ans").code == 0
    shutil.unpack_archive(tmp_path / "exports/zip/split.zip", tmp_path / "flat")
    settings = json.loads((tmp_path / "flat/problem/problem.json").read_text())
    assert (settings["seconds"], settings["memory_mib"], settings["samples"]) == (2, 256, ["1.dat"])
    assert settings["blocks"][1] == {"name": "full", "points": 70, "tests": ["1.dat", "2.dat"]}
    assert (tmp_path / "flat/problem/solutions/wrong/too-much.py").is_file()


@pytest.mark.parametrize("format", FORMATS)
def test_no_file_holds_a_statement_s_comment(tk, tmp_path, format):
    text = "Double it.<!-- SECRET\n\n![a](hint.png) -->\n\n[//]: # (SECRET)\n"
    install(tmp_path, TWICE)
    put(tmp_path, {"seeds/twice/statement.md": text, "seeds/twice/hint.png": "SECRET"})
    assert tk("export", "twice", "--format", format, "--out", "twice").code == 0
    everything = b"".join(contents(tmp_path / "twice").values())
    if format == "cms":  # its statement is a PDF, whose text is compressed
        put(tmp_path, {"seeds/twice/statement.md": "Double it.\n"})
        assert tk("export", "twice", "--format", format, "--out", "plain/twice").code == 0
        assert contents(tmp_path / "plain/twice") == contents(tmp_path / "twice")
    else:
        assert b"Double it." in everything and b"SECRET" not in everything


@pytest.mark.parametrize("format", ["zip", "kattis-2025"])
@pytest.mark.parametrize(
    ("name", "source", "said"),
    [
        ("other.py", "print(8)", "a right solution gets WA"),
        ("wrong/lucky.py", TWICE["reference/twice/solution.py"], "passes every test"),
        ("wrong/slow.py", "# expect: TLE\nprint(8)", "it should get TLE, but gets WA"),
    ],
)
def test_a_solution_that_belies_its_place_stops_the_export(tk, tmp_path, format, name, source, said):
    install(tmp_path, {**TWICE, f"reference/twice/{name}": source})
    done = tk("export", "twice", "--format", format, "--out", "twice")
    assert done.code == 3 and name in done.err and said in done.err
    assert not (tmp_path / "twice").exists()


@pytest.mark.parametrize(
    ("format", "folder"),
    [
        ("zip", "problem/samples"),
        ("kattis-legacy", "data/sample"),
        ("kattis-2025", "data/sample"),
        ("domjudge", "attachments"),
        ("dmoj", "samples"),
    ],
)
def test_an_interactive_sample_has_its_dialogue(tk, tmp_path, format, folder):
    assert tk("export", install(tmp_path, ECHO), "--format", format, "--out", "echo").code == 0
    found = {path.name: path.read_text() for path in (tmp_path / "echo" / folder).glob("*.interaction")}
    assert found == {"001.interaction": "<2\n>4\n<3\n>6\n<4\n>8\n"}


def test_domjudge_gets_only_what_its_importer_knows(tk, tmp_path):
    """Held to the importer of 8.3 and 9.0: any other `validation` leaves it with no checker."""
    parts = {
        "reference/split/parts.py": "import part\n",
        "reference/split/part.py": "print(1, int(input()) - 1)\n",
    }
    done = tk("export", install(tmp_path, SPLIT | parts), "--format", "domjudge")
    assert "the points are left out" in done.err
    with zipfile.ZipFile(tmp_path / "exports/domjudge/split.zip") as archive:
        names = archive.namelist()
        archive.extractall(package := tmp_path / "split")
    limits = {"memory": 256, "output": 64}
    assert loaded(package / "problem.yaml") == {"name": "split", "limits": limits, "validation": "custom"}
    assert (package / "domjudge-problem.ini").read_text() == "timelimit=2\n"
    assert [name for name in names if name.endswith(".in")] == ["data/sample/001.in", "data/secret/002.in"]
    assert {
        "problem_statement/problem.html",
        "output_validators/check/build",
        "submissions/accepted/parts_py/",
        "submissions/wrong_answer/zero-if-large.py",
    } <= set(names)
    run = ["sh", "output_validators/check/run", "data/secret/002.in", "data/secret/002.ans", tmp_path]
    codes = [subprocess.run(run, input=text, cwd=package).returncode for text in (b"2 88\n", b"0 90\n")]
    assert codes == [42, 43]


def test_a_statement_s_pictures_travel(tk, tmp_path):
    install(tmp_path, TWICE)
    put(
        tmp_path,
        {
            "seeds/twice/statement.md": "![a](map.png) ![b](../secret.png)\n",
            "seeds/twice/map.png": b"png",
            "seeds/secret.png": b"",
        },
    )
    done = tk("export", "twice", "--format", "kattis-2025", "--out", "twice")
    assert sorted(contents(tmp_path / "twice/statement")) == ["map.png", "problem.en.tex"]
    assert "lacks the picture ../secret.png" in done.err


def test_a_statement_s_text_stays_text_in_latex():
    text, _ = latex_of("## In\n\n50% of $a_i * b_i$ ≤ `x_y` \\input{z} & *more*, $5\n\n- one\n", {})
    assert text == (
        "\\section*{In}\n\n50\\% of $a_i * b_i$ $\\le$ \\texttt{x\\_y} \\textbackslash{}input\\{z\\} \\& "
        "\\emph{more}, \\$5\n\n\\begin{itemize}\n\\item{} one\n\n\\end{itemize}\n"
    )
