"""What the linker keeps, and that all which can travel runs on Python 3.9 as it is written."""

import ast
import shutil
import subprocess
from pathlib import Path

import pytest

import setterkit
from setterkit.exchange.linker import is_plain, link

ROOT = Path(setterkit.__file__).parent
FOLDERS = ("model", "kinds", "constraints", "validate", "check", "exchange/runtime")
TRAVELLING = {
    name: path
    for folder in FOLDERS
    for path in sorted((ROOT / folder).rglob("[!_]*.py"))
    if is_plain(name := ".".join(path.relative_to(ROOT.parent).with_suffix("").parts))
}


def linked(source, **options):
    text = link(source, **options).decode()
    exec(text, names := {})
    return text, names


def test_only_what_is_reached_is_kept():
    text, names = linked("from setterkit.check.records import ACCEPTED\nvalue = ACCEPTED.ok\n")
    assert names["value"] is True
    assert "def ok" in text and "def as_json" not in text and "def scored" not in text
    assert "import setterkit" not in text and "from setterkit" not in text


def test_names_that_clash_are_kept_apart():
    source = (
        "from setterkit.base import text_stream\nfrom setterkit.check import source\n"
        "def sizes(BLOCK=0):\n    return BLOCK, text_stream.BLOCK, source.BLOCK\n"
    )
    exec(source, apart := {})
    assert linked(source)[1]["sizes"]() == apart["sizes"]()


def test_a_block_that_is_left_behind_never_runs_as_if_it_were_empty():
    source = (
        "from setterkit.model.expr import Const\n"
        "def kind(x):\n    if isinstance(x, Const):\n        return 'never'\n"
        "    if x.real:\n        return 'empty'\n    import numpy\n    return 'fast'\n"
    )
    text, names = linked(source, empty=["real"])
    assert not any(word in text for word in ("'never'", "'empty'", "'fast'"))
    for value in 0, 1:
        with pytest.raises(NotImplementedError):
            names["kind"](value)
    assert "'never'" in linked(source + "made = Const(1)\n")[0]


@pytest.mark.skipif(not shutil.which("pypy3"), reason="needs PyPy")
def test_what_can_travel_is_imported_by_pypy_as_it_is():
    script = f"import sys; sys.path.insert(0, {str(ROOT.parent)!r}); import {', '.join(TRAVELLING)}"
    done = subprocess.run(
        ["pypy3", "-I", "-S", "-B", "-c", script], capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stderr


def test_what_can_travel_calls_nothing_that_python_3_9_lacks():
    def too_new(node):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass", "cast"):
            types = node.args[node.func.id != "cast"]
            return any(isinstance(part, ast.BitOr) for part in ast.walk(types))
        if isinstance(node, ast.Call):
            new = {"zip": ["strict"], "dataclass": ["slots", "kw_only"], "field": ["kw_only"]}
            new |= {name: ["key"] for name in ("bisect", "bisect_left", "bisect_right", "insort")}
            return any(
                word.arg in new.get(ast.unparse(node.func).split(".")[-1], ()) for word in node.keywords
            )
        return isinstance(node, ast.Attribute) and node.attr in ("bit_count", "pairwise", "cbrt", "add_note")

    trees = {name: ast.parse(path.read_bytes(), feature_version=(3, 9)) for name, path in TRAVELLING.items()}
    assert [
        (name, node.lineno) for name, tree in trees.items() for node in ast.walk(tree) if too_new(node)
    ] == []
