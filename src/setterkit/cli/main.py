"""The `tk` command: finds the subcommand, and turns errors into messages and exit codes."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from setterkit.cli.common import note, print_json
from setterkit.errors import JuryError, TkError, UsageError

# Each is the function `command` of the module `cli/NAME_command.py`.
COMMANDS = (
    *("gen", "validate", "solve", "check", "run", "stress", "shrink", "audit"),
    *("export", "import", "list", "show", "new"),
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"tk {version('setterkit')}")
        raise typer.Exit


def _options(
    directory: Annotated[
        Path | None,
        typer.Option(
            "-C", metavar="DIR", help="The workspace. Other paths still start from the current folder."
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Write a contest problem's format once; generate, validate, check and judge from it.

    Exit codes: 0 all is well; 1 a negative verdict; 2 a wrong call or a mistake in a problem's
    files; 3 a failure of the jury's programs or of the machine.
    """
    if directory is not None and not directory.is_dir():
        raise UsageError("-C needs a folder, and there is no such folder", str(directory))


def build_app(args: list[str]) -> typer.Typer:
    """Loads only the command that is called, since importing them all would double the start-up time."""
    app = typer.Typer(
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    called = (args[2:] if args[:1] == ["-C"] else args)[:1]
    for name in called if called and called[0] in COMMANDS else COMMANDS:
        module = f"setterkit.cli.{name}_command"
        if find_spec(module):
            app.command(name)(import_module(module).command)
    return app


def run(args: list[str]) -> int:
    """One call of `tk`, in this process; returns its exit code."""
    try:
        code = build_app(args)(args or ["--help"], prog_name="tk", standalone_mode=False)
        sys.stdout.flush()
        return code if isinstance(code, int) else 0
    except TkError as error:
        return _report(error, args)
    except (KeyboardInterrupt, typer.Abort):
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
        if hasattr(error, "format_message"):  # the option parser's own errors
            context = getattr(error, "ctx", None)
            hint = f"see '{context.command_path if context else 'tk'} --help'"
            return _report(UsageError(error.format_message(), hint=hint), args)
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
