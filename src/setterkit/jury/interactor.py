"""The process that runs an interactor in Python, `def interact(values, solution)`, for one test."""

from __future__ import annotations

import os
import pickle
import sys
from pathlib import Path

from setterkit.check.dialogue import Contestant, play
from setterkit.store.modules import load_function


def main() -> None:
    path, called, values, turn = pickle.loads(Path("task").read_bytes())
    with open(os.dup(1), "wb") as sink:
        os.dup2(2, 1)  # a stray print must not reach the solution
        function, solution = (
            load_function(path, f"checkers/{called.file}", "interact"),
            Contestant(sys.stdin.buffer, sink, turn),
        )
        result = play(function, path, called, values, Path("answer").read_bytes(), solution)
        Path("result").write_bytes(pickle.dumps(result))
