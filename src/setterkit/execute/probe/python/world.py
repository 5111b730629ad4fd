"""A fresh world for each run of a program inside one process: streams, exit, threads, clock and chance.

Only the probe's child process may use this: it replaces parts of the standard library for good.
"""

from __future__ import annotations

import atexit
import builtins
import io
import os
import random
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from setterkit.execute.probe.python.meter import Steps

_STEP_SECONDS = 2e-7


class Grader(NamedTuple):
    main: str  # the file that runs
    own: str  # the name that the solution's file has
    files: dict[str, bytes]


class _StandardStream(io.BytesIO):
    number = 0
    mode = "r"

    def fileno(self) -> int:
        return self.number

    def close(self) -> None:
        """The output is read after the program has closed it."""


class _Output(_StandardStream):
    number = 1
    mode = "w"


class _Text(io.TextIOWrapper):
    @property
    def mode(self) -> str:
        return self.buffer.mode  # type: ignore[attr-defined,no-any-return]


def _leave(code: object = None) -> None:
    raise SystemExit(code)


def _ignore(*_: object) -> None:
    """The probe's own stack and depth of recursion stand."""


class World:
    def __init__(self, input_file: str | None, output_file: str | None, grader: Grader | None) -> None:
        self._main, self._own, files = grader or Grader("solution.py", "solution.py", {})
        self._graders = {
            name: [compile(text, name, "exec", dont_inherit=True)] for name, text in files.items()
        }
        self._inputs = (0, "/dev/stdin", input_file or 0)
        self._outputs = (1, "/dev/stdout", output_file or 1)
        self._stdin, self._stdout = _StandardStream(), _Output()
        self._writers: list[Any] = []
        self._at_exit: list[Callable[[], object]] = []
        self._steps = Steps(0)
        self._output_file = output_file
        self._install()
        self._builtins = {**vars(builtins), "input": self._input, "exit": _leave, "quit": _leave}

    def _install(self) -> None:
        real_open, read, write, fstat, seed = open, os.read, os.write, os.fstat, random.seed

        def opened(file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
            if file not in self._inputs and file not in self._outputs:
                return real_open(file, mode, *args, **options)
            stream = self._stdin if file in self._inputs else self._stdout
            return stream if "b" in mode else self._text(stream)

        def clock() -> float:
            return self._steps.used() * _STEP_SECONDS

        def register(function: Any, *args: Any, **options: Any) -> Any:
            if getattr(function, "__module__", None) == "__main__":
                self._at_exit.append(partial(function, *args, **options))
            return function

        patches: dict[Any, dict[str, Any]] = {
            builtins: {"open": opened},
            io: {"open": opened},
            os: {
                "read": lambda fd, size: self._stdin.read(size) if fd == 0 else read(fd, size),
                "write": lambda fd, data: self._stdout.write(data) if fd == 1 else write(fd, data),
                "fstat": lambda fd: fstat(fd) if fd else SimpleNamespace(st_size=len(self._stdin.getvalue())),
                "_exit": _leave,
            },
            sys: {"setrecursionlimit": _ignore},
            threading: {"stack_size": _ignore},
            threading.Thread: {"start": lambda thread: thread.run(), "join": lambda *_, **__: None},
            atexit: {"register": register},
            time: dict.fromkeys(("time", "perf_counter", "process_time", "monotonic"), clock),
            random: {"seed": lambda value=None, *_: seed(0 if value is None else value)},
        }
        for owner, names in patches.items():
            for name, value in names.items():
                setattr(owner, name, value)

    def _text(self, stream: _StandardStream) -> _Text:
        text = _Text(stream, encoding="utf-8", newline="\n")
        if stream is self._stdout:
            self._writers.append(text)
        return text

    @staticmethod
    def _input(prompt: object = "") -> str:
        if prompt:
            sys.stdout.write(str(prompt))
        if not (line := sys.stdin.readline()):
            raise EOFError
        return line.removesuffix("\n")

    def run(
        self, code: Sequence[CodeType], data: bytes, steps: Steps, names: dict[str, Any], chance: bool
    ) -> bytes | None:
        """The program's output, or None if it failed. `chance`: it draws random numbers."""
        self._stdin, self._stdout, self._steps = _StandardStream(data), _Output(), steps
        self._writers, self._at_exit = [], []
        sys.stdin = sys.__stdin__ = self._text(self._stdin)  # type: ignore[misc]
        screen = io.StringIO() if self._output_file else self._text(self._stdout)
        sys.stdout = sys.__stdout__ = screen  # type: ignore[misc,assignment]
        sys.stderr = io.StringIO()
        if chance:
            random.seed(0)
        if decimal := sys.modules.get("decimal"):
            decimal.setcontext(decimal.Context())
        self._builtins.update(names)
        files, modules = {**self._graders, self._own: code}, dict[str, ModuleType]()

        def load(name: str, file: str) -> None:
            scope = vars(modules.setdefault(name, ModuleType(name)))
            scope.update(__file__=file, __builtins__=self._builtins)
            for statement in files[file]:
                exec(statement, scope)

        def imported(name: str, *args: Any, **options: Any) -> ModuleType:
            if name not in modules and f"{name}.py" in files:
                load(name, f"{name}.py")
            return modules.get(name) or __import__(name, *args, **options)

        if self._graders:
            self._builtins["__import__"] = imported
        try:
            try:
                load("__main__", self._main)
            except SystemExit as leaving:
                if leaving.code not in (None, 0):
                    return None
            for function in reversed(self._at_exit):
                function()
            for writer in (sys.stdout, *self._writers):
                with suppress(ValueError):  # closed or detached
                    writer.flush()
        except BaseException:
            return None
        finally:
            for module in modules.values():
                vars(module).clear()
        return self._stdout.getvalue()
