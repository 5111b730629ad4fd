"""Where a statement and the description disagree.

Not every inequality is a limit: a story says "if a < 5", and a subtask has narrower bounds. So the widest
bound that a text gives a name must be the problem's, and any other range must be some subtask's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from setterkit.base.errors import SpecError
from setterkit.base.visible import visible
from setterkit.infer.prose.formulas import StatedBound, stated_bounds
from setterkit.infer.prose.page import read_page
from setterkit.jury.jury import Jury
from setterkit.model.expr import Aggregate, Const, Expr, Op, Ref, conjuncts
from setterkit.model.format import ROOT, Field, Format, Spec
from setterkit.model.intervals import interval
from setterkit.model.kind import OPEN
from setterkit.model.scalar import Number
from setterkit.model.words import number_text
from setterkit.statement.compose import compose, sources_by_language
from setterkit.statement.markdown import headings_in
from setterkit.statement.quotes import QUOTE
from setterkit.statement.words import heading_of
from setterkit.store.statements import StatementSource
from setterkit.workflows.audit.records import AuditFinding

_OF_LIMITS = ("input", "constraints", "interaction")
_UNITS = {"s": 1, "ms": 0.001, "MiB": 1, "KiB": 1 / 1024, "GiB": 1024}
_HIDDEN = re.compile(r"(?sm)<!--.*?-->|^ *(```|~~~).*?^ *\1")


def statement_findings(jury: Jury) -> Iterator[AuditFinding]:
    try:
        for language, source in sources_by_language(jury.files).items():
            yield from (*_resources(jury.spec, source), *_limits(jury.spec, source))
            for fault in compose(jury.files, source, language, (), False).faults:
                yield _fault(fault)
    except SpecError as error:
        yield _fault(error)


def _fault(error: SpecError) -> AuditFinding:
    return AuditFinding("statement", False, str(error).partition("\n")[0], error.hint or "")


def _spelled(source: StatementSource) -> str:
    """Without comments, code and quotes; each line keeps its number."""
    return QUOTE.sub(r"\\quoted ", _HIDDEN.sub(lambda found: "\n" * found[0].count("\n"), source.text))


def _place(source: StatementSource, line: int) -> str:
    return source.shown + f":{line}" * source.shown.endswith(".md")


def _resources(spec: Spec, source: StatementSource) -> Iterator[AuditFinding]:
    own = {"time": f"{spec.limits.seconds:g}s", "memory": f"{spec.limits.memory_bytes / 2**20:g}MiB"}
    for key, said in read_page(_spelled(source)).resources.items():
        amount, unit = re.split(r"(?<=\d)(?=[a-zA-Z])", said.value)
        if f"{float(amount) * _UNITS[unit]:g}" != own[key].rstrip("sMiB"):
            message = f"gives the {key} limit as {said.value}, but the description has {own[key]}"
            advice = "Mend the one that is wrong, or delete the line: `tk statement` prints the limits"
            yield AuditFinding("statement-limit", True, f"{_place(source, said.line)} {message}", advice)


def _limits(spec: Spec, source: StatementSource) -> Iterator[AuditFinding]:
    text = _spelled(source)
    starts = [(first, head[0]) for title, _, first, _ in headings_in(text) if (head := heading_of(title))]

    def section(bound: StatedBound) -> str:
        return next((kind for first, kind in starts[::-1] if first < bound.line), "story")

    stated = [b for b in stated_bounds(text) if section(b) in (*_OF_LIMITS, "scoring", "story")]
    ranges = {(b.line, b.quote) for b in stated if b.side == "low"}
    ranges &= {(b.line, b.quote) for b in stated if b.side == "high"}
    names = {bound.name for bound in stated}
    groups: dict[tuple[str, str, str], list[StatedBound]] = {}
    for bound in stated:
        is_limit = section(bound) != "story" or (bound.line, bound.quote) in ranges
        is_limit |= not starts and bound.side == "high" and not bound.strict
        if is_limit and (field := _field(spec.input, bound, names)):
            if bound.strict and (field.rule.whole or not field.rule.numeric):
                bound = replace(bound, value=bound.value + (1 if bound.side == "low" else -1), strict=False)
            groups.setdefault((field.name, bound.function, bound.side), []).append(bound)
    for (name, function, side), bounds in groups.items():
        own = _described(spec.input, name, function, side)
        known = own.union(*(_described(each.input, name, function, side) for each in spec.subtasks))
        widest, narrowest = (max, min) if side == "high" else (min, max)
        general = [b for b in bounds if section(b) in _OF_LIMITS] or [
            b for b in bounds if section(b) == "story"
        ]
        quoted = re.search(rf"\{{\{{ *({re.escape(name)}\.|constraints)", source.text)
        for bound in bounds:
            is_range = (bound.line, bound.quote) in ranges
            is_main = bound in general and bound.value == widest(each.value for each in general)
            is_main &= is_range or not quoted
            if not (is_main or is_range or section(bound) == "scoring"):
                continue
            # A strict bound of a decimal is the description's, or one step beside it.
            rule = next(each.rule for each in spec.input.fields if each.name == name)
            slack = Fraction(bound.strict, rule.unit)
            if any(abs(Fraction(bound.value - value)) <= slack for value in (own if is_main else known)):
                continue
            subject = {"": name, "abs": f"|{name}|", "sum": f"sum({name})"}[function]
            sign = "<=" if side == "high" else ">="
            has = f"{subject} {sign} {number_text(narrowest(own))}" if own else f"no such limit on {subject}"
            has += " and no subtask with that bound" * bool(spec.subtasks and not is_main)
            place = _place(source, bound.line)
            quote = f"{{{{{name}.{'max' if side == 'high' else 'min'}}}}}"
            yield AuditFinding(
                "statement-limit",
                bool(own) and (is_main or bool(spec.subtasks) or section(bound) != "scoring"),
                f"{place} says {visible(bound.quote, 80)}, but the description has {has}",
                "Mend the one that is wrong"
                + f"; a statement can quote the bound as {quote}" * (function != "sum"),
            )


def _field(fmt: Format, bound: StatedBound, names: set[str]) -> Field | None:
    """By its name; in another letter case only if the text has no such name too. `Q_i` is not `Q`."""
    indexed = re.search(rf"\b{bound.name}_[ijk]", bound.quote) and not re.search(
        rf"\b{bound.name}\b", bound.quote
    )
    values = [
        f for f in fmt.fields if f.role == "value" and not f.rule.words and not (indexed and f.scope == ROOT)
    ]
    same = [each for each in values if each.name.replace("_", "") == bound.name]
    same += [
        f
        for f in values
        if f.name.replace("_", "").casefold() == bound.name.casefold() and f.name not in names
    ]
    return same[0] if same and (same[0].rule.numeric or bound.function) else None


def _described(fmt: Format, name: str, function: str, side: str) -> set[Number]:
    """The numbers that may rightly be given as this bound: the rule's, and those of conditions."""
    fields = [each for each in fmt.fields if each.name == name and each.role == "value"]
    subjects: set[Expr] = {each.rule.measure(Ref(each.id)) for each in fields}
    found: set[Number] = set()
    for rule in (each.rule for each in fields if function != "sum"):
        low, high = (
            None if end in OPEN else interval(fmt, end)[at] for at, end in enumerate((rule.low, rule.high))
        )
        if function == "abs" and rule.numeric and low is not None and high is not None:
            low, high = max(0, low, -high), max(-low, high)
        found |= {end for end in [high if side == "high" else low] if end is not None}
    for test in (part for condition in fmt.conditions for part in conjuncts(condition.test)):
        if not (isinstance(test, Op) and test.name in ("<", "<=", ">", ">=", "==")):
            continue
        (left, right), turned = test.args, test.name.translate(str.maketrans("<>", "><"))
        for term, other, sign in (left, right, test.name), (right, left, turned):
            if function == "sum":
                is_sum = isinstance(term, Aggregate) and term.name == "sum"
                term = term.parts[0].args[0] if isinstance(term, Aggregate) and is_sum else Const(0)
            elif function == "abs" and isinstance(term, Op) and term.name == "abs":
                term = term.args[0]
            value = interval(fmt, other)[side == "high"] if term in subjects else None
            if value is not None and sign[0] in ("=", "<" if side == "high" else ">"):
                found.add(value + {"<": -1, ">": 1}.get(sign, 0) * (not fields[0].rule.fractional))
    return found
