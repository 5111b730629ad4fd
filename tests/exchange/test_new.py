import re
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest

from exchange.fixtures import contents
from setterkit.store.workspace import shipped_root


def test_the_skeleton_works_at_once(tk):
    assert tk("new", "my-task").code == 0
    for command in ("gen", "run", "audit"):
        done = tk(command, "my-task")
        assert done.code == 0, done.out + done.err


def test_its_yaml_points_to_the_shipped_schemas(tk):
    files = [name for name in tk("new", "task", "--json").json["files"] if name.endswith(".yaml")]
    addresses = [
        re.match(r"# yaml-language-server: \$schema=(\S+)", Path(name).read_text())[1] for name in files
    ]
    schemas = [Path(url2pathname(urlparse(address).path)) for address in addresses]
    assert [path.name for path in schemas if path.is_file()] == ["problem.json", "plan.json", "checker.json"]


@pytest.mark.parametrize(
    "taken", ["validators/task.yaml", "reference/task/solution.cpp", "checkers/task.py", "gen"]
)
def test_nothing_is_overwritten_or_left_behind(tk, write, tmp_path, taken):
    write(taken, "mine")
    done = tk("new", "task")
    assert done.code == 2 and taken in done.err
    assert contents(tmp_path) == {taken: b"mine"}


def test_a_name_cannot_be_a_path(tk, tmp_path):
    assert tk("new", "../task").code == 2
    assert contents(tmp_path) == {}


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("clouds", ["- n m\n  - repeat: n\n    line: row\n", 'row: {chars: ".c", length: m}']),
        ("minesweeper", ["- n\n  - s\n", 's: {chars: "*.", length: n}']),
        (
            "world-tour",
            ["- n m\n  - a[m]\n  - repeat: n\n    line: row\n", "multiple_of: 100", '"ox", length: m'],
        ),
    ],
)
def test_drafts_the_shipped_problems_from_their_samples(tk, name, lines):
    samples = shipped_root() / "seeds" / name
    text = tk("new", "draft", "--from", samples, "--json").json["description"]
    assert all(line in text for line in lines), text
    assert tk("validate", "draft", *samples.glob("*.in")).code == 0
    assert tk("gen", "draft", "--count", 5, "--no-answers").code == 0


def test_faults_of_form_are_set_aside_and_named(tk, write):
    write("in/1.in", b"\xef\xbb\xbf3\r\n1  2 7 \r\n")
    write("in/2.in", "2\n5 6")
    done = tk("new", "task", "--from", "in")
    assert done.code == 0 and "- a[n]" in done.out
    assert "in/1.in:1" in done.err and "--fix" in done.err


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "in/9.in:1: this example is empty"),
        ("2\n5 6\n".encode("utf-16"), "in/9.in:1: this is not UTF-8"),
        ("2\n5\u00a06\n".encode(), "in/9.in:2: found"),
        (b"4\n15 16 17\n", "in/9.in:2: this line, '15 16 17', defeats the draft"),
    ],
)
def test_a_bad_example_is_named_and_nothing_is_written(tk, write, tmp_path, content, said):
    for name, text in {"1": "3\n1 2 7\n", "2": "5\n5 6 1 1 1\n", "9": content}.items():
        write(f"in/{name}.in", text)
    done = tk("new", "task", "--from", "in")
    assert done.code == 2 and said in done.err
    assert not (tmp_path / "validators").exists()
