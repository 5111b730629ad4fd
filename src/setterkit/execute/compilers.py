"""What we know of a compiler, whichever command calls it: how it lists the files that it read, and how it
gives a program its stack on macOS and Windows, where only the linker can.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from setterkit.execute.records import Run

SEARCH_PATHS = ("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")
_LISTING = "read.d"
_STACK = "0x20000000"  # 512 MiB, the most that Apple's linker allows on ARM
_WINDOWS_STACK = 256 << 20  # which leaves a 32-bit program room for its heap


@dataclass(frozen=True)
class Compiler:
    names: str  # a pattern
    listing: tuple[str, ...] = ()  # options that name what it read, on standard output or in `_LISTING`
    stack: Mapping[str, str] = field(default_factory=dict)  # the option, by platform


_GCC = Compiler(
    r"(.*-)?(g?cc|[gc]\+\+|clang(\+\+)?)(-[\d.]+)?",
    listing=("-MD", "-MF", "-", "-Wl,-t"),
    stack={"darwin": f"-Wl,-stack_size,{_STACK}", "win32": f"-Wl,--stack,{_WINDOWS_STACK}"},
)
_COMPILERS = (
    _GCC,
    Compiler(
        "rustc", (f"--emit=link,dep-info={_LISTING}",), {"darwin": f"-Clink-arg=-Wl,-stack_size,{_STACK}"}
    ),
    Compiler("fpc", stack={"darwin": f"-k-stack_size {_STACK}", "win32": f"-Cs{_WINDOWS_STACK}"}),
)


def _compiler(command: tuple[str, ...]) -> Compiler:
    name = Path(command[0]).name.lower().removesuffix(".exe")
    return next((each for each in _COMPILERS if re.fullmatch(each.names, name)), Compiler(name))


def is_gcc(command: tuple[str, ...]) -> bool:
    """Or Clang, which takes the same options."""
    return bool(command) and _compiler(command) is _GCC


def with_options(command: tuple[str, ...]) -> tuple[str, ...]:
    compiler = _compiler(command)
    return (*command, *compiler.listing, *filter(None, [compiler.stack.get(sys.platform)]))


def complaints(command: tuple[str, ...], done: Run) -> bytes:
    return done.stderr if _compiler(command).listing else done.stdout + done.stderr


def files_read(command: tuple[str, ...], done: Run) -> list[str] | None:
    """Those outside the program's own folder; None if the compiler does not tell.

    The folders that it searched are among them, since a new file in one may hide a file that was read.
    """
    if not _compiler(command).listing:
        return None
    text = os.fsdecode(done.files.get(_LISTING, done.stdout))
    # The linker writes a name on each line. The compiler writes Make's syntax.
    words = [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in re.findall(r"(?:\\ |\S)+", text)]
    named = [re.sub(r"^-(\w+=?)?", "", word) for word in command]
    searched = [folder for name in SEARCH_PATHS for folder in os.environ.get(name, "").split(os.pathsep)]
    names = {*text.splitlines(), *words, *named, *searched}
    return sorted(name for name in names if os.path.isabs(name) and os.path.exists(name))
