"""A problem's YAML becomes a `Spec`."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from setterkit.base.errors import did_you_mean
from setterkit.loader.document import Document, Place
from setterkit.loader.layout import Layout
from setterkit.loader.parse import NAME, ExprError, constant, names_in, parse
from setterkit.loader.sections import Section, blame, each
from setterkit.loader.yamlfile import load_yaml
from setterkit.model.format import ROOT, Format, Hook, Limits, Spec, Subtask
from setterkit.model.scalar import Number

MAX_SUBTASKS = 100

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
    inputs = Layout(document)
    body = inputs.body("input")
    outputs = Layout(document, inputs=inputs.draft)
    answer = outputs.body("output") if "output" in top else None
    read = {field.name for field in (*inputs.draft.fields, *outputs.draft.fields)}
    _check_names(Section(document, ()), read, "has a rule, but no line reads it")
    for place, text in each(top, (), "require"):
        with blame(document, place):
            of_output = any(outputs.draft.named(used) for used in names_in(parse(text)))
        (outputs if of_output else inputs).require(document, place, text, ROOT)
    inputs.hooks += _hooks(Section(document, ()))
    files = top.get("files", {})
    if len(set(files.values())) < len(files):
        raise document.error(("files",), "the input and the output need different files")
    return Spec(
        name=name,
        title=" ".join(top.get("title", name).split()),
        input=inputs.finish(body),
        output=None if answer is None else outputs.finish(answer),
        limits=_limits(document),
        subtasks=_subtasks(document, inputs),
        sample_points=_points(document, ("sample_points",), top.get("sample_points", "0")),
        input_file=files.get("input"),
        output_file=files.get("output"),
    )


def narrow(data: bytes, source: str, subtask: str | None, plan: Document, path: Place) -> Format:
    """The input of the description `data`, or of its subtask, narrowed by the `values` and
    `require` at `path` in a plan.
    """
    document = load_yaml(data, source, "problem")
    whole = Layout(document)
    whole.body("input")
    sections = [] if subtask is None else [Section(document, ("subtasks", subtask))]
    return _narrowed(document, whole, [*sections, Section(plan, path)])


def _narrowed(document: Document, whole: Layout, sections: list[Section]) -> Format:
    for section in sections:
        names = {field.name for field in whole.draft.fields if field.role == "value"}
        _check_names(section, names, "is not a value of the input")
    layout = Layout(document, sections, whole.draft)
    body = layout.body("input")
    # Narrower values leave a graph its nodes.
    layout.graphs = list(whole.graphs)
    for section in (Section(document, ()), *sections):
        for place, text in each(section.data, section.path, "require"):
            with blame(section.document, place):
                used = names_in(parse(text))
            if section.path or all(layout.draft.named(name) or layout.draft.indexed(name) for name in used):
                layout.require(section.document, place, text, ROOT)
        layout.hooks += _hooks(section)
    return layout.finish(body)


def _check_names(section: Section, known: set[str], complaint: str) -> None:
    for name, key in section.rules().items():
        if name not in known:
            hint = did_you_mean(name, known) or "delete it, or add it to `input`"
            raise section.document.error((*section.path, "values", key), f"'{name}' {complaint}", hint)


def _hooks(section: Section) -> list[Hook]:
    hooks = []
    for place, text in each(section.data, section.path, "check"):
        match = re.fullmatch(rf"(\w[\w.+-]*\.py):({NAME})", text)
        if not match:
            hint = "write NAME.py:function, with the file beside this one; a condition goes under `require`"
            raise section.document.error(place, f"'{text}' does not name a function", hint)
        hooks.append(Hook(match[1], match[2], section.document.line(*place)))
    return hooks


def _subtasks(document: Document, whole: Layout) -> tuple[Subtask, ...]:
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
        points = _points(document, (*path, "points"), entry.get("points", "0"))
        narrowed = _narrowed(document, whole, [Section(document, path)])
        subtasks[name] = Subtask(name, points, narrowed, tuple(dict.fromkeys(includes)), document.line(*path))
    return tuple(subtasks.values())


def _points(document: Document, path: Place, text: str) -> Number:
    with blame(document, path):
        if not 0 <= (points := constant(text)) <= 10**9:
            raise ExprError("points lie in 0..1e9")
    return points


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
