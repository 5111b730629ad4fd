"""The Typer app: the commands, their help and shell completion."""

from __future__ import annotations

from importlib import import_module
from keyword import iskeyword
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from setterkit.base.errors import JuryError, UsageError

if TYPE_CHECKING:
    from setterkit.jury.jury import Jury

# Each is the function `command` of the module `commands/NAME.py`, which may return its exit code;
# or a Typer there, with commands of its own.
COMMANDS = (
    *("gen", "validate", "solve", "check", "run", "stress", "shrink", "audit", "limits"),
    *("statement", "contest", "export", "import", "list", "show", "new"),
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
    called = args[2:3] if args[:1] == ["-C"] else args[:1]
    for name in [name for name in called if name in COMMANDS] or COMMANDS:
        command = import_module(f"setterkit.cli.commands.{name}{'_' * iskeyword(name)}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run_app(args: list[str]) -> int:
    opened: list[Jury] = []  # by `common.open_jury`
    try:
        code = build_app(args)(args or ["--help"], prog_name="tk", standalone_mode=False, obj=opened)
    except JuryError as error:
        if error.input is not None and opened:
            from setterkit.store.seeds import save_failure

            saved = f"the input is saved as {save_failure(opened[-1].files, error.input)}"
            error.hint = f"{error.hint}\n    {saved}" if error.hint else saved
        raise
    except SystemExit as error:  # Typer's answer to a closed pipe is exit code 1, which is a verdict here
        raise error.__context__ if isinstance(error.__context__, BrokenPipeError) else error from None
    except typer.Abort:
        raise KeyboardInterrupt from None
    except Exception as error:
        if not hasattr(error, "format_message"):  # Typer does not export the class of its parser's errors
            raise
        context = getattr(error, "ctx", None)
        hint = f"see '{context.command_path if context else 'tk'} --help'"
        raise UsageError(error.format_message(), hint=hint) from None
    return code if isinstance(code, int) else 0
