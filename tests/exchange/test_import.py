import os
import shutil

import pytest
import yaml

from exchange.fixtures import ECHO, MEAN, SPLIT, contents, install, put
from setterkit.base.errors import UsageError

PACKAGE = {
    "problem.yaml": "author: A. Setter\nlicense: cc by-sa\nlimits: {memory: 512}\n",
    ".timelimit": "3\n",
    "problem_statement/problem.en.tex": (
        "\\problemname{Odd sum} % draft\n\\section*{Input}\n\\emph{Add} $a_i$.\n"
    ),
    "data/sample/1.in": "2\n1 2\n",
    "data/sample/1.ans": "ODD\n",
    "data/secret/a.in": "3\n2 2 20\n",
    "data/secret/a.ans": "EVEN\n",
    "data/secret/b.in": "5\r\n1 1 1 1 91 \r\n",
    "data/secret/b.ans": "ODD\n",
    "submissions/accepted/lower.py": (
        "input()\nprint(' ', ['even', 'odd'][sum(map(int, input().split())) % 2])\n"
    ),
    "submissions/wrong_answer/odd.py": "#!/usr/bin/env python3\nprint('odd')\n",
    "submissions/run_time_error/odd.py": "raise SystemExit(1)\n",
}
SCORED = {
    **{name: text for name, text in PACKAGE.items() if "secret" not in name},
    **{
        f"data/secret/{group}/a{suffix}": PACKAGE[f"data/secret/a{suffix}"]
        for group in ("g1", "g3")
        for suffix in (".in", ".ans")
    },
    **{
        f"data/secret/{group}/b{suffix}": PACKAGE[f"data/secret/b{suffix}"]
        for group in ("g2", "g3")
        for suffix in (".in", ".ans")
    },
}
SCORED["submissions/partially_accepted/odd.py"] = SCORED.pop("submissions/wrong_answer/odd.py")


@pytest.fixture(autouse=True)
def no_pypy(monkeypatch):
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, **more: None if name == "pypy3" else which(name, **more)
    )


def results(tk, name, workspace="."):
    done = tk("-C", workspace, "run", name, "--json")
    assert done.code == 0, done.out + done.err
    return {os.path.basename(one["path"]): (one["verdict"], one["score"]) for one in done.json["solutions"]}


@pytest.mark.parametrize("packed", [False, True])
def test_solutions_get_their_published_verdicts(tk, tmp_path, packed):
    put(tmp_path / "from/oddsum", PACKAGE)
    done = tk("import", shutil.make_archive("upload", "zip", "from") if packed else "from/oddsum")
    assert done.code == 0 and "valid as they are" in done.err
    assert results(tk, "oddsum") == {
        "solution.py": ("AC", 100),
        "odd.py": ("RE", 0),
        "wrong_answer-odd.py": ("WA", 0),
    }
    description = (tmp_path / "validators/oddsum.yaml").read_text()
    assert all(part in description for part in ("title: Odd sum", "time: 3s", "memory: 512MiB", "- a[n]"))
    statement = (tmp_path / "seeds/oddsum/statement.md").read_text()
    assert all(part in statement for part in ("## Input", "*Add* $a_i$.", "A. Setter", "cc by-sa"))


def test_python_2_is_told_from_python_3(tk, tmp_path):
    put(tmp_path / "odd", {**PACKAGE, "submissions/accepted/old.py": "print 'odd'\n"})
    assert "1 .py2" in tk("import", "odd").err
    assert (tmp_path / "reference/odd/old.py2").exists()


def test_the_tests_outlive_the_next_gen(tk, tmp_path):
    put(tmp_path / "oddsum", PACKAGE)
    assert tk("import", "oddsum").code == 0
    assert tk("gen", "oddsum", "--effort", 0).code == 0
    assert b"3\n2 2 20\n" in contents(tmp_path / "testsets/oddsum").values()


LEGACY = {
    "problem.yaml": "type: scoring\n",
    "data/testdata.yaml": "grader_flags: ignore_sample\non_reject: continue\n",
    **{f"data/secret/g{n}/testdata.yaml": f"accept_score: {10 * n}\ngrader_flags: min\n" for n in (1, 2, 3)},
}
NEW = {
    "problem.yaml": "problem_format_version: 2025-09\ntype: scoring\nname: {en: Odd}\n",
    **{f"data/secret/g{n}/test_group.yaml": f"max_score: {10 * n}\n" for n in (1, 2, 3)},
}


@pytest.mark.parametrize(
    ("files", "full", "part"),
    [
        (LEGACY, 60, 20),
        ({**LEGACY, "data/secret/g3/testdata.yaml": "accept_score: 4\n"}, 38, 24),
        ({**LEGACY, "data/testdata.yaml": "on_reject: continue\n"}, 61, 21),
        ({**LEGACY, "data/secret/g3/testdata.yaml": "accept_score: 4\non_reject: break\n"}, 38, 20),
        ({**LEGACY, "data/secret/g3/testdata.yaml": "accept_score: 4\ngrader_flags: min max\n"}, 34, 24),
        ({**LEGACY, "data/secret/g3/testdata.yaml": "accept_score: 4\ngrader_flags: avg\n"}, 34, 22),
        ({**LEGACY, "data/secret/g3/testdata.yaml": "accept_score: 4\nreject_score: 1\n"}, 38, 25),
        ({**LEGACY, "data/secret/testdata.yaml": "on_reject: break\n"}, 60, 0),
        ({**LEGACY, "data/secret/testdata.yaml": "grader_flags: max\n"}, 30, 20),
        ({**LEGACY, "problem.yaml": "type: scoring\ngrading: {accept_score: 5}\n"}, 15, 5),
        ({**NEW, "data/secret/test_group.yaml": "score_aggregation: min\n"}, 10, 0),
        ({**NEW, "data/secret/test_group.yaml": "score_aggregation: pass-fail\n"}, 100, 0),
        (NEW, 60, 20),
        ({**NEW, "data/secret/g3/test_group.yaml": "max_score: 30\nscore_aggregation: sum\n"}, 60, 35),
        ({**NEW, "data/secret/g2/test_group.yaml": "max_score: 20\nrequire_pass: secret/g1\n"}, 60, 0),
    ],
)
def test_groups_are_lists_of_tests_whatever_the_drafted_rules(tk, tmp_path, files, full, part):
    put(tmp_path / "odd", {**SCORED, **files})
    assert tk("import", "odd", "--json").json["tests"] == 3
    found = results(tk, "odd")
    assert (found["solution.py"][1], found["odd.py"][1]) == (full, part)


@pytest.mark.parametrize(
    ("files", "format"), [(SPLIT, "kattis-legacy"), (MEAN, "kattis-2025"), (ECHO, "kattis-legacy")]
)
def test_an_export_comes_back_with_the_same_results(tk, tmp_path, files, format):
    name = install(tmp_path, files)
    assert tk("export", name, "--format", format, "--out", name).code == 0
    (tmp_path / "again").mkdir()
    assert tk("-C", "again", "import", name).code == 0
    # For Kattis an output that earns a part of the score is accepted.
    again, first = results(tk, name, "again"), results(tk, name)
    assert {key: score for key, (_, score) in again.items()} == {
        key: score for key, (_, score) in first.items()
    }
    assert all(again[key] == result for key, result in first.items() if result[1] in (0, 100))


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("", {"mode": "kattis"}),
        ("float_absolute_tolerance 1e-2", {"mode": "kattis", "args": ["float_absolute_tolerance", "1e-2"]}),
    ],
)
def test_the_default_validator_s_flags(tk, tmp_path, flags, rules):
    put(tmp_path / "odd", {**PACKAGE, "problem.yaml": f"validator_flags: {flags}\n"})
    assert tk("import", "odd").code == 0
    assert yaml.safe_load((tmp_path / "checkers/odd.yaml").read_text()) == rules


def test_tests_that_defeat_the_draft_stay_as_they_are(tk, tmp_path):
    put(tmp_path / "odd", {**PACKAGE, "data/secret/b.in": "4\n1  1   1\n"})
    done = tk("import", "odd")
    assert done.code == 0 and "odd/data/secret/b.in:2" in done.err
    assert (tmp_path / "testsets/odd/003-b.in").read_text() == "4\n1  1   1\n"
    assert results(tk, "odd")["solution.py"] == ("AC", 100)


def test_it_runs_nothing_and_follows_no_link_out(tk, write, tmp_path):
    script = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    programs = (
        "output_validators/check.py",
        "input_validators/a.py",
        "submissions/accepted/a.py",
        "data/generator.py",
    )
    put(
        tmp_path / "odd",
        {**PACKAGE, "problem.yaml": "validation: custom\n", **dict.fromkeys(programs, script)},
    )
    (tmp_path / "odd/submissions/accepted/link.py").symlink_to(write("private.py", "private = 1\n"))
    done = tk("import", "odd")
    assert done.code == 0 and "link.py is left out: it links to a place outside" in done.err
    assert not (tmp_path / "ran").exists()
    assert not any(b"private" in data for data in contents(tmp_path / "reference").values())


@pytest.mark.parametrize(
    "taken", ["validators/odd.yaml", "testsets/odd/001.in", "seeds/odd/statement.md", "checkers/odd/x"]
)
def test_it_overwrites_nothing(tk, write, tmp_path, taken):
    put(tmp_path / "from/odd", PACKAGE)
    write(f"here/{taken}", "mine")
    done = tk("-C", "here", "import", "from/odd")
    assert done.code == 2 and "--name" in done.err
    assert contents(tmp_path / "here") == {taken: b"mine"}
    assert tk("-C", "here", "import", "from/odd", "--name", "other").code == 0


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"data/secret/2.in": "1\n1\n"}, "odd/data/secret/2.in: this test has no answer"),
        ({"problem.yaml": "limits: [\n"}, "odd/problem.yaml:2: this is not YAML"),
        ({"problem.yaml": "limits: {memory: lots}\n"}, "'memory' must be a number"),
        ({"problem.yaml": "limits: {time_limit: 9999}\n"}, "is not a time limit"),
        ({"problem.yaml": "validation: custom\n"}, "needs one output validator"),
        ({"problem.yaml": "validator_flags: float_tolerance\n"}, "needs a number"),
        (
            {"problem.yaml": "problem_format_version: 2025-09\ntype: two-player\n"},
            "cannot judge a two-player",
        ),
        ({"problem.yaml": "problem_format_version: 2031-01\n"}, "'problem_format_version' must be one of"),
        ({"problem.yaml": "type: scoring\ngrading: {objective: min}\n"}, "the best score here is the least"),
        ({"include/cpp/words.txt": ""}, "tk adds only sources and headers"),
        ({"static_validator/a.py": ""}, "tk cannot judge a submission's source"),
        ({"data/secret/testdata.yaml": "grader_flags: always_accept\n"}, "but the problem is pass-fail"),
        ({"data/secret/testdata.yaml": "output_validator_flags: loose\n"}, "has no flag 'loose'"),
        ({"problem.yaml": "type: scoring\n", "data/testdata.yaml": "on_reject: stop\n"}, "break, continue"),
        ({"problem.yaml": "type: scoring\n", "data/testdata.yaml": "grading: custom\n"}, "needs one grader"),
        ({"output_validator/v.py": "", "output_validator/run": ""}, "does not follow the script 'run'"),
        ({"data/secret/a.in": "../gone/a.in"}, "a.in: this is a link that was saved as text"),
        ({"data/secret/more": "../sample"}, "more: this is a link that was saved as text"),
        ({"data/secret/a.in": "version https://git-lfs.github.com/spec/v1\n"}, "git lfs pull"),
        ({**NEW, "data/secret/g1/1.in": "1\n", "data/secret/g1/1.ans": "1\n"}, "may hold no test"),
        (
            {"problem.yaml": NEW["problem.yaml"], "data/secret/test_group.yaml": "require_pass: x\n"},
            "earlier",
        ),
        (
            {"problem.yaml": NEW["problem.yaml"], "data/secret/test_group.yaml": "max_score: unbounded"},
            "bound",
        ),
    ],
)
def test_a_faulty_package_is_named_and_nothing_is_written(tk, tmp_path, change, said):
    put(tmp_path / "odd", {**PACKAGE, **change})
    done = tk("import", "odd")
    assert done.code == 2 and said in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["odd"]


def test_a_folder_of_several_packages_or_of_none(tk, tmp_path):
    for name in "ab":
        put(tmp_path / "contest" / name, PACKAGE)
    assert "such as contest/a" in tk("import", "contest").err
    assert "not a package" in tk("import", "contest/a/submissions").err


@pytest.mark.parametrize(
    ("limits", "time"), [("{}", "5s"), ("{time_multiplier: 2.5}", "2.5s"), ("{time_multiplier: 20}", "5s")]
)
def test_a_missing_time_limit_is_a_marked_guess(tk, tmp_path, limits, time):
    put(tmp_path / "odd", {**PACKAGE, ".timelimit": "", "problem.yaml": f"limits: {limits}\n"})
    assert f"{time} is a guess" in tk("import", "odd").err
    assert f"time: {time}  # guess" in (tmp_path / "validators/odd.yaml").read_text()


def test_a_package_whose_description_takes_any_lines_can_be_judged(tk, tmp_path, monkeypatch):
    def defeated(examples):
        raise UsageError("no structure fits", examples[0].shown, 1)

    monkeypatch.setattr("setterkit.workflows.importing.description.draft", defeated)
    put(tmp_path / "from/oddsum", PACKAGE)
    assert "no structure fits; so the description takes any" in tk("import", "from/oddsum").err
    assert results(tk, "oddsum")["solution.py"] == ("AC", 100)
