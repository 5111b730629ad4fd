"""A set never outlives what it was made from."""

import json
import shutil
from pathlib import Path

import pytest

from programs import DOUBLER, needs

SPEC = "title: P\ninput: [n]\nvalues: {n: 1..100}\n"
PARTS = "subtasks:\n  small: {points: 30, values: {n: ..10}}\n  full: {points: 70}\n"
GENERATOR = "def odd(rng):\n    return {'n': 2 * rng.integer(0, 49) + 1}\n"
FILES = {
    "validators/p.yaml": SPEC + "check: p.py:fine\n" + PARTS,
    "validators/p.py": "def fine(values):\n    assert values['n'] != 13\n",
    "gen/p.yaml": "count: 8\neffort: 0\ncases: {top: {values: {n: 90..}, why: high}}\n",
    "gen/p.py": GENERATOR,
    "seeds/p/sample-1.in": "7\n",
    "seeds/p/sample-1.out": "14\n",
    "seeds/p/tricky.in": "64\n",
    "reference/p/solution.py": DOUBLER,
    "mine.py": DOUBLER,
}
COMMANDS = [
    ("run", "p", "mine.py", "--no-sandbox"),
    ("check", "p", "testsets/p", "outs"),
    ("audit", "p", "--effort", "0"),
    ("export", "p", "--format", "zip"),
]


@pytest.fixture
def made(tk, write, tmp_path):
    """A problem with a fresh set. Calling it edits a file, and judges a right program."""
    for name, text in FILES.items():
        write(name, text)
    assert tk("gen", "p").code == 0
    shutil.copytree(
        tmp_path / "testsets/p", tmp_path / "outs", ignore=shutil.ignore_patterns("*.in", "*.json")
    )

    def edit(name, old, new):
        assert old in FILES.get(name, "")
        (tmp_path / name).unlink() if new is None else write(name, FILES.get(name, "").replace(old, new))
        return tk(*COMMANDS[0])

    return edit


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("validators/p.yaml", "1..100", "1..1000"),
        ("validators/p.yaml", "..10}", "..20}"),
        ("validators/p.py", "13", "14"),
        ("gen/p.yaml", "90..", "80.."),
        ("gen/p.py", "49", "40"),
        ("gen/p.py", "", None),
        ("seeds/p/sample-1.in", "7", "8"),
        ("seeds/p/sample-1.out", "14", "15"),
        ("seeds/p/tricky.in", "", None),
        ("seeds/p/more.in", "", "55\n"),
    ],
)
def test_a_change_of_meaning_names_the_file_and_the_mend(made, tk, name, old, new):
    result = made(name, old, new)
    assert result.code == 2 and result.err.startswith(f"{name}: this ") and "'tk gen p'" in result.err
    assert tk(*COMMANDS[0], "--tests", "testsets/p").code == 0


def test_other_changes_change_nothing(made, tmp_path):
    (tmp_path / "seeds/p/tricky.in").rename(tmp_path / "seeds/p/power-of-two.in")
    for edit in [
        ("validators/p.yaml", "title: P", "# A note.\ntitle: Q\nlimits: {time: 3s}"),
        ("validators/p.yaml", "points: 30", "points: 25"),
        ("validators/p.yaml", "{n: 1..100}", "\n  n: 1 .. 10^2\n  twice: 2..200\noutput: [twice]"),
        ("validators/p.py", "assert values['n'] != 13", '"""Unlucky."""\n    assert (values["n"]!=13)  # so'),
        ("gen/p.yaml", "why: high}}", "why: large}}\nseed: 1"),
        ("gen/p.py", "\n", "\r\n\r\n"),
        ("seeds/p/sample-1.in", "7\n", "\ufeff7"),
        ("seeds/p/statement.md", "", "Double it."),
        ("reference/p/wrong/zero.py", "", "print(0)"),
        ("reference/p/solution.py", "2 * int(input())", "int(input()) << 1"),
    ]:
        assert made(*edit).code == 0, edit


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_command_goes_through_the_door(made, tk, write, tmp_path, command):
    write("reference/p/solution.py", "n = int(input())\nprint(2 * n - (n == 64))")
    result = tk(*command)
    assert result.code == 3 and "testsets/p/002.out: reference/p/solution.py contradicts" in result.err
    write("reference/p/solution.py", DOUBLER)
    write("seeds/p/more.in", "55\n")
    assert tk(*command).code == 2
    assert not (tmp_path / "exports").exists()


def test_a_reference_that_breaks_the_time_limit_is_still_heard(made, write):
    write("validators/p.yaml", FILES["validators/p.yaml"] + "limits: {time: 10ms}\n")
    result = made("reference/p/solution.py", "print(2", "sum(range(10**7))\nprint(3")
    assert result.code == 3 and "contradicts" in result.err


def test_a_reference_that_now_crashes_lets_no_old_answer_pass(made, tmp_path):
    result = made("reference/p/solution.py", DOUBLER, "n = int(input())\nassert n != 64\nprint(2 * n)")
    assert result.code == 3
    assert [path.read_text() for path in tmp_path.glob("failures/*")] == ["64\n"]


def test_an_answer_that_was_edited_is_held_to_the_reference(made):
    assert made("testsets/p/001.out", "", "15\n").code == 3


@pytest.mark.parametrize("where", ["reference/p", "library"])
def test_a_module_of_the_reference_counts(made, tk, write, tmp_path, where):
    write(f"{where}/factor.py", "K = 2\n")
    source = f"import sys\nsys.path.append({str(tmp_path / 'library')!r})\nsys.dont_write_bytecode = True\n"
    assert made("reference/p/solution.py", "print(2", source + "import factor\nprint(factor.K").code == 0
    assert "contradicts" in made(f"{where}/factor.py", "", "K = 3\n").err


@needs("gcc")
def test_a_header_from_elsewhere_counts_and_a_missing_compiler_only_after_a_change(
    tk_process, write, tmp_path
):
    write("validators/p.yaml", SPEC)
    write("mine.py", "print(3)")
    write("languages.yaml", f"c:\n  build: gcc -I{tmp_path}/lib -o {{binary}} {{source}}\n")
    source = '#include <stdio.h>\n#include <k.h>\nint main() { printf("%d\\n", K); }\n'
    write("reference/p/solution.c", source)
    write("lib/k.h", "#define K 3\n")
    assert tk_process("gen", "p", "--count", 2, "--effort", 0).code == 0
    write("lib/k.h", "#define K 44\n")
    assert "contradicts" in tk_process(*COMMANDS[0]).err
    write("languages.yaml", "c:\n  build: no-such-compiler {source}\n")
    assert tk_process(*COMMANDS[0]).code == 0
    write("reference/p/solution.c", source.replace("K)", "K + 1)"))
    assert tk_process(*COMMANDS[0]).code == 3


def test_a_checker_that_takes_anything_as_good_does_not_hide_a_worse_answer(tk, write):
    write("validators/p.yaml", SPEC)
    write("checkers/p.yaml", "mode: custom\nprogram: p.cmp.py\nprotocol: testlib\n")
    write(
        "checkers/p.cmp.py",
        "import sys\nout, ans = (int(open(f).read()) for f in sys.argv[2:4])\nexit(out < ans)",
    )
    write("reference/p/solution.py", "print(input())")
    assert tk("gen", "p", "--count", 2, "--effort", 0).code == 0
    write("reference/p/solution.py", DOUBLER)
    assert "contradicts" in tk("run", "p").err


def test_a_subtasks_set_replaces_no_whole_set_and_earns_only_its_own(made, tk, tmp_path):
    before = (tmp_path / "testsets/p/manifest.json").read_bytes()
    result = tk("gen", "p", "--subtask", "small")
    assert result.code == 2 and "--out" in result.err
    assert (tmp_path / "testsets/p/manifest.json").read_bytes() == before
    assert tk("gen", "p", "--subtask", "small", "--out", "few").code == 0
    assert tk(*COMMANDS[0], "--tests", "few", "--json").json["solutions"][0]["score"] == 30
    assert tk("check", "p", "few", "few", "--json").json["score"] == 30
    shutil.rmtree(tmp_path / "testsets")
    assert tk("gen", "p", "--subtask", "small").code == 0
    assert tk(*COMMANDS[0], "--json").json["solutions"][0]["score"] == 30


def test_the_digests_that_manifests_hold_stay_the_same(made, tmp_path):
    """A change here would make every stored set look stale."""
    recorded = json.loads((tmp_path / "testsets/p/manifest.json").read_bytes())["made_from"]
    assert {name: digest[:8] for name, digest in recorded.items()} == {
        "validators/p.yaml": "279d572a",
        "gen/p.yaml": "4de60dcf",
        "gen/p.py": "c6281323",
        "validators/p.py": "706d9c20",
        "seeds/p/sample-1.in": "a07572a3",
        "seeds/p/sample-1.out": "f4f4a6d6",
        "seeds/p/tricky.in": "c316ef0e",
    }


@pytest.mark.parametrize("name", ["made", "taken"])
def test_a_set_of_the_first_release_opens_and_is_held_to_the_problem(tk, write, tmp_path, name):
    shutil.copytree(Path(__file__).with_name("first_release"), tmp_path, dirs_exist_ok=True)
    write(f"reference/{name}/solution.py", DOUBLER)
    command = "run", name, write("mine.py", DOUBLER), "--no-sandbox", "--json"
    assert tk(*command).json["solutions"][0]["score"] == 100
    write(f"reference/{name}/solution.py", "print(3 * int(input()))")
    assert "contradicts" in tk(*command).err
    write(f"reference/{name}/solution.py", DOUBLER)
    write(f"seeds/{name}/more.in", "55\n")
    assert tk(*command).err.startswith(f"seeds/{name}/more.in: this has changed or was added")
    assert tk("gen", name, "--count", 5, "--effort", 0).code == 0
    assert tk(*command).json["solutions"][0]["score"] == 100


def test_an_imported_set_outlives_its_drafted_limits_and_a_missing_interpreter(tk, write, tmp_path):
    write("p/problem.yaml", "name: P\n")
    write("p/data/secret/1.in", "4\r\n")
    write("p/data/secret/1.ans", "8\r\n")
    write("p/submissions/accepted/a.py", DOUBLER)
    write("mine.py", DOUBLER)
    assert tk("import", "p").code == 0
    [reference] = tmp_path.glob("reference/p/solution.*")
    write("validators/p.yaml", SPEC)
    assert tk(*COMMANDS[0]).code == 0
    write("languages.yaml", "pypy:\n  run: no-such-python {source}\n")
    assert tk(*COMMANDS[0]).code == 0
    reference.write_text("print(3 * int(input()))")
    assert tk(*COMMANDS[0]).code == 3
