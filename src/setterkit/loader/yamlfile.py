"""YAML files as users mean them: every scalar is a string, and each of YAML's traps is an error
with a mend.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.base.text import read_text, wide_mark
from setterkit.loader.document import Document, Place

MAX_BYTES = 128 << 10
MAX_DEPTH = 40

_QUOTE = "put the value in quotes"
_TYPE_WORDS = {"object": "a mapping (key: value)", "array": "a list"}


def schema_path(schema: str) -> Path:
    return Path(__file__).parent.parent / "spec" / "schemas" / f"{schema}.json"


def load_yaml(data: bytes, source: str, schema: str) -> Document:
    """A file with nothing in it is an empty mapping."""
    if len(data) > MAX_BYTES:
        raise SpecError(f"the file has {len(data):,} bytes; the limit is {MAX_BYTES:,}", source, 1)
    # Text pasted from a page has no-break spaces, which YAML takes for letters.
    # By YAML's own rule, a byte-order mark states the encoding.
    text = read_text(data, source, SpecError, wide_mark(data) or "").replace("\xa0", " ")
    loader = _Loader(text, source)
    try:
        document = Document(loader.load(), source, loader.lines)
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, source) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise SpecError(f"control character U+{error.character:04X}", source, line, "delete it") from None
    except (ValueError, OverflowError):  # PyYAML does not check the number in "\U..."
        raise SpecError("a \\U escape names no character", source, 1) from None
    _check_schema(document, schema)
    return document


class _Loader:
    def __init__(self, text: str, source: str) -> None:
        self.text = text
        self.source = source
        self.lines: dict[Place, int] = {}
        self.events: Iterator[Any] = yaml.parse(text, Loader=yaml.BaseLoader)

    def fail(self, event: Any, message: str, hint: str | None = None) -> SpecError:
        return SpecError(message, self.source, event.start_mark.line + 1, hint)

    def load(self) -> Any:
        data: Any = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                first = next(self.events)
                if isinstance(first, yaml.ScalarEvent) and not first.value:
                    continue
                if data is not None:
                    raise self.fail(event, "a second document starts here", "delete the '---'")
                data = self.node(first, (), flow=False)
        return {} if data is None else data

    def node(self, event: Any, path: Place, flow: bool) -> Any:
        if isinstance(event, yaml.AliasEvent) or event.anchor:
            raise self.fail(
                event, "YAML aliases and anchors ('*', '&') are not allowed", f"if it is text, {_QUOTE}"
            )
        if event.tag:
            raise self.fail(event, "YAML tags ('!') are not allowed", f"if it is text, {_QUOTE}")
        if len(path) > MAX_DEPTH:
            raise self.fail(event, f"nested more than {MAX_DEPTH} levels deep")
        if isinstance(event, yaml.ScalarEvent):
            return self.scalar(event, path, flow)
        flow = bool(event.flow_style)
        if isinstance(event, yaml.SequenceStartEvent):
            items: list[Any] = []
            while not isinstance(item := next(self.events), yaml.SequenceEndEvent):
                self.lines[(*path, len(items))] = item.start_mark.line + 1
                items.append(self.node(item, (*path, len(items)), flow))
            return items
        mapping: dict[str, Any] = {}
        while not isinstance(item := next(self.events), yaml.MappingEndEvent):
            key = self.node(item, (*path, "?"), flow)
            if not isinstance(key, str):
                raise self.fail(item, "a key must be plain text", "put it in quotes")
            if not key.isprintable():
                odd = next(char for char in key if not char.isprintable())
                raise self.fail(
                    item, f"a key holds the invisible character U+{ord(odd):04X}", "retype the line"
                )
            if key in mapping:
                raise self.fail(
                    item, f"'{key}' is given twice; first on line {self.lines[(*path, key)]}", "keep one"
                )
            self.lines[(*path, key)] = item.start_mark.line + 1
            mapping[key] = self.node(next(self.events), (*path, key), flow)
        return mapping

    def scalar(self, event: Any, path: Place, flow: bool) -> str:
        value: str = event.value
        if re.search("[\ud800-\udfff]", value):
            raise self.fail(event, "an escape names half a character")
        if event.style:
            return value
        rest = self.text[event.end_mark.index :].partition("\n")[0]
        if not value:
            what = f"'{path[-1]}'" if path and isinstance(path[-1], str) else "this item"
            if rest.lstrip().startswith("#"):
                raise self.fail(
                    event, f"{what} has no value: '#' starts a comment", f"if it is text, {_QUOTE}"
                )
            hint = "inside {...} a comma ends a value, and a colon needs a space after it" if flow else None
            raise self.fail(event, f"{what} has no value", hint)
        if flow and value.count("(") > value.count(")") and rest.startswith(","):
            raise self.fail(event, f"inside {{...}} or [...] the comma ends the value at '{value}'", _QUOTE)
        if value[0] in "“”„«‘’" and path[-1:] != ("title",):
            raise self.fail(event, f"found the typographic quote {value[0]}", 'use plain quotes: "')
        return value


def _syntax_error(error: yaml.MarkedYAMLError, text: str, source: str) -> SpecError:
    lines = text.splitlines() or [""]
    marks = [mark for mark in (error.context_mark, error.problem_mark) if mark is not None]
    said = f"{error.context} {error.problem}"
    # An unclosed bracket or quote is noticed lines later; the mistake is where it opens.
    opened = "flow" in said or "quoted" in said or "simple key" in said
    number = min(marks[0 if opened else -1].line, len(lines) - 1) if marks else 0
    line = lines[number]
    hint = "check the indentation and the brackets"
    if line.startswith("```"):
        hint = "delete the ``` lines: they are Markdown"
    elif "\t" in line:
        hint = "use spaces, not tabs"
    elif "alias" in said or "anchor" in said or "tag" in said or "cannot start any token" in said:
        hint = f"a value that starts with * & ! % @ or ` is special in YAML: {_QUOTE}"
    elif "escape" in said:
        hint = "a backslash is special inside \"...\"; use single quotes: '...'"
    elif "flow" in said and "#" in line:
        hint = f"'#' starts a comment: {_QUOTE}"
    elif "flow" in said and re.search(r"[^\s:,\[{][\[{?]|: *[?\[]", line):
        hint = f"brackets and '?' are special inside {{...}} and [...]: {_QUOTE}"
    elif re.search(r": +[\[{'\"|>-]|^ *- +[\['\"]", line) and not opened:
        hint = f"if the value is text that starts with a bracket, a quote or - | >, {_QUOTE}"
    return SpecError(f"not valid YAML: {error.problem}", source, number + 1, hint)


@cache
def _validator(schema: str) -> Any:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(json.loads(schema_path(schema).read_bytes()))


def _check_schema(document: Document, schema: str) -> None:
    errors = [_schema_error(document, error) for error in _validator(schema).iter_errors(document.data)]
    if errors:
        # A misspelt key also makes the right one missing; the misspelling is the cause.
        raise min(errors, key=lambda error: (not error.message.startswith("unknown key"), error.line or 0))


def _schema_error(document: Document, error: Any) -> SpecError:
    while error.context:  # of several alternatives, the one that is of the value's type
        wrong = {e.schema_path[0] for e in error.context if e.validator == "type" and not e.path}
        fitting = [e for e in error.context if e.schema_path[0] not in wrong]
        if not fitting:
            break
        error = max(fitting, key=lambda e: (len(e.path), e.validator == "additionalProperties"))
    path: Place = tuple(error.absolute_path)
    keys = [part for part in path if isinstance(part, str)]
    what = "the file" if not path else f"'{path[-1]}'" if isinstance(path[-1], str) else "this item"
    if path and keys and not isinstance(path[-1], str):
        what = f"this item of '{keys[-1]}'"
    about = error.schema.get("description") if isinstance(error.schema, dict) else None
    if error.validator == "additionalProperties":
        known = list(error.schema.get("properties", {}))
        key = next(key for key in error.instance if key not in known)
        hint = did_you_mean(key, known) or f"the keys here are: {', '.join(known)}"
        return document.error((*path, key), f"unknown key '{key}'", hint)
    if error.validator == "required":
        key = next(key for key in error.validator_value if key not in error.instance)
        about = error.schema.get("properties", {}).get(key, {}).get("description")
        return document.error(path, f"{what} needs '{key}'", about)
    if error.validator == "type":
        wanted = [error.validator_value] if isinstance(error.validator_value, str) else error.validator_value
        words = " or ".join(dict.fromkeys(_TYPE_WORDS.get(kind, "a single value") for kind in wanted))
        found = {"dict": "a mapping", "list": "a list"}.get(type(error.instance).__name__, "a single value")
        if "string" in wanted and not isinstance(error.instance, str):
            about = f"if it is text with ': ' or brackets in it, {_QUOTE}"
        if found == "a list" and path[-2:-1] == ("values",):
            about = "write a range as 1..100, and a choice as {one_of: [1, 100]}"
        return document.error(path, f"{what} must be {words}, but is {found}", about)
    if error.validator == "enum":
        known = [word for word in error.validator_value if isinstance(word, str)]
        hint = did_you_mean(str(error.instance), known) or f"use one of: {', '.join(known)}"
        return document.error(path, f"{what} cannot be {error.instance!r:.60}", hint)
    if error.validator in ("minItems", "minProperties") and not error.instance:
        return document.error(path, f"{what} is empty", about)
    if error.validator == "pattern":
        return document.error(path, f"{what} cannot be {error.instance!r:.60}", about)
    message = "it has the wrong form" if error.context else f"{error.message:.200}"
    return document.error(path, f"{what}: {message}", about)
