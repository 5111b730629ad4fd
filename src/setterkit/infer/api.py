"""Drafting, from end to end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.infer.examples import Example, ExampleText
from setterkit.infer.marks import GUESS
from setterkit.infer.structure import Fit, find_structure
from setterkit.infer.writer import Writer


@dataclass(frozen=True)
class Drafted:
    text: str  # the `input:`, `values:` and `require:` of a description
    doubts: tuple[str, ...]


def draft(examples: Sequence[Example]) -> Drafted:
    """Raises `UsageError`, at the line that defeats it."""
    for example in examples:
        if example.size < 4096 and not example.read().strip():
            raise UsageError("this example is empty", example.shown, 1, "leave it out")
    finding = find_structure(examples)
    if finding.survey is None:
        raise _defeat(finding, examples)
    writer = Writer(finding.survey)
    lines = ["input:", *(f"  {line}" for line in writer.input)]
    lines += ["values:", *(f"  {name}: {rule}{GUESS}" for name, rule in writer.rules.items())]
    if writer.required:
        lines += ["require:", *(f"  - {condition}{GUESS}" for condition in writer.required)]
    if writer.noticed:
        lines.append(f"# Also true of every example, and perhaps promised: {', '.join(writer.noticed)}")
    places = [finding.survey.first_lines[node] for node in writer.uncounted[:1]]
    doubts = [
        f"{shown}:{line}: no number counts this line's values, so the draft fixes how many there are"
        for shown, line in places
    ]
    if finding.misfit:
        error = _defeat(finding, examples)
        doubts.append(
            f"{error.path}:{error.line}: {error.message}; only for that reason the draft reads `until: eof`"
        )
    elif any("until: eof" in line for line in writer.input):
        doubts.append("no number in the examples counts their last lines, so the draft reads `until: eof`")
    return Drafted("\n".join(lines) + "\n", tuple(doubts))


def _defeat(finding: Fit, examples: Sequence[Example]) -> UsageError:
    misfit = finding.misfit
    assert misfit is not None
    lines = ExampleText(next(example for example in examples if example.shown == misfit.shown)).lines
    found = lines[misfit.line] if misfit.line < len(lines) else ""
    what = f"this line, '{visible(found, 50)}'," if found else "this place"
    hint = "mend or leave out this example, or write the description by hand: 'tk new NAME' starts one"
    if finding.attempt:
        shape = "".join(f"\n      {line.removesuffix(GUESS)}" for line in Writer(finding.attempt).input)
        hint = f"{finding.fitting} of {len(examples)} examples have this structure:{shape}\n    {hint}"
    return UsageError(f"{what} defeats the draft: {misfit.why}", misfit.shown, misfit.line + 1, hint)
