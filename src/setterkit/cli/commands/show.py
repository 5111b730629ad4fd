"""`tk show`: a description read back in words, so that a setter can compare it with the statement."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import typer

from setterkit.cli.common import Json, Name, open_jury
from setterkit.cli.output import print_json, say
from setterkit.model.expr import Const
from setterkit.model.format import Choice, Format, Line, Node, Spec, Until
from setterkit.model.words import condition_text, expr_text, graph_text, range_text, rule_text


def command(ctx: typer.Context, name: Name, as_json: Json = False) -> None:
    """Describe a problem in words: its format, limits and subtasks."""
    jury = open_jury(ctx, name)
    record = _record(jury.spec)
    record["shipped"] = jury.files.root != jury.files.workspace
    record["description"] = str(jury.files.root / jury.spec.input.source)
    if as_json:
        print_json(record)
        return
    limits = record["limits"]
    say(f"{record['title']} ({name})")
    say(f"Limits: {limits['seconds']:g} s, {limits['memory_mib']:g} MiB")
    for stream in ("input", "output"):
        if file := record[f"{stream}_file"]:
            say(f"The {stream} is the file {file}.")
    if record["submit"] == "outputs":
        say("Contestants hand in outputs.")
    values = [f"{value['name']}: {value['rule']}" for value in record["values"]]
    subtasks = [
        f"each sample: {record['sample_points']:g} point{'s' * (record['sample_points'] != 1)}"
    ] * bool(record["sample_points"])
    subtasks += [
        f"{s['name']} ({s['points']:g} points): {'; '.join(s['rules']) or 'no further limits'}"
        + "".join(f"; {text}" for text in _scoring(s))
        for s in record["subtasks"]
    ]
    subtasks += [f"the total: {text}" for text in _scoring(record)]
    sections = {
        "Input": record["input"],
        "Output": record["output"],
        "Values": values,
        "Guarantees": record["guarantees"],
        "Subtasks": subtasks,
    }
    for title, lines in sections.items():
        if lines:
            say("\n  ".join([f"\n{title}", *lines]))


def _record(spec: Spec) -> dict[str, Any]:
    formats = [spec.input, *([spec.output] if spec.output else [])]
    rules = dict.fromkeys(rule for fmt in formats for rule in _rules(fmt))
    known = {*_guarantees(spec.input), *(f"{name} is {rule}" for name, rule in rules)}
    subtasks = []
    for subtask in spec.subtasks:
        own = [*(f"{name} is {rule}" for name, rule in _rules(subtask.input)), *_guarantees(subtask.input)]
        more = [rule for rule in dict.fromkeys(own) if rule not in known]
        more += [f"also the tests of {', '.join(subtask.includes)}"] * bool(subtask.includes)
        subtasks.append(
            {"name": subtask.name, "points": _points(subtask.points), "rules": more}
            | {"scoring": subtask.scoring, "round": subtask.digits}
        )
    return {
        "name": spec.name,
        "title": spec.title,
        "limits": {"seconds": spec.limits.seconds, "memory_mib": spec.limits.memory_bytes / 2**20},
        "input_file": spec.input_file,
        "output_file": spec.output_file,
        "input": list(_outline(spec.input, spec.input.body)),
        "output": list(_outline(spec.output, spec.output.body)) if spec.output else None,
        "values": [{"name": name, "rule": rule} for name, rule in rules],
        "guarantees": [text for fmt in formats for text in _guarantees(fmt)],
        "sample_points": _points(spec.sample_points),
        "subtasks": subtasks,
        "scoring": None if subtasks else spec.scoring,
        "round": spec.digits,
        "submit": spec.submit,
    }


def _scoring(record: dict[str, Any]) -> Iterator[str]:
    if record["scoring"] == "sum":
        yield "each test earns an equal share"
    if (digits := record["round"]) is not None:
        yield f"rounded to {10**-digits:.{digits}f}"


def _points(points: int | Fraction) -> float:
    return points if isinstance(points, int) else float(points)


def _rules(fmt: Format) -> list[tuple[str, str]]:
    return [(field.name, rule_text(fmt, field.id)) for field in fmt.fields if field.role == "value"]


def _guarantees(fmt: Format) -> list[str]:
    texts = []
    for condition in (condition for condition in fmt.conditions if condition.kind in ("require", "points")):
        kind = fmt.scopes[condition.scope].kind
        texts.append(
            condition_text(fmt, condition)
            + {"root": "", "array": ", for each element"}.get(kind, ", in each round")
        )
    texts += [graph_text(fmt, graph) for graph in fmt.graphs]
    return [*dict.fromkeys(texts), *(f"{hook.shown} accepts it" for hook in fmt.hooks)]


def _outline(fmt: Format, nodes: tuple[Node, ...], indent: str = "") -> Iterator[str]:
    for node in nodes:
        if isinstance(node, Line):
            yield f"{indent}a line: {node.text}" if node.text else f"{indent}an empty line"
        elif isinstance(node, Choice):
            for entry in node.entries:
                when = [c.text for c in fmt.conditions if c.scope == entry.scope and c.kind == "when"]
                allowed = f" (only when {' and '.join(when)})" if when else ""
                yield f"{indent}if {fmt.fields[entry.key].name} is {' or '.join(entry.keys)}{allowed}:"
                yield from _outline(fmt, entry.body, indent + "  ")
                yield from _updates(fmt, entry.scope, indent + "  ")
        else:
            index = fmt.scopes[node.scope].index
            named = f", with {index} from {expr_text(fmt, node.start)}" if index else ""
            if isinstance(node.count, Until):
                end = f"the line '{node.count.sentinel}'" if node.count.sentinel else "the end of the file"
                times = range_text(fmt, node.count.fewest, node.count.most)
                yield f"{indent}{times} times{named}, until {end}:"
            else:
                yield f"{indent}{expr_text(fmt, node.count)} time{'s' * (node.count != Const(1))}{named}:"
            for counter, start in node.counters:
                name, first = fmt.fields[counter].name, expr_text(fmt, start)
                said = (
                    f"set {name} starts empty"
                    if counter in node.sets
                    else f"counter {name} starts at {first}"
                )
                yield f"{indent}  (the {said})"
            yield from _outline(fmt, node.body, indent + "  ")
            yield from _updates(fmt, node.scope, indent + "  ")


def _updates(fmt: Format, scope: int, indent: str) -> Iterator[str]:
    for update in (each for node in fmt.counting() for each in node.updates if each.scope == scope):
        name = fmt.fields[update.counter].name
        if update.item:
            verb = "joins" if update.adds else "leaves"
            yield f"{indent}(then {expr_text(fmt, update.item)} {verb} {name})"
        else:
            yield f"{indent}(then {name} becomes {expr_text(fmt, update.value)})"
