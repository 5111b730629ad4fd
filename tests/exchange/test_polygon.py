"""Polygon's packages, both ways. Those here are written after real ones."""

import json
import random
import shutil
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from exchange.fixtures import ECHO, ECHO_IN_C, MEAN, SPLIT, SPLIT_IN_C, contents, install, put
from setterkit.exchange.formats.polygon.groups import groups_of
from setterkit.exchange.package import Block, PackedTest

pytestmark = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")

DOUBLE = "print(2 * int(input()))\n"
GROUPED = {
    "validators/twice.yaml": """\
title: Twice & <more>
input: [n]
values: {n: 1..100}
subtasks:
  small: {points: 20, values: {n: ..10}}
  even: {points: 10, scoring: sum, require: [n % 2 == 0]}
  full: {points: 70}
""",
    "reference/twice/solution.py": DOUBLE,
    "reference/twice/wrong/short.py": "# expect: small AC, full WA\nprint(min(99, 2 * int(input())))\n",
    "reference/twice/wrong/not-3.py": "n = int(input())\nprint(2 * n + (n == 3))\n",
    "seeds/twice/statement.md": "# Twice\n\nDouble $n$.\n\n## Input\n\nOne number.\n",
    "seeds/twice/statement.uk.md": "# Удвічі\n\nПодвойте $n$.\n",
    **{f"seeds/twice/{name}.in": f"{n}\n" for name, n in [("sample-1", 3), ("a", 4), ("b", 20), ("c", 90)]},
}
XML = """\
<problem short-name="t">
<names><name language="russian" value="Вдвое"/></names>
<statements><statement language="russian" path="s/problem.tex" type="application/x-tex"/></statements>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit><test-count>4</test-count>
<input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test group="a" method="manual" points="10.0" sample="true"/>
<test cmd="gen 2" group="a" method="generated" points="20.0"/>
<test cmd="gen 3 4" from-file="1" group="b" method="generated" points="70.0"/>
<test cmd="gen 3 4" from-file="2" group="b" method="generated"/></tests>
<groups><group name="a" points-policy="each-test"/>
<group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group>
</groups></testset></judging>
<files><executables><executable><source path="files/gen.py"/></executable></executables></files>
<assets><checker type="testlib"><source path="files/check.py"/></checker>
<validators><validator><source path="files/val.py"/></validator></validators>
<solutions><solution tag="main"><source path="solutions/ok.py"/></solution>
<solution tag="wrong-answer"><source path="solutions/not-1.py"/>
<extra-tags><extra-tag group="a" tag="wrong-answer"/></extra-tags></solution>
</solutions></assets></problem>
"""
PACKAGE = {
    "tests/01": "1\r\n",
    "s/problem-properties.json": json.dumps({"legend": "Удвойте $n$.", "input": "Число.", "notes": None}),
    "files/gen.py": (
        "import sys\nprint(sys.argv[1])\n"
        "for at, n in enumerate(sys.argv[1:], 1):\n    open(str(at), 'w').write(n + '\\n')\n"
    ),
    "files/check.py": "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())\n",
    "files/val.py": "assert int(input()) < 4, 'too large'\n",
    "solutions/ok.py": DOUBLE,
    "solutions/not-1.py": "print(max(4, 2 * int(input())))\n",
}
HALF = SPLIT_IN_C["checkers/split.c"].replace(
    "return a > 0", 'if (!a && b == n) return fputs("points 50", stderr), 7;\nreturn a > 0'
)
IN_PART = {name: text for name, text in (SPLIT | SPLIT_IN_C).items() if name != "checkers/split.py"} | {
    "validators/split.yaml": SPLIT["validators/split.yaml"],
    "checkers/split.yaml": "mode: custom\nfull_score: 100\n",
    "checkers/split.c": HALF,
}
GRADED = {
    **{name: text for name, text in GROUPED.items() if name.startswith(("validators", "seeds"))},
    "reference/twice/grader/grader.py": "import solution\nprint(solution.twice(int(input())))\n",
    "reference/twice/solution.py": "def twice(n):\n    return 2 * n\n",
    "reference/twice/wrong/short.py": "def twice(n):\n    return min(99, 2 * n)\n",
}
OUTPUTS = GROUPED | {"validators/twice.yaml": "submit: outputs\n" + GROUPED["validators/twice.yaml"]}
TWO_PASSES = ECHO_IN_C | {  # the second pass starts from the next number
    "checkers/echo.yaml": ECHO_IN_C["checkers/echo.yaml"] + "passes: 2\n",
    "checkers/talk.c": ECHO_IN_C["checkers/talk.c"].replace(
        "return 0;", 'return !fprintf(fopen(paths[2], "w"), "%d", n + 3);'
    ),
    "reference/echo/wrong/not-75.py": (
        "for _ in range(3):\n    print(2 * min(74, int(input())), flush=True)\n"
    ),
}


def scores(tk, name):
    done = tk("run", name, "--json", "-j", 1)
    assert done.code == 0, done.out + done.err
    return {Path(one["path"]).name: one["score"] for one in done.json["solutions"]}


def export(tk, name, *options):
    return tk("export", name, "--format", "polygon", "--out", "x", "-j", 1, *options)


def imported(tk, tmp_path, old="", new="", **files):
    assert old in XML
    put(tmp_path / "t", PACKAGE | {"problem.xml": XML.replace(old, new)} | files)
    return tk("import", "t")


def test_overlapping_subtasks_become_groups_that_every_reader_takes(tk, tmp_path):
    install(tmp_path, GROUPED)
    done = export(tk, "twice")
    assert done.code == 0 and "ejudge refuses a package with a statement in ukrainian" in done.err
    problem, files = ElementTree.parse(tmp_path / "x/problem.xml"), contents(tmp_path / "x")
    tests = [
        (int(files[f"tests/{at:02}"]), test.get("group"), round(float(test.get("points")), 2))
        for at, test in enumerate(problem.iterfind("judging/testset/tests/test"), 1)
    ]
    thirds = [(n, "2", 3.33) for n in (4, 20, 90)]
    assert tests == [(3, "0", 0), (4, "1", 20), *thirds, (20, "3", 0), (90, "3", 70)]
    assert [
        (
            group.get("points-policy"),
            group.get("points"),
            [one.get("group") for one in group.iter("dependency")],
        )
        for group in problem.iter("group")
    ] == [
        ("complete-group", "0.0", []),
        ("complete-group", "20.0", ["0"]),
        ("each-test", None, []),
        ("complete-group", "70.0", ["0", "1"]),
    ]
    assert [one.get("tag") for one in problem.iter("solution")] == ["main", "wrong-answer", "wrong-answer"]
    assert [(*one.attrib.values(),) for one in problem.iter("extra-tag")] == [
        ("1", "accepted"),
        ("3", "wrong-answer"),
    ]
    assert [one.get("value") for one in problem.iter("name")] == ["Twice & <more>", "Удвічі"]
    parts = json.loads(files["statements/english/problem-properties.json"])
    assert parts["legend"] == "Double $n$.\n" and parts["input"].startswith("One number.")
    assert parts["sampleTests"][0]["output"] == "6\n" and "files/testlib.h" in files
    assert export(tk, "twice").code == 0  # which refuses a folder that differs


@pytest.mark.parametrize("seed", range(40))
def test_groups_score_as_any_blocks_do(seed):
    chance = random.Random(seed)
    tests = [PackedTest(str(at), b"", b"", at < seed % 3, ()) for at in range(6)]
    blocks = [Block("s", Fraction(1), (test,), True) for test in tests if test.sample and seed % 2]
    for at in range(5):
        own = tuple(chance.sample(tests, chance.randint(1, 6)))
        blocks.append(Block(f"b{at}", Fraction(2 << at), own, subtask=f"b{at // 2}"))
    kit = SimpleNamespace(spec=SimpleNamespace(subtasks=()))
    groups = groups_of(SimpleNamespace(tests=tests, blocks=blocks, kit=kit), False)
    for mask in range(64):
        passed, whole, total = {test for at, test in enumerate(tests) if mask >> at & 1}, [], 0
        for group in groups:
            whole.append(
                all(test in passed for test, _ in group.tests) and all(whole[at] for at in group.needs)
            )
            total += sum(p for test, p in group.tests if (whole[-1] if group.complete else test in passed))
        assert total == sum(block.points for block in blocks if passed.issuperset(block.tests))


@pytest.mark.parametrize("problem", [GROUPED, MEAN, IN_PART, TWO_PASSES, GRADED, OUTPUTS], ids=range(6))
def test_a_round_trip_keeps_every_score(tk, tmp_path, problem):
    name = install(tmp_path, problem)
    assert (done := export(tk, name)).code == 0, done.err
    assert (done := tk("import", "x", "--name", "back")).code == 0, done.err
    assert scores(tk, "back") == scores(tk, name)
    assert ("submit: outputs" in (tmp_path / "validators/back.yaml").read_text()) == (problem is OUTPUTS)


@pytest.mark.parametrize(
    ("problem", "said"),
    [
        (SPLIT, "checkers/split.py: cpfed and CMS build a Polygon package's checker as C++"),
        (ECHO, "interactor as C++"),
        (
            IN_PART | {"checkers/split.yaml": "mode: custom\nfull_score: 200\n"},
            "partial score as the test's own points",
        ),
        (
            IN_PART | {"checkers/split.yaml": "mode: custom\nper_subtask: true\n"},
            "cannot tell the checker which subtask",
        ),
        (GROUPED | {"seeds/twice/statement.xx.md": "Text."}, "the language 'xx'"),
    ],
    ids=range(5),
)
def test_what_the_readers_would_misjudge_is_refused(tk, tmp_path, problem, said):
    done = export(tk, install(tmp_path, problem))
    assert done.code == 2 and said in done.err and not (tmp_path / "x").exists()


def test_a_contest_has_an_archive_for_each_problem(tk, tmp_path):
    install(tmp_path, GROUPED | {"contest.yaml": "title: Round\nproblems: [twice]\n"})
    assert tk("contest", "export", "--format", "polygon", "--out", "c").code == 0
    files = contents(tmp_path / "c")
    assert set(files) == {"contest.xml", "twice.zip"} and b'index="A" url="twice"' in files["contest.xml"]


def test_import_makes_the_tests_and_keeps_the_validator(tk, tmp_path):
    done = imported(tk, tmp_path)
    assert done.code == 0 and "1 of the tests are kept against the validator: t/tests/04" in done.err
    seeds = contents(tmp_path / "seeds/t")
    assert sorted(seeds[name] for name in seeds if name.endswith(".in")) == [b"1\n", b"2\n", b"3\n", b"4\n"]
    assert seeds["sample-1.out"] == b"2\n" and "Удвойте $n$.\n\n## " in seeds["statement.ru.md"].decode()
    assert scores(tk, "t") == {"solution.py": 100, "not-1.py": 20}
    assert "expect: WA, a WA" in (tmp_path / "reference/t/wrong/not-1.py").read_text()
    put(tmp_path, {"validators/t/validator.py": "assert int(input()) != 2\n"})
    assert "validator.py rejects this input" in tk("run", "t").err


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("<problem ", '<!DOCTYPE p [<!ENTITY a "b">]><problem ', "problem.xml:1: a DOCTYPE"),
        ("</problem>", "", "this is not XML"),
        ("<problem ", '<?xml version="1.0" encoding="what"?><problem ', "this is not XML"),
        ("<names>", "<names>" + " " * (4 << 20), "at most 4 MiB"),
        ("judging", "other", "<problem> has no <judging>"),
        ("1500", "soon", "problem.xml:5: <time-limit> must be a number"),
        ("1500", "0", "tk cannot take this"),
        ('"70.0"', '"-1"', "problem.xml:9: 'points' must be a number"),
        (">4<", ">5<", "but 4 tests are listed"),
        ("tests/%02d<", "tests/%999999999d<", "must be a path with one number"),
        ("tests/%02d<", "../%d<", "is not a path inside the package"),
        ("files/check.py", "/absent/check.py", "is not a path inside the package"),
        ("solutions/ok.py", "solutions/no.py", "the package has no file 'solutions/no.py'"),
        ('tag="main"', 'tag="accepted"', "no main solution"),
        ("gen 2", "other 2", "t/tests/02 is missing, and no generator makes it"),
        ("gen 2", "gen", "problem.xml:8: gen.py fails"),
        ('from-file="2"', 'from-file="3"', "writes no file '3'"),
        ('from-file="2"', 'from-file="../2"', "must be a plain name"),
        ('dependency group="a"', 'dependency group="b"', "depend on each other"),
        ('dependency group="a"', 'dependency group="c"', "there is no group 'c'"),
        ("each-test", "best", "'points-policy' is"),
        ("<judging ", '<judging run-count="2" ', "the interactor takes part in each run"),
    ],
    ids=lambda text: text[:20],
)
def test_a_damaged_package_is_refused_and_leaves_nothing(tk, tmp_path, old, new, said):
    done = imported(tk, tmp_path, old, new)
    assert done.code == 2 and said in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["t"]
