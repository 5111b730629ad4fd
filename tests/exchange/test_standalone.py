"""The exported programs, run with nothing but a bare Python: on PyPy 3.9 where it is installed."""

import itertools
import os
import random
import shutil
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import pytest

from exchange.fixtures import ECHO, ECHO_IN_C, MEAN, PARTING, SPLIT, STRICT_ECHO_IN_C, install, put
from formats import DESCRIPTIONS, attempt, damaged, spec_of
from random_formats import random_spec
from setterkit.check.modes.table import MODES, compare
from setterkit.check.protocols import testlib_reply as reply_to
from setterkit.check.rules import Rules
from setterkit.exchange.programs import Kit, checker_script, validator_script
from setterkit.jury.jury import open_jury
from setterkit.validate.api import validate

PYTHON = shutil.which("pypy3") or sys.executable

RICH = {
    "validators/rich.yaml": """\
input:
  - n q
  - {repeat: n-1, line: u v, graph: tree}
  - repeat: q
    state: {size: 0}
    one_of:
      add: {line: word price big, then: size += 1}
      drop: {line: "", when: size > 0, then: size -= 1}
  - until: end
    repeat: 0..1e6
    line: a[n]
values:
  n q: 1..1e5
  u v: 1..n
  word: {pattern: "(ab)+", length: 2..8}
  price: {range: 0..1/2, decimals: 2}
  big: {digits: 1..6000}
  a: 0..10^70
require: [n != 7]
subtasks:
  small: {points: 1, values: {n: ..2}}
""",
    "seeds/rich/1.in": f"3 2\n1 2\n3 1\nadd abab 0.25 {'9' * 5000}\ndrop\n1 2 3\nend\n",
    "seeds/rich/1.out": "0\n",
}


def run(script, *args, stdin=""):
    done = subprocess.run(
        [PYTHON, "-I", "-S", script, *args], input=stdin.encode(), capture_output=True, timeout=120
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def export(tk, tmp_path, files, *options):
    done = tk("export", install(tmp_path, files), "--out", "out", "--format", *options)
    assert done.code == 0, done.err
    return tmp_path / "out"


def test_the_validator_says_what_tk_says(tk, write, tmp_path):
    script = export(tk, tmp_path, RICH, "zip") / "problem/validator.py"
    good = RICH["seeds/rich/1.in"]
    assert run(script, stdin=good.replace("1 2 3\n", "1 2 3\n" * 100_000))[0] == 0
    assert run(script, "small", stdin=good)[0] == 1
    for bad in good.replace("3 1", "2 1"), good.replace("abab 0.25", "aбa 0.75").replace("\n", "\r\n"), "":
        faults = tk("validate", "rich", write("bad.in", bad), "--json").json["files"][0]["problems"]
        said = "".join(f"{fault['line']}:{fault['column']}: {fault['message']}\n" for fault in faults)
        assert run(script, stdin=bad) == (1, "", said)


_VALIDATE_ALL = """
import glob, io, sys, validator
for path in sorted(glob.glob("*.in")):
    sys.stdin = io.TextIOWrapper(open(path, "rb"))
    print(validator.main([]))
"""


@pytest.mark.parametrize("name", [*DESCRIPTIONS, *map(str, range(6))])
def test_the_linked_validator_lacks_nothing_that_a_description_needs(write, tmp_path, name):
    spec, rng = spec_of(name) if name in DESCRIPTIONS else random_spec(name), random.Random(name)
    write("validator.py", validator_script(Kit(spec, Rules()), 0, 1).data)
    files = [attempt(spec.input, rng) for _ in range(30)]
    files += [damaged(data, rng) for data in files * 2]
    for number, data in enumerate(files):
        write(f"{number:03}.in", data)
    done = subprocess.run([PYTHON, "-S", "-c", _VALIDATE_ALL], cwd=tmp_path, capture_output=True, timeout=120)
    ours = [validate(spec, data, fast=False) for data in files]
    said = [f"{fault.line}:{fault.column}: {fault.message}\n" for one in ours for fault in one.problems]
    assert done.stderr.decode() == "".join(said)
    assert list(map(int, done.stdout.split())) == [int(not one.ok) for one in ours]


def test_a_plain_problem_s_programs_are_short(tmp_path):
    jury = open_jury(tmp_path, "clouds")
    kit = Kit(jury.spec, jury.rules)
    assert checker_script(kit, "testlib").data.count(b"\n") < 850
    assert validator_script(kit, 0, 1).data.count(b"\n") < 2900


@pytest.mark.parametrize("ignore_case", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_each_mode_gives_the_verdicts_of_tk(tmp_path, write, mode, ignore_case):
    rules = Rules(mode, ignore_case, absolute=Fraction(1, 10) if mode == "floats" else None)
    kit = Kit(replace(open_jury(tmp_path, "clouds").spec, output=None), rules)
    write("checker.py", checker_script(kit, "testlib").data)
    write("input", "1 2\n.c\n")
    texts = [
        "-1 0\n",
        "-1  0 \r\n",
        "-1\n0\n",
        "0 -1",
        "-1 0.01\n",
        "-1\u00a00\n",
        "\ufeff-1 0\n",
        "Я\n",
        "я\n",
        "",
    ]
    files = [text.encode() for text in texts] + ["-1 0".encode("utf-16"), "я".encode("cp1251")]
    pairs = list(itertools.product(range(len(files)), repeat=2))
    for number, data in enumerate(files):
        write(str(number), data)
    driver = (
        f"import checker\nfor one, other in {pairs}: print(checker.main(['input', str(one), str(other)]))"
    )
    done = subprocess.run([PYTHON, "-S", "-c", driver], cwd=tmp_path, capture_output=True, timeout=120)
    ours = [reply_to(compare(rules, files[one], files[other]), None).exit_code for one, other in pairs]
    assert list(map(int, done.stdout.split())) == ours
    assert b"NotImplementedError" not in done.stderr and b"NameError" not in done.stderr


@pytest.mark.parametrize("files", [ECHO, ECHO_IN_C], ids=["python", "c"])
def test_an_interactor_outlives_the_solution(tk, tmp_path, files):
    package = export(tk, tmp_path, files, "zip")
    call = [package / name for name in ("problem/interactor.py", "001.in", "tout", "001.out")]
    closed, pipe = os.pipe()
    os.close(closed)
    for said, code in (b"", 1), (b"4\n", 1), (b"4\n6\n8\n", 0):
        assert subprocess.run([PYTHON, *call], input=said, stdout=pipe, timeout=120).returncode == code
        (package / "tout").unlink()
    os.close(pipe)


def test_a_solution_learns_that_an_interactor_s_program_has_hung_up(tk, tmp_path):
    reads_all = PARTING["reference/echo/to-the-end.py"]
    package = export(tk, tmp_path, STRICT_ECHO_IN_C, "zip")
    call = [PYTHON, "problem/interactor.py", "001.in", "tout", "001.out"]
    with subprocess.Popen(call, cwd=package, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as interactor:
        pipes = {"stdin": interactor.stdout, "stdout": interactor.stdin}
        subprocess.run([sys.executable, "-c", reads_all], **pipes, check=True, timeout=120)
    assert interactor.returncode == 0


def test_a_checker_may_import_the_classes_that_it_is_given(tk, tmp_path):
    source = "from setterkit import Reader, Values\n" + SPLIT["checkers/split.py"] + "# {{é}}\n"
    package = export(tk, tmp_path, {**SPLIT, "checkers/split.py": source}, "zip")
    assert run(*(package / name for name in ("problem/checker.py", "002.in", "002.out", "002.out")))[0] == 0
    assert b"{{" not in (package / "problem/checker.py").read_bytes()


def test_hooks_and_declared_integers_reach_kattis(tk, tmp_path):
    package = export(tk, tmp_path, MEAN, "kattis-legacy")
    assert [run(package / "input_validators/validate.py", stdin=f"1\n{a}\n")[0] for a in (5, 0)] == [42, 43]
    files = [package / "data/secret" / name for name in ("002.in", "002.ans")]
    outputs = "30000001 15000001\n", "30000002 15000000.5\n", "30000001 nan\n"
    codes = [
        run(package / "output_validators/check/check.py", *files, tmp_path, stdin=text)[0] for text in outputs
    ]
    assert codes == [42, 43, 43]


@pytest.mark.parametrize(
    ("options", "reply"),
    [
        (["--full-score", 100], (7, "", "stray\npoints 50 ")),
        (["--protocol", "cms"], (0, "0.5\n", "stray\n")),
        (["--pass-fail"], (1, "", "stray\nwrong answer")),
    ],
)
def test_the_scale_of_partial_scores_is_an_explicit_setting(tk, tmp_path, options, reply):
    noisy = SPLIT["checkers/split.py"].replace(
        "    return", "    if not a:\n        print('stray', flush=True)\n    return"
    )
    package = export(tk, tmp_path, {**SPLIT, "checkers/split.py": noisy}, "zip", *options)
    put(package, {"half": "0 90\n"})
    names = ("002.in", "002.out", "half") if "cms" in options else ("002.in", "half", "002.out")
    code, out, err = run(package / "problem/checker.py", *(package / name for name in names))
    assert (code, out, err[: len(reply[2])]) == reply


@pytest.mark.parametrize(
    ("arguments", "code", "scores"),
    [
        (["full_score=70"], 42, {"score.txt": "35\n"}),
        (["full_score=0"], 42, {"score.txt": "0\n"}),
        (["score_multiplier"], 42, {"score_multiplier.txt": "0.5\n"}),
        ([], 43, {}),
    ],
)
def test_kattis_s_scales(tk, tmp_path, arguments, code, scores):
    package = export(tk, tmp_path, SPLIT, "zip", "--protocol", "kattis", "--pass-fail")
    files = package / "002.in", package / "002.out"
    assert run(package / "problem/checker.py", *files, tmp_path, *arguments, stdin="0 90\n")[0] == code
    assert {path.name: path.read_text() for path in tmp_path.glob("score*")} == scores


def test_a_checker_s_crash_is_never_a_wrong_answer(tk, tmp_path):
    crashing = SPLIT["checkers/split.py"].replace("if a and b else 0.5", "if a and b else 1 / b")
    package = export(tk, tmp_path, {**SPLIT, "checkers/split.py": crashing}, "zip")
    put(package, {"half": "90 0\n"})
    code, _, err = run(
        package / "problem/checker.py", *(package / name for name in ("002.in", "half", "002.out"))
    )
    assert code == 3 and "ZeroDivisionError" in err
