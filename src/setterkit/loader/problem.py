"""A problem's YAML becomes a `Spec`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from setterkit.base.errors import did_you_mean
from setterkit.loader.document import Document, Place
from setterkit.loader.layout import FormatBuilder
from setterkit.loader.parse import NAME, ExprError, constant, names_in, parse
from setterkit.loader.sections import Section, blame, each
from setterkit.loader.yamlfile import load_yaml
from setterkit.model.format import ROOT, Format, Hook, Limits, Spec, Subtask
from setterkit.model.scalar import Number

MAX_SUBTASKS = 100

_PROGRAM = r"(?:\w[\w.+-]*/)*\w[\w.+-]*\.[A-Za-z][\w+]*"
_SECONDS = {"": 1, "s": 1, "sec": 1, "ms": 0.001}
# Judges that say MB mean 2^20 bytes.
_BYTES = {
    unit: 1 << 10 * power
    for power, letter in enumerate("kmg", 1)
    for unit in (letter, f"{letter}b", f"{letter}ib")
}


def parse_spec(data: bytes, name: str = "problem", source: str = "validators/problem.yaml") -> Spec:
    document = load_yaml(data, source, "problem")
    top = document.data
    inputs = FormatBuilder(document)
    body = inputs.body("input")
    outputs = FormatBuilder(document, inputs=inputs.draft)
    answer = outputs.body("output") if "output" in top else None
    read = {field.name for field in (*inputs.draft.fields, *outputs.draft.fields)}
    _check_names(Section(document, ()), read, "has a rule, but no line reads it")
    for place, text in each(top, (), "require"):
        with blame(document, place):
            of_output = any(outputs.draft.named(used) for used in names_in(parse(text)))
        (outputs if of_output else inputs).require(document, place, text, ROOT)
    inputs.hooks += _guarantees(document, ())
    files = top.get("files", {})
    if len(set(files.values())) < len(files):
        raise document.error(("files",), "the input and the output need different files")
    subtasks, each_sample = _subtasks(document, inputs), _points(document, (), "sample_points")
    for path, points in ((), each_sample), *((("subtasks", s.name), s.points) for s in subtasks):
        for digits in _digits(document, path), _digits(document, ()):
            if digits is not None and points * 10**digits % 1:
                message = f"'round: {digits}' cannot give {float(points):g} points"
                raise document.error(path or ("sample_points",), message, "keep more digits")
    return Spec(
        name=name,
        title=" ".join(top.get("title", name).split()),
        input=inputs.finish(body),
        output=None if answer is None else outputs.finish(answer),
        limits=_limits(document),
        subtasks=subtasks,
        sample_points=each_sample,
        input_file=files.get("input"),
        output_file=files.get("output"),
        scoring=top.get("scoring", "min"),
        digits=_digits(document, ()),
        submit=top.get("submit", "program"),
    )


def narrow(data: bytes, source: str, subtask: str | None, plan: Document, path: Place) -> Format:
    """The input of the description `data`, or of its subtask, narrowed by the `values` and
    `require` at `path` in a plan.
    """
    document = load_yaml(data, source, "problem")
    whole = FormatBuilder(document)
    whole.body("input")
    sections = [] if subtask is None else [Section(document, ("subtasks", subtask))]
    return _narrowed(document, whole, [*sections, Section(plan, path)])


def _narrowed(document: Document, whole: FormatBuilder, sections: list[Section]) -> Format:
    for section in sections:
        names = {field.name for field in whole.draft.fields if field.role == "value"}
        _check_names(section, names, "is not a value of the input")
    layout = FormatBuilder(document, sections, whole.draft)
    body = layout.body("input")
    # Narrower values leave a graph its nodes.
    layout.graphs = list(whole.graphs)
    for section in (Section(document, ()), *sections):
        for place, text in each(section.data, section.path, "require"):
            with blame(section.document, place):
                used = names_in(parse(text))
            if section.path or all(layout.draft.named(name) or layout.draft.indexed(name) for name in used):
                layout.require(section.document, place, text, ROOT)
    layout.hooks += _guarantees(document, sections)
    return layout.finish(body)


def _check_names(section: Section, known: set[str], complaint: str) -> None:
    for name, key in section.rules().items():
        if name not in known:
            hint = did_you_mean(name, known) or "delete it, or add it to `input`"
            raise section.document.error((*section.path, "values", key), f"'{name}' {complaint}", hint)


def _guarantees(document: Document, sections: Sequence[Section]) -> list[Hook]:
    """A testlib validator is told a subtask as its group, unless the subtask calls it in its own way."""
    top, hooks = Section(document, ()), []
    written = [(_hook(top, place, one), one) for place, one in each(top.data, (), "check")]
    grouped = [
        hook
        for hook, one in written
        if hook.protocol == "testlib" and (isinstance(one, str) or one.get("groups") != "false")
    ]
    for section in sections:
        own = [_hook(section, place, one) for place, one in each(section.data, section.path, "check")]
        if section.document is document:
            others = (hook for hook in grouped if all(hook.file != one.file for one in own))
            own += [replace(hook, args=(*hook.args, "--group", str(section.path[-1]))) for hook in others]
        hooks += own
    return [*(hook for hook, _ in written), *hooks]


def _hook(section: Section, place: Place, written: str | dict[str, Any]) -> Hook:
    error, line = section.document.error, section.document.line(*place)
    if isinstance(written, str):
        if match := re.fullmatch(rf"(\w[\w.+-]*\.py):({NAME})", written):
            return Hook(match[1], match[2], line)
        if written.endswith(".py") or not re.fullmatch(_PROGRAM, written):
            hint = (
                "write NAME.py:function, or a validator's source such as validator.cpp, "
                "with the file beside this one; a condition goes under `require`"
            )
            raise error(place, f"'{written}' does not name a function", hint)
        written = {"program": written}
    file, args = written["program"], tuple(written.get("args", ()))
    if not re.fullmatch(_PROGRAM, file):
        raise error(place, f"'{file}' is not a source file in validators/", "give its name there")
    if any("\0" in arg for arg in args):
        raise error(place, "an argument cannot hold a NUL character")
    return Hook(file, "", line, written.get("protocol", "testlib"), args)


def _subtasks(document: Document, whole: FormatBuilder) -> tuple[Subtask, ...]:
    written: dict[str, Any] = document.data.get("subtasks", {})
    if len(written) > MAX_SUBTASKS:
        raise document.error(("subtasks",), f"a problem may have {MAX_SUBTASKS} subtasks at most")
    subtasks: dict[str, Subtask] = {}
    for name, entry in written.items():
        path = ("subtasks", name)
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise document.error(path, f"'{name}' cannot name a subtask", "use letters, digits, '-' and '_'")
        includes = []
        for place, other in each(entry, path, "includes"):
            if other not in subtasks:
                hint = "move it above this one" if other in written else did_you_mean(other, subtasks)
                raise document.error(place, f"'{other}' is not an earlier subtask", hint)
            includes += [*subtasks[other].includes, other]
        narrowed = _narrowed(document, whole, [Section(document, path)])
        subtasks[name] = Subtask(
            name,
            _points(document, path, "points"),
            narrowed,
            tuple(dict.fromkeys(includes)),
            document.line(*path),
            entry.get("scoring", document.data.get("scoring", "min")),
            _digits(document, path),
        )
    return tuple(subtasks.values())


def _points(document: Document, path: Place, key: str) -> Number:
    with blame(document, (*path, key)):
        if not 0 <= (points := constant(Section(document, path).data.get(key, "0"))) <= 10**9:
            raise ExprError("points lie in 0..1e9")
    return points


def _digits(document: Document, path: Place) -> int | None:
    text = Section(document, path).data.get("round")
    if text is None:
        return _digits(document, ()) if path else None
    if not re.fullmatch("[0-9]", text):
        hint = "give the digits that a score keeps after the point, in 0..9"
        raise document.error((*path, "round"), f"'round' cannot be '{text}'", hint)
    return int(text)


def _limits(document: Document) -> Limits:
    limits = Limits()
    for key, text in document.data.get("limits", {}).items():
        match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) *([a-z]*)", text.lower())
        amount, unit = (float(match[1]), match[2]) if match else (0.0, "")
        if key == "time" and unit in _SECONDS and 0.001 <= amount * _SECONDS[unit] <= 600:
            limits = replace(limits, seconds=amount * _SECONDS[unit])
        elif key == "processes" and not unit and amount.is_integer() and 1 <= amount <= 4096:
            limits = replace(limits, processes=int(amount))
        elif (
            key in ("memory", "output")
            and unit in _BYTES
            and 1 <= (size := int(amount * _BYTES[unit])) <= 1 << 40
        ):
            limits = (
                replace(limits, memory_bytes=size) if key == "memory" else replace(limits, output_bytes=size)
            )
        else:
            example = {"time": "2s or 500ms, up to 600s", "processes": "a number in 1..4096"}.get(
                key, "256MiB, 64KiB or 1GiB"
            )
            raise document.error(("limits", key), f"'{text}' is not a {key} limit", f"write {example}")
    return limits
