"""A problem's own Python, run under private module names."""

from __future__ import annotations

import sys
import threading
import zlib
from pathlib import Path
from types import ModuleType
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible

Modules = tuple[tuple[str, bytes], ...]  # the name and source of each file that a module may import

_lock = threading.RLock()
_loaded: dict[tuple[Path, bytes, Modules], ModuleType] = {}


def run_source(source: bytes, path: Path, shown: str, beside: Modules = ()) -> ModuleType:
    """Runs the file once for each content. It leaves no `__pycache__` in the workspace."""
    with _lock:
        if (key := (path, source, beside)) not in _loaded:
            module = _loaded[key] = ModuleType(f"_tk_problem_{zlib.crc32(repr(key).encode()):08x}")
            module.__dict__.update(__file__=str(path), print=_print_aside)
            sys.modules[module.__name__] = module
            try:
                code = _linked(source, path, shown, beside) if beside else source
                exec(compile(code, str(path), "exec", dont_inherit=True), module.__dict__)
            except BaseException as error:
                del _loaded[key]
                if isinstance(error, SpecError) or not isinstance(error, (Exception, SystemExit)):
                    raise
                if isinstance(error, SyntaxError):
                    raise SpecError(f"SyntaxError: {error.msg}", shown, error.lineno) from None
                raise SpecError(describe(error), shown, line_in(error, path)) from None
        return _loaded[key]


def _linked(source: bytes, path: Path, shown: str, beside: Modules) -> Any:
    """Its tree, importing its neighbours by their private names: two problems may each have a `helper`."""
    import ast

    def private(name: str) -> str:
        file, sources = f"{name}.py", dict(beside)
        if file not in sources:
            return name
        return run_source(
            sources[file], path.with_name(file), shown[: -len(path.name)] + file, beside
        ).__name__

    tree = ast.parse(source, str(path))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            node.module = private(node.module)
        for alias in node.names if isinstance(node, ast.Import) else ():
            if (name := private(alias.name)) != alias.name:
                alias.name, alias.asname = name, alias.asname or alias.name
    return tree


def _print_aside(*values: object, **options: Any) -> None:
    """A problem's `print`, kept out of the results. Swapping `sys.stdout` is not safe among threads."""
    print(*values, **{"file": sys.stderr, **options})


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def crash_text(error: BaseException, path: Path, shown: str) -> str:
    return f"{visible(shown)}:{line_in(error, path) or 1}: {visible(describe(error), 300)}"


def line_in(error: BaseException, path: Path) -> int | None:
    """The last line of this file that the error passed through."""
    line, step = None, error.__traceback__
    while step is not None:
        if step.tb_frame.f_code.co_filename == str(path):
            line = step.tb_lineno
        step = step.tb_next
    return line
