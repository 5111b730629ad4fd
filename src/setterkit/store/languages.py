"""A workspace's `languages.yaml`, which adds languages and changes those of the table."""

from __future__ import annotations

import re
import shlex
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, Any

from setterkit.execute.languages import LANGUAGES, Language
from setterkit.store.files import read_bytes
from setterkit.store.workspace import ProblemFiles

if TYPE_CHECKING:
    from setterkit.loader.document import Document

FILE = "languages.yaml"
_PLACEHOLDERS = ("source", "binary", "folder", "class", "memory", "stack", "python")


def languages_of(problem: ProblemFiles) -> tuple[Language, ...]:
    path = problem.workspace / FILE
    return _parse(read_bytes(path)) if path.exists() else LANGUAGES


@cache
def _parse(data: bytes) -> tuple[Language, ...]:
    from setterkit.loader.yamlfile import load_yaml

    document = load_yaml(data, FILE, "languages")
    table = {language.name: language for language in LANGUAGES}
    own = []
    for name, entry in document.data.items():
        for key in ("suffixes", "run"):
            if key not in entry and name not in table:
                hint = f"a new language needs 'suffixes' and 'run'; those built in are {', '.join(table)}"
                raise document.error((name,), f"'{name}' has no '{key}'", hint)
        changes = {key: _value(document, name, key) for key in entry}
        if "build" in changes:  # what was known of the built-in command does not hold for this one
            changes = {"fallback": (), "self_contained": False, **changes}
        own.append(replace(table.pop(name, Language(name, (), ())), **changes))
    return (*own, *table.values())  # so that the workspace's suffixes win


def _value(document: Document, name: str, key: str) -> Any:
    value = document.data[name][key]
    if key in ("build", "fallback", "run", "check"):
        try:
            words = tuple(shlex.split(value) if isinstance(value, str) else value)
        except ValueError as error:
            raise document.error((name, key), f"cannot split the command into words: {error}", None) from None
        for unknown in sorted(set(re.findall(r"\{(\w+)\}", " ".join(words))).difference(_PLACEHOLDERS)):
            known = " ".join(f"{{{word}}}" for word in _PLACEHOLDERS)
            raise document.error((name, key), f"unknown placeholder {{{unknown}}}", f"known: {known}")
        if key == "run" and not words:
            raise document.error((name, key), "'run' is empty", None)
        return words
    if key in ("threads", "time_factor"):
        return int(value) if key == "threads" else float(value)
    return tuple(value) if isinstance(value, list) else value
