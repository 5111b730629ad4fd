"""Words for a check that has failed: what was found, and what was expected."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from setterkit.base.text_stream import Finding
from setterkit.model.constraint import Breach
from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Part,
    Position,
    Ref,
    column_asked,
    fields_in,
    free_indices,
    quantifiers,
    rule_of,
    walk,
)
from setterkit.model.format import Format
from setterkit.model.kind import UNBOUNDED
from setterkit.model.rewrite import all_of, rewrite, substitute
from setterkit.model.scalar import Frame, compile_expr, compile_items
from setterkit.model.words import expr_text, range_text, shown
from setterkit.validate.checks import Check

_BROKEN = {
    "when": "this kind of line is not allowed here: '{}' does not hold",
    "division-by-zero": "'{}' divides by zero",
    "no-bound": "the bound {} has no value",
}


class Lens(Protocol):
    """One row of an input, as the plain reader holds it or as columns do."""

    @property
    def format(self) -> Format: ...

    def value(self, expr: Expr) -> Any: ...

    def place(self, field: int) -> int: ...

    def items(self, aggregate: Aggregate) -> tuple[list[Any], Callable[[int], int]]:
        """The aggregate's items, and a function from an item's number to its offset.

        It may leave out items that neither decide the aggregate nor explain its fault.
        """
        ...


def item_field(fmt: Format, aggregate: Aggregate, part: int) -> int | None:
    """The field whose place stands for an item of this part."""
    own = aggregate.parts[part]
    used = [f for arg in own.args for f in sorted(fields_in(arg)) if fmt.fields[f].is_token]
    return next((field for field in used if fmt.fields[field].scope == own.scope), None)


@dataclass(frozen=True)
class FrameLens:
    frame: Frame
    place: Callable[[int], int]
    places: list[list[int]]

    @property
    def format(self) -> Format:
        return self.frame.format

    def value(self, expr: Expr) -> Any:
        return compile_expr(self.format, expr)(self.frame)

    def items(self, aggregate: Aggregate) -> tuple[list[Any], Callable[[int], int]]:
        found = compile_items(self.format, aggregate)(self.frame)

        def place(number: int) -> int:
            _, part, row = found[number]
            field = item_field(self.format, aggregate, part)
            return 0 if field is None else self.places[field][row]

        return [item for item, _, _ in found], place


def breach(check: Check, lens: Lens) -> Finding:
    return _broken_rule(check, lens) if check.condition is None else _broken_condition(check, lens)


def _broken_rule(check: Check, lens: Lens) -> Finding:
    fmt = lens.format
    field = fmt.fields[check.field]
    rule, value = field.rule, lens.value(Ref(field.id))

    def spelt(low: Expr, high: Expr) -> str:
        """`1..N, which is 1..5`."""
        written, ends = range_text(fmt, low, high), [lens.value(low), lens.value(high)]
        known = range_text(
            fmt,
            Const(-UNBOUNDED if ends[0] is None else ends[0]),
            Const(UNBOUNDED if ends[1] is None else ends[1]),
        )
        return written if written == known else f"{written}, which is {known} here"

    if not rule.numeric:
        length, unit = lens.value(rule.measure(Ref(field.id))), "digit" if rule.numeral else "character"
        message = f"found {length} {unit}{'s' * (length != 1)}; expected {spelt(rule.low, rule.high)}"
    elif rule.whole and not rule.usual:  # its numbers would mean nothing to the reader
        message = f"found {rule.write(value)}; expected {rule.describe(spelt)}"
    elif check.code == "range":
        message = f"found {shown(value)}; expected {spelt(rule.low, rule.high)}"
    elif check.code == "multiple" and rule.multiple_of is not None:
        message = f"found {shown(value)}; expected a multiple of {spelt(rule.multiple_of, rule.multiple_of)}"
    else:
        assert isinstance(check.test, Op)
        message = (
            f"found {shown(value)}; expected anything but {spelt(check.test.args[1], check.test.args[1])}"
        )
    return Finding(check.code, lens.place(field.id), message, field.name)


def _operands(expr: Expr) -> Iterator[Expr]:
    """The parts of a condition whose values are worth showing."""
    if isinstance(expr, Op) and expr.name in ("+", "-") and isinstance(expr.args[0], Position):
        yield expr
    elif isinstance(expr, Op) and expr.name in QUANTIFIERS:
        yield from (part for part in _operands(expr.args[1]) if not free_indices(part))
        yield from [expr] * (expr.name == "total")
    elif isinstance(expr, Op) and expr.name == "index":
        yield expr
    elif isinstance(expr, Op) and expr.name == "in":
        yield from _operands(expr.args[0])
    elif isinstance(expr, Op) and expr.name not in ("len", "count", "char", "count_distinct", "digit_count"):
        for arg in expr.args:
            yield from _operands(arg)
    elif not isinstance(expr, Const) and not rule_of(expr):
        yield expr


def _witnessed(test: Expr, lens: Lens, indices: list[str]) -> Expr:
    """A false test, with each `all` that makes it so replaced by its first false case."""
    if not isinstance(test, Op) or test.name not in ("all", "and", "or") or not any(quantifiers(test)):
        return test
    if test.name != "all":
        return Op(
            test.name, tuple(_witnessed(a, lens, indices) if lens.value(a) == 0 else a for a in test.args)
        )
    index, body = test.args
    at = lens.value(Op("where", (index, Op("not", (body,)))))
    indices.append(f"{expr_text(lens.format, index)} is {at}")
    return _witnessed(substitute(body, {index: Const(at)}), lens, indices)


def _rows_read(test: Expr, scope: int, lens: Lens) -> list[int]:
    """Where the test first reads each row that it names, in file order."""
    fmt, rows = lens.format, dict[object, int]()
    for node in sorted(
        {n for n in walk(test) if isinstance(n, (Ref, Element))}, key=lambda n: (n.field, repr(n))
    ):
        field = fmt.fields[node.field]
        if isinstance(node, Ref) and field.is_token and field.scope == scope != 0:
            rows.setdefault(scope, lens.place(field.id))
        elif isinstance(node, Element) and field.is_token and lens.value(node) is not None:
            blocks, own = fmt.indexed(node), Ref(field.id)
            here = [Op("==", (Position(s.id), Const(lens.value(at)))) for s, at in zip(blocks, node.indices)]  # noqa: B905
            marks = Part(field.scope, (all_of((*here, Op("==", (own, own)))),))  # true in that one row
            items, place = lens.items(Aggregate("max", blocks[0].parent, (marks,)))
            rows.setdefault(tuple(here), place(items.index(True)))
    return sorted(set(rows.values()))


def _broken_condition(check: Check, lens: Lens) -> Finding:
    fmt, test, condition = lens.format, check.test, check.condition
    assert condition is not None
    broken = _BROKEN.get(condition.kind, "'{}' does not hold").format(condition.text)
    tokens = [fmt.fields[field] for field in sorted(fields_in(test)) if fmt.fields[field].is_token]
    name = tokens[-1].name if tokens else None
    indices: list[str] = []
    test = _witnessed(test, lens, indices)
    operands = list(dict.fromkeys(_operands(test)))
    values = (f"{expr_text(fmt, part)} is {shown(lens.value(part))}" for part in operands[:6])
    said = [", ".join((*indices, *values))]
    at = other = None
    if any(quantifiers(check.test)) and (rows := _rows_read(test, check.scope, lens)):
        at, other = rows[-1], rows[0] if len(rows) > 1 else None
        said[0] += "; see also" * (other is not None)
    ruled = next((node for node in (test, *operands) if isinstance(node, Aggregate) and node.rule), None)
    if ruled and ruled.rule and None not in (given := list(map(lens.value, ruled.given))):
        rule, (items, place) = ruled.rule.told(given), lens.items(ruled)
        count = len(items) if rule.local else lens.value(Aggregate("len", ruled.within, ruled.parts))
        found = rule.peak(items) if rule.measure else rule.fault(items, count)
        assert found or rule.measure, "the columns and the plain items disagree"
        found = found or Breach(None, "")
        said.append(found.message)
        if found.at is not None:
            at = place(found.at) + (found.inside and len(items[found.at][: found.inside].encode()))
        other = None if found.other is None else place(found.other)
    message = ": ".join(filter(None, (broken, *said)))
    return Finding(check.code, _place(check, lens) if at is None else at, message, name, other=other)


def _place(check: Check, lens: Lens) -> int:
    """The last value that the condition uses; of a least or greatest value, that one."""
    fmt, offsets = lens.format, []
    path = fmt.path(check.scope)
    asked = rewrite(
        check.test, lambda node: node.args[0] if isinstance(node, Op) and column_asked(node) else None
    )
    for node in walk(asked):
        if isinstance(node, (Ref, Element)) and fmt.fields[node.field].is_token:
            offsets += [lens.place(node.field)] if fmt.fields[node.field].scope in path else []
        elif isinstance(node, Aggregate) and node.within == check.scope:
            items, place = lens.items(node)
            pick = {"min": min, "max": max}.get(node.name)
            offsets += (
                [place(items.index(pick(items)) if pick else 0 if node.name == "first" else len(items) - 1)]
                if items
                else []
            )
    own = [lens.place(check.field)] if check.field >= 0 else [0]
    return max(offsets if offsets and check.code != "when" else own)
