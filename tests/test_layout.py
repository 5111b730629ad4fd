import ast
import re
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import setterkit
from setterkit.kinds.table import KINDS

PACKAGE = Path(setterkit.__file__).parent
LAYERS = [
    *("base", "model", "columns", "kinds", "constraints", "loader", "execute", "validate", "generate"),
    *("check", "shrink", "search", "coverage", "infer", "store", "jury", "statement", "exchange"),
    *("workflows", "report", "cli", "api", "__init__", "__main__"),
]


@cache
def imports():
    """For each module, those that it names, inside functions and for type checks too."""
    paths = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    found = {name: set() for name in paths}
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("setterkit."):
                module = node.module.removeprefix("setterkit.")
                inner = [f"{module}.{alias.name}" for alias in node.names]
                found[name].update(each if each in paths else module for each in inner)
    return found


def test_each_folder_imports_only_from_those_above_it():
    def rank(module):
        return LAYERS.index(module.partition(".")[0])

    assert [(user, used) for user, all in imports().items() for used in all if rank(used) > rank(user)] == []


def test_the_engines_ask_a_kind_and_never_test_its_type():
    """They cannot name one. The loader makes rules, and the generator makes stand-in integers."""
    named = {(user, used) for user, all in imports().items() for used in all if used.startswith("kinds")}
    outside = {pair for pair in named if not pair[0].startswith(("kinds", "loader"))}
    assert outside == {("generate.analyse.restate", "kinds.integer")}
    assert all(user.startswith("loader") for user, used in named if used == "kinds.table")
    names = "|".join(kind.__name__ for kind in KINDS)
    probe = re.compile(rf"isinstance\(.*, [^)]*\b({names})\b|(type|getattr|hasattr)\([\w.\[\]]*\brule[,)]")
    assert [path.name for path in PACKAGE.rglob("*.py") if probe.search(path.read_text("utf-8"))] == []


def test_no_module_leads_back_to_itself():
    assert len(list(TopologicalSorter(imports()).static_order())) >= len(imports())  # raises CycleError


def test_no_two_classes_have_one_name():
    """So a search or a traceback leads to one class."""
    texts = (path.read_text("utf-8") for path in PACKAGE.rglob("*.py"))
    names = Counter(name for text in texts for name in re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in names.items() if count > 1] == []
