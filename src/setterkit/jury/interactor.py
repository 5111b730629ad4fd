"""An interactor in Python, `def interact(values, solution)`, and the process that runs it for one test."""

from __future__ import annotations

import inspect
import os
import pickle
import re
import sys
from collections.abc import Callable
from pathlib import Path

from setterkit.base.errors import SpecError
from setterkit.check.dialogue import Contestant, play
from setterkit.store.files import read_bytes
from setterkit.store.modules import load_module

_DEFINES = rb"(?m)^(?:\xef\xbb\xbf)?(?:\s*def +interact\b|interact *[:=]|from .*\binteract\b)"


def load_function(path: Path, shown: str) -> Callable[..., object]:
    # A script for another judge must not be run here: it would read our arguments and standard input.
    function: object = re.search(_DEFINES, read_bytes(path)) and getattr(
        load_module(path, shown), "interact", None
    )
    if not callable(function) or len(inspect.signature(function).parameters) not in (2, 3):
        hint = "if it is a script, give its 'protocol:' (testlib or kattis) beside 'interactor:'"
        line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
        raise SpecError("an interactor needs 'def interact(values, solution)'", shown, line, hint)
    return function


def main() -> None:
    path, called, values = pickle.loads(Path("task").read_bytes())
    with open(os.dup(1), "wb") as sink:
        os.dup2(2, 1)  # a stray print must not reach the solution
        function, solution = (
            load_function(path, f"checkers/{called.file}"),
            Contestant(sys.stdin.buffer, sink),
        )
        result = play(function, path, called, values, Path("answer").read_bytes(), solution)
        Path("result").write_bytes(pickle.dumps(result))
