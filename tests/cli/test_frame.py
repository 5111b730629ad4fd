"""What all commands share, and `list` and `show`."""

import os
import subprocess
import sys

import pytest

from setterkit.cli.app import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_json(tk, command):
    result = tk(command, "--help")
    assert (result.code, "--json" in result.out) == (0, True)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["show", "cloud"], "did you mean 'clouds'"),
        (["show", "../x"], "not a problem's name"),
        (["show"], "Missing argument"),
        (["list", "--jsno"], "No such option"),
        (["-C", "nowhere", "list"], "no such folder"),
        (["frobnicate"], "No such command"),
    ],
)
def test_a_wrong_call_is_one_message_and_one_object(tk, args, words):
    result = tk(*args, "--json")
    assert (result.code, words in result.err, result.json["ok"]) == (2, True, False)


def test_the_workspace_hides_a_shipped_problem_whole(tk, write):
    write("w/validators/clouds.yaml", 'title: "Mine \\e[31m"\ninput: [x]\nvalues: {x: 1..2}')
    listed = {p["name"]: p["shipped"] for p in tk("-C", "w", "list", "--json").json["problems"]}
    assert listed == {"clouds": False, "minesweeper": True, "world-tour": True}
    assert "Mine \\x1b[31m" in tk("-C", "w", "list").out
    assert tk("-C", "w", "solve", "clouds", write("1.in", "1\n")).code in (2, 3)


def test_a_broken_description_does_not_hide_the_others(tk, write):
    write("validators/bad.yaml", "input: [x]")
    result = tk("list")
    assert result.code == 2
    assert "validators/bad.yaml:1: 'x' has no rule" in result.out and "minesweeper" in result.out


def test_show(tk):
    assert "no-mines (6 points): field is a string of length n, made of ." in tk("show", "minesweeper").out
    assert [s["points"] for s in tk("show", "minesweeper", "--json").json["subtasks"]] == [6, 10, 80]


def test_an_edited_description_is_read_again(tk, write):
    for top, code in ((5, 0), (4, 1)):
        write("validators/p.yaml", f"input: [x]\nvalues: {{x: 1..{top}}}")
        assert tk("validate", "p", "-", stdin=b"5\n").code == code


def test_shell_completion_offers_problems(tk_process, tmp_path):
    env = {**os.environ, "_TK_COMPLETE": "complete_bash", "COMP_WORDS": "tk gen wo", "COMP_CWORD": "2"}
    assert tk_process(env=env).out.split() == ["world-tour"]


@pytest.mark.parametrize(
    ("args", "unused"),
    [
        (["validate", "clouds", "1.in"], {"numpy", "hashlib"}),
        (["gen", "clouds", "--count", "9", "--no-answers", "--effort", "0"], {"setterkit.execute.run"}),
    ],
)
def test_a_plain_call_loads_only_what_it_uses(tk, write, tmp_path, args, unused):
    write("1.in", "100 100\n" + ("c." * 50 + "\n") * 100)
    assert tk(*args).code == 0  # fills the cache
    script = f"import sys; from setterkit.cli.main import run; run({args}); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert loaded & {"setterkit", "rich", "yaml", "jsonschema", *unused} == {"setterkit"}


def test_a_closed_pipe_is_no_verdict():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-um", "setterkit", "list"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_show_says_how_a_task_is_scored_and_what_a_round_changes(tk, write):
    write(
        "validators/p.yaml",
        """
submit: outputs
round: 2
input:
  - repeat: i=1..3
    state: {bag: set, size: 0}
    then: size += 2
    one_of: {add: {line: x, then: bag += x}, del: {line: x, then: bag -= x}}
values: {x: 1..9}
subtasks: {all: {points: 100, scoring: sum, round: 0}}
""",
    )
    assert {line.strip() for line in tk("show", "p").out.splitlines()} >= {
        "Contestants hand in outputs.",
        "3 times, with i from 1:",
        "(then x joins bag)",
        "(then x leaves bag)",
        "(then size becomes size+2)",
        "all (100 points): no further limits; each test earns an equal share; rounded to 1",
        "the total: rounded to 0.01",
    }
