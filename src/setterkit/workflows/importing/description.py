"""An imported problem's description. It must accept every test, since `tk run` judges only valid ones."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.infer.api import GUESS, draft
from setterkit.infer.rules import number_text, plain_or_quoted, quoted
from setterkit.loader.problem import parse_spec
from setterkit.model.expr import Const
from setterkit.model.format import Line, Spec
from setterkit.store.files import read_bytes
from setterkit.validate.api import repair, validate
from setterkit.workflows.new.create import example_of
from setterkit.workflows.run.judge import Progress


def describe(
    inputs: Mapping[str, Path], notes: list[str], progress: Progress
) -> tuple[str, dict[Path, bytes]]:
    """`input:` and `values:` for these tests, and the tests that had to be mended at their lines' ends."""
    progress("drafting", 0, 1)
    examples = [example_of(shown, path) for shown, path in inputs.items()]
    try:
        drafted = draft(examples)
        mended = _mended(drafted.text, inputs, progress)
        text = drafted.text
        notes += drafted.doubts
    except UsageError as error:
        place = ":".join(str(part) for part in (error.path, error.line) if part)
        notes.append(f"{place}: {error.message}; so the description takes any lines, and is yours to write")
        text = _any_lines(inputs)
        mended = _mended(text, inputs, progress)
    if mended:
        first = next(shown for shown, path in inputs.items() if path in mended)
        notes.append(
            "the ends of lines are mended (CR, spaces, "
            f"the last line break) in {len(mended)} tests, such as {first}"
        )
    return text, mended


def _mended(text: str, inputs: Mapping[str, Path], progress: Progress) -> dict[Path, bytes]:
    """Any other change might change a solution's answer."""
    spec, mended = parse_spec(text.encode()), {}
    for done, (shown, path) in enumerate(inputs.items(), 1):
        if not (validation := validate(spec, path)).ok:
            clean = repair(spec, path).data
            ends = b" \r" if "{text:" not in text else b"\r"
            if clean is None or _trimmed(clean, ends) != _trimmed(read_bytes(path), ends):
                raise UsageError(validation.problems[0].message, shown, validation.problems[0].line)
            mended[path] = clean
        progress("validating tests", done, len(inputs))
    return mended


def _trimmed(data: bytes, ends: bytes) -> list[bytes]:
    return [
        line.rstrip(ends) for line in data.removeprefix(b"\xef\xbb\xbf").rstrip(ends + b"\n").split(b"\n")
    ]


def _any_lines(inputs: Mapping[str, Path]) -> str:
    lines, longest, chars = 1, 1, set[str]()
    for path in inputs.values():
        text = read_bytes(path).decode("utf-8-sig", "replace")
        lines, longest = max(lines, text.count("\n") + 1), max(longest, *map(len, text.split("\n")))
        chars.update(char for char in set(text) if not char.isascii() and char.isprintable())
    rule = f"{{chars: {quoted(' -~' + ''.join(sorted(chars)))}, length: 0..{longest}}}"
    return (
        f"input:\n  - until: eof\n    repeat: 0..{lines}{GUESS}\n"
        f"    line: text\nvalues:\n  text: {rule}{GUESS}\n"
    )


def subtasks_text(spec: Spec, groups: Mapping[str, tuple[Fraction, Sequence[Path]]]) -> str:
    """Each group's points, and as its rules the greatest numbers that its tests have on their first line."""
    first = spec.input.body[0]
    parts = (
        first.parts if isinstance(first, Line) and all(isinstance(part, int) for part in first.parts) else ()
    )
    fields = [spec.input.fields[part] for part in parts if isinstance(part, int)]
    lines = [
        "subtasks:  # the imported tests keep the package's groups; "
        "these rules sort only the tests of 'tk gen'"
    ]
    for name, (points, inputs) in groups.items():
        heads = [_first_line(path) for path in inputs] if fields else []
        bounds = {
            field.name: max(int(head[at]) for head in heads)
            for at, field in enumerate(fields)
            if field.rule.whole and isinstance(field.rule.high, Const)
        }
        highs = {field.name: field.rule.high for field in fields if field.rule.whole}
        narrowed = [
            f"{key}: ..{number_text(high)}" for key, high in bounds.items() if Const(high) != highs[key]
        ]
        values = f", values: {{{', '.join(narrowed)}}}" if narrowed else ""
        lines.append(f"  {plain_or_quoted(name)}: {{points: {points}{values}}}{GUESS}")
    return "\n".join(lines) + "\n"


def _first_line(path: Path) -> list[bytes]:
    with path.open("rb") as file:
        return re.sub(rb"^\xef\xbb\xbf", b"", file.readline()).split()
