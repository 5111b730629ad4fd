"""`{{n.max}}` and its like: a statement quotes the description, so that a limit is written once."""

from __future__ import annotations

import re

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.model.format import Spec
from setterkit.model.kind import OPEN
from setterkit.statement.constraints import UnsaidError, decimal, expr_tex, range_tex
from setterkit.statement.words import Words

QUOTE = re.compile(r"\{\{ *([^\W\d][\w-]*(?:\.[\w-]+)*|[\w-]+(?:\.\w+)?\.(?:points|min|max|range)) *\}\}")
BLOCKS = ("constraints", "subtasks", "samples")


def quoted(spec: Spec, name: str, words: Words, in_formula: bool) -> str | None:
    """None for what is no quote: TeX has double braces of its own. The caller gives an error its place."""
    texts = {
        "limits.time": decimal(spec.limits.seconds, words),
        "limits.memory": decimal(spec.limits.memory_bytes / 2**20, words),
        **{f"{each.name}.points": decimal(each.points, words) for each in spec.subtasks},
    }
    if name in texts:
        return texts[name].replace(",", "{,}") if in_formula else texts[name]
    formats = [("", spec.input), *((f"{each.name}.", each.input) for each in spec.subtasks)]
    fields = [
        (prefix + each.name, fmt, each)
        for prefix, fmt in (*formats, *[("", spec.output)] * bool(spec.output))
        if fmt
        for each in fmt.fields
        if each.role == "value"
    ]
    subject, _, part = name.rpartition(".")
    if not subject and (in_formula or all(name != key for key, _, _ in fields)):
        return None
    found = [(fmt, each) for key, fmt, each in fields if key == subject]
    if not found or part not in ("min", "max", "range"):
        known = [*texts, *(f"{key}.{part}" for key, _, _ in fields for part in ("min", "max", "range"))]
        hint = did_you_mean(name, known) or "write {{NAME.min}}, {{NAME.max}} or {{NAME.range}}"
        raise SpecError(f"the description has no {{{{{name}}}}}", hint=hint)
    forms = set()
    for fmt, each in (pair for pair in found if pair[0] is found[0][0]):
        rule = each.rule
        sides = {"min": [rule.low], "max": [rule.high], "range": [rule.low, rule.high]}[part]
        try:
            if rule.words or all(side in OPEN for side in sides):
                raise UnsaidError
            forms.add(range_tex(fmt, [each]) if part == "range" else expr_tex(fmt, sides[0]))
        except UnsaidError:
            raise SpecError(
                f"{{{{{name}}}}} is no bound that a formula can show", hint="write it out"
            ) from None
    if len(forms) > 1:
        raise SpecError(f"'{subject}' is read in several places, with different bounds", hint="write it out")
    return f"{{{forms.pop()}}}" if in_formula else rf"\({forms.pop()}\)"


def bracketed(tex: str, place: re.Match[str]) -> str:
    """`2 \\cdot {{a.max}}` must not become `2 \\cdot 10^9 + 7`."""
    before, after = place.string[: place.start()].rstrip(" "), place.string[place.end() :].lstrip(" ")
    binds = re.search(r"([-/\d]|\\(cdot|times|bmod))$", before[-6:]) or re.match(
        r"/|\\(cdot|times|bmod)\b", after
    )
    looser = r"[-+^]|\\cdot" if after.startswith("^") else r"[-+]|\\cdot" if before.endswith("/") else "[-+]"
    return f"({tex})" if (binds or after.startswith("^")) and re.search(looser, tex) else tex
