"""Finding a language's compiler or interpreter, and filling in its commands."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from functools import cache

from setterkit.base.errors import JuryError
from setterkit.execute.languages import Language

# The same answers on every machine: a fixed order in sets of strings, one locale, one thread for NumPy.
SETTINGS = {
    "ONLINE_JUDGE": "1",
    "LC_ALL": "C.UTF-8",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
}


def environment() -> dict[str, str]:
    """For a program outside the sandbox: the user's own, less what would change how it behaves."""
    kept = ("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE")
    dropped = ("PYTHON", "JAVA_TOOL_OPTIONS", "JDK_JAVA", "_JAVA_OPTIONS", "LANGUAGE")
    return {k: v for k, v in os.environ.items() if k in kept or not k.startswith(dropped)} | SETTINGS


def tool_of(language: Language, command: tuple[str, ...]) -> str | None:
    """The full path of a command's first word; None if that is a file of the program's own."""
    if command[0] == "{python}":
        return sys.executable
    return None if command[0].startswith("{") else _find(language, command[0], os.environ.get("PATH"))


def tools_of(language: Language) -> tuple[str, ...]:
    found = (
        tool_of(language, command) for command in (language.build, language.run, language.check) if command
    )
    return tuple(dict.fromkeys(tool for tool in found if tool))


@cache
def _find(language: Language, name: str, search: str | None) -> str:
    path = shutil.which(name, path=search)
    if path is None:
        hint = language.install or f"install it, or correct '{language.name}' in languages.yaml"
        raise JuryError(f"{language.name} programs need '{name}', which is not on the PATH", hint=hint)
    if language.home and not os.path.realpath(path).startswith("/usr/lib/"):
        said = subprocess.run(
            [path, *language.home], capture_output=True, stdin=subprocess.DEVNULL, check=False
        )
        if said.returncode == 0:
            path = shutil.which(name, path=os.path.join(os.fsdecode(said.stdout.strip()), "bin")) or path
    # The name stays, since a tool may act by it; its folder is the real one, which the sandbox shows.
    real = os.path.realpath(path)
    named = os.path.join(os.path.dirname(real), os.path.basename(path))
    return named if os.path.exists(named) and os.path.samefile(named, real) else os.path.abspath(path)


def fill(language: Language, command: tuple[str, ...], values: Mapping[str, str]) -> list[str]:
    values = {"python": sys.executable, **values}
    words = [re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), word) for word in command]
    return [tool_of(language, command) or words[0], *words[1:]]
