"""The `tk` command: runs the app, and turns errors into messages and exit codes."""

from __future__ import annotations

import gc
import io
import os
import sys

from setterkit.base.errors import JuryError, TkError
from setterkit.cli.app import run_app
from setterkit.cli.output import note, print_json


def run(args: list[str]) -> int:
    """One call of `tk`, in this process; returns its exit code."""
    try:
        code = run_app(args)
        sys.stdout.flush()
        return code
    except TkError as error:
        return _report(error, args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        path = None if error.filename is None else str(error.filename)
        return _report(JuryError(error.strerror or str(error), path), args)
    except MemoryError:
        return _report(JuryError("out of memory"), args)
    except Exception as error:
        if os.environ.get("TK_DEBUG"):
            raise
        # Python's own exit code for a crash is 1, which a judge would take for a verdict.
        hint = "this is a fault in tk; TK_DEBUG=1 shows where"
        return _report(JuryError(f"internal error: {type(error).__name__}: {error}", hint=hint), args)


def _report(error: TkError, args: list[str]) -> int:
    note(str(error) if error.path else f"tk: {error}")
    if "--json" in args:
        details = {"message": error.message, "path": error.path, "line": error.line, "hint": error.hint}
        print_json({"ok": False, "error": details, "exit_code": error.exit_code})
    return error.exit_code


def main() -> None:
    # NumPy's BLAS is never used, and starting its threads is a large part of importing it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Freeing one large block makes glibc keep smaller ones for reuse. Otherwise each window of a big
    # file gets fresh pages, and faulting them in costs as much as the work.
    bytes(30 << 20)
    gc.set_threshold(100_000)  # imports and columns make many objects and few cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A redirected stream on Windows would take the code page, which may lack a pupil's name.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    code = run(sys.argv[1:])
    gc.freeze()  # spares the last collection
    sys.exit(code)
