"""Runs a Python program in a fork of the supervisor, which saves starting an interpreter for each input.

Threads, `atexit` and unflushed files behave as usual: a child that has any ends through the interpreter's own
shutdown.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    from .wire import Message

# Importing these has no effect that a program could tell from importing them itself.
_SHARED = {
    *("__future__", "array", "bisect", "collections", "copy", "dataclasses", "datetime", "decimal", "enum"),
    *("fractions", "functools", "graphlib", "heapq", "itertools", "json", "math", "numpy", "operator"),
    *("queue", "random", "re", "statistics", "string", "threading", "typing"),
    "setterkit.jury.interactor",
}
_compiled: dict[str, CodeType] = {}


def prepare(request: Message) -> Callable[[], None]:
    """The program, ready to call in a child. Only a `loaded` one is compiled here, with its imports."""
    argv = request["argv"][1:]
    if request["warm"] == "loaded" and argv[0] not in _compiled and os.path.getsize(argv[0]) < 100_000:
        if len(_compiled) > 100:
            _compiled.clear()
        try:
            _compiled[argv[0]] = _compile(argv[0])
            for name in sorted(_SHARED.intersection(_compiled[argv[0]].co_names)):
                __import__(name)
        except Exception:
            pass  # the child meets the same error, and reports it as its own
    gc.freeze()  # or each child's collections would copy every page
    return lambda: _run(_compiled.get(argv[0]) or _compile(argv[0]), argv)


def _compile(path: str) -> CodeType:
    with open(path, "rb") as file:
        return compile(file.read(), path, "exec", dont_inherit=True)


def _run(code: CodeType, argv: list[str]) -> None:
    streams: list[object] = []
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        old = getattr(sys, name)
        buffer: Any = open(number, "wb" if number else "rb", closefd=False)  # noqa: SIM115
        buffer.raw.name = f"<{name}>"
        stream = io.TextIOWrapper(buffer, old.encoding, old.errors, "\n", line_buffering=number == 2)
        stream.mode = old.mode  # type: ignore[misc]
        streams += buffer.raw, buffer, stream
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)
    sys.argv = argv
    sys.path.insert(0, os.path.dirname(argv[0]))
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(__file__=argv[0], __builtins__=builtins, __cached__=None, __annotations__={})
    before = _loose_ends()
    exec(code, vars(main))
    # Shutting down takes longer than all the rest, and adds no output if nothing is left to finish.
    if _loose_ends() == before and "ctypes" not in code.co_names:
        kinds = {kind for kind in set(map(type, gc.get_objects())) if hasattr(kind, "__del__")}
        if {id(thing) for thing in gc.get_objects() if type(thing) in kinds} <= set(map(id, streams)):
            try:
                sys.stdout.flush()
                sys.stderr.flush()
            except (OSError, ValueError, AttributeError):
                return
            os._exit(0)


def _loose_ends() -> tuple[object, ...]:
    threads = sys.modules["threading"].active_count() if "threading" in sys.modules else 1
    return len(sys.modules), atexit._ncallbacks(), threads, sys.stdout, sys.stderr
