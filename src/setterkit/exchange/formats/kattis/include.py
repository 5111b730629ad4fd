"""A grader as Kattis's folder include/, whose files are copied to each submission before it is built."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from setterkit.base.errors import UsageError
from setterkit.exchange.folder import Folder
from setterkit.exchange.package import Package
from setterkit.execute.languages import LANGUAGES, Language, language_of
from setterkit.store.graders import java_main, python_main

_CODES = {"c": "c", "cpp": "cpp", "java": "java", "python": "python3"}


def include_files(package: Package, python_start: str) -> tuple[dict[str, bytes], list[str]]:
    """And the languages that have a grader. The judge starts Python and Java by fixed names."""
    found, codes = dict[str, bytes](), []
    for language in (language for language in LANGUAGES if language.name in _CODES):
        suffixes, code = (*language.suffixes, *language.beside), _CODES[language.name]
        files = {name: source for name, source in package.grader if PurePath(name).suffix in suffixes}
        if not any(PurePath(name).suffix in language.suffixes for name in files):
            continue
        if (main := python_main(files)) and main != python_start:
            files[python_start] = (
                f'import runpy\n\nrunpy.run_module("{main[:-3]}", run_name="__main__")\n'.encode()
            )
        if (start := java_main(files)) and start != "Main":
            call = f"public static void main(String[] args) throws Exception {{ {start}.main(args); }}"
            if (
                files.setdefault("Main.java", source := f"public class Main {{ {call} }}\n".encode())
                != source
            ):
                raise UsageError("Kattis starts the class Main, and the grader's has no main()")
        found |= {f"include/{code}/{name}": source for name, source in files.items()}
        codes.append(code)
    if package.grader and not codes:  # headers alone
        found = {f"include/default/{name}": source for name, source in package.grader}
    return found, codes


def read_include(package: Folder, name: str, languages: Sequence[Language]) -> dict[str, bytes]:
    """By their paths in the workspace."""
    found: dict[str, bytes] = {}
    headers = {suffix for language in languages for suffix in language.beside}
    for folder in package.entries(package.root / "include"):
        if folder.name not in ("default", *_CODES.values()):
            package.notes.append(
                f"{package.shown(folder)} is left out: a grader is in C, C++, Python or Java"
            )
            continue
        for path in package.files(folder):
            source, shown = package.read(path), package.shown(path)
            if path.parent != folder or not (path.suffix in headers or language_of(path, languages)):
                raise UsageError("tk adds only sources and headers to a submission, in one folder", shown)
            if found.setdefault(f"reference/{name}/grader/{path.name}", source) != source:
                raise UsageError("another language includes a different file of this name", shown)
    return found
