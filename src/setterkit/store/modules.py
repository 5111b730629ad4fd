"""A problem's Python files, and the functions in them."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.base.own_code import Modules, run_source
from setterkit.execute.program import load_program
from setterkit.store.files import read_bytes

_SIGNATURES = {
    "check": ("a checker", "values, output, answer"),
    "interact": ("an interactor", "values, solution"),
}


def modules_beside(path: Path) -> Modules:
    """Those that the file imports, directly or through each other."""
    return load_program(path, beside=True).files[1:]


def load_module(path: Path, shown: str) -> ModuleType:
    return run_source(read_bytes(path), path, shown, modules_beside(path))


def load_function(path: Path, shown: str, name: str) -> Callable[..., Any]:
    """A script for another judge is not even loaded: it would read our arguments and standard input."""
    (what, parameters), source, line = _SIGNATURES[name], read_bytes(path), 1
    defines = True
    with suppress(SyntaxError, ValueError):  # loading then names the line
        body = ast.parse(source).body
        defines = bool(
            re.search(rb"(?m)^(?:%b *[:=]|from .*\b%b\b)" % (name.encode(), name.encode()), source)
        )
        for node in body:
            if isinstance(node, ast.FunctionDef) and node.name == name:
                count, line = len(node.args.posonlyargs + node.args.args), node.lineno
                fits = count > parameters.count(",") and count - len(node.args.defaults) <= 3
                defines = fits or node.args.vararg is not None
    function: object = getattr(load_module(path, shown), name, None) if defines else None
    if not callable(function):
        hint = "if it is a script, give its 'protocol:' (testlib, kattis or cms) in the YAML beside it"
        raise SpecError(f"{what} needs 'def {name}({parameters})'", shown, line, hint)
    return function
