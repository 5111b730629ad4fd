"""Changes the time limit in a description, and no other byte of it."""

from __future__ import annotations

import shutil
from typing import Any

import yaml

from setterkit.base.atomic import drafting
from setterkit.base.errors import UsageError
from setterkit.base.text import wide_mark
from setterkit.loader.problem import parse_spec
from setterkit.store.files import read_bytes
from setterkit.store.workspace import ProblemFiles


def require_own(problem: ProblemFiles) -> None:
    if problem.root != problem.workspace:
        hint = f"copy the problem's files from {problem.root} into the workspace first"
        raise UsageError(f"'{problem.name}' is a shipped problem, which --write does not change", hint=hint)


def write_time_limit(problem: ProblemFiles, seconds: float) -> None:
    source = problem.spec.input.source
    path = (problem.root / source).resolve()
    data = read_bytes(path)
    encoding = wide_mark(data) or "utf-8"
    data = _with_time(data.decode(encoding), f"{seconds:g}s").encode(encoding)
    parse_spec(data, problem.name, source)  # nothing that cannot be read back is written
    with drafting(path) as draft:
        draft.write_bytes(data)
        shutil.copymode(path, draft)
        draft.replace(path)


def _with_time(text: str, value: str) -> str:
    documents = yaml.compose_all(text.replace("\xa0", " "), yaml.BaseLoader)
    node = next(each for each in documents if each.value)
    for key, entry in (("limits", f"limits: {{time: {value}}}"), ("time", f"time: {value}")):
        inner = next((inner for name, inner in node.value if name.value == key), None)
        if inner is None:
            return _with_entry(text, node, entry)
        node = inner
    old = text[node.start_mark.index : node.end_mark.index].rstrip()
    return text[: node.start_mark.index] + value + text[node.start_mark.index + len(old) :]


def _with_entry(text: str, mapping: Any, entry: str) -> str:
    """First in the mapping, or under a title of one line."""
    at: int
    if mapping.flow_style:
        at = mapping.start_mark.index + 1
        return text[:at] + entry + ", " * bool(mapping.value) + text[at:]
    (key, first), newline = mapping.value[0], "\r\n" if "\r\n" in text else "\n"
    at, indent = key.start_mark.index, " " * int(key.start_mark.column)
    if key.value == "title" and first.end_mark.line == key.start_mark.line and "\n" in text[at:]:
        at = text.index("\n", at) + 1
        return text[:at] + indent + entry + newline + text[at:]
    return text[:at] + entry + newline + indent + text[at:]
