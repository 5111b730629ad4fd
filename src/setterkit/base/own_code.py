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

_lock = threading.RLock()
_loaded: dict[tuple[Path, bytes], ModuleType] = {}


def run_source(source: bytes, path: Path, shown: str) -> ModuleType:
    """Runs the file once for each content. It leaves no `__pycache__` in the workspace."""
    with _lock:
        if (path, source) not in _loaded:
            module = ModuleType(f"_tk_problem_{zlib.crc32(bytes(path) + source):08x}")
            module.__dict__.update(__file__=str(path), print=_print_aside)
            sys.modules[module.__name__] = module
            try:
                exec(compile(source, str(path), "exec", dont_inherit=True), module.__dict__)
            except SyntaxError as error:
                raise SpecError(f"SyntaxError: {error.msg}", shown, error.lineno) from None
            except (Exception, SystemExit) as error:
                raise SpecError(describe(error), shown, line_in(error, path)) from None
            _loaded[path, source] = module
        return _loaded[path, source]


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
