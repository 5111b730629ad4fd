"""A source file becomes a program: its language, and the files that its build sees."""

from __future__ import annotations

import codecs
import os
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from setterkit.base.errors import UsageError
from setterkit.execute.languages import LANGUAGES, Language, language_of
from setterkit.execute.records import Program

_IMPORTS = r"(?m)(?:^|[\r;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([\w., \t]+))"
_JAVA_NOISE = rb'(?s)//[^\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?'
_JAVA_PARTS = rb"[{}]|\bpublic\s+(?:\w+\s+){0,3}?(?:class|interface|enum|record)\s+([\w$\x80-\xff]{1,200})"


def program_from(
    name: str, source: bytes, *, languages: Sequence[Language] = LANGUAGES, sandboxed: bool = False
) -> Program:
    language = language_of(name, languages)
    if language is None:
        suffix = PurePath(name).suffix
        known = " ".join(entry.suffixes[0] for entry in languages)
        raise UsageError(
            f"no language has the suffix '{suffix}'"
            if suffix
            else "the name has no suffix to tell its language",
            name,
            hint=f"known: {known}; languages.yaml in the workspace adds others",
        )
    if language.name == "python" and re.match(rb"(\xef\xbb\xbf)?#![^\n]*pypy", source):
        language = next((entry for entry in languages if entry.name == "pypy"), language)
    # The file's own name is not used: `heapq.py` would shadow a module, and `-o.c` would be an option.
    stem = "_main"
    if language.name == "java":
        source = source.removeprefix(codecs.BOM_UTF8)  # which only javac refuses
        stem = _public_class(source) or "Main"
    return Program(name, language, ((stem + language.suffixes[0], source),), sandboxed)


def load_program(
    path: Path,
    shown: str | None = None,
    *,
    languages: Sequence[Language] = LANGUAGES,
    sandboxed: bool = False,
    beside: bool = False,
) -> Program:
    """With `beside`, the headers or modules that lie next to it and that it names come along."""
    shown = shown or str(path)
    try:
        program = program_from(
            path.name if language_of(shown, languages) is None else shown,
            path.read_bytes(),
            languages=languages,
            sandboxed=sandboxed,
        )
        included = named_files(program, (p for p in path.parent.iterdir() if p != path)) if beside else ()
    except OSError as error:
        raise UsageError(f"cannot be read: {error.strerror}", shown) from None
    except UsageError as error:
        raise UsageError(error.message, shown, hint=error.hint) from None
    return replace(program, name=shown, files=program.files + included)


def named_files(program: Program, near: Iterable[Path]) -> tuple[tuple[str, bytes], ...]:
    """Those headers or modules that it names, itself or through another."""
    others = sorted(path for path in near if path.suffix in program.language.beside)
    found: dict[str, bytes] = {}
    sources = [program.source]
    for source in sources:
        for other in others:
            if other.name not in found and _is_named(other.name, source) and other.is_file():
                found[other.name] = other.read_bytes()
                sources.append(found[other.name])
    return tuple(sorted(found.items()))


def _is_named(name: str, source: bytes) -> bool:
    return name in imported_files(source) if name.endswith(".py") else os.fsencode(name) in source


def imported_files(source: bytes) -> set[str]:
    """The files that Python code may import from beside it. A `heapq.py` there hides no module."""
    found = re.findall(_IMPORTS, source.decode("utf-8-sig", "replace"))
    modules = {word for one, many in found for word in re.findall(r"(?:^|,)\s*(\w+)", one or many)}
    return {f"{module}.py" for module in modules - sys.stdlib_module_names - {"numpy"}}


def _public_class(source: bytes) -> str | None:
    """javac wants the file named after its public top-level class."""
    depth = 0
    for match in re.finditer(_JAVA_PARTS, re.sub(_JAVA_NOISE, b" ", source)):
        if match[1] and depth == 0:
            return match[1].decode(errors="replace")
        depth += (match[0] == b"{") - (match[0] == b"}")
    return None
