"""Reads a plain command line as Typer would, in less time than Typer takes to import."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Arguments:
    workspace: Path
    words: list[str]  # the problem's name, then the paths
    options: dict[str, list[str]]  # each value given to an option; "" for each use of a flag

    def last(self, option: str) -> str | None:
        return self.options[option][-1] if self.options[option] else None


def command_name(args: list[str]) -> str:
    """The first word after any `-C DIR`; "" if there is none."""
    return next(iter(args[2:] if args[:1] == ["-C"] else args), "")


def read_arguments(
    args: list[str], command: str, flags: Sequence[str], with_value: Sequence[str]
) -> Arguments | None:
    """None leaves help, mistakes and any other option to Typer."""
    workspace, args = (args[1], args[2:]) if args[:1] == ["-C"] and args[1:] else (".", args)
    if args[:1] != [command] or not Path(workspace).is_dir():
        return None
    found = Arguments(Path(workspace).absolute(), [], {option: [] for option in (*flags, *with_value)})
    rest = iter(args[1:])
    for arg in rest:
        option, equals, value = arg.partition("=")
        if arg == "--":
            found.words.extend(rest)
        elif arg == "-" or not arg.startswith("-"):
            found.words.append(arg)
        elif arg in flags:
            found.options[arg].append("")
        elif option in with_value and (given := value if equals else next(rest, "")):
            found.options[option].append(given)
        else:
            return None
    return found if found.words else None
