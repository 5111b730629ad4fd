"""An imported problem's description, drafted from its tests. No test is changed to fit it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.infer.api import draft
from setterkit.infer.examples import Example
from setterkit.infer.marks import GUESS
from setterkit.infer.rules import number_text, plain_or_quoted, quoted
from setterkit.loader.problem import parse_spec
from setterkit.model.expr import Const
from setterkit.model.format import Line, Spec
from setterkit.validate.api import validate
from setterkit.workflows.new.create import example_of
from setterkit.workflows.progress import Progress


def describe(inputs: Mapping[str, Path], notes: list[str], progress: Progress) -> tuple[str, set[Path]]:
    """`input:` and `values:` for these tests, and the tests that break them, if only in their form."""
    progress("drafting", 0, 1)
    examples = [example for shown, path in inputs.items() if _is_text(example := example_of(shown, path))]
    try:
        drafted = draft(examples) if examples else None
        notes += drafted.doubts if drafted else ()
    except UsageError as error:
        place, drafted = ":".join(str(part) for part in (error.path, error.line) if part), None
        notes.append(f"{place}: {error.message}; so the description takes any lines, and is yours to write")
    text = drafted.text if drafted else _any_lines(examples)
    spec, faults = parse_spec(text.encode()), {}
    for done, (shown, path) in enumerate(inputs.items(), 1):
        for fault in validate(spec, path).problems[:1]:
            faults[path] = f"{shown}:{fault.line}: {fault.message}"
        progress("validating tests", done, len(inputs))
    if faults:
        first = next(iter(faults.values()))
        notes.append(f"{len(faults)} of the tests break the description, and are valid as they are: {first}")
    return text, set(faults)


def _is_text(example: Example) -> bool:
    try:
        return bool(example.read().strip())
    except UsageError:
        return False


def _any_lines(examples: Sequence[Example]) -> str:
    lines, longest, chars = 1, 1, set[str]()
    for text in (example.read() for example in examples):
        lines, longest = max(lines, text.count("\n") + 1), max(longest, *map(len, text.split("\n")))
        chars.update(char for char in set(text) if not char.isascii())
    rule = f"{{chars: {quoted(' -~' + ''.join(sorted(chars)))}, length: 0..{longest}}}"
    return (
        f"input:\n  - until: eof\n    repeat: 0..{lines}{GUESS}\n"
        f"    line: text\nvalues:\n  text: {rule}{GUESS}\n"
    )


def subtasks_text(spec: Spec, groups: Mapping[str, tuple[Fraction, Sequence[Path]]]) -> str:
    """Each group's points, and as a comment the greatest numbers that its valid tests start with.

    They are no rules: a guess that is too wide would take a subtask from the solutions that earn it.
    """
    first = spec.input.body[0]
    parts = first.parts if isinstance(first, Line) and all(isinstance(p, int) for p in first.parts) else ()
    fields = [spec.input.fields[part] for part in parts if isinstance(part, int)]
    lines = [
        "subtasks:  # the imported tests keep their groups; a subtask's rules give it tests of 'tk gen' too"
    ]
    for name, (points, inputs) in groups.items():
        heads = [_first_line(path) for path in inputs] if fields else []
        narrowed = [
            f"{field.name}: ..{number_text(high)}"
            for at, field in enumerate(fields)
            if heads and field.rule.whole and isinstance(field.rule.high, Const)
            if Const(high := max(int(head[at]) for head in heads)) != field.rule.high
        ]
        guess = f"{GUESS}: values: {{{', '.join(narrowed)}}}" if narrowed else ""
        lines.append(f"  {plain_or_quoted(name)}: {{points: {points}}}{guess}")
    return "\n".join(lines) + "\n"


def _first_line(path: Path) -> list[bytes]:
    with path.open("rb") as file:
        return file.readline().split()
