"""An imported package gives the verdicts and the scores of its own judge, under every command."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

import setterkit
from exchange.fixtures import contents, put

NEW = "problem_format_version: 2025-09\n"
ECHO = "print(input())\n"


def cases(folder, *numbers):
    """Tests whose answer is their input."""
    return {f"data/{folder}/{n}{suffix}": f"{n}\n" for n in numbers for suffix in (".in", ".ans")}


def wrong_on(*numbers):
    return f"n = int(input())\nprint(-1 if n in {numbers} else n)\n"


def validator(body):
    """`n` is the input, `got` the output, and `give` accepts with a score."""
    return (
        "import sys\nn, got = int(open(sys.argv[1]).read()), int(input())\n"
        "def give(score, file='score.txt'):\n    open(sys.argv[3] + file, 'w').write(str(score))\n"
        f"    sys.exit(42)\n{body}\n"
    )


@pytest.fixture
def imported(tk, tmp_path, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name, **k: None if name == "pypy3" else which(name, **k))

    def bring(files):
        put(tmp_path / "from/p", {"problem.yaml": "", "submissions/accepted/a.py": ECHO, **files})
        done = tk("import", "from/p")
        assert done.code == 0, done.err
        return done

    return bring


@pytest.fixture
def marks(tk, write):
    def judge(source, *options):
        done = tk("run", "p", write("s.py", source), "--json", "--no-sandbox", *options)
        (result,) = done.json["solutions"]
        return result["verdict"], result["score"], result["maximum"]

    return judge


GROUPS = {
    "problem.yaml": "type: scoring\n",
    "data/testdata.yaml": "on_reject: continue\ngrader_flags: ignore_sample\n",
    "data/secret/even/testdata.yaml": "accept_score: 40\ngrader_flags: min\n",
    "data/secret/odd/testdata.yaml": "accept_score: 60\ngrader_flags: min\n",
    **cases("sample", 4),
    **cases("secret/even", 2, 50),
    **cases("secret/odd", 3, 99),
}
EVEN = "n = int(input())\nprint(n if n % 2 == 0 else -1)\n"


def checked(tk, tmp_path):
    """The score that `tk check` gives the outputs of `EVEN`."""
    shutil.rmtree(tmp_path / "outs", ignore_errors=True)
    numbers = {path.stem: int(path.read_text()) for path in (tmp_path / "testsets/p").glob("*.in")}
    put(tmp_path / "outs", {f"{name}.out": f"{-1 if n % 2 else n}\n" for name, n in numbers.items()})
    return tk("check", "p", "testsets/p", "outs", "--json").json["score"]


def test_every_command_keeps_the_groups_also_after_gen(tk, imported, marks, tmp_path):
    imported(GROUPS)
    for step in ("imported", "generated"):
        assert marks(EVEN) == ("WA", 40, 100)
        assert checked(tk, tmp_path) == 40
        assert setterkit.load("p", tmp_path).validate(b"3\n").subtasks == ("odd",)
        assert tk("audit", "p", "--json").json["problem"] == "p"
        assert tk("export", "p", "--format", "zip", "--out", step).code == 0
        exported = json.loads((tmp_path / step / "problem/problem.json").read_text())
        assert [(block["points"], len(block["tests"])) for block in exported["blocks"][:2]] == [
            (40, 2),
            (60, 2),
        ]
        assert tk("gen", "p", "--effort", 0, "--count", 12).code == 0


def test_a_subtask_s_own_rules_and_points_count(tk, imported, marks, tmp_path):
    imported(GROUPS)
    path = tmp_path / "validators/p.yaml"
    path.write_text(path.read_text().replace("{points: 40}", "{points: 10, require: x % 2 == 0}"))
    assert tk("gen", "p", "--effort", 0, "--count", 9).code == 0
    assert marks(EVEN) == ("WA", 10, 70)
    assert marks("n = int(input())\nprint(n if n in (2, 3, 50, 99) else -1)\n") == ("WA", 60, 70)
    path.write_text(path.read_text().replace("even:", "pair:"))
    assert "the group 'even' is not a subtask" in tk("run", "p").err


def test_an_import_of_the_first_release_keeps_its_groups(tk, imported, marks, tmp_path):
    check = validator("give(500) if got == n else sys.exit(43)")
    imported({**GROUPS, "output_validator/v.py": check})
    rules = tmp_path / "checkers/p.yaml"
    rules.write_text(rules.read_text().replace("verbatim: true", "full_score: 500"))
    (tmp_path / "seeds/p/groups.json").unlink()
    path = tmp_path / "testsets/p/manifest.json"
    manifest = json.loads(path.read_text())
    tests = [{**test, "groups": test["subtasks"]} for test in manifest["tests"]]
    path.write_text(json.dumps({**manifest, "tests": tests}))
    assert (marks(EVEN), checked(tk, tmp_path)) == (("WA", 40, 100), 40)
    assert tk("gen", "p", "--effort", 0, "--count", 5).code == 0
    assert marks(EVEN) == ("WA", 40, 100)


def test_failed_samples_stop_a_root_that_breaks(imported, marks):
    imported({**GROUPS, "data/testdata.yaml": "grader_flags: ignore_sample\n"})
    assert marks(wrong_on(4)) == ("WA", 0, 100)
    assert marks(wrong_on(3)) == ("WA", 40, 100)


def test_points_are_absolute_and_42_accepts_whatever_they_are(tk, imported, marks):
    ranges = {"even": 30, "odd": 70}
    imported(
        {
            **GROUPS,
            "problem.yaml": "type: scoring\nvalidation: custom score\n",
            **{
                f"data/secret/{g}/testdata.yaml": f"range: 0 {n}\ngrader_flags: min\n"
                for g, n in ranges.items()
            },
            "output_validators/v.py": validator("give((70 if n % 2 else 30) if got == n else got)"),
            "submissions/partially_accepted/five.py": "print(5)\n",
        }
    )
    assert marks(ECHO) == ("AC", 100, 100)
    assert marks("print(5)\n") == ("AC", 10, 100)
    assert marks("n = int(input())\nprint(0 if n == 2 else n)\n") == ("AC", 70, 100)
    assert tk("run", "p", "--no-sandbox").code == 0
    done = tk("export", "p", "--format", "zip", "--no-sandbox")
    assert done.code == 2 and "points" in done.err


def test_a_custom_grader_is_run_on_its_items(tk, imported, marks):
    grader = "import sys\nprint('AC', int(sys.argv[1]) * sys.stdin.read().count('AC 1.0') ** 2)\n"
    custom = "grading: custom\ngrader_flags: 10\nrange: 0 40\n"
    imported({**GROUPS, "data/secret/even/testdata.yaml": custom, "graders/g.py": grader})
    assert marks(ECHO) == ("AC", 100, 100)
    assert marks(wrong_on(2)) == ("WA", 70, 100)
    done = tk("export", "p", "--format", "zip", "--no-sandbox")
    assert done.code == 2 and "'even' is not a sum of blocks" in done.err


def test_a_grader_that_fails_is_the_jury_s_failure(tk, imported):
    custom = "grading: custom\nrange: 0 40\n"
    imported({**GROUPS, "data/secret/even/testdata.yaml": custom, "graders/g.py": "print('JE 0')\n"})
    done = tk("run", "p", "--no-sandbox")
    assert done.code == 3 and "grader/g.py" in done.err and "JE 0" in done.err


def test_a_shared_input_is_checked_in_each_group_s_way(tk, imported, marks, tmp_path):
    loose = "accept_score: 40\ngrader_flags: min\noutput_validator_flags: float_absolute_tolerance 1\n"
    other = {"data/secret/odd/50.in": "50\n", "data/secret/odd/50.ans": "50.0\n"}
    imported({**GROUPS, "data/secret/even/testdata.yaml": loose, **cases("secret/odd", 2), **other})
    assert "arguments of its own" in tk("export", "p", "--format", "zip").err
    assert marks("print(int(input()) + 0.5)\n") == ("WA", 40, 100)
    assert marks(ECHO) == ("WA", 40, 100)
    assert marks("n = input()\nprint('50.0' if n == '50' else n)\n") == ("AC", 100, 100)


CHAIN = {
    "problem.yaml": NEW + "type: scoring\n",
    "data/secret/test_group.yaml": "require_pass: sample\n",
    "data/secret/g1/test_group.yaml": "max_score: 20\n",
    "data/secret/g2/test_group.yaml": "max_score: 30\nrequire_pass: secret/g1\n",
    "data/secret/g3/test_group.yaml": "max_score: 50\nrequire_pass: [secret/g2]\nscore_aggregation: sum\n",
    **cases("sample", 9),
    **cases("secret/g1", 1),
    **cases("secret/g2", 2),
    **cases("secret/g3/deeper", 3, 4),
}


def test_requirements_chain_and_an_export_keeps_them(tk, imported, marks, tmp_path):
    imported(CHAIN)
    assert [marks(wrong_on(n))[1] for n in (9, 1, 2, 3)] == [0, 0, 20, 75]
    assert tk("export", "p", "--format", "zip", "--out", "out").code == 0
    blocks = json.loads((tmp_path / "out/problem/problem.json").read_text())["blocks"]
    assert [(block["points"], len(block["tests"])) for block in blocks] == [
        (20, 2),
        (30, 3),
        (25, 4),
        (25, 4),
    ]


@pytest.mark.parametrize(
    ("body", "score"),
    [
        ("give(0.2, 'score_multiplier.txt') if n in (3, 4) else sys.exit(42)", 60),
        ("give(5) if n in (3, 9) else sys.exit(42)", 80),
        ("give(26) if n == 3 else sys.exit(42)", None),
        ("give(1) if n == 1 else sys.exit(42)", None),
    ],
)
def test_a_validator_s_scores_in_2025(tk, imported, body, score):
    imported({**CHAIN, "output_validator/v.py": validator(body)})
    done = tk("run", "p", "--json", "--no-sandbox")
    assert done.json["solutions"][0]["score"] == score if score else done.code == 3


def test_constants_are_filled_in_but_not_in_tests(imported, marks, tmp_path):
    imported(
        {
            "problem.yaml": NEW + "type: scoring\nconstants: {k: 7, big: {value: 50, tex: fifty}}\n",
            "data/secret/test_group.yaml": "max_score: {{big}}\n",
            "data/secret/1.in": "{{k}}\n",
            "data/secret/1.ans": "7\n",
            "output_validator/v.py": "import sys\nsys.exit(42 if input() == '{{k.value}}' else 43)\n",
            "submissions/accepted/a.py": "print({{k}})  # {{other}}\n",
            "statement/problem.en.tex": "Up to \\constant{big.tex}.\n",
        }
    )
    assert marks("print(7)\n") == ("AC", 50, 50)
    assert (tmp_path / "reference/p/solution.py").read_text() == "print(7)  # {{other}}\n"
    assert (tmp_path / "testsets/p/001-1.in").read_text() == "{{k}}\n"
    assert "Up to fifty." in (tmp_path / "seeds/p/statement.md").read_text()


def test_any_byte_stays_in_a_test_and_in_its_answer(tk, imported, marks, tmp_path):
    inputs = [b"1 2\n", b"3 4 \n", b"5 6\r\n", b"\xef\xbb\xbf7 8", b"\xff\0\x1a", b"", b"9\t9\n\n"]
    for index, data in enumerate(inputs):
        (folder := tmp_path / "from/p/data/secret").mkdir(parents=True, exist_ok=True)
        (folder / f"{index}.in").write_bytes(data)
        (folder / f"{index}.ans").write_bytes(b"%d \r\n" % len(data))
    size = "import sys\nprint(len(sys.stdin.buffer.read()))\n"
    imported({"submissions/accepted/a.py": size})
    for _ in range(2):
        found = contents(tmp_path / "testsets/p").values()
        assert all(data in found and b"%d \r\n" % len(data) in found for data in inputs)
        assert marks(size) == ("AC", 100, 100)
        assert tk("audit", "p", "--json").json["problem"] == "p"
        assert tk("gen", "p", "--count", 10, "--effort", 1).code == 0


def test_a_validator_sees_the_very_bytes(imported, marks):
    script = "import sys\nsys.exit(42 if sys.stdin.buffer.read() == open(sys.argv[2], 'rb').read() else 43)\n"
    files = {"data/secret/1.in": "1\n", "data/secret/1.ans": "\ufeff1\r", "output_validators/v.py": script}
    right = "import sys\nsys.stdout.buffer.write(b'\\xef\\xbb\\xbf1\\r')\n"
    imported({"problem.yaml": "validation: custom\n", **files, "submissions/accepted/a.py": right})
    assert (marks(right)[0], marks(ECHO)[0]) == ("AC", "WA")


def test_links_that_were_checked_out_as_text_are_followed(imported, marks):
    links = {f"data/secret/odd/2{suffix}": f"../even/2{suffix}" for suffix in (".in", ".ans")}
    imported({**GROUPS, **links})
    assert marks(wrong_on(2)) == ("WA", 0, 100)
    assert marks("print(int(input()))\n") == ("AC", 100, 100)


@pytest.mark.parametrize("link", ["data/secret/odd/5.in", "output_validator"])
def test_what_scores_need_may_not_link_out_of_the_package(tk, write, tmp_path, link):
    put(tmp_path / "p", GROUPS)
    (tmp_path / "p" / link).symlink_to(write("private", "5\n"))
    done = tk("import", "p")
    assert done.code == 2 and link in done.err and "outside the package" in done.err


def test_names_that_the_format_ignores_are_no_tests(imported, marks):
    done = imported({**GROUPS, "data/secret/odd/5 (copy).in": "5\n", "data/secret/odd/5 (copy).ans": "6\n"})
    assert "5 (copy).in is left out" in done.err and marks(ECHO) == ("AC", 100, 100)


@pytest.mark.parametrize(("text", "said"), [("{", "groups.json:1"), ('{"tests": [{"name": 1}]}', "sha256")])
def test_a_damaged_list_of_groups_is_named(tk, imported, write, text, said):
    imported(GROUPS)
    write("seeds/p/groups.json", text)
    done = tk("run", "p")
    assert done.code == 2 and said in done.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGKILL"])
@pytest.mark.parametrize("call", ["copyfileobj", "move"])
def test_a_signal_leaves_all_or_nothing(tk, marks, tmp_path, name, call):
    put(tmp_path / "from/p", GROUPS)
    script = (
        f"import itertools, os, shutil, runpy\nreal, calls = shutil.{call}, itertools.count()\n"
        "def cut(*args):\n    if next(calls) == 2:\n"
        f"        os.kill(os.getpid(), {getattr(signal, name):d})\n"
        f"    return real(*args)\nshutil.{call} = cut\n"
        "runpy.run_module('setterkit', run_name='__main__')\n"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "import", "from/p"], capture_output=True, timeout=120
    )
    assert done.returncode
    if call == "copyfileobj":
        assert [entry for entry in os.listdir(tmp_path) if not entry.startswith(".")] == ["from"]
    if not (tmp_path / "validators/p.yaml").exists():
        tk("import", "from/p")
    assert marks(EVEN) == ("WA", 40, 100)
